package table

import (
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// Address names the pair for private state, with a block's key where it has one:
// ebs_block_device[/dev/sdf].volume_size. A key may be secret, so no message holds one.
func (p *Pair) Address() string {
	switch {
	case p.Parent == nil:
		return ""
	case !p.IsObject:
		return strings.TrimPrefix(p.Parent.Address()+"."+p.Attr.Name, ".")
	case p.Attr.Single:
		return p.Parent.Address()
	}
	if p.HasNew() {
		return p.blockAddress(p.New, p.NewIndex, false)
	}
	return p.blockAddress(p.Old, p.OldIndex, false)
}

// ExactAddress tells the old side of a block from those that differ from it only
// in a key that the cloud can choose.
func (p *Pair) ExactAddress() string { return p.blockAddress(p.Old, p.OldIndex, true) }

func (p *Pair) blockAddress(block value.Value, index int, allKeys bool) string {
	label := strconv.Itoa(index)
	if p.Attr.Keys != nil {
		var parts []string
		for _, name := range p.Attr.Keys {
			if key := p.Attr.Child(name); allKeys || !key.Computed {
				parts = append(parts, key.OrDefault(block.Fields[name]).ScalarText())
			}
		}
		label = strings.Join(parts, ",")
	}
	return p.Parent.Address() + "[" + label + "]"
}

// AddressOf is the Address of an attribute as it is seen from p.
func (p *Pair) AddressOf(attr *Attribute) string {
	scope := p.scopeOf(attr)
	return scope.Address() + strings.TrimPrefix(attr.Path(), scope.Attr.Path())
}

// TerraformPath returns the longest path that leads to the pair in the new value
// and, if there is one, in the old. Terraform drops a replace flag whose path it
// finds unchanged, which a path to the wrong block could be.
func (p *Pair) TerraformPath() *tftypes.AttributePath {
	longest, _ := p.terraformPath()
	return longest
}

func (p *Pair) terraformPath() (longest *tftypes.AttributePath, exact bool) {
	if p.Parent == nil {
		return tftypes.NewAttributePath(), true
	}
	longest, exact = p.Parent.terraformPath()
	switch {
	case !exact:
		return longest, false
	case !p.IsObject:
		return longest.WithAttributeName(p.Attr.Name), true
	case p.Attr.Shape == One:
		return longest, true
	case p.Attr.Shape == Set || p.NewIndex == Absent:
		return longest, false
	case p.OldIndex != p.NewIndex && p.Root().HasOld():
		return longest, false
	}
	return longest.WithElementKeyInt(p.NewIndex), true
}
