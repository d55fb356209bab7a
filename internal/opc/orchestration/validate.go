package orchestration

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/opc"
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

func checkBootOrder(c *config) error {
	_, instance := engine.Enclosing[instanceBlock](c)
	for _, index := range instance.BootOrder {
		if !slices.ContainsFunc(instance.Storage, func(disk storageBlock) bool { return disk.Index == index }) {
			return fmt.Errorf("names disk %d; add a storage block with that index", index)
		}
	}
	return nil
}

// networkArguments are those that suit one kind of network only.
var networkArguments = []string{"ip_network", "ip_address", "mac_address", "is_default_gateway", "vnic", "vnic_sets", "sec_lists", "nat"}

func checkNetwork(c *config) error {
	_, block := engine.Enclosing[nicBlock](c)
	misfits := map[string]bool{
		"sec_lists":       len(block.SecLists) > 0,
		"the pool in nat": slices.ContainsFunc(block.NAT, func(entry string) bool { return strings.HasPrefix(entry, opc.PoolPrefix) }),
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

func checkCreate(_ context.Context, draft *draft) error {
	return checkInstanceNames(draft.Client.Own, draft.New)
}

func checkUpdate(_ context.Context, plan *plan) error {
	return cmp.Or(checkInstanceNames(plan.Client.Own, plan.New), checkAccount(plan.Client.Own, plan.Old, plan))
}

// checkInstanceNames finds the duplicates that take the provider's settings to see.
func checkInstanceNames(own opc.Container, m *model) error {
	spellings := map[opc.QualifiedName]string{}
	for _, instance := range m.Instances {
		name := own.Qualify(instance.Name)
		if other := spellings[name]; other != "" {
			return fmt.Errorf("the instance blocks %q and %q have the same name; remove or rename one", other, instance.Name)
		}
		spellings[name] = instance.Name
	}
	return nil
}
