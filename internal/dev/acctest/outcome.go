package acctest

import (
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

// Outcome is what one command of a Session did. Its Want methods fail the test
// and return the outcome, so they can be chained.
type Outcome struct {
	// Action is empty if the plan failed.
	Action     Action
	ReplacedBy []string
	Planned    Facts
	// Warnings and Errors are each a summary, ": " and a detail.
	Warnings, Errors []string
	// Calls are those that the simulator got during the command.
	Calls sim.Calls

	t TB
}

// Want checks that there is no error, and the planned action. For NoChange and
// StateOnly it also checks that nothing was written.
func (o *Outcome) Want(action Action) *Outcome {
	o.t.Helper()
	o.wantSuccess()
	if o.Action != action.planned() {
		o.t.Errorf("the action is %q, want %q; replaced by %v", o.Action, action, o.ReplacedBy)
	}
	if action == NoChange || action == StateOnly {
		o.WantWrites()
	}
	return o
}

// WantWrites checks the operations that wrote, in order.
func (o *Outcome) WantWrites(operations ...string) *Outcome {
	o.t.Helper()
	if writes := o.Calls.Writes().Operations(); !slices.Equal(writes, operations) {
		o.t.Errorf("the writes are %v, want %v", writes, operations)
	}
	return o
}

// WantPlanned checks planned values. Use Unknown for one that is not known.
func (o *Outcome) WantPlanned(wanted Facts) *Outcome {
	o.t.Helper()
	o.Planned.Check(o.t, wanted)
	return o
}

// WantError checks that one error holds all the phrases.
func (o *Outcome) WantError(phrases ...string) *Outcome {
	o.t.Helper()
	wantMessage(o.t, "error", o.Errors, phrases)
	return o
}

// WantWarning checks that one warning holds all the phrases.
func (o *Outcome) WantWarning(phrases ...string) *Outcome {
	o.t.Helper()
	wantMessage(o.t, "warning", o.Warnings, phrases)
	return o
}

// WantNoWarning checks that there is none.
func (o *Outcome) WantNoWarning() *Outcome {
	o.t.Helper()
	if len(o.Warnings) > 0 {
		o.t.Errorf("unexpected warnings: %q", o.Warnings)
	}
	return o
}

func (o *Outcome) wantSuccess() *Outcome {
	o.t.Helper()
	if len(o.Errors) > 0 {
		o.t.Fatalf("unexpected errors:\n%s", strings.Join(o.Errors, "\n"))
	}
	return o
}

func wantMessage(t TB, kind string, messages, phrases []string) {
	t.Helper()
	if !slices.ContainsFunc(messages, func(message string) bool {
		return !slices.ContainsFunc(phrases, func(phrase string) bool { return !strings.Contains(message, phrase) })
	}) {
		t.Errorf("no %s holds %q; there are:\n%s", kind, phrases, strings.Join(messages, "\n"))
	}
}
