package table

import "github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"

// Check is one rule about a configuration.
type Check struct {
	// Doc states the rule in the attribute's description.
	Doc string
	// Inputs must be known for the check to run.
	Inputs []string
	// Named are the other attributes that the check looks at.
	Named []string
	// OfValueAlone is true if it looks at nothing but the row's own value.
	OfValueAlone bool
	// Apply returns what is wrong, as words to follow the attribute's name.
	Apply func(*Pair) error
}

// NoEffectHere is the error of a check for an argument that is harmless in its place.
type NoEffectHere string

func (reason NoEffectHere) Error() string { return string(reason) }

// EachItem checks a scalar, or each element of a collection, once it is known.
func EachItem(doc string, valid func(*Attribute, value.Value) error) Check {
	return Check{Doc: doc, OfValueAlone: true, Apply: func(at *Pair) error {
		items := at.New.Parts()
		if at.Attr.Shape == One {
			items = []value.Value{at.New}
		}
		for _, item := range items {
			if !item.IsKnown() {
				continue
			}
			if err := valid(at.Attr, item); err != nil {
				return err
			}
		}
		return nil
	}}
}
