package orchestration

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/opc"
)

// attributes is the free-form JSON object that an instance gets at launch.
type attributes map[string]any

// ownerKey names the orchestration. Only a live instance's attributes have it.
const ownerKey = "nimbula_orchestration"

// addedKeys are those that the service adds to a template's attributes.
var addedKeys = []string{ownerKey, "dns", "network", "oracle_metadata", "sshkeys"}

// UnmarshalJSON keeps every digit of a number.
func (a *attributes) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode((*map[string]any)(a))
}

// parseAttributes returns nil for what is not a JSON object.
func parseAttributes(text string) attributes {
	var parsed attributes
	if json.Unmarshal([]byte(text), &parsed) != nil {
		return nil
	}
	return parsed
}

// String is compact JSON with sorted keys, or "" if there is nothing.
func (a attributes) String() string {
	if len(a) == 0 {
		return ""
	}
	text, _ := json.Marshal(a) // It came from JSON.
	return string(text)
}

func (a attributes) owner() opc.QualifiedName {
	name, _ := a[ownerKey].(string)
	return opc.QualifiedName(name)
}

// configured leaves out the service's keys where upstream stored the live attributes.
func (a attributes) configured() attributes {
	if a.owner() == "" {
		return a
	}
	own := maps.Clone(a)
	maps.DeleteFunc(own, func(key string, _ any) bool { return slices.Contains(addedKeys, key) })
	return own
}

// without drops the keys that were configured: their values may be secret, and
// Terraform marks only the argument.
func (a attributes) without(configured ...attributes) attributes {
	rest := maps.Clone(a)
	for _, keys := range configured {
		for key := range keys {
			delete(rest, key)
		}
	}
	return rest
}

// checkAttributes does not say what is wrong, as user data can hold secrets.
func checkAttributes(text string) error {
	if parseAttributes(text) == nil {
		return errors.New("must be a JSON object; build it with jsonencode({ ... })")
	}
	return nil
}

// sameAttributes ignores layout. Where instance_attributes is unset, upstream
// stores the live attributes in it, and then the added keys do not count.
func sameAttributes(a, b string) bool {
	x, y := parseAttributes(a), parseAttributes(b)
	if x.owner() != "" || y.owner() != "" {
		for _, key := range addedKeys {
			delete(x, key)
			delete(y, key)
		}
	}
	return x.String() == y.String()
}
