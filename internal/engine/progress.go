package engine

import "slices"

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
func (p progress) of(parent *place) value {
	return parent.mapFields(func(at *place) value {
		undone := anyStepOf(at.attr, p.undone)
		keepAll := at.attr.trackedOnly && anyStepOf(at.attr, p.inDoubt)
		switch {
		case at.new.isUnknown() && parent.hasOld():
			return at.old
		case at.new.isUnknown():
			return at.new
		case at.attr.kind == object:
			return p.ofBlocks(at, keepAll || !undone, keepAll || undone)
		case keepAll:
			return withItemsOf(at.new, at.old)
		case undone:
			return at.old
		}
		return at.new
	})
}

func (p progress) ofBlocks(at *place, keepAdded, keepRemoved bool) value {
	var blocks []value
	for _, block := range at.blocks(asSpelled) {
		switch {
		case block.hasNew() && (block.hasOld() || at.attr.byFields):
			blocks = append(blocks, p.of(block))
		case block.hasNew() && keepAdded:
			blocks = append(blocks, block.new)
		case !block.hasNew() && keepRemoved:
			blocks = append(blocks, block.old)
		}
	}
	return itemsValue(blocks)
}

func anyStepOf(attr *attribute, work []task) bool {
	return slices.ContainsFunc(work, func(t task) bool { return slices.Contains(attr.steps, t.step) })
}

func withItemsOf(v, other value) value {
	for _, item := range other.items {
		if !slices.ContainsFunc(v.items, item.identical) {
			v = itemsValue(append(slices.Clip(v.items), item))
		}
	}
	return v
}
