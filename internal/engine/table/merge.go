package table

import (
	"maps"
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// Merge carries the changes of a plan over to what the object has become since:
// p holds the state and the plan. All else stays as it is now. The conflicts are
// what both the plan and someone else have changed.
func (p *Pair) Merge(now value.Value) (merged value.Value, conflicts Changes) {
	merged = p.MapFields(func(at *Pair) value.Value {
		current := now.Fields[at.Attr.Name]
		switch {
		case at.New.IsUnknown(), at.Old.Identical(current):
			return at.New
		case at.Old.Identical(at.New):
			return current
		case at.Attr.Kind == Object:
			blocks, inBlocks := at.mergeBlocks(current)
			conflicts = append(conflicts, inBlocks...)
			return blocks
		}
		v, ok := at.mergeValue(current)
		if !ok {
			conflicts = append(conflicts, at)
		}
		return v
	})
	return merged, conflicts
}

// IsMadeIn reports whether a map or a set shows the change, whatever else others
// have changed in it.
func (p *Pair) IsMadeIn(now value.Value) bool {
	if p.Attr.Kind == Object || p.Attr.Shape != Map && p.Attr.Shape != Set {
		return false
	}
	merged, ok := p.mergeValue(now)
	return ok && ByValue(p.With(now, merged))
}

func (p *Pair) mergeValue(now value.Value) (merged value.Value, ok bool) {
	switch {
	case AsSpelled(p):
		return now, true
	case ByValue(p.WithNew(now)), ByValue(p.With(now, p.New)):
		return p.New, true
	case p.Attr.Shape == Map:
		return p.mergeEntries(now)
	case p.Attr.Shape == Set || p.Attr.AnyOrder:
		return p.mergeItems(now), true
	}
	return p.New, false
}

func (p *Pair) mergeEntries(now value.Value) (merged value.Value, ok bool) {
	entries := map[string]value.Value{}
	maps.Copy(entries, now.Entries())
	for _, side := range []value.Value{p.Old, p.New} {
		for key := range side.Fields {
			switch old, planned, current := p.Old.Fields[key], p.New.Fields[key], now.Fields[key]; {
			case old.Identical(planned):
			case !current.Identical(old) && !current.Identical(planned):
				return p.New, false
			case planned.IsNull():
				delete(entries, key)
			default:
				entries[key] = planned
			}
		}
	}
	return value.OfFields(entries), true
}

func (p *Pair) mergeItems(now value.Value) value.Value {
	in := func(list value.Value, item value.Value) bool {
		return slices.ContainsFunc(list.Items, func(other value.Value) bool { return p.Attr.IsSameText(item.Text, other.Text) })
	}
	items := slices.DeleteFunc(slices.Clone(now.Items), func(item value.Value) bool { return in(p.Old, item) && !in(p.New, item) })
	for _, item := range p.New.Items {
		if !in(p.Old, item) && !in(now, item) {
			items = append(items, item)
		}
	}
	return value.OfItems(items)
}

func (p *Pair) mergeBlocks(now value.Value) (merged value.Value, conflicts Changes) {
	became, added := map[int]value.Value{}, []value.Value(nil)
	for _, block := range p.WithNew(now).Blocks(AsSpelled) {
		if block.HasOld() {
			became[block.OldIndex] = block.New
		} else {
			added = append(added, block.New)
		}
	}

	var blocks []value.Value
	for _, block := range p.Blocks(AsSpelled) {
		switch current := became[block.OldIndex]; {
		case !block.HasNew():
		case current.IsKnown():
			v, inside := block.Merge(current)
			blocks, conflicts = append(blocks, v), append(conflicts, inside...)
		case block.HasOld() && len(block.Diff()) > 0:
			conflicts = append(conflicts, block)
		case !block.HasOld():
			// Someone else may have added the very block that the plan adds.
			twin := p.With(value.OfItems(added), value.OfItems([]value.Value{block.New})).Blocks(AsSpelled)[0]
			if !twin.HasOld() {
				blocks = append(blocks, block.New)
			} else if len(twin.Diff()) > 0 {
				conflicts = append(conflicts, block)
			}
		}
	}
	return value.OfItems(append(blocks, added...)), conflicts
}
