package oci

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
)

// findInstance returns an instance in any state, or ErrGone once the list of its
// compartment confirms that there is none.
func (c *client) findInstance(ctx context.Context, compartment, id string) (core.GetInstanceResponse, error) {
	got, err := c.getInstance(ctx, core.GetInstanceRequest{InstanceId: &id})
	if isNotFound(err) && compartment != "" {
		got.Instance, err = c.findListedInstance(ctx, compartment, id, err)
	}
	if err == nil && values.From(got.Id) != id {
		err = fmt.Errorf("GetInstance: the answer does not describe %s", id)
	}
	return got, err
}

func (c *client) findListedInstance(ctx context.Context, compartment, id string, notFound error) (core.Instance, error) {
	listed, err := allPages(func(page *string) ([]core.Instance, *string, error) { return c.instancePage(ctx, compartment, page) })
	if err != nil {
		return core.Instance{}, c.unconfirmed("compartment "+compartment, notFound, err)
	}
	if i := slices.IndexFunc(listed, func(row core.Instance) bool { return values.From(row.Id) == id }); i >= 0 {
		return listed[i], nil
	}
	return core.Instance{}, engine.ErrGone
}

func (c *client) instancePage(ctx context.Context, compartment string, page *string) ([]core.Instance, *string, error) {
	got, err := c.listInstances(ctx, core.ListInstancesRequest{CompartmentId: &compartment, Page: page})
	return got.Items, got.OpcNextPage, err
}

// vnicAttachmentPage lists the attached VNICs of one instance, or with "" of all.
func (c *client) vnicAttachmentPage(ctx context.Context, compartment, id string, page *string) ([]core.VnicAttachment, *string, error) {
	got, err := c.listVNICAttachments(ctx, core.ListVnicAttachmentsRequest{CompartmentId: &compartment, InstanceId: values.IfSet(id), Page: page})
	return slices.DeleteFunc(got.Items, func(row core.VnicAttachment) bool {
		return row.LifecycleState != core.VnicAttachmentLifecycleStateAttached || row.VnicId == nil
	}), got.OpcNextPage, err
}

// diskAttachmentPage lists the attached boot volume of one instance, or with "" of all.
func (c *client) diskAttachmentPage(ctx context.Context, in zone, id string, page *string) ([]core.BootVolumeAttachment, *string, error) {
	got, err := c.listBootVolumeAttachments(ctx, core.ListBootVolumeAttachmentsRequest{
		CompartmentId: &in.compartment, AvailabilityDomain: &in.domain, InstanceId: values.IfSet(id), Page: page,
	})
	return slices.DeleteFunc(got.Items, func(row core.BootVolumeAttachment) bool {
		return row.LifecycleState != core.BootVolumeAttachmentLifecycleStateAttached || row.BootVolumeId == nil
	}), got.OpcNextPage, err
}

var errNoVNIC = errors.New("the instance has no primary VNIC attached")

// findVNIC returns an instance's primary VNIC.
func (c *client) findVNIC(ctx context.Context, compartment, id string) (core.GetVnicResponse, error) {
	attachments, err := allPages(func(page *string) ([]core.VnicAttachment, *string, error) {
		return c.vnicAttachmentPage(ctx, compartment, id, page)
	})
	if err != nil {
		return core.GetVnicResponse{}, err
	}
	return c.primaryAmong(ctx, attachments)
}

// primaryAmong reads VNICs, oldest first, until one is primary. A secondary one
// may lie where these credentials cannot see it.
func (c *client) primaryAmong(ctx context.Context, attachments []core.VnicAttachment) (core.GetVnicResponse, error) {
	slices.SortStableFunc(attachments, func(a, b core.VnicAttachment) int {
		return values.From(a.TimeCreated).Compare(values.From(b.TimeCreated).Time)
	})
	var unreadable error
	for _, attachment := range attachments {
		got, err := c.getVNIC(ctx, core.GetVnicRequest{VnicId: attachment.VnicId})
		if isNotFound(err) {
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
func (c *client) awaitInstance(ctx context.Context, of *instance, goal string) error {
	return wait.Until(ctx, "the instance to be "+goal, func(ctx context.Context) (string, error) {
		live, err := c.findInstance(ctx, of.CompartmentID, of.ID)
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
