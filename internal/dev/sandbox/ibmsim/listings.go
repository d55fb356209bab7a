package ibmsim

import (
	"cmp"
	"maps"
	"net/http"
	"slices"

	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
)

// Forgotten is for a deleted workspace of which the API tells nothing.
const Forgotten = "forgotten"

// DeleteWorkspace makes every call in a workspace answer 404. What its own read
// then says is not documented, so that is the status, or a 404 for Forgotten.
func (c *Cloud) DeleteWorkspace(id, status string) {
	c.Do(func() { c.deleted[id] = status })
}

func (c *Cloud) getWorkspace(r *request) answer {
	status := cmp.Or(c.deleted[r.workspace], "active")
	if status == Forgotten {
		return refuse(http.StatusNotFound, "workspace does not exist. ID: %s", r.workspace)
	}
	return reply(http.StatusOK, &models.Workspace{
		ID: &r.workspace, Name: &r.workspace, Status: &status, Type: new("off-premises"), Capabilities: map[string]bool{},
		Details:  &models.WorkspaceDetails{CreationDate: &epoch, Crn: new(crn(r.workspace, "", ""))},
		Location: &models.WorkspaceLocation{Region: new(Zone)},
	})
}

func getDatacenter(r *request) answer {
	if r.PathValue("zone") != Zone {
		return refuse(http.StatusNotFound, "datacenter %s does not exist", r.PathValue("zone"))
	}
	return reply(http.StatusOK, &models.Datacenter{
		Status: new("active"), Type: new("off-premises"), Capabilities: map[string]bool{},
		Location: &models.DatacenterLocation{Region: new(Zone), RegionDisplayName: new(Zone), Type: new("data-center"), URL: new(r.Host)},
		CapabilitiesDetails: &models.CapabilitiesDetails{
			DisasterRecovery: &models.DisasterRecovery{
				AsynchronousReplication: &models.ReplicationService{Enabled: new(false), TargetLocations: []*models.ReplicationTargetLocation{}},
			},
			SupportedSystems: &models.SupportedSystems{General: systemTypes[:len(systemTypes)-1], Dedicated: systemTypes[len(systemTypes)-2:]},
		},
	})
}

// The first key is the account's, and the others are the workspace's.
func listAccountKeys(*request) answer {
	return reply(http.StatusOK, &models.SSHKeys{SSHKeys: []*models.SSHKey{{Name: &keyPairs[0], SSHKey: new("ssh-rsa AAAA")}}})
}

func listWorkspaceKeys(*request) answer {
	return reply(http.StatusOK, &models.WorkspaceSSHKeys{SSHKeys: lists.Map(keyPairs[1:], func(name string) *models.WorkspaceSSHKey {
		return &models.WorkspaceSSHKey{ID: new("id-" + name), Name: &name, PrimaryWorkspace: new(true), SSHKey: new("ssh-rsa AAAA")}
	})})
}

func listNetworks(r *request) answer {
	return reply(http.StatusOK, &models.Networks{Networks: lists.Map(networks, func(n network) *models.NetworkReference {
		kind := map[bool]string{false: "vlan", true: "pub-vlan"}[n.public]
		return &models.NetworkReference{NetworkID: &n.id, Name: &n.name, Href: new(r.URL.Path + "/" + n.id), Type: &kind, VlanID: new(1.0)}
	})})
}

func listSecurityGroups(r *request) answer {
	return reply(http.StatusOK, &models.NetworkSecurityGroups{NetworkSecurityGroups: lists.Map(securityGroups, func(id string) *models.NetworkSecurityGroup {
		return &models.NetworkSecurityGroup{ID: &id, Name: &id, Crn: new(crn(r.workspace, "network-security-group", id))}
	})})
}

func listPlacementGroups(*request) answer {
	return reply(http.StatusOK, &models.PlacementGroups{PlacementGroups: lists.Map(placementGroups, func(id string) *models.PlacementGroup {
		return &models.PlacementGroup{ID: &id, Name: &id, Policy: new("affinity"), Members: []string{}}
	})})
}

func listProcessorPools(*request) answer {
	ids := slices.Sorted(maps.Keys(processorPools))
	return reply(http.StatusOK, &models.SharedProcessorPools{SharedProcessorPools: lists.Map(ids, func(id string) *models.SharedProcessorPool {
		return &models.SharedProcessorPool{
			ID: &id, Name: new(processorPools[id]), AllocatedCores: new(0.0), AvailableCores: new(8.0), ReservedCores: new(int64(8)),
		}
	})})
}

func listSAPProfiles(*request) answer {
	ids := slices.Sorted(maps.Keys(sapProfiles))
	return reply(http.StatusOK, &models.SAPProfiles{Profiles: lists.Map(ids, func(id string) *models.SAPProfile {
		size := sapProfiles[id]
		return &models.SAPProfile{
			ProfileID: &id, Certified: new(true), Cores: new(int64(size.cores)), Memory: new(int64(size.memory)), Type: new("balanced"),
		}
	})})
}

func listStorageTiers(*request) answer {
	return reply(http.StatusOK, new(models.RegionStorageTiers(lists.Map(storageTiers, func(name string) *models.StorageTier {
		return &models.StorageTier{Name: name, State: new("active")}
	}))))
}

func listStoragePools(*request) answer {
	return reply(http.StatusOK, &models.StoragePoolsCapacity{StoragePoolsCapacity: []*models.StoragePoolCapacity{
		{PoolName: DefaultPool, MaxAllocationSize: new(int64(1000))}, {PoolName: OtherPool, MaxAllocationSize: new(int64(1000))},
	}})
}

func listHosts(*request) answer {
	return reply(http.StatusOK, &models.HostList{{ID: Host}, {ID: OtherHost}})
}

func listHostGroups(*request) answer {
	return reply(http.StatusOK, &models.HostGroupList{{ID: HostGroup, Name: "hosts"}})
}
