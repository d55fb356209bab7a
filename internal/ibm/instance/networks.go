package instance

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	securitygroups "github.com/IBM-Cloud/power-go-client/power/client/network_security_groups"
	instances "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_p_vm_instances"
	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/ibm"
)

var (
	changeNetworks = t.Step("changing the networks", onEach(sendNetworks),
		"pcloud.pvminstances.networks.post", "pcloud.pvminstances.networks.delete")
	changeSecurityGroups = t.Step("changing the network security groups", onEach(sendSecurityGroups),
		"v1.networkSecurityGroups.move_member.post", "v1.networkSecurityGroups.members.post")
)

type nic = models.PVMInstanceNetwork

func describeNetworks(reported []*nic) (blocks []network) {
	for _, n := range reported {
		blocks = append(blocks, network{
			Network: n.NetworkID, NetworkName: n.NetworkName, InterfaceID: n.NetworkInterfaceID, MAC: n.MacAddress, Type: n.Type,
			Address: cmp.Or(n.IPAddress, n.IP), ExternalAddress: n.ExternalIP,
			SecurityGroups: n.NetworkSecurityGroupIDs, SecurityGroupURLs: n.NetworkSecurityGroupsHref,
		})
	}
	return blocks
}

func (n network) request() *models.PVMInstanceAddNetwork {
	return &models.PVMInstanceAddNetwork{NetworkID: &n.Network, IPAddress: n.Address, NetworkSecurityGroupIDs: n.SecurityGroups}
}

// isNew tells a block that the plan adds, whose MAC is still unknown.
func (n network) isNew() bool { return n.MAC == "" }

// interfaces pairs each block with one of the server's interfaces, or with nil.
// A block that names none takes any that is left on its network: one that an
// interrupted apply added must not be added again. The blocks describe the
// first replicant, so for the others only the network counts.
func (s *server) interfaces(old *model, blocks []network) []*nic {
	paired := make([]*nic, len(blocks))
	for _, pairs := range []func(network, *nic) bool{
		func(block network, n *nic) bool { return block.MAC != "" && block.MAC == n.MacAddress },
		func(block network, n *nic) bool { return block.Address != "" && block.Address == n.IPAddress },
		func(block network, _ *nic) bool {
			return block.isNew() && block.Address == "" || s.id != old.InstanceID
		},
	} {
		for i, block := range blocks {
			paired[i] = cmp.Or(paired[i], find(s.live.Networks, func(n *nic) bool {
				onNetwork := block.Network == n.NetworkID || block.Network == n.NetworkName
				return onNetwork && pairs(block, n) && !slices.Contains(paired, n)
			}))
		}
	}
	return paired
}

// sendNetworks adds before it removes, as the last interface cannot be removed.
func sendNetworks(ctx context.Context, update *update, s *server) error {
	blocks := slices.DeleteFunc(slices.Clone(update.Old.Networks), network.isNew)
	before := s.interfaces(update.Old, blocks)

	for _, block := range update.New.Networks {
		if block.isNew() {
			blocks = append(blocks, block)
			if err := s.plug(ctx, update, blocks); err != nil {
				return err
			}
		}
	}
	for i, n := range before {
		if n != nil && !slices.ContainsFunc(update.New.Networks, func(kept network) bool { return kept.MAC == blocks[i].MAC }) {
			if err := s.unplug(ctx, n); err != nil {
				return err
			}
		}
	}
	return nil
}

// plug makes sure that the last of the blocks has an interface.
func (s *server) plug(ctx context.Context, update *update, blocks []network) error {
	last := len(blocks) - 1
	if existing := s.interfaces(update.Old, blocks)[last]; existing != nil {
		update.Warn("an existing interface is now managed", fmt.Sprintf("Interface %s of instance %s fits a new pi_network block, so none was added. "+
			"Removing the block will remove that interface.", existing.MacAddress, s.id))
	}
	return s.ensure(ctx, "an interface on network "+blocks[last].Network, func() (bool, error) { return s.interfaces(update.Old, blocks)[last] != nil, nil }, func() error {
		_, err := s.Instances.PcloudPvminstancesNetworksPost(&instances.PcloudPvminstancesNetworksPostParams{
			Context: ctx, PvmInstanceID: s.id, Body: blocks[last].request(),
		}, nil)
		return err
	})
}

func (s *server) findInterface(mac string) *nic {
	return find(s.live.Networks, func(n *nic) bool { return n.MacAddress == mac })
}

func (s *server) unplug(ctx context.Context, n *nic) error {
	return s.ensure(ctx, "the removal of interface "+n.MacAddress, func() (bool, error) { return s.findInterface(n.MacAddress) == nil, nil }, func() error {
		_, err := s.Instances.PcloudPvminstancesNetworksDelete(&instances.PcloudPvminstancesNetworksDeleteParams{
			Context: ctx, PvmInstanceID: s.id, NetworkID: n.NetworkID, Body: &models.PVMInstanceRemoveNetwork{MacAddress: n.MacAddress},
		}, nil)
		return err
	})
}

func sendSecurityGroups(ctx context.Context, update *update, s *server) error {
	for i, n := range s.interfaces(update.Old, update.New.Networks) {
		block := update.New.Networks[i]
		unchanged := slices.ContainsFunc(update.Old.Networks, func(old network) bool {
			return old.MAC == block.MAC && slices.Equal(old.SecurityGroups, block.SecurityGroups)
		})
		if n == nil || unchanged || len(block.SecurityGroups) == 0 {
			continue
		}
		if err := s.regroup(ctx, n, block.SecurityGroups[0]); err != nil {
			return err
		}
	}
	return nil
}

func (s *server) regroup(ctx context.Context, n *nic, wanted string) error {
	var current []string
	return s.ensure(ctx, "the security group of interface "+n.MacAddress, func() (bool, error) {
		current = values.From(s.findInterface(n.MacAddress)).NetworkSecurityGroupIDs
		return slices.Contains(current, wanted), nil
	}, func() error {
		if len(current) > 0 {
			return s.moveMember(ctx, n.NetworkInterfaceID, current[0], wanted)
		}
		_, err := s.SecurityGroups.V1NetworkSecurityGroupsMembersPost(&securitygroups.V1NetworkSecurityGroupsMembersPostParams{
			Context: ctx, NetworkSecurityGroupID: wanted,
			Body: &models.NetworkSecurityGroupAddMember{Target: &n.NetworkInterfaceID, Type: new("network-interface")},
		}, nil)
		return err
	})
}

// moveMember never leaves the interface without a group.
func (s *server) moveMember(ctx context.Context, interfaceID, from, to string) error {
	group, err := s.SecurityGroups.V1NetworkSecurityGroupsIDGet(&securitygroups.V1NetworkSecurityGroupsIDGetParams{Context: ctx, NetworkSecurityGroupID: from}, nil)
	if err != nil {
		return err
	}
	member := find(ibm.WithoutNil(values.From(group.Payload).Members), func(m *models.NetworkSecurityGroupMember) bool { return values.From(m.Target) == interfaceID })
	if member == nil {
		return fmt.Errorf("network security group %s does not list interface %s", from, interfaceID)
	}
	_, err = s.SecurityGroups.V1NetworkSecurityGroupsMoveMemberPost(&securitygroups.V1NetworkSecurityGroupsMoveMemberPostParams{
		Context: ctx, NetworkSecurityGroupID: from, Body: &models.NetworkSecurityGroupMoveMember{MemberID: member.ID, NetworkSecurityGroupID: &to},
	}, nil)
	return err
}
