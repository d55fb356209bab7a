package instance

import (
	"context"
	"errors"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci"
)

func sendDiskSize(ctx context.Context, update *updatePhase) error {
	old, wanted := values.From(update.Old.Source), values.From(update.New.Source)
	return setDiskSize(ctx, update.Client, update.Old.BootVolumeID, values.From(values.IfChanged(old.Size, wanted.Size)), values.From(values.IfChanged(old.VPUs, wanted.VPUs)))
}

func sendDiskKey(ctx context.Context, update *updatePhase) error {
	return setDiskKey(ctx, update.Client, update.Old.BootVolumeID, values.From(update.New.Source).KMSKeyID)
}

// setDiskSize sets the size and the performance, where they are given and differ.
func setDiskSize(ctx context.Context, c *oci.Client, id, size, vpus string) error {
	disk, err := awaitDisk(ctx, c, id)
	var details core.UpdateBootVolumeDetails
	if size != "" {
		details.SizeInGBs = values.IfChanged(values.From(disk.SizeInGBs), values.From(integer(size)))
	}
	if vpus != "" {
		details.VpusPerGB = values.IfChanged(values.From(disk.VpusPerGB), values.From(integer(vpus)))
	}
	if err != nil || details.SizeInGBs == nil && details.VpusPerGB == nil {
		return err
	}
	if _, err = c.UpdateBootVolume(ctx, core.UpdateBootVolumeRequest{BootVolumeId: &id, UpdateBootVolumeDetails: details}); err == nil {
		_, err = awaitDisk(ctx, c, id)
	}
	return err
}

// setDiskKey sets the key, or with "" goes back to one that Oracle manages.
func setDiskKey(ctx context.Context, c *oci.Client, id, key string) error {
	disk, err := awaitDisk(ctx, c, id)
	switch {
	case err != nil || values.From(disk.KmsKeyId) == key:
		return err
	case key == "":
		_, err = c.DeleteBootVolumeKMSKey(ctx, core.DeleteBootVolumeKmsKeyRequest{BootVolumeId: &id})
	default:
		_, err = c.UpdateBootVolumeKMSKey(ctx, core.UpdateBootVolumeKmsKeyRequest{
			BootVolumeId: &id, UpdateBootVolumeKmsKeyDetails: core.UpdateBootVolumeKmsKeyDetails{KmsKeyId: &key},
		})
	}
	if err == nil {
		_, err = awaitDisk(ctx, c, id)
	}
	return err
}

func awaitDisk(ctx context.Context, c *oci.Client, id string) (disk core.BootVolume, err error) {
	if id == "" {
		return disk, errors.New("no boot volume is attached; attach one, or wait for the launch to end, then apply again")
	}
	err = wait.Until(ctx, "boot volume "+id+" to be available", func(ctx context.Context) (string, error) {
		got, err := c.GetBootVolume(ctx, core.GetBootVolumeRequest{BootVolumeId: &id})
		if disk = got.BootVolume; err != nil {
			return "", err
		}
		return progress(string(disk.LifecycleState), "AVAILABLE", provisioning, "RESTORING")
	})
	return disk, err
}
