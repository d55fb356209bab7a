package engine

import (
	"reflect"
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
)

// Row declares one attribute. It needs a mode: Required, Optional, Computed, or
// Optional and Computed. An argument also needs an effect: Updates, Replaces,
// StateOnly or ByFields. A table does not load if a row has an option twice, or
// one that cannot apply to it.
type Row[M, C any] struct{ attr table.Attribute }

// option records that a method was called, and what the row must be for it to
// mean something. Every method of Row begins here.
func (r Row[M, C]) option(name string, needs ...table.Need) Row[M, C] {
	r.attr.Options = append(slices.Clip(r.attr.Options), table.Option{Name: name, Needs: needs})
	return r
}

// Required makes the row an argument that must be set.
func (r Row[M, C]) Required() Row[M, C] {
	r.attr.Required = true
	return r.option("Required")
}

// Optional makes the row an argument that goes back to its default, or to
// nothing, when it is removed.
func (r Row[M, C]) Optional() Row[M, C] {
	r.attr.Optional = true
	return r.option("Optional")
}

// Computed lets the cloud choose the value. With Optional, the live value stays
// while the argument is unset, and "", 0, [] and {} count as unset unless the
// field is a pointer or the row has ClearedBy.
func (r Row[M, C]) Computed() Row[M, C] {
	r.attr.Computed = true
	return r.option("Computed", inResource)
}

// Default is the value of an Optional argument that is unset. It must be a
// string, a bool or a number, as the row is.
func (r Row[M, C]) Default(fallback any) Row[M, C] {
	r.attr.DeclaredDefault = reflect.ValueOf(fallback)
	return r.option("Default", optionalAlone)
}

// The ways in which an Optional, Computed argument can be cleared.
const (
	// EmptyValue is "", [] or {} in the configuration.
	EmptyValue = table.ByEmptyValue
	// EmptyValueOrRemoval adds removing the argument, after one of our applies saw it set.
	EmptyValueOrRemoval = table.ByEmptyValueOrRemoval
)

// ClearedBy lets the configuration clear an Optional, Computed argument.
func (r Row[M, C]) ClearedBy(way table.Clearing) Row[M, C] {
	r.attr.Cleared = way
	return r.option("ClearedBy", optionalComputed, notSharedBlocks, fixed("one of the two ways", way == EmptyValue || way == EmptyValueOrRemoval))
}

// NeverReturned marks an argument that the API takes and does not report. A read
// keeps the stored value. After an import its first value is recorded, with a
// warning, where it would otherwise replace.
func (r Row[M, C]) NeverReturned() Row[M, C] {
	r.attr.NeverReturned = true
	return r.option("NeverReturned", argument, knownToCloud)
}

// EmptyIsReported is for a row that can replace, and that the cloud can really
// empty. Without it, a zero in a read of such a row counts as not reported: an
// answer that leaves a field out must not cost the resource.
func (r Row[M, C]) EmptyIsReported() Row[M, C] {
	r.attr.EmptyIsReported = true
	return r.option("EmptyIsReported", read, need("a row that can replace, or a block that holds one", func(a *attribute) bool {
		return a.Any((*attribute).CanReplace)
	}))
}

// WarnsOnRemoval makes the plan say that an Optional, Computed argument stays as
// it is, when it is removed after one of our applies saw it set.
func (r Row[M, C]) WarnsOnRemoval() Row[M, C] {
	r.attr.WarnsOnRemoval = true
	return r.option("WarnsOnRemoval", optionalComputed, need("a row that its removal does not clear", func(a *attribute) bool {
		return a.Cleared != table.ByEmptyValueOrRemoval
	}))
}

// Sensitive hides the value in plans.
func (r Row[M, C]) Sensitive() Row[M, C] {
	r.attr.Sensitive = true
	return r.option("Sensitive", notBlock)
}

// Deprecated warns whoever sets the argument. The advice says what to use.
func (r Row[M, C]) Deprecated(advice string) Row[M, C] {
	r.attr.Deprecation = advice
	return r.option("Deprecated", argument)
}

// Env names the variables that give a setting its value when the block does not.
// The first that is not empty wins.
func (r Row[M, C]) Env(variables ...string) Row[M, C] {
	r.attr.Variables = variables
	return r.option("Env", topLevelSetting, naming(variables))
}

// AsSet makes a list or a block a set in the schema. A set of several blocks
// needs KeyedBy.
func (r Row[M, C]) AsSet() Row[M, C] {
	wasList := r.attr.Shape == table.List
	if wasList {
		r.attr.Shape = table.Set
	}
	return r.option("AsSet", fixed("a list or a block", wasList))
}

// KeyedBy matches blocks by the named rows, whatever their order. An Optional,
// Computed key that is unset matches any value. Two blocks may not share a key.
func (r Row[M, C]) KeyedBy(names ...string) Row[M, C] {
	r.attr.Keys = names
	return r.option("KeyedBy", severalBlocks, naming(names))
}

// Shared marks what others can add to. A block that the configuration lacks is
// removed only if one of our applies saw it set; state lists them all. In a map,
// a set or a list in any order, the items that an import or a create found are
// left alone, and those that appear between an adoption and our first apply.
func (r Row[M, C]) Shared() Row[M, C] {
	r.attr.Shared = true
	return r.option("Shared", optional, read, need("a Block, Blocks with KeyedBy, a Map, or strings in any order", func(a *attribute) bool {
		return a.Single || a.Keys != nil || a.Kind == table.Text && (a.Shape == table.Map || a.Shape == table.Set || a.AnyOrder)
	}))
}

// OwnsKeys says which of the keys that an import found in a Shared map the
// configuration takes over. Without it, those are the configured ones.
func (r Row[M, C]) OwnsKeys(owns func(client C, key string, configured []string) bool) Row[M, C] {
	r.attr.OwnsKey = func(client any, key string, configured []string) bool {
		return owns(clientOf[C](client), key, configured)
	}
	return r.option("OwnsKeys", plainMap, need("a Shared row", func(a *attribute) bool { return a.Shared }), given(owns != nil))
}

// TrackedOnly is Shared for blocks, or a set of strings, of which state lists only
// what it has listed before. An import takes all.
func (r Row[M, C]) TrackedOnly() Row[M, C] {
	r.attr.TrackedOnly = true
	return r.option("TrackedOnly", argument, keyedBlocksOrSet, read, notShared)
}
