package instance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

const avoidDowntime = "AVOID_DOWNTIME"

var (
	sourceIDPath              = t.Path("source_details.source_id")
	imageFilterPath           = t.Path("source_details.instance_source_image_filter_details")
	imagePath                 = t.Path("image")
	instanceConfigurationPath = t.Path("instance_configuration_id")
	preservePath              = t.Path("preserve_boot_volume")
	sourcePreservePath        = t.Path("source_details.is_preserve_boot_volume_enabled")
)

func planUpdate(_ context.Context, plan *planPhase) error {
	if startsKeepingBootVolume(plan) {
		plan.Warn("the boot volume is preserved from the next apply on",
			"A terminate follows the settings in the state. If this plan also replaces the instance, through -replace or a taint, "+
				"boot volume "+plan.Old.BootVolumeID+" is still deleted. Apply this change by itself first.")
	}
	if plan.New.UpdateConstraint == avoidDowntime && runsDuringUpdate(change{Old: plan.Old, New: plan.New}) && plan.Changed(shapePath, sizePath) {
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
			"So do -replace and the apply after a failed create, which then has nothing to boot from. To keep it, set preserve_boot_volume = true.")
	}
	return errors.Join(problems...)
}

func (i *instance) keepsBootVolume() bool {
	return i.PreserveBootVolume || values.From(i.Source).Preserve
}

func (i *instance) deletesDataVolumes() bool {
	return !unlessFalse(i.PreserveDataVolumes) && slices.ContainsFunc(i.Volumes, func(v volume) bool { return v.Create != nil })
}

func startsKeepingBootVolume(plan *planPhase) bool {
	return !plan.Old.keepsBootVolume() &&
		(plan.New.keepsBootVolume() || plan.Unknown(preservePath, sourcePreservePath))
}

// planReplacement says what becomes of the disks. A terminate sees only the old
// state, so it refuses what would lose one against the configuration's wish.
func planReplacement(_ context.Context, plan *planPhase, replacing []string) error {
	old, causes := plan.Old, strings.Join(replacing, ", ")
	const applyFirst = "A terminate follows the settings in the state. Apply that setting by itself first, then change "
	switch source := values.From(plan.New.Source); {
	case startsKeepingBootVolume(plan):
		return fmt.Errorf("this plan turns on preserve_boot_volume or is_preserve_boot_volume_enabled and also replaces the instance, "+
			"which would still delete boot volume %s. %s%s", old.BootVolumeID, applyFirst, causes)
	case old.deletesDataVolumes() && unlessFalse(plan.New.PreserveDataVolumes):
		return fmt.Errorf("this plan turns on preserve_data_volumes_created_at_launch and also replaces the instance, "+
			"which would still delete those volumes. %s%s", applyFirst, causes)
	case source.isBootVolume() && source.ID != "" && source.ID == old.BootVolumeID && !old.keepsBootVolume():
		return fmt.Errorf("the replacement would boot from volume %s, which terminating this instance deletes. "+
			"Set preserve_boot_volume = true. %s%s", source.ID, applyFirst, causes)
	}

	summary := "the replacement deletes the boot volume"
	detail := "Boot volume " + old.BootVolumeID + " is deleted with all its data. To keep it, first apply preserve_boot_volume = true by itself."
	if old.keepsBootVolume() {
		summary = "the replacement keeps the boot volume"
		detail = "Boot volume " + old.BootVolumeID + " is kept, and is billed until you delete it."
	}
	if old.deletesDataVolumes() {
		detail += " The data volumes that were created at launch are deleted."
	}
	plan.Warn(summary, "Changing "+causes+" replaces the instance. "+detail)
	return nil
}
