package batch

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// squares is an API that knows the square of every key but 13, and takes a second.
type squares struct {
	mu    sync.Mutex
	calls [][]int
}

func (s *squares) fetch(ctx context.Context, keys []int) (map[int]int, error) {
	s.mu.Lock()
	s.calls = append(s.calls, slices.Sorted(slices.Values(keys)))
	s.mu.Unlock()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(time.Second):
	}
	found := map[int]int{}
	for _, key := range keys {
		found[key] = key * key
	}
	delete(found, 13)
	return found, nil
}

func TestCoalescer_sharesCallsUpToTheLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var (
			api     squares
			callers sync.WaitGroup
		)
		coalescer := NewCoalescer(10, api.fetch)
		for key := range 25 {
			callers.Go(func() {
				square, found, err := coalescer.Get(t.Context(), key)
				if err != nil || found != (key != 13) || found && square != key*key {
					t.Errorf("Get(%d) = %d, %t, %v", key, square, found, err)
				}
			})
		}
		callers.Wait()
		if len(api.calls) != 3 {
			t.Errorf("the calls are %v, want three", api.calls)
		}
	})
}

func TestCoalescer_loneReadHardlyWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		_, _, err := NewCoalescer(10, new(squares).fetch).Get(t.Context(), 1)
		if waited := time.Since(start) - time.Second; err != nil || waited > 50*time.Millisecond {
			t.Errorf("it waited %s for company: %v", waited, err)
		}
	})
}

func TestCoalescer_neverJoinsACallUnderWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var api squares
		coalescer := NewCoalescer(10, api.fetch)
		go func() { _, _, _ = coalescer.Get(t.Context(), 1) }()
		time.Sleep(time.Second / 2)
		if _, _, err := coalescer.Get(t.Context(), 1); err != nil || len(api.calls) != 2 {
			t.Errorf("the calls are %v, want two: %v", api.calls, err)
		}
	})
}

func TestCoalescer_cancelledCallerSparesItsBatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var api squares
		coalescer := NewCoalescer(10, api.fetch)
		impatient, cancel := context.WithTimeout(t.Context(), time.Second/2)
		defer cancel()
		go func() {
			if _, _, err := coalescer.Get(impatient, 1); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("the cancelled caller got %v", err)
			}
		}()
		synctest.Wait()
		if square, _, err := coalescer.Get(t.Context(), 2); square != 4 || len(api.calls) != 1 {
			t.Errorf("the other caller got %d, %v from the calls %v", square, err, api.calls)
		}
	})
}

func TestListing(t *testing.T) {
	const pageSize = 100
	for _, test := range []struct {
		name                 string
		listed               int
		keys                 []int
		denied               bool
		wantPages, wantFound int
	}{
		{name: "a lone read lists nothing", listed: 10000, keys: []int{1}},
		{name: "a fleet shares a page", listed: 50, keys: []int{1, 2, 3, 4, 5, 6, 7}, wantPages: 1, wantFound: 4},
		{name: "a miss costs one page at most", listed: 10000, keys: []int{9001, 9002, 9003, 9004, 9005}, wantPages: 2},
		{name: "an item is served once", listed: 50, keys: []int{1, 2, 3, 4, 4}, wantPages: 1, wantFound: 1},
		{name: "a denied list is tried once", denied: true, keys: []int{1, 2, 3, 4, 5, 6}, wantPages: 1},
	} {
		pages, found := 0, 0
		listing := NewListing(func(_ context.Context, _, token string) (map[int]bool, string, error) {
			if pages++; test.denied {
				return nil, "", errors.New("denied")
			}
			first, _ := strconv.Atoi(token)
			items := map[int]bool{}
			for key := first; key < min(first+pageSize, test.listed); key++ {
				items[key] = true
			}
			if first+pageSize >= test.listed {
				return items, "", nil
			}
			return items, strconv.Itoa(first + pageSize), nil
		})
		for _, key := range test.keys {
			if _, ok := listing.Lookup(t.Context(), "compartment", key); ok {
				found++
			}
		}
		if pages != test.wantPages || found != test.wantFound {
			t.Errorf("%s: %d pages and %d found, want %d and %d", test.name, pages, found, test.wantPages, test.wantFound)
		}
	}
}

func TestCache_keepsValuesButNoErrors(t *testing.T) {
	var cache Cache[string, int]
	loads := 0
	load := func(context.Context) (int, error) {
		if loads++; loads == 1 {
			return 0, errors.New("throttled")
		}
		return 42, nil
	}
	if _, err := cache.Get(t.Context(), "key", load); err == nil {
		t.Error("the first load's error was lost")
	}
	for range 2 {
		if got, err := cache.Get(t.Context(), "key", load); got != 42 || err != nil || loads != 2 {
			t.Errorf("got %d, %v after %d loads", got, err, loads)
		}
	}
}

func TestCoalescer_aPanicFailsTheBatchAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		coalescer := NewCoalescer(10, func(_ context.Context, keys []int) (map[int]int, error) {
			return map[int]int{keys[0]: 1 / keys[0]}, nil
		})
		if _, _, err := coalescer.Get(t.Context(), 0); err == nil {
			t.Error("the batch that panicked gave no error")
		}
		if _, found, err := coalescer.Get(t.Context(), 1); !found || err != nil {
			t.Errorf("the next batch gave %v", err)
		}
	})
}
