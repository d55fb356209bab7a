package ibm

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
	allowMixedPools = t.Step("allowing several storage pools", onEach(poolAffinityBecomes(false))).Calls(putInstance)
	changeVolumes   = t.Step("changing the volumes", onEach(sendVolumes)).Calls("pcloud.pvminstances.volumes.delete", "pcloud.pvminstances.volumes.post")
	requireOnePool  = t.Step("requiring one storage pool", onEach(poolAffinityBecomes(true))).Calls(putInstance)
	changeTier      = t.Step("changing the boot volume's tier", onEach(sendTier)).Calls("pcloud.cloudinstances.volumes.action.post")
)

// hasNoStorage spares an import, which finds no boot volume to read the tier from.
func hasNoStorage(_ context.Context, op *op) (bool, error) {
	if op.Old.DeploymentType == noStorage && op.Old.StorageType == "" && op.Imported() {
		op.Warn("pi_storage_type is recorded, not sent", "The instance has no boot volume, so the import could not fill it in. "+
			"To send the value, apply with -replace. From the next apply on, a change to it replaces the instance.")
		return false, nil
	}
	return op.Old.DeploymentType == noStorage, nil
}

func poolAffinityBecomes(onePool bool) func(context.Context, *op, *server) error {
	return func(ctx context.Context, op *op, s *server) error {
		if op.New.OnePool != onePool {
			return nil
		}
		return s.sendPoolAffinity(ctx, onePool)
	}
}

func (s *server) sendPoolAffinity(ctx context.Context, onePool bool) error {
	return s.update(ctx, "the storage pool affinity", models.PVMInstanceUpdate{StoragePoolAffinity: &onePool},
		func(live *instance) bool { return live.OnePool == onePool })
}

func findVolume(attached []*models.VolumeReference, id string) *models.VolumeReference {
	return find(attached, func(volume *models.VolumeReference) bool { return values.From(volume.VolumeID) == id })
}

func findBootVolume(attached []*models.VolumeReference) *models.VolumeReference {
	return find(attached, func(volume *models.VolumeReference) bool { return values.From(volume.BootVolume) })
}

func sendVolumes(ctx context.Context, op *op, s *server) error {
	for _, id := range values.Without(op.Old.Volumes, op.New.Volumes) {
		if err := s.detach(ctx, id); err != nil {
			return err
		}
	}
	for _, id := range values.Without(op.New.Volumes, op.Old.Volumes) {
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
		_, err := s.volumes.PcloudPvminstancesVolumesDelete(&volumes.PcloudPvminstancesVolumesDeleteParams{Context: ctx, PvmInstanceID: s.id, VolumeID: id}, nil)
		return err
	})
}

func (s *server) attach(ctx context.Context, id string) error {
	return s.ensure(ctx, "the attachment of volume "+id, func() (bool, error) {
		attached, err := s.attachedVolumes(ctx)
		return values.From(values.From(findVolume(attached, id)).State) == "in-use", err
	}, func() error {
		_, err := s.volumes.PcloudPvminstancesVolumesPost(&volumes.PcloudPvminstancesVolumesPostParams{Context: ctx, PvmInstanceID: s.id, VolumeID: id}, nil)
		return err
	})
}

func sendTier(ctx context.Context, op *op, s *server) error {
	if op.Old.DeploymentType == noStorage {
		return nil // The first value after an import is only recorded.
	}
	var boot *models.VolumeReference
	return s.ensure(ctx, "the new tier", func() (bool, error) {
		attached, err := s.attachedVolumes(ctx)
		if boot = findBootVolume(attached); err == nil && boot == nil {
			err = errors.New("the instance has no boot volume; remove pi_storage_type")
		}
		return values.From(values.From(boot).DiskType) == op.New.StorageType, err
	}, func() error {
		_, err := s.volumes.PcloudCloudinstancesVolumesActionPost(&volumes.PcloudCloudinstancesVolumesActionPostParams{
			Context: ctx, VolumeID: values.From(boot.VolumeID), Body: &models.VolumeAction{TargetStorageTier: &op.New.StorageType},
		}, nil)
		return err
	})
}
