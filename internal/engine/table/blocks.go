package table

import (
	"cmp"
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// Blocks pairs the old and the new blocks of an attribute. The new ones come
// first, in their order, then the old ones that none of them matched.
func (p *Pair) Blocks(same Sameness) []*Pair {
	matches := slices.Repeat([]int{Absent}, len(p.New.Items))
	for _, newIndex := range p.mostSpecificFirst() {
		for oldIndex := range p.Old.Items {
			if !slices.Contains(matches, oldIndex) && p.Block(oldIndex, newIndex).IsMatch(same) {
				matches[newIndex] = oldIndex
				break
			}
		}
	}

	var pairs []*Pair
	for newIndex, oldIndex := range matches {
		pairs = append(pairs, p.Block(oldIndex, newIndex))
	}
	for oldIndex := range p.Old.Items {
		if !slices.Contains(matches, oldIndex) {
			pairs = append(pairs, p.Block(oldIndex, Absent))
		}
	}
	return pairs
}

// mostSpecificFirst orders the new blocks so that one that leaves a key to the
// cloud cannot take the match of one that sets it.
func (p *Pair) mostSpecificFirst() []int {
	indexes := make([]int, len(p.New.Items))
	for i := range indexes {
		indexes[i] = i
	}
	slices.SortStableFunc(indexes, func(a, b int) int {
		return cmp.Compare(p.Attr.OpenKeys(p.New.Items[a]), p.Attr.OpenKeys(p.New.Items[b]))
	})
	return indexes
}

// OpenKeys counts the keys of a block that are left to the cloud.
func (a *Attribute) OpenKeys(block value.Value) int {
	open := 0
	for _, key := range a.Keys {
		if a.Child(key).LeftToCloud(block.Fields[key]) {
			open++
		}
	}
	return open
}

// IsMatch reports whether the two sides are one block.
func (p *Pair) IsMatch(same Sameness) bool {
	if p.Attr.Keys == nil {
		return p.OldIndex == p.NewIndex
	}
	for _, name := range p.Attr.Keys {
		if key := p.Child(p.Attr.Child(name)); !key.Attr.LeftToCloud(key.New) && !same(key) {
			return false
		}
	}
	return true
}

// AwaitsKey reports whether a key of a block waits for another resource, so that
// the block may yet prove to be a stored one.
func (a *Attribute) AwaitsKey(block value.Value) bool {
	return slices.ContainsFunc(a.Keys, func(key string) bool { return block.Fields[key].AwaitsInput() })
}

// LacksKey reports whether a block is without a string that must name it.
func (a *Attribute) LacksKey(block value.Value) bool {
	return slices.ContainsFunc(a.Keys, func(key string) bool {
		return a.Child(key).Required && a.Child(key).Kind == Text && block.Fields[key].IsZero()
	})
}
