package table

import (
	"reflect"
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// Absent is the index of a block on the side of a Pair that lacks it.
const Absent = -1

// Pair is the old and the new value at one path: of the whole resource, of an
// attribute, or of one among several blocks.
type Pair struct {
	Attr     *Attribute
	Parent   *Pair
	Old, New value.Value
	// IsObject is true for the resource and for one block.
	IsObject           bool
	OldIndex, NewIndex int

	models *[2]reflect.Value
}

// Pair returns the start of a walk through two objects of the attribute.
func (a *Attribute) Pair(old, updated value.Value) *Pair {
	return &Pair{Attr: a, Old: old, New: updated, IsObject: true}
}

// Child returns one row of an object.
func (p *Pair) Child(attr *Attribute) *Pair {
	return &Pair{Attr: attr, Parent: p, Old: p.Old.Fields[attr.Name], New: p.New.Fields[attr.Name]}
}

// Block pairs two of an attribute's blocks.
func (p *Pair) Block(oldIndex, newIndex int) *Pair {
	return &Pair{
		Attr: p.Attr, Parent: p, IsObject: true,
		Old: p.Old.Item(oldIndex), New: p.New.Item(newIndex),
		OldIndex: oldIndex, NewIndex: newIndex,
	}
}

// Root returns the pair that the walk began with.
func (p *Pair) Root() *Pair {
	for p.Parent != nil {
		p = p.Parent
	}
	return p
}

// Whole returns the attribute's pair for that of one of its blocks.
func (p *Pair) Whole() *Pair {
	if p.IsObject && p.Parent != nil {
		return p.Parent
	}
	return p
}

// Models returns the two resources as pointers to the model. They are decoded
// once for each walk, so what a create writes into one can be read back.
func (p *Pair) Models() (old, updated reflect.Value) {
	root := p.Root()
	if root.models == nil {
		root.models = &[2]reflect.Value{root.Attr.Decode(root.Old), root.Attr.Decode(root.New)}
	}
	return root.models[0], root.models[1]
}

// WithNew returns the same attribute with another new value.
func (p *Pair) WithNew(v value.Value) *Pair {
	return p.With(p.Old, v)
}

// With returns the same attribute with two other values.
func (p *Pair) With(old, updated value.Value) *Pair {
	return &Pair{Attr: p.Attr, Parent: p.Parent, Old: old, New: updated}
}

// HasOld reports whether the old side has the object.
func (p *Pair) HasOld() bool { return p.Old.IsKnown() }

// HasNew reports whether the new side has the object.
func (p *Pair) HasNew() bool { return p.New.IsKnown() }

// MapFields builds an object from the result of visiting each of its rows.
func (p *Pair) MapFields(visit func(*Pair) value.Value) value.Value {
	fields := make(map[string]value.Value, len(p.Attr.Children))
	for _, attr := range p.Attr.Children {
		fields[attr.Name] = visit(p.Child(attr))
	}
	return value.OfFields(fields)
}

// Rewrite returns the new side of an object with edit applied to each of its
// attributes, and then to those of the blocks that edit left in place.
func (p *Pair) Rewrite(edit func(*Pair) value.Value) value.Value {
	edited := p.MapFields(func(at *Pair) value.Value {
		v := edit(at)
		if at.Attr.Kind != Object || !v.IsKnown() {
			return v
		}
		blocks := at.WithNew(v).Blocks(AsSpelled)[:len(v.Items)]
		v.Items = make([]value.Value, len(blocks))
		for i, block := range blocks {
			v.Items[i] = block.Rewrite(edit)
		}
		return v
	})
	edited.Configured = p.New.Configured
	return edited
}

// Walk visits each attribute of an object, and each of its blocks that either
// side has, parents first.
func (p *Pair) Walk(same Sameness, visit func(*Pair)) {
	for _, attr := range p.Attr.Children {
		at := p.Child(attr)
		visit(at)
		if attr.Kind != Object {
			continue
		}
		for _, block := range at.Blocks(same) {
			visit(block)
			block.Walk(same, visit)
		}
	}
}

// FillUnknown returns the new side of an object, with the old side's values in
// place of those that are unknown.
func (p *Pair) FillUnknown() value.Value {
	return p.Rewrite(func(at *Pair) value.Value {
		if at.New.IsUnknown() {
			return at.Old
		}
		return at.New
	})
}

// scopeOf returns the innermost object around p that holds the attribute or is
// one of its blocks. Seen from inside a block, the other blocks do not count.
func (p *Pair) scopeOf(attr *Attribute) *Pair {
	for !p.IsObject || !attr.Within(p.Attr) {
		p = p.Parent
	}
	return p
}

// AnyNew reports whether a test holds for the attribute's new value in one of
// the blocks on the way to it, or for the unknown blocks that hide it.
func (p *Pair) AnyNew(attr *Attribute, holds func(value.Value) bool) bool {
	scope := p.scopeOf(attr)
	return slices.ContainsFunc(scope.newValues(attr), holds)
}

func (p *Pair) newValues(attr *Attribute) []value.Value {
	if attr == p.Attr {
		return []value.Value{p.New}
	}
	if attr.Parent == p.Attr {
		return []value.Value{p.New.Fields[attr.Name]}
	}
	var found []value.Value
	for _, blocks := range p.newValues(attr.Parent) {
		if blocks.IsUnknown() {
			found = append(found, blocks)
		}
		for _, block := range blocks.Items {
			found = append(found, block.Fields[attr.Name])
		}
	}
	return found
}

// AwaitsInput reports whether an attribute that the row names waits for another
// resource.
func (p *Pair) AwaitsInput(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return p.AnyNew(p.Attr.Resolve(name), value.Value.AwaitsInput) })
}

// IsConfigured reports whether the configuration sets the attribute.
func (p *Pair) IsConfigured(attr *Attribute) bool {
	return p.AnyNew(attr, func(v value.Value) bool { return v.Configured })
}
