package oci

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/wait"
)

func (i *instance) forLaunch() (core.LaunchInstanceDetails, error) {
	platform, err := i.Platform.forLaunch()
	details := core.LaunchInstanceDetails{
		AvailabilityDomain: &i.AvailabilityDomain, FaultDomain: optional(strings.ToUpper(i.FaultDomain)),
		CompartmentId: &i.CompartmentID, DisplayName: optional(i.DisplayName),
		DefinedTags: nest(i.DefinedTags), FreeformTags: i.FreeformTags, SecurityAttributes: nest(i.SecurityAttributes),
		Metadata: i.Metadata, ExtendedMetadata: extendedMetadata(i.ExtendedMetadata),

		Shape: optional(i.Shape), ShapeConfig: i.Size.forLaunch(), PlatformConfig: platform, LaunchOptions: i.LaunchOptions.forLaunch(),
		IsPvEncryptionInTransitEnabled: i.PVEncryption, IpxeScript: optional(i.IPXEScript),
		SourceDetails: i.sourceForLaunch(), CreateVnicDetails: i.vnicForLaunch(),

		CapacityReservationId: optional(i.CapacityReservationID), DedicatedVmHostId: optional(i.DedicatedVMHostID),
		ClusterPlacementGroupId: optional(i.ClusterPlacementGroupID), ComputeClusterId: optional(i.ComputeClusterID),
		InstanceConfigurationId:    optional(i.InstanceConfigurationID),
		PlacementConstraintDetails: i.Placement.forLaunch(), PreemptibleInstanceConfig: i.Preemptible.forLaunch(),

		AgentConfig: i.Agent.forLaunch(), AvailabilityConfig: value(i.Availability).forLaunch(), InstanceOptions: i.Options.forLaunch(),
		LicensingConfigs: i.License.forLaunch(), IsAIEnterpriseEnabled: optional(i.AIEnterprise),
	}
	for _, v := range i.Volumes {
		details.LaunchVolumeAttachments = append(details.LaunchVolumeAttachments, v.forLaunch())
	}
	return details, err
}

func launchInstance(ctx context.Context, op *instanceOp) error {
	c, wanted := op.Client, op.New
	details, err := wanted.forLaunch()
	if err != nil {
		return err
	}
	launched, err := c.launchInstance(ctx, core.LaunchInstanceRequest{LaunchInstanceDetails: details, OpcRetryToken: retryToken()})
	if cloudapi.MayHaveHappened(err) {
		return fmt.Errorf("%w. If compartment %s shows a new instance all the same, import it", err, wanted.CompartmentID)
	}
	if wanted.ID = value(launched.Id); wanted.ID == "" {
		return err
	}

	// A launch from an existing boot volume cannot change that volume.
	source := value(wanted.Source)
	resizes := source.isBootVolume() && (source.Size != "" || source.VPUs != "")
	rekeys := source.isBootVolume() && source.KMSKeyID != ""
	if wanted.Async && !resizes && !rekeys && !wanted.is(stopped) {
		return nil
	}
	err = c.awaitLaunch(ctx, wanted, launched.OpcWorkRequestId)
	if err == nil && resizes {
		err = c.resizeDisk(ctx, source.ID, source.Size, source.VPUs)
	}
	if err == nil && rekeys {
		err = c.rekeyDisk(ctx, source.ID, source.KMSKeyID)
	}
	if err != nil {
		return err
	}
	return sendStop(ctx, op)
}

func (c *client) awaitLaunch(ctx context.Context, launched *instance, work *string) error {
	return wait.Until(ctx, "the instance to run", func(ctx context.Context) (string, error) {
		live, err := c.findInstance(ctx, launched.CompartmentID, launched.ID)
		if errors.Is(err, engine.ErrGone) {
			return "it is not listed yet", nil
		}
		if err != nil {
			return "", err
		}
		pending, err := progress(string(live.LifecycleState), running, provisioning, starting)
		if err != nil && work != nil {
			err = fmt.Errorf("%w; work request %s: %s", err, *work, c.computeWorkErrors(ctx, *work))
		}
		return pending, err
	})
}

func terminateInstance(ctx context.Context, op *instanceOp) error {
	c, stored := op.Client, op.Old
	_, err := c.terminateInstance(ctx, core.TerminateInstanceRequest{
		InstanceId: &stored.ID, PreserveBootVolume: new(stored.keepsBootVolume()),
		PreserveDataVolumesCreatedAtLaunch: stored.PreserveDataVolumes,
	})
	if isNotFound(err) {
		live, findErr := c.findListedInstance(ctx, stored.CompartmentID, stored.ID, err)
		if findErr != nil || live.LifecycleState == terminated {
			return findErr
		}
	}
	if err != nil {
		return err
	}
	if stored.keepsBootVolume() && !stored.PreserveBootVolume {
		op.Warn("the boot volume is kept", "is_preserve_boot_volume_enabled is true, so boot volume "+stored.BootVolumeID+
			" outlives the instance. It is billed until you delete it.")
	}
	if stored.Async {
		return nil
	}
	return wait.Until(ctx, "the instance to terminate", func(ctx context.Context) (string, error) {
		live, err := c.findInstance(ctx, stored.CompartmentID, stored.ID)
		if err != nil || live.LifecycleState == terminated {
			return wait.Done, err
		}
		return fmt.Sprintf("its state is %q", live.LifecycleState), nil
	})
}
