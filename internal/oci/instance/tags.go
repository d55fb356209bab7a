package instance

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci"
)

const (
	defaultTagPrefix = "oracle-tags."
	longestTagKey    = 100
	longestTagValue  = 256
	// mergePatience is how long others may keep changing an object under a merge.
	mergePatience = time.Minute
)

// nested is the API's form of defined tags and security attributes.
type nested = map[string]map[string]any

// tags are the labels that an instance and its VNIC both have.
type tags struct {
	DefinedTags        map[string]string `tf:"defined_tags"`
	FreeformTags       map[string]string `tf:"freeform_tags"`
	SecurityAttributes map[string]string `tf:"security_attributes"`
}

func tagRows(label, secure *instanceStep) []instanceRow {
	return t.Rows(
		t.Map("defined_tags", "Tags of a namespace, keyed `Namespace.key` in any case. "+
			"`Oracle-Tags.*` and the provider's `ignore_defined_tags` stay unless they are named here.").
			Optional().Computed().ClearedBy(engine.EmptyValue).MaxLength(longestTagValue).Checked(keysLike("Namespace.key")).
			KeepsEntries(keepsTag).SameIf(sameDefinedTags).Updates(label),
		t.Map("freeform_tags", "Tags without a namespace.").
			Optional().Computed().ClearedBy(engine.EmptyValueOrRemoval).MaxLength(longestTagValue).Checked(shortKeys).Updates(label),
		t.Map("security_attributes", "Labels for zero trust packet routing, keyed `Namespace.key.value` and `Namespace.key.mode`.").
			Optional().Computed().ClearedBy(engine.EmptyValue).Checked(keysLike("Namespace.key.value")).SameIf(sameByValues(sameButForKeyCase)).Updates(secure),
	)
}

func keysLike(form string) func(*configPhase) error {
	return func(config *configPhase) error {
		_, entries := engine.Values[map[string]string](config)
		for key := range entries {
			if parts := strings.Split(key, "."); len(parts) != strings.Count(form, ".")+1 || slices.Contains(parts, "") {
				return fmt.Errorf("has the key %q; write it as %s", key, form)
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
			return fmt.Errorf("has the key %q; give it 1 to %d characters", key, longestTagKey)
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

// withKeptTags returns the wanted defined tags and those of live that stay.
func withKeptTags(c *oci.Client, wanted, live map[string]string) map[string]string {
	merged, keys := map[string]string{}, slices.Collect(maps.Keys(wanted))
	maps.Copy(merged, wanted)
	for key, tag := range live {
		if keepsTag(c, key, keys) {
			merged[key] = tag
		}
	}
	return merged
}

func sameDefinedTags(c *comparison) bool {
	live, wanted := engine.Values[map[string]string](c)
	live, wanted = lowerKeys(live), lowerKeys(withKeptTags(c.Client, wanted, live))
	if c.During == engine.AfterCreate {
		// Any tag default is welcome at launch. The next plan shows one that is not ignored.
		maps.DeleteFunc(live, func(key, _ string) bool { _, ok := wanted[key]; return !ok })
	}
	return maps.Equal(live, wanted)
}

func sameButForKeyCase(a, b map[string]string) bool { return maps.Equal(lowerKeys(a), lowerKeys(b)) }

func lowerKeys(entries map[string]string) map[string]string {
	lowered := make(map[string]string, len(entries))
	for key, entry := range entries {
		lowered[strings.ToLower(key)] = entry
	}
	return lowered
}

// retryIfModified repeats a read and the write that depends on it, for as long as the
// write finds that the object has changed since.
func retryIfModified(ctx context.Context, readAndWrite func(context.Context) error) error {
	return wait.AtMost(ctx, mergePatience, "others to stop changing the object", func(ctx context.Context) (string, error) {
		err := readAndWrite(ctx)
		if cloudapi.HasStatus(err, http.StatusPreconditionFailed) {
			return err.Error(), nil
		}
		return wait.Done, err
	})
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

// changedMap returns nil, which leaves a map alone, or else all of the wanted one.
func changedMap(old, wanted map[string]string) map[string]string {
	if maps.Equal(old, wanted) {
		return nil
	}
	whole := map[string]string{}
	maps.Copy(whole, wanted)
	return whole
}
