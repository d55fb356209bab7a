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

// workspace is the Power API for one workspace. It uses the SDK's generated
// clients without its session, which rewrites http.DefaultTransport, and without
// its wrappers, which hide a 429 and lack some calls.
type workspace struct {
	*client
	id string

	instances      instances.ClientService
	sap            sap.ClientService
	images         images.ClientService
	volumes        volumes.ClientService
	vpmem          vpmem.ClientService
	serials        serials.ClientService
	placement      placement.ClientService
	securityGroups securitygroups.ClientService
}

func (c *client) workspace(id string) *workspace {
	w := &workspace{client: c, id: id}
	w.instances, w.sap = instances.New(w, nil), sap.New(w, nil)
	w.images, w.volumes = images.New(w, nil), volumes.New(w, nil)
	w.vpmem, w.serials = vpmem.New(w, nil), serials.New(w, nil)
	w.placement, w.securityGroups = placement.New(w, nil), securitygroups.New(w, nil)
	return w
}

// Submit implements runtime.ClientTransport. It names the workspace in each
// call's path and CRN header, so that no caller has to.
func (w *workspace) Submit(operation *runtime.ClientOperation) (any, error) {
	operation.AuthInfo = runtime.ClientAuthInfoWriterFunc(func(request runtime.ClientRequest, _ strfmt.Registry) error {
		if err := request.SetPathParam("cloud_instance_id", w.id); err != nil {
			return err
		}
		return request.SetHeaderParam("CRN", w.crn())
	})
	return call(operation.Context, operation.ID, func(ctx context.Context) (any, error) {
		operation.Context = ctx
		return w.power.Submit(operation)
	})
}

func (w *workspace) crn() string {
	cloud := "staging"
	if strings.Contains(w.power.Host, ".power-iaas.cloud.ibm.com") {
		cloud = "bluemix"
	}
	return fmt.Sprintf("crn:v1:%s:public:power-iaas:%s:a/%s:%s::", cloud, w.zone, w.account, w.id)
}
