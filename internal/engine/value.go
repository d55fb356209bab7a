package engine

import (
	"maps"
	"math/big"
	"slices"
	"strconv"
)

type valueState int

const (
	null valueState = iota
	known
	// unknownInput is a configured value that another resource has yet to give.
	unknownInput
	// unknownOutput is a value that the cloud will choose. It is not a change.
	unknownOutput
)

// value is an attribute's value in a configuration, a plan or a state. The zero
// value is null. Blocks are items, whose fields are the rows' values.
type value struct {
	state  valueState
	text   string
	flag   bool
	number *big.Float
	items  []value
	fields map[string]value
	// configured marks, in a plan, a value that the configuration sets.
	configured bool
}

func itemsValue(items []value) value { return value{state: known, items: items} }

func fieldsValue(fields map[string]value) value { return value{state: known, fields: fields} }

func (v value) isUnknown() bool { return v.state == unknownInput || v.state == unknownOutput }

// isZero reports whether v is null, "", false, 0 or empty.
func (v value) isZero() bool {
	return !v.isUnknown() && v.text == "" && !v.flag && v.float() == 0 && len(v.items) == 0 && len(v.fields) == 0
}

func (v value) float() float64 {
	if v.number == nil {
		return 0
	}
	f, _ := v.number.Float64()
	return f
}

// contains reports whether v, or anything in it, is in the given state.
func (v value) contains(state valueState) bool {
	return v.state == state || slices.ContainsFunc(v.parts(), func(part value) bool { return part.contains(state) })
}

// parts returns the items of a list or the fields of a map.
func (v value) parts() []value {
	if v.fields == nil {
		return v.items
	}
	return slices.Collect(maps.Values(v.fields))
}

// identical reports whether Terraform would see no difference.
func (v value) identical(other value) bool {
	return v.state == other.state && v.text == other.text && v.flag == other.flag && v.float() == other.float() &&
		slices.EqualFunc(v.items, other.items, value.identical) &&
		maps.EqualFunc(v.fields, other.fields, value.identical)
}

// scalarText words a string or a number, for a message or a key.
func (v value) scalarText() string {
	if v.number != nil {
		return strconv.FormatFloat(v.float(), 'f', -1, 64)
	}
	return v.text
}
