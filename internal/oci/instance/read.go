package instance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/batch"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/guard"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci"
)

// What the VNIC and the boot volume report, and so only while they are attached.
var (
	vnicPaths = []instancePath{vnicPath, subnetPath, t.Path("hostname_label"), t.Path("private_ip"), t.Path("public_ip")}
	diskPaths = []instancePath{diskSizePath, diskVPUsPath, t.Path("source_details.kms_key_id")}

	diskSizePath     = t.Path("source_details.boot_volume_size_in_gbs")
	diskVPUsPath     = t.Path("source_details.boot_volume_vpus_per_gb")
	bootVolumeIDPath = t.Path("boot_volume_id")
)

func readInstance(ctx context.Context, read *readPhase) (*instance, error) {
	live, err := liveInstance(ctx, read)
	if err != nil {
		return nil, err
	}
	found, err := instanceOf(read, live)
	noteOmitted(read, live)
	switch {
	case found.is(terminated):
		return nil, engine.ErrGone
	case err != nil:
		return nil, err
	case found.is(provisioning), found.is(terminating):
		read.NotReported(nil, slices.Concat(vnicPaths, diskPaths, []instancePath{bootVolumeIDPath})...)
		return found, nil
	}

	awaitVNIC := guard.Start(func() (*vnic, error) { return readVNIC(ctx, read, found) })
	diskErr := readDisk(ctx, read, found)
	found.VNIC, err = awaitVNIC()
	if err = unlessWithheld(read, err, vnicPaths...); err != nil {
		return nil, fmt.Errorf("reading the primary VNIC: %w", err)
	}
	if diskErr != nil {
		return nil, fmt.Errorf("reading the boot volume: %w", diskErr)
	}
	return found, nil
}

// unlessWithheld lets a read go on without a part that OCI will not show.
func unlessWithheld(read *readPhase, err error, paths ...instancePath) error {
	if oci.IsWithheld(err) || errors.Is(err, errNoVNIC) || errors.Is(err, errNoDisk) {
		read.NotReported(err, paths...)
		return nil
	}
	return err
}

func liveInstance(ctx context.Context, read *readPhase) (core.Instance, error) {
	if rows := listed(ctx, read, read.Client.Listings.Instances, read.Stored.CompartmentID, read.Stored.ID); rows != nil {
		return rows[0], nil
	}
	got, err := findInstance(ctx, read.Client, read.Stored.CompartmentID, read.Stored.ID)
	return got.Instance, err
}

// instanceOf describes an instance without its VNIC and its boot volume.
func instanceOf(read *readPhase, live core.Instance) (*instance, error) {
	stored := read.Stored
	platform, err := platformOf(live.PlatformConfig, values.From(stored.Platform))
	found := &instance{
		ID: stored.ID, Region: values.From(live.Region), State: string(live.LifecycleState),
		AvailabilityDomain: values.From(live.AvailabilityDomain), FaultDomain: values.From(live.FaultDomain),
		CompartmentID: cmp.Or(values.From(live.CompartmentId), stored.CompartmentID), DisplayName: values.From(live.DisplayName),
		TimeCreated: oci.Timestamp(live.TimeCreated), TimeRebootDue: oci.Timestamp(live.TimeMaintenanceRebootDue),

		tags:       tagsOf(live.DefinedTags, live.FreeformTags, live.SecurityAttributes, stored.tags),
		SystemTags: flatten(live.SystemTags), SecurityAttributesState: string(live.SecurityAttributesState),
		Metadata: withStoredLaunchKeys(read, metadataPath, stored.Metadata, live.Metadata),
		ExtendedMetadata: withStoredLaunchKeys(read, extendedMetadataPath, stored.ExtendedMetadata,
			extendedMetadataOf(live.ExtendedMetadata, stored.ExtendedMetadata)),

		Shape: values.From(live.Shape), Size: sizeOf(live.ShapeConfig), Platform: platform, CrossNUMANode: values.From(live.IsCrossNumaNode),
		LaunchOptions: launchOptionsOf(live.LaunchOptions, values.From(stored.LaunchOptions)), PVEncryption: launchEncryption(read, live.LaunchOptions),
		LaunchMode: string(live.LaunchMode), IPXEScript: values.From(live.IpxeScript),

		Source: sourceOf(live, values.From(stored.Source)), Image: values.From(live.ImageId),

		CapacityReservationID: new(values.From(live.CapacityReservationId)), DedicatedVMHostID: values.From(live.DedicatedVmHostId),
		ClusterPlacementGroupID: values.From(live.ClusterPlacementGroupId), InstanceConfigurationID: values.From(live.InstanceConfigurationId),
		Placement: placementOf(live.PlacementConstraintDetails), Preemptible: preemptibleOf(live.PreemptibleInstanceConfig),

		Agent: agentOf(live.AgentConfig), Availability: availabilityOf(live.AvailabilityConfig), Options: optionsOf(live.InstanceOptions),
		License: licenseOf(live.LicensingConfigs), AIEnterprise: values.From(live.IsAIEnterpriseEnabled),
	}
	return found, err
}

// readVNIC also sets the top-level attributes that repeat the VNIC's.
func readVNIC(ctx context.Context, read *readPhase, found *instance) (*vnic, error) {
	c := read.Client
	live, err := primaryAmong(ctx, c, listed(ctx, read, c.Listings.VNICAttachments, found.CompartmentID, found.ID))
	// An instance's rows may span two pages of the compartment's list.
	if errors.Is(err, errNoVNIC) || oci.IsNotFound(err) {
		live, err = findVNIC(ctx, c, found.CompartmentID, found.ID)
	}
	if err != nil {
		return nil, err
	}
	found.SubnetID, found.HostnameLabel = values.From(live.SubnetId), values.From(live.HostnameLabel)
	found.PrivateIP, found.PublicIP = values.From(live.PrivateIp), values.From(live.PublicIp)
	noteOmittedOfVNIC(read, live.Vnic)
	described := vnicOf(live.Vnic, values.From(read.Stored.VNIC))
	assigned, err := hasPublicIP(ctx, read, live.Vnic)
	described.AssignPublicIP = strconv.FormatBool(assigned)
	return described, err
}

var errNoDisk = errors.New("no boot volume is listed as attached, although the instance runs")

func readDisk(ctx context.Context, read *readPhase, found *instance) (err error) {
	c, in := read.Client, oci.Zone{Compartment: found.CompartmentID, Domain: cmp.Or(found.AvailabilityDomain, read.Stored.AvailabilityDomain)}
	attachments := listed(ctx, read, c.Listings.DiskAttachments, in, found.ID)
	if attachments == nil {
		attachments, err = oci.AllPages(func(page *string) ([]core.BootVolumeAttachment, *string, error) {
			return c.DiskAttachmentPage(ctx, in, found.ID, page)
		})
	}
	if err == nil && len(attachments) == 0 && found.is(running) {
		err = errNoDisk
	}
	switch {
	case err != nil:
		return unlessWithheld(read, err, append(slices.Clone(diskPaths), bootVolumeIDPath)...)
	case len(attachments) == 0:
		read.NotReported(nil, diskPaths...) // A stopped instance can lend its disk to another.
		return nil
	}

	found.BootVolumeID = *attachments[0].BootVolumeId
	disks := listed(ctx, read, c.Listings.Disks, found.CompartmentID, found.BootVolumeID)
	if disks == nil {
		got, err := c.GetBootVolume(ctx, core.GetBootVolumeRequest{BootVolumeId: &found.BootVolumeID})
		if err != nil {
			return unlessWithheld(read, err, diskPaths...)
		}
		disks = append(disks, got.BootVolume)
	}
	found.Source.Size, found.Source.VPUs = integerText(disks[0].SizeInGBs), integerText(disks[0].VpusPerGB)
	notReportedIf(read, omissions{diskSizePath: disks[0].SizeInGBs == nil, diskVPUsPath: disks[0].VpusPerGB == nil})
	// A key that was set elsewhere stays out of the state, or the plan would strip it.
	if values.From(read.Stored.Source).KMSKeyID != "" {
		found.Source.KMSKeyID = values.From(disks[0].KmsKeyId)
	}
	return nil
}

// listed returns the rows that a list has for an id. Only a refresh may use one.
func listed[Scope comparable, Row any](ctx context.Context, read *readPhase, list *batch.Listing[Scope, string, []Row], scope Scope, id string) []Row {
	if read.During != engine.InRefresh {
		return nil
	}
	rows, _ := list.Lookup(ctx, scope, id)
	return rows
}
