package instance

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
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci"
)

const (
	// searchTimeout bounds the search for an instance whose launch got no answer.
	searchTimeout = 5 * time.Second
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

func launchInstance(ctx context.Context, create *createPhase) error {
	c, wanted := create.Client, create.New
	details, err := wanted.forLaunch()
	if err != nil {
		return err
	}
	if err := prepareSource(ctx, c, values.From(wanted.Source)); err != nil {
		return err
	}
	launched, err := launch(ctx, c, details)
	if wanted.ID = values.From(launched.Id); wanted.ID == "" {
		return err
	}
	if wanted.Async && !wanted.is(stopped) {
		return nil
	}
	if err := awaitLaunch(ctx, c, wanted, launched.OpcWorkRequestId); err != nil {
		return err
	}
	return stopIfWanted(ctx, c, wanted)
}

// prepareSource changes an existing boot volume, which a launch cannot. It comes
// first, since a failure after the launch would taint the instance, and the next
// apply would delete the volume with it.
func prepareSource(ctx context.Context, c *oci.Client, s source) (err error) {
	if s.isBootVolume() && (s.Size != "" || s.VPUs != "") {
		err = setDiskSize(ctx, c, s.ID, s.Size, s.VPUs)
	}
	if err == nil && s.isBootVolume() && s.KMSKeyID != "" {
		err = setDiskKey(ctx, c, s.ID, s.KMSKeyID)
	}
	return err
}

// launch calls LaunchInstance, and does what it safely can to learn the id if the answer is lost.
func launch(ctx context.Context, c *oci.Client, details core.LaunchInstanceDetails) (core.LaunchInstanceResponse, error) {
	if err := ctx.Err(); err != nil {
		return core.LaunchInstanceResponse{}, err
	}
	graceful, cancel := wait.WithGrace(ctx, searchTimeout)
	defer cancel()
	request, began := core.LaunchInstanceRequest{LaunchInstanceDetails: details, OpcRetryToken: oci.RetryToken()}, time.Now()
	launched, err := c.LaunchInstance(ctx, request)
	if !oci.MayHaveHappened(err) {
		return launched, err
	}
	// An interrupt has cut the retries short, and only the token can bring the id.
	if ctx.Err() != nil {
		if again, againErr := c.LaunchInstance(graceful, request); againErr == nil {
			return again, nil
		}
	}
	// A lookalike may be someone else's, so it is named and never taken into the state.
	advice := "If the compartment shows a new instance all the same, import it"
	if ids := lookalikes(graceful, c, details, began); len(ids) > 0 {
		advice += " before you apply again. These match the launch: " + strings.Join(ids, ", ")
	}
	return launched, fmt.Errorf("%w. %s", err, advice)
}

// lookalikes returns the instances that a launch may have made, as far as a list tells.
func lookalikes(ctx context.Context, c *oci.Client, of core.LaunchInstanceDetails, began time.Time) (ids []string) {
	ctx, cancel := context.WithTimeout(ctx, searchTimeout)
	defer cancel()
	listed, _ := oci.AllPages(func(page *string) ([]core.Instance, *string, error) {
		return c.InstancePage(ctx, *of.CompartmentId, page)
	})
	for _, row := range listed {
		if row.LifecycleState != terminated && values.From(row.TimeCreated).After(began.Add(-clockSkew)) &&
			(of.DisplayName == nil || *of.DisplayName == values.From(row.DisplayName)) {
			ids = append(ids, values.From(row.Id))
		}
	}
	return ids
}

func awaitLaunch(ctx context.Context, c *oci.Client, launched *instance, work *string) error {
	return wait.Until(ctx, "the instance to run", func(ctx context.Context) (string, error) {
		live, err := findInstance(ctx, c, launched.CompartmentID, launched.ID)
		if errors.Is(err, engine.ErrGone) {
			return "it is not listed yet", nil
		}
		if err != nil {
			return "", err
		}
		pending, err := progress(string(live.LifecycleState), running, provisioning, starting)
		if err != nil && work != nil {
			err = fmt.Errorf("%w; work request %s: %s", err, *work, c.ComputeWorkErrors(ctx, *work))
		}
		return pending, err
	})
}
