package ocisim

import (
	"cmp"
	"fmt"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

const (
	ephemeral = "EPHEMERAL"
	reserved  = "RESERVED"
)

var hostnameLabel = regexp.MustCompile(`^[a-z][a-z0-9-]{0,62}$`)

// VNIC is a network interface.
type VNIC struct {
	ID                  string    `json:"id"`
	State               string    `json:"lifecycleState"`
	AvailabilityDomain  string    `json:"availabilityDomain"`
	CompartmentID       string    `json:"compartmentId"`
	DisplayName         string    `json:"displayName"`
	IsPrimary           bool      `json:"isPrimary"`
	SubnetID            string    `json:"subnetId,omitempty"`
	VLANID              string    `json:"vlanId,omitempty"`
	HostnameLabel       string    `json:"hostnameLabel,omitempty"`
	PrivateIP           string    `json:"privateIp,omitempty"`
	PublicIP            string    `json:"publicIp,omitempty"`
	NSGIDs              []string  `json:"nsgIds"`
	SkipSourceDestCheck bool      `json:"skipSourceDestCheck"`
	TimeCreated         time.Time `json:"timeCreated"`
	Tags

	instanceID string
}

// PublicIP is a public address.
type PublicIP struct {
	ID          string `json:"id"`
	State       string `json:"lifecycleState"`
	Lifetime    string `json:"lifetime"`
	Address     string `json:"ipAddress"`
	PrivateIPID string `json:"privateIpId,omitempty"`
}

type vnicDetails struct {
	VNIC
	AssignPublicIP, AssignPrivateDNSRecord *bool
	SubnetCIDR, PrivateIPID                *string
}

func (v *VNIC) privateIPID() string { return strings.Replace(v.ID, "vnic", "privateip", 1) }

func (v *VNIC) allowsPublicIP() bool {
	return v.SubnetID != "" && !strings.Contains(v.SubnetID, "private")
}

func (c *Cloud) vnicWithPrivateIP(id string) *VNIC {
	return c.vnics[strings.Replace(id, "privateip", "vnic", 1)]
}

func (c *Cloud) primaryVNICFor(instance *Instance, launch *launchDetails) (*VNIC, *refusal) {
	sent := &launch.CreateVnicDetails
	vnic := &sent.VNIC
	vnic.ID, vnic.State, vnic.IsPrimary, vnic.instanceID = c.newID("vnic"), available, true, instance.ID
	vnic.AvailabilityDomain, vnic.CompartmentID, vnic.TimeCreated = instance.AvailabilityDomain, instance.CompartmentID, instance.TimeCreated
	vnic.SubnetID = cmp.Or(vnic.SubnetID, launch.SubnetID)
	vnic.HostnameLabel = strings.ToLower(cmp.Or(vnic.HostnameLabel, launch.HostnameLabel))
	if vnic.HostnameLabel == "" && strings.Contains(vnic.SubnetID, "dns") && (sent.AssignPrivateDNSRecord == nil || *sent.AssignPrivateDNSRecord) {
		vnic.HostnameLabel = fmt.Sprintf("host-%d", c.serial)
	}
	vnic.DisplayName = cmp.Or(vnic.DisplayName, instance.DisplayName)
	vnic.NSGIDs, vnic.Tags = append([]string{}, vnic.NSGIDs...), newTags(vnic.Tags, vnic.TimeCreated)

	refused := cmp.Or(
		unless(launch.SubnetID == "" || launch.SubnetID == vnic.SubnetID, invalid("subnetId and createVnicDetails.subnetId differ")),
		unless(launch.HostnameLabel == "" || strings.EqualFold(launch.HostnameLabel, vnic.HostnameLabel), invalid("The two hostname labels differ")),
		unless((vnic.SubnetID == "") != (vnic.VLANID == ""), invalid("Give either subnetId or vlanId")),
		unless(exists("subnet", vnic.SubnetID) || exists("vlan", vnic.VLANID), notFound),
		unless(sent.AssignPublicIP == nil || !*sent.AssignPublicIP || vnic.allowsPublicIP(), invalid("Public IP addresses are prohibited in this network")),
		unless(sent.AssignPrivateDNSRecord == nil || *sent.AssignPrivateDNSRecord || vnic.HostnameLabel == "", invalid("hostnameLabel needs assignPrivateDnsRecord")),
		unless(vnic.PrivateIP == "" || sent.SubnetCIDR == nil && sent.PrivateIPID == nil, invalid("Give only one of privateIp, privateIpId and subnetCidr")),
		reference("privateip", sent.PrivateIPID),
	)
	if vnic.PrivateIP == "" && vnic.SubnetID != "" {
		cidr := "10.0.0.0/16"
		set(&cidr, sent.SubnetCIDR)
		prefix, err := netip.ParsePrefix(cidr)
		if err != nil {
			return nil, invalid("subnetCidr is not a CIDR block")
		}
		vnic.PrivateIP = c.freeAddress(vnic.SubnetID, prefix)
	}
	return vnic, cmp.Or(refused, c.checkVNIC(vnic))
}

func (c *Cloud) freeAddress(subnet string, prefix netip.Prefix) string {
	used := map[string]bool{}
	for _, vnic := range c.vnics {
		used[vnic.PrivateIP] = used[vnic.PrivateIP] || vnic.SubnetID == subnet
	}
	address := prefix.Addr().Next().Next()
	for used[address.String()] {
		address = address.Next()
	}
	return address.String()
}

func (c *Cloud) checkVNIC(vnic *VNIC) *refusal {
	for _, other := range c.vnics {
		if other.ID == vnic.ID || other.SubnetID != vnic.SubnetID || vnic.SubnetID == "" {
			continue
		}
		if other.PrivateIP == vnic.PrivateIP || vnic.HostnameLabel != "" && other.HostnameLabel == vnic.HostnameLabel {
			return invalid("The address or hostname is already used in subnet %s", vnic.SubnetID)
		}
	}
	return cmp.Or(
		unless(vnic.DisplayName != "", invalid("displayName size must be between 1 and 255")),
		unless(vnic.HostnameLabel == "" || hostnameLabel.MatchString(vnic.HostnameLabel), invalid("hostnameLabel is not a valid host name")),
		unless(vnic.VLANID == "" || len(vnic.NSGIDs) == 0 && vnic.HostnameLabel == "", invalid("A VNIC in a VLAN takes no nsgIds or hostnameLabel")),
		unless(!slices.ContainsFunc(vnic.NSGIDs, func(id string) bool { return !exists("networksecuritygroup", id) }), notFound),
		vnic.check(),
	)
}

// AttachUnreadableVNIC gives an instance a secondary VNIC that the user may not read.
func (c *Cloud) AttachUnreadableVNIC(id string) {
	c.Do(func() { c.instances[id].vnics = append(c.instances[id].vnics, &VNIC{ID: c.newID("vnic")}) })
}

func (c *Cloud) listVNICAttachments(in call) (sim.Response, *refusal) {
	var rows []attachment
	for _, instance := range c.instancesIn(in) {
		for _, vnic := range slices.Backward(instance.vnics) {
			row := instance.attachment(vnic.ID)
			if row.State != "ATTACHING" {
				row.VNICID = vnic.ID
			}
			rows = append(rows, row)
		}
	}
	return compartmentPage(in, rows)
}

func (*Cloud) getSubnet(in call) (sim.Response, *refusal) {
	inside := VNIC{SubnetID: in.ids[0]}
	return answer(map[string]any{"id": inside.SubnetID, "lifecycleState": available, "prohibitPublicIpOnVnic": !inside.allowsPublicIP()}),
		unless(exists("subnet", inside.SubnetID), notFound)
}

func (c *Cloud) getVNIC(in call) (sim.Response, *refusal) { return get(c.vnics, in) }

func (c *Cloud) updateVNIC(in call) (sim.Response, *refusal) {
	var details struct {
		Tags
		DisplayName, HostnameLabel *string
		NSGIDs                     *[]string
		SkipSourceDestCheck        *bool
	}
	vnic := c.vnics[in.ids[0]]
	if refused := cmp.Or(unless(vnic != nil, notFound), in.decode(&details), in.matches(vnic)); refused != nil {
		return refuse(refused)
	}
	next := *vnic
	next.update(details.Tags)
	set(&next.DisplayName, details.DisplayName)
	set(&next.HostnameLabel, details.HostnameLabel)
	set(&next.NSGIDs, details.NSGIDs)
	set(&next.SkipSourceDestCheck, details.SkipSourceDestCheck)
	next.HostnameLabel = strings.ToLower(next.HostnameLabel)
	if refused := c.checkVNIC(&next); refused != nil {
		return refuse(refused)
	}
	*vnic = next
	return answer(vnic), nil
}

func (c *Cloud) listPrivateIPs(in call) (sim.Response, *refusal) {
	vnic := c.vnics[in.query("vnicId")]
	if vnic == nil {
		return refuse(notFound)
	}
	if vnic.SubnetID == "" {
		return page[any](in, nil)
	}
	return page(in, []map[string]any{{
		"id": vnic.privateIPID(), "ipAddress": vnic.PrivateIP, "isPrimary": true, "vnicId": vnic.ID, "compartmentId": vnic.CompartmentID,
	}})
}

func (c *Cloud) publicIPOf(vnic *VNIC) *PublicIP {
	for _, address := range c.publicIPs {
		if address.PrivateIPID == vnic.privateIPID() {
			return address
		}
	}
	return nil
}

func (c *Cloud) assign(vnic *VNIC, lifetime string) *PublicIP {
	address := &PublicIP{ID: c.newID("publicip"), State: "ASSIGNING", Lifetime: lifetime, PrivateIPID: vnic.privateIPID()}
	address.Address = fmt.Sprintf("198.18.%d.%d", c.serial/250%250, c.serial%250+1)
	c.publicIPs[address.ID] = address
	return address
}

func (p *PublicIP) arrive(vnic *VNIC) { p.State, vnic.PublicIP = "ASSIGNED", p.Address }

// unassign takes a VNIC's public address away. A reserved one lives on.
func (c *Cloud) unassign(vnic *VNIC) {
	if address := c.publicIPOf(vnic); address != nil {
		address.State, address.PrivateIPID, vnic.PublicIP = available, "", ""
		if address.Lifetime == ephemeral {
			delete(c.publicIPs, address.ID)
		}
	}
}

// RemovePublicIP takes an instance's public address away, from outside.
func (c *Cloud) RemovePublicIP(id string) {
	c.Do(func() { c.unassign(c.instances[id].vnics[0]) })
}

// AttachReservedIP gives an instance a reserved public address in place of any other.
func (c *Cloud) AttachReservedIP(id string) {
	c.RemovePublicIP(id)
	c.Do(func() { c.assign(c.instances[id].vnics[0], reserved).arrive(c.instances[id].vnics[0]) })
}

func (c *Cloud) createPublicIP(in call) (sim.Response, *refusal) {
	var details struct{ CompartmentID, Lifetime, PrivateIPID string }
	refused := in.decode(&details)
	vnic := c.vnicWithPrivateIP(details.PrivateIPID)
	if refused != nil || vnic == nil {
		return refuse(cmp.Or(refused, notFound))
	}
	if refused = cmp.Or(
		oneOf("lifetime", &details.Lifetime, ephemeral, reserved),
		unless(details.Lifetime == reserved || details.CompartmentID == vnic.CompartmentID, invalid("An ephemeral address belongs in its private IP's compartment")),
		unless(vnic.allowsPublicIP(), invalid("Public IP addresses are prohibited in this network")),
		unless(c.publicIPOf(vnic) == nil, conflict("The private IP already has a public IP")),
	); refused != nil {
		return refuse(refused)
	}
	address := c.assign(vnic, details.Lifetime)
	c.Later(func() { address.arrive(vnic) })
	return answer(address), nil
}

func (c *Cloud) getPublicIP(in call) (sim.Response, *refusal) { return get(c.publicIPs, in) }

func (c *Cloud) findPublicIP(in call) (sim.Response, *refusal) {
	var details struct{ IPAddress string }
	refused := in.decode(&details)
	for _, address := range c.publicIPs {
		if address.Address == details.IPAddress {
			return answer(address), nil
		}
	}
	return refuse(cmp.Or(refused, notFound))
}

func (c *Cloud) deletePublicIP(in call) (sim.Response, *refusal) {
	address := c.publicIPs[in.ids[0]]
	if address == nil {
		return refuse(notFound)
	}
	address.State = terminating
	c.Later(func() {
		if vnic := c.vnicWithPrivateIP(address.PrivateIPID); vnic != nil {
			c.unassign(vnic)
		}
		delete(c.publicIPs, address.ID)
	})
	return empty(http.StatusNoContent), nil
}
