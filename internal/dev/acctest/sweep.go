package acctest

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
)

// Sweep describes the operations of a fault sweep. Each configuration should be
// as rich as it can be, so that every kind of call is made.
type Sweep[S Simulator] struct {
	// Provider replaces the resource's, to set as few retries as ride out one fault.
	Provider func(S) string
	// Created is the first configuration. Updated and Replaced each follow it.
	// Only their Config and Cloud are used.
	Created, Updated, Replaced Stage
	// MoreUpdates are for the steps that Updated cannot run beside its others.
	MoreUpdates []Transition
}

// Transition is an update from one configuration to another.
type Transition struct{ From, To Stage }

func (s *Sweep[S]) operations() []operation {
	operations := []operation{
		{name: "create", action: Create, goal: &s.Created},
		{name: "update", action: Update, from: s.Created, goal: &s.Updated},
		{name: "replace", action: Replace, from: s.Created, goal: &s.Replaced},
		{name: "refresh", action: NoChange, from: s.Created, goal: &s.Created},
		{name: "destroy", action: Delete, from: s.Created},
	}
	for i, more := range s.MoreUpdates {
		operations = append(operations, operation{name: fmt.Sprint("update ", i+2), action: Update, from: more.From, goal: &more.To})
	}
	return operations
}

// trouble is a way for one call of an operation to go wrong.
type trouble struct {
	name string
	kind sim.FaultKind
	// lasting goes on to hit every later call of the same name.
	lasting bool
	// riddenOut means that the operation must succeed all the same.
	riddenOut bool
	cancels   bool
}

var troubles = []trouble{
	{name: "throttled", kind: sim.Throttled, riddenOut: true},
	{name: "5xx", kind: sim.ServerError, riddenOut: true},
	{name: "answer lost", kind: sim.AnswerLost, riddenOut: true},
	{name: "false not-found", kind: sim.NotFound, riddenOut: true},
	{name: "denied", kind: sim.Denied, lasting: true},
	{name: "lasting 5xx", kind: sim.ServerError, lasting: true},
	{name: "cancelled", cancels: true},
}

// operation is one of the things that the sweep repeats.
type operation struct {
	name   string
	action Action
	from   Stage
	// goal is the configuration to reach, or nil for a destroy.
	goal *Stage
}

// trial is one operation with one fault.
type trial struct {
	operation
	trouble
	call string
	skip int
}

// Sweep records the calls of a create, an update, a replacement, a refresh and a
// destroy. It then repeats each of them once for every call and every trouble,
// and checks that nothing is lost.
func (r Resource[S]) Sweep(t *testing.T, sweep Sweep[S]) {
	t.Helper()
	r.checkEveryStepRuns(t, sweep.operations())
	if testing.Short() {
		t.Skip("-short leaves out the fault sweep")
	}
	if sweep.Provider != nil {
		r.Provider = sweep.Provider
	}

	var trials []trial
	for _, op := range sweep.operations() {
		session := r.prepare(t, op)
		outcome := op.run(session).Want(op.action)
		seen := map[string]int{}
		for _, call := range outcome.Calls.Operations() {
			for _, trouble := range troubles {
				trials = append(trials, trial{op, trouble, call, seen[call]})
			}
			seen[call]++
		}
	}
	t.Logf("%s: %d faults", r.Type, len(trials))

	name := func(i int) string {
		return fmt.Sprintf("%s/%s#%d/%s", trials[i].operation.name, trials[i].call, trials[i].skip+1, trials[i].trouble.name)
	}
	sideBySide(t, len(trials), name, func(t *testing.T, i int) {
		r.try(t, r.prepare(t, trials[i].operation), trials[i])
	})
}

// checkEveryStepRuns reads the configurations, as the matrix's coverage does.
func (r Resource[S]) checkEveryStepRuns(t *testing.T, operations []operation) {
	t.Helper()
	arguments, swept := r.Arguments(), map[*table.Step]bool{}
	for _, op := range operations {
		if op.action != Update {
			continue
		}
		configs := r.parseStages(t, Case{Arguments: []string{op.name}, Stages: []Stage{op.from, *op.goal}})
		for _, argument := range arguments {
			for _, step := range argument.Steps {
				swept[step] = swept[step] || editOf(argument, configs[0], configs[1]) != untouched
			}
		}
	}
	for _, argument := range arguments {
		for _, step := range argument.Steps {
			if !swept[step] {
				t.Errorf("no update of the sweep runs the step %q, as a change of %s would", step.Name, argument.Path)
			}
		}
	}
}

func (r Resource[S]) prepare(t *testing.T, op operation) *Session[S] {
	t.Helper()
	session := r.Session(t).Hurry() // so that each run makes the same calls
	if op.action != Create {
		session.TryApply(op.from.Config).wantSuccess()
	}
	// The refresh is swept once, not again at the start of each other operation.
	session.NoRefresh = op.action != NoChange
	return session
}

type applier interface {
	TryApply(overlay string) *Outcome
	TryDestroy() *Outcome
}

func (op operation) run(session applier) *Outcome {
	if op.goal == nil {
		return session.TryDestroy()
	}
	return session.TryApply(op.goal.Config)
}

func (r Resource[S]) try(t *testing.T, session *Session[S], trial trial) {
	before := session.State()
	interrupt, resume := session.Cancellable()
	fault := sim.Fault{Kind: trial.kind, Operation: trial.call, Skip: trial.skip}
	if !trial.lasting {
		fault.Times = 1
	}
	if trial.cancels {
		fault.Before = interrupt
	}
	hits := session.Cloud.Inject(fault)
	outcome := trial.run(session)
	if hits() == 0 {
		t.Errorf("the fault hit no call; there were %v", outcome.Calls.Operations())
	}
	resume()
	session.Cloud.LiftFaults()
	session.Cloud.Settle()
	session.NoRefresh = false

	errorText := strings.Join(outcome.Errors, "\n")
	if errorText != "" {
		t.Logf("the errors were:\n%s", errorText)
		trial.checkErrors(t, errorText, outcome.Calls)
	}
	r.checkNothingLost(t, session)
	if trial.action == NoChange {
		outcome.WantWrites()
	}
	if trial.action == Update {
		readsFailed := trial.lasting && len(outcome.Calls.Named(trial.call).Writes()) == 0
		r.checkUpdateLeftTruth(t, session, before, errorText, readsFailed)
	}

	if trial.goal == nil {
		session.TryDestroy().wantSuccess()
	} else {
		session.Apply(trial.goal.Config)
		session.Record().Check(t, trial.goal.Cloud.named(session.Name))
	}
	session.Cloud.Settle()
	r.checkNothingLost(t, session)
}

func (trial trial) checkErrors(t TB, errorText string, calls sim.Calls) {
	t.Helper()
	if trial.riddenOut {
		t.Errorf("a passing fault was not ridden out")
	}
	refused := slices.ContainsFunc(calls.Named(trial.call), func(call sim.Call) bool {
		return call.Status >= http.StatusBadRequest && strings.Contains(errorText, call.RequestID) &&
			strings.Contains(errorText, fmt.Sprintf("HTTP %d", call.Status))
	})
	if trial.lasting && !refused {
		t.Errorf("the error lacks the status and the request id of a refused %s", trial.call)
	}
}

// checkNothingLost checks that the cloud holds nothing but what state knows.
func (r Resource[S]) checkNothingLost(t TB, session *Session[S]) {
	t.Helper()
	if live := r.Live(session.Cloud); len(live) > 1 || len(live) == 1 && live[0] != session.ID() {
		t.Fatalf("the cloud has %v, but state has %q", live, session.ID())
	}
}

func (r Resource[S]) checkUpdateLeftTruth(t TB, session *Session[S], before Facts, errorText string, readsFailed bool) {
	t.Helper()
	if r.Running != nil && !r.Running(session.Cloud, session.ID()) && !strings.Contains(errorText, "may still be stopped") {
		t.Errorf("the machine was left stopped, and no error says so")
	}
	saved := session.State()
	session.Refresh().wantSuccess()
	live := session.State()
	arguments := r.Arguments()
	for _, path := range before.differences(saved) {
		name := indexes.ReplaceAllString(path, "")
		isArgument := slices.ContainsFunc(arguments, func(a table.Argument) bool { return !a.Block && isUnder(name, a.Path) })
		// Without a read, state rightly keeps every tracked item that may exist.
		inDoubt := readsFailed && slices.ContainsFunc(arguments, func(a table.Argument) bool { return a.TrackedOnly && isUnder(name, a.Path) })
		if neverTaken := live[path] == before[path]; neverTaken && isArgument && !inDoubt {
			t.Errorf("state held %s = %q, but the cloud has %q", path, saved[path], live[path])
		}
	}
}

var indexes = regexp.MustCompile(`\.\d+\b`)
