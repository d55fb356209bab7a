package addon

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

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
	if err := c.AwaitAddonWork(ctx, accepted.OpcWorkRequestId, func(work oke.WorkRequest) {
		if work.OperationType == oke.WorkRequestOperationTypeUpdateAddon {
			create.TookOver()
		}
	}); err != nil {
		return err
	}
	return awaitAddon(ctx, c, wanted, create.Warn)
}

func updateAddon(ctx context.Context, update *updatePhase) error {
	wanted := update.New
	accepted, err := update.Client.UpdateAddon(ctx, oke.UpdateAddonRequest{
		ClusterId: &wanted.ClusterID, AddonName: &wanted.Name,
		// An update without a version unpins, so the version goes with every one.
		UpdateAddonDetails: oke.UpdateAddonDetails{Version: values.IfSet(wanted.Version), Configurations: wanted.configurations()},
	})
	if err != nil {
		return err
	}
	if err := update.Client.AwaitAddonWork(ctx, accepted.OpcWorkRequestId, func(oke.WorkRequest) {}); err != nil {
		return err
	}
	return awaitAddon(ctx, update.Client, wanted, update.Warn)
}

func disableAddon(ctx context.Context, del *deletePhase) error {
	stored := del.Stored
	accepted, err := del.Client.DisableAddon(ctx, oke.DisableAddonRequest{
		ClusterId: &stored.ClusterID, AddonName: &stored.Name, IsRemoveExistingAddOn: &stored.RemoveResources,
	})
	if oci.IsNotFound(err) {
		return confirmGone(ctx, del.Client, stored, err)
	}
	if err != nil {
		return err
	}
	return del.Client.AwaitAddonWork(ctx, accepted.OpcWorkRequestId, func(oke.WorkRequest) {})
}

// awaitAddon waits for the add-on to come to rest, and warns if it needs attention.
func awaitAddon(ctx context.Context, c *oci.Client, a *addon, warn func(summary, detail string)) error {
	return wait.Until(ctx, "the add-on to be active", func(ctx context.Context) (string, error) {
		live, err := findAddon(ctx, c, a)
		if err != nil {
			return "", err
		}
		state, problem := string(live.LifecycleState), values.From(live.AddonError)
		reason := fmt.Sprintf("its state is %q: %s (%s)", state, values.From(problem.Message), values.From(problem.Code))
		switch state {
		case "CREATING", "UPDATING":
			return "its state is " + state, nil
		case "NEEDS_ATTENTION":
			warn("the add-on needs attention", "The change was made, but "+reason+".")
			return wait.Done, nil
		case "ACTIVE":
			return wait.Done, nil
		default:
			return "", errors.New(reason)
		}
	})
}

// configurations is never nil, so that an empty list is sent.
func (a *addon) configurations() []oke.AddonConfiguration {
	sent := make([]oke.AddonConfiguration, len(a.Configurations))
	for i, entry := range a.Configurations {
		sent[i] = oke.AddonConfiguration{Key: &entry.Key, Value: &entry.Value}
	}
	return sent
}
