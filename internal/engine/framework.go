package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// served presents a definition to terraform-plugin-framework, which handles the
// schemas, applies, imports and upgrades. For plans, see Wrap.
type served struct{ *definition }

var (
	_ resource.ResourceWithImportState  = served{}
	_ resource.ResourceWithUpgradeState = served{}
)

func (d *definition) newRun(verb string) *run { return &run{def: d, verb: verb} }

func (r *run) accept(raw tftypes.Value, unknown valueState) value {
	v, err := r.def.root.fromTerraform(raw, unknown)
	if err != nil {
		r.diags.AddError("Cannot decode "+r.subject(), err.Error())
	}
	return v
}

func (s served) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = s.typeName
}

func (s served) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	if s.err != nil {
		resp.Diagnostics.AddError("The provider is broken", s.err.Error())
		return
	}
	resp.Schema = s.schema()
}

func (s served) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r := s.newRun(creating)
	planned, config := r.accept(req.Plan.Raw, unknownOutput), r.accept(req.Config.Raw, unknownInput)
	if !r.failed() {
		state := r.create(ctx, planned)
		resp.State.Raw = s.root.toTerraform(state)
		r.reidentify(resp.Identity, state)
		r.noteApply(config)
		r.saveNotes(ctx, resp.Private)
	}
	resp.Diagnostics = r.diags
}

// Read is the read that follows an import.
func (s served) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	r := s.newRun(reading)
	imported := r.accept(req.State.Raw, unknownOutput)
	resp.State.Raw = s.root.toTerraform(r.refreshWithNotes(ctx, imported, resp.Private))
	r.identify(resp.Identity, imported)
	resp.Diagnostics = r.diags
}

func (s served) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	r := s.newRun(updating)
	stored, planned := r.accept(req.State.Raw, unknownOutput), r.accept(req.Plan.Raw, unknownOutput)
	config := r.accept(req.Config.Raw, unknownInput)
	if r.loadNotes(ctx, req.Private); !r.failed() {
		state := r.update(ctx, stored, planned)
		resp.State.Raw = s.root.toTerraform(state)
		r.identify(resp.Identity, state)
		r.noteApply(config)
		r.saveNotes(ctx, resp.Private)
	}
	resp.Diagnostics = r.diags
}

func (s served) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	r := s.newRun(deleting)
	state := r.accept(req.State.Raw, unknownOutput)
	if r.loadNotes(ctx, req.Private); !r.failed() {
		r.delete(ctx, state)
	}
	resp.Diagnostics = r.diags
}

func (s served) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	r := s.newRun(importing)
	named, err := s.named(req)
	if err != nil {
		r.fail(err)
	} else if state := r.adopt(ctx, named); !r.failed() {
		resp.State.Raw = s.root.toTerraform(state)
		r.reidentify(resp.Identity, state)
		r.saveNotes(ctx, resp.Private)
	}
	resp.Diagnostics = r.diags
}

// named returns what an import request tells of the resource.
func (s served) named(req resource.ImportStateRequest) (value, error) {
	if req.ID != "" || s.identity == nil {
		return s.parseID(req.ID)
	}
	given, err := identityValues(req.Identity)
	if err != nil {
		return value{}, err
	}
	return s.identity.parse(given)
}

func (s served) UpgradeState(context.Context) map[int64]resource.StateUpgrader {
	upgraders := make(map[int64]resource.StateUpgrader, len(s.upgrades))
	for version, upgrade := range s.upgrades {
		upgraders[version] = resource.StateUpgrader{
			StateUpgrader: func(_ context.Context, req resource.UpgradeStateRequest, resp *resource.UpgradeStateResponse) {
				var err error
				if resp.State.Raw, err = s.upgraded(req.RawState.JSON, upgrade); err != nil {
					resp.Diagnostics.AddError(fmt.Sprintf("Cannot upgrade %s from schema version %d", s.typeName, version), explain(err))
				}
			},
		}
	}
	return upgraders
}

func (s served) upgraded(stored []byte, upgrade Upgrade) (tftypes.Value, error) {
	attributes := map[string]json.RawMessage{}
	var err error
	if stored != nil {
		err = json.Unmarshal(stored, &attributes)
	}
	if err = errors.Join(err, upgrade(attributes)); err != nil {
		return tftypes.Value{}, err
	}
	edited, err := json.Marshal(attributes)
	if err != nil {
		return tftypes.Value{}, err
	}
	return s.parseState(edited)
}

// parseState drops the attributes that no row has, as older states hold some.
func (d *definition) parseState(attributes []byte) (tftypes.Value, error) {
	return tfprotov6.RawState{JSON: attributes}.UnmarshalWithOpts(d.root.tfType, tfprotov6.UnmarshalOpts{
		ValueFromJSONOpts: tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true},
	})
}
