package engine

import (
	"context"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
)

func (r Row[M, C]) effect(name string, effect table.Effect, needs ...table.Need) Row[M, C] {
	first := fixed("a row without another, as an argument needs exactly one effect", r.attr.Effect == table.NoEffect)
	r.attr.Effect = effect
	return r.option(name, append(needs, changeable, first)...)
}

// Updates makes a change run the steps.
func (r Row[M, C]) Updates(first *Step[M, C], more ...*Step[M, C]) Row[M, C] {
	r.attr.Steps = stepsOf(append([]*Step[M, C]{first}, more...))
	return r.effect("Updates", table.Updates)
}

// Replaces makes a change replace the resource.
func (r Row[M, C]) Replaces() Row[M, C] { return r.effect("Replaces", table.Replaces) }

// StateOnly makes a change reach the state only. By itself it is for an argument
// that steers the provider, and a read keeps the stored value. With ReplacesIf it
// is for an argument of the create, some changes of which only describe the
// resource better, and a read refreshes it.
func (r Row[M, C]) StateOnly() Row[M, C] {
	return r.effect("StateOnly", table.StateOnly, need("an argument that is not Computed, unless it has ReplacesIf",
		func(a *attribute) bool { return !a.Computed || a.ReplacesIf != nil }))
}

// ByFields makes adding or removing a Block the same as setting or unsetting
// each of its rows.
func (r Row[M, C]) ByFields() Row[M, C] { return r.effect("ByFields", table.ByFields, oneBlock) }

// ReplacesIf makes some changes replace, and leaves the others to Updates or
// StateOnly. The text completes "replaces the resource if". While one of the
// inputs is unknown the change replaces without asking the rule. The inputs are
// the row itself unless others are named.
func (r Row[M, C]) ReplacesIf(when string, rule func(context.Context, *Plan[M, C]) (bool, error), inputs ...string) Row[M, C] {
	if len(inputs) == 0 {
		inputs = []string{r.attr.Name}
	}
	r.attr.ReplacesIf = &table.Condition{When: when, Inputs: inputs, Holds: asking(rule, planOf)}
	return r.option("ReplacesIf", updatesOrStateOnly, given(rule != nil))
}

// UpdatesWhileUnknown plans an update, with a warning, where ReplacesIf would
// replace for an unknown input. If a replacement proves necessary, Terraform
// stops before any write.
func (r Row[M, C]) UpdatesWhileUnknown() Row[M, C] {
	r.attr.UpdatesWhileUnknown = true
	return r.option("UpdatesWhileUnknown", conditional)
}

// RefusedIf fails the plan of a change that the cloud cannot make, unless the
// resource is replaced anyway. The text completes "refused if". The check runs
// once the new value is known, and its error gives the remedy.
func (r Row[M, C]) RefusedIf(when string, check func(context.Context, *Plan[M, C]) error) Row[M, C] {
	r.attr.RefusedIf = &table.Refusal{When: when, Check: running(check, planOf)}
	return r.option("RefusedIf", updatesOrStateOnly, given(check != nil))
}

// StateOnlyIf makes the changes of which the rule holds reach only the state. It
// is for a new spelling that moves a value to another attribute or key. The plan
// cannot keep the stored one there, as Terraform's sensitive mark has moved too.
func (r Row[M, C]) StateOnlyIf(rule func(Change[M]) bool) Row[M, C] {
	r.attr.StateOnlyIf = onChange(rule)
	return r.option("StateOnlyIf", knownToCloud, notBlock, given(rule != nil))
}

// HiddenUpstream marks an argument whose changes upstream did not show or did
// not send. Until our first apply, a change comes with a warning that says so.
func (r Row[M, C]) HiddenUpstream() Row[M, C] {
	r.attr.HiddenUpstream = true
	return r.option("HiddenUpstream", knownToCloud, notByFields)
}
