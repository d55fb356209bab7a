package acctest

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

// Case takes one resource through some configurations. What each must do is
// written here by hand, never derived from the table under test.
type Case struct {
	// Arguments are the dotted names of what the case is there to test. Only they
	// count towards coverage. The first names the case.
	Arguments []string
	// Base replaces the resource's base.
	Base string
	// Stages begin with the create, whose Want is left out.
	Stages []Stage
	// Tolerates is a pattern as for Folder.Tolerates, after the address.
	Tolerates string
}

// Stage is one configuration of a Case.
type Stage struct {
	// Config is an overlay on the base, not on the stage before.
	Config string
	Want   Action
	// Writes are the operations that must write, in order. An Update needs them;
	// a create or a Replace is checked if it has them.
	Writes []string
	// Cloud is what the simulator's record must show afterwards. An Update and a
	// Replace need at least one fact.
	Cloud Facts
	// Warning is a phrase of a warning that must appear. If it is empty, none may,
	// but for that of what a replacement deletes.
	Warning string
}

// Matrix is the cases of a resource.
type Matrix struct {
	Cases []Case
	// Unchangeable lists the arguments that cannot go from one value to another,
	// such as those with one legal value. They must still be set and removed.
	Unchangeable []string
	// AlwaysSet lists the optional arguments that no valid edit adds or removes
	// while their block stays. They must still be changed.
	AlwaysSet []string
}

// observed is what a stage did to one resource.
type observed struct {
	action   Action
	warnings []string
	writes   sim.Calls
	record   Facts
}

// Matrix checks that the cases cover every argument, and runs them in-process
// and under each CLI. After each stage it checks the planned action, the calls,
// the simulator's record, and that the next plan is empty.
func (r Resource[S]) Matrix(t *testing.T, matrix Matrix) {
	t.Helper()
	t.Run("coverage", func(t *testing.T) { r.checkCoverage(t, matrix) })
	t.Run("in-process", func(t *testing.T) {
		sideBySide(t, len(matrix.Cases), func(i int) string { return matrix.Cases[i].Arguments[0] }, func(t *testing.T, i int) {
			r.runCase(t, matrix.Cases[i], caseName(i))
		})
	})
	EachCLI(t, func(t *testing.T, cli string) { r.runCasesInFolder(t, cli, matrix.Cases) })
}

func caseName(i int) string { return fmt.Sprintf("case%d", i) }

func (r Resource[S]) runCase(t *testing.T, c Case, name string) {
	session := r.Session(t)
	session.Name, session.Base = name, cmp.Or(c.Base, r.Base)
	seen := Facts{}
	for i, stage := range c.Stages {
		session.t = labelled{t, fmt.Sprintf("stage %d", i)}
		outcome := session.Apply(stage.Config)
		record := session.Record()
		stage.check(session.t, name, observed{outcome.Action, outcome.Warnings, outcome.Calls.Writes(), record})
		for path := range record {
			seen[path] = "seen"
		}
	}
	for _, stage := range c.Stages {
		for path := range stage.Cloud.named(name) {
			if seen[path] == "" {
				t.Errorf("the record has %s at no stage, so its check cannot fail", path)
			}
		}
	}
	session.Destroy()
}

// runCasesInFolder runs stage n of all cases in one apply. A case that has run
// out of stages leaves the configuration, which tests its destroy.
func (r Resource[S]) runCasesInFolder(t *testing.T, cli string, cases []Case) {
	folder, cloud := r.Folder(t, cli)
	address := func(i int) string { return r.Type + "." + caseName(i) }
	stages := 0
	for i, c := range cases {
		stages = max(stages, len(c.Stages))
		if c.Tolerates != "" {
			folder.Tolerates = append(folder.Tolerates, regexp.QuoteMeta(address(i))+`(?:`+c.Tolerates+`)`)
		}
	}

	var before map[string]Facts
	for n := range stages {
		var resources strings.Builder
		for i, c := range cases {
			if n < len(c.Stages) {
				resources.WriteString(Block(r.Type, caseName(i), body(t, cmp.Or(c.Base, r.Base), c.Stages[n].Config, caseName(i))))
			}
		}
		folder.Configure(resources.String())
		cloud.TakeCalls()
		report := folder.Apply("-parallelism=30")
		writes, after := cloud.TakeCalls().Writes(), folder.State()

		for i, c := range cases {
			if n >= len(c.Stages) {
				continue
			}
			id := after[address(i)]["id"]
			got := observed{
				action: Action(cmp.Or(report.Actions[address(i)], string(NoChange))),
				writes: writes.About(r.subjects(before[address(i)]["id"], id)...),
				record: r.record(t, cloud, id),
			}
			for _, warning := range report.Warnings {
				if warning.Address == address(i) {
					got.warnings = append(got.warnings, warning.String())
				}
			}
			c.Stages[n].check(labelled{t, fmt.Sprintf("%s, stage %d", c.Arguments[0], n)}, caseName(i), got)
		}
		before = after
	}
	folder.Must("destroy", "-parallelism=30")
	if live := r.Live(cloud); len(live) > 0 {
		t.Errorf("these still exist after the destroy: %v", live)
	}
}

func (s Stage) check(t TB, name string, got observed) {
	t.Helper()
	want := cmp.Or(s.Want, Create)
	if got.action != want.planned() {
		t.Errorf("the action is %q, want %q", got.action, want)
	}
	mayWriteAnything := s.Writes == nil && (want == Create || want == Replace)
	if writes := got.writes.Operations(); !mayWriteAnything && !slices.Equal(writes, s.Writes) {
		t.Errorf("the writes are %v, want %v", writes, s.Writes)
	}
	got.record.Check(t, s.Cloud.named(name))

	routine := func(w string) bool {
		return strings.Contains(w, "Deprecated") || want == Replace && strings.Contains(w, "the replacement deletes")
	}
	if s.Warning != "" {
		wantMessage(t, "warning", got.warnings, []string{s.Warning})
	} else if warnings := slices.DeleteFunc(slices.Clone(got.warnings), routine); len(warnings) > 0 {
		t.Errorf("unexpected warnings: %q", warnings)
	}
}
