package table

import (
	"maps"
	"reflect"
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// Sameness decides whether the two sides of a pair are one value.
type Sameness func(*Pair) bool

// AsSpelled is the Sameness of a plan and its state. It needs no rules, as the
// plan already holds the stored spelling of every value that is the same.
func AsSpelled(at *Pair) bool {
	return at.Attr.equal(at.Old, at.New, func(a, b string) bool { return a == b })
}

// ByValue is the Sameness that the two values alone can show.
func ByValue(at *Pair) bool { return at.Attr.equal(at.Old, at.New, at.Attr.IsSameText) }

// IsSameText reports whether two strings spell one value.
func (a *Attribute) IsSameText(x, y string) bool {
	return x == y || a.SameText != nil && a.SameText(x, y)
}

// equal compares two values of an attribute that is not a block.
func (a *Attribute) equal(x, y value.Value, sameText func(a, b string) bool) bool {
	x, y = a.OrDefault(x), a.OrDefault(y)
	sameItem := func(x, y value.Value) bool {
		return !x.IsUnknown() && !y.IsUnknown() && x.Bool == y.Bool && a.sameNumber(x, y) && sameText(x.Text, y.Text)
	}
	switch {
	case x.IsUnknown() || y.IsUnknown():
		return false
	case a.TellsNullFromZero() && x.State != y.State:
		return false
	case a.Shape == One:
		return sameItem(x, y)
	case a.Shape == Map:
		return maps.EqualFunc(x.Entries(), y.Entries(), sameItem)
	case a.Shape == Set || a.AnyOrder:
		return sameInAnyOrder(x.Items, y.Items, sameItem)
	default:
		return slices.EqualFunc(x.Items, y.Items, sameItem)
	}
}

// sameNumber compares at the precision of the model's field.
func (a *Attribute) sameNumber(x, y value.Value) bool {
	if a.ItemType().Kind() == reflect.Float32 {
		return float32(x.Float()) == float32(y.Float())
	}
	return x.Float() == y.Float()
}

func sameInAnyOrder(xs, ys []value.Value, same func(x, y value.Value) bool) bool {
	unmatched := slices.Clone(ys)
	for _, x := range xs {
		i := slices.IndexFunc(unmatched, func(y value.Value) bool { return same(x, y) })
		if i < 0 {
			return false
		}
		unmatched = slices.Delete(unmatched, i, i+1)
	}
	return len(unmatched) == 0
}
