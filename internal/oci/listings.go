package oci

import (
	"context"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/batch"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

// zone is the scope of a list of boot volume attachments.
type zone struct{ compartment, domain string }

// listings answer four of the five reads of a refresh from lists of a whole
// compartment. There is no list of VNICs.
type listings struct {
	instances       *batch.Listing[string, string, []core.Instance]
	vnicAttachments *batch.Listing[string, string, []core.VnicAttachment]
	diskAttachments *batch.Listing[zone, string, []core.BootVolumeAttachment]
	disks           *batch.Listing[string, string, []core.BootVolume]
}

func (c *client) newListings() listings {
	return listings{
		instances: listing(c.instancePage, func(row core.Instance) *string { return row.Id }),
		vnicAttachments: listing(func(ctx context.Context, compartment string, page *string) ([]core.VnicAttachment, *string, error) {
			return c.vnicAttachmentPage(ctx, compartment, "", page)
		}, func(row core.VnicAttachment) *string { return row.InstanceId }),
		diskAttachments: listing(func(ctx context.Context, in zone, page *string) ([]core.BootVolumeAttachment, *string, error) {
			return c.diskAttachmentPage(ctx, in, "", page)
		}, func(row core.BootVolumeAttachment) *string { return row.InstanceId }),
		disks: listing(func(ctx context.Context, compartment string, page *string) ([]core.BootVolume, *string, error) {
			got, err := c.listBootVolumes(ctx, core.ListBootVolumesRequest{CompartmentId: &compartment, Page: page})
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

// listed returns the rows that a list has for an id. Only a refresh may use one.
func listed[Scope comparable, Row any](ctx context.Context, op *instanceOp, list *batch.Listing[Scope, string, []Row], scope Scope, id string) []Row {
	if !op.Refreshing() {
		return nil
	}
	rows, _ := list.Lookup(ctx, scope, id)
	return rows
}
