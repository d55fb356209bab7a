package acctest

import (
	"encoding/base64"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/dynblock"
	"github.com/hashicorp/hcl/v2/hcldec"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"github.com/zclconf/go-cty/cty/msgpack"
)

// blockSchema decodes HCL and protocol values as Terraform would for a schema.
type blockSchema struct {
	spec      hcldec.Spec
	valueType cty.Type
}

func newBlockSchema(t TB, block *tfprotov6.SchemaBlock) blockSchema {
	t.Helper()
	spec := specOf(t, block)
	return blockSchema{spec, hcldec.ImpliedType(spec)}
}

func specOf(t TB, block *tfprotov6.SchemaBlock) hcldec.Spec {
	t.Helper()
	spec := hcldec.ObjectSpec{}
	for _, attr := range block.Attributes {
		spec[attr.Name] = &hcldec.AttrSpec{Name: attr.Name, Type: ctyType(t, attr.ValueType()), Required: attr.Required}
	}
	for _, nested := range block.BlockTypes {
		name, inner := nested.TypeName, specOf(t, nested.Block)
		switch nested.Nesting {
		case tfprotov6.SchemaNestedBlockNestingModeList:
			spec[name] = &hcldec.BlockListSpec{TypeName: name, Nested: inner}
		case tfprotov6.SchemaNestedBlockNestingModeSet:
			spec[name] = &hcldec.BlockSetSpec{TypeName: name, Nested: inner}
		default:
			spec[name] = &hcldec.BlockSpec{TypeName: name, Nested: inner}
		}
	}
	return spec
}

func ctyType(t TB, protocolType tftypes.Type) cty.Type {
	t.Helper()
	encoded, err := protocolType.MarshalJSON() //nolint:staticcheck // It is the one form that both libraries know.
	must(t, err)
	var converted cty.Type
	must(t, converted.UnmarshalJSON(encoded))
	return converted
}

// parse evaluates an HCL body, as in a plan or as in an apply.
func (s blockSchema) parse(source string, applying bool) (cty.Value, hcl.Diagnostics) {
	file, diags := hclsyntax.ParseConfig([]byte(source), "main.tf", hcl.InitialPos)
	if diags.HasErrors() {
		return cty.NilVal, diags
	}
	scope := &hcl.EvalContext{Functions: map[string]function.Function{
		"jsonencode": stdlib.JSONEncodeFunc,
		"base64encode": unary(func(v cty.Value) cty.Value {
			return cty.StringVal(base64.StdEncoding.EncodeToString([]byte(v.AsString())))
		}),
		"unknown": unary(func(v cty.Value) cty.Value {
			if applying {
				return v
			}
			return cty.UnknownVal(v.Type())
		}),
	}}
	return hcldec.Decode(dynblock.Expand(file.Body, scope), s.spec, scope)
}

// configuration is parse for a command.
func (s blockSchema) configuration(source string) configuration {
	return func(applying bool) (cty.Value, error) {
		config, diags := s.parse(source, applying)
		if diags.HasErrors() {
			return config, diags
		}
		return config, nil
	}
}

func unary(apply func(cty.Value) cty.Value) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.DynamicPseudoType}},
		Type:   func(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil },
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return apply(args[0]), nil },
	})
}

func (s blockSchema) null() cty.Value { return cty.NullVal(s.valueType) }

func (s blockSchema) encode(t TB, v cty.Value) *tfprotov6.DynamicValue {
	t.Helper()
	packed, err := msgpack.Marshal(v, s.valueType)
	must(t, err)
	return &tfprotov6.DynamicValue{MsgPack: packed}
}

func (s blockSchema) decode(t TB, v *tfprotov6.DynamicValue) cty.Value {
	t.Helper()
	if v == nil {
		return s.null()
	}
	unpacked, err := msgpack.Unmarshal(v.MsgPack, s.valueType)
	must(t, err)
	return unpacked
}
