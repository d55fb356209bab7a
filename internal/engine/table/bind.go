package table

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// bind ties rows to the fields of a model, and reports every row and field that
// does not fit. It works on a copy, as blocks can share their rows.
func (a *Attribute) bind(model reflect.Type, rows []*Attribute) error {
	fields := taggedFields(model)
	var problems []error
	a.Children = nil
	for _, row := range rows {
		child := *row
		child.Parent, child.IsSetting = a, a.IsSetting
		a.Children = append(a.Children, &child)
		field, ok := fields[child.Name]
		if !ok {
			problems = append(problems, child.problem("no field of %s has the tag, or it has two rows", model))
			continue
		}
		delete(fields, child.Name)
		child.field, child.goType = field.Index, field.Type
		problems = append(problems, child.bindType())
	}
	for name := range fields {
		problems = append(problems, fmt.Errorf("%s: the field tagged %q has no row", model, name))
	}
	a.Type = a.terraformType()
	return errors.Join(problems...)
}

func taggedFields(model reflect.Type) map[string]reflect.StructField {
	fields := map[string]reflect.StructField{}
	for _, field := range reflect.VisibleFields(model) {
		if name, ok := field.Tag.Lookup("tf"); ok {
			fields[name] = field
		}
	}
	return fields
}

// HasPath reports whether a model has a field for a dotted name. A table that
// loads has one row for each of its fields.
func HasPath(model reflect.Type, path string) bool {
	for name := range strings.SplitSeq(path, ".") {
		if model.Kind() == reflect.Pointer || model.Kind() == reflect.Slice {
			model = model.Elem()
		}
		if model.Kind() != reflect.Struct {
			return false
		}
		if model = typeOfField(model, name); model == nil {
			return false
		}
	}
	return true
}

// typeOfField builds no map, as it runs for every path at every start.
func typeOfField(model reflect.Type, name string) reflect.Type {
	for field := range model.Fields() {
		if tag, tagged := field.Tag.Lookup("tf"); tagged && tag == name {
			return field.Type
		}
		if field.Anonymous && field.Type.Kind() == reflect.Struct {
			if found := typeOfField(field.Type, name); found != nil {
				return found
			}
		}
	}
	return nil
}

func (a *Attribute) bindType() error {
	if !a.fitsField() {
		return a.problem("the field's type %s does not fit the row", a.goType)
	}
	if a.Derived != nil && a.Derived.Result != a.goType {
		return a.problem("it is derived as a %s, but the field is a %s", a.Derived.Result, a.goType)
	}
	if a.DeclaredDefault.IsValid() {
		if a.Shape != One || kindOf(a.DeclaredDefault.Type()) != a.Kind {
			return a.problem("the default's type does not fit the row")
		}
		a.Default = a.encodeItem(a.DeclaredDefault)
	}
	if a.Kind == Object {
		return a.bind(a.ItemType(), a.Children)
	}
	a.Type = a.terraformType()
	return nil
}

func (a *Attribute) fitsField() bool {
	container := reflect.Slice
	switch {
	case a.Shape == Map:
		container = reflect.Map
	case a.Single, a.Shape == One && a.goType.Kind() == reflect.Pointer:
		container = reflect.Pointer
	case a.Shape == One:
		return kindOf(a.goType) == a.Kind
	}
	return a.goType.Kind() == container && kindOf(a.goType.Elem()) == a.Kind
}

const noKind Kind = -1

func kindOf(t reflect.Type) Kind {
	switch t.Kind() {
	case reflect.String:
		return Text
	case reflect.Bool:
		return Bool
	case reflect.Int, reflect.Int32, reflect.Int64, reflect.Float32, reflect.Float64:
		return Number
	case reflect.Struct:
		return Object
	default:
		return noKind
	}
}

func (a *Attribute) terraformType() tftypes.Type {
	var item tftypes.Type
	switch a.Kind {
	case Text:
		item = tftypes.String
	case Bool:
		item = tftypes.Bool
	case Number:
		item = tftypes.Number
	default:
		fields := make(map[string]tftypes.Type, len(a.Children))
		for _, child := range a.Children {
			fields[child.Name] = child.Type
		}
		item = tftypes.Object{AttributeTypes: fields}
	}
	switch a.Shape {
	case List:
		return tftypes.List{ElementType: item}
	case Set:
		return tftypes.Set{ElementType: item}
	case Map:
		return tftypes.Map{ElementType: item}
	default:
		return item
	}
}
