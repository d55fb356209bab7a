package instance

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

const (
	largestMetadata      = 32000
	whenLaunchKeysChange = "`user_data` or `ssh_authorized_keys` is added, changed or removed"
)

var launchKeys = []string{"user_data", "ssh_authorized_keys"}

func metadataRows() []instanceRow {
	return t.Rows(
		t.Map("metadata", "Text that the instance can read, such as `user_data` and `ssh_authorized_keys`. "+
			"For those two, empty is the same as absent. With `extended_metadata`, at most 32,000 bytes.").
			Optional().Computed().ClearedBy(engine.EmptyValueOrRemoval).Checked(metadataFits, "extended_metadata").SameIf(sameByValues(sameMetadata)).
			ReplacesIf(whenLaunchKeysChange, byValues(launchValuesChange)).Updates(editInstance),
		t.Map("extended_metadata", "Like `metadata`, but a value that is valid JSON is sent and compared as JSON.").
			Optional().Computed().ClearedBy(engine.EmptyValue).SameText(sameJSON).
			ReplacesIf(whenLaunchKeysChange, byValues(launchKeysChange)).Updates(editInstance),
	)
}

func launchKeysChange(old, wanted map[string]string) bool {
	return slices.ContainsFunc(launchKeys, func(key string) bool {
		was, had := old[key]
		is, has := wanted[key]
		return had != has || was != is
	})
}

// launchValuesChange is launchKeysChange, but takes an empty value for an absent one.
func launchValuesChange(old, wanted map[string]string) bool {
	return slices.ContainsFunc(launchKeys, func(key string) bool { return old[key] != wanted[key] })
}

func sameMetadata(a, b map[string]string) bool { return maps.Equal(a, withEmptyLaunchKeysOf(a, b)) }

// withEmptyLaunchKeysOf returns wanted with just the empty launch keys that live
// has, since an update can neither add nor remove one.
func withEmptyLaunchKeysOf(live, wanted map[string]string) map[string]string {
	merged := map[string]string{}
	maps.Copy(merged, wanted)
	for _, key := range launchKeys {
		if merged[key] != "" {
			continue
		}
		delete(merged, key)
		if text, has := live[key]; has && text == "" {
			merged[key] = ""
		}
	}
	return merged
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
