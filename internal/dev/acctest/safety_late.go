package acctest

import (
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
)

// late makes each update from outside, between the plan and the apply of another:
// of each that shares a step with it, and of one more. The outside change survives.
func (s *sweeper[S]) late(t *testing.T) []unit {
	return s.each(func(stage stageOf) bool { return stage.wants(Update) }, func(p *probe, outside stageOf) {
		s.besideOthers(t, outside, func(start cty.Value, planned stageOf) bool { return s.tryLate(p, start, planned, outside) })
	})
}

// besideOthers tries an update beside the first update of each case that shares a
// step with it, and of one more. Both start from one configuration. The trial
// reports whether the two could be put side by side.
func (s *sweeper[S]) besideOthers(t *testing.T, stage stageOf, try func(start cty.Value, other stageOf) bool) {
	var others []stageOf
	for _, other := range s.stages {
		isFirst := !slices.ContainsFunc(others, func(first stageOf) bool { return &first.configs[0] == &other.configs[0] })
		if other.wants(Update) && other.Base == stage.Base && isFirst {
			others = append(others, other)
		}
	}
	slices.SortFunc(others, func(a, b stageOf) int { return seeded(stage.name()+a.name(), stage.name()+b.name()) })

	base, triedAnother := s.parseStages(t, Case{Arguments: stage.Arguments, Base: stage.Base, Stages: []Stage{{}}})[0], false
	for _, other := range others {
		start := withEdit(other.before().config(), base, stage.before().config())
		one, two := stage.edit(start), other.edit(start)
		both := other.edit(one)
		if shares := s.shareAStep(stage, other); (shares || !triedAnother) && both.RawEquals(stage.edit(two)) && !both.RawEquals(one) && !both.RawEquals(two) {
			triedAnother = try(start, other) && !shares || triedAnother
		}
	}
}

// edit makes the stage's edit in another configuration.
func (s stageOf) edit(config cty.Value) cty.Value {
	return withEdit(config, s.before().config(), s.config())
}

func (s *sweeper[S]) shareAStep(a, b stageOf) bool {
	steps := func(stage stageOf) (all []*table.Step) {
		for _, argument := range s.edited(stage.before().config(), stage.config()) {
			all = append(all, argument.Steps...)
		}
		return all
	}
	theirs := steps(b)
	return slices.ContainsFunc(steps(a), func(step *table.Step) bool { return slices.Contains(theirs, step) })
}

func (s *sweeper[S]) tryLate(p *probe, start cty.Value, planned, outside stageOf) bool {
	ours, theirs := planned.edit(start), outside.edit(start)
	session := s.empty(p)
	if len(session.tryApply(fixed(start)).Errors) > 0 {
		return false
	}
	saved, apply := session.savePlan(fixed(ours))
	before, outsider := session.Record(), *session
	if saved.Action != Update || outsider.planOf(theirs).Action != Update || len(outsider.tryApply(fixed(theirs)).Errors) > 0 {
		return false
	}

	p.trials++
	changed, survivors := session.Record(), Facts{}
	for path := range outside.Stages[outside.index].Cloud.named(parsedName) {
		if _, isOurs := planned.Stages[planned.index].Cloud[path]; !isOurs && changed[path] != before[path] {
			survivors[path] = changed[path]
		}
	}
	applied := apply()
	label := labelled{p, "after the saved plan of " + planned.name()}
	session.Record().Check(label, survivors)
	switch writes := applied.Calls.Writes(); {
	case len(applied.Errors) > 0 && (len(writes) > 0 || !strings.Contains(applied.messages(), "Plan again")):
		label.Errorf("the apply writes %v, and fails: %q", writes.Operations(), applied.Errors)
	case len(applied.Errors) == 0:
		if next := session.planOf(outside.edit(ours)); next.Action != NoChange && len(writes) == 0 {
			label.Errorf("the apply succeeds, but writes nothing")
		}
	}
	return true
}
