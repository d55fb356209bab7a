package instance

import (
	"context"
	"errors"

	instances "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_p_vm_instances"
	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/guard"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

func deleteInstance(ctx context.Context, d *deletion) error {
	return guard.Each(serversOf(d.Client, d.Stored), func(s *server) error { return s.destroy(ctx, d.Stored.RetainSerial) })
}

// destroy leaves the data volumes. It waits until the instance is gone, which
// is when its name and addresses become free, and asks for no steady status: a
// stuck instance must be deletable.
func (s *server) destroy(ctx context.Context, retainSerial bool) error {
	request := write{retries: s.Retries, send: func() error {
		params := &instances.PcloudPvminstancesDeleteParams{Context: ctx, PvmInstanceID: s.id}
		if retainSerial && s.serial().Serial != "" {
			params.Body = &models.PVMInstanceDelete{RetainVSN: new(true)}
		}
		_, err := s.Instances.PcloudPvminstancesDelete(params, nil)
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
		return request.attempt()
	})
}
