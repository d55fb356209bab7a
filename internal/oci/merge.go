package oci

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
)

// OCI takes maps and lists whole. So a write reads the object, makes the plan's
// edit to what it finds, and names that read's etag.

// mergePatience is how long others may keep changing an object under a merge.
const mergePatience = time.Minute

// RetryIfModified repeats a read and the write that depends on it, for as long as the
// write finds that the object has changed since.
func RetryIfModified(ctx context.Context, readAndWrite func(context.Context) error) error {
	var last error
	gaveUp := wait.AtMost(ctx, mergePatience, "others to stop changing the object", func(ctx context.Context) (string, error) {
		if last = readAndWrite(ctx); cloudapi.HasStatus(last, http.StatusPreconditionFailed) {
			return last.Error(), nil
		}
		return wait.Done, nil
	})
	return cmp.Or(gaveUp, last)
}

// Merged returns the wanted value if the plan changes it, and otherwise the live one.
func Merged[T comparable](old, wanted, live T) T {
	if old == wanted {
		return live
	}
	return wanted
}

// MergedMap makes the edit from old to wanted in a copy of live. If there is no
// edit it returns nil, which a write leaves out. A nil live was not reported.
func MergedMap(old, wanted, live map[string]string) map[string]string {
	if maps.Equal(old, wanted) {
		return nil
	}
	if live == nil {
		live = old
	}
	merged := map[string]string{}
	maps.Copy(merged, live)
	for key := range old {
		if _, stays := wanted[key]; !stays {
			delete(merged, key)
		}
	}
	for key, entry := range wanted {
		if was, had := old[key]; !had || was != entry {
			merged[key] = entry
		}
	}
	return merged
}

// MergedList is MergedMap for items that have a key, and is never nil. The wanted
// items keep their order, and those that only live has follow.
func MergedList[T comparable](old, wanted, live []T, key func(T) string) []T {
	find := func(items []T, like T) int {
		return slices.IndexFunc(items, func(item T) bool { return key(item) == key(like) })
	}
	merged := []T{}
	for _, item := range wanted {
		if !slices.Contains(old, item) {
			merged = append(merged, item)
		} else if i := find(live, item); i >= 0 {
			merged = append(merged, live[i])
		}
	}
	for _, item := range live {
		if find(old, item) < 0 && find(wanted, item) < 0 {
			merged = append(merged, item)
		}
	}
	return merged
}
