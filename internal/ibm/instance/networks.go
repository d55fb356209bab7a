package instance

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	instances "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_p_vm_instances"
	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

var changeNetworks = t.Step("changing the networks", onEach(sendNetworks),
	"pcloud.pvminstances.networks.post", "pcloud.pvminstances.networks.delete").
	DisruptsIf("removes a network interface", "a block is removed, or gets another network or address", func(c change) bool { return len(removedInterfaces(c.Old, c.New)) > 0 })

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

var (
	networksPath       = t.Path("pi_network")
	securityGroupsPath = t.Path("pi_network.network_security_group_ids")
)

// describeInterfaces fills the gaps in an answer from the state. A block that no
// longer matched its interface would be given a second one.
func describeInterfaces(reported []*nic, stored []network) []network {
	blocks := describeNetworks(reported)
	for i, n := range blocks {
		known, _ := lists.Find(stored, func(block network) bool {
			return !block.isNew() && (block.MAC == n.MAC || n.MAC == "" && block.Address == n.Address)
		})
		blocks[i].MAC, blocks[i].Address = cmp.Or(n.MAC, known.MAC), cmp.Or(n.Address, known.Address)
		blocks[i].Network, blocks[i].NetworkName = cmp.Or(n.Network, known.Network), cmp.Or(n.NetworkName, known.NetworkName)
	}
	return blocks
}

// noteUntoldInterfaces is for answers that cannot be true: every instance has an
// interface, and a new one must not be tainted for a group that is left out.
func (s *server) noteUntoldInterfaces(read *read) {
	if len(s.live.Networks) == 0 {
		read.NotReported(nil, networksPath)
	}
	for i, n := range s.interfaces(read.Stored, read.Stored.Networks) {
		if read.During == engine.AfterCreate && n != nil && n.NetworkSecurityGroupIDs == nil && len(read.Stored.Networks[i].SecurityGroups) > 0 {
			read.NotReported(nil, securityGroupsPath)
		}
	}
}

func removedInterfaces(old, updated *model) []network {
	return slices.DeleteFunc(slices.Clone(old.Networks), func(block network) bool {
		return block.isNew() || slices.ContainsFunc(updated.Networks, func(kept network) bool { return kept.MAC == block.MAC })
	})
}

// warnOfRemovedInterfaces names them, as Terraform's listing pairs the blocks by position.
func warnOfRemovedInterfaces(plan *plan) {
	verb := "removes"
	if plan.Unknown(networksPath) {
		verb = "may remove"
	}
	for _, block := range removedInterfaces(plan.Old, plan.New) {
		plan.Warn(fmt.Sprintf("the update %s the interface with MAC address %s", verb, block.MAC),
			"Its connections end, and the guest does not configure a new interface by itself. A new one on the same network "+
				"gets its network security group, unless the block names another. One on another network gets the default group.")
	}
}

func (n network) request() *models.PVMInstanceAddNetwork {
	return &models.PVMInstanceAddNetwork{NetworkID: &n.Network, IPAddress: n.Address, NetworkSecurityGroupIDs: n.SecurityGroups}
}

// isNew tells a block that the plan adds, whose MAC is still unknown.
func (n network) isNew() bool { return n.MAC == "" }

func (n network) isOnNetworkOf(live *nic) bool {
	return n.Network == live.NetworkID || n.Network == live.NetworkName
}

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
				return block.isOnNetworkOf(n) && pairs(block, n) && !slices.Contains(paired, n)
			}))
		}
	}
	return paired
}

// sendNetworks adds before it removes, as the last interface cannot be removed.
func sendNetworks(ctx context.Context, update *update, s *server) error {
	blocks := slices.DeleteFunc(slices.Clone(update.Old.Networks), network.isNew)
	before := s.interfaces(update.Old, blocks)

	var leaving []*nic
	for i, n := range before {
		if n != nil && !slices.ContainsFunc(update.New.Networks, func(kept network) bool { return kept.MAC == blocks[i].MAC }) {
			leaving = append(leaving, n)
		}
	}

	heirless := slices.Clone(leaving)
	for _, block := range update.New.Networks {
		if !block.isNew() {
			continue
		}
		// A new address must not move the machine to the default group.
		if i := slices.IndexFunc(heirless, block.isOnNetworkOf); i >= 0 && len(block.SecurityGroups) == 0 {
			block.SecurityGroups = heirless[i].NetworkSecurityGroupIDs
			heirless = slices.Delete(heirless, i, i+1)
		}
		blocks = append(blocks, block)
		if err := s.plug(ctx, update, blocks); err != nil {
			return err
		}
	}
	for _, n := range leaving {
		if err := s.unplug(ctx, n); err != nil {
			return err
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
	return s.ensure(ctx, "a new interface", func() (bool, error) { return s.interfaces(update.Old, blocks)[last] != nil, nil }, func() error {
		return claim{interfaces: blocks[last:]}.whenFree(ctx, s.Workspace, func() error {
			_, err := s.Instances.PcloudPvminstancesNetworksPost(&instances.PcloudPvminstancesNetworksPostParams{
				Context: ctx, PvmInstanceID: s.id, Body: blocks[last].request(),
			}, nil)
			return err
		})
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
