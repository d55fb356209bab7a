package engine

import (
	"fmt"
	"reflect"
	"slices"
)

// Op is what the engine hands to cloud code. Its methods are safe to call from
// several goroutines.
type Op[M, C any] struct {
	// Client is the zero value while a configuration is validated.
	Client C
	// Old is the state. It is nil in a create, its plan, and validation.
	Old *M
	// New is the plan, or the configuration in validation. It is nil in a read
	// and a delete.
	New *M

	run *run
	at  *place
}

func opAt[M, C any](r *run, at *place) *Op[M, C] {
	op := &Op[M, C]{run: r, at: at}
	op.Client, _ = r.client.(C)
	op.Old, _ = r.old.(*M)
	op.New, _ = r.new.(*M)
	return op
}

// Values returns the old and the new value of the row whose rule is running.
// T is the type of its field. For a block that is added or removed, use
// Enclosing.
func Values[T, M, C any](op *Op[M, C]) (old, updated T) {
	at := op.at
	if at.isObject && at.parent != nil {
		at = at.parent
	}
	return as[T](at.attr.decode(at.old)), as[T](at.attr.decode(at.new))
}

// Enclosing returns the old and the new block of type T in which the running
// rule's row lies. One is nil if the block is being added or removed.
func Enclosing[T, M, C any](op *Op[M, C]) (old, updated *T) {
	for at := op.at; at != nil; at = at.parent {
		if !at.isObject || at.attr.goType.Elem() != reflect.TypeFor[T]() {
			continue
		}
		if at.hasOld() {
			old = as[*T](at.attr.decodeItem(at.old, reflect.TypeFor[T]()).Addr())
		}
		if at.hasNew() {
			updated = as[*T](at.attr.decodeItem(at.new, reflect.TypeFor[T]()).Addr())
		}
		return old, updated
	}
	panic(fmt.Sprintf("engine: %s lies in no block of type %s", op.at.attr.path(), reflect.TypeFor[T]()))
}

func as[T any](v reflect.Value) T {
	typed, ok := reflect.TypeAssert[T](v)
	if !ok {
		panic(fmt.Sprintf("engine: a %s is no %s", v.Type(), reflect.TypeFor[T]()))
	}
	return typed
}

// Changed reports whether the update changes one of the named attributes, or
// anything in it. It is false in a create, and in SameWhen and Derived, which
// run before the changes are known.
func (op *Op[M, C]) Changed(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return op.run.changes.touch(op.at, name) })
}

// Unknown reports whether the configuration of one of the named attributes, or
// of anything in it, waits for another resource. It is false in an apply.
func (op *Op[M, C]) Unknown(names ...string) bool { return op.at.anyUnknown(names) }

// Configured reports whether the configuration sets the attribute. It is false
// in an apply and a read, where a value is all there is to go by.
func (op *Op[M, C]) Configured(name string) bool {
	return slices.ContainsFunc(op.at.newValues(name), func(v value) bool { return v.configured })
}

// BlockConfigured reports whether the configuration has the block in which the
// running rule's row lies, as Configured does for an attribute.
func (op *Op[M, C]) BlockConfigured() bool {
	if op.at.isObject {
		return op.at.new.configured
	}
	return op.at.parent.new.configured
}

// WasConfigured reports whether our last apply saw the attribute set. It is
// false for a resource that upstream made or that was imported, until then.
func (op *Op[M, C]) WasConfigured(name string) bool {
	scope, _ := op.at.lookup(name)
	address := name
	if scope.parent != nil {
		address = scope.address() + "." + name
	}
	return op.run.notes.wasConfigured(address)
}

// ReplacedBy returns the arguments that force a replacement, in Resource.Plan.
func (op *Op[M, C]) ReplacedBy() []string { return op.run.replacing.names() }

// Creating reports whether a create is under way, its read-back included.
func (op *Op[M, C]) Creating() bool { return op.run.verb == creating }

// TookOver says that a create has met a resource that existed before. If the
// create then fails it saves nothing, because the next apply would delete a
// tainted resource.
func (op *Op[M, C]) TookOver() { op.run.tookOver.Store(true) }

// Importing reports whether a read is the one of an import. Op.Old then holds
// only what ParseID gave.
func (op *Op[M, C]) Importing() bool { return op.run.reading == forImport }

// Refreshing reports whether a read follows no write of this run, so that an
// earlier list may answer it.
func (op *Op[M, C]) Refreshing() bool { return op.run.reading == forRefresh }

// Imported reports whether the resource was imported and not updated since.
func (op *Op[M, C]) Imported() bool { return op.run.notes.Imported }

// Remember keeps a fact for which the resource has no attribute, such as the
// account that it lives in. A plan cannot remember; every other operation can.
func (op *Op[M, C]) Remember(key, fact string) {
	op.run.mu.Lock()
	defer op.run.mu.Unlock()
	if op.run.notes.Remembered == nil {
		op.run.notes.Remembered = map[string]string{}
	}
	op.run.notes.Remembered[key] = fact
}

// Remembered returns what Remember kept, or "" for a resource that has just
// been adopted. No data may depend on it, as Terraform can drop private state.
func (op *Op[M, C]) Remembered(key string) string {
	op.run.mu.Lock()
	defer op.run.mu.Unlock()
	return op.run.notes.Remembered[key]
}

// Timeouts returns the resource's timeouts. The engine enforces them.
func (op *Op[M, C]) Timeouts() Timeouts { return op.run.timeouts }

// Warn shows a warning. The engine adds the resource's id to the summary.
func (op *Op[M, C]) Warn(summary, detail string) { op.run.warn(summary, detail) }

// Unread says that a read was denied the call that feeds the named attributes.
// They keep their stored values, with a warning. The plan fails if the
// configuration sets one, since it could not be true.
func (op *Op[M, C]) Unread(cause error, names ...string) {
	attrs := make([]*attribute, len(names))
	for i, name := range names {
		_, attrs[i] = op.at.lookup(name)
	}
	op.run.markUnread(cause, attrs)
}
