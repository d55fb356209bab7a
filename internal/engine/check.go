package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// check is one rule about a configuration.
type check struct {
	// doc states the rule in the attribute's description.
	doc string
	// inputs must be known for the check to run.
	inputs []string
	// named are the other attributes that the check looks at.
	named []string
	// apply returns what is wrong, as words to follow the attribute's name.
	apply func(*run, *place) error
}

func (r Row[M, C]) checked(c check) Row[M, C] {
	return r.with(func(a *attribute) { a.checks = append(slices.Clip(a.checks), c) })
}

// itemCheck checks a scalar, or each element of a collection, once it is known.
func itemCheck(doc string, valid func(value) error) check {
	return check{doc: doc, apply: func(_ *run, at *place) error {
		items := at.new.parts()
		if at.attr.shape == one {
			items = []value{at.new}
		}
		for _, item := range items {
			if item.state != known {
				continue
			}
			if err := valid(item); err != nil {
				return err
			}
		}
		return nil
	}}
}

func textCheck(doc string, valid func(string) error) check {
	return itemCheck(doc, func(item value) error { return valid(item.text) })
}

// Valid checks a string, or each string of a collection. The error follows the
// attribute's name and gives the remedy: "must be an IPv4 address". It must not
// quote a value that could be secret.
func (r Row[M, C]) Valid(valid func(string) error) Row[M, C] { return r.checked(textCheck("", valid)) }

// ValidOrEmpty is Valid, but allows "", which modules pass for what is unset.
func (r Row[M, C]) ValidOrEmpty(valid func(string) error) Row[M, C] {
	return r.Valid(func(written string) error {
		if written == "" {
			return nil
		}
		return valid(written)
	})
}

// OneOf allows only the listed strings, in any spelling that SameIf allows.
// List "" to allow it; the docs and the error leave it out.
func (r Row[M, C]) OneOf(allowed ...string) Row[M, C] {
	choices := quoted(slices.DeleteFunc(slices.Clone(allowed), func(s string) bool { return s == "" }), "or")
	return r.checked(check{doc: "Must be " + choices + ".", apply: func(r *run, at *place) error {
		return textCheck("", func(written string) error {
			if slices.ContainsFunc(allowed, func(choice string) bool {
				return choice == written || at.attr.sameText != nil && at.attr.sameText(r, choice, written)
			}) {
				return nil
			}
			return fmt.Errorf("must be %s, not %q", choices, written)
		}).apply(r, at)
	}})
}

// Between allows only numbers from least to most.
func (r Row[M, C]) Between(least, most float64) Row[M, C] {
	return r.numberCheck(fmt.Sprintf("from %v to %v", least, most), func(n float64) bool { return n >= least && n <= most })
}

// AtLeast allows only numbers from least upwards.
func (r Row[M, C]) AtLeast(least float64) Row[M, C] {
	return r.numberCheck(fmt.Sprintf("at least %v", least), func(n float64) bool { return n >= least })
}

func (r Row[M, C]) numberCheck(allowed string, allows func(float64) bool) Row[M, C] {
	return r.checked(itemCheck("Must be "+allowed+".", func(item value) error {
		if allows(item.float()) {
			return nil
		}
		return fmt.Errorf("must be %s, not %s", allowed, item.scalarText())
	}))
}

// MaxLength limits the characters of a string, or of each in a collection.
func (r Row[M, C]) MaxLength(most int) Row[M, C] {
	return r.checked(textCheck(fmt.Sprintf("At most %d characters.", most), func(written string) error {
		if length := len([]rune(written)); length > most {
			return fmt.Errorf("has %d characters; shorten it to %d", length, most)
		}
		return nil
	}))
}

// MaxItems limits the number of blocks or elements.
func (r Row[M, C]) MaxItems(most int) Row[M, C] {
	return r.checked(check{doc: fmt.Sprintf("At most %d.", most), apply: func(_ *run, at *place) error {
		if count := len(at.new.parts()); count > most {
			return fmt.Errorf("has %d entries; keep at most %d", count, most)
		}
		return nil
	}})
}

// ConflictsWith forbids setting the argument beside any of the named ones.
func (r Row[M, C]) ConflictsWith(names ...string) Row[M, C] {
	doc := "Conflicts with " + quoted(names, "and") + "."
	return r.checked(check{doc: doc, named: names, apply: func(_ *run, at *place) error {
		for _, name := range names {
			if at.attr.isSet(at.new) && at.isSet(name) {
				return fmt.Errorf("cannot be set together with %s; remove one of them", name)
			}
		}
		return nil
	}})
}

// Needs forbids setting the argument without the named one.
func (r Row[M, C]) Needs(name string) Row[M, C] {
	return r.checked(check{doc: "Needs `" + name + "`.", inputs: []string{name}, apply: func(_ *run, at *place) error {
		if at.attr.isSet(at.new) && !at.isSet(name) {
			return fmt.Errorf("needs %s; set that too", name)
		}
		return nil
	}})
}

// RequiredUnless requires an Optional argument if none of the named ones is set.
func (r Row[M, C]) RequiredUnless(names ...string) Row[M, C] {
	others := quoted(names, "or")
	doc := "Required unless " + others + " is set."
	return r.checked(check{doc: doc, inputs: names, apply: func(_ *run, at *place) error {
		if at.new.isUnknown() || at.attr.isSet(at.new) || slices.ContainsFunc(names, at.isSet) {
			return nil
		}
		return errors.New("is missing; set it or " + others)
	}})
}

// Checked is for any other rule about a configuration. The function runs, set
// or not, once the row and the named inputs are wholly known. It runs for each
// block that holds the row, without a client. Its error is as for Valid.
func (r Row[M, C]) Checked(valid func(*Op[M, C]) error, inputs ...string) Row[M, C] {
	return r.checked(check{
		inputs: append([]string{r.attr.name}, inputs...),
		apply:  func(r *run, at *place) error { return valid(opAt[M, C](r, at)) },
	})
}

func (p *place) isSet(name string) bool {
	_, attr := p.lookup(name)
	return slices.ContainsFunc(p.newValues(name), attr.isSet)
}

// quoted lists words for a sentence: `a`, `b` or `c`.
func quoted(words []string, conjunction string) string {
	last := len(words) - 1
	if last == 0 {
		return "`" + words[0] + "`"
	}
	return "`" + strings.Join(words[:last], "`, `") + "` " + conjunction + " `" + words[last] + "`"
}
