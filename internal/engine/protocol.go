package engine

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Wrap returns the framework's server with the engine answering the four requests
// of a plan itself. There are two reasons.
//
// A plan must hold blocks that the configuration lacks, such as root_block_device:
// upstream's state has them and users refer to them. The framework cannot mark a
// block computed, so plans ask for the lenient checks that SDKv2 providers get.
// Applies stay strict, and the tests fail on any other mistake that Terraform
// logs as tolerated.
//
// And a plan makes these requests for every resource, changed or not. For each,
// the framework walks all values several times in search of defaults, plan
// modifiers and custom types, of which the engine has none. That took over
// twice as long as all the rest of a plan, Terraform's own work included.
func Wrap(framework tfprotov6.ProviderServer, services []*Service) tfprotov6.ProviderServer {
	p := planner{ProviderServer: framework, resources: map[string]*definition{}}
	for _, service := range services {
		for _, def := range service.resources {
			p.resources[def.typeName] = def
		}
	}
	return p
}

type planner struct {
	tfprotov6.ProviderServer
	resources map[string]*definition
}

func (p planner) ValidateResourceConfig(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	def := p.resources[req.TypeName]
	if def == nil {
		return p.ProviderServer.ValidateResourceConfig(ctx, req)
	}
	r := def.newRun(validating)
	if config := r.unpack(req.Config, unknownInput); !r.failed() {
		r.validate(config)
	}
	return &tfprotov6.ValidateResourceConfigResponse{Diagnostics: protocolDiagnostics(r.diags)}, nil
}

func (p planner) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	def := p.resources[req.TypeName]
	if def == nil || req.Version != def.version || req.RawState == nil || req.RawState.JSON == nil {
		return p.ProviderServer.UpgradeResourceState(ctx, req)
	}
	r := def.newRun(reading)
	resp := &tfprotov6.UpgradeResourceStateResponse{}
	if raw, err := def.parseState(req.RawState.JSON); err != nil {
		r.fail(err)
	} else {
		resp.UpgradedState = r.pack(def.root.toTerraform(r.accept(raw, unknownOutput)))
	}
	resp.Diagnostics = protocolDiagnostics(r.diags)
	return resp, nil
}

func (p planner) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	def, private := p.resources[req.TypeName], parsePrivate(req.Private)
	if def == nil || private.awaitsFramework() {
		return p.ProviderServer.ReadResource(ctx, req)
	}
	r := def.newRun(reading)
	resp := &tfprotov6.ReadResourceResponse{NewState: req.CurrentState, Private: req.Private, NewIdentity: req.CurrentIdentity}
	state := r.refreshWithNotes(ctx, r.unpack(req.CurrentState, unknownOutput), private)
	if !r.failed() {
		resp.NewState, resp.Private = r.pack(def.root.toTerraform(state)), private.encoded
	}
	if def.identity != nil && state.state == known && !def.identity.isIn(req.CurrentIdentity) {
		resp.NewIdentity = &tfprotov6.ResourceIdentityData{IdentityData: r.pack(def.identity.valueFor(state))}
	}
	resp.Diagnostics = protocolDiagnostics(r.diags)
	return resp, nil
}

func (p planner) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	def := p.resources[req.TypeName]
	if def == nil {
		return p.ProviderServer.PlanResourceChange(ctx, req)
	}
	resp := &tfprotov6.PlanResourceChangeResponse{
		PlannedState: req.ProposedNewState, PlannedPrivate: req.PriorPrivate, PlannedIdentity: req.PriorIdentity,
		UnsafeToUseLegacyTypeSystem: true,
	}
	if destroys, err := req.ProposedNewState.IsNull(); destroys || err != nil {
		return resp, err
	}

	r := def.newRun(planning)
	state, config := r.unpack(req.PriorState, unknownOutput), r.unpack(req.Config, unknownInput)
	if state.state == known {
		r.loadNotes(ctx, parsePrivate(req.PriorPrivate))
	} else {
		// The create of a replacement is handed these of the resource it replaces.
		resp.PlannedPrivate, resp.PlannedIdentity = nil, nil
	}
	if !r.failed() {
		resp.PlannedState = r.pack(def.root.toTerraform(r.plan(ctx, state, config)))
	}
	for _, change := range r.replacing {
		path, _ := change.terraformPath()
		resp.RequiresReplace = append(resp.RequiresReplace, protocolPath(path))
	}
	resp.Diagnostics = protocolDiagnostics(r.diags)
	return resp, nil
}

func (r *run) unpack(packed *tfprotov6.DynamicValue, unknown valueState) value {
	raw, err := packed.Unmarshal(r.def.root.tfType)
	if err != nil {
		r.diags.AddError("Cannot decode "+r.subject(), err.Error())
		return value{}
	}
	return r.accept(raw, unknown)
}

func (r *run) pack(raw tftypes.Value) *tfprotov6.DynamicValue {
	packed, err := tfprotov6.NewDynamicValue(raw.Type(), raw)
	if err != nil {
		r.diags.AddError("Cannot encode "+r.subject(), err.Error())
	}
	return &packed
}
