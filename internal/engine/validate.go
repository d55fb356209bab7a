package engine

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
)

// validate checks a configuration. Terraform asks again whenever more of it is
// known, so a check can wait for its inputs.
func (r *run) validate(config value) {
	r.validateFields(r.show(value{}, markConfigured(r.def.root, config)))
}

func (r *run) validateFields(parent *place) {
	for _, attr := range parent.attr.children {
		at := parent.child(attr)
		if attr.deprecation != "" && at.new.configured {
			r.report(at.locate(diag.NewWarningDiagnostic("Deprecated argument "+attr.path(), attr.deprecation)))
		}
		if err := r.firstProblem(at); err != nil {
			r.failAt(at, fmt.Errorf("%s %w", at.address(), err))
		}
		if attr.isBlock() {
			for _, block := range at.blocks(asSpelled) {
				r.validateFields(block)
			}
		}
	}
}

func (r *run) firstProblem(at *place) error {
	if err := r.checkShape(at); err != nil {
		return err
	}
	for _, check := range at.attr.checks {
		if at.anyUnknown(check.inputs) {
			continue
		}
		if err := check.apply(r, at); err != nil {
			return err
		}
	}
	return nil
}

// checkShape checks what the row's type implies and the schema cannot say.
func (r *run) checkShape(at *place) error {
	attr := at.attr
	switch {
	case !attr.isArgument() && at.new.state != null:
		return errors.New("is set by the cloud; remove it")
	case at.new.isUnknown():
		return nil
	case attr.isBlock():
		return r.checkBlocks(at)
	case attr.required && at.new.state == null:
		return errors.New("is null; give it a value")
	case slices.ContainsFunc(at.new.items, func(item value) bool { return item.state == null }):
		return errors.New("holds a null; remove it")
	case attr.kind == number:
		return itemCheck("", attr.checkFits).apply(r, at)
	}
	return nil
}

func (a *attribute) checkFits(n value) error {
	item, _ := a.itemType()
	field := reflect.Zero(item)
	whole, accuracy := n.number.Int64()
	switch {
	case field.CanInt() && !n.number.IsInt():
		return fmt.Errorf("must be a whole number, not %s", n.scalarText())
	case field.CanInt() && (accuracy != 0 || field.OverflowInt(whole)), field.CanFloat() && field.OverflowFloat(n.float()):
		return errors.New("is too large; use a smaller number")
	}
	return nil
}

func (r *run) checkBlocks(at *place) error {
	blocks := at.new.items
	switch {
	case at.attr.required && len(blocks) == 0:
		return errors.New("is missing; add the block")
	case at.attr.single && len(blocks) > 1:
		return fmt.Errorf("appears %d times; keep one block", len(blocks))
	case at.attr.keys == nil:
		return nil
	}
	againstItself := *at
	againstItself.old = at.new
	for second, block := range blocks {
		for first := range second {
			pair := againstItself.block(first, second)
			if at.attr.openKeys(block) == 0 && pair.isMatch(r.sameByValue) {
				return fmt.Errorf("has two blocks with the same %s, %s; remove or change one",
					quoted(at.attr.keys, "and"), pair.address())
			}
		}
	}
	return nil
}

// markConfigured flags each value that a configuration sets.
func markConfigured(attr *attribute, block value) value {
	marked := rootPlace(attr, value{}, block).mapFields(func(at *place) value {
		v := at.new
		if at.attr.kind == object {
			v.items = slices.Clone(v.items)
			for i, item := range v.items {
				v.items[i] = markConfigured(at.attr, item)
			}
		}
		unset := v.state == null || at.attr.leftToCloud(v) || at.attr.kind == object && v.isZero()
		v.configured = at.attr.isArgument() && !unset
		return v
	})
	marked.configured = true
	return marked
}
