package protocol

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/lifecycle"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/private"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

var _ resource.Resource = served{}

func (res served) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = res.Type
}

// Read is there because the framework's interface has it. Reads go to ReadResource.
func (res served) Read(_ context.Context, _ resource.ReadRequest, resp *resource.ReadResponse) {
	resp.Diagnostics.AddError("The provider is broken", "It is served without protocol.Wrap.")
}

func (res served) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r := res.connection.Request(res.Resource, lifecycle.Creating)
	r.Do(func() error {
		planned, planErr := fromTerraform(res.Root, req.Plan.Raw, value.UnknownOutput)
		config, configErr := fromTerraform(res.Root, req.Config.Raw, value.UnknownInput)
		if err := errors.Join(planErr, configErr); err != nil {
			return err
		}
		return r.Create(ctx, planned, config)
	})
	resp.Diagnostics = res.save(ctx, r, &resp.State, resp.Identity, resp.Private)
}

func (res served) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	r := res.connection.Request(res.Resource, lifecycle.Updating)
	r.Do(func() error {
		state, stateErr := fromTerraform(res.Root, req.State.Raw, value.UnknownOutput)
		planned, planErr := fromTerraform(res.Root, req.Plan.Raw, value.UnknownOutput)
		config, configErr := fromTerraform(res.Root, req.Config.Raw, value.UnknownInput)
		if err := errors.Join(stateErr, planErr, configErr, loadPrivate(ctx, req.Private, &r.Private)); err != nil {
			return err
		}
		return r.Update(ctx, state, planned, config)
	})
	resp.Diagnostics = res.save(ctx, r, &resp.State, resp.Identity, resp.Private)
}

func (res served) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	r := res.connection.Request(res.Resource, lifecycle.Deleting)
	r.Do(func() error {
		state, err := fromTerraform(res.Root, req.State.Raw, value.UnknownOutput)
		if err = errors.Join(err, loadPrivate(ctx, req.Private, &r.Private)); err != nil {
			return err
		}
		return r.Delete(ctx, state)
	})
	resp.Diagnostics = frameworkDiagnostics(r.Diagnostics())
}

// save answers with what a create or an update has left, however it ended. The
// state goes first, as it holds the id.
func (res served) save(ctx context.Context, r *lifecycle.Request, state *tfsdk.State, identity *tfsdk.ResourceIdentity, stored frameworkPrivate) diag.Diagnostics {
	var diags diag.Diagnostics
	if r.State.IsKnown() {
		r.Do(func() error {
			state.Raw = toTerraform(res.Root, r.State)
			// An identity never changes.
			if identity != nil && identity.Raw.IsFullyNull() {
				identity.Raw = res.identityOf(r.State)
			}
			r.RecordApply(ctx)
			diags = stored.SetKey(ctx, private.Key, r.Private.Encode())
			return nil
		})
	}
	return append(frameworkDiagnostics(r.Diagnostics()), diags...)
}
