package batch

import (
	"context"
	"sync"
)

// singleReadsFirst is how many reads a scope sees before listing it can pay.
const singleReadsFirst = 3

// Page reads one page of a scope, such as a compartment. The first page's
// token is "", and so is the next token of the last.
type Page[S, K comparable, V any] func(ctx context.Context, scope S, token string) (items map[K]V, next string, err error)

// Listing answers the reads of a refresh from list calls, for an API that
// cannot filter a list by id. Its pages age, so it must not serve a read that
// follows a write.
//
// A lookup reads one page at most. A few resources in a huge scope therefore
// cost no more than twice their single reads.
type Listing[S, K comparable, V any] struct {
	page   Page[S, K, V]
	mu     sync.Mutex
	scopes map[S]*listed[K, V]
}

type listed[K comparable, V any] struct {
	turn     chan struct{} // a lock whose wait can be cancelled
	lookups  int
	items    map[K]V
	next     string
	finished bool
}

// NewListing returns a Listing that reads with page.
func NewListing[S, K comparable, V any](page Page[S, K, V]) *Listing[S, K, V] {
	return &Listing[S, K, V]{page: page, scopes: map[S]*listed[K, V]{}}
}

// Lookup returns the listed item, once. When it reports false the caller makes
// the single read, which alone can tell that an item is gone or forbidden.
func (l *Listing[S, K, V]) Lookup(ctx context.Context, scope S, key K) (item V, ok bool) {
	list := l.scope(scope)
	select {
	case list.turn <- struct{}{}:
		defer func() { <-list.turn }()
	case <-ctx.Done():
		return item, false
	}

	list.lookups++
	if _, ok := list.items[key]; !ok && !list.finished && list.lookups > singleReadsFirst {
		items, next, err := l.page(ctx, scope, list.next)
		if err != nil {
			list.finished = ctx.Err() == nil
			return item, false
		}
		for listedKey, listedItem := range items {
			list.items[listedKey] = listedItem
		}
		list.next, list.finished = next, next == ""
	}
	item, ok = list.items[key]
	delete(list.items, key)
	return item, ok
}

func (l *Listing[S, K, V]) scope(scope S) *listed[K, V] {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.scopes[scope] == nil {
		l.scopes[scope] = &listed[K, V]{turn: make(chan struct{}, 1), items: map[K]V{}}
	}
	return l.scopes[scope]
}
