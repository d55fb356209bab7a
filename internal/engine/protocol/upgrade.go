package protocol

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/lifecycle"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

func (s server) UpgradeResourceState(_ context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	resp := &tfprotov6.UpgradeResourceStateResponse{}
	resp.Diagnostics = s.handle(req.TypeName, lifecycle.Upgrading, func(res served, _ *lifecycle.Request) error {
		if req.RawState == nil {
			return nil
		}
		state, err := res.upgraded(req.Version, req.RawState.JSON)
		if err != nil {
			return fmt.Errorf("opening a state of schema version %d: %w", req.Version, err)
		}
		resp.UpgradedState, err = res.pack(state)
		return err
	})
	return resp, nil
}

// upgraded drops the attributes that no row has, as older states hold some. The
// stored JSON is nil for a flat state.
func (res served) upgraded(version int64, stored []byte) (value.Value, error) {
	var err error
	switch upgrade := res.Upgrades[version]; {
	case upgrade != nil:
		stored, err = edited(stored, upgrade)
	case version != res.Version || stored == nil:
		err = fmt.Errorf("this provider reads version %d, in the form of Terraform 0.12 and later. "+
			"Use a release of it that knows this state, or remove the resource from the state and import it", res.Version)
	}
	if err != nil {
		return value.Value{}, err
	}
	raw, err := tfprotov6.RawState{JSON: stored}.UnmarshalWithOpts(res.Root.Type, tfprotov6.UnmarshalOpts{
		ValueFromJSONOpts: tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true},
	})
	if err != nil {
		return value.Value{}, err
	}
	return fromTerraform(res.Root, raw, value.UnknownOutput)
}

func edited(stored []byte, edit func(map[string]json.RawMessage) error) ([]byte, error) {
	attributes := map[string]json.RawMessage{}
	var err error
	if stored != nil {
		err = json.Unmarshal(stored, &attributes)
	}
	if err = errors.Join(err, edit(attributes)); err != nil {
		return nil, err
	}
	return json.Marshal(attributes)
}
