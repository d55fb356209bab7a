package ibm

import (
	"errors"
	"slices"
	"sync"
)

// value reads a pointer of the SDK. Any may be nil, even a required one.
func value[T any](pointer *T) (v T) {
	if pointer != nil {
		v = *pointer
	}
	return v
}

// ifSet returns nil for the zero value, which leaves it out of a request.
func ifSet[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}

// ifChanged returns the zero value for one that has not changed.
func ifChanged[T comparable](old, updated T) (v T) {
	if old != updated {
		v = updated
	}
	return v
}

func present[T any](items []*T) []*T {
	return slices.DeleteFunc(items, func(item *T) bool { return item == nil })
}

func find[T any](items []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i]
	}
	return nil
}

// without returns those of items that others lacks.
func without[T comparable](items, others []T) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return slices.Contains(others, item) })
}

// concurrently runs do on all items and waits for it, whichever fail.
func concurrently[T any](items []T, do func(T) error) error {
	var group sync.WaitGroup
	errs := make([]error, len(items))
	for i, item := range items {
		group.Go(func() { errs[i] = do(item) })
	}
	group.Wait()
	return errors.Join(errs...)
}
