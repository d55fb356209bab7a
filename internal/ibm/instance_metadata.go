package ibm

import (
	"context"

	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

// A default trusted profile needs the metadata service, so it is cleared before
// the service changes and set after.
var (
	clearProfile   = t.Step("clearing the trusted profile", onEach(sendNoProfile)).Calls(putInstance)
	changeMetadata = t.Step("changing the metadata service", onEach(sendMetadata)).Calls(putInstance).
			NeedsStopIf("it enables the service, or disables it on AIX or without `force_disable`", metadataNeedsStop)
	setProfile = t.Step("setting the trusted profile", onEach(sendProfile)).Calls(putInstance)
)

func metadataNeedsStop(_ context.Context, op *op) (bool, error) {
	wanted := values.From(op.New.Metadata)
	return wanted.Enabled || !wanted.ForceDisable || op.Old.OSType == "aix", nil
}

func sendMetadata(ctx context.Context, op *op, s *server) error {
	wanted := values.From(op.New.Metadata)
	body := models.PVMInstanceUpdate{
		MetadataService: &models.UpdateMetadataService{Enabled: &wanted.Enabled, ForceDisable: wanted.ForceDisable && !wanted.Enabled},
	}
	return s.update(ctx, "the metadata service", body, func(live *instance) bool { return live.Metadata.Enabled == wanted.Enabled })
}

func (p profileTarget) request() *models.TargetTrustedProfile {
	return &models.TargetTrustedProfile{Crn: values.IfSet(p.CRN), ID: values.IfSet(p.ID), Name: values.IfSet(p.Name)}
}

// sendNoProfile empties the field by which the profile was named.
func sendNoProfile(ctx context.Context, op *op, s *server) error {
	if op.New.profileTarget() != (profileTarget{}) {
		return nil
	}
	target := op.Old.profileTarget().request()
	for _, field := range present([]*string{target.Crn, target.ID, target.Name}) {
		*field = ""
	}
	body := models.PVMInstanceUpdate{DefaultTrustedProfile: &models.UpdateTrustedProfile{Target: target}}
	return s.update(ctx, "the end of the trusted profile", body, func(live *instance) bool { return live.Profile == nil })
}

func sendProfile(ctx context.Context, op *op, s *server) error {
	target := op.New.profileTarget()
	if target == (profileTarget{}) {
		return nil
	}
	autolink := op.New.Profile.Autolink
	body := models.PVMInstanceUpdate{DefaultTrustedProfile: &models.UpdateTrustedProfile{Target: target.request(), Autolink: autolink}}
	return s.update(ctx, "the trusted profile", body, func(*instance) bool {
		live := describeProfile(s.live.DefaultTrustedProfile, op.New)
		return *live.Target == target && (autolink == nil || *autolink == *live.Autolink)
	})
}

// describeProfile names the profile as the state does, if the cloud's answer
// allows. No profile is an empty target where the state has the block.
func describeProfile(reported *models.TrustedProfile, state *instance) *trustedProfile {
	live, stored := values.From(values.From(reported).Target), state.profileTarget()
	id, crn, name := values.From(live.ID), values.From(live.Crn), values.From(live.Name)
	var target profileTarget
	switch {
	case name != "" && (stored.Name != "" || id+crn == ""):
		target.Name = name
	case crn != "" && (stored.CRN != "" || id == ""):
		target.CRN = crn
	case id != "":
		target.ID = id
	case state.Profile == nil:
		return nil
	}
	return &trustedProfile{Target: &target, Autolink: new(values.From(values.From(reported).Autolink))}
}
