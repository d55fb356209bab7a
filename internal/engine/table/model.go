package table

import (
	"math/big"
	"reflect"
	"strconv"

	"golang.org/x/text/unicode/norm"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// unknownText stands for an unknown element of a list or map in a model, so
// that a rule which compares it with a stored one sees a change.
const unknownText = "\x00(known after apply)"

// ItemType returns the Go type of one of the attribute's values.
func (a *Attribute) ItemType() reflect.Type {
	switch a.goType.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return a.goType.Elem()
	default:
		return a.goType
	}
}

// Decode returns v as the type of the attribute's field.
func (a *Attribute) Decode(v value.Value) reflect.Value {
	out := reflect.New(a.goType).Elem()
	if v = a.OrDefault(v); !v.IsKnown() {
		return out
	}
	switch {
	case a.Single:
		if len(v.Items) > 0 {
			out.Set(a.DecodeItem(v.Items[0]).Addr())
		}
	case a.Shape == One && a.goType.Kind() == reflect.Pointer:
		out.Set(a.DecodeItem(v).Addr())
	case a.Shape == One:
		return a.DecodeItem(v)
	case a.Shape == Map:
		for key, field := range v.Fields {
			if out.IsNil() {
				out.Set(reflect.MakeMap(a.goType))
			}
			if !field.IsNull() {
				out.SetMapIndex(reflect.ValueOf(key), a.DecodeItem(field))
			}
		}
	default:
		for _, item := range v.Items {
			out.Set(reflect.Append(out, a.DecodeItem(item)))
		}
	}
	return out
}

// DecodeItem returns one of the attribute's values as its ItemType.
func (a *Attribute) DecodeItem(item value.Value) reflect.Value {
	out := reflect.New(a.ItemType()).Elem()
	switch {
	case a.Kind == Object:
		for _, child := range a.Children {
			if child.field != nil {
				out.FieldByIndex(child.field).Set(child.Decode(item.Fields[child.Name]))
			}
		}
	case a.Kind == Text && item.IsUnknown():
		out.SetString(unknownText)
	case a.Kind == Text:
		out.SetString(item.Text)
	case a.Kind == Bool:
		out.SetBool(item.Bool)
	case out.CanInt():
		out.SetInt(int64(item.Float()))
	default:
		out.SetFloat(item.Float())
	}
	return out
}

// Encode is the reverse of Decode. Only a nil pointer to a scalar becomes null.
func (a *Attribute) Encode(in reflect.Value) value.Value {
	switch {
	case a.Single && in.IsNil():
		return value.OfItems(nil)
	case a.Single:
		return value.OfItems([]value.Value{a.encodeItem(in.Elem())})
	case a.Shape == One && in.Kind() == reflect.Pointer && in.IsNil():
		return value.Value{}
	case a.Shape == One:
		return a.encodeItem(reflect.Indirect(in))
	case a.Shape == Map:
		fields := make(map[string]value.Value, in.Len())
		for key, field := range in.Seq2() {
			fields[norm.NFC.String(key.String())] = a.encodeItem(field)
		}
		return value.OfFields(fields)
	}
	items := make([]value.Value, in.Len())
	for i := range items {
		items[i] = a.encodeItem(in.Index(i))
	}
	return value.OfItems(items)
}

func (a *Attribute) encodeItem(in reflect.Value) value.Value {
	switch {
	case a.Kind == Object:
		fields := make(map[string]value.Value, len(a.Children))
		for _, child := range a.Children {
			if child.field != nil {
				fields[child.Name] = child.Encode(in.FieldByIndex(child.field))
			}
		}
		return value.OfFields(fields)
	case a.Kind == Text:
		// Terraform holds all text in this normal form.
		return value.Value{State: value.Known, Text: norm.NFC.String(in.String())}
	case a.Kind == Bool:
		return value.Value{State: value.Known, Bool: in.Bool()}
	case in.CanInt():
		return value.Value{State: value.Known, Number: new(big.Float).SetInt64(in.Int())}
	}
	// Going through the shortest decimal keeps a float32's 4.1 from growing digits.
	shortest, _ := strconv.ParseFloat(strconv.FormatFloat(in.Float(), 'g', -1, in.Type().Bits()), 64)
	return value.Value{State: value.Known, Number: big.NewFloat(shortest)}
}

// Zero returns "", false, 0 or an empty collection.
func (a *Attribute) Zero() value.Value {
	if a.TellsNullFromZero() {
		return a.encodeItem(reflect.Zero(a.goType.Elem()))
	}
	return a.Encode(reflect.Zero(a.goType))
}
