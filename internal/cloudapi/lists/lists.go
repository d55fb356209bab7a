// Package lists converts and searches the slices of the SDKs' requests and answers.
package lists

import (
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

// Map converts each item. It returns nil for none, which an SDK leaves out of a request.
func Map[A, B any](items []A, convert func(A) B) []B {
	var converted []B
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// Find returns the first item that is wanted, or the zero value.
func Find[T any](items []T, wanted func(T) bool) (item T, ok bool) {
	if i := slices.IndexFunc(items, wanted); i >= 0 {
		return items[i], true
	}
	return item, false
}

// First returns the first item, or the zero value.
func First[T any](items []T) (item T) {
	if len(items) > 0 {
		item = items[0]
	}
	return item
}

// SameSet reports whether two lists have the same items, in any order.
func SameSet(a, b []string) bool {
	return len(values.Without(a, b)) == 0 && len(values.Without(b, a)) == 0
}
