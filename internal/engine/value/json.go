package value

import (
	"bytes"
	"encoding/json"
	"math/big"
)

// MarshalJSON gives the form that private state holds, so it must not change.
// What is unknown becomes null. A value knows no type, so false becomes "",
// which compares alike.
func (v Value) MarshalJSON() ([]byte, error) {
	switch {
	case !v.IsKnown():
		return []byte("null"), nil
	case v.Number != nil:
		return []byte(v.Number.Text('f', -1)), nil
	case v.Bool:
		return []byte("true"), nil
	case v.Fields != nil:
		return json.Marshal(v.Fields)
	case v.Items != nil:
		return json.Marshal(v.Items)
	}
	return json.Marshal(v.Text)
}

// UnmarshalJSON is the reverse of MarshalJSON.
func (v *Value) UnmarshalJSON(encoded []byte) error {
	*v = Value{State: Known}
	switch bytes.TrimSpace(encoded)[0] {
	case 'n':
		v.State = Null
		return nil
	case 't', 'f':
		return json.Unmarshal(encoded, &v.Bool)
	case '{':
		return json.Unmarshal(encoded, &v.Fields)
	case '[':
		return json.Unmarshal(encoded, &v.Items)
	case '"':
		return json.Unmarshal(encoded, &v.Text)
	}
	v.Number = new(big.Float)
	return v.Number.UnmarshalText(encoded)
}
