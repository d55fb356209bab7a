package instance

import (
	"context"
	"fmt"
	"slices"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci"
)

// hasPublicIP reads assign_public_ip. A reserved address beside false is another's, and no drift.
func hasPublicIP(ctx context.Context, read *readPhase, live core.Vnic) (bool, error) {
	assigned := values.From(live.PublicIp) != ""
	if !assigned || truth(values.From(read.Stored.VNIC).AssignPublicIP) || read.During == engine.AfterCreate {
		return assigned, nil
	}
	address, err := findPublicIP(ctx, read.Client, live)
	if err == nil && address.Lifetime == "" {
		read.NotReported(nil, assignPublicIPPath)
	}
	return address.Lifetime == core.PublicIpLifetimeEphemeral, unlessWithheld(read, err, assignPublicIPPath)
}

func sendPublicIP(ctx context.Context, update *updatePhase) error {
	live, err := findVNIC(ctx, update.Client, update.New.CompartmentID, update.Old.ID)
	wanted := truth(update.New.VNIC.AssignPublicIP)
	switch {
	case err != nil || wanted == (values.From(live.PublicIp) != ""):
		return err
	case wanted:
		return assignPublicIP(ctx, update.Client, live.Vnic)
	default:
		return releasePublicIP(ctx, update.Client, live.Vnic)
	}
}

func assignPublicIP(ctx context.Context, c *oci.Client, to core.Vnic) error {
	addresses, err := oci.AllPages(func(page *string) ([]core.PrivateIp, *string, error) {
		got, err := c.ListPrivateIPs(ctx, core.ListPrivateIpsRequest{VnicId: to.Id, Page: page})
		return got.Items, got.OpcNextPage, err
	})
	if err != nil {
		return err
	}
	primary := slices.IndexFunc(addresses, func(address core.PrivateIp) bool { return values.From(address.IsPrimary) })
	if primary < 0 {
		return fmt.Errorf("VNIC %s has no primary private IP; set assign_public_ip = false", values.From(to.Id))
	}
	if _, err := c.CreatePublicIP(ctx, core.CreatePublicIpRequest{
		OpcRetryToken: oci.RetryToken(),
		CreatePublicIpDetails: core.CreatePublicIpDetails{
			CompartmentId: addresses[primary].CompartmentId, PrivateIpId: addresses[primary].Id,
			Lifetime: core.CreatePublicIpDetailsLifetimeEphemeral,
		},
	}); err != nil {
		return err
	}
	return wait.Until(ctx, "the public IP to be assigned", publicIPIs(c, true, to))
}

func releasePublicIP(ctx context.Context, c *oci.Client, from core.Vnic) error {
	address, err := findPublicIP(ctx, c, from)
	if err != nil || address.Lifetime != core.PublicIpLifetimeEphemeral {
		return err
	}
	released := publicIPIs(c, false, from)
	if _, err = c.DeletePublicIP(ctx, core.DeletePublicIpRequest{PublicIpId: address.Id}); err == nil {
		return wait.Until(ctx, "the public IP to be released", released)
	}
	// The retry of a delete whose answer was lost finds nothing.
	if pending, checkErr := released(ctx); checkErr == nil && pending == wait.Done {
		return nil
	}
	return err
}

func publicIPIs(c *oci.Client, assigned bool, of core.Vnic) wait.Check {
	return func(ctx context.Context) (string, error) {
		live, err := c.GetVNIC(ctx, core.GetVnicRequest{VnicId: of.Id})
		if err != nil || assigned == (values.From(live.PublicIp) != "") {
			return wait.Done, err
		}
		return fmt.Sprintf("the VNIC's public IP is %q", values.From(live.PublicIp)), nil
	}
}

func findPublicIP(ctx context.Context, c *oci.Client, of core.Vnic) (core.PublicIp, error) {
	got, err := c.GetPublicIPByAddress(ctx, core.GetPublicIpByIpAddressRequest{
		GetPublicIpByIpAddressDetails: core.GetPublicIpByIpAddressDetails{IpAddress: of.PublicIp},
	})
	return got.PublicIp, err
}
