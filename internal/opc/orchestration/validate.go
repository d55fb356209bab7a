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
		return errors.New(`must be an IPv4 address such as "192.168.4.2"`)
	}
	return nil
}

func checkMAC(written string) error {
	if _, err := net.ParseMAC(written); err != nil {
		return errors.New(`must be a MAC address such as "02:00:00:00:00:01"`)
	}
	return nil
}

func checkBootOrder(c *config) error {
	_, instance := engine.Enclosing[instanceBlock](c)
	for _, index := range instance.BootOrder {
		if !slices.ContainsFunc(instance.Storage, func(disk storageBlock) bool { return disk.Index == index }) {
			return errors.New("names a disk that is missing; add a storage block with that index")
		}
	}
	return nil
}

// networkArguments are those that the service refuses on one kind of network.
var networkArguments = []string{"ip_network", "ip_address", "mac_address", "vnic", "nat"}

func checkNetwork(c *config) error {
	_, block := engine.Enclosing[nicBlock](c)
	misfits := map[string]bool{
		"the pool in nat": slices.ContainsFunc(block.NAT, func(entry string) bool { return strings.HasPrefix(entry, opc.PoolPrefix) }),
	}
	if block.SharedNetwork {
		misfits = map[string]bool{
			"ip_network":  block.IPNetwork != "",
			"ip_address":  block.IPAddress != "",
			"mac_address": block.MACAddress != "",
			"vnic":        block.VNIC != "",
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

// network is a kind of network. Some arguments suit one kind, and are not sent for the other.
type network string

const (
	sharedNetwork network = "the shared network"
	ipNetwork     network = "an IP network"
)

func (n nicBlock) network() network {
	if n.IPNetwork == "" {
		return sharedNetwork
	}
	return ipNetwork
}

// onlyOn declares such an argument. On its own network, same compares it.
func onlyOn(kind network, r row, isSet func(*nicBlock) bool, same func(*comparison) bool) row {
	return r.Checked(func(c *config) error {
		if _, block := engine.Enclosing[nicBlock](c); block.network() != kind && isSet(block) {
			return engine.NoEffect(fmt.Sprintf("has no effect on %s; remove it", block.network()))
		}
		return nil
	}, "ip_network").SameIf(func(c *comparison) bool {
		actual, wanted := engine.Enclosing[nicBlock](c)
		return actual.network() != kind && wanted.network() != kind || same != nil && same(c)
	}, "ip_network")
}

func checkCreate(_ context.Context, draft *draft) error {
	return checkInstanceNames(draft.Client.Own, draft.New)
}

func checkUpdate(_ context.Context, plan *plan) error {
	warnOfOthers(plan)
	return cmp.Or(checkInstanceNames(plan.Client.Own, plan.New), checkAccount(plan.Client.Own, plan.Old, plan))
}

// checkInstanceNames finds the duplicates that take the provider's settings to see.
func checkInstanceNames(own opc.Container, m *model) error {
	places := map[opc.QualifiedName]int{}
	for i, instance := range m.Instances {
		name := own.Qualify(instance.Name)
		if other, taken := places[name]; taken && name != "" {
			return fmt.Errorf("instance[%d] and instance[%d] have the same name, short and qualified; remove or rename one", other, i)
		}
		places[name] = i
	}
	return nil
}
