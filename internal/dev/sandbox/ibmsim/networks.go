package ibmsim

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/IBM-Cloud/power-go-client/power/models"
)

// A security group's member id is the interface's id after this prefix.
const memberPrefix = "member-"

// PlugInterface adds an interface from outside, as another resource would.
func (c *Cloud) PlugInterface(id, network string) {
	c.Do(func() { c.instances[id].plug(c.newInterface(&models.PVMInstanceAddNetwork{NetworkID: &network})) })
}

func findNetwork(idOrName string) (network, bool) {
	return find(networks, func(n network) bool { return n.id == idOrName || n.name == idOrName })
}

func (c *Cloud) findInterface(matches func(*models.PVMInstanceNetwork) bool) *models.PVMInstanceNetwork {
	for _, instance := range c.instances {
		if nic, found := find(instance.Networks, matches); found {
			return nic
		}
	}
	return nil
}

func (c *Cloud) checkLaunchNetworks(wanted []*models.PVMInstanceAddNetwork, many bool) error {
	if len(wanted) == 0 {
		return errors.New("at least one network is required")
	}
	for _, nic := range wanted {
		if many && nic.IPAddress != "" {
			return errors.New("replicants cannot share an IP address")
		}
		if err := c.checkInterface(nic); err != nil {
			return err
		}
	}
	return nil
}

func (c *Cloud) checkInterface(wanted *models.PVMInstanceAddNetwork) error {
	on, exists := findNetwork(*wanted.NetworkID)
	address, groups := wanted.IPAddress, wanted.NetworkSecurityGroupIDs
	switch {
	case !exists:
		return fmt.Errorf("network %s does not exist", *wanted.NetworkID)
	case len(groups) > 1:
		return errors.New("an interface takes one network security group")
	case len(groups) == 1 && !slices.Contains(securityGroups, groups[0]):
		return fmt.Errorf("network security group %s does not exist", groups[0])
	case address == "":
		return nil
	case !strings.HasPrefix(address, on.prefix+"."):
		return fmt.Errorf("address %s is not in network %s", address, on.name)
	case c.findInterface(func(nic *models.PVMInstanceNetwork) bool { return nic.IPAddress == address }) != nil:
		return fmt.Errorf("address %s is already allocated", address)
	}
	return nil
}

func (c *Cloud) newInterface(wanted *models.PVMInstanceAddNetwork) *models.PVMInstanceNetwork {
	on, _ := findNetwork(*wanted.NetworkID)
	nic := &models.PVMInstanceNetwork{
		NetworkInterfaceID: c.newID(),
		NetworkID:          on.id,
		NetworkName:        on.name,
		IPAddress:          wanted.IPAddress,
		Type:               "fixed",
	}
	high, low := c.counter/250, c.counter%250+1
	nic.MacAddress = fmt.Sprintf("fa:16:3e:01:%02x:%02x", high%256, low)
	if nic.IPAddress == "" {
		nic.IPAddress = fmt.Sprintf("%s.%d.%d", on.prefix, 16+high%240, low)
	}
	if on.public {
		nic.ExternalIP = fmt.Sprintf("203.0.113.%d", low)
	}
	setSecurityGroups(nic, wanted.NetworkSecurityGroupIDs...)
	return nic
}

// plug keeps the interfaces in an order of the API's own, not the request's.
func (i *Instance) plug(nic *models.PVMInstanceNetwork) {
	i.Networks = append(i.Networks, nic)
	slices.SortStableFunc(i.Networks, func(a, b *models.PVMInstanceNetwork) int { return strings.Compare(a.NetworkName, b.NetworkName) })
}

func (c *Cloud) addNetwork(r *request, body *models.PVMInstanceAddNetwork) answer {
	if err := c.checkInterface(body); err != nil {
		return badRequest(err)
	}
	nic := c.newInterface(body)
	c.work(r.instance, func() { r.instance.plug(nic) })
	return reply(http.StatusCreated, nic)
}

// removeNetwork takes every interface on the network unless a MAC picks one.
func (c *Cloud) removeNetwork(r *request, body *models.PVMInstanceRemoveNetwork) answer {
	kept := slices.DeleteFunc(slices.Clone(r.instance.Networks), func(nic *models.PVMInstanceNetwork) bool {
		return nic.NetworkID == r.PathValue("network") && (body.MacAddress == "" || nic.MacAddress == body.MacAddress)
	})
	switch len(kept) {
	case len(r.instance.Networks):
		return refuse(http.StatusNotFound, "the pvm-instance has no such interface on network %s", r.PathValue("network"))
	case 0:
		return refuse(http.StatusBadRequest, "the last network of a pvm-instance cannot be removed")
	}
	c.work(r.instance, func() { r.instance.Networks = kept })
	return empty(http.StatusOK)
}

func setSecurityGroups(nic *models.PVMInstanceNetwork, groups ...string) {
	nic.NetworkSecurityGroupIDs, nic.NetworkSecurityGroupsHref = groups, nil
	for _, group := range groups {
		nic.NetworkSecurityGroupsHref = append(nic.NetworkSecurityGroupsHref, "/v1/network-security-groups/"+group)
	}
}

func member(nic *models.PVMInstanceNetwork) *models.NetworkSecurityGroupMember {
	return &models.NetworkSecurityGroupMember{
		ID:         new(memberPrefix + nic.NetworkInterfaceID),
		Target:     &nic.NetworkInterfaceID,
		Type:       new("network-interface"),
		MacAddress: nic.MacAddress,
	}
}

func noSuchSecurityGroup(id string) answer {
	return refuse(http.StatusNotFound, "network security group %s does not exist", id)
}

func (c *Cloud) getSecurityGroup(r *request) answer {
	id := r.PathValue("group")
	if !slices.Contains(securityGroups, id) {
		return noSuchSecurityGroup(id)
	}
	group := models.NetworkSecurityGroup{ID: &id, Name: &id, Crn: new(crn(r.workspace, "network-security-group", id))}
	for _, instance := range c.instances {
		for _, nic := range instance.Networks {
			if slices.Contains(nic.NetworkSecurityGroupIDs, id) {
				group.Members = append(group.Members, member(nic))
			}
		}
	}
	return reply(http.StatusOK, &group)
}

func (c *Cloud) joinSecurityGroup(r *request, body *models.NetworkSecurityGroupAddMember) answer {
	nic := c.findInterface(func(nic *models.PVMInstanceNetwork) bool { return nic.NetworkInterfaceID == *body.Target })
	switch {
	case nic == nil || *body.Type != "network-interface":
		return refuse(http.StatusBadRequest, "network interface %s does not exist", *body.Target)
	case len(nic.NetworkSecurityGroupIDs) > 0:
		return refuse(http.StatusConflict, "the interface is already in a network security group")
	}
	return regroup(nic, r.PathValue("group"))
}

func (c *Cloud) moveSecurityGroup(r *request, body *models.NetworkSecurityGroupMoveMember) answer {
	nic := c.findInterface(func(nic *models.PVMInstanceNetwork) bool {
		return memberPrefix+nic.NetworkInterfaceID == *body.MemberID && slices.Contains(nic.NetworkSecurityGroupIDs, r.PathValue("group"))
	})
	if nic == nil {
		return refuse(http.StatusNotFound, "network security group %s has no member %s", r.PathValue("group"), *body.MemberID)
	}
	return regroup(nic, *body.NetworkSecurityGroupID)
}

func regroup(nic *models.PVMInstanceNetwork, group string) answer {
	if !slices.Contains(securityGroups, group) {
		return noSuchSecurityGroup(group)
	}
	setSecurityGroups(nic, group)
	return reply(http.StatusOK, member(nic))
}
