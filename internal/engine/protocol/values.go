package protocol

import (
	"errors"
	"math/big"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

func (res served) unpack(packed *tfprotov6.DynamicValue, unknown value.State) (value.Value, error) {
	raw, err := packed.Unmarshal(res.Root.Type)
	if err != nil {
		return value.Value{}, err
	}
	return fromTerraform(res.Root, raw, unknown)
}

func (res served) pack(resource value.Value) (*tfprotov6.DynamicValue, error) {
	packed, err := tfprotov6.NewDynamicValue(res.Root.Type, toTerraform(res.Root, resource))
	return &packed, err
}

// fromTerraform converts a protocol value. What is unknown in it gets the given
// state: an input in a configuration, an output in the plan of an apply.
func fromTerraform(a *table.Attribute, raw tftypes.Value, unknown value.State) (value.Value, error) {
	if a.Shape == table.One {
		item, err := itemFromTerraform(a, raw, unknown)
		if a.Single && item.IsKnown() {
			item = value.OfItems([]value.Value{item})
		}
		return item, err
	}
	if !raw.IsKnown() {
		return value.Value{State: unknown}, nil
	}
	// The framework makes an empty list of blocks null. It reads as empty again,
	// so that a plan without such blocks is identical to a state without them.
	if raw.IsNull() && !a.IsBlock() {
		return value.Value{}, nil
	}

	if a.Shape == table.Map {
		return fieldsFromTerraform(raw, func(_ string, field tftypes.Value) (value.Value, error) {
			return itemFromTerraform(a, field, unknown)
		})
	}
	var rawItems []tftypes.Value
	err := raw.As(&rawItems)
	items := make([]value.Value, len(rawItems))
	for i, rawItem := range rawItems {
		var itemErr error
		items[i], itemErr = itemFromTerraform(a, rawItem, unknown)
		err = errors.Join(err, itemErr)
	}
	if a.Kind != table.Object {
		return value.OfItems(items), err
	}
	if slices.ContainsFunc(items, value.Value.IsUnknown) {
		return value.Value{State: unknown}, err // a dynamic block of unknown length
	}
	// Only an edited state has a null for a block, and it describes nothing.
	return value.OfItems(slices.DeleteFunc(items, value.Value.IsNull)), err
}

func itemFromTerraform(a *table.Attribute, raw tftypes.Value, unknown value.State) (value.Value, error) {
	if !raw.IsKnown() {
		return value.Value{State: unknown}, nil
	}
	if raw.IsNull() {
		return value.Value{}, nil
	}
	item := value.Value{State: value.Known}
	var err error
	switch a.Kind {
	case table.Text:
		err = raw.As(&item.Text)
	case table.Bool:
		err = raw.As(&item.Bool)
	case table.Number:
		item.Number = new(big.Float)
		err = raw.As(item.Number)
	default:
		return fieldsFromTerraform(raw, func(name string, field tftypes.Value) (value.Value, error) {
			return fromTerraform(a.Child(name), field, unknown)
		})
	}
	return item, err
}

func fieldsFromTerraform(raw tftypes.Value, convert func(string, tftypes.Value) (value.Value, error)) (value.Value, error) {
	var rawFields map[string]tftypes.Value
	err := raw.As(&rawFields)
	fields := make(map[string]value.Value, len(rawFields))
	for name, rawField := range rawFields {
		var fieldErr error
		fields[name], fieldErr = convert(name, rawField)
		err = errors.Join(err, fieldErr)
	}
	return value.OfFields(fields), err
}

func toTerraform(a *table.Attribute, v value.Value) tftypes.Value {
	switch {
	case v.IsUnknown():
		return tftypes.NewValue(a.Type, tftypes.UnknownValue)
	case a.Shape == table.One && a.Single:
		return itemToTerraform(a, a.Type, v.Item(0))
	case a.Shape == table.One:
		return itemToTerraform(a, a.Type, v)
	case v.IsNull() && !a.IsBlock():
		return tftypes.NewValue(a.Type, nil)
	}

	var itemType tftypes.Type
	switch collection := a.Type.(type) {
	case tftypes.List:
		itemType = collection.ElementType
	case tftypes.Set:
		itemType = collection.ElementType
	case tftypes.Map:
		fields := make(map[string]tftypes.Value, len(v.Fields))
		for name, field := range v.Fields {
			fields[name] = itemToTerraform(a, collection.ElementType, field)
		}
		return tftypes.NewValue(a.Type, fields)
	}
	items := make([]tftypes.Value, len(v.Items))
	for i, item := range v.Items {
		items[i] = itemToTerraform(a, itemType, item)
	}
	return tftypes.NewValue(a.Type, items)
}

func itemToTerraform(a *table.Attribute, itemType tftypes.Type, item value.Value) tftypes.Value {
	switch {
	case item.IsUnknown():
		return tftypes.NewValue(itemType, tftypes.UnknownValue)
	case item.IsNull():
		return tftypes.NewValue(itemType, nil)
	case a.Kind == table.Text:
		return tftypes.NewValue(itemType, item.Text)
	case a.Kind == table.Bool:
		return tftypes.NewValue(itemType, item.Bool)
	case a.Kind == table.Number:
		return tftypes.NewValue(itemType, item.Number)
	}
	fields := make(map[string]tftypes.Value, len(a.Children))
	for _, child := range a.Children {
		fields[child.Name] = toTerraform(child, item.Fields[child.Name])
	}
	return tftypes.NewValue(itemType, fields)
}
