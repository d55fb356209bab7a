package instance

import (
	"context"
	"errors"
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
	return setPower(ctx, c, wanted, core.InstanceActionActionSoftstop, stopped)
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
	return send(ctx, update, func(live core.Instance) (*core.UpdateInstanceDetails, error) {
		if live.LifecycleState != stopped && !runsDuringUpdate(change{Old: old, New: wanted}) {
			return nil, errors.New("the instance was started during this apply, and the plan showed no reboot. Plan again")
		}
		details := &core.UpdateInstanceDetails{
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
			details.ShapeConfig = sizeUpdate(values.From(old.Size), values.From(wanted.Size), values.From(sizeOf(live.ShapeConfig)))
		}
		// Under ignore_changes the plan holds the old platform, which another maker's shape would refuse.
		if update.Changed(platformPath) || update.Changed(shapePath) && processorOf(old.Shape) == processorOf(wanted.Shape) {
			details.PlatformConfig = values.From(wanted.Platform).forUpdate()
		}
		if update.Changed(licensePath) {
			details.LicensingConfigs = values.From(wanted.License).forUpdate()
		}
		return details, nil
	})
}

// sendReservation is for a new reservation that sendHardware has not carried.
func sendReservation(ctx context.Context, update *updatePhase) error {
	wanted := values.From(update.New.CapacityReservationID)
	return send(ctx, update, func(live core.Instance) (*core.UpdateInstanceDetails, error) {
		if values.From(live.CapacityReservationId) == wanted {
			return nil, nil
		}
		return &core.UpdateInstanceDetails{CapacityReservationId: &wanted}, nil
	})
}

func sendDetails(ctx context.Context, update *updatePhase) error {
	old, wanted := update.Old, update.New
	return send(ctx, update, func(live core.Instance) (*core.UpdateInstanceDetails, error) {
		details := &core.UpdateInstanceDetails{
			DisplayName:           values.IfChanged(old.DisplayName, wanted.DisplayName),
			DefinedTags:           mergedNested(old.DefinedTags, wanted.DefinedTags, live.DefinedTags),
			FreeformTags:          oci.MergedMap(old.FreeformTags, wanted.FreeformTags, live.FreeformTags),
			Metadata:              mergedMetadata(old.Metadata, wanted.Metadata, live.Metadata),
			ExtendedMetadata:      mergedExtendedMetadata(old.ExtendedMetadata, wanted.ExtendedMetadata, live.ExtendedMetadata),
			AvailabilityConfig:    availabilityUpdate(update),
			InstanceOptions:       optionsUpdate(values.From(old.Options), values.From(wanted.Options)),
			IsAIEnterpriseEnabled: values.IfChanged(old.AIEnterprise, wanted.AIEnterprise),
		}
		if update.Changed(agentPath) {
			details.AgentConfig = agentUpdate(values.From(old.Agent), values.From(wanted.Agent), values.From(agentOf(live.AgentConfig)))
		}
		return details, nil
	})
}

func sendSecurityAttributes(ctx context.Context, update *updatePhase) error {
	return send(ctx, update, func(live core.Instance) (*core.UpdateInstanceDetails, error) {
		return &core.UpdateInstanceDetails{
			SecurityAttributes: mergedNested(update.Old.SecurityAttributes, update.New.SecurityAttributes, live.SecurityAttributes),
		}, nil
	})
}

// send calls UpdateInstance with the details, if any, that follow from the live
// instance, and waits until it is at rest again. Each step changes the etag, so each reads anew.
func send(ctx context.Context, update *updatePhase, detailsFor func(live core.Instance) (*core.UpdateInstanceDetails, error)) error {
	c := update.Client
	var accepted core.UpdateInstanceResponse
	err := oci.RetryIfModified(ctx, func(ctx context.Context) error {
		live, err := findInstance(ctx, c, update.New.CompartmentID, update.Old.ID)
		if err != nil {
			return err
		}
		details, err := detailsFor(live.Instance)
		if details == nil {
			return err
		}
		details.UpdateOperationConstraint = core.UpdateInstanceDetailsUpdateOperationConstraintEnum(update.New.UpdateConstraint)
		accepted, err = c.UpdateInstance(ctx, core.UpdateInstanceRequest{
			InstanceId: &update.Old.ID, UpdateInstanceDetails: *details, IfMatch: live.Etag, OpcRetryToken: oci.RetryToken(),
		})
		return err
	})
	if err != nil || accepted.RawResponse == nil {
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
