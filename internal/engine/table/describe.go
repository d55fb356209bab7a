package table

import (
	"fmt"
	"slices"
	"strings"
)

// Argument describes a row for the docs and for the tests' coverage check.
type Argument struct {
	// Path is the dotted name.
	Path string
	// Required and Optional are both false for a derived value with an effect.
	Required, Optional bool
	Block, TrackedOnly bool
	// Read is false if no answer of the cloud holds it.
	Read bool
	// OnChange says in a sentence or two what a change does.
	OnChange string
	// Calls are the API operations that a change may call, a stop's included.
	Calls []string
	Steps []*Step
}

// Arguments returns every row that has an effect, by path.
func (res *Resource) Arguments() []Argument {
	var arguments []Argument
	res.Root.Each(func(a *Attribute) {
		if a.Effect != NoEffect {
			arguments = append(arguments, Argument{
				Path: a.Path(), Required: a.Required, Optional: a.Optional, Block: a.IsBlock(), TrackedOnly: a.TrackedOnly, Read: a.IsRead(),
				OnChange: a.onChange(), Calls: res.callsOf(a), Steps: a.Steps,
			})
		}
	})
	slices.SortFunc(arguments, func(a, b Argument) int { return strings.Compare(a.Path, b.Path) })
	return arguments
}

func (res *Resource) callsOf(a *Attribute) []string {
	var calls []string
	for _, s := range a.Steps {
		calls = append(calls, s.Calls...)
		if MayStop(s.Costs) {
			calls = append(calls, res.Power.Calls...)
		}
	}
	slices.Sort(calls)
	return slices.Compact(calls)
}

// Description is the attribute's text in the schema.
func (a *Attribute) Description() string {
	sentences := a.constraints()
	switch {
	case a.Shared && a.Kind == Object && !a.Single:
		sentences = append(sentences, "Also lists what others attach, which is left alone.")
	case a.Cleared == ByEmptyValueOrRemoval:
		sentences = append(sentences, "Removing it clears it if this provider has applied it; if never set, the live value stays.")
	case a.Cleared == ByEmptyValue:
		sentences = append(sentences, "If unset, the live value stays; an empty value clears it.")
	case a.Optional && a.Computed && a.Derived == nil && a.IsRead():
		sentences = append(sentences, "If unset, the live value stays.")
	}
	if a.Shared && (a.Kind != Object || a.Single) {
		sentences = append(sentences, "What an import finds here and the configuration lacks is left alone.")
	}
	if a.Weakened != nil {
		sentences = append(sentences, "A create fails if the cloud reports less protection than this.")
	}
	if a.NeverReturned {
		sentences = append(sentences, "The cloud does not report it.")
	}
	if a.Variables != nil {
		sentences = append(sentences, "Environment: "+Quoted(a.Variables, "or")+".")
	}
	if a.Effect != NoEffect {
		sentences = append(sentences, "**On change:** "+a.onChange())
	}
	return strings.Join(sentences, " ")
}

func (a *Attribute) constraints() []string {
	sentences := []string{a.Doc}
	switch {
	case a.IsBlock() && a.Required && a.Single:
		sentences = append(sentences, "Exactly one is required.")
	case a.IsBlock() && a.Required:
		sentences = append(sentences, "At least one is required.")
	case a.IsBlock() && a.Single && a.Shape != One:
		sentences = append(sentences, "At most one.")
	}
	if a.Keys != nil && a.IsBlock() {
		sentences = append(sentences, "Matched by "+Quoted(a.Keys, "and")+", in any order.")
	}
	for _, check := range a.Checks {
		if check.Doc != "" {
			sentences = append(sentences, check.Doc)
		}
	}
	if a.DeclaredDefault.IsValid() {
		sentences = append(sentences, fmt.Sprintf("Defaults to `%v`.", a.DeclaredDefault))
	}
	return sentences
}

var effectWords = map[Effect]string{Updates: "updates in place", Replaces: "replaces the resource", StateOnly: "changes the state only"}

func (a *Attribute) onChange() string {
	if a.Effect == ByFields {
		return "As for each of its arguments."
	}
	clauses := []string{effectWords[a.Effect]}
	if a.ReplacesIf != nil {
		clauses = []string{"replaces the resource if " + a.ReplacesIf.When, "otherwise " + effectWords[a.Effect]}
	}
	for _, s := range a.Steps {
		for _, c := range s.Costs {
			clause := c.Outcome
			if c.When != "" {
				clause += " if " + c.When
			}
			if !slices.Contains(clauses, clause) {
				clauses = append(clauses, clause)
			}
		}
	}
	if a.RefusedIf != nil {
		clauses = append(clauses, "refused if "+a.RefusedIf.When)
	}

	sentence := strings.Join(clauses, "; ") + "."
	if a.IsBlock() {
		return "Adding or removing one " + sentence
	}
	return strings.ToUpper(sentence[:1]) + sentence[1:]
}

// Quoted lists words for a sentence: `a`, `b` or `c`.
func Quoted(words []string, conjunction string) string {
	last := len(words) - 1
	if last <= 0 {
		return "`" + strings.Join(words, "") + "`"
	}
	return "`" + strings.Join(words[:last], "`, `") + "` " + conjunction + " `" + words[last] + "`"
}
