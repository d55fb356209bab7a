package engine

import "context"

// Step is one part of an update. It runs when a row that names it has changed.
type Step[M, C any] struct{ step }

type step struct {
	name  string
	run   action
	calls []string
	costs []cost
}

type costKind int

const (
	stop   costKind = iota // the engine stops the machine and starts it again
	reboot                 // the cloud restarts the machine by itself
	loss                   // anything else that the user must hear of
)

type cost struct {
	kind costKind
	// outcome completes "This update".
	outcome string
	// only is nil for a cost that always applies.
	only *condition
}

const (
	stopOutcome   = "stops the instance and starts it again"
	rebootOutcome = "reboots the instance"
)

// Step declares a step. Its name, such as "changing the type", heads its errors.
// Run makes the calls and waits for them. It takes its values from Op.Old and
// Op.New, and sends only what differs.
func (Table[M, C]) Step(name string, run func(context.Context, *Op[M, C]) error) *Step[M, C] {
	return &Step[M, C]{step{name: name, run: erasedAction(run)}}
}

// Steps collects the steps of a resource in the order in which they run.
func (Table[M, C]) Steps(steps ...*Step[M, C]) []*Step[M, C] { return steps }

func stepsOf[M, C any](typed []*Step[M, C]) []*step {
	steps := make([]*step, len(typed))
	for i, s := range typed {
		steps[i] = &s.step
	}
	return steps
}

// Calls names the API operations that the step may call, for the docs.
func (s *Step[M, C]) Calls(operations ...string) *Step[M, C] {
	s.calls = append(s.calls, operations...)
	return s
}

// NeedsStop makes the engine stop the machine for the step. It stops before the
// first step that needs it and starts again after the last.
func (s *Step[M, C]) NeedsStop() *Step[M, C] { return s.costing(stop, stopOutcome, nil) }

// NeedsStopIf is NeedsStop for some changes. The text completes "if". As with
// every cost, the plan assumes the worst while a changed value is unknown.
func (s *Step[M, C]) NeedsStopIf(when string, rule Rule[M, C]) *Step[M, C] {
	return s.costing(stop, stopOutcome, &condition{when: when, holds: rule.erased()})
}

// Reboots says that the cloud restarts a running machine to carry out the step.
func (s *Step[M, C]) Reboots() *Step[M, C] { return s.costing(reboot, rebootOutcome, nil) }

// DisruptsIf declares another cost of some changes. The outcome completes "This
// update", as in "deletes the volume's contents".
func (s *Step[M, C]) DisruptsIf(outcome, when string, rule Rule[M, C]) *Step[M, C] {
	return s.costing(loss, outcome, &condition{when: when, holds: rule.erased()})
}

func (s *Step[M, C]) costing(kind costKind, outcome string, only *condition) *Step[M, C] {
	s.costs = append(s.costs, cost{kind, outcome, only})
	return s
}

// Power is how the engine stops a machine for the steps that need it.
type Power[M, C any] struct {
	// Running reports whether the update finds the machine running and leaves
	// it so. If not, a stop or a reboot costs nothing and the plan is silent.
	Running func(*Op[M, C]) bool
	// Stop stops whatever is running now, and waits. It returns the function
	// that brings the earlier power state back, or nil if there is nothing to
	// bring back. That function is called after a failure too, of Stop itself
	// included. A resource whose steps only reboot needs no Stop.
	Stop func(context.Context, *Op[M, C]) (restore func(context.Context) error, err error)
	// Calls names the API operations of a stop and a start, for the docs.
	Calls []string
}
