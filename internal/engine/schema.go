package engine

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

func (d *definition) schema() schema.Schema {
	attrs, blocks := schemaOf(d.root, d.describe, true)
	return schema.Schema{Version: d.version, MarkdownDescription: d.description, Attributes: attrs, Blocks: blocks}
}

// settingsSchema returns a cloud's block. The framework's resource and provider
// schemas share their interfaces, so one set of attribute types serves both.
func settingsSchema(root *attribute) providerschema.Block {
	attrs, blocks := schemaOf(root, describeSetting, false)
	block := providerschema.SingleNestedBlock{
		MarkdownDescription: root.doc,
		Attributes:          map[string]providerschema.Attribute{},
		Blocks:              map[string]providerschema.Block{},
	}
	for name, a := range attrs {
		block.Attributes[name] = a
	}
	for name, b := range blocks {
		block.Blocks[name] = b
	}
	return block
}

// schemaOf converts the rows of an object. In a resource, every optional
// argument is computed too: that lets a plan keep upstream's "" and false where
// the configuration has nothing.
func schemaOf(parent *attribute, describe func(*attribute) string, planned bool) (map[string]schema.Attribute, map[string]schema.Block) {
	attrs, blocks := map[string]schema.Attribute{}, map[string]schema.Block{}
	for _, a := range parent.children {
		common := schema.StringAttribute{
			Required: a.required, Optional: a.optional, Computed: planned && !a.required,
			Sensitive: a.sensitive, MarkdownDescription: describe(a), DeprecationMessage: a.deprecation,
		}
		if a.kind != object {
			attrs[a.name] = valueSchema(a, common)
			continue
		}
		innerAttrs, innerBlocks := schemaOf(a, describe, planned)
		if a.isBlock() {
			blocks[a.name] = blockSchema(a, common, schema.NestedBlockObject{Attributes: innerAttrs, Blocks: innerBlocks})
		} else {
			attrs[a.name] = objectsSchema(a, common, schema.NestedAttributeObject{Attributes: innerAttrs})
		}
	}
	return attrs, blocks
}

func valueSchema(a *attribute, c schema.StringAttribute) schema.Attribute {
	collection := schema.ListAttribute{
		ElementType: map[kind]attr.Type{text: types.StringType, number: types.NumberType}[a.kind],
		Required:    c.Required, Optional: c.Optional, Computed: c.Computed,
		Sensitive: c.Sensitive, MarkdownDescription: c.MarkdownDescription, DeprecationMessage: c.DeprecationMessage,
	}
	switch {
	case a.shape == list:
		return collection
	case a.shape == set:
		return schema.SetAttribute{
			ElementType: collection.ElementType, Required: c.Required, Optional: c.Optional, Computed: c.Computed,
			Sensitive: c.Sensitive, MarkdownDescription: c.MarkdownDescription, DeprecationMessage: c.DeprecationMessage,
		}
	case a.shape == dictionary:
		return schema.MapAttribute{
			ElementType: collection.ElementType, Required: c.Required, Optional: c.Optional, Computed: c.Computed,
			Sensitive: c.Sensitive, MarkdownDescription: c.MarkdownDescription, DeprecationMessage: c.DeprecationMessage,
		}
	case a.kind == flag:
		return schema.BoolAttribute{
			Required: c.Required, Optional: c.Optional, Computed: c.Computed,
			Sensitive: c.Sensitive, MarkdownDescription: c.MarkdownDescription, DeprecationMessage: c.DeprecationMessage,
		}
	case a.kind == number:
		return schema.NumberAttribute{
			Required: c.Required, Optional: c.Optional, Computed: c.Computed,
			Sensitive: c.Sensitive, MarkdownDescription: c.MarkdownDescription, DeprecationMessage: c.DeprecationMessage,
		}
	}
	return c
}

func blockSchema(a *attribute, c schema.StringAttribute, inner schema.NestedBlockObject) schema.Block {
	// The framework asks for this type at each value that it walks. Unless it is
	// given one, it builds it from the attributes every time.
	inner.CustomType = inner.Type()
	switch a.shape {
	case one:
		return schema.SingleNestedBlock{Attributes: inner.Attributes, MarkdownDescription: c.MarkdownDescription}
	case set:
		return schema.SetNestedBlock{NestedObject: inner, MarkdownDescription: c.MarkdownDescription, DeprecationMessage: c.DeprecationMessage}
	default:
		return schema.ListNestedBlock{NestedObject: inner, MarkdownDescription: c.MarkdownDescription, DeprecationMessage: c.DeprecationMessage}
	}
}

func objectsSchema(a *attribute, c schema.StringAttribute, inner schema.NestedAttributeObject) schema.Attribute {
	if a.shape == set {
		return schema.SetNestedAttribute{NestedObject: inner, Computed: true, MarkdownDescription: c.MarkdownDescription}
	}
	return schema.ListNestedAttribute{NestedObject: inner, Computed: true, MarkdownDescription: c.MarkdownDescription}
}
