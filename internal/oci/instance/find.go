package instance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci"
)

// findInstance returns an instance in any state, or ErrGone once the list of its
// compartment confirms that there is none.
func findInstance(ctx context.Context, c *oci.Client, compartment, id string) (core.GetInstanceResponse, error) {
	got, err := c.GetInstance(ctx, core.GetInstanceRequest{InstanceId: &id})
	if oci.IsNotFound(err) && compartment != "" {
		got.Instance, err = findListedInstance(ctx, c, compartment, id, err)
	}
	if err == nil && values.From(got.Id) != id {
		err = fmt.Errorf("GetInstance: the answer does not describe %s", id)
	}
	return got, err
}

func findListedInstance(ctx context.Context, c *oci.Client, compartment, id string, notFound error) (core.Instance, error) {
	listed, err := oci.AllPages(func(page *string) ([]core.Instance, *string, error) { return c.InstancePage(ctx, compartment, page) })
	if err != nil {
		return core.Instance{}, c.Unconfirmed("compartment "+compartment, notFound, err)
	}
	if i := slices.IndexFunc(listed, func(row core.Instance) bool { return values.From(row.Id) == id }); i >= 0 {
		return listed[i], nil
	}
	return core.Instance{}, engine.ErrGone
}

var errNoVNIC = errors.New("the instance has no primary VNIC attached")

// findVNIC returns an instance's primary VNIC.
func findVNIC(ctx context.Context, c *oci.Client, compartment, id string) (core.GetVnicResponse, error) {
	attachments, err := oci.AllPages(func(page *string) ([]core.VnicAttachment, *string, error) {
		return c.VNICAttachmentPage(ctx, compartment, id, page)
	})
	if err != nil {
		return core.GetVnicResponse{}, err
	}
	return primaryAmong(ctx, c, attachments)
}

// primaryAmong reads VNICs, oldest first, until one is primary. A secondary one
// may lie where these credentials cannot see it.
func primaryAmong(ctx context.Context, c *oci.Client, attachments []core.VnicAttachment) (core.GetVnicResponse, error) {
	slices.SortStableFunc(attachments, func(a, b core.VnicAttachment) int {
		return values.From(a.TimeCreated).Compare(values.From(b.TimeCreated).Time)
	})
	var unreadable error
	for _, attachment := range attachments {
		got, err := c.GetVNIC(ctx, core.GetVnicRequest{VnicId: attachment.VnicId})
		if oci.IsNotFound(err) {
			unreadable = err
		} else if err != nil || values.From(got.IsPrimary) {
			return got, err
		}
	}
	return core.GetVnicResponse{}, cmp.Or(unreadable, errNoVNIC)
}

// progress words a state for a wait: done, still pending, or an error.
func progress(state, goal string, pending ...string) (string, error) {
	switch {
	case state == goal:
		return wait.Done, nil
	case slices.Contains(pending, state):
		return "its state is " + state, nil
	default:
		return "", fmt.Errorf("its state is %q", state)
	}
}

// awaitInstance waits for a state, and for the security attributes to be at rest.
func awaitInstance(ctx context.Context, c *oci.Client, of *instance, goal string) error {
	return wait.Until(ctx, "the instance to be "+goal, func(ctx context.Context) (string, error) {
		live, err := findInstance(ctx, c, of.CompartmentID, of.ID)
		if err != nil {
			return "", err
		}
		pending, err := progress(string(live.LifecycleState), goal, provisioning, starting, running, stopping, stopped, "MOVING", "CREATING_IMAGE")
		if pending == wait.Done && live.SecurityAttributesState == core.InstanceSecurityAttributesStateUpdating {
			pending = "its security attributes are updating"
		}
		return pending, err
	})
}
