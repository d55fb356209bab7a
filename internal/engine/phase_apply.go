package engine

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// Create is the making of a resource.
type Create[M, C any] struct {
	Client C
	// New is the plan. Set its id as soon as there is one. Other Computed fields
	// may be set too: they are saved even if the create fails.
	New *M

	warns
	remembers
	tookOver atomic.Bool
}

func createOf[M, C any](call table.Call) *Create[M, C] {
	_, planned := models[M](call.At)
	return &Create[M, C]{Client: clientOf[C](call.Client), New: planned, warns: warns{call.Warn, call.Redact}, remembers: remembers{call.Private}}
}

// TookOver says that the create has met a resource that existed before. If it
// then fails it saves nothing, because the next apply would delete a tainted
// resource.
func (c *Create[M, C]) TookOver() { c.tookOver.Store(true) }

// Update is what a step, and the stop around it, works from. It has no
// configured values, since an apply's has not been through ignore_changes.
type Update[M, C any] struct {
	Client C
	// Old is the resource as a read has just found it. New is Old with the plan's
	// changes, in which what the cloud will choose is zero.
	Old, New *M

	changes[M]
	warns
	remembers
	written *table.Pair
}

func updateOf[M, C any](call table.Call) *Update[M, C] {
	old, planned := models[M](call.At)
	return &Update[M, C]{
		clientOf[C](call.Client), old, planned, changes[M]{call.At, call.Changes}, warns{call.Warn, call.Redact}, remembers{call.Private},
		call.At.Root().Attr.Pair(value.Value{}, call.Config),
	}
}

// Lists reports whether the user has written the one of the top-level blocks that has
// this key. New cannot tell: it also holds others' blocks, and those that ignore_changes put back.
func (u *Update[M, C]) Lists(blocks Path[M], key string) bool {
	return slices.ContainsFunc(u.written.Child(blocks.attribute(u.written)).Blocks(table.AsSpelled), func(block *table.Pair) bool {
		return block.Address() == blocks.dotted+"["+key+"]"
	})
}

// Sets reports whether the user has written an argument. New cannot tell:
// ignore_changes puts the stored value there even for one that is unset.
func (u *Update[M, C]) Sets(argument Path[M]) bool {
	attr := argument.attribute(u.written)
	return u.written.AnyNew(attr, attr.IsSet)
}

// Read is a question to the cloud about one resource.
type Read[M, C any] struct {
	Client C
	// Stored is the state, or after a write the state that it should have led to.
	Stored *M
	During table.Occasion
	// Timeout is the resource's read timeout, or zero. The engine enforces it on a refresh.
	Timeout time.Duration

	warns
	remembers
	recalls
	root    *table.Pair
	mu      sync.Mutex
	missing map[*attribute]error
}

func readOf[M, C any](call table.Call) *Read[M, C] {
	stored, _ := models[M](call.At)
	return &Read[M, C]{
		Client: clientOf[C](call.Client), Stored: stored, During: call.During, Timeout: call.Timeouts.Read,
		warns: warns{call.Warn, call.Redact}, remembers: remembers{call.Private}, recalls: recalls{call.Private},
		root: call.At, missing: map[*attribute]error{},
	}
}

// NotReported says that the cloud has not told the attributes' values, which is
// not the same as telling that they are zero. They keep their stored values. A
// zero or nil in the field of a row that can replace says the same, with a warning.
//
// The cause is nil if an answer simply left them out. If it is a failed call, a
// warning shows it.
func (r *Read[M, C]) NotReported(cause error, paths ...Path[M]) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, path := range paths {
		r.missing[path.attribute(r.root)] = cause
	}
}

// Delete is the removal of a resource. It has only the state to go by.
type Delete[M, C any] struct {
	Client C
	Stored *M

	warns
	recalls
}

func deleteOf[M, C any](call table.Call) *Delete[M, C] {
	stored, _ := models[M](call.At)
	return &Delete[M, C]{clientOf[C](call.Client), stored, warns{call.Warn, call.Redact}, recalls{call.Private}}
}
