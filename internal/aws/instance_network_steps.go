package aws

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
)

const modifyInterface = "ec2:ModifyNetworkInterfaceAttribute"

func (c *client) modifyInterface(ctx context.Context, id string, input ec2.ModifyNetworkInterfaceAttributeInput) error {
	input.NetworkInterfaceId = &id
	return send(ctx, c.ec2.ModifyNetworkInterfaceAttribute, &input)
}

// modifyEither tries the primary interface's call, then the instance's, which is
// the one that a policy written for upstream may allow.
func (c *client) modifyEither(ctx context.Context, m *instance, onInterface ec2.ModifyNetworkInterfaceAttributeInput, onInstance ec2.ModifyInstanceAttributeInput) error {
	first := c.modifyInterface(ctx, m.PrimaryInterfaceID, onInterface)
	if !isDenied(first) {
		return first
	}
	if err := c.modify(ctx, m.ID, onInstance); err != nil {
		return fmt.Errorf("%w; the other way to do it failed too: %w", first, err)
	}
	return nil
}

func (c *client) sendSourceDestCheck(ctx context.Context, m *instance, on bool) error {
	return c.modifyEither(ctx, m, ec2.ModifyNetworkInterfaceAttributeInput{SourceDestCheck: flag(on)}, ec2.ModifyInstanceAttributeInput{SourceDestCheck: flag(on)})
}

var setSourceDestCheck = newStep("changing the source/destination check", func(ctx context.Context, op *op) error {
	return op.Client.sendSourceDestCheck(ctx, op.Old, op.New.SourceDestCheck)
}, modifyInterface)

func (c *client) sendGroups(ctx context.Context, m *instance, ids []string) error {
	return c.modifyEither(ctx, m, ec2.ModifyNetworkInterfaceAttributeInput{Groups: ids}, ec2.ModifyInstanceAttributeInput{Groups: ids})
}

var setGroupIDs = newStep("changing the security groups", func(ctx context.Context, op *op) error {
	return op.Client.sendGroups(ctx, op.Old, op.New.GroupIDs)
}, modifyInterface)

var setGroups = newStep("changing the security groups", func(ctx context.Context, op *op) error {
	if op.Changed("vpc_security_group_ids") {
		return nil // It lists the same groups.
	}
	live, err := op.Client.describe(ctx, op.Old.ID)
	if err != nil {
		return err
	}
	ids, err := op.Client.groupIDs(ctx, values.From(live.VpcId), op.New.Groups)
	if err != nil {
		return err
	}
	return op.Client.sendGroups(ctx, op.Old, ids)
}, modifyInterface, "ec2:DescribeSecurityGroups")

var setPublicIP = newStep("changing the public address", func(ctx context.Context, op *op) error {
	op.Remember(publicIPIsSure, "true")
	return op.Client.modifyInterface(ctx, op.Old.PrimaryInterfaceID, ec2.ModifyNetworkInterfaceAttributeInput{AssociatePublicIpAddress: op.New.WantsPublicIP})
}, modifyInterface)

var choosePrimaryIPv6 = newStep("choosing a primary IPv6 address", func(ctx context.Context, op *op) error {
	return op.Client.modifyInterface(ctx, op.Old.PrimaryInterfaceID, ec2.ModifyNetworkInterfaceAttributeInput{EnablePrimaryIpv6: new(true)})
}, modifyInterface)

var setInterfaceDeletion = newStep("changing an interface's delete_on_termination", func(ctx context.Context, op *op) error {
	live, err := op.Client.describe(ctx, op.Old.ID)
	if err != nil {
		return err
	}
	return op.Client.sendInterfaceDeletion(ctx, live, op.New.Interfaces)
}, modifyInterface)

func (c *client) sendInterfaceDeletion(ctx context.Context, live *described, wanted []networkInterface) error {
	for _, attached := range live.NetworkInterfaces {
		at := values.From(attached.Attachment)
		n, ok := find(wanted, func(n networkInterface) bool { return n.ID == values.From(attached.NetworkInterfaceId) })
		if !ok || n.DeleteOnTermination == values.From(at.DeleteOnTermination) {
			continue
		}
		change := &types.NetworkInterfaceAttachmentChanges{AttachmentId: at.AttachmentId, DeleteOnTermination: &n.DeleteOnTermination}
		if err := c.modifyInterface(ctx, n.ID, ec2.ModifyNetworkInterfaceAttributeInput{Attachment: change}); err != nil {
			return err
		}
	}
	return nil
}

// readdress makes a step of a change that starts from the live interface. EC2
// refuses these calls when they come twice, as they do after a lost answer, so
// a refusal gets one more look at the interface.
func readdress(change func(context.Context, *op, types.InstanceNetworkInterface) error) func(context.Context, *op) error {
	attempt := func(ctx context.Context, op *op) error {
		live, err := op.Client.describe(ctx, op.Old.ID)
		if err != nil {
			return err
		}
		return change(ctx, op, live.primary())
	}
	return func(ctx context.Context, op *op) error {
		if err := attempt(ctx, op); !isRefused(err) {
			return err
		}
		return attempt(ctx, op)
	}
}

var setSecondaryIPs = newStep("changing the secondary addresses", readdress(func(ctx context.Context, op *op, live types.InstanceNetworkInterface) (err error) {
	c, held := op.Client, secondaryIPs(live)
	if dropped := values.Without(held, op.New.SecondaryIPs); len(dropped) > 0 {
		err = send(ctx, c.ec2.UnassignPrivateIpAddresses, &ec2.UnassignPrivateIpAddressesInput{NetworkInterfaceId: live.NetworkInterfaceId, PrivateIpAddresses: dropped})
	}
	if added := values.Without(op.New.SecondaryIPs, held); len(added) > 0 && err == nil {
		err = send(ctx, c.ec2.AssignPrivateIpAddresses, &ec2.AssignPrivateIpAddressesInput{NetworkInterfaceId: live.NetworkInterfaceId, PrivateIpAddresses: added})
	}
	return err
}), "ec2:AssignPrivateIpAddresses", "ec2:UnassignPrivateIpAddresses")

var setIPv6 = newStep("changing the IPv6 addresses", readdress(func(ctx context.Context, op *op, live types.InstanceNetworkInterface) (err error) {
	c, held, wanted := op.Client, ipv6Addresses(live), each(op.New.IPv6, canonical)
	if op.Changed("ipv6_address_count") {
		count := int(values.From(op.New.IPv6Count))
		if held, err = c.topUpIPv6(ctx, op.Old, held, count); err != nil {
			return err
		}
		wanted = held[:count]
	}
	if dropped := values.Without(held, wanted); len(dropped) > 0 {
		err = send(ctx, c.ec2.UnassignIpv6Addresses, &ec2.UnassignIpv6AddressesInput{NetworkInterfaceId: live.NetworkInterfaceId, Ipv6Addresses: dropped})
	}
	if added := values.Without(wanted, held); len(added) > 0 && err == nil {
		err = send(ctx, c.ec2.AssignIpv6Addresses, &ec2.AssignIpv6AddressesInput{NetworkInterfaceId: live.NetworkInterfaceId, Ipv6Addresses: added})
	}
	return err
}), "ec2:AssignIpv6Addresses", "ec2:UnassignIpv6Addresses")

// topUpIPv6 returns at least count addresses, with those that were held first.
// There are more if the call was carried out twice.
func (c *client) topUpIPv6(ctx context.Context, m *instance, held []string, count int) ([]string, error) {
	if len(held) >= count {
		return held, nil
	}
	err := send(ctx, c.ec2.AssignIpv6Addresses, &ec2.AssignIpv6AddressesInput{NetworkInterfaceId: &m.PrimaryInterfaceID, Ipv6AddressCount: new(int32(count - len(held)))})
	if err != nil {
		return nil, err
	}
	var all []string
	_, err = c.await(ctx, m.ID, "the new IPv6 addresses to show", func(live *described) string {
		if all = slices.Concat(held, values.Without(ipv6Addresses(live.primary()), held)); len(all) < count {
			return fmt.Sprintf("the interface has %d", len(all))
		}
		return wait.Done
	})
	return all, err
}
