package engine

import (
	"context"
	"maps"
	"reflect"
	"slices"
)

// SameIf declares two spellings of a string to be one value. In a list, a set
// or a map it compares the elements.
func (r Row[M, C]) SameIf(same func(a, b string) bool) Row[M, C] {
	return r.with(func(a *attribute) { a.sameText = func(_ *run, x, y string) bool { return same(x, y) } })
}

// SameFor is SameIf for spellings that depend on the provider's settings.
func (r Row[M, C]) SameFor(same func(client C, a, b string) bool) Row[M, C] {
	return r.with(func(a *attribute) {
		a.sameText = func(r *run, x, y string) bool {
			client, connected := r.client.(C)
			return connected && same(client, x, y)
		}
	})
}

// SameWhen is for equal spellings that take more than the two values to see.
// The rule is asked, if the values are known and differ, whether the user's
// spelling in Op.New means what Op.Old holds. In a plan these are the
// configuration and the state; in a read, the state and the cloud's answer.
func (r Row[M, C]) SameWhen(rule Rule[M, C]) Row[M, C] {
	return r.with(func(a *attribute) { a.sameWhen = rule.erased() })
}

// KeepsEntries is for a map to which the cloud adds entries that an update leaves
// in place. The plan of a change keeps the stored entries that keep accepts, so
// that it shows no removal. A SameWhen rule must overlook them too.
func (r Row[M, C]) KeepsEntries(keep func(client C, key string, configured []string) bool) Row[M, C] {
	return r.with(func(a *attribute) {
		a.keeps = func(r *run, key string, configured []string) bool {
			client, connected := r.client.(C)
			return connected && keep(client, key, configured)
		}
	})
}

func (r *run) withKeptEntries(at *place) value {
	if at.attr.keeps == nil || at.new.state != known {
		return at.new
	}
	entries := map[string]value{}
	maps.Copy(entries, at.new.fields)
	configured := slices.Collect(maps.Keys(withoutNulls(entries)))
	for key, entry := range at.old.fields {
		if !slices.Contains(configured, key) && at.attr.keeps(r, key, configured) {
			entries[key] = entry
		}
	}
	return fieldsValue(entries)
}

// AnyOrder makes a new order of a list's elements no change.
func (r Row[M, C]) AnyOrder() Row[M, C] { return r.with(func(a *attribute) { a.anyOrder = true }) }

// sameness decides whether the two values at a place are one.
type sameness func(*place) bool

// asSpelled is the sameness of a plan and its state. It needs no rules, as the
// plan already holds the stored spelling of every value that is the same.
func asSpelled(at *place) bool {
	return at.attr.equal(at.old, at.new, func(a, b string) bool { return a == b })
}

// inMeaning is the sameness that knows the table's equal spellings.
func (r *run) inMeaning(ctx context.Context) sameness {
	return func(at *place) bool {
		if r.sameByValue(at) {
			return true
		}
		unknown := at.new.isUnknown() || at.new.contains(unknownInput)
		return at.attr.sameWhen != nil && !unknown && r.ask(ctx, at.attr.sameWhen, at)
	}
}

func (r *run) sameByValue(at *place) bool {
	return at.attr.equal(at.old, at.new, func(a, b string) bool {
		return a == b || at.attr.sameText != nil && at.attr.sameText(r, a, b)
	})
}

// equal compares two values of an attribute that is not a block.
func (a *attribute) equal(x, y value, sameText func(a, b string) bool) bool {
	x, y = a.orDefault(x), a.orDefault(y)
	sameItem := func(x, y value) bool {
		return !x.isUnknown() && !y.isUnknown() && x.flag == y.flag && a.sameNumber(x, y) && sameText(x.text, y.text)
	}
	switch {
	case x.isUnknown() || y.isUnknown():
		return false
	case a.tellsNullFromZero() && x.state != y.state:
		return false
	case a.shape == one:
		return sameItem(x, y)
	case a.shape == dictionary:
		return maps.EqualFunc(withoutNulls(x.fields), withoutNulls(y.fields), sameItem)
	case a.shape == set || a.anyOrder:
		return sameInAnyOrder(x.items, y.items, sameItem)
	default:
		return slices.EqualFunc(x.items, y.items, sameItem)
	}
}

// sameNumber compares at the precision of the model's field.
func (a *attribute) sameNumber(x, y value) bool {
	if item, _ := a.itemType(); item.Kind() == reflect.Float32 {
		return float32(x.float()) == float32(y.float())
	}
	return x.float() == y.float()
}

func sameInAnyOrder(xs, ys []value, same func(x, y value) bool) bool {
	unmatched := slices.Clone(ys)
	for _, x := range xs {
		i := slices.IndexFunc(unmatched, func(y value) bool { return same(x, y) })
		if i < 0 {
			return false
		}
		unmatched = slices.Delete(unmatched, i, i+1)
	}
	return len(unmatched) == 0
}

// withoutNulls drops the keys that a configuration sets to null, and so omits.
func withoutNulls(fields map[string]value) map[string]value {
	fields = maps.Clone(fields)
	maps.DeleteFunc(fields, func(_ string, field value) bool { return field.state == null })
	return fields
}
