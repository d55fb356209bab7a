package instance

import (
	"context"
	"errors"

	volumes "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_volumes"
	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

// Pools are allowed to mix before volumes are attached, and forbidden to after
// volumes are detached.
var (
	allowMixedPools = t.Step("allowing several storage pools", onEach(poolAffinityBecomes(false)), putInstance)
	changeVolumes   = t.Step("changing the volumes", onEach(sendVolumes), "pcloud.pvminstances.volumes.delete", "pcloud.pvminstances.volumes.post")
	requireOnePool  = t.Step("requiring one storage pool", onEach(poolAffinityBecomes(true)), putInstance)
	changeTier      = t.Step("changing the boot volume's tier", onEach(sendTier), "pcloud.cloudinstances.volumes.action.post")
)

// hasNoStorage spares an import, which finds no boot volume to read the tier from.
func hasNoStorage(_ context.Context, plan *plan) (bool, error) {
	if plan.Old.DeploymentType == noStorage && plan.Old.StorageType == "" && plan.Imported {
		plan.Warn("pi_storage_type is recorded, not sent", "The instance has no boot volume, so the import could not fill it in. "+
			"To send the value, apply with -replace. From the next apply on, a change to it replaces the instance.")
		return false, nil
	}
	return plan.Old.DeploymentType == noStorage, nil
}

func poolAffinityBecomes(onePool bool) func(context.Context, *update, *server) error {
	return func(ctx context.Context, update *update, s *server) error {
		if update.New.OnePool != onePool {
			return nil
		}
		return s.putUntil(ctx, "the storage pool affinity", models.PVMInstanceUpdate{StoragePoolAffinity: &onePool},
			func(live *model) bool { return live.OnePool == onePool })
	}
}

func findVolume(attached []*models.VolumeReference, id string) *models.VolumeReference {
	return find(attached, func(volume *models.VolumeReference) bool { return values.From(volume.VolumeID) == id })
}

func findBootVolume(attached []*models.VolumeReference) *models.VolumeReference {
	return find(attached, func(volume *models.VolumeReference) bool { return values.From(volume.BootVolume) })
}

func sendVolumes(ctx context.Context, update *update, s *server) error {
	for _, id := range values.Without(update.Old.Volumes, update.New.Volumes) {
		if err := s.detach(ctx, id); err != nil {
			return err
		}
	}
	for _, id := range values.Without(update.New.Volumes, update.Old.Volumes) {
		if err := s.attach(ctx, id); err != nil {
			return err
		}
	}
	return nil
}

func (s *server) detach(ctx context.Context, id string) error {
	return s.ensure(ctx, "the detachment of volume "+id, func() (bool, error) {
		attached, err := s.attachedVolumes(ctx)
		return findVolume(attached, id) == nil, err
	}, func() error {
		_, err := s.Volumes.PcloudPvminstancesVolumesDelete(&volumes.PcloudPvminstancesVolumesDeleteParams{Context: ctx, PvmInstanceID: s.id, VolumeID: id}, nil)
		return err
	})
}

func (s *server) attach(ctx context.Context, id string) error {
	return s.ensure(ctx, "the attachment of volume "+id, func() (bool, error) {
		attached, err := s.attachedVolumes(ctx)
		return values.From(values.From(findVolume(attached, id)).State) == "in-use", err
	}, func() error {
		return claim{volumes: []string{id}}.whenFree(ctx, s.Workspace, func() error {
			_, err := s.Volumes.PcloudPvminstancesVolumesPost(&volumes.PcloudPvminstancesVolumesPostParams{Context: ctx, PvmInstanceID: s.id, VolumeID: id}, nil)
			return err
		})
	})
}

func sendTier(ctx context.Context, update *update, s *server) error {
	if update.Old.DeploymentType == noStorage {
		return nil // The first value after an import is only recorded.
	}
	var boot *models.VolumeReference
	return s.ensure(ctx, "the new tier", func() (bool, error) {
		attached, err := s.attachedVolumes(ctx)
		if boot = findBootVolume(attached); err == nil && boot == nil {
			err = errors.New("the instance has no boot volume; remove pi_storage_type")
		}
		return values.From(values.From(boot).DiskType) == update.New.StorageType, err
	}, func() error {
		_, err := s.Volumes.PcloudCloudinstancesVolumesActionPost(&volumes.PcloudCloudinstancesVolumesActionPostParams{
			Context: ctx, VolumeID: values.From(boot.VolumeID), Body: &models.VolumeAction{TargetStorageTier: &update.New.StorageType},
		}, nil)
		return err
	})
}
