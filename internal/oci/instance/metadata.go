package instance

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci"
)

const (
	largestMetadata      = 32000
	whenLaunchKeysChange = "`user_data` or `ssh_authorized_keys` is added, changed or removed"
)

var (
	launchKeys = []string{"user_data", "ssh_authorized_keys"}

	metadataPath         = t.Path("metadata")
	extendedMetadataPath = t.Path("extended_metadata")
)

func metadataRows() []instanceRow {
	return t.Rows(
		t.Map("metadata", "Text that the instance can read, such as `user_data` and `ssh_authorized_keys`. "+
			"For those two, empty is the same as absent. With `extended_metadata`, at most 32,000 bytes.").
			Optional().Computed().Shared().EmptyIsReported().ClearedBy(engine.EmptyValueOrRemoval).Checked(metadataFits, "extended_metadata").
			SameIf(sameByValues(sameMetadata)).
			ReplacesIf(whenLaunchKeysChange, byValues(launchValuesChange)).Updates(editInstance),
		t.Map("extended_metadata", "Like `metadata`, but a value that is valid JSON is sent and compared as JSON.").
			Optional().Computed().Shared().EmptyIsReported().ClearedBy(engine.EmptyValue).SameText(sameJSON).
			ReplacesIf(whenLaunchKeysChange, byValues(launchKeysChange)).Updates(editInstance),
	)
}

func launchKeysChange(old, wanted map[string]string) bool {
	return slices.ContainsFunc(launchKeys, func(key string) bool {
		was, had := old[key]
		is, has := wanted[key]
		return had != has || !sameJSON(was, is)
	})
}

// launchValuesChange is launchKeysChange, but takes an empty value for an absent one.
func launchValuesChange(old, wanted map[string]string) bool {
	return slices.ContainsFunc(launchKeys, func(key string) bool { return old[key] != wanted[key] })
}

func sameMetadata(a, b map[string]string) bool {
	isEmptyLaunchKey := func(key, text string) bool { return text == "" && slices.Contains(launchKeys, key) }
	maps.DeleteFunc(a, isEmptyLaunchKey)
	maps.DeleteFunc(b, isEmptyLaunchKey)
	return maps.Equal(a, b)
}

// withStoredLaunchKeys adds the launch keys that an answer lacks. Nothing can remove
// one, so that is no cause for a replacement.
func withStoredLaunchKeys(read *readPhase, path instancePath, stored, live map[string]string) map[string]string {
	if read.During == engine.AfterCreate {
		return live
	}
	whole := map[string]string{}
	maps.Copy(whole, live)
	for _, key := range launchKeys {
		if _, has := live[key]; !has && stored[key] != "" {
			whole[key] = stored[key]
			read.Warn("the cloud does not report "+key+" in "+path.String(),
				"It cannot be removed after a launch, so the stored value stays. Check the instance. If it really lacks it, only a new instance can get it.")
		}
	}
	return whole
}

// mergedMetadata repeats the live launch keys, since an update can neither add nor remove one.
func mergedMetadata(old, wanted, live map[string]string) map[string]string {
	merged := oci.MergedMap(old, wanted, live)
	if merged == nil || live == nil {
		return merged
	}
	for _, key := range launchKeys {
		delete(merged, key)
		if text, has := live[key]; has {
			merged[key] = text
		}
	}
	return merged
}

// mergedExtendedMetadata sends a live string as a string, even if it looks like JSON.
// For other values it prefers the stored text, as the SDK rounds long numbers.
func mergedExtendedMetadata(old, wanted map[string]string, live map[string]any) map[string]any {
	if live == nil {
		return extendedMetadata(oci.MergedMap(old, wanted, nil))
	}
	texts := map[string]string{}
	for key, decoded := range live {
		encoded, _ := json.Marshal(decoded) // What was decoded can be encoded.
		texts[key] = string(encoded)
		if _, isString := decoded.(string); !isString && sameJSON(old[key], texts[key]) {
			texts[key] = old[key]
		}
	}
	return extendedMetadata(mergedMetadata(old, wanted, texts))
}

func metadataFits(config *configPhase) error {
	size := 0
	for key, text := range config.Model.Metadata {
		size += len(key) + len(text)
	}
	for key, decoded := range extendedMetadata(config.Model.ExtendedMetadata) {
		size += len(key) + len(asText(decoded))
	}
	if size > largestMetadata {
		return fmt.Errorf("and extended_metadata hold %d bytes; shorten them to %d", size, largestMetadata)
	}
	return nil
}

// extendedMetadata decodes the values that are JSON.
func extendedMetadata(entries map[string]string) map[string]any {
	if entries == nil {
		return nil
	}
	decoded := make(map[string]any, len(entries))
	for key, text := range entries {
		var entry any
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		if !json.Valid([]byte(text)) || decoder.Decode(&entry) != nil {
			entry = text
		}
		decoded[key] = entry
	}
	return decoded
}

func sameJSON(a, b string) bool { return reflect.DeepEqual(meaning(a), meaning(b)) }

// meaning decodes text for as long as it is JSON, since a JSON string comes back
// from the API without its quotes.
func meaning(text string) any {
	var decoded any
	if json.Unmarshal([]byte(text), &decoded) != nil {
		return text
	}
	if inner, ok := decoded.(string); ok {
		return meaning(inner)
	}
	return decoded
}

// extendedMetadataOf keeps the stored layout of each value that means the same.
func extendedMetadataOf(live map[string]any, stored map[string]string) map[string]string {
	texts := map[string]string{}
	for key, decoded := range live {
		texts[key] = asText(decoded)
		if text, has := stored[key]; has && sameJSON(text, texts[key]) {
			texts[key] = text
		}
	}
	return texts
}
