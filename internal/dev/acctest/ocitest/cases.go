package ocitest

import (
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
)

// What an edit that makes no call must do.
var (
	StateOnly = acctest.Stage{Want: acctest.StateOnly}
	Nothing   = acctest.Stage{Want: acctest.NoChange}
)

// Writes is an update that makes these calls.
func Writes(operations ...string) acctest.Stage {
	return acctest.Stage{Want: acctest.Update, Writes: operations}
}

// Here marks the place of the argument under test in a configuration.
const Here = "<here>"

// Edit is one value of an argument, and what reaching it must do.
type Edit struct {
	value  string
	effect acctest.Stage
}

// Step gives the argument a value, or with "" none. The cloud must then show
// that value, or what follows " => ".
func Step(value string, effect acctest.Stage) Edit { return Edit{value, effect} }

// Walk is the case of one argument. The first value is that of the create, and
// fact is where the simulator's record shows the argument, if anywhere.
func Walk(argument, config, fact, first string, steps ...Edit) acctest.Case {
	c := acctest.Case{Arguments: []string{argument}}
	for _, s := range append([]Edit{{value: first}}, steps...) {
		value, shown, differs := strings.Cut(s.value, " => ")
		if !differs {
			shown = strings.Trim(value, `"`)
		}
		assignment := ""
		if value != "" {
			assignment = argument[strings.LastIndex(argument, ".")+1:] + " = " + value
		}
		s.effect.Config = strings.ReplaceAll(config, Here, assignment)
		if fact != "" && s.value != "" {
			s.effect.Cloud = acctest.Facts{fact: shown}
		}
		c.Stages = append(c.Stages, s.effect)
	}
	return c
}

// Cleared is the case of an argument that is cleared when it is removed.
func Cleared(argument, config, fact, first, second string, effect acctest.Stage) acctest.Case {
	return Walk(argument, config, fact, "", Step(first, effect), Step(second, effect), Step(" => ", effect))
}

// To is the stage that reaches a configuration.
func To(config string, effect acctest.Stage, cloud acctest.Facts) acctest.Stage {
	effect.Config, effect.Cloud = config, cloud
	return effect
}

// Stages is the case of the arguments, which are separated by spaces.
func Stages(arguments string, all ...acctest.Stage) acctest.Case {
	return acctest.Case{Arguments: strings.Fields(arguments), Stages: all}
}

// Spelled is a value for random edits, which the simulator shows as the fact at the path.
func Spelled(path, fact string, spellings ...string) acctest.Value {
	return acctest.Value{Spellings: spellings, Cloud: acctest.Facts{path: fact}}
}
