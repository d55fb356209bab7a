package aws

import (
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

// each returns nil for no items, which the SDK leaves out of a request.
func each[A, B any](items []A, convert func(A) B) []B {
	var converted []B
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// find returns the zero value if no item is wanted.
func find[T any](items []T, wanted func(T) bool) (item T, ok bool) {
	if i := slices.IndexFunc(items, wanted); i >= 0 {
		return items[i], true
	}
	return item, false
}

func firstOf[T any](items []T) (item T) {
	if len(items) > 0 {
		item = items[0]
	}
	return item
}

func sameSet(a, b []string) bool {
	return len(values.Without(a, b)) == 0 && len(values.Without(b, a)) == 0
}
