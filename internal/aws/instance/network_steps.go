package instance

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
)

const modifyInterfaceCall = "ec2:ModifyNetworkInterfaceAttribute"

func modifyInterface(ctx context.Context, c *aws.Client, id string, input ec2.ModifyNetworkInterfaceAttributeInput) error {
	input.NetworkInterfaceId = &id
	return aws.Send(ctx, c.EC2.ModifyNetworkInterfaceAttribute, &input)
}

// modifyEither tries the primary interface's call, then the instance's, which is
// the one that a policy written for upstream may allow.
func modifyEither(ctx context.Context, c *aws.Client, m *model, onInterface ec2.ModifyNetworkInterfaceAttributeInput, onInstance ec2.ModifyInstanceAttributeInput) error {
	first := modifyInterface(ctx, c, m.PrimaryInterfaceID, onInterface)
	if !aws.IsDenied(first) {
		return first
	}
	if err := modify(ctx, c, m.ID, onInstance); err != nil {
		return fmt.Errorf("%w; the other way to do it failed too: %w", first, err)
	}
	return nil
}

func sendSourceDestCheck(ctx context.Context, c *aws.Client, m *model, on bool) error {
	return modifyEither(ctx, c, m, ec2.ModifyNetworkInterfaceAttributeInput{SourceDestCheck: flag(on)}, ec2.ModifyInstanceAttributeInput{SourceDestCheck: flag(on)})
}

var setSourceDestCheck = newStep("changing the source/destination check", func(ctx context.Context, update *updatePhase) error {
	return sendSourceDestCheck(ctx, update.Client, update.Old, update.New.SourceDestCheck)
}, modifyInterfaceCall)

func sendGroups(ctx context.Context, c *aws.Client, m *model, ids []string) error {
	return modifyEither(ctx, c, m, ec2.ModifyNetworkInterfaceAttributeInput{Groups: ids}, ec2.ModifyInstanceAttributeInput{Groups: ids})
}

var setGroupIDs = newStep("changing the security groups", func(ctx context.Context, update *updatePhase) error {
	return sendGroups(ctx, update.Client, update.Old, update.New.GroupIDs)
}, modifyInterfaceCall)

var setGroups = newStep("changing the security groups", func(ctx context.Context, update *updatePhase) error {
	if update.Changed(groupIDsPath) {
		return nil // It lists the same groups.
	}
	live, err := update.Client.Describe(ctx, update.Old.ID)
	if err != nil {
		return err
	}
	ids, err := update.Client.GroupIDs(ctx, values.From(live.VpcId), update.New.Groups)
	if err != nil {
		return err
	}
	return sendGroups(ctx, update.Client, update.Old, ids)
}, modifyInterfaceCall, "ec2:DescribeSecurityGroups")

var setPublicIP = newStep("changing the public address", func(ctx context.Context, update *updatePhase) error {
	update.Remember(publicIPIsSure, "true")
	return modifyInterface(ctx, update.Client, update.Old.PrimaryInterfaceID, ec2.ModifyNetworkInterfaceAttributeInput{AssociatePublicIpAddress: update.New.WantsPublicIP})
}, modifyInterfaceCall)

var choosePrimaryIPv6 = newStep("choosing a primary IPv6 address", func(ctx context.Context, update *updatePhase) error {
	return modifyInterface(ctx, update.Client, update.Old.PrimaryInterfaceID, ec2.ModifyNetworkInterfaceAttributeInput{EnablePrimaryIpv6: new(true)})
}, modifyInterfaceCall)

var setInterfaceDeletion = newStep("changing an interface's delete_on_termination", func(ctx context.Context, update *updatePhase) error {
	live, err := update.Client.Describe(ctx, update.Old.ID)
	if err != nil {
		return err
	}
	return sendInterfaceDeletion(ctx, update.Client, live, update.New.Interfaces)
}, modifyInterfaceCall)

func sendInterfaceDeletion(ctx context.Context, c *aws.Client, live *aws.Instance, wanted []networkInterface) error {
	for _, attached := range live.NetworkInterfaces {
		at := values.From(attached.Attachment)
		n, ok := lists.Find(wanted, func(n networkInterface) bool { return n.ID == values.From(attached.NetworkInterfaceId) })
		if !ok || n.DeleteOnTermination == values.From(at.DeleteOnTermination) {
			continue
		}
		change := &types.NetworkInterfaceAttachmentChanges{AttachmentId: at.AttachmentId, DeleteOnTermination: &n.DeleteOnTermination}
		if err := modifyInterface(ctx, c, n.ID, ec2.ModifyNetworkInterfaceAttributeInput{Attachment: change}); err != nil {
			return err
		}
	}
	return nil
}

// readdress makes a step of a change that starts from the live interface. EC2
// refuses these calls when they come twice, as they do after a lost answer, so
// a refusal gets one more look at the interface.
func readdress(change func(context.Context, *updatePhase, types.InstanceNetworkInterface) error) func(context.Context, *updatePhase) error {
	attempt := func(ctx context.Context, update *updatePhase) error {
		live, err := update.Client.Describe(ctx, update.Old.ID)
		if err != nil {
			return err
		}
		return change(ctx, update, live.Primary())
	}
	return func(ctx context.Context, update *updatePhase) error {
		if err := attempt(ctx, update); !aws.IsRefused(err) {
			return err
		}
		return attempt(ctx, update)
	}
}

var setSecondaryIPs = newStep("changing the secondary addresses", readdress(func(ctx context.Context, update *updatePhase, live types.InstanceNetworkInterface) (err error) {
	c, held := update.Client, secondaryIPs(live)
	if dropped := values.Without(held, update.New.SecondaryIPs); len(dropped) > 0 {
		err = aws.Send(ctx, c.EC2.UnassignPrivateIpAddresses, &ec2.UnassignPrivateIpAddressesInput{NetworkInterfaceId: live.NetworkInterfaceId, PrivateIpAddresses: dropped})
	}
	if added := values.Without(update.New.SecondaryIPs, held); len(added) > 0 && err == nil {
		err = aws.Send(ctx, c.EC2.AssignPrivateIpAddresses, &ec2.AssignPrivateIpAddressesInput{NetworkInterfaceId: live.NetworkInterfaceId, PrivateIpAddresses: added})
	}
	return err
}), "ec2:AssignPrivateIpAddresses", "ec2:UnassignPrivateIpAddresses")

var setIPv6 = newStep("changing the IPv6 addresses", readdress(func(ctx context.Context, update *updatePhase, live types.InstanceNetworkInterface) (err error) {
	c, held, wanted := update.Client, ipv6Addresses(live), lists.Map(update.New.IPv6, canonical)
	if update.Changed(ipv6CountPath) {
		count := int(values.From(update.New.IPv6Count))
		if held, err = topUpIPv6(ctx, c, update.Old, held, count); err != nil {
			return err
		}
		wanted = held[:count]
	}
	if dropped := values.Without(held, wanted); len(dropped) > 0 {
		err = aws.Send(ctx, c.EC2.UnassignIpv6Addresses, &ec2.UnassignIpv6AddressesInput{NetworkInterfaceId: live.NetworkInterfaceId, Ipv6Addresses: dropped})
	}
	if added := values.Without(wanted, held); len(added) > 0 && err == nil {
		err = aws.Send(ctx, c.EC2.AssignIpv6Addresses, &ec2.AssignIpv6AddressesInput{NetworkInterfaceId: live.NetworkInterfaceId, Ipv6Addresses: added})
	}
	return err
}), "ec2:AssignIpv6Addresses", "ec2:UnassignIpv6Addresses")

// topUpIPv6 returns at least count addresses, with those that were held first.
// There are more if the call was carried out twice.
func topUpIPv6(ctx context.Context, c *aws.Client, m *model, held []string, count int) ([]string, error) {
	if len(held) >= count {
		return held, nil
	}
	err := aws.Send(ctx, c.EC2.AssignIpv6Addresses, &ec2.AssignIpv6AddressesInput{NetworkInterfaceId: &m.PrimaryInterfaceID, Ipv6AddressCount: new(int32(count - len(held)))})
	if err != nil {
		return nil, err
	}
	var all []string
	_, err = await(ctx, c, m.ID, "the new IPv6 addresses to show", func(live *aws.Instance) string {
		if all = slices.Concat(held, values.Without(ipv6Addresses(live.Primary()), held)); len(all) < count {
			return fmt.Sprintf("the interface has %d", len(all))
		}
		return wait.Done
	})
	return all, err
}
