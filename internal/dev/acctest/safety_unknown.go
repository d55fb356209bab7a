package acctest

import (
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

// unknown makes each value of a configuration unknown in turn, and lets it prove
// equal to the stored one or as the next stage has it. The final plan keeps all
// that the first one knew, and has no disruption that the first did not show.
func (s *sweeper[S]) unknown(*testing.T) []unit {
	return s.each(func(stage stageOf) bool { return stage.index > 0 }, func(p *probe, stage stageOf) {
		session, before := s.reach(p, stage.before()), stage.before().config()
		session.observe(func(c *command) {
			prior, _ := c.refresh(session.ctx, session.state)
			for _, configs := range [][2]cty.Value{{before, stage.config()}, {stage.config(), before}, {reversed(before), before}} {
				tryUnknown(p, session, c, prior, configs[0], configs[1])
			}
		})
	})
}

// tryUnknown also makes unknown what only the other configuration sets, which then proves null.
func tryUnknown[S Simulator](p *probe, session *Session[S], c *command, prior stored, config, other cty.Value) {
	plan := func(prior stored, config cty.Value) (change, *Outcome, bool) {
		c.outcome = &Outcome{t: p}
		planned, ok := c.plan(session.ctx, prior, fixed(config), false)
		return planned, c.outcome, ok
	}
	update, updateSays, valid := plan(prior, config)
	if !valid {
		return
	}
	create, _, creatable := plan(c.none(), config)

	for _, at := range positionsOf(config) {
		elsewhere, err := at.path.Apply(other)
		unset := at.value.IsNull() || at.value.Type().IsCollectionType() && at.value.LengthInt() == 0
		if at.value.Type().IsObjectType() || unset && (err != nil || elsewhere.RawEquals(at.value)) {
			continue
		}
		p.trials++
		label := labelled{p, dottedPath(at.path) + " is unknown"}
		first, firstSays, ok := plan(prior, at.in(config, cty.UnknownVal(at.value.Type())))
		c.t = label
		switch {
		case !ok && (creatable || update.action != NoChange) && !isRightRefusal(firstSays):
			label.Errorf("the plan fails: %q", firstSays.Errors)
		case !ok, first.action == Replace && !creatable:
		case first.action == Replace:
			c.checkKept("the final plan", first.planned.value, create.planned.value)
		case update.action == Replace && !strings.Contains(firstSays.messages(), "is not known yet"):
			label.Errorf("the %s becomes a replacement, unannounced", first.action)
		case update.action != Replace:
			c.checkKept("the final plan", first.planned.value, update.planned.value)
			checkNoNewDisruption(label, firstSays, updateSays)
		}
		c.t = p
	}
}

// isRightRefusal holds for an unknown flag beside a replacement, which counts as set.
func isRightRefusal(outcome *Outcome) bool {
	return strings.Contains(outcome.messages(), "a delete obeys the value in the state")
}

func checkNoNewDisruption(t TB, first, final *Outcome) {
	for _, warning := range final.Warnings {
		if _, outcome, disrupts := strings.Cut(warning, ": this update "); disrupts {
			if outcome, _, _ = strings.Cut(outcome, ":"); !strings.Contains(first.messages(), outcome) {
				t.Errorf("only the final plan says that the update %s", outcome)
			}
		}
	}
}

// reversed returns a configuration with every list in the opposite order.
func reversed(config cty.Value) cty.Value {
	edited, _ := cty.Transform(config, func(_ cty.Path, v cty.Value) (cty.Value, error) {
		if v.IsNull() || !v.Type().IsListType() || v.LengthInt() < 2 {
			return v, nil
		}
		items := v.AsValueSlice()
		slices.Reverse(items)
		return cty.ListVal(items), nil
	})
	return edited
}
