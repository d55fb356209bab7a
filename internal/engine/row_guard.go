package engine

import (
	"context"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
)

// Protective marks a row that guards data or access. If the cloud positively
// reports a value that the rule finds weaker than the wanted one, and no step can
// mend that, a create fails. For any other row it only warns.
func (r Row[M, C]) Protective(weaker func(*Comparison[M, C]) bool) Row[M, C] {
	r.attr.Weakened = func(call table.Call) bool { return weaker(comparisonOf[M, C](call)) }
	return r.option("Protective", argument, knownToCloud, read, notBlock, given(weaker != nil))
}

// The results of a MustExist lookup. An error is NotKnown too, with a warning.
const (
	// NotKnown refuses nothing.
	NotKnown = table.NotKnown
	Present  = table.Present
	// Missing is for an id that the cloud assigns, or a value of its catalogue. It refuses the plan.
	Missing = table.Missing
	// MayAppear is for a name that the user chooses, which the same apply may be about to make. It warns.
	MayAppear = table.MayAppear
)

// Presence is one of those results.
type Presence = table.Presence

// MustExist looks up what the argument names before a replacement destroys
// anything, and in no other plan. It is asked for each known string that is configured.
func (r Row[M, C]) MustExist(lookup func(ctx context.Context, replacement *Replacement[M, C], name string) (Presence, error)) Row[M, C] {
	r.attr.Exists = func(ctx context.Context, call table.Call, name string) (Presence, error) {
		return lookup(ctx, replacementOf[M, C](call), name)
	}
	return r.option("MustExist", argument, knownToCloud, texts, given(lookup != nil))
}

// ObeyedByDelete marks a flag that decides whether a delete keeps something. A
// delete sees only the stored flag, so a plan that changes it and also replaces is
// refused, if loses names what the stored one would let go: "boot volume v-1".
func (r Row[M, C]) ObeyedByDelete(loses func(*Plan[M, C]) string) Row[M, C] {
	r.attr.DeleteLoses = func(call table.Call) string { return loses(planOf[M, C](call)) }
	return r.option("ObeyedByDelete", argument, inResource, given(loses != nil), need("a bool", func(a *attribute) bool { return a.Kind == table.Bool }))
}
