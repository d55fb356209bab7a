package aws

import "slices"

// nonZero leaves an unset value out of a request.
func nonZero[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// from returns the zero value for a field that an answer left out.
func from[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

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

func without(items, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return slices.Contains(unwanted, item) })
}

func firstOf[T any](items []T) (item T) {
	if len(items) > 0 {
		item = items[0]
	}
	return item
}

func sameSet(a, b []string) bool { return len(without(a, b)) == 0 && len(without(b, a)) == 0 }

// ifChanged returns the zero value, which a request leaves out, for no change.
func ifChanged[T comparable](old, wanted T) (changed T) {
	if old != wanted {
		changed = wanted
	}
	return changed
}
