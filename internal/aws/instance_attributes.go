package aws

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

const modifyAttribute = "ec2:ModifyInstanceAttribute"

func (c *client) modify(ctx context.Context, id string, input ec2.ModifyInstanceAttributeInput) error {
	input.InstanceId = &id
	return send(ctx, c.ec2.ModifyInstanceAttribute, &input)
}

func flag(on bool) *types.AttributeBooleanValue { return &types.AttributeBooleanValue{Value: &on} }

var resize = newStep("changing the type", func(ctx context.Context, op *op) error {
	return op.Client.modify(ctx, op.Old.ID, ec2.ModifyInstanceAttributeInput{InstanceType: &types.AttributeValue{Value: &op.New.Type}})
}, modifyAttribute, "ec2:DescribeInstanceTypes").NeedsStop()

var setEBSOptimized = newStep("changing EBS optimization", func(ctx context.Context, op *op) error {
	return op.Client.modify(ctx, op.Old.ID, ec2.ModifyInstanceAttributeInput{EbsOptimized: flag(values.From(op.New.EBSOptimized))})
}, modifyAttribute).NeedsStop()

var setShutdownBehavior = newStep("changing the shutdown behavior", func(ctx context.Context, op *op) error {
	return op.Client.modify(ctx, op.Old.ID, ec2.ModifyInstanceAttributeInput{
		Attribute: types.InstanceAttributeNameInstanceInitiatedShutdownBehavior, Value: &op.New.ShutdownBehavior,
	})
}, modifyAttribute)

var setTerminationProtection = newStep("changing termination protection", func(ctx context.Context, op *op) error {
	return op.Client.modify(ctx, op.Old.ID, ec2.ModifyInstanceAttributeInput{DisableApiTermination: flag(values.From(op.New.TerminationProtection))})
}, modifyAttribute)

// Stop protection goes off before any stop, and on after it.
var (
	liftStopProtection = newStep("turning stop protection off", stopProtectionTo(false), modifyAttribute)
	addStopProtection  = newStep("turning stop protection on", stopProtectionTo(true), modifyAttribute)
)

func stopProtectionTo(on bool) func(context.Context, *op) error {
	return func(ctx context.Context, op *op) error {
		if values.From(op.New.StopProtection) != on {
			return nil
		}
		return op.Client.modify(ctx, op.Old.ID, ec2.ModifyInstanceAttributeInput{DisableApiStop: flag(on)})
	}
}

var setMonitoring = newStep("changing monitoring", func(ctx context.Context, op *op) error {
	ids := []string{op.Old.ID}
	if values.From(op.New.Monitoring) {
		return send(ctx, op.Client.ec2.MonitorInstances, &ec2.MonitorInstancesInput{InstanceIds: ids})
	}
	return send(ctx, op.Client.ec2.UnmonitorInstances, &ec2.UnmonitorInstancesInput{InstanceIds: ids})
}, "ec2:MonitorInstances", "ec2:UnmonitorInstances")
