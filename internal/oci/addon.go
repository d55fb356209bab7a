package oci

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	oke "github.com/oracle/oci-go-sdk/v65/containerengine"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

const addonType = "oci_containerengine_addon"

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

type addonOp = engine.Op[addon, *client]

// The SDK does not escape what it puts in a path, so these allow nothing that needs it.
var (
	validClusterID = matching(`ocid1\.[\w.-]+`, "must be the OCID of a cluster, such as ocid1.cluster.oc1.phx.aaaa")
	validAddonName = matching(`\w[\w.-]*`, "must be the name of an add-on, such as CertManager")
)

func addonResource() engine.Resource[addon, *client] {
	var t engine.Table[addon, *client]
	update := t.Step("updating the add-on", updateAddon).Calls("UpdateAddon", "GetWorkRequest")
	return engine.Resource[addon, *client]{
		Type:        addonType,
		Description: "An add-on of an enhanced Kubernetes Engine cluster.",
		Rows: t.Rows(
			t.String("id", "`clusters/{cluster_id}/addons/{addon_name}`.").Computed(),
			t.String("cluster_id", "The OCID of the cluster.").Required().Valid(validClusterID).Replaces(),
			t.String("addon_name", "The add-on, such as `ClusterAutoscaler`.").Required().Valid(validAddonName).Replaces(),
			t.String("version", "The version to pin. If unset, the add-on updates automatically.").Optional().Updates(update).HiddenUpstream(),
			t.Blocks("configurations", "A setting of the add-on. A key that no block names is removed.",
				t.String("key", "The setting's name.").Required().Valid(matching(`(?s).+`, "is empty; name a setting")).Updates(update),
				t.String("value", "The setting's value. If unset, it is empty.").Optional().Updates(update).HiddenUpstream(),
			).Optional().KeyedBy("key").Updates(update).HiddenUpstream(),
			t.Bool("override_existing", "Whether a create takes over an add-on that is already installed.").Optional().Default(false).Local(),
			t.Bool("remove_addon_resources_on_delete", "Whether a destroy also deletes the add-on's Kubernetes objects.").Required().Local(),
			t.String("current_installed_version", "The version that runs now.").Computed().ChangesOnWrite(),
			t.String("state", "The lifecycle state, such as `ACTIVE` or `NEEDS_ATTENTION`.").Computed().ChangesOnWrite(),
			t.String("time_created", "When the add-on was installed.").Computed(),
			t.Blocks("addon_error", "What is wrong with the add-on, if anything.",
				t.String("code", "The error's code.").Computed(),
				t.String("message", "The error's text.").Computed(),
				t.String("status", "The error's HTTP status.").Computed(),
			).Computed().ChangesOnWrite(),
		),
		Steps:    t.Steps(update),
		Timeouts: engine.Timeouts{Create: 20 * time.Minute, Update: 20 * time.Minute, Delete: 20 * time.Minute},
		Scope:    func(_ context.Context, c *client, a *addon) (*client, error) { return c, c.checkRegion(a.ClusterID) },
		Create:   installAddon,
		Read:     readAddon,
		Delete:   disableAddon,
		ParseID:  parseAddonID,
	}
}

func (a *addon) id() string { return "clusters/" + a.ClusterID + "/addons/" + a.Name }

func parseAddonID(id string) (*addon, error) {
	cluster, name, _ := strings.Cut(strings.TrimPrefix(id, "clusters/"), "/addons/")
	named := &addon{ID: id, ClusterID: cluster, Name: name}
	if named.id() != id || validClusterID(cluster) != nil || validAddonName(name) != nil {
		return nil, fmt.Errorf("the id %q must have the form clusters/{cluster OCID}/addons/{add-on name}", id)
	}
	return named, nil
}

// configurations is never nil, so that an empty list is sent.
func (a *addon) configurations() []oke.AddonConfiguration {
	sent := make([]oke.AddonConfiguration, len(a.Configurations))
	for i, entry := range a.Configurations {
		sent[i] = oke.AddonConfiguration{Key: &entry.Key, Value: &entry.Value}
	}
	return sent
}

// findAddon returns the add-on, or ErrGone once the cluster's list confirms that.
func (c *client) findAddon(ctx context.Context, a *addon) (oke.Addon, error) {
	got, err := c.getAddon(ctx, oke.GetAddonRequest{ClusterId: &a.ClusterID, AddonName: &a.Name})
	switch {
	case isNotFound(err):
		err = c.confirmAddonGone(ctx, a, err)
	case err == nil && got.LifecycleState == oke.AddonLifecycleStateDeleted:
		err = engine.ErrGone
	case err == nil && got.Name == nil:
		err = errors.New("GetAddon: the answer holds no add-on")
	}
	return got.Addon, err
}

func (c *client) confirmAddonGone(ctx context.Context, a *addon, notFound error) error {
	listed, err := allPages(func(page *string) ([]oke.AddonSummary, *string, error) {
		got, err := c.listAddons(ctx, oke.ListAddonsRequest{ClusterId: &a.ClusterID, Page: page})
		return got.Items, got.OpcNextPage, err
	})
	if err != nil {
		return c.unconfirmed("cluster "+a.ClusterID, notFound, err)
	}
	if slices.ContainsFunc(listed, func(row oke.AddonSummary) bool {
		return strings.EqualFold(values.From(row.Name), a.Name) && row.LifecycleState != oke.AddonLifecycleStateDeleted
	}) {
		return notFound
	}
	return engine.ErrGone
}

func readAddon(ctx context.Context, op *addonOp) (*addon, error) {
	live, err := op.Client.findAddon(ctx, op.Old)
	if err != nil {
		return nil, err
	}
	read := &addon{
		ID: op.Old.ID, ClusterID: op.Old.ClusterID, Name: op.Old.Name,
		Version: values.From(live.Version), InstalledVersion: values.From(live.CurrentInstalledVersion),
		State: string(live.LifecycleState), TimeCreated: timestamp(live.TimeCreated),
	}
	for _, entry := range live.Configurations {
		read.Configurations = append(read.Configurations, configuration{values.From(entry.Key), values.From(entry.Value)})
	}
	if problem := live.AddonError; problem != nil {
		read.Errors = []addonError{{values.From(problem.Code), values.From(problem.Message), values.From(problem.Status)}}
	}
	return read, nil
}

func installAddon(ctx context.Context, op *addonOp) error {
	c, wanted := op.Client, op.New
	// Asking first covers a work request that cannot be read.
	if wanted.OverrideExisting {
		if _, err := c.findAddon(ctx, wanted); err == nil {
			op.TookOver()
		} else if !errors.Is(err, engine.ErrGone) {
			return err
		}
	}
	accepted, err := c.installAddon(ctx, oke.InstallAddonRequest{
		ClusterId: &wanted.ClusterID, OpcRetryToken: retryToken(),
		InstallAddonDetails: oke.InstallAddonDetails{
			AddonName: &wanted.Name, Version: values.IfSet(wanted.Version),
			Configurations: wanted.configurations(), IsOverrideExisting: values.IfSet(wanted.OverrideExisting),
		},
	})
	if refusal, ok := errors.AsType[*cloudapi.Error](err); ok && refusal.Status == http.StatusConflict && strings.Contains(refusal.Message, "exists") {
		refusal.Remedy = "Set override_existing = true to take the add-on over, or import it with the id " + wanted.id() + "."
	}
	if err != nil {
		return fmt.Errorf("installing %s: %w", wanted.id(), err)
	}

	wanted.ID = wanted.id()
	if err := c.awaitAddonWork(ctx, accepted.OpcWorkRequestId, func(work oke.WorkRequest) {
		if work.OperationType == oke.WorkRequestOperationTypeUpdateAddon {
			op.TookOver()
		}
	}); err != nil {
		return err
	}
	return awaitAddon(ctx, op)
}

func updateAddon(ctx context.Context, op *addonOp) error {
	wanted := op.New
	accepted, err := op.Client.updateAddon(ctx, oke.UpdateAddonRequest{
		ClusterId: &wanted.ClusterID, AddonName: &wanted.Name,
		// An update without a version unpins, so the version goes with every one.
		UpdateAddonDetails: oke.UpdateAddonDetails{Version: values.IfSet(wanted.Version), Configurations: wanted.configurations()},
	})
	if err != nil {
		return err
	}
	if err := op.Client.awaitAddonWork(ctx, accepted.OpcWorkRequestId, func(oke.WorkRequest) {}); err != nil {
		return err
	}
	return awaitAddon(ctx, op)
}

// awaitAddon waits for the add-on to come to rest, and passes on what ails it.
func awaitAddon(ctx context.Context, op *addonOp) error {
	return wait.Until(ctx, "the add-on to be active", func(ctx context.Context) (string, error) {
		live, err := op.Client.findAddon(ctx, op.New)
		if err != nil {
			return "", err
		}
		state, problem := string(live.LifecycleState), values.From(live.AddonError)
		reason := fmt.Sprintf("its state is %q: %s (%s)", state, values.From(problem.Message), values.From(problem.Code))
		switch state {
		case "CREATING", "UPDATING":
			return "its state is " + state, nil
		case "NEEDS_ATTENTION":
			op.Warn("the add-on needs attention", "The change was made, but "+reason+".")
			return wait.Done, nil
		case "ACTIVE":
			return wait.Done, nil
		default:
			return "", errors.New(reason)
		}
	})
}

func disableAddon(ctx context.Context, op *addonOp) error {
	stored := op.Old
	accepted, err := op.Client.disableAddon(ctx, oke.DisableAddonRequest{
		ClusterId: &stored.ClusterID, AddonName: &stored.Name, IsRemoveExistingAddOn: &stored.RemoveResources,
	})
	if isNotFound(err) {
		return op.Client.confirmAddonGone(ctx, stored, err)
	}
	if err != nil {
		return err
	}
	return op.Client.awaitAddonWork(ctx, accepted.OpcWorkRequestId, func(oke.WorkRequest) {})
}
