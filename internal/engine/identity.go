package engine

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// identified is a served resource that has an identity. The framework tells by
// the type, and then demands one in every answer.
type identified struct{ served }

var _ resource.ResourceWithIdentity = identified{}

func (i identified) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	attrs := map[string]identityschema.Attribute{}
	for name, doc := range i.identity.required {
		attrs[name] = identityschema.StringAttribute{RequiredForImport: true, Description: doc}
	}
	for name, doc := range i.identity.optional {
		attrs[name] = identityschema.StringAttribute{OptionalForImport: true, Description: doc}
	}
	resp.IdentitySchema = identityschema.Schema{Attributes: attrs}
}

// identify sets the identity if Terraform has none. It never changes one.
func (r *run) identify(target *tfsdk.ResourceIdentity, state value) {
	if target != nil && target.Raw.IsFullyNull() {
		r.reidentify(target, state)
	}
}

func (r *run) reidentify(target *tfsdk.ResourceIdentity, state value) {
	if target != nil && state.state == known {
		target.Raw = r.def.identity.valueFor(state)
	}
}

func (i *identity) terraformType() tftypes.Object {
	types := map[string]tftypes.Type{}
	for _, names := range []map[string]string{i.required, i.optional} {
		for name := range names {
			types[name] = tftypes.String
		}
	}
	return tftypes.Object{AttributeTypes: types}
}

func (i *identity) valueFor(state value) tftypes.Value {
	values, objectType, fields := i.of(state), i.terraformType(), map[string]tftypes.Value{}
	for name := range objectType.AttributeTypes {
		fields[name] = tftypes.NewValue(tftypes.String, nil)
		if values[name] != "" {
			fields[name] = tftypes.NewValue(tftypes.String, values[name])
		}
	}
	return tftypes.NewValue(objectType, fields)
}

// isIn reports whether a request holds an identity. OpenTofu passes none.
func (i *identity) isIn(given *tfprotov6.ResourceIdentityData) bool {
	if given == nil || given.IdentityData == nil {
		return false
	}
	raw, err := given.IdentityData.Unmarshal(i.terraformType())
	return err == nil && !raw.IsFullyNull()
}

func identityValues(given *tfsdk.ResourceIdentity) (map[string]string, error) {
	var fields map[string]tftypes.Value
	err := given.Raw.As(&fields)
	values := make(map[string]string, len(fields))
	for name, field := range fields {
		var written string
		err = errors.Join(err, field.As(&written))
		values[name] = written
	}
	return values, err
}
