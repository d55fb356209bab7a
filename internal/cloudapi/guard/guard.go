// Package guard turns a panic into an error. One process serves every resource
// of a run, so a panic that ended it would lose the id of each create under way.
// No recover reaches into another goroutine, so cloud code starts its own here.
package guard

import (
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
)

// Call runs work on this goroutine.
func Call(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the provider has a bug; please report it with this text: %v\n\n%s", cause, debug.Stack())
		}
	}()
	return work()
}

// Start runs get on a new goroutine, and returns the function that waits for it.
func Start[T any](get func() (T, error)) (wait func() (T, error)) {
	var (
		result T
		err    error
		done   = make(chan struct{})
	)
	go func() {
		defer close(done)
		err = Call(func() (err error) {
			result, err = get()
			return err
		})
	}()
	return func() (T, error) {
		<-done
		return result, err
	}
}

// Each runs work on all items at once and waits for it, whichever fail.
func Each[T any](items []T, work func(T) error) error {
	var group sync.WaitGroup
	errs := make([]error, len(items))
	for i, item := range items {
		group.Go(func() { errs[i] = Call(func() error { return work(item) }) })
	}
	group.Wait()
	return errors.Join(errs...)
}

// All is Each for different pieces of work.
func All(work ...func() error) error {
	return Each(work, func(piece func() error) error { return piece() })
}
