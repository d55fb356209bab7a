package instance

import (
	"context"
	"errors"

	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/ibm"
)

// A default trusted profile needs the metadata service, so it is cleared before
// the service changes and set after.
var (
	clearProfile   = t.Step("clearing the trusted profile", onEach(sendNoProfile), putInstance)
	changeMetadata = t.Step("changing the metadata service", onEach(sendMetadata), putInstance).
			NeedsStopIf("it enables the service, or disables it on AIX or without `force_disable`", metadataNeedsStop, "pi_metadata_service")
	setProfile = t.Step("setting the trusted profile", onEach(sendProfile), putInstance)
)

func metadataNeedsStop(c change) bool {
	wanted := values.From(c.New.Metadata)
	return wanted.Enabled || !wanted.ForceDisable || c.Old.OSType == "aix"
}

func sendMetadata(ctx context.Context, update *update, s *server) error {
	wanted := values.From(update.New.Metadata)
	body := models.PVMInstanceUpdate{
		MetadataService: &models.UpdateMetadataService{Enabled: &wanted.Enabled, ForceDisable: wanted.ForceDisable && !wanted.Enabled},
	}
	return s.putUntil(ctx, "the metadata service", body, func(live *model) bool { return live.Metadata.Enabled == wanted.Enabled })
}

func (p profileTarget) request() *models.TargetTrustedProfile {
	return &models.TargetTrustedProfile{Crn: values.IfSet(p.CRN), ID: values.IfSet(p.ID), Name: values.IfSet(p.Name)}
}

// sendNoProfile empties the field by which the profile was named.
func sendNoProfile(ctx context.Context, update *update, s *server) error {
	if update.New.profileTarget() != (profileTarget{}) {
		return nil
	}
	target := update.Old.profileTarget().request()
	for _, field := range ibm.WithoutNil([]*string{target.Crn, target.ID, target.Name}) {
		*field = ""
	}
	body := models.PVMInstanceUpdate{DefaultTrustedProfile: &models.UpdateTrustedProfile{Target: target}}
	return s.putUntil(ctx, "the end of the trusted profile", body, func(live *model) bool { return live.Profile == nil })
}

func sendProfile(ctx context.Context, update *update, s *server) error {
	target, autolink := update.New.profileTarget(), values.From(update.New.Profile).Autolink
	switch none := target == (profileTarget{}); {
	case none && values.From(autolink) && update.Old.profileTarget() == target, !none && !values.From(update.New.Metadata).Enabled:
		return errors.New("the profile, or the metadata service that it needs, was taken away after the plan. Plan again, with a refresh")
	case none:
		return nil
	}
	body := models.PVMInstanceUpdate{DefaultTrustedProfile: &models.UpdateTrustedProfile{Target: target.request(), Autolink: autolink}}
	return s.putUntil(ctx, "the trusted profile", body, func(*model) bool {
		live := describeProfile(s.live.DefaultTrustedProfile, update.New)
		return *live.Target == target && (autolink == nil || *autolink == *live.Autolink)
	})
}

// describeProfile names the profile as the state does, if the cloud's answer
// allows. No profile is an empty target where the state has the block.
func describeProfile(reported *models.TrustedProfile, state *model) *trustedProfile {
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
