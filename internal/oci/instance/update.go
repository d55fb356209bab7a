package instance

import (
	"context"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci"
)

var (
	faultDomainPath = t.Path("fault_domain")
	platformPath    = t.Path("platform_config")
	licensePath     = t.Path("licensing_configs")
	agentPath       = t.Path("agent_config")
	metadataPath    = t.Path("metadata")
	definedTagsPath = t.Path("defined_tags")
)

func sendStart(ctx context.Context, update *updatePhase) error {
	if !update.New.is(running) {
		return nil
	}
	// The move to a new compartment is still to come.
	return setPower(ctx, update.Client, update.Old, core.InstanceActionActionStart, running)
}

func sendStop(ctx context.Context, update *updatePhase) error {
	return stopIfWanted(ctx, update.Client, update.New)
}

func stopIfWanted(ctx context.Context, c *oci.Client, wanted *instance) error {
	if !wanted.is(stopped) {
		return nil
	}
	return setPower(ctx, c, wanted, core.InstanceActionActionStop, stopped)
}

func setPower(ctx context.Context, c *oci.Client, of *instance, action core.InstanceActionActionEnum, goal string) error {
	if _, err := c.InstanceAction(ctx, core.InstanceActionRequest{InstanceId: &of.ID, Action: action, OpcRetryToken: oci.RetryToken()}); err != nil {
		return err
	}
	return awaitInstance(ctx, c, of, goal)
}

func sendCompartment(ctx context.Context, update *updatePhase) error {
	accepted, err := update.Client.ChangeInstanceCompartment(ctx, core.ChangeInstanceCompartmentRequest{
		InstanceId: &update.Old.ID, OpcRetryToken: oci.RetryToken(),
		ChangeInstanceCompartmentDetails: core.ChangeInstanceCompartmentDetails{CompartmentId: &update.New.CompartmentID},
	})
	if err != nil {
		return err
	}
	return update.Client.AwaitComputeWork(ctx, accepted.OpcWorkRequestId)
}

// sendHardware sends all that may reboot in one call, so that it does so once.
func sendHardware(ctx context.Context, update *updatePhase) error {
	old, wanted := update.Old, update.New
	details := core.UpdateInstanceDetails{
		Shape:             values.IfChanged(old.Shape, wanted.Shape),
		DedicatedVmHostId: values.IfChanged(old.DedicatedVMHostID, wanted.DedicatedVMHostID),
		LaunchOptions:     launchOptionsUpdate(values.From(old.LaunchOptions), values.From(wanted.LaunchOptions)),
		// A reservation is for one shape, so the two must change together.
		CapacityReservationId: values.IfChanged(values.From(old.CapacityReservationID), values.From(wanted.CapacityReservationID)),
	}
	if update.Changed(faultDomainPath) {
		details.FaultDomain = new(strings.ToUpper(wanted.FaultDomain))
	}
	if update.Changed(shapePath, sizePath) && isFlexible(wanted.Shape) {
		details.ShapeConfig = sizeUpdate(values.From(old.Size), values.From(wanted.Size))
	}
	if update.Changed(shapePath, platformPath) {
		details.PlatformConfig = values.From(wanted.Platform).forUpdate()
	}
	if update.Changed(licensePath) {
		details.LicensingConfigs = values.From(wanted.License).forUpdate()
	}
	return send(ctx, update, details, nil)
}

// sendReservation is for a new reservation that sendHardware has not carried.
func sendReservation(ctx context.Context, update *updatePhase) error {
	live, err := findInstance(ctx, update.Client, update.New.CompartmentID, update.Old.ID)
	if err != nil || values.From(live.CapacityReservationId) == values.From(update.New.CapacityReservationID) {
		return err
	}
	return send(ctx, update, core.UpdateInstanceDetails{CapacityReservationId: new(values.From(update.New.CapacityReservationID))}, nil)
}

func sendDetails(ctx context.Context, update *updatePhase) error {
	c, old, wanted := update.Client, update.Old, update.New
	details := core.UpdateInstanceDetails{
		DisplayName:           values.IfChanged(old.DisplayName, wanted.DisplayName),
		FreeformTags:          changedMap(old.FreeformTags, wanted.FreeformTags),
		ExtendedMetadata:      extendedMetadata(changedMap(old.ExtendedMetadata, wanted.ExtendedMetadata)),
		AvailabilityConfig:    availabilityUpdate(update),
		InstanceOptions:       optionsUpdate(values.From(old.Options), values.From(wanted.Options)),
		IsAIEnterpriseEnabled: values.IfChanged(old.AIEnterprise, wanted.AIEnterprise),
	}
	if update.Changed(agentPath) {
		details.AgentConfig = agentUpdate(values.From(old.Agent), values.From(wanted.Agent))
	}
	if update.Changed(metadataPath) {
		live, err := findInstance(ctx, c, wanted.CompartmentID, old.ID)
		if err != nil {
			return err
		}
		details.Metadata = withEmptyLaunchKeysOf(live.Metadata, wanted.Metadata)
	}
	if !update.Changed(definedTagsPath) {
		return send(ctx, update, details, nil)
	}
	return retryIfModified(ctx, func(ctx context.Context) error {
		live, err := findInstance(ctx, c, wanted.CompartmentID, old.ID)
		if err != nil {
			return err
		}
		details.DefinedTags = nest(withKeptTags(c, wanted.DefinedTags, flatten(live.DefinedTags)))
		return send(ctx, update, details, live.Etag)
	})
}

func sendSecurityAttributes(ctx context.Context, update *updatePhase) error {
	wanted := changedMap(update.Old.SecurityAttributes, update.New.SecurityAttributes)
	return send(ctx, update, core.UpdateInstanceDetails{SecurityAttributes: nest(wanted)}, nil)
}

// send calls UpdateInstance, and waits until the instance is at rest again.
func send(ctx context.Context, update *updatePhase, details core.UpdateInstanceDetails, etag *string) error {
	c := update.Client
	details.UpdateOperationConstraint = core.UpdateInstanceDetailsUpdateOperationConstraintEnum(update.New.UpdateConstraint)
	accepted, err := c.UpdateInstance(ctx, core.UpdateInstanceRequest{
		InstanceId: &update.Old.ID, UpdateInstanceDetails: details, IfMatch: etag, OpcRetryToken: oci.RetryToken(),
	})
	if err != nil {
		return err
	}
	if err := c.AwaitComputeWork(ctx, accepted.OpcWorkRequestId); err != nil {
		return err
	}
	// A reboot passes through STOPPED, so only the state that it began in ends the wait.
	if accepted.LifecycleState == stopped {
		return awaitInstance(ctx, c, update.New, stopped)
	}
	return awaitInstance(ctx, c, update.New, running)
}
