package engine

import (
	"context"
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
)

// SameText declares two spellings of a string to be one value. In a list, a set
// or a map it compares the elements.
func (r Row[M, C]) SameText(same func(a, b string) bool) Row[M, C] {
	r.attr.SameText = same
	return r.option("SameText", texts, given(same != nil))
}

// AnyOrder makes a new order of a list's elements no change.
func (r Row[M, C]) AnyOrder() Row[M, C] {
	r.attr.AnyOrder = true
	return r.option("AnyOrder", plainList)
}

// SameIf is for equal spellings that take more than two strings to see: whole
// collections, other attributes or the provider's settings. The rule is asked
// only if the values are known and differ. The inputs are the other arguments
// that it looks at: while one is unknown, so is the planned value.
func (r Row[M, C]) SameIf(rule func(*Comparison[M, C]) bool, inputs ...string) Row[M, C] {
	r.attr.SameInputs = slices.Concat(r.attr.SameInputs, inputs)
	r.attr.SameIf = func(call table.Call) bool { return rule(comparisonOf[M, C](call)) }
	return r.option("SameIf", inResource, notBlock, given(rule != nil))
}

// SameAfterLookup is the one comparison that may call the cloud. It is asked
// last, and again in the plan that Terraform repeats before an apply, so an
// answer that changes in between stops that apply before it writes. It may return [CannotTell].
func (r Row[M, C]) SameAfterLookup(lookup func(context.Context, *Comparison[M, C]) (bool, error), inputs ...string) Row[M, C] {
	r.attr.SameInputs = slices.Concat(r.attr.SameInputs, inputs)
	r.attr.SameAfterLookup = asking(lookup, comparisonOf)
	return r.option("SameAfterLookup", inResource, notBlock, given(lookup != nil))
}

// CannotTell is the error of a lookup that cannot decide. That is no cause for
// anything: a comparison keeps the stored value, ReplacesIf plans an update, and a
// check refuses nothing. The engine shows the reason, a whole sentence, in a warning.
func CannotTell(reason string) error { return table.CannotTell(reason) }

// KeepsEntries is for a map to which the cloud adds entries that an update leaves
// in place. The plan of a change keeps the stored entries that keep accepts, so
// that it shows no removal. A SameIf rule must overlook them too.
func (r Row[M, C]) KeepsEntries(keep func(client C, key string, configured []string) bool) Row[M, C] {
	r.attr.KeepsEntry = func(client any, key string, configured []string) bool {
		return keep(clientOf[C](client), key, configured)
	}
	return r.option("KeepsEntries", plainMap, knownToCloud, given(keep != nil))
}
