package instance

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	vpmem "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_v_p_mem_volumes"
	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
)

var changeVPMEM = t.Step("changing the vPMEM volumes", onEach(sendVPMEM),
	"pcloud.pvminstances.vpmem-volumes.put", "pcloud.pvminstances.vpmem-volumes.delete", "pcloud.pvminstances.vpmem-volumes.post").
	NeedsStopIf("it is more than a rename", addsOrDeletesVPMEM).
	DisruptsIf("deletes the contents of a vPMEM volume", "one is removed or resized", deletesVPMEM)

// vpmemChanges is the way from one list of volumes to another. The API cannot
// resize, so a resized volume is both deleted and added.
type vpmemChanges struct {
	renamed        map[string]string
	deleted, added []vpmemVolume
}

func compareVPMEM(old, updated []vpmemVolume) vpmemChanges {
	lacking := func(volumes, others []vpmemVolume) []vpmemVolume {
		return slices.DeleteFunc(slices.Clone(volumes), func(v vpmemVolume) bool {
			return slices.ContainsFunc(others, func(other vpmemVolume) bool { return other.Name == v.Name && other.Size == v.Size })
		})
	}
	hasName := func(volumes []vpmemVolume, name string) bool {
		return slices.ContainsFunc(volumes, func(v vpmemVolume) bool { return v.Name == name })
	}
	changes := vpmemChanges{renamed: map[string]string{}, added: lacking(updated, old)}
	for _, gone := range lacking(old, updated) {
		heir := slices.IndexFunc(changes.added, func(v vpmemVolume) bool { return v.Size == gone.Size && !hasName(old, v.Name) })
		if heir < 0 || hasName(updated, gone.Name) {
			changes.deleted = append(changes.deleted, gone)
			continue
		}
		changes.renamed[gone.Name] = changes.added[heir].Name
		changes.added = slices.Delete(changes.added, heir, heir+1)
	}
	return changes
}

func addsOrDeletesVPMEM(c change) bool {
	changes := compareVPMEM(c.Old.VPMEM, c.New.VPMEM)
	return len(changes.added)+len(changes.deleted) > 0
}

func deletesVPMEM(c change) bool {
	return len(compareVPMEM(c.Old.VPMEM, c.New.VPMEM).deleted) > 0
}

func sendVPMEM(ctx context.Context, update *update, s *server) error {
	changes := compareVPMEM(update.Old.VPMEM, update.New.VPMEM)
	for from, to := range changes.renamed {
		if err := s.renameVPMEM(ctx, from, to); err != nil {
			return err
		}
	}
	for _, volume := range changes.deleted {
		if err := s.deleteVPMEM(ctx, volume); err != nil {
			return err
		}
	}
	for _, volume := range changes.added {
		if err := s.addVPMEM(ctx, volume); err != nil {
			return err
		}
	}
	return nil
}

// findVPMEM goes by the name, as each replicant has its own ids.
func (s *server) findVPMEM(name string) *models.VPMemVolumeReference {
	return find(s.live.VpmemVolumes, func(volume *models.VPMemVolumeReference) bool { return values.From(volume.Name) == name })
}

func (s *server) hasVPMEM(volume vpmemVolume) bool {
	return values.From(values.From(s.findVPMEM(volume.Name)).Size) == float64(volume.Size)
}

func (s *server) renameVPMEM(ctx context.Context, from, to string) error {
	return s.ensure(ctx, "the new name of a vPMEM volume", func() (bool, error) { return s.findVPMEM(from) == nil, nil }, func() error {
		_, err := s.VPMEM.PcloudPvminstancesVpmemVolumesPut(&vpmem.PcloudPvminstancesVpmemVolumesPutParams{
			Context: ctx, PvmInstanceID: s.id, VpmemVolumeID: values.From(s.findVPMEM(from).UUID), Body: &models.VPMemVolumeUpdate{Name: &to},
		}, nil)
		return err
	})
}

func (s *server) deleteVPMEM(ctx context.Context, volume vpmemVolume) error {
	return s.ensure(ctx, "the deletion of a vPMEM volume", func() (bool, error) { return !s.hasVPMEM(volume), nil }, func() error {
		_, err := s.VPMEM.PcloudPvminstancesVpmemVolumesDelete(&vpmem.PcloudPvminstancesVpmemVolumesDeleteParams{
			Context: ctx, PvmInstanceID: s.id, VpmemVolumeID: values.From(s.findVPMEM(volume.Name).UUID),
		}, nil)
		return err
	})
}

func (s *server) addVPMEM(ctx context.Context, volume vpmemVolume) error {
	const goal = "a new vPMEM volume"
	err := s.ensure(ctx, goal, func() (bool, error) { return s.hasVPMEM(volume), nil }, func() error {
		_, err := s.VPMEM.PcloudPvminstancesVpmemVolumesPost(&vpmem.PcloudPvminstancesVpmemVolumesPostParams{
			Context: ctx, PvmInstanceID: s.id, Body: &models.VPMemVolumeAttach{VpmemVolumes: []*models.VPMemVolumeCreate{volume.request()}},
		}, nil)
		return err
	})
	if err != nil {
		return err
	}
	return s.await(ctx, goal, func() (string, error) {
		switch live := values.From(s.findVPMEM(volume.Name)); strings.ToLower(values.From(live.Status)) {
		case "active":
			return wait.Done, nil
		case "error":
			return "", fmt.Errorf("the volume failed: %w (%s)", cloudapi.Report(live.Reason), live.ErrorCode)
		default:
			return fmt.Sprintf("its status is %q", values.From(live.Status)), nil
		}
	})
}

func (v vpmemVolume) request() *models.VPMemVolumeCreate {
	return &models.VPMemVolumeCreate{Name: &v.Name, Size: &v.Size}
}

// describeVPMEM carries the tags over, for the tag read to compare. A name or a
// size that an answer leaves out stays too: a new one would delete the volume.
func describeVPMEM(reported []*models.VPMemVolumeReference, stored []vpmemDetails) (blocks []vpmemVolume, all []vpmemDetails) {
	for _, volume := range reported {
		details := vpmemDetails{
			ID: values.From(volume.UUID), Name: values.From(volume.Name), Size: values.From(volume.Size),
			Status: values.From(volume.Status), ErrorCode: volume.ErrorCode, Reason: volume.Reason,
			CRN: string(volume.Crn), Href: values.From(volume.Href), InstanceID: values.From(volume.PvmInstanceID),
		}
		if volume.CreationDate != nil {
			details.Created = volume.CreationDate.String()
		}
		if volume.UpdatedDate != nil {
			details.Updated = volume.UpdatedDate.String()
		}
		if i := slices.IndexFunc(stored, func(known vpmemDetails) bool { return known.ID == details.ID }); i >= 0 {
			details.Tags, details.Name, details.Size = stored[i].Tags, cmp.Or(details.Name, stored[i].Name), cmp.Or(details.Size, stored[i].Size)
		}
		blocks, all = append(blocks, vpmemVolume{Name: details.Name, Size: int64(details.Size), ID: details.ID}), append(all, details)
	}
	return blocks, all
}
