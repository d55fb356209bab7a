package engine

import (
	"context"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
)

// Step is one part of an update. It runs when a row that names it has changed.
type Step[M, C any] struct{ step table.Step }

const (
	stopOutcome   = "stops the instance and starts it again"
	rebootOutcome = "reboots the instance"
)

// Step declares a step. Its name, such as "changing the type", heads its errors.
// Run makes the calls and waits for them, and sends only what differs. The calls
// are the API operations that it may use, for the docs.
func (Table[M, C]) Step(name string, run func(context.Context, *Update[M, C]) error, calls ...string) *Step[M, C] {
	return &Step[M, C]{table.Step{Name: name, Run: running(run, updateOf), Calls: calls}}
}

func stepsOf[M, C any](typed []*Step[M, C]) []*table.Step {
	steps := make([]*table.Step, len(typed))
	for i, s := range typed {
		steps[i] = &s.step
	}
	return steps
}

// NeedsStop makes the engine stop the machine for the step. It stops before the
// first step that needs it and starts again after the last.
func (s *Step[M, C]) NeedsStop() *Step[M, C] { return s.costs(table.Stop, stopOutcome, "", nil) }

// NeedsStopIf is NeedsStop for some changes. The text completes "if". The rule
// sees the new values of the step's own rows and of the inputs, which are dotted
// names; all else is as stored. While one of those is unknown, the plan assumes the worst.
func (s *Step[M, C]) NeedsStopIf(when string, rule func(Change[M]) bool, inputs ...string) *Step[M, C] {
	return s.costs(table.Stop, stopOutcome, when, rule, inputs...)
}

// Reboots says that the cloud restarts a running machine to carry out the step.
func (s *Step[M, C]) Reboots() *Step[M, C] { return s.costs(table.Reboot, rebootOutcome, "", nil) }

// DisruptsIf declares another cost of some changes. The outcome completes "This
// update", as in "deletes the volume's contents". The rest is as for NeedsStopIf.
func (s *Step[M, C]) DisruptsIf(outcome, when string, rule func(Change[M]) bool, inputs ...string) *Step[M, C] {
	return s.costs(table.Loss, outcome, when, rule, inputs...)
}

func (s *Step[M, C]) costs(kind table.CostKind, outcome, when string, rule func(Change[M]) bool, inputs ...string) *Step[M, C] {
	s.step.Costs = append(s.step.Costs, table.Cost{Kind: kind, Outcome: outcome, When: when, Applies: onChange(rule), Inputs: inputs})
	return s
}

// Power is how the engine stops a machine for the steps that need it.
type Power[M, C any] struct {
	// Running reports whether the update finds the machine running and leaves
	// it so. If not, a stop or a reboot costs nothing and the plan is silent. It
	// must hold where an unknown value, which reads as zero, could make it hold.
	Running func(Change[M]) bool
	// Stop stops whatever is running now, and waits. It returns the function
	// that brings the earlier power state back, or nil if there is nothing to
	// bring back. That function is called after a failure too, of Stop itself
	// included. A resource whose steps only reboot has no Stop.
	Stop func(context.Context, *Update[M, C]) (restore func(context.Context) error, err error)
	// Calls names the API operations of a stop and a start, for the docs.
	Calls []string
}
