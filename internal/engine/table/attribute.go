// Package table holds a resource's table once it is loaded and its Go types are
// erased, and walks values by it. It makes no call and knows no request.
package table

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// Shape is how many values an attribute holds.
type Shape int

// The shapes.
const (
	One Shape = iota
	List
	Set
	Map
)

// Kind is the type of each of those values.
type Kind int

// The kinds.
const (
	Text Kind = iota
	Bool
	Number
	Object
)

// Effect is what a change of an attribute does.
type Effect int

// The effects.
const (
	NoEffect Effect = iota
	Updates
	Replaces
	StateOnly
	ByFields
)

// Clearing says how an Optional, Computed argument can be emptied.
type Clearing int

// The ways of clearing.
const (
	NeverCleared Clearing = iota
	ByEmptyValue
	ByEmptyValueOrRemoval
)

// These stand in ChangesWith beside the names of attributes.
const (
	AnyRestart = "(any restart)"
	AnyWrite   = "(any write)"
)

// Attribute is one row. The methods of engine.Row set these fields, and say what
// each means. The root of a table is an attribute too: one object, whose
// children are the top-level rows.
type Attribute struct {
	Name, Doc   string
	Shape       Shape
	Kind        Kind
	Children    []*Attribute
	Single      bool
	Keys        []string
	Sensitive   bool
	Deprecation string
	Variables   []string

	Required, Optional, Computed bool
	DeclaredDefault              reflect.Value
	Cleared                      Clearing
	NeverReturned                bool
	EmptyIsReported              bool
	WarnsOnRemoval               bool
	Shared, TrackedOnly          bool
	// Choices is true if the values are a fixed, public list.
	Choices bool

	Effect              Effect
	Steps               []*Step
	ReplacesIf          *Condition
	UpdatesWhileUnknown bool
	RefusedIf           *Refusal
	HiddenUpstream      bool
	StateOnlyIf         func(*Pair) bool

	Weakened    func(Call) bool
	Exists      func(ctx context.Context, call Call, name string) (Presence, error)
	DeleteLoses func(Call) string

	ChangesWith []string
	ChangesIf   func(Call) bool
	Derived     *Derivation

	SameText        func(a, b string) bool
	SameIf          func(Call) bool
	SameAfterLookup func(context.Context, Call) (bool, error)
	SameInputs      []string
	KeepsEntry      func(client any, key string, configured []string) bool
	OwnsKey         func(client any, key string, configured []string) bool
	AnyOrder        bool

	Checks  []Check
	Options []Option

	// The rest is set when the table loads.
	Parent    *Attribute
	IsSetting bool
	Default   value.Value
	Type      tftypes.Type
	field     []int
	goType    reflect.Type
}

// Condition decides whether a change replaces.
type Condition struct {
	// When completes "replaces the resource if".
	When   string
	Holds  func(context.Context, Call) (bool, error)
	Inputs []string
}

// Refusal fails the plan of a change that the cloud cannot make.
type Refusal struct {
	// When completes "refused if".
	When  string
	Check func(context.Context, Call) error
}

// Derivation computes a planned value.
type Derivation struct {
	Result  reflect.Type
	Compute func(Call) reflect.Value
	Inputs  []string
}

// Path is the attribute's dotted name, without indexes.
func (a *Attribute) Path() string {
	if a.Parent == nil || a.Parent.Parent == nil {
		return a.Name
	}
	return a.Parent.Path() + "." + a.Name
}

// IsArgument reports whether a configuration may set the attribute.
func (a *Attribute) IsArgument() bool { return a.Required || a.Optional }

// IsBlock tells a block from a computed list of objects.
func (a *Attribute) IsBlock() bool { return a.Kind == Object && a.IsArgument() }

// TellsNullFromZero reports whether the model's field is a pointer to a scalar.
func (a *Attribute) TellsNullFromZero() bool {
	return a.Kind != Object && a.goType.Kind() == reflect.Pointer
}

// SteersProvider reports whether the cloud knows nothing of the argument.
func (a *Attribute) SteersProvider() bool { return a.Effect == StateOnly && a.ReplacesIf == nil }

// CanReplace reports whether some change of the row replaces the resource.
func (a *Attribute) CanReplace() bool { return a.Effect == Replaces || a.ReplacesIf != nil }

// HasEqualSpellings reports whether a plan may hold another value than the configuration.
func (a *Attribute) HasEqualSpellings() bool {
	return a.SameText != nil || a.SameIf != nil || a.SameAfterLookup != nil || a.AnyOrder || a.KeepsEntry != nil || a.Shared
}

// IsRead reports whether the cloud's answer holds the attribute.
func (a *Attribute) IsRead() bool { return !a.SteersProvider() && !a.NeverReturned }

// Child returns nil for a name that no row has.
func (a *Attribute) Child(name string) *Attribute {
	i := slices.IndexFunc(a.Children, func(c *Attribute) bool { return c.Name == name })
	if i < 0 {
		return nil
	}
	return a.Children[i]
}

// Descendant follows a dotted name downwards, or returns nil.
func (a *Attribute) Descendant(name string) *Attribute {
	for segment := range strings.SplitSeq(name, ".") {
		if a = a.Child(segment); a == nil {
			return nil
		}
	}
	return a
}

// Resolve finds what a row means by a name: a sibling, or else something in each
// enclosing block in turn. A table loads only if all its names resolve.
func (a *Attribute) Resolve(name string) *Attribute {
	for block := a.Parent; block != nil; block = block.Parent {
		if found := block.Descendant(name); found != nil {
			return found
		}
	}
	return nil
}

// Within reports whether a is outer or lies inside it.
func (a *Attribute) Within(outer *Attribute) bool {
	return a != nil && (a == outer || a.Parent.Within(outer))
}

// Each visits everything below a, parents first.
func (a *Attribute) Each(visit func(*Attribute)) {
	for _, child := range a.Children {
		visit(child)
		child.Each(visit)
	}
}

// Any reports whether a test holds for a or for something below it.
func (a *Attribute) Any(holds func(*Attribute) bool) bool {
	return holds(a) || slices.ContainsFunc(a.Children, func(child *Attribute) bool { return child.Any(holds) })
}

// IsSet reports whether v says something: false does, but "" and [] do not.
func (a *Attribute) IsSet(v value.Value) bool {
	return v.IsKnown() && (a.Kind == Bool || a.TellsNullFromZero() || !v.IsZero())
}

// LeftToCloud reports whether v leaves an Optional, Computed argument unset.
func (a *Attribute) LeftToCloud(v value.Value) bool {
	if !a.Computed || v.State == value.UnknownInput {
		return false
	}
	return !v.IsKnown() || a.Cleared == NeverCleared && !a.IsSet(v)
}

// OrDefault puts the default in place of a value that is unset.
func (a *Attribute) OrDefault(v value.Value) value.Value {
	unset := v.IsNull() || v.IsKnown() && a.Kind == Text && v.IsZero()
	if unset && a.Default.IsKnown() {
		return a.Default
	}
	return v
}
