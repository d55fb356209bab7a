package instance

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

const modifyAttributeCall = "ec2:ModifyInstanceAttribute"

func modify(ctx context.Context, c *aws.Client, id string, input ec2.ModifyInstanceAttributeInput) error {
	input.InstanceId = &id
	return aws.Send(ctx, c.EC2.ModifyInstanceAttribute, &input)
}

func flag(on bool) *types.AttributeBooleanValue { return &types.AttributeBooleanValue{Value: &on} }

var resize = newStep("changing the type", func(ctx context.Context, update *updatePhase) error {
	return modify(ctx, update.Client, update.Old.ID, ec2.ModifyInstanceAttributeInput{InstanceType: &types.AttributeValue{Value: &update.New.Type}})
}, modifyAttributeCall, "ec2:DescribeInstanceTypes").NeedsStop()

var setEBSOptimized = newStep("changing EBS optimization", func(ctx context.Context, update *updatePhase) error {
	return modify(ctx, update.Client, update.Old.ID, ec2.ModifyInstanceAttributeInput{EbsOptimized: flag(values.From(update.New.EBSOptimized))})
}, modifyAttributeCall).NeedsStop()

var setShutdownBehavior = newStep("changing the shutdown behavior", func(ctx context.Context, update *updatePhase) error {
	return modify(ctx, update.Client, update.Old.ID, ec2.ModifyInstanceAttributeInput{
		Attribute: types.InstanceAttributeNameInstanceInitiatedShutdownBehavior, Value: &update.New.ShutdownBehavior,
	})
}, modifyAttributeCall)

var setTerminationProtection = newStep("changing termination protection", func(ctx context.Context, update *updatePhase) error {
	return modify(ctx, update.Client, update.Old.ID, ec2.ModifyInstanceAttributeInput{DisableApiTermination: flag(values.From(update.New.TerminationProtection))})
}, modifyAttributeCall)

// Stop protection goes off before any stop, and on after it.
var (
	liftStopProtection = newStep("turning stop protection off", stopProtectionTo(false), modifyAttributeCall)
	addStopProtection  = newStep("turning stop protection on", stopProtectionTo(true), modifyAttributeCall)
)

func stopProtectionTo(on bool) func(context.Context, *updatePhase) error {
	return func(ctx context.Context, update *updatePhase) error {
		if values.From(update.New.StopProtection) != on {
			return nil
		}
		return modify(ctx, update.Client, update.Old.ID, ec2.ModifyInstanceAttributeInput{DisableApiStop: flag(on)})
	}
}

var setMonitoring = newStep("changing monitoring", func(ctx context.Context, update *updatePhase) error {
	ids := []string{update.Old.ID}
	if values.From(update.New.Monitoring) {
		return aws.Send(ctx, update.Client.EC2.MonitorInstances, &ec2.MonitorInstancesInput{InstanceIds: ids})
	}
	return aws.Send(ctx, update.Client.EC2.UnmonitorInstances, &ec2.UnmonitorInstancesInput{InstanceIds: ids})
}, "ec2:MonitorInstances", "ec2:UnmonitorInstances")
