package awssim

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// Interface is an elastic network interface.
type Interface struct {
	owner
	ID                  string  `xml:"networkInterfaceId"`
	Subnet              string  `xml:"subnetId"`
	VPC                 string  `xml:"vpcId"`
	PrivateIP           string  `xml:"privateIpAddress"`
	SourceDestCheck     bool    `xml:"sourceDestCheck"`
	Groups              []Group `xml:"groupSet>item"`
	AttachmentID        string  `xml:"attachment>attachmentId"`
	DeviceIndex         int     `xml:"attachment>deviceIndex"`
	CardIndex           int     `xml:"attachment>networkCardIndex"`
	DeleteOnTermination bool    `xml:"attachment>deleteOnTermination"`

	SecondaryIPs []string `xml:"-"`
	IPv6         []string `xml:"-"`
	PrimaryIPv6  string   `xml:"-"`
	// WantsPublicIP leases an address whenever the instance runs.
	WantsPublicIP bool   `xml:"-"`
	ElasticIP     string `xml:"-"`

	leasedIP   string
	instanceID string
}

// SecondaryInterface is an interface on a secondary network. It is not an ENI.
type SecondaryInterface struct {
	ID                  string    `xml:"secondaryInterfaceId"`
	Subnet              string    `xml:"secondarySubnetId"`
	Network             string    `xml:"secondaryNetworkId"`
	Type                string    `xml:"interfaceType"`
	MAC                 string    `xml:"macAddress"`
	Status              string    `xml:"status"`
	SourceDestCheck     bool      `xml:"sourceDestCheck"`
	DeviceIndex         int       `xml:"attachment>deviceIndex"`
	CardIndex           int       `xml:"attachment>networkCardIndex"`
	DeleteOnTermination bool      `xml:"attachment>deleteOnTermination"`
	Addresses           []address `xml:"privateIpAddressSet>item"`
}

type address struct {
	IP      string `xml:"privateIpAddress"`
	Primary bool   `xml:"primary"`
}

// PublicIP returns the interface's public address, or "".
func (n *Interface) PublicIP() string { return cmp.Or(n.ElasticIP, n.leasedIP) }

// GroupIDs returns the ids of the interface's security groups, sorted.
func (n *Interface) GroupIDs() []string {
	var ids []string
	for _, group := range n.Groups {
		ids = append(ids, group.ID)
	}
	slices.Sort(ids)
	return ids
}

func (n *Interface) addresses() []string {
	return slices.Concat([]string{n.PrivateIP}, n.SecondaryIPs, n.IPv6)
}

func (n *Interface) subnet() subnet {
	found, _ := find(subnets, func(s subnet) bool { return s.id == n.Subnet })
	return found
}

type interfaceView struct {
	*Interface
	Association *publicAddress `xml:"association"`
	Addresses   []address      `xml:"privateIpAddressesSet>item"`
	IPv6Views   []ipv6View     `xml:"ipv6AddressesSet>item"`
}

type publicAddress struct {
	IP    string `xml:"publicIp"`
	Owner string `xml:"ipOwnerId"`
}

type ipv6View struct {
	Address string `xml:"ipv6Address"`
	Primary bool   `xml:"isPrimaryIpv6"`
}

func (n *Interface) view() interfaceView {
	view := interfaceView{Interface: n, Addresses: []address{{n.PrivateIP, true}}}
	for _, ip := range n.SecondaryIPs {
		view.Addresses = append(view.Addresses, address{IP: ip})
	}
	for _, ip := range slices.Sorted(slices.Values(n.IPv6)) {
		view.IPv6Views = append(view.IPv6Views, ipv6View{ip, ip == n.PrimaryIPv6})
	}
	if n.ElasticIP != "" {
		view.Association = &publicAddress{n.ElasticIP, n.account}
	} else if n.leasedIP != "" {
		view.Association = &publicAddress{n.leasedIP, "amazon"}
	}
	return view
}

// leasePublicIP gives a running instance that wants one a public address, and
// takes it from any other.
func (c *Cloud) leasePublicIP(i *Instance) {
	primary := i.Primary()
	if !primary.WantsPublicIP || i.State != "running" {
		primary.leasedIP = ""
	} else if primary.leasedIP == "" {
		c.serial++
		primary.leasedIP = fmt.Sprintf("198.18.%d.%d", c.serial/250%250, c.serial%250+1)
	}
}

func (c *Cloud) reserve(addresses []string, taken bool) {
	for _, ip := range addresses {
		c.addresses[ip] = taken
	}
}

// claim returns the named addresses and count more, if the range has them free.
// It picks from above the first 4096, which stay free for callers to name.
func (c *Cloud) claim(within netip.Prefix, named []string, count int) ([]string, *refusal) {
	var claimed []string
	for _, text := range named {
		ip, err := netip.ParseAddr(text)
		if refused := first(
			refuseIf(err != nil || !within.Contains(ip), "InvalidParameterValue", "Address %s does not fall within the subnet's address range", text),
			refuseIf(c.addresses[ip.String()], "InvalidIPAddress.InUse", "Address %s is in use.", text),
		); refused != nil {
			return nil, refused
		}
		claimed = append(claimed, ip.String())
	}
	if count > 0 && !within.IsValid() {
		return nil, refuse("InvalidParameterValue", "The subnet has no IPv6 range.")
	}
	for len(claimed) < len(named)+count {
		c.serial++
		bytes, offset := within.Addr().AsSlice(), 4096+c.serial%12007
		bytes[len(bytes)-2] += byte(offset / 256)
		bytes[len(bytes)-1] = byte(offset % 256)
		if ip, _ := netip.AddrFromSlice(bytes); !c.addresses[ip.String()] {
			claimed = append(claimed, ip.String())
		}
	}
	return claimed, nil
}

// groupsIn returns the VPC's default group if no other is named.
func groupsIn(vpc string, ids, names []string) ([]Group, *refusal) {
	if len(ids)+len(names) == 0 {
		names = []string{"default"}
	}
	var chosen []Group
	for n, wanted := range slices.Concat(ids, names) {
		group, ok := find(groups, func(g Group) bool {
			return g.VPC == vpc && (n < len(ids) && g.ID == wanted || n >= len(ids) && g.Name == wanted)
		})
		if !ok {
			return nil, refuse("InvalidGroup.NotFound", "The security group '%s' does not exist in VPC '%s'", wanted, vpc)
		}
		if !slices.Contains(chosen, group) {
			chosen = append(chosen, group)
		}
	}
	return chosen, nil
}

// planInterfaces gives an instance its interfaces and, from them, its zone.
func (c *Cloud) planInterfaces(i *Instance, p params) *refusal {
	const combination = "InvalidParameterCombination"
	specs, names := p.items("NetworkInterface"), p.list("SecurityGroup")
	for _, name := range []string{"SubnetId", "SecurityGroupId", "SecurityGroup", "PrivateIpAddress", "Ipv6AddressCount", "Ipv6Address"} {
		if len(specs) > 0 && p.has(name) {
			return refuse(combination, "Network interfaces and an instance-level %s may not be specified on the same request", name)
		}
	}
	if len(names) > 0 && p.has("SubnetId") {
		return refuse(combination, "The parameter groupName cannot be used with the parameter subnet")
	}
	if len(specs) == 0 {
		specs = []params{p}
	}
	for _, spec := range specs {
		attached, refused := c.interfaceFor(i, spec, names)
		if refused := first(refused, refuseIf(len(specs) > 1 && spec.has("AssociatePublicIpAddress"), combination,
			"The associatePublicIPAddress parameter cannot be specified when launching with multiple network interfaces."),
		); refused != nil {
			return refused
		}
		attached.AttachmentID, attached.DeviceIndex, attached.CardIndex = c.newID("eni-attach"), spec.number("DeviceIndex", 0), spec.number("NetworkCardIndex", 0)
		i.Interfaces = append(i.Interfaces, attached)
	}
	if i.Primary() == nil {
		return refuse("InvalidParameterValue", "When specifying network interfaces, you must include a device at index 0.")
	}
	if i.Primary().VPC == dedicatedVPC && i.Placement.Tenancy == "default" {
		i.Placement.Tenancy = "dedicated"
	}
	zone := i.region + i.Primary().subnet().zone
	return refuseIf(cmp.Or(i.Placement.Zone, zone) != zone, "InvalidParameterValue", "The subnet is in the availability zone %s", zone).
		otherwise(func() { i.Placement.Zone = zone })
}

// interfaceFor reads an interface specification, or the same parameters from
// the top of a launch.
func (c *Cloud) interfaceFor(i *Instance, spec params, groupNames []string) (*Interface, *refusal) {
	if id := spec["NetworkInterfaceId"]; id != "" {
		existing := c.interfaces[id]
		if existing == nil || existing.owner != i.owner {
			return nil, notFound(id)
		}
		return existing, first(
			refuseIf(existing.instanceID != "", "InvalidNetworkInterface.InUse", "Interface: [%s] in use.", id),
			refuseIf(spec.flag("DeleteOnTermination", false), "InvalidParameterCombination", "An existing network interface cannot be deleted on termination at launch."),
		)
	}
	home, ok := find(subnets, func(s subnet) bool {
		return s.id == spec["SubnetId"] || !spec.has("SubnetId") && s.vpc == defaultVPC && (i.Placement.Zone == "" || i.Placement.Zone == i.region+s.zone)
	})
	if !ok {
		return nil, refuse("InvalidSubnetID.NotFound", "The subnet ID '%s' does not exist", spec["SubnetId"])
	}
	var primary, secondary []string
	if spec.has("PrivateIpAddress") {
		primary = []string{spec["PrivateIpAddress"]}
	}
	for _, item := range spec.items("PrivateIpAddresses") {
		if item.flag("Primary", false) {
			primary = append(primary, item["PrivateIpAddress"])
		} else {
			secondary = append(secondary, item["PrivateIpAddress"])
		}
	}
	namedIPv6 := append(spec.column("Ipv6Addresses", "Ipv6Address"), spec.column("Ipv6Address", "Ipv6Address")...)
	chosen, badGroup := groupsIn(home.vpc, spec.list("SecurityGroupId"), groupNames)
	primary, badPrimary := c.claim(home.ipv4, primary, max(0, 1-len(primary)))
	secondary, badSecondary := c.claim(home.ipv4, secondary, 0)
	ipv6, badIPv6 := c.claim(home.ipv6, namedIPv6, spec.number("Ipv6AddressCount", 0))
	if refused := first(badGroup, badPrimary, badSecondary, badIPv6,
		refuseIf(len(primary) > 1, "InvalidParameterValue", "Only one primary private IP address can be specified."),
		refuseIf(len(namedIPv6) > 0 && spec.has("Ipv6AddressCount"), "InvalidParameterCombination", "Specify IPv6 addresses or their count, but not both."),
	); refused != nil {
		return nil, refused
	}
	created := &Interface{
		owner: i.owner, ID: c.newID("eni"), Subnet: home.id, VPC: home.vpc, Groups: chosen, SourceDestCheck: true,
		PrivateIP: primary[0], SecondaryIPs: secondary, IPv6: ipv6,
		DeleteOnTermination: spec.flag("DeleteOnTermination", true), WantsPublicIP: spec.flag("AssociatePublicIpAddress", home.public),
	}
	if spec.get("PrimaryIpv6", "EnablePrimaryIpv6") == "true" {
		return created, created.choosePrimaryIPv6()
	}
	return created, nil
}

func (n *Interface) choosePrimaryIPv6() *refusal {
	return refuseIf(len(n.IPv6) == 0, "InvalidParameterValue", "The network interface has no IPv6 address to make primary.").
		otherwise(func() { n.PrimaryIPv6 = cmp.Or(n.PrimaryIPv6, n.IPv6[0]) })
}

func (c *Cloud) planSecondaryInterfaces(i *Instance, specs []params) *refusal {
	for _, spec := range specs {
		ips, refused := c.claim(netip.MustParsePrefix("10.99.0.0/18"), nil, spec.number("PrivateIpAddressCount", 1))
		if refused := first(refused, spec.oneOf("InterfaceType", "secondary"), spec.oneOf("DeleteOnTermination", "true"),
			refuseIf(!strings.HasPrefix(spec["SecondarySubnetId"], "ss-"), "InvalidSecondarySubnetId.NotFound", "The secondary subnet does not exist"),
		); refused != nil {
			return refused
		}
		created := &SecondaryInterface{
			ID: c.newID("si"), Subnet: spec["SecondarySubnetId"], Network: "sn-0a1b2c3d4e5f60001", Type: "secondary",
			MAC: fmt.Sprintf("02:00:00:00:%02x:%02x", c.serial/256%256, c.serial%256), Status: "in-use", SourceDestCheck: true,
			DeviceIndex: spec.number("DeviceIndex", 0), CardIndex: spec.number("NetworkCardIndex", 0), DeleteOnTermination: true,
		}
		for _, ip := range ips {
			created.Addresses = append(created.Addresses, address{IP: ip})
		}
		i.Secondary = append(i.Secondary, created)
	}
	return nil
}

func (c *Cloud) onInterface(r *request, change func(*Interface) *refusal) (any, *refusal) {
	found := c.interfaces[r.get("NetworkInterfaceId")]
	if found == nil || !found.visibleTo(r) {
		return nil, notFound(r.get("NetworkInterfaceId"))
	}
	return acknowledged, change(found)
}

func (c *Cloud) modifyInterface(r *request) (any, *refusal) {
	return c.onInterface(r, func(n *Interface) *refusal {
		asked := slices.DeleteFunc([]string{"SourceDestCheck", "SecurityGroupId", "Attachment", "AssociatePublicIpAddress", "EnablePrimaryIpv6"},
			func(name string) bool { return !r.has(name) })
		if len(asked) != 1 {
			return refuse("InvalidParameterCombination", "Exactly one attribute must be specified, but %d were.", len(asked))
		}
		switch asked[0] {
		case "SourceDestCheck":
			n.SourceDestCheck = r.flag("SourceDestCheck.Value", true)
		case "SecurityGroupId":
			chosen, refused := groupsIn(n.VPC, r.list("SecurityGroupId"), nil)
			return refused.otherwise(func() { n.Groups = chosen })
		case "Attachment":
			return refuseIf(r.get("Attachment.AttachmentId") != n.AttachmentID, "InvalidAttachmentID.NotFound", "The attachment does not exist").
				otherwise(func() { n.DeleteOnTermination = r.flag("Attachment.DeleteOnTermination", n.DeleteOnTermination) })
		case "AssociatePublicIpAddress":
			n.WantsPublicIP = r.flag("AssociatePublicIpAddress", false)
			c.Later(func() {
				if instance := c.instances[n.instanceID]; instance != nil {
					c.leasePublicIP(instance)
				}
			})
		case "EnablePrimaryIpv6":
			if r.flag("EnablePrimaryIpv6", false) {
				return n.choosePrimaryIPv6()
			}
			return refuseIf(n.PrimaryIPv6 != "", "InvalidParameterValue", "A primary IPv6 address cannot be disabled.")
		}
		return nil
	})
}

func (c *Cloud) assign(held *[]string, within netip.Prefix, named []string, count int) *refusal {
	claimed, refused := c.claim(within, named, count)
	return first(refused, refuseIf(len(claimed) == 0, "MissingParameter", "Specify addresses or their count.")).otherwise(func() {
		*held = append(*held, claimed...)
		c.reserve(claimed, true)
	})
}

func (c *Cloud) unassign(held *[]string, named []string) *refusal {
	kept := slices.DeleteFunc(slices.Clone(*held), func(ip string) bool { return slices.Contains(named, ip) })
	return refuseIf(len(named) == 0 || len(kept)+len(named) != len(*held), "InvalidParameterValue",
		"Some of the specified addresses are not assigned to the interface").otherwise(func() {
		*held = kept
		c.reserve(named, false)
	})
}

func (c *Cloud) assignPrivateIPs(r *request) (any, *refusal) {
	return c.onInterface(r, func(n *Interface) *refusal {
		return c.assign(&n.SecondaryIPs, n.subnet().ipv4, r.list("PrivateIpAddress"), r.number("SecondaryPrivateIpAddressCount", 0))
	})
}

func (c *Cloud) unassignPrivateIPs(r *request) (any, *refusal) {
	return c.onInterface(r, func(n *Interface) *refusal { return c.unassign(&n.SecondaryIPs, r.list("PrivateIpAddress")) })
}

func (c *Cloud) assignIPv6(r *request) (any, *refusal) {
	return c.onInterface(r, func(n *Interface) *refusal {
		return c.assign(&n.IPv6, n.subnet().ipv6, r.list("Ipv6Addresses"), r.number("Ipv6AddressCount", 0))
	})
}

func (c *Cloud) unassignIPv6(r *request) (any, *refusal) {
	return c.onInterface(r, func(n *Interface) *refusal {
		if slices.Contains(r.list("Ipv6Addresses"), n.PrimaryIPv6) {
			return refuse("InvalidParameterValue", "The primary IPv6 address cannot be unassigned.")
		}
		return c.unassign(&n.IPv6, r.list("Ipv6Addresses"))
	})
}
