package table

import (
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Address names the pair for users and for private state, with a block's key
// where it has one: ebs_block_device[/dev/sdf].volume_size.
func (p *Pair) Address() string {
	switch {
	case p.Parent == nil:
		return ""
	case !p.IsObject:
		return strings.TrimPrefix(p.Parent.Address()+"."+p.Attr.Name, ".")
	case p.Attr.Single:
		return p.Parent.Address()
	}
	block, index := p.New, p.NewIndex
	if !p.HasNew() {
		block, index = p.Old, p.OldIndex
	}
	label := strconv.Itoa(index)
	if p.Attr.Keys != nil {
		var parts []string
		for _, name := range p.Attr.Keys {
			if key := p.Attr.Child(name); !key.Computed {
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
