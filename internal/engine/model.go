package engine

import (
	"math/big"
	"reflect"
	"strconv"

	"golang.org/x/text/unicode/norm"
)

// unknownText stands for an unknown element of a list or map in a model, so
// that a rule which compares it with a stored one sees a change.
const unknownText = "\x00(known after apply)"

// decode returns v as the attribute's Go type.
func (a *attribute) decode(v value) reflect.Value {
	out := reflect.New(a.goType).Elem()
	if v = a.orDefault(v); v.state != known {
		return out
	}
	switch {
	case a.single:
		if len(v.items) > 0 {
			out.Set(a.decodeItem(v.items[0], a.goType.Elem()).Addr())
		}
	case a.shape == one && a.goType.Kind() == reflect.Pointer:
		out.Set(a.decodeItem(v, a.goType.Elem()).Addr())
	case a.shape == one:
		return a.decodeItem(v, a.goType)
	case a.shape == dictionary:
		for key, field := range v.fields {
			if out.IsNil() {
				out.Set(reflect.MakeMap(a.goType))
			}
			if field.state != null {
				out.SetMapIndex(reflect.ValueOf(key), a.decodeItem(field, a.goType.Elem()))
			}
		}
	default:
		for _, item := range v.items {
			out.Set(reflect.Append(out, a.decodeItem(item, a.goType.Elem())))
		}
	}
	return out
}

func (a *attribute) decodeItem(item value, itemType reflect.Type) reflect.Value {
	out := reflect.New(itemType).Elem()
	switch {
	case a.kind == object:
		for _, child := range a.children {
			if child.field != nil {
				out.FieldByIndex(child.field).Set(child.decode(item.fields[child.name]))
			}
		}
	case a.kind == text && item.isUnknown():
		out.SetString(unknownText)
	case a.kind == text:
		out.SetString(item.text)
	case a.kind == flag:
		out.SetBool(item.flag)
	case out.CanInt():
		out.SetInt(int64(item.float()))
	default:
		out.SetFloat(item.float())
	}
	return out
}

// encode is the reverse of decode. Only a nil pointer to a scalar becomes null.
func (a *attribute) encode(in reflect.Value) value {
	switch {
	case a.single && in.IsNil():
		return itemsValue(nil)
	case a.single:
		return itemsValue([]value{a.encodeItem(in.Elem())})
	case a.shape == one && in.Kind() == reflect.Pointer && in.IsNil():
		return value{}
	case a.shape == one:
		return a.encodeItem(reflect.Indirect(in))
	case a.shape == dictionary:
		fields := make(map[string]value, in.Len())
		for key, field := range in.Seq2() {
			fields[norm.NFC.String(key.String())] = a.encodeItem(field)
		}
		return fieldsValue(fields)
	}
	items := make([]value, in.Len())
	for i := range items {
		items[i] = a.encodeItem(in.Index(i))
	}
	return itemsValue(items)
}

func (a *attribute) encodeItem(in reflect.Value) value {
	switch {
	case a.kind == object:
		fields := make(map[string]value, len(a.children))
		for _, child := range a.children {
			if child.field != nil {
				fields[child.name] = child.encode(in.FieldByIndex(child.field))
			}
		}
		return fieldsValue(fields)
	case a.kind == text:
		// Terraform holds all text in this normal form.
		return value{state: known, text: norm.NFC.String(in.String())}
	case a.kind == flag:
		return value{state: known, flag: in.Bool()}
	case in.CanInt():
		return value{state: known, number: new(big.Float).SetInt64(in.Int())}
	}
	// Going through the shortest decimal keeps a float32's 4.1 from growing digits.
	shortest, _ := strconv.ParseFloat(strconv.FormatFloat(in.Float(), 'g', -1, in.Type().Bits()), 64)
	return value{state: known, number: big.NewFloat(shortest)}
}

// zero returns "", false, 0 or an empty collection.
func (a *attribute) zero() value {
	if a.tellsNullFromZero() {
		return a.encodeItem(reflect.Zero(a.goType.Elem()))
	}
	return a.encode(reflect.Zero(a.goType))
}
