package lifecycle

import (
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// Terraform plans again once all is known, and that plan must keep every value
// that this one knew. If an unknown value proves unchanged, the final plan holds
// the stored spelling of the values around it, so this plan cannot promise them.

var unknownInput = value.Value{State: value.UnknownInput}

// withoutFalsePromises returns the new side of an object with those values unknown.
func withoutFalsePromises(parent *table.Pair) value.Value {
	if !parent.HasOld() || !parent.New.AwaitsInput() {
		return parent.New
	}
	return parent.MapFields(func(at *table.Pair) value.Value {
		switch {
		case at.New.IsUnknown() || !at.New.AwaitsInput():
			return at.New
		case at.Attr.Kind == table.Object:
			return blocksWithoutFalsePromises(at)
		case at.Attr.HasEqualSpellings() || mayProveAbsent(at):
			return unknownInput
		}
		return at.New
	})
}

// mayProveAbsent reports whether a map differs only by unknown entries, of which
// one is new: should that be null, the stored map stays and lacks its key.
func mayProveAbsent(at *table.Pair) bool {
	adds := false
	for key, entry := range at.New.Fields {
		stored, has := at.Old.Fields[key]
		if adds = adds || !has; !entry.IsUnknown() && !entry.Identical(stored) {
			return false
		}
	}
	return adds
}

func blocksWithoutFalsePromises(at *table.Pair) value.Value {
	pairs := at.Blocks(table.AsSpelled)
	// contested are the stored blocks that one with an unknown key may prove to be.
	var contested []value.Value
	for _, block := range pairs {
		switch {
		case !block.HasOld() || !slices.ContainsFunc(at.New.Items, at.Attr.AwaitsKey):
		case block.HasNew() && !block.New.Configured:
			return unknownInput // It is kept as another's, so the number of blocks is open too.
		case !block.HasNew() || mayLoseItsMatch(block):
			contested = append(contested, block.Old)
		}
	}

	blocks := make([]value.Value, len(at.New.Items))
	for i, block := range pairs[:len(blocks)] {
		blocks[i] = withoutFalsePromises(block)
		if at.Attr.AwaitsKey(block.New) || block.HasOld() && mayLoseItsMatch(block) {
			blocks[i] = asAnyOf(block, contested)
		}
	}
	return value.OfItems(blocks)
}

// mayLoseItsMatch reports whether a block leaves a key to the cloud, while another
// sets that key and so may prove to name the same stored block.
func mayLoseItsMatch(block *table.Pair) bool {
	return slices.ContainsFunc(block.Attr.Keys, func(key string) bool {
		open := block.Attr.Child(key).Computed && !block.New.Fields[key].Configured
		return open && slices.ContainsFunc(block.Parent.New.Items, func(other value.Value) bool {
			return block.Attr.AwaitsKey(other) && other.Fields[key].Configured
		})
	})
}

// asAnyOf keeps of a planned block only what all the candidates have too.
func asAnyOf(block *table.Pair, candidates []value.Value) value.Value {
	return block.MapFields(func(at *table.Pair) value.Value {
		if slices.ContainsFunc(candidates, func(stored value.Value) bool { return !stored.Fields[at.Attr.Name].Identical(at.New) }) {
			return unknownInput
		}
		return at.New
	})
}
