package ibm

import (
	"context"
	"errors"
	"slices"

	"github.com/IBM-Cloud/power-go-client/power/client/datacenters"
	hosts "github.com/IBM-Cloud/power-go-client/power/client/host_groups"
	securitygroups "github.com/IBM-Cloud/power-go-client/power/client/network_security_groups"
	networks "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_networks"
	placement "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_placement_groups"
	sap "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_s_a_p"
	processorpools "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_shared_processor_pools"
	storagepools "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_storage_capacity"
	tiers "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_storage_tiers"
	accountkeys "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_tenants_ssh_keys"
	workspacekeys "github.com/IBM-Cloud/power-go-client/power/client/ssh_keys"
	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

// Catalog lists the ids and names of one type of thing that a create can name. It
// asks anew each time, as an apply may have added one. A list is asked for, not
// the one thing, since a 404 may also mean a zone without the call.
type Catalog func(*Workspace, context.Context) ([]string, error)

var errNoList = errors.New("the cloud's answer holds no list to look in")

func namesOf[T any](items []*T, err error, names func(*T) []string) (all []string, _ error) {
	if err == nil && items == nil {
		err = errNoList
	}
	for _, item := range WithoutNil(items) {
		all = append(all, names(item)...)
	}
	return all, err
}

// SystemTypes is the Catalog of the zone's general and dedicated hosts.
func (w *Workspace) SystemTypes(ctx context.Context) ([]string, error) {
	answer, err := datacenters.New(w, nil).V1DatacentersGet(&datacenters.V1DatacentersGetParams{Context: ctx, DatacenterRegion: w.Zone})
	offered := values.From(values.From(values.From(values.From(answer).Payload).CapabilitiesDetails).SupportedSystems)
	if err == nil && len(offered.General) == 0 {
		err = errNoList
	}
	return slices.Concat(offered.General, offered.Dedicated), err
}

// KeyPairs is the Catalog of the workspace's SSH keys and the account's.
func (w *Workspace) KeyPairs(ctx context.Context) ([]string, error) {
	own, err := workspacekeys.New(w, nil).V1SshkeysGetall(&workspacekeys.V1SshkeysGetallParams{Context: ctx}, nil)
	ownNames, ownErr := namesOf(values.From(values.From(own).Payload).SSHKeys, err, func(key *models.WorkspaceSSHKey) []string {
		return []string{values.From(key.ID), values.From(key.Name)}
	})
	shared, err := accountkeys.New(w, nil).PcloudTenantsSshkeysGetall(&accountkeys.PcloudTenantsSshkeysGetallParams{Context: ctx, TenantID: w.Account}, nil)
	sharedNames, err := namesOf(values.From(values.From(shared).Payload).SSHKeys, err, func(key *models.SSHKey) []string {
		return []string{values.From(key.Name)}
	})
	return slices.Concat(ownNames, sharedNames), errors.Join(ownErr, err)
}

// InstanceNames is a Catalog.
func (w *Workspace) InstanceNames(ctx context.Context) ([]string, error) {
	all, err := w.List(ctx)
	return namesOf(all, err, func(i *models.PVMInstanceReference) []string {
		return []string{values.From(i.PvmInstanceID), values.From(i.ServerName)}
	})
}

// VolumeNames is a Catalog.
func (w *Workspace) VolumeNames(ctx context.Context) ([]string, error) {
	all, err := w.ListVolumes(ctx)
	return namesOf(all, err, func(v *models.VolumeReference) []string {
		return []string{values.From(v.VolumeID), values.From(v.Name)}
	})
}

// Networks is a Catalog.
func (w *Workspace) Networks(ctx context.Context) ([]string, error) {
	answer, err := networks.New(w, nil).PcloudNetworksGetall(&networks.PcloudNetworksGetallParams{Context: ctx}, nil)
	return namesOf(values.From(values.From(answer).Payload).Networks, err, func(item *models.NetworkReference) []string {
		return []string{values.From(item.NetworkID), values.From(item.Name)}
	})
}

// SecurityGroupIDs is a Catalog.
func (w *Workspace) SecurityGroupIDs(ctx context.Context) ([]string, error) {
	answer, err := w.SecurityGroups.V1NetworkSecurityGroupsList(&securitygroups.V1NetworkSecurityGroupsListParams{Context: ctx}, nil)
	return namesOf(values.From(values.From(answer).Payload).NetworkSecurityGroups, err, func(item *models.NetworkSecurityGroup) []string {
		return []string{values.From(item.ID), values.From(item.Name)}
	})
}

// PlacementGroups is a Catalog.
func (w *Workspace) PlacementGroups(ctx context.Context) ([]string, error) {
	answer, err := w.Placement.PcloudPlacementgroupsGetall(&placement.PcloudPlacementgroupsGetallParams{Context: ctx}, nil)
	return namesOf(values.From(values.From(answer).Payload).PlacementGroups, err, func(item *models.PlacementGroup) []string {
		return []string{values.From(item.ID), values.From(item.Name)}
	})
}

// ProcessorPools is a Catalog.
func (w *Workspace) ProcessorPools(ctx context.Context) ([]string, error) {
	answer, err := processorpools.New(w, nil).PcloudSharedprocessorpoolsGetall(&processorpools.PcloudSharedprocessorpoolsGetallParams{Context: ctx}, nil)
	return namesOf(values.From(values.From(answer).Payload).SharedProcessorPools, err, func(item *models.SharedProcessorPool) []string {
		return []string{values.From(item.ID), values.From(item.Name)}
	})
}

// SAPProfiles is a Catalog.
func (w *Workspace) SAPProfiles(ctx context.Context) ([]string, error) {
	answer, err := w.SAP.PcloudSapGetall(&sap.PcloudSapGetallParams{Context: ctx}, nil)
	return namesOf(values.From(values.From(answer).Payload).Profiles, err, func(item *models.SAPProfile) []string {
		return []string{values.From(item.ProfileID)}
	})
}

// StorageTiers is a Catalog.
func (w *Workspace) StorageTiers(ctx context.Context) ([]string, error) {
	answer, err := tiers.New(w, nil).PcloudCloudinstancesStoragetiersGetall(&tiers.PcloudCloudinstancesStoragetiersGetallParams{Context: ctx}, nil)
	return namesOf(values.From(answer).Payload, err, func(item *models.StorageTier) []string {
		return []string{item.Name}
	})
}

// StoragePools is a Catalog.
func (w *Workspace) StoragePools(ctx context.Context) ([]string, error) {
	answer, err := storagepools.New(w, nil).PcloudStoragecapacityPoolsGetall(&storagepools.PcloudStoragecapacityPoolsGetallParams{Context: ctx}, nil)
	return namesOf(values.From(values.From(answer).Payload).StoragePoolsCapacity, err, func(item *models.StoragePoolCapacity) []string {
		return []string{item.PoolName}
	})
}

// Hosts is a Catalog.
func (w *Workspace) Hosts(ctx context.Context) ([]string, error) {
	answer, err := hosts.New(w, nil).V1HostsGet(&hosts.V1HostsGetParams{Context: ctx}, nil)
	return namesOf(values.From(answer).Payload, err, func(item *models.Host) []string {
		return []string{item.ID}
	})
}

// HostGroups is a Catalog.
func (w *Workspace) HostGroups(ctx context.Context) ([]string, error) {
	answer, err := hosts.New(w, nil).V1HostGroupsGet(&hosts.V1HostGroupsGetParams{Context: ctx}, nil)
	return namesOf(values.From(answer).Payload, err, func(item *models.HostGroup) []string {
		return []string{item.ID, item.Name}
	})
}
