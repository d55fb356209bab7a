package instance

import (
	"context"
	"fmt"
	"slices"

	securitygroups "github.com/IBM-Cloud/power-go-client/power/client/network_security_groups"
	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/ibm"
)

var changeSecurityGroups = t.Step("changing the network security groups", onEach(sendSecurityGroups),
	"v1.networkSecurityGroups.move_member.post", "v1.networkSecurityGroups.members.post")

func lacksItsGroup(c *comparison) bool {
	actual, wanted := engine.Values[[]string](c)
	return len(values.Without(wanted, actual)) > 0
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
