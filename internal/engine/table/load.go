package table

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// Option records a method of engine.Row that was called, so that a table in
// which it means nothing does not load.
type Option struct {
	Name  string
	Needs []Need
}

// Need is something that a row must be for an option to apply to it.
type Need struct {
	// What completes "is only for".
	What  string
	MetBy func(*Attribute) bool
}

// LoadSettings returns the root of a cloud's block.
func LoadSettings(model reflect.Type, doc string, rows []*Attribute) (*Attribute, error) {
	root := &Attribute{Doc: doc, IsSetting: true}
	return root, root.load(model, rows)
}

// Load gives a resource its Root, and reports all that is wrong with its table.
func (res *Resource) Load(model reflect.Type, rows []*Attribute) error {
	res.Root = &Attribute{}
	if err := errors.Join(res.Root.load(model, rows), res.checkSteps(), res.checkWhole()); err != nil {
		return fmt.Errorf("the table of %s is wrong:\n%w", res.Type, err)
	}
	res.Timeouts.addTo(res.Root)
	return nil
}

func (a *Attribute) load(model reflect.Type, rows []*Attribute) error {
	a.Kind, a.Optional, a.goType = Object, true, reflect.PointerTo(model)
	err := a.bind(model, rows)
	if err == nil {
		a.Each(func(row *Attribute) {
			err = errors.Join(err, row.checkMode(), row.checkOptions(), row.checkNames(), row.checkDefault())
		})
	}
	return err
}

// checkMode is what keeps a plan true: every argument says what a change does.
func (a *Attribute) checkMode() error {
	switch {
	case a.Doc == "":
		return a.problem("it has no description")
	case !a.IsArgument() && !a.Computed, a.Required && (a.Optional || a.Computed):
		return a.problem("it must be Required, Optional, Computed, or Optional and Computed")
	case a.IsArgument() && !a.Parent.IsArgument():
		return a.problem("a list that is Computed alone can hold no argument")
	case a.IsSetting && a.Required && a.Parent.Parent == nil:
		return a.problem("a top-level setting must be Optional, as its block is")
	case a.IsArgument() && !a.IsSetting && a.Effect == NoEffect:
		return a.problem("an argument needs exactly one effect: Updates, Replaces, StateOnly or ByFields")
	case a.IsBlock() && a.Shape == Set && !a.Single && a.Keys == nil:
		return a.problem("a set of blocks needs KeyedBy")
	}
	return nil
}

func (a *Attribute) checkOptions() error {
	var problems []error
	for i, option := range a.Options {
		if slices.ContainsFunc(a.Options[:i], func(earlier Option) bool { return earlier.Name == option.Name }) {
			problems = append(problems, a.problem("it has %s twice", option.Name))
		}
		for _, need := range option.Needs {
			if !need.MetBy(a) {
				problems = append(problems, a.problem("%s is only for %s", option.Name, need.What))
			}
		}
	}
	return errors.Join(problems...)
}

// checkNames checks the names by which a row refers to others.
func (a *Attribute) checkNames() error {
	for _, key := range a.Keys {
		if child := a.Child(key); child == nil || child.Shape != One {
			return a.problem("it has no string, bool or number %q to be keyed by", key)
		}
	}
	names := slices.DeleteFunc(slices.Clone(a.ChangesWith), func(name string) bool { return name == AnyRestart || name == AnyWrite })
	names = append(names, a.SameInputs...)
	if a.ReplacesIf != nil {
		names = append(names, a.ReplacesIf.Inputs...)
	}
	if a.Derived != nil {
		names = append(names, a.Derived.Inputs...)
	}
	for _, check := range a.Checks {
		names = slices.Concat(names, check.Inputs, check.Named)
	}
	for _, name := range names {
		if a.Resolve(name) == nil {
			return a.problem("it names %q, which is no attribute", name)
		}
	}
	return a.checkNamesCanMatter()
}

func (a *Attribute) checkNamesCanMatter() error {
	changesInPlace := func(other *Attribute) bool { return other.Effect == Updates || other.Effect == StateOnly }
	for _, name := range a.ChangesWith {
		if other := a.Resolve(name); other != nil && !other.Any(changesInPlace) {
			return a.problem("it changes with %q, which no update changes", name)
		}
	}
	for _, check := range a.Checks {
		for _, name := range check.Named {
			if other := a.Resolve(name); other == a || !other.IsArgument() {
				return a.problem("it names %q, which is not another argument", name)
			}
		}
	}
	return nil
}

func (a *Attribute) checkDefault() error {
	for _, check := range a.Checks {
		if !a.Default.IsKnown() || !check.OfValueAlone {
			continue
		}
		if err := check.Apply(&Pair{Attr: a, New: a.Default}); err != nil {
			return a.problem("its default %v", err)
		}
	}
	return nil
}

// checkSteps sees to it that every step that a row names will run, once.
func (res *Resource) checkSteps() error {
	var problems []error
	named := map[*Step]bool{}
	res.Root.Each(func(a *Attribute) {
		for i, s := range a.Steps {
			if named[s] = true; !slices.Contains(res.Steps, s) {
				problems = append(problems, a.problem("its step %q is not among the resource's Steps", s.Name))
			}
			if slices.Contains(a.Steps[:i], s) {
				problems = append(problems, a.problem("it has the step %q twice", s.Name))
			}
		}
	})
	for i, s := range res.Steps {
		switch {
		case !named[s]:
			problems = append(problems, fmt.Errorf("no row names the step %q", s.Name))
		case s.Run == nil:
			problems = append(problems, fmt.Errorf("the step %q has no function", s.Name))
		case slices.ContainsFunc(s.Costs, res.namesNoAttribute):
			problems = append(problems, fmt.Errorf("a cost of the step %q has an input that is no attribute", s.Name))
		case slices.Contains(res.Steps[:i], s):
			problems = append(problems, fmt.Errorf("the step %q is among the Steps twice", s.Name))
		case MayStop(s.Costs) && res.Power.Stop == nil:
			problems = append(problems, fmt.Errorf("the step %q needs a stop, but the resource has no Power.Stop", s.Name))
		case repeatsACost(s.Costs):
			problems = append(problems, fmt.Errorf("the step %q has two restarts, or one outcome twice", s.Name))
		}
	}
	return errors.Join(problems...)
}

func (res *Resource) namesNoAttribute(c Cost) bool {
	return slices.ContainsFunc(c.Inputs, func(path string) bool { return res.Root.Descendant(path) == nil })
}

func repeatsACost(costs []Cost) bool {
	for i, c := range costs {
		if slices.ContainsFunc(costs[:i], func(earlier Cost) bool {
			return earlier.Outcome == c.Outcome || earlier.Kind != Loss && c.Kind != Loss
		}) {
			return true
		}
	}
	return false
}

func (res *Resource) checkWhole() error {
	var problems []error
	if id := res.Root.Child("id"); id == nil || id.IsArgument() || id.Kind != Text || id.Shape != One {
		problems = append(problems, errors.New(`it needs a string "id" that is Computed alone`))
	}
	if res.Create == nil || res.Read == nil || res.Delete == nil || res.ParseID == nil {
		problems = append(problems, errors.New("it needs Create, Read, Delete and ParseID"))
	}
	if res.Power.Stop != nil && !slices.ContainsFunc(res.Steps, func(s *Step) bool { return MayStop(s.Costs) }) {
		problems = append(problems, errors.New("it has a Power.Stop, but no step needs a stop"))
	}
	restarts := slices.ContainsFunc(res.Steps, func(s *Step) bool {
		return slices.ContainsFunc(s.Costs, func(c Cost) bool { return c.Kind != Loss })
	})
	if !restarts && (res.Power.Running != nil || res.Root.Any(func(a *Attribute) bool { return slices.Contains(a.ChangesWith, AnyRestart) })) {
		problems = append(problems, errors.New("it has Power.Running or AnyRestart, but no step restarts"))
	}
	for version := range res.Upgrades {
		if version >= res.Version {
			problems = append(problems, fmt.Errorf("it has an upgrade from version %d, which is not an older one", version))
		}
	}
	return errors.Join(problems...)
}

func (a *Attribute) problem(format string, args ...any) error {
	return fmt.Errorf("row %s: %s", a.Path(), fmt.Sprintf(format, args...))
}
