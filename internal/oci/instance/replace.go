package instance

import (
	"context"
	"fmt"
	"slices"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci"
)

// What a terminate does to the disks. It sees only the state, never the configuration.

var (
	preservePath       = t.Path("preserve_boot_volume")
	sourcePreservePath = t.Path("source_details.is_preserve_boot_volume_enabled")
	preserveDataPath   = t.Path("preserve_data_volumes_created_at_launch")
)

func (i *instance) keepsBootVolume() bool {
	return i.PreserveBootVolume || values.From(i.Source).Preserve
}

func (i *instance) createdVolumes() bool {
	return slices.ContainsFunc(i.Volumes, func(v volume) bool { return v.Create != nil })
}

func deletedDisks(i *instance) []engine.Part {
	if i.keepsBootVolume() {
		return nil
	}
	return []engine.Part{{Kind: "boot volume", ID: i.BootVolumeID, Advice: "To keep the boot volume, first apply preserve_boot_volume = true by itself."}}
}

func losesBootVolume(plan *planPhase) string {
	if plan.Old.keepsBootVolume() || !plan.New.keepsBootVolume() && !plan.Unknown(preservePath, sourcePreservePath) {
		return ""
	}
	return "boot volume " + plan.Old.BootVolumeID
}

func losesDataVolumes(plan *planPhase) string {
	if isOff(plan.Old.PreserveDataVolumes) && plan.Old.createdVolumes() && (!isOff(plan.New.PreserveDataVolumes) || plan.Unknown(preserveDataPath)) {
		return "the data volumes that were created at launch"
	}
	return ""
}

// planReplacement refuses a launch that needs a disk which the terminate deletes.
func planReplacement(ctx context.Context, plan *replacement) error {
	old := plan.Old
	if err := refusePublicIPInPrivateSubnet(ctx, plan); err != nil {
		return err
	}
	switch source := values.From(plan.New.Source); {
	case old.keepsBootVolume() && source.ID == old.BootVolumeID:
	case old.keepsBootVolume():
		plan.Warn("the replacement keeps the boot volume", "Boot volume "+old.BootVolumeID+" is kept, and is billed until you delete it.")
	case source.isBootVolume() && source.ID != "" && source.ID == old.BootVolumeID:
		return fmt.Errorf("the replacement would boot from volume %s, which terminating this instance deletes. "+
			"First apply preserve_boot_volume = true by itself, then the rest", old.BootVolumeID)
	}
	if !isOff(old.PreserveDataVolumes) {
		return nil
	}

	const keep = "preserve_data_volumes_created_at_launch = true by itself"
	ids, err := volumesCreatedAtLaunch(ctx, plan.Client, old)
	if len(ids) == 0 && (err != nil || old.createdVolumes()) {
		plan.AlsoDeletes(engine.Part{Kind: "data volumes that were created at launch", Advice: "OCI did not list them. To keep them, first apply " + keep + "."})
	}
	for _, id := range ids {
		if slices.ContainsFunc(plan.New.Volumes, func(v volume) bool { return v.VolumeID == id }) {
			return fmt.Errorf("the replacement would attach a volume that terminating this instance deletes. First apply %s, then the rest", keep)
		}
		plan.AlsoDeletes(engine.Part{Kind: "data volume", ID: id, Advice: "To keep the data volumes, first apply " + keep + "."})
	}
	return nil
}

func volumesCreatedAtLaunch(ctx context.Context, c *oci.Client, of *instance) (ids []string, err error) {
	attachments, err := oci.AllPages(func(page *string) ([]core.VolumeAttachment, *string, error) {
		got, err := c.ListVolumeAttachments(ctx, core.ListVolumeAttachmentsRequest{CompartmentId: &of.CompartmentID, InstanceId: &of.ID, Page: page})
		return got.Items, got.OpcNextPage, err
	})
	for _, row := range attachments {
		if row != nil && values.From(row.GetIsVolumeCreatedDuringLaunch()) && row.GetVolumeId() != nil &&
			row.GetLifecycleState() != core.VolumeAttachmentLifecycleStateDetached {
			ids = append(ids, *row.GetVolumeId())
		}
	}
	return ids, err
}
