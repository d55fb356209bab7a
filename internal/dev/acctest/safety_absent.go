package acctest

import (
	"maps"
	"regexp"
	"slices"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

var removal = regexp.MustCompile(`(?i)detach|delete|terminate|disassociate|unassign|disable`)

// absent fails each read of a plan, and leaves each field out of each answer. No
// replacement is planned for that alone, and an update removes nothing.
func (s *sweeper[S]) absent(t *testing.T) []unit {
	// A field is tried again only where a case gives it another value, or configures it.
	plain, base := map[answerField]bool{}, s.parseStages(t, Case{Arguments: []string{"base"}, Stages: []Stage{{}}})
	baseStage := stageOf{Case: Case{Arguments: []string{"base"}}, configs: base}
	(&probe{test: t}).run(func(p *probe) {
		for _, field := range fieldsOf(s.reach(p, baseStage).planOf(base[0]).Calls) {
			plain[field] = true
		}
	})
	units := s.each(everyStage, func(p *probe, stage stageOf) {
		configured := factsOf(stage.config())
		maps.DeleteFunc(configured, func(path, fact string) bool { return factsOf(base[0])[path] == fact })
		texts := slices.Collect(maps.Values(configured))
		s.tryAbsent(p, stage, func(field answerField) bool {
			return len(texts) > 0 && (!plain[field] || slices.Contains(texts, field.text))
		})
	})
	return append(units, unit{name: "base", always: true, run: func(p *probe) { s.tryAbsent(p, baseStage, func(answerField) bool { return true }) }})
}

func (s *sweeper[S]) tryAbsent(p *probe, stage stageOf, wanted func(answerField) bool) {
	// The protection must not rest on private state, which most adopted resources lack.
	prepare := func() *Session[S] {
		session := s.reach(p, stage)
		private := session.state.private
		if session.DropPrivateState(); session.planOf(stage.config()).Action != NoChange {
			session.state.private = private
		}
		return session
	}
	session, faults := prepare(), map[string]sim.Fault{}
	for _, field := range fieldsOf(session.planOf(stage.config()).Calls) {
		if !wanted(field) {
			continue
		}
		for _, kind := range []sim.FaultKind{sim.Denied, sim.NotFound, sim.Unsupported} {
			faults[field.operation+" answers "+string(kind)] = sim.Fault{Operation: field.operation, Kind: kind}
		}
		faults[field.operation+" omits "+field.path] = sim.Fault{Operation: field.operation, Rewrite: func(response sim.Response) sim.Response {
			response.Body = without(response.Body, field.path)
			return response
		}}
	}

	for _, name := range slices.Sorted(maps.Keys(faults)) {
		p.trials++
		hits := session.Cloud.Inject(faults[name])
		planned, apply := session.savePlan(fixed(stage.config()))
		switch {
		case hits() == 0:
			p.Errorf("%s: the fault hit no call", name)
		case bug.MatchString(planned.messages()):
			p.Errorf("%s: %s", name, planned.messages())
		case planned.Action == Replace || planned.Action == Create:
			p.Errorf("%s: the plan is %q by %v", name, planned.Action, planned.ReplacedBy)
		case planned.Action == Update:
			writes := apply().Calls.Writes().Operations()
			if slices.ContainsFunc(writes, removal.MatchString) {
				p.Errorf("%s: the update calls %v", name, writes)
			}
			session = prepare()
		}
		session.Cloud.LiftFaults()
	}
}

var bug = regexp.MustCompile(`the provider has a bug`)
