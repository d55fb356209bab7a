// Package batch turns many single reads into few calls.
package batch

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/guard"
)

const (
	// A batch leaves once no read has joined it for this long.
	quietTime = 15 * time.Millisecond
	// One that is smaller than an earlier batch waits this long instead: its
	// other callers are likely busy planning, and about to come.
	stragglerTime = 60 * time.Millisecond
	// However busy it is, a batch leaves after this long.
	longestGathering = 250 * time.Millisecond
	// With Terraform's default parallelism, a batch of this size has all its callers.
	usualParallelism = 10
)

// Coalescer gathers concurrent reads by key into one call. A read only joins a
// call that has not started, so it never sees data older than itself.
type Coalescer[K comparable, V any] struct {
	limit int
	fetch func(context.Context, []K) (map[K]V, error)

	mu       sync.Mutex
	open     *call[K, V]
	inFlight int
	largest  int
}

type call[K comparable, V any] struct {
	keys    []K
	callers int
	opened  time.Time
	joined  time.Time
	cancel  context.CancelFunc
	done    chan struct{}
	found   map[K]V
	err     error
}

// NewCoalescer returns a Coalescer that passes fetch at most limit keys at a
// time. Fetch leaves a key that does not exist out of its result: an error
// fails every read of the batch.
func NewCoalescer[K comparable, V any](limit int, fetch func(context.Context, []K) (map[K]V, error)) *Coalescer[K, V] {
	return &Coalescer[K, V]{limit: limit, fetch: fetch}
}

// Get reads one key, and reports whether it exists.
func (c *Coalescer[K, V]) Get(ctx context.Context, key K) (V, bool, error) {
	found, err := c.GetAll(ctx, key)
	value, ok := found[key]
	return value, ok, err
}

// GetAll reads several keys. The result lacks those that do not exist.
func (c *Coalescer[K, V]) GetAll(ctx context.Context, keys ...K) (map[K]V, error) {
	calls := c.join(ctx, keys)
	defer c.leave(calls)

	found := make(map[K]V, len(keys))
	for i, joined := range calls {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-joined.done:
		}
		if joined.err != nil {
			return nil, joined.err
		}
		if value, ok := joined.found[keys[i]]; ok {
			found[keys[i]] = value
		}
	}
	return found, nil
}

// join returns the call that will read each key.
func (c *Coalescer[K, V]) join(ctx context.Context, keys []K) []*call[K, V] {
	c.mu.Lock()
	defer c.mu.Unlock()
	calls := make([]*call[K, V], len(keys))
	for i, key := range keys {
		if c.open == nil || len(c.open.keys) == c.limit {
			// The call belongs to all its callers, so the first cannot cancel it.
			shared, cancel := context.WithCancel(context.WithoutCancel(ctx))
			c.open = &call[K, V]{opened: time.Now(), cancel: cancel, done: make(chan struct{})}
			go c.run(shared, c.open)
		}
		if !slices.Contains(c.open.keys, key) {
			c.open.keys = append(c.open.keys, key)
		}
		c.open.callers++
		c.open.joined = time.Now()
		calls[i] = c.open
	}
	return calls
}

// leave cancels the calls that nobody waits for any more.
func (c *Coalescer[K, V]) leave(calls []*call[K, V]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, left := range calls {
		if left.callers--; left.callers > 0 {
			continue
		}
		left.cancel()
		if c.open == left {
			c.open = nil
		}
	}
}

func (c *Coalescer[K, V]) run(ctx context.Context, batch *call[K, V]) {
	defer close(batch.done)
	for !c.depart(batch) {
		time.Sleep(quietTime / 5)
	}
	if batch.err = ctx.Err(); batch.err == nil {
		batch.err = guard.Call(func() (err error) {
			batch.found, err = c.fetch(ctx, batch.keys)
			return err
		})
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.inFlight--
}

// depart closes the batch if it is due. While an earlier call is under way the
// batch stays open, which brings Terraform's parallel reads into step.
func (c *Coalescer[K, V]) depart(batch *call[K, V]) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	patience := quietTime
	if len(batch.keys) < c.largest {
		patience = stragglerTime
	} else if len(batch.keys) == usualParallelism && c.largest == usualParallelism {
		patience = 0
	}
	quiet := c.inFlight == 0 && time.Since(batch.joined) >= patience
	if c.open == batch {
		if !quiet && time.Since(batch.opened) < longestGathering {
			return false
		}
		c.open = nil
	}
	c.inFlight++
	c.largest = max(c.largest, len(batch.keys))
	return true
}
