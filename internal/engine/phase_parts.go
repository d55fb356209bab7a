package engine

import (
	"context"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/private"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
)

// A phase is put together from those of these parts that are true in it. Their
// methods are safe to call from several goroutines.

type atRow struct{ at *table.Pair }

func (r atRow) pair() *table.Pair { return r.at }

type applied[M any] struct {
	atRow
	last *private.State
}

func appliedOf[M any](call table.Call) applied[M] { return applied[M]{atRow{call.At}, call.Private} }

// WasConfigured reports whether our last apply saw one of the attributes set.
// Until then it is false for a resource that upstream made or that was imported.
func (a applied[M]) WasConfigured(paths ...Path[M]) bool {
	return anyOf(paths, a.at, func(attr *attribute) bool { return a.last.WasConfigured(a.at.AddressOf(attr)) })
}

type changes[M any] struct {
	from  *table.Pair
	found table.Changes
}

// Changed reports whether one of the attributes, or anything in it, changes.
func (c changes[M]) Changed(paths ...Path[M]) bool {
	return anyOf(paths, c.from, func(a *attribute) bool { return c.found.Touch(c.from, a) })
}

type warns struct {
	warn   func(summary, detail string)
	redact func(string) string
}

// Warn shows a warning. The engine adds the resource's id to the summary.
func (w warns) Warn(summary, detail string) { w.warn(summary, detail) }

// WarnOf is Warn for the cloud's own words, which may repeat what was configured.
func (w warns) WarnOf(summary string, cause error) { w.warn(summary, w.redact(cause.Error())) }

type remembers struct{ in *private.State }

// Remember keeps a fact in private state for which the resource has no
// attribute, such as the account that it lives in.
func (r remembers) Remember(key, fact string) { r.in.Remember(key, fact) }

type recalls struct{ from *private.State }

// Remembered returns what Remember kept, or "" for a resource that has just
// been adopted. No data may depend on it, as Terraform can drop private state.
func (r recalls) Remembered(key string) string { return r.from.Remembered(key) }

func models[M any](at *table.Pair) (old, updated *M) {
	before, after := at.Models()
	return as[*M](before), as[*M](after)
}

func clientOf[C any](client any) C {
	typed, _ := client.(C) // A cloud's resources all have its type of client.
	return typed
}

// running and asking erase the phase of a function. Both keep nil as nil.
func running[Phase any](run func(context.Context, Phase) error, phase func(table.Call) Phase) func(context.Context, table.Call) error {
	if run == nil {
		return nil
	}
	return func(ctx context.Context, call table.Call) error { return run(ctx, phase(call)) }
}

func asking[Phase, T any](ask func(context.Context, Phase) (T, error), phase func(table.Call) Phase) func(context.Context, table.Call) (T, error) {
	if ask == nil {
		return nil
	}
	return func(ctx context.Context, call table.Call) (T, error) { return ask(ctx, phase(call)) }
}
