package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
)

const absent = -1

// place is a spot in two values that are walked side by side: the whole
// resource, an attribute, or one of a list of blocks.
type place struct {
	attr     *attribute
	parent   *place
	old, new value
	// isObject is true for the resource and for one block.
	isObject           bool
	oldIndex, newIndex int
}

func rootPlace(root *attribute, old, updated value) *place {
	return &place{attr: root, old: old, new: updated, isObject: true}
}

func (p *place) child(attr *attribute) *place {
	return &place{attr: attr, parent: p, old: p.old.fields[attr.name], new: p.new.fields[attr.name]}
}

func (p *place) block(oldIndex, newIndex int) *place {
	return &place{
		attr: p.attr, parent: p, isObject: true,
		old: itemAt(p.old, oldIndex), new: itemAt(p.new, newIndex),
		oldIndex: oldIndex, newIndex: newIndex,
	}
}

func itemAt(v value, index int) value {
	if index == absent || index >= len(v.items) {
		return value{}
	}
	return v.items[index]
}

// withNew returns the same place with another new value.
func (p *place) withNew(v value) *place {
	changed := *p
	changed.new = v
	return &changed
}

// mapFields builds an object from the result of visiting each of its rows.
func (p *place) mapFields(visit func(*place) value) value {
	fields := make(map[string]value, len(p.attr.children))
	for _, attr := range p.attr.children {
		fields[attr.name] = visit(p.child(attr))
	}
	return fieldsValue(fields)
}

func (p *place) hasOld() bool { return p.old.state == known }
func (p *place) hasNew() bool { return p.new.state == known }

// blocks pairs the old and the new blocks of an attribute. The new ones come
// first, in their order, then the old ones that none of them matched.
func (p *place) blocks(same sameness) []*place {
	matches := slices.Repeat([]int{absent}, len(p.new.items))
	for _, newIndex := range p.mostSpecificFirst() {
		for oldIndex := range p.old.items {
			if !slices.Contains(matches, oldIndex) && p.block(oldIndex, newIndex).isMatch(same) {
				matches[newIndex] = oldIndex
				break
			}
		}
	}

	var pairs []*place
	for newIndex, oldIndex := range matches {
		pairs = append(pairs, p.block(oldIndex, newIndex))
	}
	for oldIndex := range p.old.items {
		if !slices.Contains(matches, oldIndex) {
			pairs = append(pairs, p.block(oldIndex, absent))
		}
	}
	return pairs
}

// mostSpecificFirst orders the new blocks so that one that leaves a key to the
// cloud cannot take the match of one that sets it.
func (p *place) mostSpecificFirst() []int {
	indexes := make([]int, len(p.new.items))
	for i := range indexes {
		indexes[i] = i
	}
	slices.SortStableFunc(indexes, func(a, b int) int {
		return cmp.Compare(p.attr.openKeys(p.new.items[a]), p.attr.openKeys(p.new.items[b]))
	})
	return indexes
}

// openKeys counts the keys of a block that are left to the cloud.
func (a *attribute) openKeys(block value) int {
	open := 0
	for _, key := range a.keys {
		if a.child(key).leftToCloud(block.fields[key]) {
			open++
		}
	}
	return open
}

func (p *place) isMatch(same sameness) bool {
	if p.attr.keys == nil {
		return p.oldIndex == p.newIndex
	}
	for _, name := range p.attr.keys {
		if key := p.child(p.attr.child(name)); !key.attr.leftToCloud(key.new) && !same(key) {
			return false
		}
	}
	return true
}

// lookup resolves a name, and returns the object in which it was found.
func (p *place) lookup(name string) (scope *place, attr *attribute) {
	for scope = p; scope != nil; scope = scope.parent {
		if attr = scope.attr.descendant(name); scope.isObject && attr != nil {
			return scope, attr
		}
	}
	// Names are constants in cloud code, so any test of the caller finds this.
	panic(fmt.Sprintf("engine: %q is no attribute", name))
}

// newValues returns every new value that a name stands for: one for each block
// on the way, or the unknown list of blocks that hides them.
func (p *place) newValues(name string) []value {
	scope, _ := p.lookup(name)
	objects, found := []value{scope.new}, []value(nil)
	for segment := range strings.SplitSeq(name, ".") {
		found = slices.DeleteFunc(found, func(v value) bool { return !v.isUnknown() })
		var inner []value
		for _, holder := range objects {
			found = append(found, holder.fields[segment])
			inner = append(inner, holder.fields[segment].items...)
		}
		objects = inner
	}
	return found
}

// anyUnknown reports whether a named attribute holds an unknown input.
func (p *place) anyUnknown(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return slices.ContainsFunc(p.newValues(name), func(v value) bool { return v.contains(unknownInput) })
	})
}

// address names the place for users and for private state, with a block's key
// where it has one: ebs_block_device[/dev/sdf].volume_size.
func (p *place) address() string {
	switch {
	case p.parent == nil:
		return ""
	case !p.isObject:
		return strings.TrimPrefix(p.parent.address()+"."+p.attr.name, ".")
	case p.attr.single:
		return p.parent.address()
	}
	block, index := p.new, p.newIndex
	if !p.hasNew() {
		block, index = p.old, p.oldIndex
	}
	label := strconv.Itoa(index)
	if p.attr.keys != nil {
		var parts []string
		for _, name := range p.attr.keys {
			if key := p.attr.child(name); !key.computed {
				parts = append(parts, key.orDefault(block.fields[name]).scalarText())
			}
		}
		label = strings.Join(parts, ",")
	}
	return p.parent.address() + "[" + label + "]"
}

// terraformPath returns the longest path that leads to the place in the new
// value and, if there is one, in the old. Terraform drops a replace flag whose
// path it finds unchanged, which a path to the wrong block could be.
func (p *place) terraformPath() (longest path.Path, exact bool) {
	if p.parent == nil {
		return path.Empty(), true
	}
	longest, exact = p.parent.terraformPath()
	switch {
	case !exact:
		return longest, false
	case !p.isObject:
		return longest.AtName(p.attr.name), true
	case p.attr.shape == one:
		return longest, true
	case p.attr.shape == set || p.newIndex == absent:
		return longest, false
	case p.oldIndex != p.newIndex && p.root().hasOld():
		return longest, false
	}
	return longest.AtListIndex(p.newIndex), true
}

func (p *place) root() *place {
	for p.parent != nil {
		p = p.parent
	}
	return p
}
