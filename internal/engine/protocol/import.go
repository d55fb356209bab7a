package protocol

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/lifecycle"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

func (s server) ImportResourceState(ctx context.Context, req *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error) {
	resp := &tfprotov6.ImportResourceStateResponse{}
	resp.Diagnostics = s.handle(req.TypeName, lifecycle.Importing, func(res served, r *lifecycle.Request) error {
		described, err := res.describedBy(req)
		if err == nil {
			err = r.Import(ctx, described)
		}
		if err != nil {
			return err
		}
		state, stateErr := res.pack(r.State)
		identity, identityErr := res.packIdentity(r.State)
		resp.ImportedResources = []*tfprotov6.ImportedResource{{
			TypeName: res.Type, State: state, Identity: identity, Private: withPrivate(nil, &r.Private),
		}}
		return errors.Join(stateErr, identityErr)
	})
	return resp, nil
}

// describedBy returns what an import request tells of the resource.
func (res served) describedBy(req *tfprotov6.ImportResourceStateRequest) (value.Value, error) {
	if req.ID != "" || !res.hasIdentity(req.Identity) {
		return res.ParseID(req.ID)
	}
	given, err := res.unpackIdentity(req.Identity)
	if err != nil {
		return value.Value{}, err
	}
	return res.Identity.Parse(given)
}
