package ocisim

import (
	"cmp"
	"strings"
	"time"
)

// Tags are the labels that instances and VNICs share.
type Tags struct {
	Defined            map[string]map[string]string            `json:"definedTags"`
	Freeform           map[string]string                       `json:"freeformTags"`
	SecurityAttributes map[string]map[string]SecurityAttribute `json:"securityAttributes"`
}

// SecurityAttribute is a label for zero trust packet routing.
type SecurityAttribute struct {
	Value string `json:"value"`
	Mode  string `json:"mode"`
}

const (
	longestTagKey   = 100
	longestTagValue = 256
)

func (t Tags) check() *refusal {
	refused := checkTags(t.Freeform)
	for _, tags := range t.Defined {
		refused = cmp.Or(refused, checkTags(tags))
	}
	for _, attributes := range t.SecurityAttributes {
		for key, attribute := range attributes {
			refused = cmp.Or(refused, unless(attribute.Value != "" && attribute.Mode != "", invalid("Security attribute %s needs a value and a mode", key)))
		}
	}
	return refused
}

func checkTags(tags map[string]string) *refusal {
	for key, value := range tags {
		if key == "" || len(key) > longestTagKey || strings.ContainsAny(key, ". ") || len([]rune(value)) > longestTagValue {
			return invalid("Invalid tags: %s", key)
		}
	}
	return nil
}

// update replaces each map that was sent.
func (t *Tags) update(sent Tags) {
	if sent.Defined != nil {
		t.Defined = map[string]map[string]string{}
		for namespace, tags := range sent.Defined {
			for key, value := range tags {
				t.define(namespace, key, value)
			}
		}
	}
	if sent.Freeform != nil {
		t.Freeform = sent.Freeform
	}
	if sent.SecurityAttributes != nil {
		t.SecurityAttributes = sent.SecurityAttributes
	}
}

func (t *Tags) define(namespace, key, value string) {
	namespace = spelled(namespace, "Operations", "Oracle-Tags")
	if t.Defined[namespace] == nil {
		t.Defined[namespace] = map[string]string{}
	}
	t.Defined[namespace][spelled(key, "Team", "CostCenter", "CreatedBy", "CreatedOn")] = value
}

// newTags adds the tenancy's tag defaults to the tags of a new object.
func newTags(sent Tags, created time.Time) Tags {
	tags := Tags{map[string]map[string]string{}, map[string]string{}, map[string]map[string]SecurityAttribute{}}
	tags.update(sent)
	for key, value := range map[string]string{"CreatedBy": "default/tester", "CreatedOn": created.Format("2006-01-02T15:04:05.000Z")} {
		tags.define("Oracle-Tags", key, cmp.Or(tags.Defined["Oracle-Tags"][key], value))
	}
	return tags
}

// spelled returns the cloud's own spelling of a name that it matches without case.
func spelled(name string, spellings ...string) string {
	for _, spelling := range spellings {
		if strings.EqualFold(name, spelling) {
			return spelling
		}
	}
	return name
}
