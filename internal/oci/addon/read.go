package addon

import (
	"context"
	"errors"
	"slices"
	"strings"

	oke "github.com/oracle/oci-go-sdk/v65/containerengine"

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
		State: string(live.LifecycleState), TimeCreated: oci.Timestamp(live.TimeCreated),
	}
	for _, entry := range live.Configurations {
		found.Configurations = append(found.Configurations, configuration{values.From(entry.Key), values.From(entry.Value)})
	}
	if problem := live.AddonError; problem != nil {
		found.Errors = []addonError{{values.From(problem.Code), values.From(problem.Message), values.From(problem.Status)}}
	}
	return found, nil
}

// findAddon returns the add-on, or ErrGone once the cluster's list confirms that.
func findAddon(ctx context.Context, c *oci.Client, a *addon) (oke.Addon, error) {
	got, err := c.GetAddon(ctx, oke.GetAddonRequest{ClusterId: &a.ClusterID, AddonName: &a.Name})
	switch {
	case oci.IsNotFound(err):
		err = confirmGone(ctx, c, a, err)
	case err == nil && got.LifecycleState == oke.AddonLifecycleStateDeleted:
		err = engine.ErrGone
	case err == nil && got.Name == nil:
		err = errors.New("GetAddon: the answer holds no add-on")
	}
	return got.Addon, err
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
