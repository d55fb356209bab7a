package engine

import (
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// shape is how many values an attribute holds.
type shape int

const (
	one shape = iota
	list
	set
	dictionary
)

// kind is the type of each of those values.
type kind int

const (
	text kind = iota
	flag
	number
	object
)

// attribute is a Row without its type parameters. The root of a table is an
// attribute too: one object, whose children are the top-level rows.
type attribute struct {
	name, doc   string
	shape       shape
	kind        kind
	children    []*attribute
	single      bool
	keys        []string
	sensitive   bool
	deprecation string
	variables   []string

	required, optional, computed bool
	declaredDefault              reflect.Value
	clearable, clearedOnRemoval  bool
	neverReturned                bool
	shared, trackedOnly          bool

	effects                             int
	steps                               []*step
	replaces, local, recorded, byFields bool
	replacesIf                          *condition
	updatesWhileUnknown                 bool
	refusedWhen                         string
	refuse                              action
	hiddenUpstream                      bool

	follows                          []string
	changesOnRestart, changesOnWrite bool
	changesIf                        rule
	derived                          *derivation

	sameText func(r *run, a, b string) bool
	sameWhen rule
	keeps    func(r *run, key string, configured []string) bool
	anyOrder bool

	checks []check

	// The rest is set by bind.
	parent   *attribute
	field    []int
	goType   reflect.Type
	tfType   tftypes.Type
	fallback value
}

// path is the attribute's dotted name, without indexes.
func (a *attribute) path() string {
	if a.parent == nil || a.parent.parent == nil {
		return a.name
	}
	return a.parent.path() + "." + a.name
}

func (a *attribute) isArgument() bool { return a.required || a.optional }

// isBlock tells a block from a computed list of objects.
func (a *attribute) isBlock() bool { return a.kind == object && a.isArgument() }

// tellsNullFromZero reports whether the model's field is a pointer to a scalar.
func (a *attribute) tellsNullFromZero() bool {
	return a.kind != object && a.goType.Kind() == reflect.Pointer
}

// isRead reports whether the cloud's answer holds the attribute.
func (a *attribute) isRead() bool { return !a.local && !a.neverReturned }

func (a *attribute) child(name string) *attribute {
	i := slices.IndexFunc(a.children, func(c *attribute) bool { return c.name == name })
	if i < 0 {
		return nil
	}
	return a.children[i]
}

// descendant follows a dotted name downwards, or returns nil.
func (a *attribute) descendant(name string) *attribute {
	for segment := range strings.SplitSeq(name, ".") {
		if a = a.child(segment); a == nil {
			return nil
		}
	}
	return a
}

// within reports whether a is outer or lies inside it.
func (a *attribute) within(outer *attribute) bool {
	return a != nil && (a == outer || a.parent.within(outer))
}

// each visits everything below a, parents first.
func (a *attribute) each(visit func(*attribute)) {
	for _, child := range a.children {
		visit(child)
		child.each(visit)
	}
}

// isSet reports whether v says something: false does, but "" and [] do not.
func (a *attribute) isSet(v value) bool {
	if v.state != known {
		return false
	}
	return a.kind == flag || a.tellsNullFromZero() || !v.isZero()
}

// leftToCloud reports whether v leaves an Optional, Computed argument unset.
func (a *attribute) leftToCloud(v value) bool {
	if !a.computed || v.state == unknownInput {
		return false
	}
	return v.state != known || !a.clearable && !a.isSet(v)
}

// orDefault puts the default in place of a value that is unset.
func (a *attribute) orDefault(v value) value {
	unset := v.state == null || v.state == known && a.kind == text && v.isZero()
	if unset && a.fallback.state == known {
		return a.fallback
	}
	return v
}
