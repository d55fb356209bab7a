package oci

import (
	"context"
	"slices"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/batch"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

// Zone is the scope of a list of boot volume attachments.
type Zone struct{ Compartment, Domain string }

// Listings answer four of the five reads of a refresh from lists of a whole
// compartment. There is no list of VNICs.
type Listings struct {
	Instances       *batch.Listing[string, string, []core.Instance]
	VNICAttachments *batch.Listing[string, string, []core.VnicAttachment]
	DiskAttachments *batch.Listing[Zone, string, []core.BootVolumeAttachment]
	Disks           *batch.Listing[string, string, []core.BootVolume]
}

func (c *Client) newListings() Listings {
	return Listings{
		Instances: listing(c.InstancePage, func(row core.Instance) *string { return row.Id }),
		VNICAttachments: listing(func(ctx context.Context, compartment string, page *string) ([]core.VnicAttachment, *string, error) {
			return c.VNICAttachmentPage(ctx, compartment, "", page)
		}, func(row core.VnicAttachment) *string { return row.InstanceId }),
		DiskAttachments: listing(func(ctx context.Context, in Zone, page *string) ([]core.BootVolumeAttachment, *string, error) {
			return c.DiskAttachmentPage(ctx, in, "", page)
		}, func(row core.BootVolumeAttachment) *string { return row.InstanceId }),
		Disks: listing(func(ctx context.Context, compartment string, page *string) ([]core.BootVolume, *string, error) {
			got, err := c.ListBootVolumes(ctx, core.ListBootVolumesRequest{CompartmentId: &compartment, Page: page})
			return got.Items, got.OpcNextPage, err
		}, func(row core.BootVolume) *string { return row.Id }),
	}
}

// listing groups the rows of each page by an id.
func listing[Scope comparable, Row any](read func(context.Context, Scope, *string) ([]Row, *string, error), id func(Row) *string) *batch.Listing[Scope, string, []Row] {
	return batch.NewListing(func(ctx context.Context, scope Scope, page string) (map[string][]Row, string, error) {
		rows, next, err := read(ctx, scope, values.IfSet(page))
		grouped := make(map[string][]Row, len(rows))
		for _, row := range rows {
			grouped[values.From(id(row))] = append(grouped[values.From(id(row))], row)
		}
		return grouped, values.From(next), err
	})
}

// InstancePage lists the instances of a compartment.
func (c *Client) InstancePage(ctx context.Context, compartment string, page *string) ([]core.Instance, *string, error) {
	got, err := c.ListInstances(ctx, core.ListInstancesRequest{CompartmentId: &compartment, Page: page})
	return got.Items, got.OpcNextPage, err
}

// VNICAttachmentPage lists the attached VNICs of one instance, or with "" of all.
func (c *Client) VNICAttachmentPage(ctx context.Context, compartment, id string, page *string) ([]core.VnicAttachment, *string, error) {
	got, err := c.ListVNICAttachments(ctx, core.ListVnicAttachmentsRequest{CompartmentId: &compartment, InstanceId: values.IfSet(id), Page: page})
	return slices.DeleteFunc(got.Items, func(row core.VnicAttachment) bool {
		return row.LifecycleState != core.VnicAttachmentLifecycleStateAttached || row.VnicId == nil
	}), got.OpcNextPage, err
}

// DiskAttachmentPage lists the attached boot volume of one instance, or with "" of all.
func (c *Client) DiskAttachmentPage(ctx context.Context, in Zone, id string, page *string) ([]core.BootVolumeAttachment, *string, error) {
	got, err := c.ListBootVolumeAttachments(ctx, core.ListBootVolumeAttachmentsRequest{
		CompartmentId: &in.Compartment, AvailabilityDomain: &in.Domain, InstanceId: values.IfSet(id), Page: page,
	})
	return slices.DeleteFunc(got.Items, func(row core.BootVolumeAttachment) bool {
		return row.LifecycleState != core.BootVolumeAttachmentLifecycleStateAttached || row.BootVolumeId == nil
	}), got.OpcNextPage, err
}
