package instance

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

// reportAddresses is the part of a read that a create saves at once.
func (m *model) reportAddresses(live *aws.Instance) {
	primary := live.Primary()
	m.Subnet, m.PrivateIP, m.PrivateDNS = values.From(live.SubnetId), values.From(live.PrivateIpAddress), values.From(live.PrivateDnsName)
	m.PublicIP, m.PublicDNS, m.PrimaryInterfaceID = values.From(live.PublicIpAddress), values.From(live.PublicDnsName), values.From(primary.NetworkInterfaceId)
	m.GroupIDs = lists.Map(primary.Groups, func(group types.GroupIdentifier) string { return values.From(group.GroupId) })
}

func (m *model) reportNetwork(read *readPhase, live *aws.Instance, missing *gaps) {
	primary := live.Primary()
	m.reportAddresses(live)
	m.SecondaryIPs, m.IPv6, m.SourceDestCheck = secondaryIPs(primary), ipv6Addresses(primary), values.From(primary.SourceDestCheck)
	m.IPv6Count = new(int32(len(m.IPv6)))
	m.PrimaryIPv6 = slices.ContainsFunc(primary.Ipv6Addresses, isPrimaryIPv6)
	missing.omitted(primary.SourceDestCheck == nil, sourceDestCheckPath)
	// An interface always has a group.
	missing.omitted(len(m.GroupIDs) == 0 || slices.Contains(m.GroupIDs, ""), groupIDsPath, groupsPath)
	// A masked address is a better guess than none, but worse than the stored value.
	if m.WantsPublicIP = new(m.PublicIP != ""); read.Stored.WantsPublicIP != nil && masksPublicIP(live) {
		m.WantsPublicIP = read.Stored.WantsPublicIP
	}
	if followsWrite(read) && !masksPublicIP(live) {
		read.Remember(publicIPIsSure, "true")
	}
	m.PrimaryInterface = &primaryInterface{m.PrimaryInterfaceID, values.From(values.From(primary.Attachment).DeleteOnTermination)}
	// An import lists them unless the launch made the only one.
	if read.During != engine.InImport || len(live.NetworkInterfaces) > 1 || !m.PrimaryInterface.DeleteOnTermination {
		m.Interfaces = lists.Map(live.NetworkInterfaces, func(n types.InstanceNetworkInterface) networkInterface {
			at := values.From(n.Attachment)
			id := values.From(n.NetworkInterfaceId)
			old, _ := lists.Find(read.Stored.Interfaces, func(old networkInterface) bool { return old.ID == id })
			return networkInterface{
				id, reportedOr(at.DeviceIndex, old.DeviceIndex), reportedOr(at.NetworkCardIndex, old.CardIndex), reportedOr(at.DeleteOnTermination, old.DeleteOnTermination),
			}
		})
	}
	m.Secondary = lists.Map(live.SecondaryInterfaces, func(n types.InstanceSecondaryInterface) secondaryInterface {
		at := values.From(n.Attachment)
		old, _ := lists.Find(read.Stored.Secondary, func(old secondaryInterface) bool { return old.ID == values.From(n.SecondaryInterfaceId) })
		return secondaryInterface{
			ID: values.From(n.SecondaryInterfaceId), Subnet: values.From(n.SecondarySubnetId), Network: values.From(n.SecondaryNetworkId), Type: string(n.InterfaceType),
			DeviceIndex: reportedOr(at.DeviceIndex, old.DeviceIndex), CardIndex: reportedOr(at.NetworkCardIndex, old.CardIndex), DeleteOnTermination: values.From(at.DeleteOnTermination),
			AddressCount: int32(len(n.PrivateIpAddresses)),
			Addresses: lists.Map(n.PrivateIpAddresses, func(a types.InstanceSecondaryInterfacePrivateIpAddress) string {
				return values.From(a.PrivateIpAddress)
			}),
			MAC: values.From(n.MacAddress), SourceDestCheck: values.From(n.SourceDestCheck), Status: string(n.Status),
		}
	})
}

// readGroups fills security_groups where it is in use, or in a default VPC as
// upstream does. An instance never leaves its VPC, so a refresh need not ask.
func readGroups(ctx context.Context, read *readPhase, live *aws.Instance) ([]string, error) {
	if len(read.Stored.Groups) == 0 {
		if read.During == engine.InRefresh || read.During == engine.BeforeWrite {
			return nil, nil
		}
		if vpc, err := read.Client.DefaultVPC(ctx); err != nil || vpc != values.From(live.VpcId) {
			return nil, err
		}
	}
	return groupsAsIn(live.Primary().Groups, read.Stored.Groups), nil
}
