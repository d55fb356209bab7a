package ibm

import (
	"context"
	"fmt"
	"strings"

	securitygroups "github.com/IBM-Cloud/power-go-client/power/client/network_security_groups"
	images "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_images"
	instances "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_p_vm_instances"
	placement "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_placement_groups"
	sap "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_s_a_p"
	vpmem "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_v_p_mem_volumes"
	serials "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_virtual_serial_number"
	volumes "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_volumes"
	"github.com/go-openapi/runtime"
	"github.com/go-openapi/strfmt"
)

// Workspace is the Power API for one workspace. It uses the SDK's generated
// clients without its session, which rewrites http.DefaultTransport, and without
// its wrappers, which hide a 429 and lack some calls.
type Workspace struct {
	*Client
	WorkspaceID string

	Instances      instances.ClientService
	SAP            sap.ClientService
	Volumes        volumes.ClientService
	VPMEM          vpmem.ClientService
	Serials        serials.ClientService
	Placement      placement.ClientService
	SecurityGroups securitygroups.ClientService
	images         images.ClientService
}

// Workspace returns the API for the workspace with that id. It makes no call.
func (c *Client) Workspace(id string) *Workspace {
	w := &Workspace{Client: c, WorkspaceID: id}
	w.Instances, w.SAP = instances.New(w, nil), sap.New(w, nil)
	w.images, w.Volumes = images.New(w, nil), volumes.New(w, nil)
	w.VPMEM, w.Serials = vpmem.New(w, nil), serials.New(w, nil)
	w.Placement, w.SecurityGroups = placement.New(w, nil), securitygroups.New(w, nil)
	return w
}

// Submit implements runtime.ClientTransport. It names the workspace in each
// call's path and CRN header, so that no caller has to.
func (w *Workspace) Submit(operation *runtime.ClientOperation) (any, error) {
	operation.AuthInfo = runtime.ClientAuthInfoWriterFunc(func(request runtime.ClientRequest, _ strfmt.Registry) error {
		if err := request.SetPathParam("cloud_instance_id", w.WorkspaceID); err != nil {
			return err
		}
		return request.SetHeaderParam("CRN", w.crn())
	})
	return call(operation.Context, operation.ID, func(ctx context.Context) (any, error) {
		operation.Context = ctx
		return w.power.Submit(operation)
	})
}

func (w *Workspace) crn() string {
	cloud := "staging"
	if strings.Contains(w.power.Host, ".power-iaas.cloud.ibm.com") {
		cloud = "bluemix"
	}
	return fmt.Sprintf("crn:v1:%s:public:power-iaas:%s:a/%s:%s::", cloud, w.Zone, w.Account, w.WorkspaceID)
}
