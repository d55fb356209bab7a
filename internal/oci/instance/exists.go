package instance

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci"
)

// The lookups of what a launch names, before a replacement terminates anything.

func isEnded[State ~string](state State) bool {
	return state == terminating || state == terminated || state == "DELETED"
}

// inPath escapes an id, as the SDK does not.
func inPath(id string) *string { return new(url.PathEscape(id)) }

// anyName is for a name that no call of Compute lists. The engine still refuses an empty one.
func anyName(context.Context, *replacement, string) (engine.Presence, error) {
	return engine.NotKnown, nil
}

func sourceExists(ctx context.Context, plan *replacement, id string) (engine.Presence, error) {
	switch source := plan.New.Source; {
	case source.Type == "":
		return engine.NotKnown, nil
	case source.isBootVolume():
		return bootVolumeExists(ctx, plan, id)
	}
	return imageExists(ctx, plan, id)
}

func imageExists(ctx context.Context, plan *replacement, id string) (engine.Presence, error) {
	return oci.Lookup(func(ctx context.Context, id string) (bool, error) {
		got, err := plan.Client.GetImage(ctx, core.GetImageRequest{ImageId: inPath(id)})
		return !isEnded(got.LifecycleState), err
	}).Presence(ctx, id, cmp.Or(plan.Old.sourceImage(), plan.Old.Image))
}

func bootVolumeExists(ctx context.Context, plan *replacement, id string) (engine.Presence, error) {
	return oci.Lookup(func(ctx context.Context, id string) (bool, error) {
		got, err := plan.Client.GetBootVolume(ctx, core.GetBootVolumeRequest{BootVolumeId: inPath(id)})
		return !isEnded(got.LifecycleState), err
	}).Presence(ctx, id, plan.Old.BootVolumeID)
}

func volumeExists(ctx context.Context, plan *replacement, id string) (engine.Presence, error) {
	return oci.Lookup(func(ctx context.Context, id string) (bool, error) {
		got, err := plan.Client.GetVolume(ctx, core.GetVolumeRequest{VolumeId: inPath(id)})
		return !isEnded(got.LifecycleState), err
	}).Presence(ctx, id, plan.Old.firstVolumeID())
}

func subnetExists(ctx context.Context, plan *replacement, id string) (engine.Presence, error) {
	return oci.Lookup(func(ctx context.Context, id string) (bool, error) {
		got, err := plan.Client.GetSubnet(ctx, core.GetSubnetRequest{SubnetId: inPath(id)})
		return !isEnded(got.LifecycleState), err
	}).Presence(ctx, id, plan.Old.SubnetID)
}

func vlanExists(ctx context.Context, plan *replacement, id string) (engine.Presence, error) {
	return oci.Lookup(func(ctx context.Context, id string) (bool, error) {
		got, err := plan.Client.GetVLAN(ctx, core.GetVlanRequest{VlanId: inPath(id)})
		return !isEnded(got.LifecycleState), err
	}).Presence(ctx, id, values.From(plan.Old.VNIC).VLANID)
}

func nsgExists(ctx context.Context, plan *replacement, id string) (engine.Presence, error) {
	return oci.Lookup(func(ctx context.Context, id string) (bool, error) {
		got, err := plan.Client.GetNSG(ctx, core.GetNetworkSecurityGroupRequest{NetworkSecurityGroupId: inPath(id)})
		return !isEnded(got.LifecycleState), err
	}).Presence(ctx, id, cmp.Or(values.From(plan.Old.VNIC).NSGIDs...))
}

func reservationExists(ctx context.Context, plan *replacement, id string) (engine.Presence, error) {
	return oci.Lookup(func(ctx context.Context, id string) (bool, error) {
		got, err := plan.Client.GetReservation(ctx, core.GetComputeCapacityReservationRequest{CapacityReservationId: inPath(id)})
		return !isEnded(got.LifecycleState), err
	}).Presence(ctx, id, values.From(plan.Old.CapacityReservationID))
}

func dedicatedHostExists(ctx context.Context, plan *replacement, id string) (engine.Presence, error) {
	return oci.Lookup(func(ctx context.Context, id string) (bool, error) {
		got, err := plan.Client.GetDedicatedHost(ctx, core.GetDedicatedVmHostRequest{DedicatedVmHostId: inPath(id)})
		return !isEnded(got.LifecycleState), err
	}).Presence(ctx, id, plan.Old.DedicatedVMHostID)
}

func compartmentExists(ctx context.Context, plan *replacement, id string) (engine.Presence, error) {
	if id == plan.Old.CompartmentID {
		return engine.Present, nil
	}
	return oci.Lookup(func(ctx context.Context, id string) (bool, error) {
		_, _, err := plan.Client.InstancePage(ctx, id, nil)
		return true, err
	}).Presence(ctx, id, plan.Old.CompartmentID)
}

// shapeExists believes only a list that has the present shape.
func shapeExists(ctx context.Context, plan *replacement, name string) (engine.Presence, error) {
	if name == plan.Old.Shape {
		return engine.Present, nil
	}
	compartment := cmp.Or(plan.New.CompartmentID, plan.Old.CompartmentID)
	shapes, err := oci.AllPages(func(page *string) ([]core.Shape, *string, error) {
		got, err := plan.Client.ListShapes(ctx, core.ListShapesRequest{CompartmentId: &compartment, Page: page})
		return got.Items, got.OpcNextPage, err
	})
	lists := func(name string) bool {
		return slices.ContainsFunc(shapes, func(shape core.Shape) bool { return strings.EqualFold(values.From(shape.Shape), name) })
	}
	switch {
	case lists(name):
		return engine.Present, nil
	case lists(plan.Old.Shape):
		return engine.Missing, nil
	}
	return engine.NotKnown, err
}

// refusePublicIPInPrivateSubnet leaves a failed read to subnetExists, which warns of it.
func refusePublicIPInPrivateSubnet(ctx context.Context, plan *replacement) error {
	v := values.From(plan.New.VNIC)
	id := cmp.Or(v.SubnetID, plan.New.SubnetID)
	if id == "" || !truth(v.AssignPublicIP) || plan.Unknown(assignPublicIPPath) {
		return nil
	}
	if got, err := plan.Client.GetSubnet(ctx, core.GetSubnetRequest{SubnetId: inPath(id)}); err == nil && isOn(got.ProhibitPublicIpOnVnic) {
		return errors.New("the subnet forbids public addresses, so the replacement would terminate the instance and then fail to launch. " +
			"Set create_vnic_details.assign_public_ip = false")
	}
	return nil
}
