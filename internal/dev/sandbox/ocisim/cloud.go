// Package ocisim simulates the parts of Oracle Cloud Infrastructure that
// instances and cluster add-ons use, for one tenancy in us-phoenix-1.
//
// Compartments, subnets, clusters, keys and the like need no set-up: every
// well-formed OCID of the right kind exists, unless it ends in ".missing". A
// subnet whose OCID contains "private" forbids public addresses, one with "dns"
// names the hosts that have no name, and a cluster whose OCID contains "basic"
// cannot manage add-ons.
package ocisim

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

// The simulated account.
const (
	Region  = "us-phoenix-1"
	Tenancy = "ocid1.tenancy.oc1..sandbox"
	User    = "ocid1.user.oc1..sandbox"
	// OtherTenancy can sign in with the same key, but may see nothing.
	OtherTenancy = "ocid1.tenancy.oc1..other"

	regionKey = "phx"
)

// Cloud is a running simulator.
type Cloud struct {
	*sim.Server

	instances   map[string]*Instance
	vnics       map[string]*VNIC
	bootVolumes map[string]*BootVolume
	publicIPs   map[string]*PublicIP
	clusters    map[string]map[string]*Addon
	// deleted holds the ids of the clusters that are.
	deleted  map[string]bool
	work     map[string]*workRequest
	replies  map[string]reply
	sessions sessions

	serial      int
	nextFailure string
	nextTrouble string
}

// Start starts an empty cloud.
func Start() *Cloud {
	c := &Cloud{
		instances:   map[string]*Instance{},
		vnics:       map[string]*VNIC{},
		bootVolumes: map[string]*BootVolume{},
		publicIPs:   map[string]*PublicIP{},
		clusters:    map[string]map[string]*Addon{},
		deleted:     map[string]bool{},
		work:        map[string]*workRequest{},
		replies:     map[string]reply{},
		sessions:    sessions{},
	}
	c.Server = sim.Start(protocol{c})
	return c
}

// Env returns the variables that point a provider at this cloud.
func (c *Cloud) Env() map[string]string {
	var overrides []string
	for _, client := range []string{
		"oci_core.ComputeClient", "oci_core.VirtualNetworkClient", "oci_core.BlockstorageClient",
		"oci_containerengine.ContainerEngineClient",
	} {
		overrides = append(overrides, client+"="+c.URL)
	}
	return map[string]string{
		"CLIENT_HOST_OVERRIDES": strings.Join(overrides, ";"),
		"OCI_AUTH":              "ApiKey",
		"OCI_REGION":            Region,
		"OCI_TENANCY_OCID":      Tenancy,
		"OCI_USER_OCID":         User,
		"OCI_FINGERPRINT":       Fingerprint,
		"OCI_PRIVATE_KEY":       strings.ReplaceAll(KeyPEM(), "\n", `\n`),
	}
}

// Live returns the ids of the instances that are not terminated and of the
// add-ons that did not come with their cluster.
func (c *Cloud) Live() (ids []string) {
	c.Do(func() {
		for id, instance := range c.instances {
			if instance.State != terminated {
				ids = append(ids, id)
			}
		}
		for cluster, addons := range c.clusters {
			for name := range addons {
				if !slices.Contains(essentialAddons, name) {
					ids = append(ids, addonID(cluster, name))
				}
			}
		}
	})
	slices.Sort(ids)
	return ids
}

// Machine is an instance with what is attached to it.
type Machine struct {
	Instance   *Instance
	VNIC       *VNIC
	BootVolume *BootVolume
	// PublicIP is nil if the VNIC has none.
	PublicIP *PublicIP
	// Launch is the body of the launch call, for the values that no call returns.
	Launch json.RawMessage
	// Reboots counts the restarts that updates caused.
	Reboots int
	// DataVolumesDeleted tells what the terminate call asked for.
	DataVolumesDeleted bool
}

// Machine returns a copy of an instance's records, terminated or not.
func (c *Cloud) Machine(id string) (machine Machine) {
	c.Edit(id, func(live Machine) { machine = clone(live) })
	return machine
}

// Edit changes an instance's records from outside.
func (c *Cloud) Edit(id string, change func(Machine)) {
	c.Do(func() {
		instance := c.instances[id]
		change(Machine{
			Instance: instance, VNIC: instance.vnics[0], BootVolume: instance.bootVolume,
			PublicIP: c.publicIPOf(instance.vnics[0]), Launch: instance.launch,
			Reboots: instance.reboots, DataVolumesDeleted: instance.dataVolumesDeleted,
		})
	})
}

// Terminate ends an instance from outside. Its record stays listed.
func (c *Cloud) Terminate(id string) {
	c.Do(func() { c.release(c.instances[id], false) })
}

// Forget ends an instance and drops its record, as happens some hours later.
func (c *Cloud) Forget(id string) {
	c.Terminate(id)
	c.Do(func() { delete(c.instances, id) })
}

// FailNextWork makes the next work request fail with the message.
func (c *Cloud) FailNextWork(message string) {
	c.Do(func() { c.nextFailure = message })
}

func (c *Cloud) newID(kind string) string {
	c.serial++
	return fmt.Sprintf("ocid1.%s.oc1.%s.sim%08d", kind, regionKey, c.serial)
}

// exists reports whether id names something of the kind that needs no set-up.
func exists(kind, id string) bool {
	parts := strings.Split(id, ".")
	return len(parts) == 5 && parts[0] == "ocid1" && parts[1] == kind &&
		(parts[3] == "" || parts[3] == regionKey) && parts[4] != "missing"
}

func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

func inOrder[V any](records map[string]V) []V {
	values := make([]V, 0, len(records))
	for _, id := range slices.Sorted(maps.Keys(records)) {
		values = append(values, records[id])
	}
	return values
}

func clone[T any](value T) (copied T) {
	if err := json.Unmarshal(encode(value), &copied); err != nil {
		panic(err)
	}
	return copied
}

func encode(value any) []byte {
	body, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return body
}
