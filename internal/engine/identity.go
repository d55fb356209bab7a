package engine

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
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
	if target == nil || state.state == null {
		return
	}
	values := r.def.identity.of(state)
	types, fields := map[string]tftypes.Type{}, map[string]tftypes.Value{}
	for name := range target.Schema.GetAttributes() {
		types[name], fields[name] = tftypes.String, tftypes.NewValue(tftypes.String, nil)
		if values[name] != "" {
			fields[name] = tftypes.NewValue(tftypes.String, values[name])
		}
	}
	target.Raw = tftypes.NewValue(tftypes.Object{AttributeTypes: types}, fields)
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
