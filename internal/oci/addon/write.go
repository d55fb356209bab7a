package addon

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	oke "github.com/oracle/oci-go-sdk/v65/containerengine"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci"
)

func installAddon(ctx context.Context, create *createPhase) error {
	c, wanted := create.Client, create.New
	// Asking first covers a work request that cannot be read.
	if wanted.OverrideExisting {
		if _, err := findAddon(ctx, c, wanted); err == nil {
			create.TookOver()
		} else if !errors.Is(err, engine.ErrGone) {
			return err
		}
	}
	accepted, err := c.InstallAddon(ctx, oke.InstallAddonRequest{
		ClusterId: &wanted.ClusterID, OpcRetryToken: oci.RetryToken(),
		InstallAddonDetails: oke.InstallAddonDetails{
			AddonName: &wanted.Name, Version: values.IfSet(wanted.Version),
			Configurations: toSend(wanted.Configurations), IsOverrideExisting: values.IfSet(wanted.OverrideExisting),
		},
	})
	if refusal, ok := errors.AsType[*cloudapi.Error](err); ok && refusal.Status == http.StatusConflict && strings.Contains(refusal.Message, "exists") {
		refusal.Remedy = "Set override_existing = true to take the add-on over, or import it with the id clusters/{cluster_id}/addons/{addon_name}."
	}
	if err != nil {
		return err
	}

	wanted.ID = wanted.id()
	err = c.AwaitAddonWork(ctx, accepted.OpcWorkRequestId, func(work oke.WorkRequest) {
		if work.OperationType == oke.WorkRequestOperationTypeUpdateAddon {
			create.TookOver()
		}
	})
	// Either the work request or the add-on itself can show that the install is done.
	switch {
	case oci.IsWithheld(err):
		awaitArrival(ctx, c, wanted)
		return awaitAddon(ctx, c, wanted, create.WarnOf)
	case err != nil:
		return err
	}
	if err = awaitAddon(ctx, c, wanted, create.WarnOf); errors.As(err, new(unreadable)) {
		return nil // The engine's read-back warns of it.
	}
	return err
}

func updateAddon(ctx context.Context, update *updatePhase) error {
	c, old, wanted := update.Client, update.Old, update.New
	var accepted oke.UpdateAddonResponse
	if err := oci.RetryIfModified(ctx, func(ctx context.Context) error {
		live, err := findAddon(ctx, c, wanted)
		if err != nil {
			return err
		}
		accepted, err = c.UpdateAddon(ctx, oke.UpdateAddonRequest{
			ClusterId: &wanted.ClusterID, AddonName: &wanted.Name, IfMatch: live.Etag,
			UpdateAddonDetails: oke.UpdateAddonDetails{
				// An update without a version unpins, so the version goes with every one.
				Version: values.IfSet(oci.Merged(old.Version, wanted.Version, values.From(live.Version))),
				Configurations: toSend(oci.MergedList(old.Configurations, wanted.Configurations, configurationsOf(live.Addon),
					func(entry configuration) string { return entry.Key })),
			},
		})
		return err
	}); err != nil {
		return err
	}
	if err := c.AwaitAddonWork(ctx, accepted.OpcWorkRequestId, func(oke.WorkRequest) {}); err != nil {
		return err
	}
	return awaitAddon(ctx, c, wanted, update.WarnOf)
}

func disableAddon(ctx context.Context, del *deletePhase) error {
	stored := del.Stored
	accepted, err := del.Client.DisableAddon(ctx, oke.DisableAddonRequest{
		ClusterId: &stored.ClusterID, AddonName: &stored.Name, IsRemoveExistingAddOn: &stored.RemoveResources,
	})
	if err != nil {
		return goneOr(ctx, del.Client, stored, err)
	}
	return del.Client.AwaitAddonWork(ctx, accepted.OpcWorkRequestId, func(oke.WorkRequest) {})
}

// unreadable marks a read that failed, which says nothing of the add-on's health.
type unreadable struct{ error }

func (u unreadable) Unwrap() error { return u.error }

// awaitArrival gives an install whose work request is unreadable the time to show.
// The next read reports whatever is still wrong.
func awaitArrival(ctx context.Context, c *oci.Client, a *addon) {
	_ = wait.AtMost(ctx, 2*time.Minute, "the add-on to appear", func(ctx context.Context) (string, error) {
		if _, err := findAddon(ctx, c, a); errors.Is(err, engine.ErrGone) || oci.IsNotFound(err) {
			return "it is not there yet", nil
		}
		return wait.Done, nil
	})
}

// awaitAddon waits for the add-on to come to rest, and warns if it needs attention.
func awaitAddon(ctx context.Context, c *oci.Client, a *addon, warn func(summary string, cause error)) error {
	return wait.Until(ctx, "the add-on to be active", func(ctx context.Context) (string, error) {
		live, err := findAddon(ctx, c, a)
		if err != nil {
			return "", unreadable{err}
		}
		state, problem := string(live.LifecycleState), values.From(live.AddonError)
		reason := fmt.Errorf("its state is %q: %w (%s)", state, cloudapi.Report(values.From(problem.Message)), values.From(problem.Code))
		switch state {
		case "CREATING", "UPDATING":
			return "its state is " + state, nil
		case "NEEDS_ATTENTION":
			warn("the add-on needs attention", fmt.Errorf("the change was made, but %w", reason))
			return wait.Done, nil
		case "ACTIVE":
			return wait.Done, nil
		default:
			return "", reason
		}
	})
}

// toSend is never nil, so that an empty list is sent.
func toSend(entries []configuration) []oke.AddonConfiguration {
	sent := make([]oke.AddonConfiguration, len(entries))
	for i, entry := range entries {
		sent[i] = oke.AddonConfiguration{Key: &entry.Key, Value: &entry.Value}
	}
	return sent
}
