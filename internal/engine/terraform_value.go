package engine

import (
	"errors"
	"math/big"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// fromTerraform converts a protocol value. What is unknown in it gets the given
// state: an input in a configuration, an output in the plan of an apply.
func (a *attribute) fromTerraform(raw tftypes.Value, unknown valueState) (value, error) {
	if a.shape == one {
		item, err := a.itemFromTerraform(raw, unknown)
		if a.single && item.state == known {
			item = itemsValue([]value{item})
		}
		return item, err
	}
	if !raw.IsKnown() {
		return value{state: unknown}, nil
	}
	// The framework makes an empty list of blocks null. It reads as empty again,
	// so that a plan without such blocks is identical to a state without them.
	if raw.IsNull() && !a.isBlock() {
		return value{}, nil
	}

	if a.shape == dictionary {
		return fieldsFromTerraform(raw, func(_ string, field tftypes.Value) (value, error) {
			return a.itemFromTerraform(field, unknown)
		})
	}
	var rawItems []tftypes.Value
	err := raw.As(&rawItems)
	items := make([]value, len(rawItems))
	for i, rawItem := range rawItems {
		var itemErr error
		items[i], itemErr = a.itemFromTerraform(rawItem, unknown)
		err = errors.Join(err, itemErr)
	}
	if a.kind == object && slices.ContainsFunc(items, value.isUnknown) {
		return value{state: unknown}, err // a dynamic block of unknown length
	}
	return itemsValue(items), err
}

func (a *attribute) itemFromTerraform(raw tftypes.Value, unknown valueState) (value, error) {
	if !raw.IsKnown() {
		return value{state: unknown}, nil
	}
	if raw.IsNull() {
		return value{}, nil
	}
	item := value{state: known}
	var err error
	switch a.kind {
	case text:
		err = raw.As(&item.text)
	case flag:
		err = raw.As(&item.flag)
	case number:
		item.number = new(big.Float)
		err = raw.As(item.number)
	default:
		return fieldsFromTerraform(raw, func(name string, field tftypes.Value) (value, error) {
			return a.child(name).fromTerraform(field, unknown)
		})
	}
	return item, err
}

func fieldsFromTerraform(raw tftypes.Value, convert func(string, tftypes.Value) (value, error)) (value, error) {
	var rawFields map[string]tftypes.Value
	err := raw.As(&rawFields)
	fields := make(map[string]value, len(rawFields))
	for name, rawField := range rawFields {
		var fieldErr error
		fields[name], fieldErr = convert(name, rawField)
		err = errors.Join(err, fieldErr)
	}
	return fieldsValue(fields), err
}

func (a *attribute) toTerraform(v value) tftypes.Value {
	switch {
	case v.isUnknown():
		return tftypes.NewValue(a.tfType, tftypes.UnknownValue)
	case a.shape == one && a.single:
		return a.itemToTerraform(a.tfType, itemAt(v, 0))
	case a.shape == one:
		return a.itemToTerraform(a.tfType, v)
	case v.state == null && !a.isBlock():
		return tftypes.NewValue(a.tfType, nil)
	}

	var itemType tftypes.Type
	switch collection := a.tfType.(type) {
	case tftypes.List:
		itemType = collection.ElementType
	case tftypes.Set:
		itemType = collection.ElementType
	case tftypes.Map:
		fields := make(map[string]tftypes.Value, len(v.fields))
		for name, field := range v.fields {
			fields[name] = a.itemToTerraform(collection.ElementType, field)
		}
		return tftypes.NewValue(a.tfType, fields)
	}
	items := make([]tftypes.Value, len(v.items))
	for i, item := range v.items {
		items[i] = a.itemToTerraform(itemType, item)
	}
	return tftypes.NewValue(a.tfType, items)
}

func (a *attribute) itemToTerraform(itemType tftypes.Type, item value) tftypes.Value {
	switch {
	case item.isUnknown():
		return tftypes.NewValue(itemType, tftypes.UnknownValue)
	case item.state == null:
		return tftypes.NewValue(itemType, nil)
	case a.kind == text:
		return tftypes.NewValue(itemType, item.text)
	case a.kind == flag:
		return tftypes.NewValue(itemType, item.flag)
	case a.kind == number:
		return tftypes.NewValue(itemType, item.number)
	}
	fields := make(map[string]tftypes.Value, len(a.children))
	for _, child := range a.children {
		fields[child.name] = child.toTerraform(item.fields[child.name])
	}
	return tftypes.NewValue(itemType, fields)
}
