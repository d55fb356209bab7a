package engine

import (
	"context"
	"reflect"
	"slices"
)

// Rule answers a question about a change. It may call the API, to read.
type Rule[M, C any] func(context.Context, *Op[M, C]) (bool, error)

// rule is a Rule without its type parameters.
type rule func(context.Context, *run, *place) (bool, error)

func (f Rule[M, C]) erased() rule {
	return func(ctx context.Context, r *run, at *place) (bool, error) { return f(ctx, opAt[M, C](r, at)) }
}

// action is a function of an Op, without its type parameters.
type action func(context.Context, *run, *place) error

func erasedAction[M, C any](f func(context.Context, *Op[M, C]) error) action {
	if f == nil {
		return nil
	}
	return func(ctx context.Context, r *run, at *place) error { return f(ctx, opAt[M, C](r, at)) }
}

// condition is a rule with its wording for the docs.
type condition struct {
	when   string
	holds  rule
	inputs []string
}

// Updates makes a change run the steps.
func (r Row[M, C]) Updates(first *Step[M, C], more ...*Step[M, C]) Row[M, C] {
	return r.with(func(a *attribute) {
		a.effects++
		a.steps = stepsOf(append([]*Step[M, C]{first}, more...))
	})
}

// Replaces makes a change replace the resource.
func (r Row[M, C]) Replaces() Row[M, C] {
	return r.with(func(a *attribute) { a.effects++; a.replaces = true })
}

// Local makes a change reach the state only. The argument steers the provider,
// so a read keeps the stored value.
func (r Row[M, C]) Local() Row[M, C] {
	return r.with(func(a *attribute) { a.effects++; a.local = true })
}

// Recorded makes a change reach the state only, as Local does, but a read still
// refreshes the value. It goes with ReplacesIf, for a launch-time argument of
// which some changes only describe the resource better.
func (r Row[M, C]) Recorded() Row[M, C] {
	return r.with(func(a *attribute) { a.effects++; a.recorded = true })
}

// ByFields makes adding or removing a Block the same as setting or unsetting
// each of its rows.
func (r Row[M, C]) ByFields() Row[M, C] {
	return r.with(func(a *attribute) { a.effects++; a.byFields = true })
}

// ReplacesIf makes some changes replace, and leaves the others to Updates or
// Recorded. The text completes "replaces the resource if". While one of the
// inputs is unknown the change replaces without asking the rule. The inputs are
// the row itself unless others are named.
func (r Row[M, C]) ReplacesIf(when string, rule Rule[M, C], inputs ...string) Row[M, C] {
	if len(inputs) == 0 {
		inputs = []string{r.attr.name}
	}
	return r.with(func(a *attribute) { a.replacesIf = &condition{when, rule.erased(), inputs} })
}

// UpdatesWhileUnknown plans an update, with a warning, where ReplacesIf would
// replace for an unknown input. If a replacement proves necessary, Terraform
// stops before any write.
func (r Row[M, C]) UpdatesWhileUnknown() Row[M, C] {
	return r.with(func(a *attribute) { a.updatesWhileUnknown = true })
}

// RefusedIf fails the plan of a change that the cloud cannot make, unless the
// resource is replaced anyway. The text completes "refused if". The check runs
// once the new value is known, and its error gives the remedy.
func (r Row[M, C]) RefusedIf(when string, check func(context.Context, *Op[M, C]) error) Row[M, C] {
	return r.with(func(a *attribute) { a.refusedWhen, a.refuse = when, erasedAction(check) })
}

// HiddenUpstream marks an argument whose changes upstream did not show or did
// not send. Until our first apply, a change comes with a warning that says so.
func (r Row[M, C]) HiddenUpstream() Row[M, C] {
	return r.with(func(a *attribute) { a.hiddenUpstream = true })
}

// Follows makes a Computed value that is not configured unknown when one of the
// named attributes changes.
func (r Row[M, C]) Follows(names ...string) Row[M, C] {
	return r.with(func(a *attribute) { a.follows = slices.Concat(a.follows, names) })
}

// ChangesOnRestart is like Follows, for any update that stops or reboots.
func (r Row[M, C]) ChangesOnRestart() Row[M, C] {
	return r.with(func(a *attribute) { a.changesOnRestart = true })
}

// ChangesOnWrite is like Follows, for any update that runs a step.
func (r Row[M, C]) ChangesOnWrite() Row[M, C] {
	return r.with(func(a *attribute) { a.changesOnWrite = true })
}

// ChangesIf is like Follows, for any update of which the rule holds. The rule
// must also hold while an input that could make it hold is unknown.
func (r Row[M, C]) ChangesIf(rule Rule[M, C]) Row[M, C] {
	return r.with(func(a *attribute) { a.changesIf = rule.erased() })
}

// Derivation computes a planned value. From makes one.
type Derivation[M, C any] struct{ derivation }

type derivation struct {
	result  reflect.Type
	compute func(*run, *place) reflect.Value
	inputs  []string
}

// From makes a Derivation of a function that returns the type of the row's
// field. The value is unknown while one of the named inputs is.
func From[M, C, T any](compute func(*Op[M, C]) T, inputs ...string) Derivation[M, C] {
	return Derivation[M, C]{derivation{
		result:  reflect.TypeFor[T](),
		compute: func(r *run, at *place) reflect.Value { return reflect.ValueOf(compute(opAt[M, C](r, at))) },
		inputs:  inputs,
	}}
}

// Derived plans a value that follows from the arguments and the provider's
// settings. A change of it has the row's effect, even if the row is Computed
// alone. The function sees the configured or else the stored value in Op.New.
func (r Row[M, C]) Derived(from Derivation[M, C]) Row[M, C] {
	return r.with(func(a *attribute) { a.derived = &from.derivation })
}
