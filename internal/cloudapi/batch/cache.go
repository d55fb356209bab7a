package batch

import (
	"context"
	"sync"
)

// Cache remembers what cannot change within a run, such as an image's root
// device. Concurrent reads of one key share a call. Errors are not kept.
// The zero value is ready to use.
type Cache[K comparable, V any] struct {
	mu      sync.Mutex
	entries map[K]*cached[V]
}

type cached[V any] struct {
	turn   chan struct{} // a lock whose wait can be cancelled
	value  V
	loaded bool
}

// Get returns the value of key, and calls load if it has none yet.
func (c *Cache[K, V]) Get(ctx context.Context, key K, load func(context.Context) (V, error)) (value V, err error) {
	entry := c.entry(key)
	select {
	case entry.turn <- struct{}{}:
		defer func() { <-entry.turn }()
	case <-ctx.Done():
		return value, ctx.Err()
	}
	if !entry.loaded {
		entry.value, err = load(ctx)
		entry.loaded = err == nil
	}
	return entry.value, err
}

func (c *Cache[K, V]) entry(key K) *cached[V] {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries = map[K]*cached[V]{}
	}
	if c.entries[key] == nil {
		c.entries[key] = &cached[V]{turn: make(chan struct{}, 1)}
	}
	return c.entries[key]
}
