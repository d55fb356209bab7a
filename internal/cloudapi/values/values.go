// Package values moves plain values into and out of the SDKs' optional fields,
// and compares small lists.
package values

import "slices"

// From returns the zero value for a field that an answer left out. Any may be,
// even one that the API calls required.
func From[T any](field *T) (value T) {
	if field != nil {
		value = *field
	}
	return value
}

// IfSet returns nil for the zero value, which leaves it out of a request.
func IfSet[T comparable](value T) *T {
	var zero T
	return IfChanged(zero, value)
}

// IfChanged returns nil for a value that is as it was.
func IfChanged[T comparable](old, wanted T) *T {
	if old == wanted {
		return nil
	}
	return &wanted
}

// ZeroIfSame is IfChanged for a field that is left out when it is zero.
func ZeroIfSame[T comparable](old, wanted T) T { return From(IfChanged(old, wanted)) }

// Without returns those of items that unwanted lacks.
func Without[T comparable](items, unwanted []T) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return slices.Contains(unwanted, item) })
}
