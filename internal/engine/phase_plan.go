package engine

import "github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"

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

	inputs[M]
	recalls
}

func comparisonOf[M, C any](call table.Call) *Comparison[M, C] {
	actual, wanted := models[M](call.At)
	return &Comparison[M, C]{clientOf[C](call.Client), actual, wanted, call.During, inputsOf[M](call), recalls{call.Private}}
}

// Draft is a plan whose changes are not known: that of a create, or one whose
// Derived values are still being worked out.
type Draft[M, C any] struct {
	Client C
	// Old is the state. It is nil in the plan of a create, and never in a [Plan].
	Old *M
	New *M

	inputs[M]
	warns
}

func draftOf[M, C any](call table.Call) *Draft[M, C] {
	old, planned := models[M](call.At)
	return &Draft[M, C]{clientOf[C](call.Client), old, planned, inputsOf[M](call), warns{call.Warn}}
}

// Configured reports whether the configuration sets one of the attributes.
func (d *Draft[M, C]) Configured(paths ...Path[M]) bool { return anyOf(paths, d.at, d.at.IsConfigured) }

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
