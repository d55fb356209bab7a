package oci

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

func readInstance(ctx context.Context, op *instanceOp) (*instance, error) {
	live, err := liveInstance(ctx, op)
	if err != nil {
		return nil, err
	}
	read, err := instanceOf(live, op.Old)
	switch {
	case read.is(terminated):
		return nil, engine.ErrGone
	case err != nil:
		return nil, err
	case read.is(provisioning), read.is(terminating):
		return read, nil // Nothing is attached, so the stored values stay.
	}

	var (
		both             sync.WaitGroup
		vnicErr, diskErr error
	)
	both.Go(func() { vnicErr = readVNIC(ctx, op, read) })
	diskErr = readDisk(ctx, op, read)
	both.Wait()
	if vnicErr != nil {
		return nil, fmt.Errorf("reading the primary VNIC: %w", vnicErr)
	}
	if diskErr != nil {
		return nil, fmt.Errorf("reading the boot volume: %w", diskErr)
	}
	return read, nil
}

func liveInstance(ctx context.Context, op *instanceOp) (core.Instance, error) {
	if rows := listed(ctx, op, op.Client.instances, op.Old.CompartmentID, op.Old.ID); rows != nil {
		return rows[0], nil
	}
	got, err := op.Client.findInstance(ctx, op.Old.CompartmentID, op.Old.ID)
	return got.Instance, err
}

// instanceOf describes an instance, with the stored values of its VNIC and its disk.
func instanceOf(live core.Instance, stored *instance) (*instance, error) {
	platform, err := platformOf(live.PlatformConfig)
	read := &instance{
		ID: stored.ID, Region: values.From(live.Region), State: string(live.LifecycleState),
		AvailabilityDomain: cmp.Or(values.From(live.AvailabilityDomain), stored.AvailabilityDomain), FaultDomain: values.From(live.FaultDomain),
		CompartmentID: cmp.Or(values.From(live.CompartmentId), stored.CompartmentID), DisplayName: values.From(live.DisplayName),
		TimeCreated: timestamp(live.TimeCreated), TimeRebootDue: timestamp(live.TimeMaintenanceRebootDue),

		tags:       tags{flatten(live.DefinedTags), live.FreeformTags, flatten(live.SecurityAttributes)},
		SystemTags: flatten(live.SystemTags), SecurityAttributesState: string(live.SecurityAttributesState),
		Metadata: live.Metadata, ExtendedMetadata: map[string]string{},

		Shape: values.From(live.Shape), Size: sizeOf(live.ShapeConfig), Platform: platform, CrossNUMANode: values.From(live.IsCrossNumaNode),
		LaunchOptions: launchOptionsOf(live.LaunchOptions), LaunchMode: string(live.LaunchMode), IPXEScript: values.From(live.IpxeScript),
		PVEncryption: stored.PVEncryption,

		Source: sourceOf(live, values.From(stored.Source)), Image: values.From(live.ImageId), BootVolumeID: stored.BootVolumeID,
		VNIC: stored.VNIC, SubnetID: stored.SubnetID, HostnameLabel: stored.HostnameLabel,
		PrivateIP: stored.PrivateIP, PublicIP: stored.PublicIP,

		CapacityReservationID: new(values.From(live.CapacityReservationId)), DedicatedVMHostID: values.From(live.DedicatedVmHostId),
		ClusterPlacementGroupID: values.From(live.ClusterPlacementGroupId), InstanceConfigurationID: values.From(live.InstanceConfigurationId),
		Placement: placementOf(live.PlacementConstraintDetails), Preemptible: preemptibleOf(live.PreemptibleInstanceConfig),

		Agent: agentOf(live.AgentConfig), Availability: availabilityOf(live.AvailabilityConfig), Options: optionsOf(live.InstanceOptions),
		License: licenseOf(live.LicensingConfigs), AIEnterprise: values.From(live.IsAIEnterpriseEnabled),
	}
	for key, decoded := range live.ExtendedMetadata {
		read.ExtendedMetadata[key] = asText(decoded)
	}
	return read, err
}

func readVNIC(ctx context.Context, op *instanceOp, read *instance) error {
	c := op.Client
	live, err := c.primaryAmong(ctx, listed(ctx, op, c.vnicAttachments, read.CompartmentID, read.ID))
	// An instance's rows may span two pages of the compartment's list.
	if errors.Is(err, errNoVNIC) || isNotFound(err) {
		live, err = c.findVNIC(ctx, read.CompartmentID, read.ID)
	}
	if err != nil {
		return err
	}
	read.SubnetID, read.HostnameLabel = values.From(live.SubnetId), values.From(live.HostnameLabel)
	read.PrivateIP, read.PublicIP = values.From(live.PrivateIp), values.From(live.PublicIp)
	read.VNIC, err = c.vnicOf(ctx, live.Vnic, values.From(op.Old.VNIC))
	return err
}

func readDisk(ctx context.Context, op *instanceOp, read *instance) (err error) {
	c, in := op.Client, zone{read.CompartmentID, read.AvailabilityDomain}
	attachments := listed(ctx, op, c.diskAttachments, in, read.ID)
	if attachments == nil {
		attachments, err = allPages(func(page *string) ([]core.BootVolumeAttachment, *string, error) {
			return c.diskAttachmentPage(ctx, in, read.ID, page)
		})
	}
	switch {
	case err != nil:
		return err
	case len(attachments) == 0 && read.is(running):
		return errors.New("none is listed as attached, although the instance runs")
	case len(attachments) == 0:
		read.BootVolumeID = "" // A stopped instance can lend its disk to another.
		return nil
	}

	read.BootVolumeID = *attachments[0].BootVolumeId
	disks := listed(ctx, op, c.disks, read.CompartmentID, read.BootVolumeID)
	if disks == nil {
		got, err := c.getBootVolume(ctx, core.GetBootVolumeRequest{BootVolumeId: &read.BootVolumeID})
		if err != nil {
			return err
		}
		disks = append(disks, got.BootVolume)
	}
	read.Source.Size, read.Source.VPUs = integerText(disks[0].SizeInGBs), integerText(disks[0].VpusPerGB)
	// A key that was set elsewhere stays out of the state, or the plan would strip it.
	if read.Source.KMSKeyID != "" {
		read.Source.KMSKeyID = values.From(disks[0].KmsKeyId)
	}
	return nil
}
