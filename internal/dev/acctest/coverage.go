package acctest

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
)

// edit is what one stage does to one argument.
type edit string

const (
	untouched edit = ""
	set       edit = "sets"
	changed   edit = "changes"
	removed   edit = "removes"
)

// checkCoverage reads the cases' configurations, so a case cannot claim an edit
// that it does not make.
func (r Resource[S]) checkCoverage(t *testing.T, matrix Matrix) {
	arguments := r.Arguments()
	covered := map[string][]edit{}
	for _, c := range matrix.Cases {
		configs := r.parseStages(t, c)
		for i := 1; i < len(configs); i++ {
			var documented []string
			for _, argument := range arguments {
				made := editOf(argument, configs[i-1], configs[i])
				if slices.Contains(c.Arguments, argument.Path) {
					covered[argument.Path] = append(covered[argument.Path], made)
				}
				if made != untouched || !argument.Optional && !argument.Required {
					documented = append(documented, argument.Calls...)
				}
			}
			c.Stages[i].checkComplete(labelled{t, c.Arguments[0]}, documented)
		}
		for _, name := range c.Arguments {
			if !slices.ContainsFunc(arguments, func(a table.Argument) bool { return a.Path == name }) {
				t.Errorf("a case names %s, which is no argument", name)
			}
		}
	}

	for _, argument := range arguments {
		for _, needed := range matrix.editsNeeded(argument) {
			if !slices.Contains(covered[argument.Path], needed) {
				t.Errorf("no case for %s %s it", argument.Path, needed)
			}
		}
	}
}

func (m Matrix) editsNeeded(argument table.Argument) []edit {
	var needed []edit
	if (argument.Required || argument.Optional) && !argument.Block && !slices.Contains(m.Unchangeable, argument.Path) {
		needed = append(needed, changed)
	}
	if argument.Optional && !slices.Contains(m.AlwaysSet, argument.Path) {
		needed = append(needed, set, removed)
	}
	return needed
}

// parsedName is the value of "{name}" in the result of parseStages.
const parsedName = "case"

func (r Resource[S]) parseStages(t *testing.T, c Case) []cty.Value {
	schema := r.schemas(t.Context(), t).resource
	configs := make([]cty.Value, len(c.Stages))
	for i, stage := range c.Stages {
		config, diags := schema.parse(body(t, cmp.Or(c.Base, r.Base), stage.Config, parsedName), true)
		if diags.HasErrors() {
			t.Fatalf("%s, stage %d: %v", c.Arguments[0], i, diags)
		}
		configs[i] = config
	}
	return configs
}

// checkComplete checks that a stage says enough, and that the docs name its calls.
func (s Stage) checkComplete(t TB, documented []string) {
	t.Helper()
	switch {
	case s.Want == "":
		t.Errorf("a stage after the first needs Want")
	case s.Want == Update && len(s.Writes) == 0:
		t.Errorf("an Update needs Writes")
	case (s.Want == Update || s.Want == Replace) && len(s.Cloud) == 0:
		t.Errorf("an Update or a Replace needs a fact about the cloud")
	}
	for _, write := range s.Writes {
		named := func(call string) bool { return call == write || strings.HasSuffix(call, ":"+write) }
		if s.Want == Update && !slices.ContainsFunc(documented, named) {
			t.Errorf("the update calls %s, but its steps' Calls name only %v", write, documented)
		}
	}
}

func editOf(argument table.Argument, before, after cty.Value) edit {
	old, updated := valuesAt(before, argument), valuesAt(after, argument)
	switch {
	case len(updated) > len(old):
		return set
	case len(updated) < len(old):
		return removed
	case slices.ContainsFunc(updated, func(v cty.Value) bool { return !slices.ContainsFunc(old, v.RawEquals) }):
		return changed
	}
	return untouched
}

// valuesAt returns an argument's values in all the blocks that set it.
func valuesAt(config cty.Value, argument table.Argument) []cty.Value {
	values := []cty.Value{config}
	segments := strings.Split(argument.Path, ".")
	for i, segment := range segments {
		isBlock := argument.Block || i < len(segments)-1
		var inner []cty.Value
		for _, holder := range values {
			switch v := holder.GetAttr(segment); {
			case v.IsNull():
			case isBlock && v.Type().IsCollectionType():
				inner = append(inner, v.AsValueSlice()...)
			default:
				inner = append(inner, v)
			}
		}
		values = inner
	}
	return values
}

// TimeoutsCase returns the case for the timeouts block with the named arguments.
func TimeoutsCase(names ...string) Case {
	c := Case{Arguments: []string{"timeouts"}}
	var first, second string
	for _, name := range names {
		c.Arguments = append(c.Arguments, "timeouts."+name)
		first, second = first+name+" = \"11m\"\n", second+name+" = \"12m\"\n"
	}
	c.Stages = []Stage{
		{},
		{Config: "timeouts {\n" + first + "}", Want: StateOnly},
		{Config: "timeouts {\n" + second + "}", Want: StateOnly},
		{Want: StateOnly},
	}
	return c
}
