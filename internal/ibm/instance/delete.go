package instance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	instances "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_p_vm_instances"
	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/guard"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

func deleteInstance(ctx context.Context, d *deletion) error {
	servers := serversOf(d.Client, d.Stored)
	if known := d.Remembered(volumesKey); known != "" {
		if err := guard.Each(servers, func(s *server) error { return s.checkDoomed(ctx, strings.Split(known, ",")) }); err != nil {
			return err
		}
	}
	return guard.Each(servers, func(s *server) error { return s.destroy(ctx, d.Stored.RetainSerial) })
}

// volumesKey is for the volumes that a plan knew of, which no attribute lists. Its
// fact is "" if they could not be read.
const volumesKey = "volumes"

func rememberVolumes(remember func(key, fact string), ids []string) {
	remember(volumesKey, strings.Join(slices.Sorted(slices.Values(ids)), ",")+",")
}

// doomedVolumes are the data volumes that go with their instance. Only others set that flag.
func doomedVolumes(attached []*models.VolumeReference) (ids []string) {
	for _, volume := range attached {
		if values.From(volume.DeleteOnTermination) && !values.From(volume.BootVolume) {
			ids = append(ids, values.From(volume.VolumeID))
		}
	}
	return ids
}

func (s *server) checkDoomed(ctx context.Context, known []string) error {
	attached, _ := s.attachedVolumes(ctx) // A broken instance must be deletable.
	if unplanned := values.Without(doomedVolumes(attached), known); len(unplanned) > 0 {
		return fmt.Errorf("the delete would now also destroy volume %s, of which the plan did not know. Nothing was written. "+
			"Plan again, with a refresh", strings.Join(unplanned, ", "))
	}
	return nil
}

// destroy asks to delete no data volume. It waits until the instance is gone, which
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
