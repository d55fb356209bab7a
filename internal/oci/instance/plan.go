package instance

import (
	"context"
	"errors"
	"fmt"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

const avoidDowntime = "AVOID_DOWNTIME"

var (
	sourceIDPath              = t.Path("source_details.source_id")
	imageFilterPath           = t.Path("source_details.instance_source_image_filter_details")
	statePath                 = t.Path("state")
	imagePath                 = t.Path("image")
	instanceConfigurationPath = t.Path("instance_configuration_id")
)

func planUpdate(_ context.Context, plan *planPhase) error {
	if values.From(plan.New.PVEncryption) && isOff(values.From(plan.New.LaunchOptions).PVEncryption) &&
		plan.Configured(launchEncryptionPath) && !plan.Configured(encryptionPath) {
		plan.Warn("in-transit encryption is off", "is_pv_encryption_in_transit_enabled counts only at launch, and OCI now reports it as off. "+
			"To turn it on again, set the argument of that name in launch_options.")
	}
	// While a value is unknown it may prove unchanged, and the plan is made again before any write.
	resizes := plan.Changed(shapePath, sizePath) && !plan.Unknown(shapePath, sizePath, statePath)
	if plan.New.UpdateConstraint == avoidDowntime && runsDuringUpdate(change{Old: plan.Old, New: plan.New}) && resizes {
		return errors.New("a new shape or size reboots the instance, which update_operation_constraint = \"" + avoidDowntime +
			"\" forbids. Remove that argument, or stop the instance first")
	}
	return nil
}

// planLaunch finds what a launch needs and an imported instance does not. In a
// replacement it does so before the old instance is gone.
func planLaunch(_ context.Context, draft *draftPhase) error {
	given := func(paths ...instancePath) bool { return draft.Unknown(paths...) || draft.Configured(paths...) }
	var problems []error
	for _, paths := range [][]instancePath{
		{shapePath},
		{sourceIDPath, imageFilterPath, imagePath},
		{vnicSubnetPath, vnicVLANPath, subnetPath},
	} {
		if !given(paths...) && !given(instanceConfigurationPath) {
			problems = append(problems, fmt.Errorf("a new instance needs %s; set it", paths[0]))
		}
	}
	source := values.From(draft.New.Source)
	if err := checkDiskSize(source.Size); err != nil && !source.isBootVolume() {
		problems = append(problems, fmt.Errorf("source_details.boot_volume_size_in_gbs: %w", err))
	}
	if source.isBootVolume() && !draft.New.keepsBootVolume() {
		draft.Warn("the instance takes its source volume with it", "The instance boots from an existing volume, which a destroy deletes. "+
			"So does the apply after a failed create, which then has nothing to boot from. To keep it, set preserve_boot_volume = true.")
	}
	return errors.Join(problems...)
}
