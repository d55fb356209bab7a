package protocol

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// identified is a served resource that has an identity. The framework tells by
// the type, and then demands one in every answer.
type identified struct{ served }

var _ resource.ResourceWithIdentity = identified{}

func (res identified) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	attrs := map[string]identityschema.Attribute{}
	for name, doc := range res.Identity.Required {
		attrs[name] = identityschema.StringAttribute{RequiredForImport: true, Description: doc}
	}
	for name, doc := range res.Identity.Optional {
		attrs[name] = identityschema.StringAttribute{OptionalForImport: true, Description: doc}
	}
	resp.IdentitySchema = identityschema.Schema{Attributes: attrs}
}

func (res served) identityType() tftypes.Object {
	types := map[string]tftypes.Type{}
	for _, names := range []map[string]string{res.Identity.Required, res.Identity.Optional} {
		for name := range names {
			types[name] = tftypes.String
		}
	}
	return tftypes.Object{AttributeTypes: types}
}

func (res served) identityOf(state value.Value) tftypes.Value {
	values, objectType, fields := res.Identity.Of(state), res.identityType(), map[string]tftypes.Value{}
	for name := range objectType.AttributeTypes {
		fields[name] = tftypes.NewValue(tftypes.String, nil)
		if values[name] != "" {
			fields[name] = tftypes.NewValue(tftypes.String, values[name])
		}
	}
	return tftypes.NewValue(objectType, fields)
}

// packIdentity returns nil for a resource that is gone or has no identity.
func (res served) packIdentity(state value.Value) (*tfprotov6.ResourceIdentityData, error) {
	if res.Identity == nil || !state.IsKnown() {
		return nil, nil
	}
	packed, err := tfprotov6.NewDynamicValue(res.identityType(), res.identityOf(state))
	return &tfprotov6.ResourceIdentityData{IdentityData: &packed}, err
}

// hasIdentity reports whether a request holds one. OpenTofu passes none.
func (res served) hasIdentity(given *tfprotov6.ResourceIdentityData) bool {
	if res.Identity == nil || given == nil || given.IdentityData == nil {
		return false
	}
	raw, err := given.IdentityData.Unmarshal(res.identityType())
	return err == nil && !raw.IsFullyNull()
}

func (res served) unpackIdentity(given *tfprotov6.ResourceIdentityData) (map[string]string, error) {
	raw, err := given.IdentityData.Unmarshal(res.identityType())
	if err != nil {
		return nil, err
	}
	var fields map[string]tftypes.Value
	err = raw.As(&fields)
	values := make(map[string]string, len(fields))
	for name, field := range fields {
		var written string
		err = errors.Join(err, field.As(&written))
		values[name] = written
	}
	return values, err
}
