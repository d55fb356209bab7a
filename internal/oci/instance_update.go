package oci

import (
	"context"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

func sendStart(ctx context.Context, op *instanceOp) error {
	if !op.New.is(running) {
		return nil
	}
	// The move to a new compartment is still to come.
	return op.Client.setPower(ctx, op.Old, core.InstanceActionActionStart, running)
}

func sendStop(ctx context.Context, op *instanceOp) error {
	if !op.New.is(stopped) {
		return nil
	}
	return op.Client.setPower(ctx, op.New, core.InstanceActionActionStop, stopped)
}

func (c *client) setPower(ctx context.Context, of *instance, action core.InstanceActionActionEnum, goal string) error {
	if _, err := c.instanceAction(ctx, core.InstanceActionRequest{InstanceId: &of.ID, Action: action, OpcRetryToken: retryToken()}); err != nil {
		return err
	}
	return c.awaitInstance(ctx, of, goal)
}

func sendCompartment(ctx context.Context, op *instanceOp) error {
	accepted, err := op.Client.changeInstanceCompartment(ctx, core.ChangeInstanceCompartmentRequest{
		InstanceId: &op.Old.ID, OpcRetryToken: retryToken(),
		ChangeInstanceCompartmentDetails: core.ChangeInstanceCompartmentDetails{CompartmentId: &op.New.CompartmentID},
	})
	if err != nil {
		return err
	}
	return op.Client.awaitComputeWork(ctx, accepted.OpcWorkRequestId)
}

// sendHardware sends all that may reboot in one call, so that it does so once.
func sendHardware(ctx context.Context, op *instanceOp) error {
	old, wanted := op.Old, op.New
	details := core.UpdateInstanceDetails{
		Shape:             values.IfChanged(old.Shape, wanted.Shape),
		DedicatedVmHostId: values.IfChanged(old.DedicatedVMHostID, wanted.DedicatedVMHostID),
		LaunchOptions:     launchOptionsUpdate(values.From(old.LaunchOptions), values.From(wanted.LaunchOptions)),
		// A reservation is for one shape, so the two must change together.
		CapacityReservationId: values.IfChanged(values.From(old.CapacityReservationID), values.From(wanted.CapacityReservationID)),
	}
	if op.Changed("fault_domain") {
		details.FaultDomain = new(strings.ToUpper(wanted.FaultDomain))
	}
	if op.Changed("shape", "shape_config") && isFlexible(wanted.Shape) {
		details.ShapeConfig = sizeUpdate(values.From(old.Size), values.From(wanted.Size))
	}
	if op.Changed("shape", "platform_config") {
		details.PlatformConfig = values.From(wanted.Platform).forUpdate()
	}
	if op.Changed("licensing_configs") {
		details.LicensingConfigs = values.From(wanted.License).forUpdate()
	}
	return send(ctx, op, details, nil)
}

// sendReservation is for a new reservation that sendHardware has not carried.
func sendReservation(ctx context.Context, op *instanceOp) error {
	live, err := op.Client.findInstance(ctx, op.New.CompartmentID, op.Old.ID)
	if err != nil || values.From(live.CapacityReservationId) == values.From(op.New.CapacityReservationID) {
		return err
	}
	return send(ctx, op, core.UpdateInstanceDetails{CapacityReservationId: new(values.From(op.New.CapacityReservationID))}, nil)
}

func sendDetails(ctx context.Context, op *instanceOp) error {
	c, old, wanted := op.Client, op.Old, op.New
	details := core.UpdateInstanceDetails{
		DisplayName:           values.IfChanged(old.DisplayName, wanted.DisplayName),
		FreeformTags:          changedMap(old.FreeformTags, wanted.FreeformTags),
		ExtendedMetadata:      extendedMetadata(changedMap(old.ExtendedMetadata, wanted.ExtendedMetadata)),
		AvailabilityConfig:    availabilityUpdate(op),
		InstanceOptions:       optionsUpdate(values.From(old.Options), values.From(wanted.Options)),
		IsAIEnterpriseEnabled: values.IfChanged(old.AIEnterprise, wanted.AIEnterprise),
	}
	if op.Changed("agent_config") {
		details.AgentConfig = agentUpdate(values.From(old.Agent), values.From(wanted.Agent))
	}
	if op.Changed("metadata") {
		live, err := c.findInstance(ctx, wanted.CompartmentID, old.ID)
		if err != nil {
			return err
		}
		details.Metadata = withEmptyLaunchKeysOf(live.Metadata, wanted.Metadata)
	}
	if !op.Changed("defined_tags") {
		return send(ctx, op, details, nil)
	}
	return merging(ctx, func(ctx context.Context) error {
		live, err := c.findInstance(ctx, wanted.CompartmentID, old.ID)
		if err != nil {
			return err
		}
		details.DefinedTags = nest(c.withKeptTags(wanted.DefinedTags, flatten(live.DefinedTags)))
		return send(ctx, op, details, live.Etag)
	})
}

func sendSecurityAttributes(ctx context.Context, op *instanceOp) error {
	wanted := changedMap(op.Old.SecurityAttributes, op.New.SecurityAttributes)
	return send(ctx, op, core.UpdateInstanceDetails{SecurityAttributes: nest(wanted)}, nil)
}

// send calls UpdateInstance, and waits until the instance is at rest again.
func send(ctx context.Context, op *instanceOp, details core.UpdateInstanceDetails, etag *string) error {
	c := op.Client
	details.UpdateOperationConstraint = core.UpdateInstanceDetailsUpdateOperationConstraintEnum(op.New.UpdateConstraint)
	accepted, err := c.updateInstance(ctx, core.UpdateInstanceRequest{
		InstanceId: &op.Old.ID, UpdateInstanceDetails: details, IfMatch: etag, OpcRetryToken: retryToken(),
	})
	if err != nil {
		return err
	}
	if err := c.awaitComputeWork(ctx, accepted.OpcWorkRequestId); err != nil {
		return err
	}
	// A reboot passes through STOPPED, so only the state that it began in ends the wait.
	if accepted.LifecycleState == stopped {
		return c.awaitInstance(ctx, op.New, stopped)
	}
	return c.awaitInstance(ctx, op.New, running)
}
