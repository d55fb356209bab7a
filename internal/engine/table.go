package engine

import "reflect"

// Table makes the rows and steps of a resource whose model is M and whose
// client is C. Declare one as a variable; its zero value is all it needs.
type Table[M, C any] struct{}

// Row declares one attribute. It needs a mode: Required, Optional, Computed, or
// Optional and Computed. An argument also needs an effect: Updates, Replaces,
// Local or ByFields.
type Row[M, C any] struct{ attr attribute }

// Rows collects a table.
func (Table[M, C]) Rows(rows ...Row[M, C]) []Row[M, C] { return rows }

// String declares a string.
func (t Table[M, C]) String(name, doc string) Row[M, C] { return t.row(name, doc, one, text) }

// Bool declares a bool.
func (t Table[M, C]) Bool(name, doc string) Row[M, C] { return t.row(name, doc, one, flag) }

// Number declares a number. It must be whole if its field is an integer.
func (t Table[M, C]) Number(name, doc string) Row[M, C] { return t.row(name, doc, one, number) }

// Strings declares a list of strings.
func (t Table[M, C]) Strings(name, doc string) Row[M, C] { return t.row(name, doc, list, text) }

// Numbers declares a list of numbers.
func (t Table[M, C]) Numbers(name, doc string) Row[M, C] { return t.row(name, doc, list, number) }

// StringSet declares a set of strings.
func (t Table[M, C]) StringSet(name, doc string) Row[M, C] { return t.row(name, doc, set, text) }

// Map declares a map of strings.
func (t Table[M, C]) Map(name, doc string) Row[M, C] { return t.row(name, doc, dictionary, text) }

// Block declares a block that appears once at most. The effect of any block is
// that of adding or removing one; its rows have effects of their own.
func (t Table[M, C]) Block(name, doc string, rows ...Row[M, C]) Row[M, C] {
	return t.Blocks(name, doc, rows...).with(func(a *attribute) { a.single = true })
}

// Blocks declares a repeatable block. Blocks are matched by position unless
// KeyedBy says otherwise. With Computed alone they are a list of objects.
func (t Table[M, C]) Blocks(name, doc string, rows ...Row[M, C]) Row[M, C] {
	return t.row(name, doc, list, object).with(func(a *attribute) { a.children = attributesOf(rows) })
}

func (Table[M, C]) row(name, doc string, shape shape, kind kind) Row[M, C] {
	return Row[M, C]{attribute{name: name, doc: doc, shape: shape, kind: kind}}
}

func attributesOf[M, C any](rows []Row[M, C]) []*attribute {
	attrs := make([]*attribute, len(rows))
	for i, row := range rows {
		attrs[i] = &row.attr
	}
	return attrs
}

func (r Row[M, C]) with(edit func(*attribute)) Row[M, C] {
	edit(&r.attr)
	return r
}

// Required makes the row an argument that must be set.
func (r Row[M, C]) Required() Row[M, C] { return r.with(func(a *attribute) { a.required = true }) }

// Optional makes the row an argument that goes back to its default, or to
// nothing, when it is removed.
func (r Row[M, C]) Optional() Row[M, C] { return r.with(func(a *attribute) { a.optional = true }) }

// Computed lets the cloud choose the value. With Optional, the live value stays
// while the argument is unset, and "", 0, [] and {} count as unset unless the
// field is a pointer or the row is Clearable.
func (r Row[M, C]) Computed() Row[M, C] { return r.with(func(a *attribute) { a.computed = true }) }

// Default is the value of an Optional argument that is unset. It must be a
// string, a bool or a number, as the row is.
func (r Row[M, C]) Default(fallback any) Row[M, C] {
	return r.with(func(a *attribute) { a.declaredDefault = reflect.ValueOf(fallback) })
}

// Clearable lets "", [] or {} clear an Optional, Computed argument.
func (r Row[M, C]) Clearable() Row[M, C] { return r.with(func(a *attribute) { a.clearable = true }) }

// ClearedOnRemoval is Clearable, and also clears the value when the argument is
// removed after one of our applies saw it configured.
func (r Row[M, C]) ClearedOnRemoval() Row[M, C] {
	return r.with(func(a *attribute) { a.clearable, a.clearedOnRemoval = true, true })
}

// NeverReturned marks an argument that the API does not report. A read keeps
// the stored value. After an import its first value is recorded, with a
// warning, where it would otherwise replace.
func (r Row[M, C]) NeverReturned() Row[M, C] {
	return r.with(func(a *attribute) { a.neverReturned = true })
}

// Sensitive hides the value in plans.
func (r Row[M, C]) Sensitive() Row[M, C] { return r.with(func(a *attribute) { a.sensitive = true }) }

// Deprecated warns whoever sets the argument. The advice says what to use.
func (r Row[M, C]) Deprecated(advice string) Row[M, C] {
	return r.with(func(a *attribute) { a.deprecation = advice })
}

// AsSet makes a block a set in the schema. A set of several needs KeyedBy.
func (r Row[M, C]) AsSet() Row[M, C] { return r.with(func(a *attribute) { a.shape = set }) }

// KeyedBy matches blocks by the named rows, whatever their order. An Optional,
// Computed key that is unset matches any value. Two blocks may not share a key.
func (r Row[M, C]) KeyedBy(names ...string) Row[M, C] {
	return r.with(func(a *attribute) { a.keys = names })
}

// Shared marks Optional, Computed blocks to which other resources can add. State
// lists them all. A block that the configuration lacks is left alone, unless one
// of our applies saw it configured.
func (r Row[M, C]) Shared() Row[M, C] { return r.with(func(a *attribute) { a.shared = true }) }

// TrackedOnly marks blocks, or a set of strings, to which other resources can
// add. A read keeps only the items that are in state; an import takes all.
func (r Row[M, C]) TrackedOnly() Row[M, C] {
	return r.with(func(a *attribute) { a.trackedOnly = true })
}
