// Package addon serves oci_containerengine_addon.
package addon

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci"
)

const resourceType = "oci_containerengine_addon"

type addon struct {
	ID               string          `tf:"id"`
	ClusterID        string          `tf:"cluster_id"`
	Name             string          `tf:"addon_name"`
	Version          string          `tf:"version"`
	Configurations   []configuration `tf:"configurations"`
	OverrideExisting bool            `tf:"override_existing"`
	RemoveResources  bool            `tf:"remove_addon_resources_on_delete"`
	InstalledVersion string          `tf:"current_installed_version"`
	State            string          `tf:"state"`
	TimeCreated      string          `tf:"time_created"`
	Errors           []addonError    `tf:"addon_error"`
}

type configuration struct {
	Key   string `tf:"key"`
	Value string `tf:"value"`
}

type addonError struct {
	Code    string `tf:"code"`
	Message string `tf:"message"`
	Status  string `tf:"status"`
}

type (
	draftPhase  = engine.Draft[addon, *oci.Client]
	planPhase   = engine.Plan[addon, *oci.Client]
	replacement = engine.Replacement[addon, *oci.Client]
	createPhase = engine.Create[addon, *oci.Client]
	readPhase   = engine.Read[addon, *oci.Client]
	updatePhase = engine.Update[addon, *oci.Client]
	deletePhase = engine.Delete[addon, *oci.Client]
)

// The SDK does not escape what it puts in a path, so these allow nothing that needs it.
var (
	validClusterID = oci.Matching(`ocid1\.[\w.-]+`, "must be the OCID of a cluster, such as ocid1.cluster.oc1.phx.aaaa")
	validAddonName = oci.Matching(`\w[\w.-]*`, "must be the name of an add-on, such as CertManager")
)

var t engine.Table[addon, *oci.Client]

var edit = t.Step("updating the add-on", updateAddon, "UpdateAddon", "GetWorkRequest")

// Resource is oci_containerengine_addon.
var Resource = engine.Resource[addon, *oci.Client]{
	Type:        resourceType,
	Description: "An add-on of an enhanced Kubernetes Engine cluster.",
	Rows: t.Rows(
		t.String("id", "`clusters/{cluster_id}/addons/{addon_name}`.").Computed(),
		t.String("cluster_id", "The OCID of the cluster.").Required().Valid(validClusterID).MustExist(clusterExists).Replaces(),
		t.String("addon_name", "The add-on, such as `ClusterAutoscaler`.").Required().Valid(validAddonName).MustExist(nameIsOffered).Replaces(),
		t.String("version", "The version to pin. If unset, the add-on updates automatically.").
			Optional().MustExist(versionIsOffered).Updates(edit).HiddenUpstream(),
		t.Blocks("configurations", "A setting of the add-on. A key that no block names is removed.",
			t.String("key", "The setting's name.").Required().Valid(oci.Matching(`(?s).+`, "is empty; name a setting")).Updates(edit),
			t.String("value", "The setting's value. If unset, it is empty.").Optional().Updates(edit).HiddenUpstream(),
		).Optional().KeyedBy("key").Updates(edit).HiddenUpstream(),
		t.Bool("override_existing", "Whether a create takes over an add-on that is already installed.").Optional().Default(false).StateOnly(),
		t.Bool("remove_addon_resources_on_delete", "Whether a destroy also deletes the add-on's Kubernetes objects.").
			Required().ObeyedByDelete(losesObjects).StateOnly(),
		t.String("current_installed_version", "The version that runs now.").Computed().ChangesWith(engine.AnyWrite),
		t.String("state", "The lifecycle state, such as `ACTIVE` or `NEEDS_ATTENTION`.").Computed().ChangesWith(engine.AnyWrite),
		t.String("time_created", "When the add-on was installed.").Computed(),
		t.Blocks("addon_error", "What is wrong with the add-on, if anything.",
			t.String("code", "The error's code.").Computed(),
			t.String("message", "The error's text.").Computed(),
			t.String("status", "The error's HTTP status.").Computed(),
		).Computed().ChangesWith(engine.AnyWrite),
	),
	Steps:    []*engine.Step[addon, *oci.Client]{edit},
	Timeouts: engine.Timeouts{Create: 20 * time.Minute, Update: 20 * time.Minute, Delete: 20 * time.Minute},
	Scope: func(_ context.Context, c *oci.Client, a *addon) (*oci.Client, error) {
		return c, c.CheckRegion(a.ClusterID)
	},
	PlanCreate:     planInstall,
	PlanReplace:    planReplacement,
	DestroyWarning: essentialWarning,
	Create:         installAddon,
	Read:           readAddon,
	Delete:         disableAddon,
	ParseID:        parseID,
}

func (a *addon) id() string { return "clusters/" + a.ClusterID + "/addons/" + a.Name }

func parseID(id string) (*addon, error) {
	cluster, name, _ := strings.Cut(strings.TrimPrefix(id, "clusters/"), "/addons/")
	named := &addon{ID: id, ClusterID: cluster, Name: name}
	if named.id() != id || validClusterID(cluster) != nil || validAddonName(name) != nil {
		return nil, fmt.Errorf("the id %q must have the form clusters/{cluster OCID}/addons/{add-on name}", id)
	}
	return named, nil
}
