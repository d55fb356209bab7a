package instance

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci"
)

const (
	defaultTagPrefix = "oracle-tags."
	longestTagKey    = 100
	longestTagValue  = 256
)

// nested is the API's form of defined tags and security attributes.
type nested = map[string]map[string]any

// tags are the labels that an instance and its VNIC both have.
type tags struct {
	DefinedTags        map[string]string `tf:"defined_tags"`
	FreeformTags       map[string]string `tf:"freeform_tags"`
	SecurityAttributes map[string]string `tf:"security_attributes"`
}

func tagRows(label, secure *instanceStep, of func(*instance) tags) []instanceRow {
	// OCI ignores the case of these keys. A plan takes the new spelling, as a sensitive mark goes by key.
	respellsDefined := func(c change) bool { return sameButForKeyCase(of(c.Old).DefinedTags, of(c.New).DefinedTags) }
	respellsSecurity := func(c change) bool {
		return sameButForKeyCase(of(c.Old).SecurityAttributes, of(c.New).SecurityAttributes)
	}
	return t.Rows(
		t.Map("defined_tags", "Tags of a namespace, keyed `Namespace.key` in any case. "+
			"`Oracle-Tags.*` and the provider's `ignore_defined_tags` stay unless they are named here.").
			Optional().Computed().Shared().ClearedBy(engine.EmptyValue).MaxLength(longestTagValue).Checked(keysLike("Namespace.key")).
			KeepsEntries(keepsTag).SameIf(sameDefinedTags).StateOnlyIf(respellsDefined).Updates(label),
		t.Map("freeform_tags", "Tags without a namespace.").
			Optional().Computed().Shared().ClearedBy(engine.EmptyValueOrRemoval).MaxLength(longestTagValue).Checked(shortKeys).Updates(label),
		t.Map("security_attributes", "Labels for zero trust packet routing, keyed `Namespace.key.value` and `Namespace.key.mode`.").
			Optional().Computed().Shared().ClearedBy(engine.EmptyValue).Checked(keysLike("Namespace.key.value")).StateOnlyIf(respellsSecurity).Updates(secure),
	)
}

// tagsOf describes an object's labels, with each key as stored spells it.
func tagsOf(defined nested, freeform map[string]string, security nested, stored tags) tags {
	return tags{spelledAs(stored.DefinedTags, flatten(defined)), freeform, spelledAs(stored.SecurityAttributes, flatten(security))}
}

func spelledAs(stored, live map[string]string) map[string]string {
	spellings := map[string]string{}
	for key := range stored {
		spellings[strings.ToLower(key)] = key
	}
	spelled := make(map[string]string, len(live))
	for key, entry := range live {
		spelled[cmp.Or(spellings[strings.ToLower(key)], key)] = entry
	}
	return spelled
}

// mergedNested is oci.MergedMap for keys in any case, in the API's form.
func mergedNested(old, wanted map[string]string, live nested) nested {
	old = spelledAs(wanted, old)
	if live == nil {
		return nest(oci.MergedMap(old, wanted, nil))
	}
	return nest(oci.MergedMap(old, wanted, spelledAs(wanted, spelledAs(old, flatten(live)))))
}

func keysLike(form string) func(*configPhase) error {
	return func(config *configPhase) error {
		_, entries := engine.Values[map[string]string](config)
		for key := range entries {
			if parts := strings.Split(key, "."); len(parts) != strings.Count(form, ".")+1 || slices.Contains(parts, "") {
				return fmt.Errorf("has a key of another form; write each as %s", form)
			}
		}
		if len(lowerKeys(entries)) < len(entries) {
			return fmt.Errorf("has two keys that differ only in case; keep one %s", form)
		}
		return nil
	}
}

func shortKeys(config *configPhase) error {
	_, entries := engine.Values[map[string]string](config)
	for key := range entries {
		if length := utf8.RuneCountInString(key); length == 0 || length > longestTagKey {
			return fmt.Errorf("has a key that is empty or too long; give each 1 to %d characters", longestTagKey)
		}
	}
	return nil
}

// keepsTag reports whether a defined tag stays although the wanted keys lack it.
func keepsTag(c *oci.Client, key string, wanted []string) bool {
	same := func(other string) bool { return strings.EqualFold(key, other) }
	protected := strings.HasPrefix(strings.ToLower(key), defaultTagPrefix) || slices.ContainsFunc(c.IgnoredTags, same)
	return protected && !slices.ContainsFunc(wanted, same)
}

// sameDefinedTags overlooks the tags that stay.
func sameDefinedTags(c *comparison) bool {
	actual, wanted := engine.Values[map[string]string](c)
	keys := slices.Collect(maps.Keys(wanted))
	maps.DeleteFunc(actual, func(key, _ string) bool { return keepsTag(c.Client, key, keys) })
	return maps.Equal(actual, wanted)
}

func sameButForKeyCase(a, b map[string]string) bool { return maps.Equal(lowerKeys(a), lowerKeys(b)) }

func lowerKeys(entries map[string]string) map[string]string {
	lowered := make(map[string]string, len(entries))
	for key, entry := range entries {
		lowered[strings.ToLower(key)] = entry
	}
	return lowered
}

// nest turns Namespace.key, or Namespace.key.field, into the API's form.
func nest(flat map[string]string) nested {
	if flat == nil {
		return nil
	}
	namespaces := nested{}
	for dotted, entry := range flat {
		namespace, key, _ := strings.Cut(dotted, ".")
		if namespaces[namespace] == nil {
			namespaces[namespace] = map[string]any{}
		}
		key, field, hasField := strings.Cut(key, ".")
		if !hasField {
			namespaces[namespace][key] = entry
			continue
		}
		fields, ok := namespaces[namespace][key].(map[string]string)
		if !ok {
			fields = map[string]string{}
		}
		fields[field], namespaces[namespace][key] = entry, fields
	}
	return namespaces
}

// flatten is the reverse of nest.
func flatten(namespaces nested) map[string]string {
	flat := map[string]string{}
	var add func(prefix string, entries map[string]any)
	add = func(prefix string, entries map[string]any) {
		for key, entry := range entries {
			if fields, ok := entry.(map[string]any); ok {
				add(prefix+"."+key, fields)
			} else {
				flat[prefix+"."+key] = asText(entry)
			}
		}
	}
	for namespace, entries := range namespaces {
		add(namespace, entries)
	}
	return flat
}

// asText returns a decoded JSON string as it is, and any other value as JSON.
func asText(decoded any) string {
	if text, ok := decoded.(string); ok {
		return text
	}
	encoded, _ := json.Marshal(decoded) // What was decoded can be encoded.
	return string(encoded)
}
