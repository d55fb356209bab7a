package lifecycle

import (
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// progress is how far an update has come.
type progress struct {
	undone []task
	// inDoubt are the steps of which only a read can tell what they achieved.
	inDoubt []task
}

// of returns the state that the update of an object has reached. It is what a
// read is laid over, so it decides the values that are never returned and the
// items that are tracked. Tracked items in doubt are all kept, added or removed:
// a read drops those that do not exist, but could never find one that is left out.
func (p progress) of(parent *table.Pair) value.Value {
	return parent.MapFields(func(at *table.Pair) value.Value {
		undone := anyStepOf(at.Attr, p.undone)
		keepAll := at.Attr.TrackedOnly && anyStepOf(at.Attr, p.inDoubt)
		switch {
		case at.New.IsUnknown() && parent.HasOld():
			return at.Old
		case at.New.IsUnknown():
			return at.New
		case at.Attr.Kind == table.Object:
			return p.ofBlocks(at, keepAll || !undone, keepAll || undone)
		case keepAll:
			return withItemsOf(at.New, at.Old)
		case undone:
			return at.Old
		}
		return at.New
	})
}

func (p progress) ofBlocks(at *table.Pair, keepAdded, keepRemoved bool) value.Value {
	var blocks []value.Value
	for _, block := range at.Blocks(table.AsSpelled) {
		switch {
		case block.HasNew() && block.HasOld(), at.Attr.Effect == table.ByFields && (block.HasNew() || p.isUndone(block)):
			blocks = append(blocks, p.of(block))
		case block.HasNew() && keepAdded:
			blocks = append(blocks, block.New)
		case !block.HasNew() && keepRemoved:
			blocks = append(blocks, block.Old)
		}
	}
	return value.OfItems(blocks)
}

// isUndone reports whether a change in a block still waits for a step.
func (p progress) isUndone(block *table.Pair) bool {
	return slices.ContainsFunc(block.Diff(), func(change *table.Pair) bool { return anyStepOf(change.Attr, p.undone) })
}

func anyStepOf(attr *table.Attribute, work []task) bool {
	return slices.ContainsFunc(work, func(t task) bool { return slices.Contains(attr.Steps, t.Step) })
}

func withItemsOf(v, other value.Value) value.Value {
	for _, item := range other.Items {
		if !slices.ContainsFunc(v.Items, item.Identical) {
			v = value.OfItems(append(slices.Clip(v.Items), item))
		}
	}
	return v
}
