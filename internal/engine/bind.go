package engine

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// bind ties rows to the fields of a model, and reports every row and field that
// does not fit. It works on a copy, as tables are shared.
func bind(model reflect.Type, rows []*attribute) (*attribute, error) {
	root := &attribute{kind: object, optional: true, children: rows, goType: reflect.PointerTo(model)}
	err := root.bindChildren(model)
	if err == nil {
		root.each(func(a *attribute) { err = errors.Join(err, a.checkNames()) })
	}
	return root, err
}

func (a *attribute) bindChildren(model reflect.Type) error {
	fields := map[string]reflect.StructField{}
	for _, field := range reflect.VisibleFields(model) {
		if name, ok := field.Tag.Lookup("tf"); ok {
			fields[name] = field
		}
	}

	var problems []error
	rows := a.children
	a.children = nil
	for _, row := range rows {
		child := *row
		child.parent = a
		a.children = append(a.children, &child)
		field, ok := fields[child.name]
		if !ok {
			problems = append(problems, child.problem("no field of %s has the tag, or it has two rows", model))
			continue
		}
		delete(fields, child.name)
		child.field, child.goType = field.Index, field.Type
		problems = append(problems, child.bindType())
	}
	for name := range fields {
		problems = append(problems, fmt.Errorf("%s: the field tagged %q has no row", model, name))
	}
	a.tfType = a.terraformType()
	return errors.Join(problems...)
}

func (a *attribute) bindType() error {
	item, fits := a.itemType()
	if !fits {
		return a.problem("the field's type %s does not fit the row", a.goType)
	}
	if a.derived != nil && a.derived.result != a.goType {
		return a.problem("it is derived as a %s, but the field is a %s", a.derived.result, a.goType)
	}
	if a.declaredDefault.IsValid() {
		if a.shape != one || kindOf(a.declaredDefault.Type()) != a.kind {
			return a.problem("the default's type does not fit the row")
		}
		a.fallback = a.encodeItem(a.declaredDefault)
	}
	if a.kind == object {
		return a.bindChildren(item)
	}
	a.tfType = a.terraformType()
	return nil
}

// itemType returns the Go type of one of the attribute's values.
func (a *attribute) itemType() (item reflect.Type, fits bool) {
	container := reflect.Slice
	switch {
	case a.shape == dictionary:
		container = reflect.Map
	case a.single, a.shape == one && a.goType.Kind() == reflect.Pointer:
		container = reflect.Pointer
	case a.shape == one:
		return a.goType, kindOf(a.goType) == a.kind
	}
	if a.goType.Kind() != container {
		return nil, false
	}
	return a.goType.Elem(), kindOf(a.goType.Elem()) == a.kind
}

const noKind kind = -1

func kindOf(t reflect.Type) kind {
	switch t.Kind() {
	case reflect.String:
		return text
	case reflect.Bool:
		return flag
	case reflect.Int, reflect.Int32, reflect.Int64, reflect.Float32, reflect.Float64:
		return number
	case reflect.Struct:
		return object
	default:
		return noKind
	}
}

func (a *attribute) terraformType() tftypes.Type {
	var item tftypes.Type
	switch a.kind {
	case text:
		item = tftypes.String
	case flag:
		item = tftypes.Bool
	case number:
		item = tftypes.Number
	default:
		fields := make(map[string]tftypes.Type, len(a.children))
		for _, child := range a.children {
			fields[child.name] = child.tfType
		}
		item = tftypes.Object{AttributeTypes: fields}
	}
	switch a.shape {
	case list:
		return tftypes.List{ElementType: item}
	case set:
		return tftypes.Set{ElementType: item}
	case dictionary:
		return tftypes.Map{ElementType: item}
	default:
		return item
	}
}

// checkNames checks the mode, and the names by which a row refers to others.
func (a *attribute) checkNames() error {
	switch {
	case a.doc == "":
		return a.problem("it has no description")
	case !a.isArgument() && !a.computed, a.required && (a.optional || a.computed):
		return a.problem("it must be Required, Optional, Computed, or Optional and Computed")
	case a.fallback.state == known && (!a.optional || a.computed):
		return a.problem("only a row that is Optional alone can have a default")
	case a.isBlock() && a.shape == set && !a.single && a.keys == nil:
		return a.problem("a set of blocks needs KeyedBy")
	}
	for _, key := range a.keys {
		if a.child(key) == nil {
			return a.problem("it has no row %q to be keyed by", key)
		}
	}
	for _, name := range a.namesUsed() {
		if a.parent.resolve(name) == nil {
			return a.problem("it names %q, which is no attribute", name)
		}
	}
	return nil
}

func (a *attribute) namesUsed() []string {
	names := slices.Clone(a.follows)
	if a.replacesIf != nil {
		names = append(names, a.replacesIf.inputs...)
	}
	if a.derived != nil {
		names = append(names, a.derived.inputs...)
	}
	for _, check := range a.checks {
		names = slices.Concat(names, check.inputs, check.named)
	}
	return names
}

// resolve looks a name up in a, then in the blocks around it.
func (a *attribute) resolve(name string) *attribute {
	for ; a != nil; a = a.parent {
		if found := a.descendant(name); found != nil {
			return found
		}
	}
	return nil
}

// checkEffects is what keeps a plan true: every argument has exactly one effect,
// and every step that a row names will run.
func checkEffects(root *attribute, steps []*step, canStop bool) error {
	var problems []error
	used := map[*step]bool{}
	root.each(func(a *attribute) {
		problems = append(problems, a.checkEffect())
		for _, s := range a.steps {
			used[s] = true
			if !slices.Contains(steps, s) {
				problems = append(problems, a.problem("its step %q is not among the resource's Steps", s.name))
			}
		}
	})
	for _, s := range steps {
		if !used[s] {
			problems = append(problems, fmt.Errorf("no row names the step %q", s.name))
		}
		if !canStop && slices.ContainsFunc(s.costs, func(c cost) bool { return c.kind == stop }) {
			problems = append(problems, fmt.Errorf("the step %q needs a stop, but the resource has no Power.Stop", s.name))
		}
	}
	return errors.Join(problems...)
}

func (a *attribute) checkEffect() error {
	changesLater := a.follows != nil || a.changesOnRestart || a.changesOnWrite || a.changesIf != nil
	switch {
	case a.effects > 1, a.effects == 0 && a.isArgument():
		return a.problem("an argument needs exactly one effect: Updates, Replaces, Local, Recorded or ByFields")
	case a.effects == 1 && !a.isArgument() && a.derived == nil:
		return a.problem("a row that is Computed alone has no effect unless it is Derived")
	case a.byFields && !a.single:
		return a.problem("ByFields is for a Block")
	case a.replacesIf != nil && a.steps == nil && !a.recorded:
		return a.problem("ReplacesIf goes with Updates or Recorded")
	case a.recorded && a.replacesIf == nil:
		return a.problem("Recorded goes with ReplacesIf, or every change would be ignored")
	case !a.computed && (changesLater || a.clearable || a.shared):
		return a.problem("Follows, the Changes methods, Clearable and Shared are for Computed rows")
	}
	return nil
}

func (a *attribute) problem(format string, args ...any) error {
	return fmt.Errorf("row %s: %s", a.path(), fmt.Sprintf(format, args...))
}
