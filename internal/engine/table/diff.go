package table

import (
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// Changes are the pairs in which a plan differs from the state: attributes, and
// blocks that are added or removed. Plan and apply both get them from Diff, and
// from nowhere else.
type Changes []*Pair

// Diff finds the arguments of an object that differ.
func (p *Pair) Diff() Changes {
	var found Changes
	for _, attr := range p.Attr.Children {
		at := p.Child(attr)
		switch {
		case attr.Effect == NoEffect, at.New.State == value.UnknownOutput:
		case attr.Kind == Object && at.New.State == value.UnknownInput:
			found = append(found, at.diffUnknownBlocks()...)
		case attr.Kind == Object:
			found = append(found, at.DiffBlocks()...)
		case !AsSpelled(at):
			found = append(found, at)
		}
	}
	return found
}

// DiffBlocks is Diff for the blocks of one attribute.
func (p *Pair) DiffBlocks() Changes {
	var found Changes
	for _, block := range p.Blocks(AsSpelled) {
		if p.Attr.Effect == ByFields || block.HasOld() && block.HasNew() {
			found = append(found, block.Diff()...)
		} else {
			found = append(found, block)
		}
	}
	return found
}

// diffUnknownBlocks assumes that dynamic blocks of unknown content change
// everything that they could.
func (p *Pair) diffUnknownBlocks() Changes {
	block := p.Block(0, Absent)
	block.New = block.MapFields(func(*Pair) value.Value { return value.Value{State: value.UnknownInput} })
	if p.Attr.Effect == ByFields {
		return block.Diff()
	}
	return append(Changes{p}, block.Diff()...)
}

// Touch reports whether the attribute, as it is seen from a pair, changed, or
// anything in it, or a block that holds it came or went.
func (c Changes) Touch(from *Pair, attr *Attribute) bool {
	scope := from.scopeOf(attr)
	return slices.ContainsFunc(c, func(change *Pair) bool {
		return change.isInside(scope) && (change.Attr.Within(attr) || change.IsObject && attr.Within(change.Attr))
	})
}

// isInside reports whether p lies in the given object, or is a block around it.
func (p *Pair) isInside(scope *Pair) bool {
	inner, outer := p.blockIndexes(), scope.blockIndexes()
	shared := min(len(inner), len(outer))
	return slices.Equal(inner[:shared], outer[:shared])
}

func (p *Pair) blockIndexes() [][2]int {
	switch {
	case p.Parent == nil:
		return nil
	case p.IsObject:
		return append(p.Parent.blockIndexes(), [2]int{p.OldIndex, p.NewIndex})
	}
	return p.Parent.blockIndexes()
}

// Where keeps some of the changes.
func (c Changes) Where(keep func(*Pair) bool) Changes {
	return slices.DeleteFunc(slices.Clone(c), func(change *Pair) bool { return !keep(change) })
}

// Has reports whether one of the changes is of the attribute.
func (c Changes) Has(attr *Attribute) bool {
	return slices.ContainsFunc(c, func(change *Pair) bool { return change.Attr == attr })
}

// AwaitInput reports whether a new value waits for another resource.
func (c Changes) AwaitInput() bool {
	return slices.ContainsFunc(c, func(change *Pair) bool { return change.New.AwaitsInput() })
}

// Paths returns the path of each changed attribute, once.
func (c Changes) Paths() []string {
	var paths []string
	for _, change := range c {
		if path := change.Attr.Path(); !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (c Changes) String() string { return strings.Join(c.Paths(), ", ") }
