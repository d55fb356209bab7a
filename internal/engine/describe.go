package engine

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
	// OnChange says in a sentence or two what a change does.
	OnChange string
	// Calls are the API operations that a change may call, a stop's included.
	Calls []string
}

func (d *definition) arguments() []Argument {
	var arguments []Argument
	d.root.each(func(a *attribute) {
		if a.effects > 0 {
			arguments = append(arguments, Argument{
				Path: a.path(), Required: a.required, Optional: a.optional, Block: a.isBlock(), TrackedOnly: a.trackedOnly,
				OnChange: onChange(a), Calls: d.callsOf(a),
			})
		}
	})
	slices.SortFunc(arguments, func(a, b Argument) int { return strings.Compare(a.Path, b.Path) })
	return arguments
}

func (d *definition) callsOf(a *attribute) []string {
	var calls []string
	for _, s := range a.steps {
		calls = append(calls, s.calls...)
		if slices.ContainsFunc(s.costs, func(c cost) bool { return c.kind == stop }) {
			calls = append(calls, d.stopCalls...)
		}
	}
	slices.Sort(calls)
	return slices.Compact(calls)
}

// describe returns an attribute's description in the schema.
func (d *definition) describe(a *attribute) string {
	sentences := constraints(a)
	switch {
	case a.shared:
		sentences = append(sentences, "Also lists what others attach, which is left alone.")
	case a.clearedOnRemoval:
		sentences = append(sentences, "Removing it clears it if this provider has applied it; if never set, the live value stays.")
	case a.clearable:
		sentences = append(sentences, "If unset, the live value stays; an empty value clears it.")
	case a.optional && a.computed && a.derived == nil && a.isRead():
		sentences = append(sentences, "If unset, the live value stays.")
	}
	if a.neverReturned {
		sentences = append(sentences, "The cloud does not report it.")
	}
	if a.effects > 0 {
		sentences = append(sentences, "**On change:** "+onChange(a))
	}
	return strings.Join(sentences, " ")
}

func describeSetting(a *attribute) string {
	sentences := constraints(a)
	if a.variables != nil {
		sentences = append(sentences, "Environment: "+quoted(a.variables, "or")+".")
	}
	return strings.Join(sentences, " ")
}

func constraints(a *attribute) []string {
	sentences := []string{a.doc}
	switch {
	case a.isBlock() && a.required && a.single:
		sentences = append(sentences, "Exactly one is required.")
	case a.isBlock() && a.required:
		sentences = append(sentences, "At least one is required.")
	case a.isBlock() && a.single && a.shape != one:
		sentences = append(sentences, "At most one.")
	}
	if a.keys != nil && a.isBlock() {
		sentences = append(sentences, "Matched by "+quoted(a.keys, "and")+", in any order.")
	}
	for _, check := range a.checks {
		if check.doc != "" {
			sentences = append(sentences, check.doc)
		}
	}
	if a.declaredDefault.IsValid() {
		sentences = append(sentences, fmt.Sprintf("Defaults to `%v`.", a.declaredDefault))
	}
	return sentences
}

func onChange(a *attribute) string {
	if a.byFields {
		return "As for each of its arguments."
	}
	var clauses []string
	if a.replacesIf != nil {
		clauses = append(clauses, "replaces the resource if "+a.replacesIf.when)
	}
	effect := "updates in place"
	switch {
	case a.replaces:
		effect = "replaces the resource"
	case a.local, a.recorded:
		effect = "changes the state only"
	}
	if a.replacesIf != nil {
		effect = "otherwise " + effect
	}
	clauses = append(clauses, effect)
	for _, s := range a.steps {
		for _, c := range s.costs {
			clause := c.outcome
			if c.only != nil {
				clause += " if " + c.only.when
			}
			if !slices.Contains(clauses, clause) {
				clauses = append(clauses, clause)
			}
		}
	}
	if a.refuse != nil {
		clauses = append(clauses, "refused if "+a.refusedWhen)
	}

	sentence := strings.Join(clauses, "; ") + "."
	if a.isBlock() {
		return "Adding or removing one " + sentence
	}
	return strings.ToUpper(sentence[:1]) + sentence[1:]
}
