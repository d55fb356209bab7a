package opc

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

func checkShape(shape string) error {
	if shape == "" {
		return errors.New(`is empty; name a shape, such as "oc3"`)
	}
	return nil
}

func checkIPv4(written string) error {
	if address, _ := netip.ParseAddr(written); !address.Is4() {
		return fmt.Errorf(`must be an IPv4 address such as "192.168.4.2", not %q`, written)
	}
	return nil
}

func checkMAC(written string) error {
	if _, err := net.ParseMAC(written); err != nil {
		return fmt.Errorf(`must be a MAC address such as "02:00:00:00:00:01", not %q`, written)
	}
	return nil
}

func checkBootOrder(op *op) error {
	_, instance := engine.Enclosing[instanceBlock](op)
	for _, index := range instance.BootOrder {
		if !slices.ContainsFunc(instance.Storage, func(disk storageBlock) bool { return disk.Index == index }) {
			return fmt.Errorf("names disk %d; add a storage block with that index", index)
		}
	}
	return nil
}

// networkArguments are those that suit one kind of network only.
var networkArguments = []string{"ip_network", "ip_address", "mac_address", "is_default_gateway", "vnic", "vnic_sets", "sec_lists", "nat"}

func checkNetwork(op *op) error {
	_, block := engine.Enclosing[nicBlock](op)
	misfits := map[string]bool{
		"sec_lists":       len(block.SecLists) > 0,
		"the pool in nat": slices.ContainsFunc(block.NAT, func(entry string) bool { return strings.HasPrefix(entry, poolPrefix) }),
	}
	if block.SharedNetwork {
		misfits = map[string]bool{
			"ip_network":         block.IPNetwork != "",
			"ip_address":         block.IPAddress != "",
			"mac_address":        block.MACAddress != "",
			"is_default_gateway": block.IsDefaultGateway,
			"vnic":               block.VNIC != "",
			"vnic_sets":          len(block.VNICSets) > 0,
		}
	} else if block.IPNetwork == "" {
		return errors.New("is not true, and ip_network is missing; set one of them")
	}
	maps.DeleteFunc(misfits, func(_ string, set bool) bool { return !set })
	if len(misfits) > 0 {
		return fmt.Errorf("is %t, which rules out %s; remove that, or move the interface to the other kind of network",
			block.SharedNetwork, strings.Join(slices.Sorted(maps.Keys(misfits)), ", "))
	}
	return nil
}

// onNoIPNetwork sees through upstream's state, in which the interface that the
// service adds to the shared network has shared_network = false.
func onNoIPNetwork(_ context.Context, op *op) (bool, error) {
	old, updated := engine.Enclosing[nicBlock](op)
	return old.IPNetwork == "" && updated.IPNetwork == "", nil
}

// checkPlan checks what takes the provider's settings to see.
func checkPlan(_ context.Context, op *op) error {
	spellings := map[qualifiedName]string{}
	for _, instance := range op.New.Instances {
		name := op.Client.own.qualify(instance.Name)
		if other := spellings[name]; other != "" {
			return fmt.Errorf("the instance blocks %q and %q have the same name; remove or rename one", other, instance.Name)
		}
		spellings[name] = instance.Name
	}
	if op.Old == nil {
		return nil
	}
	return checkAccount(op)
}

func parseID(id string) (*model, error) {
	if err := checkName(id); err != nil {
		return nil, fmt.Errorf("the id names the orchestration, so it %w", err)
	}
	return &model{ID: id}, nil
}
