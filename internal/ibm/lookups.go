package ibm

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	images "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_images"
	instances "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_p_vm_instances"
	volumes "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_volumes"
	"github.com/IBM-Cloud/power-go-client/power/client/workspaces"
	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/guard"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

// List asks for every instance of the workspace.
func (w *Workspace) List(ctx context.Context) ([]*models.PVMInstanceReference, error) {
	answer, err := w.Instances.PcloudPvminstancesGetall(&instances.PcloudPvminstancesGetallParams{Context: ctx}, nil)
	all := values.From(values.From(answer).Payload).PvmInstances
	if err == nil && all == nil {
		err = fmt.Errorf("the answer holds no list of the instances of workspace %s", w.WorkspaceID)
	}
	return WithoutNil(all), err
}

// IsDeleted reports whether the API says so of the workspace itself. A 404 does
// not, as a wrong zone gets one too, and a workspace that awaits reclamation can come back.
func (w *Workspace) IsDeleted(ctx context.Context) bool {
	answer, err := workspaces.New(w, nil).V1WorkspacesGet(&workspaces.V1WorkspacesGetParams{Context: ctx, WorkspaceID: w.WorkspaceID}, nil)
	status := strings.ToLower(values.From(values.From(values.From(answer).Payload).Status))
	return status == "removed" || status == "deleted" || cloudapi.HasStatus(err, http.StatusGone)
}

// Listed is what a workspace's lists tell of an instance.
type Listed struct {
	Instance *models.PVMInstanceReference
	Volumes  []*models.VolumeReference
}

// Lookup finds an instance in lists that all refreshes share, so it must not
// follow a write. If it reports false, the caller reads the instance itself.
func (w *Workspace) Lookup(ctx context.Context, id string) (Listed, bool) {
	return w.listing.Lookup(ctx, w.WorkspaceID, id)
}

// listWorkspace is a batch.Page. The API gives a whole workspace at once.
func (c *Client) listWorkspace(ctx context.Context, id, _ string) (map[string]Listed, string, error) {
	w := c.Workspace(id)
	waitForVolumes := guard.Start(func() (map[string][]*models.VolumeReference, error) { return w.volumesByInstance(ctx) })
	all, err := w.List(ctx)
	attached, _ := waitForVolumes() // Without this list, each instance asks for its own volumes.
	items := map[string]Listed{}
	for _, instance := range all {
		items[values.From(instance.PvmInstanceID)] = Listed{instance, attached[values.From(instance.PvmInstanceID)]}
	}
	return items, "", err
}

// ListVolumes asks for every volume of the workspace.
func (w *Workspace) ListVolumes(ctx context.Context) ([]*models.VolumeReference, error) {
	answer, err := w.Volumes.PcloudCloudinstancesVolumesGetall(&volumes.PcloudCloudinstancesVolumesGetallParams{Context: ctx}, nil)
	return WithoutNil(values.From(values.From(answer).Payload).Volumes), err
}

func (w *Workspace) volumesByInstance(ctx context.Context) (map[string][]*models.VolumeReference, error) {
	all, err := w.ListVolumes(ctx)
	attached := map[string][]*models.VolumeReference{}
	for _, volume := range all {
		for _, instance := range volume.PvmInstanceIDs {
			attached[instance] = append(attached[instance], volume)
		}
	}
	return attached, err
}

type imageKey struct{ workspace, idOrName string }

// Image finds a stock image or one of the workspace. It is nil if there is none.
func (w *Workspace) Image(ctx context.Context, idOrName string) (*models.Image, error) {
	return w.knownImages.Get(ctx, imageKey{w.WorkspaceID, idOrName}, func(ctx context.Context) (*models.Image, error) {
		stock, err := w.images.PcloudCloudinstancesStockimagesGet(&images.PcloudCloudinstancesStockimagesGetParams{Context: ctx, ImageID: idOrName}, nil)
		if !cloudapi.HasStatus(err, http.StatusNotFound, http.StatusBadRequest) {
			return values.From(stock).Payload, err
		}
		own, err := w.images.PcloudCloudinstancesImagesGet(&images.PcloudCloudinstancesImagesGetParams{Context: ctx, ImageID: idOrName}, nil)
		if cloudapi.HasStatus(err, http.StatusNotFound) {
			err = nil
		}
		return values.From(own).Payload, err
	})
}

// WithoutNil drops the nulls that any list in an answer may hold.
func WithoutNil[T any](items []*T) []*T {
	return slices.DeleteFunc(items, func(item *T) bool { return item == nil })
}
