package addon

import (
	"context"
	"slices"
	"strings"

	oke "github.com/oracle/oci-go-sdk/v65/containerengine"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci"
)

// The lookups of what an install names, before a replacement disables anything.

func clusterExists(ctx context.Context, plan *replacement, id string) (engine.Presence, error) {
	if id == plan.Old.ClusterID {
		return engine.Present, nil
	}
	return oci.Lookup(func(ctx context.Context, id string) (bool, error) {
		got, err := plan.Client.GetCluster(ctx, oke.GetClusterRequest{ClusterId: &id})
		return got.LifecycleState != oke.ClusterLifecycleStateDeleted && got.LifecycleState != oke.ClusterLifecycleStateDeleting, err
	}).Presence(ctx, id, plan.Old.ClusterID)
}

func nameIsOffered(ctx context.Context, plan *replacement, name string) (engine.Presence, error) {
	if plan.New.id() == plan.Old.id() {
		return engine.Present, nil
	}
	options, err := optionsOf(ctx, plan)
	var names []string
	for _, option := range options {
		names = append(names, values.From(option.Name))
	}
	return among(names, func(offered string) bool { return offered == name }), err
}

func versionIsOffered(ctx context.Context, plan *replacement, version string) (engine.Presence, error) {
	options, err := optionsOf(ctx, plan)
	var versions []string
	for _, option := range options {
		for _, offered := range option.Versions {
			if values.From(option.Name) == plan.New.Name {
				versions = append(versions, values.From(offered.VersionNumber))
			}
		}
	}
	// Either side may have a "v" before the number, or a build after it.
	number := func(version string) string {
		number, _, _ := strings.Cut(strings.TrimPrefix(version, "v"), "-")
		return number
	}
	return among(versions, func(offered string) bool { return number(offered) == number(version) }), err
}

// among believes only a catalogue that is not empty and names all its entries.
func among(catalogue []string, matches func(string) bool) engine.Presence {
	switch {
	case slices.ContainsFunc(catalogue, matches):
		return engine.Present
	case len(catalogue) == 0 || slices.Contains(catalogue, ""):
		return engine.NotKnown
	}
	return engine.Missing
}

// optionsOf lists the add-ons that the new cluster can have, if that is known.
func optionsOf(ctx context.Context, plan *replacement) ([]oke.AddonOptionSummary, error) {
	if plan.New.ClusterID == "" {
		return nil, nil
	}
	cluster, err := plan.Client.GetCluster(ctx, oke.GetClusterRequest{ClusterId: &plan.New.ClusterID})
	if err != nil || cluster.KubernetesVersion == nil {
		return nil, err
	}
	return oci.AllPages(func(page *string) ([]oke.AddonOptionSummary, *string, error) {
		got, err := plan.Client.ListAddonOptions(ctx, oke.ListAddonOptionsRequest{
			KubernetesVersion: cluster.KubernetesVersion, ShouldShowAllVersions: new(true), Page: page,
		})
		return got.Items, got.OpcNextPage, err
	})
}
