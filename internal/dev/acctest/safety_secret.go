package acctest

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

const (
	secretText   = "qzmarkqz"
	secretNumber = 987654321
)

// secret takes every string for sensitive. Terraform hides a value by its path in
// the configuration, so no plan may hold it at another. And whatever refuses it,
// no message may quote it.
func (s *sweeper[S]) secret(*testing.T) []unit {
	return s.each(everyStage, func(p *probe, stage stageOf) {
		session := s.reach(p, stage)
		later := []cty.Value{reversed(stage.config())}
		if next := stage.index + 1; next < len(stage.configs) {
			later = append(later, stage.configs[next])
		}
		for _, config := range later {
			p.trials++
			if outcome := session.planOf(config); len(outcome.Errors) == 0 {
				checkNothingMoved(p, config, outcome.Planned)
			}
		}

		for _, at := range positionsOf(stage.config()) {
			isNew := !slices.ContainsFunc(stage.configs[:stage.index], func(earlier cty.Value) bool {
				v, err := at.path.Apply(earlier)
				return err == nil && !v.IsNull()
			})
			if isNew && slices.Contains(stage.Arguments, argumentAt(at.path)) {
				for _, marked := range markedValues(at) {
					s.trySecret(p, session, at, at.in(stage.config(), marked))
				}
			}
		}
	})
}

func checkNothingMoved(t TB, config cty.Value, planned Facts) {
	configured := factsOf(config)
	for _, at := range positionsOf(config) {
		path := dottedPath(at.path)
		if !at.isText() || at.inSet || planned[path] == at.value.AsString() {
			continue
		}
		text := at.value.AsString()
		decoded, _ := base64.StdEncoding.DecodeString(text)
		forms := []string{text, string(decoded), base64.StdEncoding.EncodeToString([]byte(text))}
		for _, other := range slices.Sorted(maps.Keys(planned)) {
			// A computed twin of a value that only has another spelling has not moved.
			displaced := planned[path] == "" || configured[other] != ""
			if fact := planned[other]; fact != "" && other != path && displaced && configured[other] != fact && slices.Contains(forms, fact) {
				t.Errorf("the value of %s is planned at %s, away from its mark", path, other)
			}
		}
	}
}

// markedValues returns values for a position that look right, and that cannot be.
func markedValues(at position) []cty.Value {
	switch {
	case at.value.IsNull():
	case at.isText():
		return []cty.Value{cty.StringVal(at.value.AsString() + secretText), cty.StringVal(secretText), cty.StringVal(secretText + ` "§"&/..`)}
	case at.value.Type() == cty.Number:
		return []cty.Value{cty.NumberIntVal(-secretNumber), cty.NumberFloatVal(-secretNumber - 0.5)}
	case at.value.Type() == cty.Map(cty.String):
		return []cty.Value{cty.MapVal(map[string]cty.Value{"aws:" + strings.Repeat(secretText, 30): cty.StringVal("a")})}
	}
	return nil
}

func (s *sweeper[S]) trySecret(p *probe, existing *Session[S], at position, config cty.Value) {
	p.trials++
	path, session := dottedPath(at.path), s.empty(p)
	outcomes := []*Outcome{existing.planOf(config), session.planOf(config)}
	if at.value.Type() != cty.Number {
		outcomes = append(outcomes, session.tryApply(fixed(config)))
	}
	for _, outcome := range outcomes {
		for _, message := range slices.Concat(outcome.Errors, outcome.Warnings) {
			// The id heads every message, and is no secret in the state either.
			if id := session.ID(); id != "" {
				message = strings.ReplaceAll(message, id, "")
			}
			if strings.Contains(strings.ToLower(message), secretText) || strings.Contains(message, "987654321") {
				p.Errorf("a message quotes %s: %s", path, message)
			}
		}
	}
	state := session.State()
	for _, other := range slices.Sorted(maps.Keys(state)) {
		if strings.Contains(state[other], secretText) && !isUnder(indexes.ReplaceAllString(other, ""), argumentAt(at.path)) {
			p.Errorf("the state repeats %s at %s", argumentAt(at.path), indexes.ReplaceAllString(other, ""))
		}
	}
}
