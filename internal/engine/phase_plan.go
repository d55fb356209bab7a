package engine

import (
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// Config is a configuration that is being validated. There is no client yet.
type Config[M any] struct {
	Model *M
	atRow
}

func configOf[M any](at *table.Pair) *Config[M] {
	_, model := models[M](at)
	return &Config[M]{model, atRow{at}}
}

// The occasions of a [Comparison] and a [Read].
const (
	// InPlan compares the configuration with the state. No Read has it.
	InPlan = table.InPlan
	// InRefresh follows no write of this run, so an earlier list may answer it.
	InRefresh = table.InRefresh
	// InImport starts from what ParseID gave. No Comparison has it.
	InImport = table.InImport
	// BeforeWrite looks for what has changed since the plan, so no earlier list may
	// answer it. Its comparisons are InRefresh.
	BeforeWrite = table.BeforeWrite
	// AfterCreate and AfterUpdate check a write, or find out what a failed one did.
	AfterCreate = table.AfterCreate
	AfterUpdate = table.AfterUpdate
)

// Comparison asks whether the user's spelling of a row means what the resource
// has. It cannot warn, and changes nothing.
type Comparison[M, C any] struct {
	// Client is there for its settings, and for SameAfterLookup.
	Client C
	// Actual is the state in a plan, and the cloud's answer in a read.
	Actual *M
	// Wanted holds the user's spelling: the configuration in a plan, and the
	// state or the applied plan in a read.
	Wanted *M
	During table.Occasion

	applied[M]
	recalls
}

func comparisonOf[M, C any](call table.Call) *Comparison[M, C] {
	actual, wanted := models[M](call.At)
	return &Comparison[M, C]{clientOf[C](call.Client), actual, wanted, call.During, appliedOf[M](call), recalls{call.Private}}
}

// Draft is a plan whose changes are not known: that of a create, or one whose
// Derived values are still being worked out.
type Draft[M, C any] struct {
	Client C
	// Old is the state. It is nil in the plan of a create, and never in a [Plan].
	Old *M
	New *M

	applied[M]
	warns
}

func draftOf[M, C any](call table.Call) *Draft[M, C] {
	old, planned := models[M](call.At)
	return &Draft[M, C]{clientOf[C](call.Client), old, planned, appliedOf[M](call), warns{call.Warn, call.Redact}}
}

// Configured reports whether the configuration sets one of the attributes.
func (d *Draft[M, C]) Configured(paths ...Path[M]) bool { return anyOf(paths, d.at, d.at.IsConfigured) }

// Unknown reports whether one of the attributes, or anything in it, waits for
// another resource.
func (d *Draft[M, C]) Unknown(paths ...Path[M]) bool {
	return anyOf(paths, d.at, func(a *attribute) bool { return d.at.AnyNew(a, value.Value.AwaitsInput) })
}

// Replacement is the plan to destroy Old and to create New, for whatever cause:
// -replace and replace_triggered_by too. New is as in the plan of a create.
type Replacement[M, C any] struct {
	Draft[M, C]

	// What it remembers reaches the delete, if that comes before the create.
	remembers
	recalls
	deletes []Part
}

func replacementOf[M, C any](call table.Call) *Replacement[M, C] {
	return &Replacement[M, C]{Draft: *draftOf[M, C](call), remembers: remembers{call.Private}, recalls: recalls{call.Private}}
}

// AlsoDeletes adds to Resource.Deletes what only a lookup can tell.
func (r *Replacement[M, C]) AlsoDeletes(parts ...Part) { r.deletes = append(r.deletes, parts...) }

// Plan is the plan of a resource that exists. An apply never sees one.
type Plan[M, C any] struct {
	Draft[M, C]
	// Imported is true from an import to the first update.
	Imported bool

	changes[M]
	recalls
}

func planOf[M, C any](call table.Call) *Plan[M, C] {
	return &Plan[M, C]{*draftOf[M, C](call), call.Private.Imported, changes[M]{call.At, call.Changes}, recalls{call.Private}}
}

// Change is all that a rule may see which both the plan and the apply consult.
// It is alike in both: there is no client and no configuration, and a value that
// the cloud will choose anew is the stored one.
type Change[M any] struct{ Old, New *M }

func onChange[M any](rule func(Change[M]) bool) func(*table.Pair) bool {
	if rule == nil {
		return nil
	}
	return func(root *table.Pair) bool {
		old, planned := models[M](root)
		return rule(Change[M]{old, planned})
	}
}
