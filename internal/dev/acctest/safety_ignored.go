package acctest

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
)

// ignored puts each other argument under ignore_changes beside the edit of an
// update, and some that are edited too. The edit arrives, and the next plan is empty.
func (s *sweeper[S]) ignored(t *testing.T) []unit {
	return s.each(func(stage stageOf) bool { return stage.wants(Update) }, func(p *probe, stage stageOf) {
		planning := s.reach(p, stage.before())
		planning.Refresh()
		planning.NoRefresh = true
		plain := planning.planOf(stage.config())
		for _, path := range s.ignorable(stage) {
			p.trials++
			// With the same plan, the apply is the one that the matrix checks.
			if planning.Ignore = []string{path}; maps.Equal(planning.planOf(stage.config()).Planned, plain.Planned) {
				continue
			}
			session, label := s.reach(p, stage.before()), labelled{p, "ignoring " + path}
			session.Ignore = planning.Ignore
			if outcome := session.tryApply(fixed(stage.config())); len(outcome.Errors) > 0 || outcome.Action != Update {
				label.Errorf("the plan is %q, with the errors %q", outcome.Action, outcome.Errors)
				continue
			}
			session.Record().Check(label, stage.Stages[stage.index].Cloud.named(parsedName))
			if next := session.planOf(stage.config()); next.Action != NoChange {
				label.Errorf("the next plan is %q, with the errors %q", next.Action, next.Errors)
			}
		}
		s.besideOthers(t, stage, func(start cty.Value, other stageOf) bool { return s.tryIgnoredEdit(p, start, stage, other) })
	})
}

// tryIgnoredEdit makes two edits and ignores the second. The result is that of the first alone.
func (s *sweeper[S]) tryIgnoredEdit(p *probe, start cty.Value, stage, other stageOf) bool {
	alone, both := stage.edit(start), other.edit(stage.edit(start))
	var names []string
	for name, v := range both.AsValueMap() {
		if !v.RawEquals(alone.GetAttr(name)) {
			if names = append(names, name); !alone.GetAttr(name).RawEquals(start.GetAttr(name)) {
				return false
			}
		}
	}
	session := s.empty(p)
	if len(session.tryApply(fixed(start)).Errors) > 0 || session.planOf(alone).Action != Update || len(session.planOf(both).Errors) > 0 {
		return false
	}

	p.trials++
	slices.Sort(names)
	label := labelled{p, "ignoring an edit of " + strings.Join(names, ", ")}
	session.Ignore = names
	if outcome := session.tryApply(fixed(both)); len(outcome.Errors) > 0 || outcome.Action != Update {
		label.Errorf("the plan is %q, with the errors %q", outcome.Action, outcome.Errors)
		return true
	}
	if next := session.planOf(both); next.Action != NoChange {
		label.Errorf("the next plan is %q, with the errors %q", next.Action, next.Errors)
	}
	if session.Ignore = nil; len(session.planOf(both).Errors) == 0 && session.planOf(both).Action == NoChange {
		label.Errorf("the ignored edit has arrived")
	}
	return true
}

// ignorable returns the paths that ignore_changes can name, but for those that a stage edits.
func (s *sweeper[S]) ignorable(stage stageOf) (paths []string) {
	edited := s.edited(stage.before().config(), stage.config())
	for _, at := range positionsOf(stage.config()) {
		name := argumentAt(at.path)
		isArgument := slices.ContainsFunc(s.arguments, func(a table.Argument) bool { return a.Path == name && (a.Optional || a.Required) })
		isEdited := slices.ContainsFunc(edited, func(a table.Argument) bool {
			return isUnder(a.Path, name) || a.Block && isUnder(name, a.Path)
		})
		if path := dottedPath(at.path); isArgument && !isEdited && !at.inSet && strings.HasSuffix("."+path, "."+name[strings.LastIndex(name, ".")+1:]) {
			paths = append(paths, path)
		}
	}
	return paths
}
