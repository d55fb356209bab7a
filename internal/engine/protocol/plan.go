package protocol

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/lifecycle"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

func (s server) ValidateResourceConfig(_ context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	resp := &tfprotov6.ValidateResourceConfigResponse{}
	resp.Diagnostics = s.handle(req.TypeName, lifecycle.Validating, func(res served, r *lifecycle.Request) error {
		config, err := res.unpack(req.Config, value.UnknownInput)
		if err == nil {
			r.Validate(config)
		}
		return err
	})
	return resp, nil
}

func (s server) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	resp := &tfprotov6.ReadResourceResponse{NewState: req.CurrentState, Private: req.Private, NewIdentity: req.CurrentIdentity}
	resp.Diagnostics = s.handle(req.TypeName, lifecycle.Reading, func(res served, r *lifecycle.Request) error {
		state, err := res.unpack(req.CurrentState, value.UnknownOutput)
		if err = errors.Join(err, openPrivate(req.Private, &r.Private)); err != nil {
			return err
		}
		if err := r.Refresh(ctx, state); err != nil || r.Failed() {
			return err
		}
		if !res.hasIdentity(req.CurrentIdentity) {
			if resp.NewIdentity, err = res.packIdentity(r.State); err != nil {
				return err
			}
		}
		resp.Private = withPrivate(req.Private, &r.Private)
		resp.NewState, err = res.pack(r.State)
		return err
	})
	return resp, nil
}

func (s server) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	resp := &tfprotov6.PlanResourceChangeResponse{
		PlannedState: req.ProposedNewState, PlannedPrivate: req.PriorPrivate, PlannedIdentity: req.PriorIdentity,
		// Only the lenient checks let a plan keep a block that the configuration lacks.
		UnsafeToUseLegacyTypeSystem: true,
	}
	resp.Diagnostics = s.handle(req.TypeName, lifecycle.Planning, func(res served, r *lifecycle.Request) error {
		state, stateErr := res.unpack(req.PriorState, value.UnknownOutput)
		if destroys, err := req.ProposedNewState.IsNull(); destroys || err != nil {
			r.PlanDestroy(state)
			return err
		}
		config, configErr := res.unpack(req.Config, value.UnknownInput)
		if err := errors.Join(stateErr, configErr, openPrivate(req.PriorPrivate, &r.Private)); err != nil {
			return err
		}
		var err error
		if state.IsNull() {
			err = res.planCreate(ctx, r, config)
			resp.PlannedPrivate, resp.PlannedIdentity = withPrivate(nil, &r.Private), nil
		} else {
			err = r.Plan(ctx, state, config)
			r.Private.Replacement.State = req.PriorState.MsgPack
			resp.PlannedPrivate = withPrivate(req.PriorPrivate, &r.Private)
		}
		if err != nil {
			return err
		}
		for _, change := range r.Replacing {
			resp.RequiresReplace = append(resp.RequiresReplace, change.TerraformPath())
		}
		resp.PlannedState, err = res.pack(r.State)
		return err
	})
	return resp, nil
}

// planCreate tells the create of a replacement by its private state, which is that
// of the plan of the resource that it replaces.
func (res served) planCreate(ctx context.Context, r *lifecycle.Request, config value.Value) error {
	if r.Private.Replacement == nil {
		return r.PlanCreate(ctx, config)
	}
	replaced, err := res.unpack(&tfprotov6.DynamicValue{MsgPack: r.Private.Replacement.State}, value.UnknownOutput)
	if err != nil {
		return err
	}
	return r.PlanReplacement(ctx, replaced, config)
}
