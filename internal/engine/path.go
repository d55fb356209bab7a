package engine

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
)

// Path names an attribute of the model M to the methods of a phase. To a rule
// that runs inside a repeated block, a path into that block means its own.
type Path[M any] struct{ dotted string }

// Path returns the path with a dotted name, such as "shape_config.ocpus". Like
// regexp.MustCompile it panics on a mistake, and belongs in a package-level
// variable, so that it does so at load. A test holds the clouds to that.
func (Table[M, C]) Path(dotted string) Path[M] {
	if !table.HasPath(reflect.TypeFor[M](), dotted) {
		panic(fmt.Sprintf("engine: %s has no attribute %q", reflect.TypeFor[M](), dotted))
	}
	return Path[M]{dotted}
}

func (p Path[M]) String() string { return p.dotted }

func (p Path[M]) attribute(from *table.Pair) *attribute { return from.Root().Attr.Descendant(p.dotted) }

func anyOf[M any](paths []Path[M], from *table.Pair, holds func(*attribute) bool) bool {
	return slices.ContainsFunc(paths, func(p Path[M]) bool { return holds(p.attribute(from)) })
}

// rowRule is a phase in which a rule runs for one row: Config, Comparison, Draft or Plan.
type rowRule interface{ pair() *table.Pair }

// Values returns the two values of the row whose rule is running: the old and
// the new one, or in a Comparison the actual and the wanted one. T is the type
// of its field. For a block that is added or removed, use Enclosing.
func Values[T any](rule rowRule) (old, updated T) {
	at := rule.pair().Whole()
	return as[T](at.Attr.Decode(at.Old)), as[T](at.Attr.Decode(at.New))
}

// Enclosing is Values for the block of type T in which the row lies. One side is
// nil if the block is being added or removed.
func Enclosing[T any](rule rowRule) (old, updated *T) {
	for at := rule.pair(); at != nil; at = at.Parent {
		if !at.IsObject || at.Attr.ItemType() != reflect.TypeFor[T]() {
			continue
		}
		if at.HasOld() {
			old = as[*T](at.Attr.DecodeItem(at.Old).Addr())
		}
		if at.HasNew() {
			updated = as[*T](at.Attr.DecodeItem(at.New).Addr())
		}
		return old, updated
	}
	panic(fmt.Sprintf("engine: %s lies in no block of type %s", rule.pair().Attr.Path(), reflect.TypeFor[T]()))
}

func as[T any](v reflect.Value) T {
	typed, ok := reflect.TypeAssert[T](v)
	if !ok {
		panic(fmt.Sprintf("engine: a %s is no %s", v.Type(), reflect.TypeFor[T]()))
	}
	return typed
}
