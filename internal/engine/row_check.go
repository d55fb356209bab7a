package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

func (r Row[M, C]) check(name string, check table.Check, needs ...table.Need) Row[M, C] {
	r.attr.Checks = append(slices.Clip(r.attr.Checks), check)
	return r.option(name, append(needs, argument)...)
}

// Valid checks a string, or each string of a collection. An Optional string may
// always be "", which modules pass for what is unset. The error follows the
// attribute's name and gives the remedy: "must be an IPv4 address". It must not
// quote the value: any may be secret, and Terraform shows the line itself.
func (r Row[M, C]) Valid(valid func(string) error) Row[M, C] {
	return r.check("Valid", table.EachItem("", func(a *attribute, written value.Value) error {
		if written.Text == "" && a.Optional && a.Shape == table.One {
			return nil
		}
		return valid(written.Text)
	}), texts, given(valid != nil))
}

// OneOf allows only the listed strings, in any spelling that SameText allows.
// List "" to allow it; the docs and the error leave it out.
func (r Row[M, C]) OneOf(allowed ...string) Row[M, C] {
	r.attr.Choices = true
	choices := table.Quoted(slices.DeleteFunc(slices.Clone(allowed), func(s string) bool { return s == "" }), "or")
	return r.check("OneOf", table.EachItem("Must be "+choices+".", func(a *attribute, written value.Value) error {
		if slices.ContainsFunc(allowed, func(choice string) bool { return a.IsSameText(choice, written.Text) }) {
			return nil
		}
		return fmt.Errorf("must be %s", choices)
	}), texts, naming(allowed))
}

// Between allows only numbers from least to most.
func (r Row[M, C]) Between(least, most float64) Row[M, C] {
	within := numberCheck(fmt.Sprintf("from %v to %v", least, most), func(n float64) bool { return n >= least && n <= most })
	return r.check("Between", within, numbers, fixed("a range that holds a number", least <= most))
}

// AtLeast allows only numbers from least upwards.
func (r Row[M, C]) AtLeast(least float64) Row[M, C] {
	return r.check("AtLeast", numberCheck(fmt.Sprintf("at least %v", least), func(n float64) bool { return n >= least }), numbers)
}

func numberCheck(allowed string, allows func(float64) bool) table.Check {
	return table.EachItem("Must be "+allowed+".", func(_ *attribute, written value.Value) error {
		if allows(written.Float()) {
			return nil
		}
		return fmt.Errorf("must be %s", allowed)
	})
}

// MaxLength limits the characters of a string, or of each in a collection.
func (r Row[M, C]) MaxLength(most int) Row[M, C] {
	return r.check("MaxLength", table.EachItem(fmt.Sprintf("At most %d characters.", most), func(_ *attribute, written value.Value) error {
		if length := len([]rune(written.Text)); length > most {
			return fmt.Errorf("has %d characters; shorten it to %d", length, most)
		}
		return nil
	}), texts)
}

// MaxItems limits the number of blocks or elements.
func (r Row[M, C]) MaxItems(most int) Row[M, C] {
	return r.check("MaxItems", table.Check{Doc: fmt.Sprintf("At most %d.", most), Apply: func(at *table.Pair) error {
		if count := len(at.New.Parts()); count > most {
			return fmt.Errorf("has %d entries; keep at most %d", count, most)
		}
		return nil
	}}, collection)
}

// ConflictsWith forbids setting the argument beside any of the named ones.
func (r Row[M, C]) ConflictsWith(names ...string) Row[M, C] {
	doc := "Conflicts with " + table.Quoted(names, "and") + "."
	return r.check("ConflictsWith", table.Check{Doc: doc, Named: names, Apply: func(at *table.Pair) error {
		for _, name := range names {
			if at.Attr.IsSet(at.New) && isSet(at, name) {
				return fmt.Errorf("cannot be set together with %s; remove one of them", name)
			}
		}
		return nil
	}}, optional, naming(names))
}

// AlsoRequires forbids setting the argument without the named one.
func (r Row[M, C]) AlsoRequires(name string) Row[M, C] {
	return r.check("AlsoRequires", table.Check{Doc: "Needs `" + name + "`.", Inputs: []string{name}, Named: []string{name}, Apply: func(at *table.Pair) error {
		if at.Attr.IsSet(at.New) && !isSet(at, name) {
			return fmt.Errorf("needs %s; set that too", name)
		}
		return nil
	}}, optional)
}

// RequiredUnless requires an Optional argument if none of the named ones is set.
func (r Row[M, C]) RequiredUnless(names ...string) Row[M, C] {
	others := table.Quoted(names, "or")
	return r.check("RequiredUnless", table.Check{Doc: "Required unless " + others + " is set.", Inputs: names, Named: names, Apply: func(at *table.Pair) error {
		if at.New.IsUnknown() || at.Attr.IsSet(at.New) || slices.ContainsFunc(names, func(name string) bool { return isSet(at, name) }) {
			return nil
		}
		return errors.New("is missing; set it or " + others)
	}}, optional, naming(names))
}

// Checked is for any other rule about a configuration. The function runs, set
// or not, once the row and the named inputs are wholly known. It runs for each
// block that holds the row. Its error is as for Valid.
func (r Row[M, C]) Checked(valid func(*Config[M]) error, inputs ...string) Row[M, C] {
	return r.check("Checked", table.Check{
		Inputs: append([]string{r.attr.Name}, inputs...),
		Apply:  func(at *table.Pair) error { return valid(configOf[M](at)) },
	}, given(valid != nil))
}

// NoEffect is the error of a check for an argument that the cloud would ignore in
// its place. Upstream accepts that, so it is a warning. The reason follows the
// attribute's name, as the error of Valid does.
func NoEffect(reason string) error { return table.NoEffectHere(reason) }

func isSet(at *table.Pair, name string) bool {
	named := at.Attr.Resolve(name)
	return at.AnyNew(named, named.IsSet)
}
