package lifecycle

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// Validate checks the configuration of a resource. Terraform asks again whenever
// more of it is known, so a check can wait for its inputs.
func (r *Request) Validate(config value.Value) {
	for _, found := range Problems(r.resource.Root, config) {
		r.report(found)
	}
}

// Problems returns what is wrong with a resource's or a cloud's block.
func Problems(root *table.Attribute, config value.Value) []Diagnostic {
	return problemsIn(root.Pair(value.Value{}, markConfigured(root, config)))
}

func problemsIn(parent *table.Pair) (found []Diagnostic) {
	for _, attr := range parent.Attr.Children {
		at := parent.Child(attr)
		if attr.Deprecation != "" && at.New.Configured {
			found = append(found, Diagnostic{Summary: "Deprecated argument " + attr.Path(), Detail: attr.Deprecation, At: at})
		}
		var harmless table.NoEffectHere
		if err := firstProblem(at); errors.As(err, &harmless) {
			found = append(found, Diagnostic{Summary: "An argument has no effect", Detail: sentence(attr.Path() + " " + string(harmless)), At: at})
		} else if err != nil {
			found = append(found, Diagnostic{IsError: true, Summary: "Invalid " + attr.Path(), Detail: sentence(attr.Path() + " " + err.Error()), At: at})
		}
		if attr.IsBlock() {
			for _, block := range at.Blocks(table.AsSpelled) {
				found = append(found, problemsIn(block)...)
			}
		}
	}
	return found
}

func firstProblem(at *table.Pair) error {
	if err := checkShape(at); err != nil {
		return err
	}
	for _, check := range at.Attr.Checks {
		if at.AwaitsInput(check.Inputs) {
			continue
		}
		if err := check.Apply(at); err != nil {
			return err
		}
	}
	return nil
}

// checkShape checks what the row's type implies and the schema cannot say.
func checkShape(at *table.Pair) error {
	attr := at.Attr
	switch {
	case !attr.IsArgument() && !at.New.IsNull():
		return errors.New("is set by the cloud; remove it")
	case at.New.IsUnknown():
		return nil
	case attr.IsBlock():
		return checkBlocks(at)
	case attr.Required && at.New.IsNull():
		return errors.New("is null; give it a value")
	case slices.ContainsFunc(at.New.Items, value.Value.IsNull):
		return errors.New("holds a null; remove it")
	case attr.Kind == table.Number:
		return table.EachItem("", checkFits).Apply(at)
	}
	return nil
}

func checkFits(attr *table.Attribute, n value.Value) error {
	field := reflect.Zero(attr.ItemType())
	whole, accuracy := n.Number.Int64()
	switch {
	case field.CanInt() && !n.Number.IsInt():
		return errors.New("must be a whole number")
	case field.CanInt() && (accuracy != 0 || field.OverflowInt(whole)), field.CanFloat() && field.OverflowFloat(n.Float()):
		return errors.New("is too large; use a smaller number")
	}
	return nil
}

func checkBlocks(at *table.Pair) error {
	blocks := at.New.Items
	switch {
	case at.Attr.Required && len(blocks) == 0:
		return errors.New("is missing; add the block")
	case at.Attr.Single && len(blocks) > 1:
		return fmt.Errorf("appears %d times; keep one block", len(blocks))
	case at.Attr.Keys == nil:
		return nil
	}
	againstItself := at.With(at.New, at.New)
	for second, block := range blocks {
		for first := range second {
			pair := againstItself.Block(first, second)
			if at.Attr.OpenKeys(block) == 0 && pair.IsMatch(table.ByValue) {
				return fmt.Errorf("has two blocks with the same %s; remove or change one", table.Quoted(at.Attr.Keys, "and"))
			}
		}
	}
	return nil
}
