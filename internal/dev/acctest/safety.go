package acctest

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
)

// Safety describes the safety sweeps of a resource. They are made from its cases,
// which cover every argument, and from the calls that those lead to.
type Safety struct {
	// Cases are the matrix's, and any more that put two arguments or spellings side by side.
	Cases []Case
	// Protective are the arguments that fail a create when the cloud weakens them.
	// They are written here, never derived from the table under test.
	Protective []string
	Exceptions []Exception
}

// Exception is a failure of a sweep that stands. A full run fails if it no longer occurs.
type Exception struct {
	// Failure is a pattern for "sweep/case#stage: message".
	Failure string
	Reason  string
}

// sampleSize is how many of a sweep's units run, unless SWEEP=all.
const sampleSize = 8

// unit is the part of a sweep that concerns one stage of one case.
type unit struct {
	name string
	// always keeps it in the sample.
	always bool
	run    func(*probe)
}

// probe collects what one unit finds.
type probe struct {
	test     *testing.T
	failures []string
	trials   int
}

func (p *probe) Helper() {}

func (p *probe) Errorf(format string, args ...any) {
	p.failures = append(p.failures, fmt.Sprintf(format, args...))
}

type probeEnded struct{}

func (p *probe) Fatalf(format string, args ...any) {
	p.Errorf(format, args...)
	panic(probeEnded{})
}

func (p *probe) run(work func(*probe)) {
	defer func() {
		if cause := recover(); cause != nil && cause != (probeEnded{}) {
			panic(cause)
		}
	}()
	work(p)
}

// stageOf is one stage of a case, with the configurations of them all.
type stageOf struct {
	Case
	index   int
	configs []cty.Value
}

func (s stageOf) name() string { return fmt.Sprintf("%s#%d", s.Arguments[0], s.index) }

func (s stageOf) config() cty.Value { return s.configs[s.index] }

func (s stageOf) before() stageOf { return stageOf{s.Case, s.index - 1, s.configs} }

func (s stageOf) wants(actions ...Action) bool {
	return s.index > 0 && slices.Contains(actions, s.Stages[s.index].Want)
}

// sweeper is a resource while its safety sweeps run.
type sweeper[S Simulator] struct {
	Resource[S]
	Safety
	arguments []table.Argument
	stages    []stageOf

	mu                    sync.Mutex
	excused, failedSafely map[string]bool
}

// Safety runs the seven sweeps. Each says what it holds at its function.
func (r Resource[S]) Safety(t *testing.T, safety Safety) {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out the safety sweeps")
	}
	s := &sweeper[S]{Resource: r, Safety: safety, arguments: r.Arguments(), excused: map[string]bool{}, failedSafely: map[string]bool{}}
	for _, c := range safety.Cases {
		configs := r.parseStages(t, c)
		for i := range configs {
			s.stages = append(s.stages, stageOf{c, i, configs})
		}
	}

	whole := true
	for _, sweep := range []struct {
		name  string
		units func(*testing.T) []unit
	}{
		{"rewritten", s.rewritten}, {"absent", s.absent}, {"unknown", s.unknown}, {"ignored", s.ignored},
		{"secret", s.secret}, {"import", s.imported}, {"late", s.late},
	} {
		ran := false
		t.Run(sweep.name, func(t *testing.T) { ran = s.runUnits(t, sweep.name, sweep.units(t)) })
		for _, argument := range safety.Protective {
			if ran && sweep.name == "rewritten" && !s.failedSafely[argument] {
				t.Errorf("no create failed for a weakened %s", argument)
			}
		}
		whole = whole && ran
	}
	for _, exception := range safety.Exceptions {
		if whole && sweepsAll() && !s.excused[exception.Failure] {
			t.Errorf("the exception %q is no longer needed", exception.Failure)
		}
	}
}

func sweepsAll() bool { return os.Getenv("SWEEP") == "all" }

// seeded orders names in a way that is fixed, and that a new name hardly disturbs.
func seeded(a, b string) int {
	hash := func(name string) uint64 {
		h := fnv.New64a()
		_, _ = h.Write([]byte(name + "/seed"))
		return h.Sum64()
	}
	return cmp.Compare(hash(a), hash(b))
}

// runUnits reports whether -run let all the chosen ones run.
func (s *sweeper[S]) runUnits(t *testing.T, sweep string, units []unit) bool {
	slices.SortStableFunc(units, func(a, b unit) int { return seeded(a.name, b.name) })
	if !sweepsAll() && len(units) > sampleSize {
		units = append(units[:sampleSize], slices.DeleteFunc(units[sampleSize:], func(u unit) bool { return !u.always })...)
	}
	ran, trials := 0, 0
	sideBySide(t, len(units), func(i int) string { return units[i].name }, func(t *testing.T, i int) {
		p := &probe{test: t}
		p.run(units[i].run)
		s.mu.Lock()
		defer s.mu.Unlock()
		ran, trials = ran+1, trials+p.trials
		for _, failure := range p.failures {
			if failure = sweep + "/" + units[i].name + ": " + failure; !s.excuses(failure) {
				t.Error(failure)
			}
		}
	})
	t.Logf("%s, %s: %d trials", s.Type, sweep, trials)
	if ran > 0 && ran == len(units) && trials == 0 && sweepsAll() && sweep != "ignored" {
		t.Errorf("the sweep made no trial")
	}
	return ran == len(units)
}

func (s *sweeper[S]) excuses(failure string) bool {
	i := slices.IndexFunc(s.Exceptions, func(e Exception) bool { return regexp.MustCompile(e.Failure).MatchString(failure) })
	if i >= 0 {
		s.excused[s.Exceptions[i].Failure] = true
	}
	return i >= 0
}

// each makes a unit of every stage that is wanted.
func (s *sweeper[S]) each(wanted func(stageOf) bool, run func(*probe, stageOf)) (units []unit) {
	for _, stage := range s.stages {
		if wanted(stage) {
			units = append(units, unit{name: stage.name(), run: func(p *probe) { run(p, stage) }})
		}
	}
	return units
}

func everyStage(stageOf) bool { return true }

// empty returns a session with no resource, on a simulator of its own.
func (s *sweeper[S]) empty(p *probe) *Session[S] {
	session := s.session(p.test.Context(), p, s.start(p.test)).Hurry()
	session.Name = parsedName
	return session
}

// reach returns a session that has applied a case up to a stage.
func (s *sweeper[S]) reach(p *probe, stage stageOf) *Session[S] {
	session := s.empty(p)
	for _, config := range stage.configs[:stage.index+1] {
		session.tryApply(fixed(config)).wantSuccess()
	}
	return session
}

// edited returns the arguments in which two configurations differ.
func (s *sweeper[S]) edited(before, after cty.Value) []table.Argument {
	return slices.DeleteFunc(slices.Clone(s.arguments), func(a table.Argument) bool { return editOf(a, before, after) == untouched })
}

func (s *Session[S]) planOf(config cty.Value) *Outcome {
	outcome, _ := s.savePlan(fixed(config))
	return outcome
}

func (o *Outcome) messages() string { return strings.Join(slices.Concat(o.Errors, o.Warnings), "\n") }
