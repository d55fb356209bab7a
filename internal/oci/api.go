package oci

import (
	"cmp"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/common"
	oke "github.com/oracle/oci-go-sdk/v65/containerengine"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/workrequests"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

// api is every call that the provider makes. It holds the SDK's methods and not
// its clients, which lets the linker drop their hundreds of other operations.
type api struct {
	LaunchInstance            operation[core.LaunchInstanceRequest, core.LaunchInstanceResponse]
	GetInstance               operation[core.GetInstanceRequest, core.GetInstanceResponse]
	ListInstances             operation[core.ListInstancesRequest, core.ListInstancesResponse]
	ListShapes                operation[core.ListShapesRequest, core.ListShapesResponse]
	UpdateInstance            operation[core.UpdateInstanceRequest, core.UpdateInstanceResponse]
	InstanceAction            operation[core.InstanceActionRequest, core.InstanceActionResponse]
	ChangeInstanceCompartment operation[core.ChangeInstanceCompartmentRequest, core.ChangeInstanceCompartmentResponse]
	TerminateInstance         operation[core.TerminateInstanceRequest, core.TerminateInstanceResponse]
	ListVNICAttachments       operation[core.ListVnicAttachmentsRequest, core.ListVnicAttachmentsResponse]
	ListBootVolumeAttachments operation[core.ListBootVolumeAttachmentsRequest, core.ListBootVolumeAttachmentsResponse]
	GetImage                  operation[core.GetImageRequest, core.GetImageResponse]
	GetReservation            operation[core.GetComputeCapacityReservationRequest, core.GetComputeCapacityReservationResponse]
	GetDedicatedHost          operation[core.GetDedicatedVmHostRequest, core.GetDedicatedVmHostResponse]
	ListVolumeAttachments     operation[core.ListVolumeAttachmentsRequest, core.ListVolumeAttachmentsResponse]

	GetVNIC              operation[core.GetVnicRequest, core.GetVnicResponse]
	UpdateVNIC           operation[core.UpdateVnicRequest, core.UpdateVnicResponse]
	ListPrivateIPs       operation[core.ListPrivateIpsRequest, core.ListPrivateIpsResponse]
	CreatePublicIP       operation[core.CreatePublicIpRequest, core.CreatePublicIpResponse]
	GetPublicIPByAddress operation[core.GetPublicIpByIpAddressRequest, core.GetPublicIpByIpAddressResponse]
	DeletePublicIP       operation[core.DeletePublicIpRequest, core.DeletePublicIpResponse]
	GetSubnet            operation[core.GetSubnetRequest, core.GetSubnetResponse]
	GetVLAN              operation[core.GetVlanRequest, core.GetVlanResponse]
	GetNSG               operation[core.GetNetworkSecurityGroupRequest, core.GetNetworkSecurityGroupResponse]

	GetBootVolume          operation[core.GetBootVolumeRequest, core.GetBootVolumeResponse]
	ListBootVolumes        operation[core.ListBootVolumesRequest, core.ListBootVolumesResponse]
	UpdateBootVolume       operation[core.UpdateBootVolumeRequest, core.UpdateBootVolumeResponse]
	UpdateBootVolumeKMSKey operation[core.UpdateBootVolumeKmsKeyRequest, core.UpdateBootVolumeKmsKeyResponse]
	DeleteBootVolumeKMSKey operation[core.DeleteBootVolumeKmsKeyRequest, core.DeleteBootVolumeKmsKeyResponse]
	GetVolume              operation[core.GetVolumeRequest, core.GetVolumeResponse]

	GetComputeWork        operation[workrequests.GetWorkRequestRequest, workrequests.GetWorkRequestResponse]
	ListComputeWorkErrors operation[workrequests.ListWorkRequestErrorsRequest, workrequests.ListWorkRequestErrorsResponse]

	InstallAddon        operation[oke.InstallAddonRequest, oke.InstallAddonResponse]
	GetAddon            operation[oke.GetAddonRequest, oke.GetAddonResponse]
	ListAddons          operation[oke.ListAddonsRequest, oke.ListAddonsResponse]
	UpdateAddon         operation[oke.UpdateAddonRequest, oke.UpdateAddonResponse]
	DisableAddon        operation[oke.DisableAddonRequest, oke.DisableAddonResponse]
	GetCluster          operation[oke.GetClusterRequest, oke.GetClusterResponse]
	ListAddonOptions    operation[oke.ListAddonOptionsRequest, oke.ListAddonOptionsResponse]
	GetAddonWork        operation[oke.GetWorkRequestRequest, oke.GetWorkRequestResponse]
	ListAddonWorkErrors operation[oke.ListWorkRequestErrorsRequest, oke.ListWorkRequestErrorsResponse]
}

func (s settings) api(credentials common.ConfigurationProvider, retry retryPolicy, process engine.Process) (api, error) {
	compute, computeErr := core.NewComputeClientWithConfigurationProvider(credentials)
	network, networkErr := core.NewVirtualNetworkClientWithConfigurationProvider(credentials)
	storage, storageErr := core.NewBlockstorageClientWithConfigurationProvider(credentials)
	work, workErr := workrequests.NewWorkRequestClientWithConfigurationProvider(credentials)
	clusters, clustersErr := oke.NewContainerEngineClientWithConfigurationProvider(credentials)
	if err := cmp.Or(computeErr, networkErr, storageErr, workErr, clustersErr); err != nil {
		return api{}, err
	}

	hosts := map[string]string{}
	for pair := range strings.SplitSeq(process.Getenv("CLIENT_HOST_OVERRIDES"), ";") {
		name, host, _ := strings.Cut(pair, "=")
		hosts[strings.TrimSpace(name)] = strings.TrimSpace(host)
	}
	shared := dispatcher{compute.HTTPClient}
	direct := func(client *common.BaseClient, name string) {
		client.Host = strings.TrimSuffix(cmp.Or(s.Endpoint, hosts[name], client.Host), "/")
		client.HTTPClient, client.UserAgent = shared, client.UserAgent+" "+process.UserAgent
		// The provider's own policy replaces the SDK's retries and circuit breaker.
		client.Configuration.RetryPolicy, client.Configuration.CircuitBreaker = new(common.NoRetryPolicy()), nil
		client.EnableDualStackEndpoints(s.DualStack)
	}
	direct(&compute.BaseClient, "oci_core.ComputeClient")
	direct(&work.BaseClient, "oci_core.ComputeClient")
	direct(&network.BaseClient, "oci_core.VirtualNetworkClient")
	direct(&storage.BaseClient, "oci_core.BlockstorageClient")
	direct(&clusters.BaseClient, "oci_containerengine.ContainerEngineClient")

	return api{
		LaunchInstance:            bind(retry, "LaunchInstance", compute.LaunchInstance),
		GetInstance:               bind(retry, "GetInstance", compute.GetInstance),
		ListInstances:             bind(retry, "ListInstances", compute.ListInstances),
		ListShapes:                bind(retry, "ListShapes", compute.ListShapes),
		UpdateInstance:            bind(retry, "UpdateInstance", compute.UpdateInstance),
		InstanceAction:            bind(retry, "InstanceAction", compute.InstanceAction),
		ChangeInstanceCompartment: bind(retry, "ChangeInstanceCompartment", compute.ChangeInstanceCompartment),
		TerminateInstance:         bind(retry, "TerminateInstance", compute.TerminateInstance),
		ListVNICAttachments:       bind(retry, "ListVnicAttachments", compute.ListVnicAttachments),
		ListBootVolumeAttachments: bind(retry, "ListBootVolumeAttachments", compute.ListBootVolumeAttachments),
		GetImage:                  bind(retry, "GetImage", compute.GetImage),
		GetReservation:            bind(retry, "GetComputeCapacityReservation", compute.GetComputeCapacityReservation),
		GetDedicatedHost:          bind(retry, "GetDedicatedVmHost", compute.GetDedicatedVmHost),
		ListVolumeAttachments:     bind(retry, "ListVolumeAttachments", compute.ListVolumeAttachments),

		GetVNIC:              bind(retry, "GetVnic", network.GetVnic),
		UpdateVNIC:           bind(retry, "UpdateVnic", network.UpdateVnic),
		ListPrivateIPs:       bind(retry, "ListPrivateIps", network.ListPrivateIps),
		CreatePublicIP:       bind(retry, "CreatePublicIp", network.CreatePublicIp),
		GetPublicIPByAddress: bind(retry, "GetPublicIpByIpAddress", network.GetPublicIpByIpAddress),
		DeletePublicIP:       bind(retry, "DeletePublicIp", network.DeletePublicIp),
		GetSubnet:            bind(retry, "GetSubnet", network.GetSubnet),
		GetVLAN:              bind(retry, "GetVlan", network.GetVlan),
		GetNSG:               bind(retry, "GetNetworkSecurityGroup", network.GetNetworkSecurityGroup),

		GetBootVolume:          bind(retry, "GetBootVolume", storage.GetBootVolume),
		ListBootVolumes:        bind(retry, "ListBootVolumes", storage.ListBootVolumes),
		UpdateBootVolume:       bind(retry, "UpdateBootVolume", storage.UpdateBootVolume),
		UpdateBootVolumeKMSKey: bind(retry, "UpdateBootVolumeKmsKey", storage.UpdateBootVolumeKmsKey),
		DeleteBootVolumeKMSKey: bind(retry, "DeleteBootVolumeKmsKey", storage.DeleteBootVolumeKmsKey),
		GetVolume:              bind(retry, "GetVolume", storage.GetVolume),

		GetComputeWork:        bind(retry, "GetWorkRequest", work.GetWorkRequest),
		ListComputeWorkErrors: bind(retry, "ListWorkRequestErrors", work.ListWorkRequestErrors),

		InstallAddon:        bind(retry, "InstallAddon", clusters.InstallAddon),
		GetAddon:            bind(retry, "GetAddon", clusters.GetAddon),
		ListAddons:          bind(retry, "ListAddons", clusters.ListAddons),
		UpdateAddon:         bind(retry, "UpdateAddon", clusters.UpdateAddon),
		DisableAddon:        bind(retry, "DisableAddon", clusters.DisableAddon),
		GetCluster:          bind(retry, "GetCluster", clusters.GetCluster),
		ListAddonOptions:    bind(retry, "ListAddonOptions", clusters.ListAddonOptions),
		GetAddonWork:        bind(retry, "GetWorkRequest", clusters.GetWorkRequest),
		ListAddonWorkErrors: bind(retry, "ListWorkRequestErrors", clusters.ListWorkRequestErrors),
	}, nil
}
