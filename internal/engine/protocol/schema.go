package protocol

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
)

func (res served) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attrs, blocks := schemaOf(res.Root)
	resp.Schema = schema.Schema{Version: res.Version, MarkdownDescription: res.Description, Attributes: attrs, Blocks: blocks}
}

// settingsSchema returns a cloud's block. The framework's resource and provider
// schemas share their interfaces, so one set of attribute types serves both.
func settingsSchema(root *table.Attribute) providerschema.Block {
	attrs, blocks := schemaOf(root)
	block := providerschema.SingleNestedBlock{
		MarkdownDescription: root.Doc,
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
func schemaOf(parent *table.Attribute) (map[string]schema.Attribute, map[string]schema.Block) {
	attrs, blocks := map[string]schema.Attribute{}, map[string]schema.Block{}
	for _, a := range parent.Children {
		common := schema.StringAttribute{
			Required: a.Required, Optional: a.Optional, Computed: !a.IsSetting && !a.Required,
			Sensitive: a.Sensitive, MarkdownDescription: a.Description(), DeprecationMessage: a.Deprecation,
		}
		if a.Kind != table.Object {
			attrs[a.Name] = valueSchema(a, common)
			continue
		}
		innerAttrs, innerBlocks := schemaOf(a)
		if a.IsBlock() {
			blocks[a.Name] = blockSchema(a, common, schema.NestedBlockObject{Attributes: innerAttrs, Blocks: innerBlocks})
		} else {
			attrs[a.Name] = objectsSchema(a, common, schema.NestedAttributeObject{Attributes: innerAttrs})
		}
	}
	return attrs, blocks
}

func valueSchema(a *table.Attribute, c schema.StringAttribute) schema.Attribute {
	collection := schema.ListAttribute{
		ElementType: map[table.Kind]attr.Type{table.Text: types.StringType, table.Number: types.NumberType}[a.Kind],
		Required:    c.Required, Optional: c.Optional, Computed: c.Computed,
		Sensitive: c.Sensitive, MarkdownDescription: c.MarkdownDescription, DeprecationMessage: c.DeprecationMessage,
	}
	switch {
	case a.Shape == table.List:
		return collection
	case a.Shape == table.Set:
		return schema.SetAttribute{
			ElementType: collection.ElementType, Required: c.Required, Optional: c.Optional, Computed: c.Computed,
			Sensitive: c.Sensitive, MarkdownDescription: c.MarkdownDescription, DeprecationMessage: c.DeprecationMessage,
		}
	case a.Shape == table.Map:
		return schema.MapAttribute{
			ElementType: collection.ElementType, Required: c.Required, Optional: c.Optional, Computed: c.Computed,
			Sensitive: c.Sensitive, MarkdownDescription: c.MarkdownDescription, DeprecationMessage: c.DeprecationMessage,
		}
	case a.Kind == table.Bool:
		return schema.BoolAttribute{
			Required: c.Required, Optional: c.Optional, Computed: c.Computed,
			Sensitive: c.Sensitive, MarkdownDescription: c.MarkdownDescription, DeprecationMessage: c.DeprecationMessage,
		}
	case a.Kind == table.Number:
		return schema.NumberAttribute{
			Required: c.Required, Optional: c.Optional, Computed: c.Computed,
			Sensitive: c.Sensitive, MarkdownDescription: c.MarkdownDescription, DeprecationMessage: c.DeprecationMessage,
		}
	}
	return c
}

func blockSchema(a *table.Attribute, c schema.StringAttribute, inner schema.NestedBlockObject) schema.Block {
	// The framework asks for this type at each value that it walks. Unless it is
	// given one, it builds it from the attributes every time.
	inner.CustomType = inner.Type()
	switch a.Shape {
	case table.One:
		return schema.SingleNestedBlock{Attributes: inner.Attributes, MarkdownDescription: c.MarkdownDescription}
	case table.Set:
		return schema.SetNestedBlock{NestedObject: inner, MarkdownDescription: c.MarkdownDescription, DeprecationMessage: c.DeprecationMessage}
	default:
		return schema.ListNestedBlock{NestedObject: inner, MarkdownDescription: c.MarkdownDescription, DeprecationMessage: c.DeprecationMessage}
	}
}

func objectsSchema(a *table.Attribute, c schema.StringAttribute, inner schema.NestedAttributeObject) schema.Attribute {
	if a.Shape == table.Set {
		return schema.SetNestedAttribute{NestedObject: inner, Computed: true, MarkdownDescription: c.MarkdownDescription}
	}
	return schema.ListNestedAttribute{NestedObject: inner, Computed: true, MarkdownDescription: c.MarkdownDescription}
}
