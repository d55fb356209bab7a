package ibm

import (
	"context"
	"errors"

	instances "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_p_vm_instances"
	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

func destroy(ctx context.Context, op *op) error {
	return concurrently(op.Client.servers(op.Old), func(s *server) error { return s.destroy(ctx, op.Old.RetainSerial) })
}

// destroy leaves the data volumes. It waits until the instance is gone, which
// is when its name and addresses become free, and asks for no steady status: a
// stuck instance must be deletable.
func (s *server) destroy(ctx context.Context, retainSerial bool) error {
	deletion := write{retries: s.retries, send: func() error {
		params := &instances.PcloudPvminstancesDeleteParams{Context: ctx, PvmInstanceID: s.id}
		if retainSerial && s.serial().Serial != "" {
			params.Body = &models.PVMInstanceDelete{RetainVSN: new(true)}
		}
		_, err := s.instances.PcloudPvminstancesDelete(params, nil)
		return err
	}}
	return wait.Until(ctx, "the deletion of instance "+s.id, func(ctx context.Context) (string, error) {
		switch err := s.read(ctx); {
		case errors.Is(err, engine.ErrGone):
			return wait.Done, nil
		case err != nil:
			return "", err
		case s.live.TaskState == "deleting":
			return "the instance is being deleted", nil
		}
		return deletion.attempt()
	})
}
