package addon

import (
	"context"
	"errors"
	"slices"
	"strings"

	oke "github.com/oracle/oci-go-sdk/v65/containerengine"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

var (
	removeResourcesPath = t.Path("remove_addon_resources_on_delete")
	identityPaths       = []engine.Path[addon]{t.Path("cluster_id"), t.Path("addon_name")}
	overridePath        = t.Path("override_existing")
	versionPath         = t.Path("version")
)

// essential are the add-ons that come with a cluster.
var essential = []string{"CoreDNS", "KubeProxy", "Flannel", "OciVcnIpNative"}

func losesObjects(plan *planPhase) string {
	if plan.Old.RemoveResources && (!plan.New.RemoveResources || plan.Unknown(removeResourcesPath)) {
		return "the add-on's Kubernetes objects"
	}
	return ""
}

// planInstall says what a takeover erases.
func planInstall(ctx context.Context, draft *draftPhase) error {
	wanted := draft.New
	if !wanted.OverrideExisting && !draft.Unknown(overridePath) {
		return nil
	}
	if draft.Unknown(identityPaths...) {
		return nil // The cluster is most likely new. The plan is made again before the install.
	}
	live, err := findAddon(ctx, draft.Client, wanted)
	if errors.Is(err, engine.ErrGone) {
		return nil
	}
	if err != nil {
		return engine.CannotTell("If the add-on is installed already, override_existing erases each setting that configurations lacks. " +
			"It could not be read: " + err.Error() + ".")
	}

	var lost []string
	for _, entry := range configurationsOf(live.Addon) {
		if !slices.ContainsFunc(wanted.Configurations, func(own configuration) bool { return own.Key == entry.Key }) {
			lost = append(lost, entry.Key)
		}
	}
	if slices.Sort(lost); len(lost) > 0 {
		draft.Warn("override_existing erases settings", "The installed add-on has settings that no configurations block is known to name: "+
			strings.Join(lost, ", ")+". Add a block for each that should stay.")
	}
	if values.From(live.Version) != "" && wanted.Version == "" && !draft.Unknown(versionPath) {
		draft.Warn("override_existing lifts the version pin", "The installed add-on is pinned, and will update automatically. Set version to keep it pinned.")
	}
	return nil
}

func planReplacement(ctx context.Context, plan *replacement) error {
	if plan.New.OverrideExisting || plan.Unknown(overridePath) || plan.Unknown(identityPaths...) || plan.New.id() == plan.Old.id() {
		return nil
	}
	got, err := plan.Client.GetAddon(ctx, oke.GetAddonRequest{ClusterId: &plan.New.ClusterID, AddonName: &plan.New.Name})
	if err == nil && got.Name != nil && got.LifecycleState != oke.AddonLifecycleStateDeleted {
		return errors.New("the new add-on is installed already, so the replacement would disable the old one and then fail. " +
			"Set override_existing = true to take it over, or disable it first")
	}
	return nil
}

func essentialWarning(a *addon) (summary, detail string) {
	if !slices.Contains(essential, a.Name) {
		return "", ""
	}
	effect := "Its Kubernetes objects keep running, but OCI no longer manages them."
	if a.RemoveResources {
		effect = "Its Kubernetes objects are deleted too, and the cluster does not work without them."
	}
	return "this disables an essential add-on", "The add-on came with the cluster. " + effect +
		" To leave it installed, drop the resource from the state with a removed block or `terraform state rm`."
}
