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
	launchInstance            operation[core.LaunchInstanceRequest, core.LaunchInstanceResponse]
	getInstance               operation[core.GetInstanceRequest, core.GetInstanceResponse]
	listInstances             operation[core.ListInstancesRequest, core.ListInstancesResponse]
	listShapes                operation[core.ListShapesRequest, core.ListShapesResponse]
	updateInstance            operation[core.UpdateInstanceRequest, core.UpdateInstanceResponse]
	instanceAction            operation[core.InstanceActionRequest, core.InstanceActionResponse]
	changeInstanceCompartment operation[core.ChangeInstanceCompartmentRequest, core.ChangeInstanceCompartmentResponse]
	terminateInstance         operation[core.TerminateInstanceRequest, core.TerminateInstanceResponse]
	listVNICAttachments       operation[core.ListVnicAttachmentsRequest, core.ListVnicAttachmentsResponse]
	listBootVolumeAttachments operation[core.ListBootVolumeAttachmentsRequest, core.ListBootVolumeAttachmentsResponse]

	getVNIC              operation[core.GetVnicRequest, core.GetVnicResponse]
	updateVNIC           operation[core.UpdateVnicRequest, core.UpdateVnicResponse]
	listPrivateIPs       operation[core.ListPrivateIpsRequest, core.ListPrivateIpsResponse]
	createPublicIP       operation[core.CreatePublicIpRequest, core.CreatePublicIpResponse]
	getPublicIPByAddress operation[core.GetPublicIpByIpAddressRequest, core.GetPublicIpByIpAddressResponse]
	deletePublicIP       operation[core.DeletePublicIpRequest, core.DeletePublicIpResponse]

	getBootVolume          operation[core.GetBootVolumeRequest, core.GetBootVolumeResponse]
	listBootVolumes        operation[core.ListBootVolumesRequest, core.ListBootVolumesResponse]
	updateBootVolume       operation[core.UpdateBootVolumeRequest, core.UpdateBootVolumeResponse]
	updateBootVolumeKMSKey operation[core.UpdateBootVolumeKmsKeyRequest, core.UpdateBootVolumeKmsKeyResponse]
	deleteBootVolumeKMSKey operation[core.DeleteBootVolumeKmsKeyRequest, core.DeleteBootVolumeKmsKeyResponse]

	getComputeWork        operation[workrequests.GetWorkRequestRequest, workrequests.GetWorkRequestResponse]
	listComputeWorkErrors operation[workrequests.ListWorkRequestErrorsRequest, workrequests.ListWorkRequestErrorsResponse]

	installAddon        operation[oke.InstallAddonRequest, oke.InstallAddonResponse]
	getAddon            operation[oke.GetAddonRequest, oke.GetAddonResponse]
	listAddons          operation[oke.ListAddonsRequest, oke.ListAddonsResponse]
	updateAddon         operation[oke.UpdateAddonRequest, oke.UpdateAddonResponse]
	disableAddon        operation[oke.DisableAddonRequest, oke.DisableAddonResponse]
	getAddonWork        operation[oke.GetWorkRequestRequest, oke.GetWorkRequestResponse]
	listAddonWorkErrors operation[oke.ListWorkRequestErrorsRequest, oke.ListWorkRequestErrorsResponse]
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
		launchInstance:            bind(retry, "LaunchInstance", compute.LaunchInstance),
		getInstance:               bind(retry, "GetInstance", compute.GetInstance),
		listInstances:             bind(retry, "ListInstances", compute.ListInstances),
		listShapes:                bind(retry, "ListShapes", compute.ListShapes),
		updateInstance:            bind(retry, "UpdateInstance", compute.UpdateInstance),
		instanceAction:            bind(retry, "InstanceAction", compute.InstanceAction),
		changeInstanceCompartment: bind(retry, "ChangeInstanceCompartment", compute.ChangeInstanceCompartment),
		terminateInstance:         bind(retry, "TerminateInstance", compute.TerminateInstance),
		listVNICAttachments:       bind(retry, "ListVnicAttachments", compute.ListVnicAttachments),
		listBootVolumeAttachments: bind(retry, "ListBootVolumeAttachments", compute.ListBootVolumeAttachments),

		getVNIC:              bind(retry, "GetVnic", network.GetVnic),
		updateVNIC:           bind(retry, "UpdateVnic", network.UpdateVnic),
		listPrivateIPs:       bind(retry, "ListPrivateIps", network.ListPrivateIps),
		createPublicIP:       bind(retry, "CreatePublicIp", network.CreatePublicIp),
		getPublicIPByAddress: bind(retry, "GetPublicIpByIpAddress", network.GetPublicIpByIpAddress),
		deletePublicIP:       bind(retry, "DeletePublicIp", network.DeletePublicIp),

		getBootVolume:          bind(retry, "GetBootVolume", storage.GetBootVolume),
		listBootVolumes:        bind(retry, "ListBootVolumes", storage.ListBootVolumes),
		updateBootVolume:       bind(retry, "UpdateBootVolume", storage.UpdateBootVolume),
		updateBootVolumeKMSKey: bind(retry, "UpdateBootVolumeKmsKey", storage.UpdateBootVolumeKmsKey),
		deleteBootVolumeKMSKey: bind(retry, "DeleteBootVolumeKmsKey", storage.DeleteBootVolumeKmsKey),

		getComputeWork:        bind(retry, "GetWorkRequest", work.GetWorkRequest),
		listComputeWorkErrors: bind(retry, "ListWorkRequestErrors", work.ListWorkRequestErrors),

		installAddon:        bind(retry, "InstallAddon", clusters.InstallAddon),
		getAddon:            bind(retry, "GetAddon", clusters.GetAddon),
		listAddons:          bind(retry, "ListAddons", clusters.ListAddons),
		updateAddon:         bind(retry, "UpdateAddon", clusters.UpdateAddon),
		disableAddon:        bind(retry, "DisableAddon", clusters.DisableAddon),
		getAddonWork:        bind(retry, "GetWorkRequest", clusters.GetWorkRequest),
		listAddonWorkErrors: bind(retry, "ListWorkRequestErrors", clusters.ListWorkRequestErrors),
	}, nil
}
