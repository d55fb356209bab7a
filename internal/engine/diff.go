package engine

import (
	"slices"
	"strings"
)

// changes are the places where a plan differs from the state. Plan and apply
// both get them from diff, and from nowhere else.
type changes []*place

// diff finds the arguments of an object that differ. A place in the result is
// an attribute, or a block that was added or removed.
func diff(parent *place) changes {
	var found changes
	for _, attr := range parent.attr.children {
		at := parent.child(attr)
		switch {
		case attr.effects == 0, at.new.state == unknownOutput:
		case attr.kind == object && at.new.state == unknownInput:
			found = append(found, diffUnknownBlocks(at)...)
		case attr.kind == object:
			found = append(found, diffBlocks(at)...)
		case !asSpelled(at):
			found = append(found, at)
		}
	}
	return found
}

func diffBlocks(at *place) changes {
	var found changes
	for _, block := range at.blocks(asSpelled) {
		if at.attr.byFields || block.hasOld() && block.hasNew() {
			found = append(found, diff(block)...)
		} else {
			found = append(found, block)
		}
	}
	return found
}

// diffUnknownBlocks assumes that dynamic blocks of unknown content change
// everything that they could.
func diffUnknownBlocks(at *place) changes {
	block := at.block(0, absent)
	block.new = block.mapFields(func(*place) value { return value{state: unknownInput} })
	if at.attr.byFields {
		return diff(block)
	}
	return append(changes{at}, diff(block)...)
}

// touch reports whether the attribute that name stands for at a place changed,
// or anything in it, or a block that holds it came or went.
func (c changes) touch(at *place, name string) bool {
	scope, attr := at.lookup(name)
	return slices.ContainsFunc(c, func(change *place) bool {
		if !change.isInside(scope) {
			return false
		}
		return change.attr.within(attr) || change.isObject && attr.within(change.attr)
	})
}

// isInside reports whether p lies in the given object, or is a block around it.
func (p *place) isInside(scope *place) bool {
	inner, outer := p.blockIndexes(), scope.blockIndexes()
	shared := min(len(inner), len(outer))
	return slices.Equal(inner[:shared], outer[:shared])
}

func (p *place) blockIndexes() [][2]int {
	switch {
	case p.parent == nil:
		return nil
	case p.isObject:
		return append(p.parent.blockIndexes(), [2]int{p.oldIndex, p.newIndex})
	}
	return p.parent.blockIndexes()
}

// forStep keeps the changes that make a step run.
func (c changes) forStep(s *step) changes {
	return c.where(func(change *place) bool { return slices.Contains(change.attr.steps, s) })
}

func (c changes) where(keep func(*place) bool) changes {
	return slices.DeleteFunc(slices.Clone(c), func(change *place) bool { return !keep(change) })
}

func (c changes) anyUnknown() bool {
	return slices.ContainsFunc(c, func(change *place) bool { return change.new.contains(unknownInput) })
}

// names returns each changed attribute's dotted name, once.
func (c changes) names() []string {
	var names []string
	for _, change := range c {
		if name := change.attr.path(); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (c changes) String() string { return strings.Join(c.names(), ", ") }
