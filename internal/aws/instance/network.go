package instance

import (
	"context"
	"errors"
	"net/netip"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

// newInterfaceArguments describe an interface that the launch creates.
var newInterfaceArguments = []string{
	"associate_public_ip_address", "enable_primary_ipv6", "ipv6_address_count", "ipv6_addresses", "private_ip",
	"secondary_private_ips", "security_groups", "source_dest_check", "subnet_id", "vpc_security_group_ids",
}

var (
	groupsPath          = t.Path("security_groups")
	groupIDsPath        = t.Path("vpc_security_group_ids")
	sourceDestCheckPath = t.Path("source_dest_check")
	ipv6CountPath       = t.Path("ipv6_address_count")
)

var networkRows = t.Rows(
	t.String("subnet_id", "The subnet of the primary network interface.").Optional().Computed().Replaces().MustExist(byID((*aws.Client).FindSubnet)),
	t.String("private_ip", "The primary private IPv4 address.").Optional().Computed().Valid(validIPv4).Replaces(),
	t.Strings("secondary_private_ips", "More private IPv4 addresses for the primary interface.").
		AsSet().Optional().Computed().ClearedBy(engine.EmptyValue).Valid(validIPv4).Shared().Updates(setSecondaryIPs),
	t.String("private_dns", "The host name within the VPC.").Computed().ChangesWith("private_dns_name_options.hostname_type"),
	t.Bool("associate_public_ip_address", "Whether the instance gets a public IPv4 address when it runs. A stop or an Elastic IP is not drift.").
		Optional().Computed().SameAfterLookup(publicIPIsMasked).Updates(setPublicIP).Protective(hasUnwantedPublicIP),
	t.String("public_ip", "The public IPv4 address.").Computed().ChangesWith(engine.AnyRestart, "associate_public_ip_address"),
	t.String("public_dns", "The host name of `public_ip`.").Computed().ChangesWith(engine.AnyRestart, "associate_public_ip_address"),

	t.Number("ipv6_address_count", "How many IPv6 addresses the primary interface has.").
		Optional().Computed().AtLeast(0).ConflictsWith("ipv6_addresses").ChangesWith("ipv6_addresses").
		Updates(setIPv6).ReplacesIf("it drops a primary IPv6 address", countDropsPrimaryIPv6, "enable_primary_ipv6"),
	t.Strings("ipv6_addresses", "The IPv6 addresses of the primary interface, in any order.").
		Optional().Computed().Valid(validIPv6).AnyOrder().SameText(sameAddress).ChangesWith("ipv6_address_count").Shared().EmptyIsReported().
		Updates(setIPv6).ReplacesIf("it drops a primary IPv6 address", listDropsPrimaryIPv6, "enable_primary_ipv6"),
	t.Bool("enable_primary_ipv6", "Whether the first IPv6 address stays with the interface for good.").
		Optional().Computed().EmptyIsReported().Updates(choosePrimaryIPv6).ReplacesIf("it is turned off", turnsPrimaryIPv6Off),

	t.Strings("security_groups", "The primary interface's security groups, by id or, in a default VPC, by name.").
		AsSet().Optional().Computed().SameIf(sameGroupIDs).SameAfterLookup(sameGroupNames).ChangesIf(groupNamesChange).Checked(checkGroupsAgree, "vpc_security_group_ids").
		Updates(setGroups).Protective(hasOtherGroups).MustExist(byNameIf(aws.IsGroupName, (*aws.Client).FindGroup)),
	t.Strings("vpc_security_group_ids", "The ids of the primary interface's security groups.").
		AsSet().Optional().Computed().ClearedBy(engine.EmptyValue).SameIf(groupsLeftToEC2).ChangesWith("security_groups").
		Updates(setGroupIDs).RefusedIf("it leaves no group", checkSomeGroup).Protective(hasOtherGroups).MustExist(byID((*aws.Client).FindGroup)),
	t.Bool("source_dest_check", "Whether EC2 drops traffic that is not from or for the instance. Turn it off for a router or a NAT.").
		Optional().Default(true).SameIf(interfaceIsBorrowed).Updates(setSourceDestCheck),

	t.String("primary_network_interface_id", "The network interface at device index 0.").Computed(),
	t.Block("primary_network_interface", "An existing network interface to launch with, at device index 0.",
		t.String("network_interface_id", "The interface's id.").Required().Replaces().MustExist(byID((*aws.Client).FindInterface)),
		t.Bool("delete_on_termination", "Whether the interface is deleted with the instance.").Computed().ChangesWith("network_interface"),
	).Optional().Computed().ConflictsWith(append([]string{"network_interface"}, newInterfaceArguments...)...).ByFields(),
	t.Blocks("network_interface", "An existing network interface to launch with. Interfaces that others attach are left alone.",
		t.String("network_interface_id", "The interface's id.").Required().Replaces().MustExist(byID((*aws.Client).FindInterface)),
		t.Number("device_index", "The position on the network card.").Required().AtLeast(0).Replaces(),
		t.Number("network_card_index", "The network card.").Optional().Default(0).AtLeast(0).Replaces(),
		t.Bool("delete_on_termination", "Whether the interface is deleted with the instance.").
			Optional().Default(false).Updates(setInterfaceDeletion).ObeyedByDelete(interfaceLostByDelete),
	).Optional().Computed().AsSet().KeyedBy("network_card_index", "device_index").TrackedOnly().ConflictsWith(newInterfaceArguments...).
		Deprecated("Use primary_network_interface, and aws_network_interface_attachment for the others.").
		Updates(setInterfaceDeletion).ReplacesIf("a block goes, or a new one names an interface that is not attached there", isAnotherInterface),
	t.Blocks("secondary_network_interface", "An interface on a secondary network, which is not an elastic network interface.",
		t.String("secondary_subnet_id", "The secondary subnet.").Required().Replaces(),
		t.Number("network_card_index", "The network card.").Required().AtLeast(0).Replaces(),
		t.Number("device_index", "The position on the network card.").Optional().Default(0).AtLeast(0).Replaces(),
		t.String("interface_type", "The kind of interface.").Optional().Default("secondary").OneOf(choices[types.SecondaryInterfaceType]()...).Replaces(),
		t.Number("private_ip_address_count", "How many addresses it gets.").Optional().Default(1).AtLeast(1).Replaces(),
		t.Bool("delete_on_termination", "Whether it is deleted with the instance. EC2 accepts only `true`.").Optional().Default(true).Checked(checkTrue).Replaces(),
		t.String("secondary_interface_id", "The interface's id.").Computed(),
		t.String("secondary_network_id", "The secondary network.").Computed(),
		t.Strings("private_ip_addresses", "Its addresses.").Computed(),
		t.String("mac_address", "Its MAC address.").Computed(),
		t.Bool("source_dest_check", "Whether EC2 drops traffic that is not from or for it.").Computed(),
		t.String("status", "Its status.").Computed(),
	).Optional().Computed().AsSet().KeyedBy("network_card_index", "device_index").TrackedOnly().Replaces(),
)

func validIPv4(text string) error {
	if address, err := netip.ParseAddr(text); err != nil || !address.Is4() {
		return errors.New("must be an IPv4 address, such as 10.0.1.5")
	}
	return nil
}

func validIPv6(text string) error {
	if address, err := netip.ParseAddr(text); err != nil || !address.Is6() {
		return errors.New("must hold IPv6 addresses, such as 2001:db8::5")
	}
	return nil
}

// canonical spells an address as EC2 does.
func canonical(text string) string {
	if address, err := netip.ParseAddr(text); err == nil {
		return address.String()
	}
	return text
}

func sameAddress(a, b string) bool { return canonical(a) == canonical(b) }

func checkTrue(config *configPhase) error {
	if _, on := engine.Values[bool](config); !on {
		return errors.New("must be true, as EC2 accepts nothing else")
	}
	return nil
}

// masksPublicIP reports whether the instance's address says nothing of its
// setting, because it is not running or has an Elastic IP.
func masksPublicIP(live *aws.Instance) bool {
	association := values.From(live.Primary().Association)
	return live.StateName() != running || values.From(association.PublicIp) != "" && values.From(association.IpOwnerId) != "amazon"
}

// publicIPIsSure is remembered once one of our applies has sent the setting, or
// seen it unmasked.
const publicIPIsSure = "public_ip_is_sure"

// publicIPIsMasked forgives a value that upstream or an import inferred from a
// masked address.
func publicIPIsMasked(ctx context.Context, c *comparison) (bool, error) {
	if c.During != engine.InPlan || c.Remembered(publicIPIsSure) != "" {
		return false, nil
	}
	live, err := c.Client.DescribeWithRetry(ctx, c.Actual.ID)
	return err == nil && masksPublicIP(live) && values.From(c.Actual.WantsPublicIP) == (values.From(live.PublicIpAddress) != ""), err
}

func hasUnwantedPublicIP(c *comparison) bool {
	actual, wanted := engine.Values[*bool](c)
	return values.From(actual) && wanted != nil && !*wanted
}

// hasOtherGroups takes any difference for weaker, as nothing here knows a group's rules.
func hasOtherGroups(c *comparison) bool {
	actual, wanted := engine.Values[[]string](c)
	return len(actual) > 0 && len(wanted) > 0
}

func turnsPrimaryIPv6Off(_ context.Context, plan *planPhase) (bool, error) {
	return plan.Old.PrimaryIPv6, nil
}

func countDropsPrimaryIPv6(_ context.Context, plan *planPhase) (bool, error) {
	return plan.Old.PrimaryIPv6 && values.From(plan.New.IPv6Count) == 0, nil
}

func listDropsPrimaryIPv6(ctx context.Context, plan *planPhase) (bool, error) {
	if !plan.Old.PrimaryIPv6 {
		return false, nil
	}
	live, err := plan.Client.DescribeWithRetry(ctx, plan.Old.ID)
	if err != nil {
		return false, err
	}
	primary, found := lists.Find(live.Primary().Ipv6Addresses, isPrimaryIPv6)
	if !found || primary.Ipv6Address == nil {
		return false, engine.CannotTell("EC2 has not reported which IPv6 address is the primary one.")
	}
	return !slices.Contains(lists.Map(plan.New.IPv6, canonical), canonical(*primary.Ipv6Address)), nil
}

func isPrimaryIPv6(a types.InstanceIpv6Address) bool { return values.From(a.IsPrimaryIpv6) }

// ipv6Addresses puts the primary address first.
func ipv6Addresses(n types.InstanceNetworkInterface) []string {
	var addresses []string
	for _, address := range n.Ipv6Addresses {
		if text := canonical(values.From(address.Ipv6Address)); values.From(address.IsPrimaryIpv6) {
			addresses = slices.Insert(addresses, 0, text)
		} else {
			addresses = append(addresses, text)
		}
	}
	return values.Without(addresses, []string{""})
}

func secondaryIPs(n types.InstanceNetworkInterface) []string {
	var secondary []string
	for _, address := range n.PrivateIpAddresses {
		if text := values.From(address.PrivateIpAddress); text != "" && text != values.From(n.PrivateIpAddress) && !values.From(address.Primary) {
			secondary = append(secondary, text)
		}
	}
	return secondary
}

// groupsAsIn names each live group as the given spelling does.
func groupsAsIn(live []types.GroupIdentifier, spelling []string) []string {
	onlyIDs := len(spelling) > 0 && len(aws.GroupNames(spelling)) == 0
	return lists.Map(live, func(group types.GroupIdentifier) string {
		if onlyIDs || slices.Contains(spelling, values.From(group.GroupId)) {
			return values.From(group.GroupId)
		}
		return values.From(group.GroupName)
	})
}

func sameGroupIDs(c *comparison) bool {
	return c.During == engine.InPlan && len(aws.GroupNames(c.Wanted.Groups)) == 0 && lists.SameSet(c.Wanted.Groups, c.Actual.GroupIDs)
}

func sameGroupNames(ctx context.Context, c *comparison) (bool, error) {
	wanted := c.Wanted.Groups
	if c.During != engine.InPlan || len(aws.GroupNames(wanted)) == 0 {
		return false, nil
	}
	live, err := c.Client.DescribeWithRetry(ctx, c.Actual.ID)
	return err == nil && lists.SameSet(wanted, groupsAsIn(live.Primary().Groups, wanted)), err
}

func groupNamesChange(plan *planPhase) bool {
	return plan.Changed(groupIDsPath) && len(plan.Old.Groups) > 0
}

func checkGroupsAgree(config *configPhase) error {
	groups, ids := config.Model.Groups, config.Model.GroupIDs
	if len(groups) > 0 && len(ids) > 0 && (len(groups) != len(ids) || len(aws.GroupNames(groups)) != len(values.Without(groups, ids))) {
		return errors.New("and vpc_security_group_ids each list all of the instance's groups, but they differ; keep one of them")
	}
	return nil
}

// groupsLeftToEC2 takes [] as unset, unless it is an edit of a list.
func groupsLeftToEC2(c *comparison) bool {
	return len(c.Wanted.GroupIDs) == 0 && c.During != engine.InRefresh && (!c.WasConfigured(groupIDsPath) || len(c.Wanted.Groups) > 0)
}

func checkSomeGroup(_ context.Context, plan *planPhase) error {
	if len(plan.New.GroupIDs) == 0 {
		return errors.New("an interface must keep at least one security group. Name one, or remove the argument to keep those that it has")
	}
	return nil
}

// interfaceIsBorrowed leaves the default check off an existing interface, whose
// own resource manages it.
func interfaceIsBorrowed(c *comparison) bool {
	primary := c.Wanted.PrimaryInterface
	return c.Wanted.SourceDestCheck && c.During != engine.InRefresh && (len(c.Wanted.Interfaces) > 0 || primary != nil && !primary.DeleteOnTermination)
}

// isAnotherInterface spares the instance for a new block that says what is so already.
func isAnotherInterface(ctx context.Context, plan *planPhase) (bool, error) {
	_, wanted := engine.Enclosing[networkInterface](plan)
	if wanted == nil {
		return true, nil
	}
	live, err := plan.Client.DescribeWithRetry(ctx, plan.Old.ID)
	return err == nil && !slices.ContainsFunc(live.NetworkInterfaces, func(n types.InstanceNetworkInterface) bool {
		at := values.From(n.Attachment)
		return values.From(n.NetworkInterfaceId) == wanted.ID && values.From(at.DeviceIndex) == wanted.DeviceIndex && values.From(at.NetworkCardIndex) == wanted.CardIndex
	}), err
}

// existingInterfaces returns those that a launch takes over.
func (m *model) existingInterfaces() []networkInterface {
	if m.PrimaryInterface != nil {
		return m.PrimaryInterface.asList()
	}
	return m.Interfaces
}

func (p *primaryInterface) asList() []networkInterface {
	if p == nil {
		return nil
	}
	return []networkInterface{{ID: p.ID, DeleteOnTermination: p.DeleteOnTermination}}
}

func launchNetwork(ctx context.Context, c *aws.Client, m *model, input *ec2.RunInstancesInput) error {
	input.SecondaryInterfaces = lists.Map(m.Secondary, func(n secondaryInterface) types.InstanceSecondaryInterfaceSpecificationRequest {
		return types.InstanceSecondaryInterfaceSpecificationRequest{
			SecondarySubnetId: &n.Subnet, NetworkCardIndex: &n.CardIndex, DeviceIndex: &n.DeviceIndex,
			InterfaceType: types.SecondaryInterfaceType(n.Type), PrivateIpAddressCount: &n.AddressCount, DeleteOnTermination: &n.DeleteOnTermination,
		}
	})
	if existing := m.existingInterfaces(); len(existing) > 0 {
		input.NetworkInterfaces = lists.Map(existing, func(n networkInterface) types.InstanceNetworkInterfaceSpecification {
			return types.InstanceNetworkInterfaceSpecification{NetworkInterfaceId: &n.ID, DeviceIndex: &n.DeviceIndex, NetworkCardIndex: values.IfSet(n.CardIndex)}
		})
		return nil
	}

	// Only an interface specification can carry these two, and EC2 then wants the
	// rest in there too.
	specified := m.WantsPublicIP != nil || len(m.SecondaryIPs) > 0
	groups := m.GroupIDs
	if len(groups) == 0 {
		groups = m.Groups
	}
	named := aws.GroupNames(groups)
	ids := values.Without(groups, named)
	if len(named) > 0 && (specified || m.Subnet != "") { // EC2 takes names only beside no subnet.
		vpc, err := c.DefaultVPC(ctx)
		if err == nil {
			ids, err = c.GroupIDs(ctx, vpc, groups)
		}
		if named = nil; err != nil {
			return err
		}
	}
	ipv6 := lists.Map(m.IPv6, func(address string) types.InstanceIpv6Address {
		return types.InstanceIpv6Address{Ipv6Address: &address}
	})
	if !specified {
		input.SubnetId, input.PrivateIpAddress, input.SecurityGroupIds, input.SecurityGroups = values.IfSet(m.Subnet), values.IfSet(m.PrivateIP), ids, named
		input.Ipv6AddressCount, input.Ipv6Addresses, input.EnablePrimaryIpv6 = m.IPv6Count, ipv6, values.IfSet(m.PrimaryIPv6)
		return nil
	}
	input.NetworkInterfaces = []types.InstanceNetworkInterfaceSpecification{{
		DeviceIndex: new(int32(0)), SubnetId: values.IfSet(m.Subnet), Groups: ids, AssociatePublicIpAddress: m.WantsPublicIP,
		PrivateIpAddress: values.IfSet(m.PrivateIP),
		PrivateIpAddresses: lists.Map(m.SecondaryIPs, func(address string) types.PrivateIpAddressSpecification {
			return types.PrivateIpAddressSpecification{PrivateIpAddress: &address, Primary: new(false)}
		}),
		Ipv6AddressCount: m.IPv6Count, Ipv6Addresses: ipv6, PrimaryIpv6: values.IfSet(m.PrimaryIPv6),
	}}
	return nil
}
