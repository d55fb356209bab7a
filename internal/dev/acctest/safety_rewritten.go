package acctest

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
)

// rewritten has the cloud make one configuration of a case when the create asked
// for its neighbour, and then both take and refuse a correction. Nothing is
// tainted but for weakened protection, the next plan does not replace, and what
// stays different is named in a warning.
func (s *sweeper[S]) rewritten(*testing.T) []unit {
	units := s.each(func(stage stageOf) bool { return stage.wants(Update, Replace) }, func(p *probe, stage stageOf) {
		for _, pair := range [][2]cty.Value{{stage.config(), stage.before().config()}, {stage.before().config(), stage.config()}} {
			if corrects := s.tryRewritten(p, pair[0], pair[1], false); corrects {
				s.tryRewritten(p, pair[0], pair[1], true)
			}
		}
	})
	for _, stage := range s.stages {
		protects := slices.ContainsFunc(stage.Arguments, func(argument string) bool { return slices.Contains(s.Protective, argument) })
		for i := range units {
			units[i].always = units[i].always || protects && units[i].name == stage.name()
		}
	}
	return units
}

// tryRewritten reports whether the provider sent a correction.
func (s *sweeper[S]) tryRewritten(p *probe, asked, made cty.Value, refusing bool) bool {
	session := s.empty(p)
	if !s.makeInstead(session, made) {
		return false // Only an update can reach that configuration.
	}
	if refusing {
		session.Cloud.Inject(sim.Fault{Kind: sim.Denied, WritesOnly: true})
	}
	planned, apply := session.savePlan(fixed(asked))
	if len(planned.Errors) > 0 {
		return false
	}
	p.trials++
	created := apply()
	session.Cloud.LiftFaults()
	corrects := len(created.Calls.Writes()) > 0

	differing := s.edited(made, asked)
	label := labelled{p, "the cloud rewrites " + pathsOf(differing)}
	if len(created.Errors) > 0 {
		s.checkFailedSafely(label, created)
		return corrects
	}
	next := session.planOf(asked)
	if len(next.Errors) > 0 || next.Action == Replace || next.Action == Create {
		label.Errorf("the next plan is %q by %v, with the errors %q", next.Action, next.ReplacedBy, next.Errors)
		return corrects
	}

	sent := slices.DeleteFunc(differing, func(a table.Argument) bool {
		onlyItsRowsDiffer := a.Block && editOf(a, made, asked) == changed
		return !a.Read || onlyItsRowsDiffer || hasAllOf(valuesAt(made, a), valuesAt(asked, a))
	})
	corrected := corrects && !refusing && next.Action == NoChange
	if len(sent) > 0 && !corrected && !slices.ContainsFunc(sent, func(a table.Argument) bool { return names(created.Warnings, a.Path) }) {
		label.Errorf("no warning of the create names it; there are %q", created.Warnings)
	}
	return corrects
}

// hasAllOf holds where the cloud has only added to what was asked, which others may do.
func hasAllOf(made, asked []cty.Value) bool {
	return !slices.ContainsFunc(asked, func(v cty.Value) bool { return !slices.ContainsFunc(made, v.RawEquals) })
}

// makeInstead creates a resource, and has the session's next create find it made.
func (s *sweeper[S]) makeInstead(session *Session[S], made cty.Value) bool {
	cloud, res := *s.Cloud, *s.loaded()
	cloud.Resources, session.resource.Cloud = []*table.Resource{&res}, &cloud
	var created table.Created
	res.Create = func(ctx context.Context, call table.Call) (_ table.Created, err error) {
		created, err = s.loaded().Create(ctx, call)
		return created, err
	}
	if len(session.tryApply(fixed(made)).Errors) > 0 {
		return false
	}
	session.state = stored{value: session.schemas.resource.null()}
	res.Create = func(context.Context, table.Call) (table.Created, error) { return created, nil }
	return true
}

func (s *sweeper[S]) checkFailedSafely(t TB, created *Outcome) {
	s.mu.Lock()
	defer s.mu.Unlock()
	weakened := false
	for _, argument := range s.Protective {
		if regexp.MustCompile(`less protection than (\S+, )*` + regexp.QuoteMeta(argument) + `(, \S+)* asks`).MatchString(created.messages()) {
			s.failedSafely[argument], weakened = true, true
		}
	}
	if !weakened {
		t.Errorf("the create failed: %q", created.Errors)
	}
}

// names reports whether a message names an argument, or the block that holds it.
func names(messages []string, path string) bool {
	top, _, _ := strings.Cut(path, ".")
	name := path[strings.LastIndex(path, ".")+1:]
	return slices.ContainsFunc(messages, regexp.MustCompile(`\b(`+top+`|`+name+`)\b`).MatchString)
}

func pathsOf(arguments []table.Argument) string {
	paths := make([]string, len(arguments))
	for i, argument := range arguments {
		paths[i] = argument.Path
	}
	return strings.Join(paths, ", ")
}
