package instance

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci"
)

type vnic struct {
	SubnetID            string     `tf:"subnet_id"`
	VLANID              string     `tf:"vlan_id"`
	PrivateIP           string     `tf:"private_ip"`
	PrivateIPID         string     `tf:"private_ip_id"`
	SubnetCIDR          string     `tf:"subnet_cidr"`
	AssignPublicIP      string     `tf:"assign_public_ip"`
	AssignDNSRecord     *bool      `tf:"assign_private_dns_record"`
	AssignIPv6          bool       `tf:"assign_ipv6ip"`
	IPv6                []ipv6Pair `tf:"ipv6address_ipv6subnet_cidr_pair_details"`
	DisplayName         string     `tf:"display_name"`
	HostnameLabel       string     `tf:"hostname_label"`
	NSGIDs              []string   `tf:"nsg_ids"`
	SkipSourceDestCheck bool       `tf:"skip_source_dest_check"`
	tags
}

type ipv6Pair struct {
	Address string `tf:"ipv6address"`
	CIDR    string `tf:"ipv6subnet_cidr"`
	ID      string `tf:"ipv6id"`
}

var (
	vnicPath           = t.Path("create_vnic_details")
	vnicSubnetPath     = t.Path("create_vnic_details.subnet_id")
	vnicVLANPath       = t.Path("create_vnic_details.vlan_id")
	vnicHostnamePath   = t.Path("create_vnic_details.hostname_label")
	assignPublicIPPath = t.Path("create_vnic_details.assign_public_ip")
	dnsRecordPath      = t.Path("create_vnic_details.assign_private_dns_record")
	nsgIDsPath         = t.Path("create_vnic_details.nsg_ids")
	subnetPath         = t.Path("subnet_id")
)

var validHostname = oci.Matching(`[A-Za-z0-9][A-Za-z0-9-]{0,62}`, "must be at most 63 letters, digits and hyphens, with no hyphen first")

func vnicRows() []instanceRow {
	return t.Rows(
		t.Block("create_vnic_details", "The primary VNIC.", append(tagRows(editVNIC, editVNIC, func(i *instance) tags { return values.From(i.VNIC).tags }),
			t.String("subnet_id", "Its subnet.").Optional().Computed().ConflictsWith("vlan_id").MustExist(subnetExists).Replaces(),
			t.String("vlan_id", "Its VLAN, in place of a subnet.").Optional().Computed().MustExist(vlanExists).Replaces(),
			t.String("private_ip", "Its private address.").Optional().Computed().Valid(validAddress).Replaces(),
			launchOnly(t.String("private_ip_id", "The OCID of a reserved private address to use.")).ConflictsWith("private_ip"),
			t.String("subnet_cidr", "The block of the subnet to take the private address from.").Optional().Computed().NeverReturned().
				Valid(validCIDR).ConflictsWith("private_ip", "private_ip_id").ReplacesIf("it had a value", byValues(hadValue)).StateOnly(),
			t.String("assign_public_ip", "Whether it has a public address. `false` deletes an ephemeral one and never a reserved one. "+
				"It must be `false` in a private subnet or a VLAN.").Optional().Default("true").Valid(validTruth).SameText(sameTruth).
				Checked(noPublicIPInVLAN, "vlan_id").Protective(gainsPublicIP).Updates(readdress).HiddenUpstream(),
			t.Bool("assign_private_dns_record", "Whether it gets a DNS record. It does unless this is `false`.").Optional().NeverReturned().
				Checked(hostnameNeedsDNSRecord, "hostname_label").SameIf(isUpstreamsUnset).
				ReplacesIf("it differs from the value that the launch is known to have used", dnsRecordChanges).StateOnly(),
			launchOnly(t.Bool("assign_ipv6ip", "Whether it gets an IPv6 address.")),
			launchOnly(t.Blocks("ipv6address_ipv6subnet_cidr_pair_details", "An IPv6 address to assign.",
				launchOnly(t.String("ipv6address", "The address.")).Valid(validAddress).SameText(sameAddress),
				launchOnly(t.String("ipv6subnet_cidr", "The prefix of the subnet to take it from.")).Valid(validCIDR),
				launchOnly(t.String("ipv6id", "The OCID of a reserved address to use.")),
			)),
			t.String("display_name", "Its name in the console.").Optional().Computed().MaxLength(longestName).Updates(editVNIC),
			t.String("hostname_label", "Its host name, in any case. It is unique in the subnet. "+
				"An empty string removes a name that the last apply set, and otherwise leaves the name to OCI.").Optional().Computed().ClearedBy(engine.EmptyValue).
				Valid(validHostname).SameText(strings.EqualFold).SameIf(leavesHostnameToOCI).Updates(editVNIC),
			t.Strings("nsg_ids", "Its network security groups.").AsSet().Optional().Computed().Shared().
				ClearedBy(engine.EmptyValueOrRemoval).ConflictsWith("vlan_id").MustExist(nsgExists).Protective(hasOtherGroups).Updates(editVNIC),
			t.Bool("skip_source_dest_check", "Whether it may forward traffic of other addresses.").Optional().Computed().Updates(editVNIC),
		)...).Optional().Computed().ByFields(),

		t.String("subnet_id", "The primary VNIC's subnet.").Optional().Computed().Deprecated("Use create_vnic_details.subnet_id.").
			Checked(agreesWith("create_vnic_details.subnet_id", func(i *instance) string { return values.From(i.VNIC).SubnetID }), "create_vnic_details.subnet_id").
			MustExist(subnetExists).Replaces(),
		t.String("hostname_label", "The primary VNIC's host name, in any case.").Optional().Computed().Deprecated("Use create_vnic_details.hostname_label.").
			Checked(agreesWith("create_vnic_details.hostname_label", func(i *instance) string { return values.From(i.VNIC).HostnameLabel }), "create_vnic_details.hostname_label").
			Valid(validHostname).SameText(strings.EqualFold).ChangesWith("create_vnic_details.hostname_label").Replaces(),
		t.String("private_ip", "The primary VNIC's private address.").Computed(),
		t.String("public_ip", "The primary VNIC's public address, or empty.").Computed().ChangesWith("create_vnic_details.assign_public_ip"),
	)
}

func gainsPublicIP(c *comparison) bool {
	actual, wanted := engine.Values[string](c)
	return truth(actual) && !truth(wanted)
}

// hasOtherGroups holds for any difference: a group more or less may each let more traffic pass.
func hasOtherGroups(*comparison) bool { return true }

func hadValue(old, _ string) bool { return old != "" }

// leavesHostnameToOCI holds for a "" that follows no name of ours. Modules pass
// one for "unset", and in a subnet with DNS the launch then picks a name.
func leavesHostnameToOCI(c *comparison) bool {
	_, wanted := engine.Values[string](c)
	return wanted == "" && (c.During == engine.AfterCreate || c.During == engine.InPlan && !c.WasConfigured(vnicHostnamePath))
}

func noPublicIPInVLAN(config *configPhase) error {
	if v := config.Model.VNIC; v.VLANID != "" && truth(v.AssignPublicIP) {
		return errors.New("must be false with vlan_id")
	}
	return nil
}

func hostnameNeedsDNSRecord(config *configPhase) error {
	if v := config.Model.VNIC; v.HostnameLabel != "" && isOff(v.AssignDNSRecord) {
		return errors.New("cannot be false with hostname_label; remove one of them")
	}
	return nil
}

// dnsRecordIsUnproven holds for a stored false that we did not apply. Upstream
// stores false for an unset assign_private_dns_record too.
func dnsRecordIsUnproven(stored *bool, wasConfigured bool) bool {
	return isOff(stored) && !wasConfigured
}

func isUpstreamsUnset(c *comparison) bool {
	stored, wanted := engine.Values[*bool](c)
	return wanted == nil && dnsRecordIsUnproven(stored, c.WasConfigured(dnsRecordPath))
}

func dnsRecordChanges(_ context.Context, plan *planPhase) (bool, error) {
	stored, wanted := engine.Values[*bool](plan)
	return isOff(stored) != isOff(wanted) && !dnsRecordIsUnproven(stored, plan.WasConfigured(dnsRecordPath)), nil
}

func (i *instance) vnicForLaunch() *core.CreateVnicDetails {
	v := values.From(i.VNIC)
	details := &core.CreateVnicDetails{
		SubnetId: values.IfSet(cmp.Or(v.SubnetID, i.SubnetID)), VlanId: values.IfSet(v.VLANID),
		HostnameLabel: values.IfSet(cmp.Or(v.HostnameLabel, i.HostnameLabel)), DisplayName: values.IfSet(v.DisplayName),
		PrivateIp: values.IfSet(v.PrivateIP), PrivateIpId: values.IfSet(v.PrivateIPID), SubnetCidr: values.IfSet(v.SubnetCIDR),
		AssignPrivateDnsRecord: v.AssignDNSRecord, AssignIpv6Ip: values.IfSet(v.AssignIPv6),
		NsgIds: v.NSGIDs, SkipSourceDestCheck: values.IfSet(v.SkipSourceDestCheck),
		DefinedTags: nest(v.DefinedTags), FreeformTags: v.FreeformTags, SecurityAttributes: nest(v.SecurityAttributes),
	}
	if i.VNIC != nil {
		details.AssignPublicIp = new(truth(v.AssignPublicIP))
	} else if details.SubnetId == nil && details.HostnameLabel == nil {
		return nil // An instance configuration supplies the VNIC.
	}
	for _, pair := range v.IPv6 {
		details.Ipv6AddressIpv6SubnetCidrPairDetails = append(details.Ipv6AddressIpv6SubnetCidrPairDetails, core.Ipv6AddressIpv6SubnetCidrPairDetails{
			Ipv6Address: values.IfSet(pair.Address), Ipv6SubnetCidr: values.IfSet(pair.CIDR), Ipv6Id: values.IfSet(pair.ID),
		})
	}
	return details
}

func vnicOf(live core.Vnic, stored vnic) *vnic {
	return &vnic{
		SubnetID: values.From(live.SubnetId), VLANID: values.From(live.VlanId), PrivateIP: values.From(live.PrivateIp),
		DisplayName: values.From(live.DisplayName), HostnameLabel: values.From(live.HostnameLabel),
		NSGIDs: live.NsgIds, SkipSourceDestCheck: values.From(live.SkipSourceDestCheck),
		tags: tagsOf(live.DefinedTags, live.FreeformTags, live.SecurityAttributes, stored.tags),
	}
}

func sendVNIC(ctx context.Context, update *updatePhase) error {
	c, old, wanted := update.Client, values.From(update.Old.VNIC), values.From(update.New.VNIC)
	return oci.RetryIfModified(ctx, func(ctx context.Context) error {
		live, err := findVNIC(ctx, c, update.New.CompartmentID, update.Old.ID)
		if err != nil {
			return err
		}
		details := core.UpdateVnicDetails{
			DisplayName: values.IfChanged(old.DisplayName, wanted.DisplayName), HostnameLabel: values.IfChanged(old.HostnameLabel, wanted.HostnameLabel),
			SkipSourceDestCheck: values.IfChanged(old.SkipSourceDestCheck, wanted.SkipSourceDestCheck),
			DefinedTags:         mergedNested(old.DefinedTags, wanted.DefinedTags, live.DefinedTags),
			FreeformTags:        oci.MergedMap(old.FreeformTags, wanted.FreeformTags, live.FreeformTags),
			SecurityAttributes:  mergedNested(old.SecurityAttributes, wanted.SecurityAttributes, live.SecurityAttributes),
		}
		if update.Changed(nsgIDsPath) {
			if live.NsgIds == nil {
				live.NsgIds = old.NSGIDs
			}
			details.NsgIds = oci.MergedList(old.NSGIDs, wanted.NSGIDs, live.NsgIds, strings.ToLower)
		}
		_, err = c.UpdateVNIC(ctx, core.UpdateVnicRequest{VnicId: live.Id, UpdateVnicDetails: details, IfMatch: live.Etag})
		return err
	})
}
