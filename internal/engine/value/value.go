// Package value holds an attribute's value in a configuration, a plan or a
// state. It knows no schema.
package value

import (
	"maps"
	"math/big"
	"slices"
	"strconv"
)

// State says whether there is a value.
type State int

// The states.
const (
	Null State = iota
	Known
	// UnknownInput is a configured value that another resource has yet to give.
	UnknownInput
	// UnknownOutput is a value that the cloud will choose. It is not a change.
	UnknownOutput
)

// Value is null when it is zero. Blocks are items, whose fields are the values
// of their rows. Values share their parts, so none is edited in place.
type Value struct {
	State  State
	Text   string
	Bool   bool
	Number *big.Float
	Items  []Value
	Fields map[string]Value
	// Configured marks, in a plan, a value that the configuration sets.
	Configured bool
}

// OfItems returns a list, a set or some blocks.
func OfItems(items []Value) Value { return Value{State: Known, Items: items} }

// OfFields returns a map or one block.
func OfFields(fields map[string]Value) Value { return Value{State: Known, Fields: fields} }

// IsNull reports whether there is no value.
func (v Value) IsNull() bool { return v.State == Null }

// IsKnown reports whether there is a value, though parts of it may be unknown.
func (v Value) IsKnown() bool { return v.State == Known }

// IsUnknown holds for an input and an output alike.
func (v Value) IsUnknown() bool { return v.State == UnknownInput || v.State == UnknownOutput }

// IsZero reports whether v is null, "", false, 0 or empty.
func (v Value) IsZero() bool {
	return !v.IsUnknown() && v.Text == "" && !v.Bool && v.Float() == 0 && len(v.Items) == 0 && len(v.Fields) == 0
}

// Float is 0 for what is no number.
func (v Value) Float() float64 {
	if v.Number == nil {
		return 0
	}
	f, _ := v.Number.Float64()
	return f
}

// Item is null for an index that v does not have.
func (v Value) Item(index int) Value {
	if index < 0 || index >= len(v.Items) {
		return Value{}
	}
	return v.Items[index]
}

// Parts returns the items of a list or the fields of a map.
func (v Value) Parts() []Value {
	if v.Fields == nil {
		return v.Items
	}
	return slices.Collect(maps.Values(v.Fields))
}

// Entries returns a map without the keys that a configuration sets to null, and
// so omits.
func (v Value) Entries() map[string]Value {
	entries := maps.Clone(v.Fields)
	maps.DeleteFunc(entries, func(_ string, entry Value) bool { return entry.IsNull() })
	return entries
}

// Contains reports whether v, or anything in it, is in the given state.
func (v Value) Contains(state State) bool {
	return v.State == state || slices.ContainsFunc(v.Parts(), func(part Value) bool { return part.Contains(state) })
}

// AwaitsInput reports whether v, or anything in it, waits for another resource.
func (v Value) AwaitsInput() bool { return v.Contains(UnknownInput) }

// Identical reports whether Terraform would see no difference.
func (v Value) Identical(other Value) bool {
	return v.State == other.State && v.Text == other.Text && v.Bool == other.Bool && v.Float() == other.Float() &&
		slices.EqualFunc(v.Items, other.Items, Value.Identical) &&
		maps.EqualFunc(v.Fields, other.Fields, Value.Identical)
}

// ScalarText words a string or a number, for a message or a key.
func (v Value) ScalarText() string {
	if v.Number != nil {
		return strconv.FormatFloat(v.Float(), 'f', -1, 64)
	}
	return v.Text
}
