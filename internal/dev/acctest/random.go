package acctest

import (
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Aspect is a part of a configuration that can be edited apart from the rest.
type Aspect[S Simulator] struct {
	Name string
	// Effect is what going from one of the values to another does.
	Effect Action
	Values []Value
	// Drift, if set, changes the aspect in the cloud to something that is none of
	// the values. The next apply must undo it, with the aspect's effect.
	Drift func(cloud S, id string)
}

// Value is one value of an Aspect.
type Value struct {
	// Spellings are pieces of HCL that all mean this value.
	Spellings []string
	Cloud     Facts
	// Moves says that each spelling has another order or attribute, which the state takes.
	Moves bool
}

// InOtherPlaces returns the value with Moves set.
func (v Value) InOtherPlaces() Value {
	v.Moves = true
	return v
}

// Edits describes the random edits of a resource.
type Edits[S Simulator] struct {
	Aspects []Aspect[S]
	// Render makes an overlay of each aspect's HCL, by name. If it is nil, the
	// pieces are put one after the other.
	Render func(pieces map[string]string) string
}

const editsPerSequence = 6

// A run is quick and repeatable unless -rapid.checks or -rapid.seed asks for more.
func init() {
	for name, value := range map[string]string{"rapid.checks": "20", "rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}

// RandomEdits applies random sequences of edits, respellings and outside
// changes. Each time the planned action must be the expected one, the cloud must
// end equal to the configuration, and the next plan must be empty.
func (r Resource[S]) RandomEdits(t *testing.T, edits Edits[S]) {
	t.Helper()
	rapid.Check(t, func(t *rapid.T) {
		cloud := r.Start()
		defer cloud.Close()
		cloud.SetTransitionTime(0)
		session := r.session(t.Context(), t, cloud)

		chosen, pieces := make([]int, len(edits.Aspects)), map[string]string{}
		choose := func(i int) (differs bool) {
			aspect, previous := edits.Aspects[i], chosen[i]
			chosen[i] = rapid.IntRange(0, len(aspect.Values)-1).Draw(t, aspect.Name)
			pieces[aspect.Name] = rapid.SampledFrom(aspect.Values[chosen[i]].Spellings).Draw(t, "spelling")
			return chosen[i] != previous
		}
		apply := func(want Action) {
			outcome := session.Apply(edits.overlay(pieces)).Want(want)
			if want == Update && len(outcome.Calls.Writes()) == 0 {
				t.Errorf("the update wrote nothing")
			}
			record := session.Record()
			for i, aspect := range edits.Aspects {
				record.Check(t, aspect.Values[chosen[i]].Cloud.named(session.Name))
			}
			r.checkNothingLost(t, session)
		}

		for i := range edits.Aspects {
			choose(i)
		}
		apply(Create)
		for range editsPerSequence {
			want := NoChange
			for _, i := range rapid.SliceOfNDistinct(rapid.IntRange(0, len(edits.Aspects)-1), 1, 3, rapid.ID).Draw(t, "aspects") {
				aspect := edits.Aspects[i]
				drifts := aspect.Drift != nil && rapid.IntRange(0, 3).Draw(t, "drift") == 0
				if drifts {
					aspect.Drift(cloud, session.ID())
					cloud.Settle()
				}
				if before := pieces[aspect.Name]; drifts || choose(i) {
					want = stronger(want, aspect.Effect)
				} else if aspect.Values[chosen[i]].Moves && pieces[aspect.Name] != before {
					want = stronger(want, StateOnly)
				}
			}
			apply(want)
		}
		session.Destroy()
	})
}

func (e Edits[S]) overlay(pieces map[string]string) string {
	if e.Render != nil {
		return e.Render(pieces)
	}
	var overlay strings.Builder
	for _, name := range slices.Sorted(maps.Keys(pieces)) {
		overlay.WriteString(pieces[name] + "\n")
	}
	return overlay.String()
}

func stronger(a, b Action) Action {
	order := []Action{NoChange, StateOnly, Update, Replace}
	return order[max(slices.Index(order, a), slices.Index(order, b))]
}
