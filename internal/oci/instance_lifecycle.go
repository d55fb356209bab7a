package oci

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

const (
	// lastLookGrace bounds the search for an instance whose launch got no answer.
	lastLookGrace = 5 * time.Second
	// clockSkew is the most by which OCI lets the clock of a signed request differ.
	clockSkew = 5 * time.Minute
)

func (i *instance) forLaunch() (core.LaunchInstanceDetails, error) {
	platform, err := i.Platform.forLaunch()
	details := core.LaunchInstanceDetails{
		AvailabilityDomain: &i.AvailabilityDomain, FaultDomain: values.IfSet(strings.ToUpper(i.FaultDomain)),
		CompartmentId: &i.CompartmentID, DisplayName: values.IfSet(i.DisplayName),
		DefinedTags: nest(i.DefinedTags), FreeformTags: i.FreeformTags, SecurityAttributes: nest(i.SecurityAttributes),
		Metadata: i.Metadata, ExtendedMetadata: extendedMetadata(i.ExtendedMetadata),

		Shape: values.IfSet(i.Shape), ShapeConfig: i.Size.forLaunch(), PlatformConfig: platform, LaunchOptions: i.LaunchOptions.forLaunch(),
		IsPvEncryptionInTransitEnabled: i.PVEncryption, IpxeScript: values.IfSet(i.IPXEScript),
		SourceDetails: i.sourceForLaunch(), CreateVnicDetails: i.vnicForLaunch(),

		CapacityReservationId: i.CapacityReservationID, DedicatedVmHostId: values.IfSet(i.DedicatedVMHostID),
		ClusterPlacementGroupId: values.IfSet(i.ClusterPlacementGroupID), ComputeClusterId: values.IfSet(i.ComputeClusterID),
		InstanceConfigurationId:    values.IfSet(i.InstanceConfigurationID),
		PlacementConstraintDetails: i.Placement.forLaunch(), PreemptibleInstanceConfig: i.Preemptible.forLaunch(),

		AgentConfig: i.Agent.forLaunch(), AvailabilityConfig: values.From(i.Availability).forLaunch(), InstanceOptions: i.Options.forLaunch(),
		LicensingConfigs: i.License.forLaunch(), IsAIEnterpriseEnabled: values.IfSet(i.AIEnterprise),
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
	if err := c.prepareSource(ctx, values.From(wanted.Source)); err != nil {
		return err
	}
	launched, err := c.launch(ctx, details)
	if wanted.ID = values.From(launched.Id); wanted.ID == "" {
		return err
	}
	if wanted.Async && !wanted.is(stopped) {
		return nil
	}
	if err := c.awaitLaunch(ctx, wanted, launched.OpcWorkRequestId); err != nil {
		return err
	}
	return sendStop(ctx, op)
}

// prepareSource changes an existing boot volume, which a launch cannot. It comes
// first, since a failure after the launch would taint the instance, and the next
// apply would delete the volume with it.
func (c *client) prepareSource(ctx context.Context, s source) (err error) {
	if s.isBootVolume() && (s.Size != "" || s.VPUs != "") {
		err = c.resizeDisk(ctx, s.ID, s.Size, s.VPUs)
	}
	if err == nil && s.isBootVolume() && s.KMSKeyID != "" {
		err = c.rekeyDisk(ctx, s.ID, s.KMSKeyID)
	}
	return err
}

// launch calls LaunchInstance, and does what it safely can to learn the id if the answer is lost.
func (c *client) launch(ctx context.Context, details core.LaunchInstanceDetails) (core.LaunchInstanceResponse, error) {
	if err := ctx.Err(); err != nil {
		return core.LaunchInstanceResponse{}, err
	}
	graceful, cancel := wait.WithGrace(ctx, lastLookGrace)
	defer cancel()
	request, began := core.LaunchInstanceRequest{LaunchInstanceDetails: details, OpcRetryToken: retryToken()}, time.Now()
	launched, err := c.launchInstance(ctx, request)
	if !mayHaveHappened(err) {
		return launched, err
	}
	// An interrupt has cut the retries short, and only the token can bring the id.
	if ctx.Err() != nil {
		if again, againErr := c.launchInstance(graceful, request); againErr == nil {
			return again, nil
		}
	}
	// A lookalike may be someone else's, so it is named and never taken into the state.
	advice := "If compartment " + *details.CompartmentId + " shows a new instance all the same, import it"
	if ids := c.lookalikes(graceful, details, began); len(ids) > 0 {
		advice += " before you apply again. These match the launch: " + strings.Join(ids, ", ")
	}
	return launched, fmt.Errorf("%w. %s", err, advice)
}

// lookalikes returns the instances that a launch may have made, as far as a list tells.
func (c *client) lookalikes(ctx context.Context, of core.LaunchInstanceDetails, began time.Time) (ids []string) {
	ctx, cancel := context.WithTimeout(ctx, lastLookGrace)
	defer cancel()
	listed, _ := allPages(func(page *string) ([]core.Instance, *string, error) {
		return c.instancePage(ctx, *of.CompartmentId, page)
	})
	for _, row := range listed {
		if row.LifecycleState != terminated && values.From(row.TimeCreated).After(began.Add(-clockSkew)) &&
			(of.DisplayName == nil || *of.DisplayName == values.From(row.DisplayName)) {
			ids = append(ids, values.From(row.Id))
		}
	}
	return ids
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
