package ibmsim

import (
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

// The operations. Those of the Power API bear their swagger ids.
const (
	SignIn     = "iam.get_token"
	Search     = "global_search.search"
	ListTags   = "global_tagging.list_tags"
	AttachTags = "global_tagging.attach_tag"
	DetachTags = "global_tagging.detach_tag"

	GetStockImage       = "pcloud.cloudinstances.stockimages.get"
	GetImage            = "pcloud.cloudinstances.images.get"
	CreateInstance      = "pcloud.pvminstances.post"
	CreateSAPInstance   = "pcloud.sap.post"
	ListInstances       = "pcloud.pvminstances.getall"
	GetInstance         = "pcloud.pvminstances.get"
	UpdateInstance      = "pcloud.pvminstances.put"
	DeleteInstance      = "pcloud.pvminstances.delete"
	InstanceAction      = "pcloud.pvminstances.action.post"
	AddNetwork          = "pcloud.pvminstances.networks.post"
	RemoveNetwork       = "pcloud.pvminstances.networks.delete"
	ListVolumes         = "pcloud.cloudinstances.volumes.getall"
	ListInstanceVolumes = "pcloud.pvminstances.volumes.getall"
	AttachVolume        = "pcloud.pvminstances.volumes.post"
	DetachVolume        = "pcloud.pvminstances.volumes.delete"
	VolumeAction        = "pcloud.cloudinstances.volumes.action.post"
	JoinPlacementGroup  = "pcloud.placementgroups.members.post"
	LeavePlacementGroup = "pcloud.placementgroups.members.delete"
	AssignSerial        = "pcloud.pvminstances.virtualserialnumber.post"
	UpdateSerial        = "pcloud.pvminstances.virtualserialnumber.put"
	RemoveSerial        = "pcloud.pvminstances.virtualserialnumber.delete"
	CreateVPMEM         = "pcloud.pvminstances.vpmem-volumes.post"
	RenameVPMEM         = "pcloud.pvminstances.vpmem-volumes.put"
	DeleteVPMEM         = "pcloud.pvminstances.vpmem-volumes.delete"
	GetSecurityGroup    = "v1.networkSecurityGroups.id.get"
	JoinSecurityGroup   = "v1.networkSecurityGroups.members.post"
	MoveSecurityGroup   = "v1.networkSecurityGroups.move_member.post"

	GetWorkspace        = "v1.workspaces.get"
	GetDatacenter       = "v1.datacenters.get"
	ListWorkspaceKeys   = "v1.sshkeys.getall"
	ListAccountKeys     = "pcloud.tenants.sshkeys.getall"
	ListNetworks        = "pcloud.networks.getall"
	ListSecurityGroups  = "v1.networkSecurityGroups.list"
	ListPlacementGroups = "pcloud.placementgroups.getall"
	ListProcessorPools  = "pcloud.sharedprocessorpools.getall"
	ListSAPProfiles     = "pcloud.sap.getall"
	ListStorageTiers    = "pcloud.cloudinstances.storagetiers.getall"
	ListStoragePools    = "pcloud.storagecapacity.pools.getall"
	ListHosts           = "v1.hosts.get"
	ListHostGroups      = "v1.hostGroups.get"
)

type route struct {
	name    string
	service service
	pattern string
	serve   handler
}

func (c *Cloud) addRoutes() {
	const (
		workspace = " /pcloud/v1/cloud-instances/{workspace}"
		instance  = workspace + "/pvm-instances/{instance}"
		group     = " /v1/network-security-groups/{group}"
	)
	c.mux, c.routes = http.NewServeMux(), map[string]route{}
	for _, r := range []route{
		{SignIn, iam, "POST /identity/token", c.signIn},
		{Search, platform, "POST /v3/resources/search", taking(c.search)},
		{ListTags, platform, "GET /v3/tags", c.listTags},
		{AttachTags, platform, "POST /v3/tags/attach", taking(c.attachTags)},
		{DetachTags, platform, "POST /v3/tags/detach", taking(c.detachTags)},

		{GetStockImage, power, "GET" + workspace + "/stock-images/{image}", getImage(false)},
		{GetImage, power, "GET" + workspace + "/images/{image}", getImage(true)},
		{CreateInstance, power, "POST" + workspace + "/pvm-instances", taking(c.createInstance)},
		{CreateSAPInstance, power, "POST" + workspace + "/sap", taking(c.createSAPInstance)},
		{ListInstances, power, "GET" + workspace + "/pvm-instances", c.listInstances},
		{GetInstance, power, "GET" + instance, getInstance},
		{UpdateInstance, power, "PUT" + instance, taking(c.updateInstance)},
		{DeleteInstance, power, "DELETE" + instance, taking(c.deleteInstance)},
		{InstanceAction, power, "POST" + instance + "/action", taking(c.instanceAction)},
		{AddNetwork, power, "POST" + instance + "/networks", taking(c.addNetwork)},
		{RemoveNetwork, power, "DELETE" + instance + "/networks/{network}", taking(c.removeNetwork)},
		{ListVolumes, power, "GET" + workspace + "/volumes", c.listVolumes},
		{ListInstanceVolumes, power, "GET" + instance + "/volumes", c.listVolumes},
		{AttachVolume, power, "POST" + instance + "/volumes/{volume}", c.attachVolume},
		{DetachVolume, power, "DELETE" + instance + "/volumes/{volume}", c.detachVolume},
		{VolumeAction, power, "POST" + workspace + "/volumes/{volume}/action", taking(c.volumeAction)},
		{JoinPlacementGroup, power, "POST" + workspace + "/placement-groups/{group}/members", taking(c.joinPlacementGroup)},
		{LeavePlacementGroup, power, "DELETE" + workspace + "/placement-groups/{group}/members", taking(c.leavePlacementGroup)},
		{AssignSerial, power, "POST" + instance + "/virtual-serial-number", taking(c.assignSerial)},
		{UpdateSerial, power, "PUT" + instance + "/virtual-serial-number", taking(c.updateSerial)},
		{RemoveSerial, power, "DELETE" + instance + "/virtual-serial-number", taking(c.removeSerial)},
		{CreateVPMEM, power, "POST" + instance + "/vpmem-volumes", taking(c.createVPMEM)},
		{RenameVPMEM, power, "PUT" + instance + "/vpmem-volumes/{volume}", taking(c.renameVPMEM)},
		{DeleteVPMEM, power, "DELETE" + instance + "/vpmem-volumes/{volume}", c.deleteVPMEM},
		{GetSecurityGroup, power, "GET" + group, c.getSecurityGroup},
		{JoinSecurityGroup, power, "POST" + group + "/members", taking(c.joinSecurityGroup)},
		{MoveSecurityGroup, power, "POST" + group + "/move_member", taking(c.moveSecurityGroup)},

		{GetWorkspace, power, "GET /v1/workspaces/{workspace}", c.getWorkspace},
		{GetDatacenter, power, "GET /v1/datacenters/{zone}", getDatacenter},
		{ListWorkspaceKeys, power, "GET /v1/ssh-keys", listWorkspaceKeys},
		{ListAccountKeys, power, "GET /pcloud/v1/tenants/" + Account + "/sshkeys", listAccountKeys},
		{ListNetworks, power, "GET" + workspace + "/networks", listNetworks},
		{ListSecurityGroups, power, "GET /v1/network-security-groups", listSecurityGroups},
		{ListPlacementGroups, power, "GET" + workspace + "/placement-groups", listPlacementGroups},
		{ListProcessorPools, power, "GET" + workspace + "/shared-processor-pools", listProcessorPools},
		{ListSAPProfiles, power, "GET" + workspace + "/sap", listSAPProfiles},
		{ListStorageTiers, power, "GET" + workspace + "/storage-tiers", listStorageTiers},
		{ListStoragePools, power, "GET" + workspace + "/storage-capacity/storage-pools", listStoragePools},
		{ListHosts, power, "GET /v1/hosts", listHosts},
		{ListHostGroups, power, "GET /v1/host-groups", listHostGroups},
	} {
		c.mux.HandleFunc(r.pattern, func(http.ResponseWriter, *http.Request) {})
		c.routes[r.pattern] = r
	}
}

// Route implements sim.Protocol.
func (c *Cloud) Route(r *sim.Request) sim.Operation {
	c.mux.ServeHTTP(httptest.NewRecorder(), r.Request) // Sets the pattern and the path values.
	matched, ok := c.routes[r.Pattern]
	if !ok {
		matched = route{name: "unknown", serve: func(*request) answer {
			return refuse(http.StatusNotFound, "path %s was not found", r.URL.Path)
		}}
	}
	write := r.Method != http.MethodGet && matched.name != SignIn && matched.name != Search
	r.Subject = c.subject(r)
	return sim.Operation{Name: matched.name, Write: write, Serve: func(r *sim.Request) sim.Response {
		return matched.service.respond(r, c.serve(matched, &request{Request: r}))
	}}
}

// subject finds the instance that a call concerns. A call that lacks it in its
// path names it, or one of its parts, elsewhere.
func (c *Cloud) subject(r *sim.Request) string {
	if id := r.PathValue("instance"); id != "" || r.Method == http.MethodGet {
		return id
	}
	if volume := c.volumes[r.PathValue("volume")]; volume != nil {
		return volume.BootOf
	}
	text := r.URL.Path + string(r.Payload)
	for id, instance := range c.instances {
		if strings.Contains(text, id) {
			return id
		}
		for _, nic := range instance.Networks {
			if strings.Contains(text, nic.NetworkInterfaceID) {
				return id
			}
		}
	}
	return ""
}

// Refuse implements sim.Protocol.
func (c *Cloud) Refuse(r *sim.Request, operation sim.Operation, kind sim.FaultKind) sim.Response {
	return c.routes[r.Pattern].service.respond(r, map[sim.FaultKind]answer{
		sim.Throttled:   refuse(http.StatusTooManyRequests, "rate limit exceeded"),
		sim.ServerError: refuse(http.StatusInternalServerError, "an error has occurred; please try again"),
		sim.Denied:      refuse(http.StatusForbidden, "the caller has no access to %s", operation.Name),
		sim.NotFound:    refuse(http.StatusNotFound, "the resource does not exist"),
		sim.Unsupported: refuse(http.StatusBadRequest, "the operation is not supported in this location"),
	}[kind])
}

func (c *Cloud) serve(matched route, r *request) answer {
	if matched.service == iam || matched.name == GetDatacenter {
		return matched.serve(r)
	}
	if r.account = c.authenticate(r); r.account == "" {
		return refuse(http.StatusUnauthorized, "the token is missing, invalid or expired")
	}
	if matched.service == platform {
		return matched.serve(r)
	}

	// crn:v1:<cloud>:public:power-iaas:<zone>:a/<account>:<workspace>::
	header := strings.Split(r.Header.Get("CRN"), ":")
	if len(header) != 10 || header[4] != "power-iaas" {
		return refuse(http.StatusBadRequest, "the CRN header is malformed")
	}
	r.workspace = header[7]
	inPath, id := r.PathValue("workspace"), r.PathValue("instance")
	switch {
	case header[6] != "a/"+r.account, inPath != "" && inPath != r.workspace:
		return refuse(http.StatusForbidden, "the CRN header does not match the token or the path")
	case r.account != Account, header[5] != Zone, r.workspace != Workspace && r.workspace != PlainWorkspace,
		c.deleted[r.workspace] != "" && matched.name != GetWorkspace:
		return refuse(http.StatusNotFound, "cloud-instance does not exist. ID: %s", r.workspace)
	case id == "":
		return matched.serve(r)
	}
	return c.onInstance(r, id, matched.serve)
}

// onInstance serves a call about an instance, which takes one change at a time.
func (c *Cloud) onInstance(r *request, id string, serve handler) answer {
	r.instance = c.instances[id]
	switch {
	case r.instance == nil || r.instance.Workspace != r.workspace:
		return refuse(http.StatusNotFound, "pvm-instance does not exist. ID: %s", id)
	case r.instance.busy && r.Method != http.MethodGet:
		return refuse(http.StatusConflict, "pvm-instance %s has an operation in progress", id)
	}
	return serve(r)
}
