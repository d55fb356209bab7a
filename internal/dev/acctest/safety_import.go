package acctest

import "testing"

// imported takes each configuration's private state away, and then imports it.
// Neither leads to a write or a replacement, and the plan after that is empty.
func (s *sweeper[S]) imported(*testing.T) []unit {
	return s.each(everyStage, func(p *probe, stage stageOf) {
		session := s.reach(p, stage)
		check := func(t TB) {
			p.trials++
			planned, apply := session.savePlan(fixed(stage.config()))
			if len(planned.Errors) > 0 || planned.Action == Replace || planned.Action == Create {
				t.Fatalf("the plan is %q by %v, with the errors %q", planned.Action, planned.ReplacedBy, planned.Errors)
			}
			if applied := apply(); len(applied.Errors) > 0 || len(applied.Calls.Writes()) > 0 {
				t.Fatalf("the apply writes %v, with the errors %q", applied.Calls.Writes().Operations(), applied.Errors)
			}
			if next := session.planOf(stage.config()); next.Action != NoChange {
				t.Errorf("the plan after the apply is %q, with the errors %q", next.Action, next.Errors)
			}
		}
		session.DropPrivateState()
		check(labelled{p, "without private state"})
		session.Import(session.ID()).wantSuccess()
		check(labelled{p, "imported"})
	})
}
