package addon

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	oke "github.com/oracle/oci-go-sdk/v65/containerengine"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci"
)

func readAddon(ctx context.Context, read *readPhase) (*addon, error) {
	live, err := findAddon(ctx, read.Client, read.Stored)
	if err != nil {
		return nil, err
	}
	found := &addon{
		ID: read.Stored.ID, ClusterID: read.Stored.ClusterID, Name: read.Stored.Name,
		Version: values.From(live.Version), InstalledVersion: values.From(live.CurrentInstalledVersion),
		State: string(live.LifecycleState), TimeCreated: oci.Timestamp(live.TimeCreated), Configurations: configurationsOf(live.Addon),
	}
	if problem := live.AddonError; problem != nil {
		found.Errors = []addonError{{values.From(problem.Code), values.From(problem.Message), values.From(problem.Status)}}
	}
	return found, nil
}

func configurationsOf(live oke.Addon) (all []configuration) {
	for _, entry := range live.Configurations {
		all = append(all, configuration{values.From(entry.Key), values.From(entry.Value)})
	}
	return all
}

// findAddon returns the add-on, or ErrGone once its cluster confirms that.
func findAddon(ctx context.Context, c *oci.Client, a *addon) (oke.GetAddonResponse, error) {
	got, err := c.GetAddon(ctx, oke.GetAddonRequest{ClusterId: &a.ClusterID, AddonName: &a.Name})
	switch {
	case err != nil:
		err = goneOr(ctx, c, a, err)
	case got.LifecycleState == oke.AddonLifecycleStateDeleted:
		err = engine.ErrGone
	case got.Name == nil:
		err = errors.New("GetAddon: the answer holds no add-on")
	}
	return got, err
}

// goneOr turns the refusal of a call into ErrGone, if the cluster's list lacks the
// add-on or the cluster says that it is deleted.
func goneOr(ctx context.Context, c *oci.Client, a *addon, refusal error) error {
	if !cloudapi.HasStatus(refusal, http.StatusNotFound, http.StatusBadRequest, http.StatusConflict) {
		return refusal
	}
	if oci.IsNotFound(refusal) {
		if refusal = confirmGone(ctx, c, a, refusal); errors.Is(refusal, engine.ErrGone) {
			return refusal
		}
	}
	if cluster, err := c.GetCluster(ctx, oke.GetClusterRequest{ClusterId: &a.ClusterID}); err == nil && cluster.LifecycleState == oke.ClusterLifecycleStateDeleted {
		return engine.ErrGone
	}
	return refusal
}

func confirmGone(ctx context.Context, c *oci.Client, a *addon, notFound error) error {
	listed, err := oci.AllPages(func(page *string) ([]oke.AddonSummary, *string, error) {
		got, err := c.ListAddons(ctx, oke.ListAddonsRequest{ClusterId: &a.ClusterID, Page: page})
		return got.Items, got.OpcNextPage, err
	})
	if err != nil {
		return c.Unconfirmed("cluster "+a.ClusterID, notFound, err)
	}
	if slices.ContainsFunc(listed, func(row oke.AddonSummary) bool {
		return strings.EqualFold(values.From(row.Name), a.Name) && row.LifecycleState != oke.AddonLifecycleStateDeleted
	}) {
		return notFound
	}
	return engine.ErrGone
}
