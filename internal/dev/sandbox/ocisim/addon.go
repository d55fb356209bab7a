package ocisim

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

const (
	clusterCompartment = "ocid1.compartment.oc1..clusters"
	active             = "ACTIVE"
)

var (
	essentialAddons = []string{"CoreDNS", "KubeProxy", "OciVcnIpNative"}
	optionalAddons  = []string{"CertManager", "ClusterAutoscaler", "KubernetesDashboard", "KubernetesMetricsServer"}
	// addonVersions is newest first.
	addonVersions = []string{"v1.31.0", "v1.30.0", "v1.29.0"}
)

// Addon is an add-on of a cluster.
type Addon struct {
	Name  string `json:"name"`
	State string `json:"lifecycleState"`
	// Version is empty while the add-on updates automatically.
	Version          string          `json:"version,omitempty"`
	InstalledVersion string          `json:"currentInstalledVersion,omitempty"`
	TimeCreated      time.Time       `json:"timeCreated"`
	Configurations   []Configuration `json:"configurations,omitempty"`
	Error            *AddonError     `json:"addonError"`
}

// Configuration is one setting of an add-on.
type Configuration struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// AddonError says why an add-on needs attention.
type AddonError struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Status  string `json:"status"`
}

func addonID(cluster, name string) string {
	return "clusters/" + url.PathEscape(cluster) + "/addons/" + url.PathEscape(name)
}

// Addon returns a copy of the add-on with a Terraform id, or nil.
func (c *Cloud) Addon(id string) (addon *Addon) {
	c.EditAddon(id, func(live *Addon) { addon = clone(live) })
	return addon
}

// EditAddon changes an add-on from outside.
func (c *Cloud) EditAddon(id string, change func(*Addon)) {
	parts := strings.Split(id, "/")
	c.Do(func() { change(c.addonsOf(parts[1])[parts[3]]) })
}

// RemoveAddon disables an add-on from outside.
func (c *Cloud) RemoveAddon(id string) {
	parts := strings.Split(id, "/")
	c.Do(func() { delete(c.addonsOf(parts[1]), parts[3]) })
}

// TroubleNextAddon lets the next install or update end in NEEDS_ATTENTION.
func (c *Cloud) TroubleNextAddon(message string) {
	c.Do(func() { c.nextTrouble = message })
}

// addonsOf returns nil for a cluster that does not exist.
func (c *Cloud) addonsOf(cluster string) map[string]*Addon {
	if c.clusters[cluster] == nil && exists("cluster", cluster) && !c.deleted[cluster] {
		c.clusters[cluster] = map[string]*Addon{}
		for _, name := range essentialAddons {
			c.clusters[cluster][name] = &Addon{Name: name, State: active, InstalledVersion: addonVersions[0], TimeCreated: now()}
		}
	}
	return c.clusters[cluster]
}

func (c *Cloud) getAddon(in call) (sim.Response, *refusal) {
	addon := c.addonsOf(in.ids[0])[in.ids[1]]
	return answer(addon), unless(addon != nil, notFound)
}

func (c *Cloud) listAddons(in call) (sim.Response, *refusal) {
	addons := c.addonsOf(in.ids[0])
	if addons == nil {
		return refuse(notFound)
	}
	rows := clone(inOrder(addons))
	for _, row := range rows {
		row.Configurations = nil
	}
	return page(in, rows)
}

type addonDetails struct {
	AddonName          string
	Version            *string
	Configurations     []Configuration
	IsOverrideExisting bool
}

func (d addonDetails) check(cluster string) *refusal {
	keys := map[string]bool{}
	for _, configuration := range d.Configurations {
		if configuration.Key == "" || keys[configuration.Key] {
			return invalid("configuration key %q is empty or repeated", configuration.Key)
		}
		keys[configuration.Key] = true
	}
	return cmp.Or(
		unless(!strings.Contains(cluster, "basic"), invalid("Add-ons can be managed in enhanced clusters only")),
		unless(d.Version == nil || slices.Contains(addonVersions, *d.Version), invalid("The add-on has no such version")),
	)
}

func (c *Cloud) installAddon(in call) (sim.Response, *refusal) {
	var details addonDetails
	addons := c.addonsOf(in.ids[0])
	if refused := cmp.Or(unless(addons != nil, notFound), in.decode(&details), details.check(in.ids[0])); refused != nil {
		return refuse(refused)
	}
	name := details.AddonName
	if details.Configurations == nil {
		details.Configurations = []Configuration{}
	}
	switch addon := addons[name]; {
	case !slices.Contains(essentialAddons, name) && !slices.Contains(optionalAddons, name):
		return refuse(invalid("There is no add-on named %s", name))
	case addon == nil:
		addons[name] = &Addon{Name: name, State: "CREATING", TimeCreated: now()}
		return c.configure(in, addons[name], details, "ENABLE_ADDON", "CREATED")
	case !details.IsOverrideExisting:
		return refuse(conflict("addon %s exists", name))
	default:
		return c.reconfigure(in, addon, details)
	}
}

func (c *Cloud) updateAddon(in call) (sim.Response, *refusal) {
	var details addonDetails
	addon := c.addonsOf(in.ids[0])[in.ids[1]]
	if refused := cmp.Or(unless(addon != nil, notFound), in.decode(&details), details.check(in.ids[0]), in.matches(addon)); refused != nil {
		return refuse(refused)
	}
	return c.reconfigure(in, addon, details)
}

func (a *Addon) idle() *refusal {
	return unless(!strings.HasSuffix(a.State, "ING"), incorrectState(a.Name, a.State))
}

func (c *Cloud) reconfigure(in call, addon *Addon, details addonDetails) (sim.Response, *refusal) {
	if refused := addon.idle(); refused != nil {
		return refuse(refused)
	}
	addon.State = "UPDATING"
	return c.configure(in, addon, details, "UPDATE_ADDON", "UPDATED")
}

func (c *Cloud) configure(in call, addon *Addon, details addonDetails, operation, action string) (sim.Response, *refusal) {
	trouble := c.nextTrouble
	c.nextTrouble = ""
	return c.addonWork(in, addon, operation, action, func() {
		addon.State, addon.Error, addon.Version = active, nil, ""
		set(&addon.Version, details.Version)
		addon.InstalledVersion = cmp.Or(addon.Version, addonVersions[0])
		if details.Configurations != nil {
			// The service promises no order.
			addon.Configurations = slices.SortedFunc(slices.Values(details.Configurations),
				func(a, b Configuration) int { return strings.Compare(b.Key, a.Key) })
		}
		if trouble != "" {
			addon.State, addon.Error = "NEEDS_ATTENTION", &AddonError{"RolloutTimedOut", trouble, "409"}
		}
	})
}

func (c *Cloud) disableAddon(in call) (sim.Response, *refusal) {
	addons := c.addonsOf(in.ids[0])
	addon := addons[in.ids[1]]
	if addon == nil {
		return refuse(notFound)
	}
	if refused := cmp.Or(unless(in.query("isRemoveExistingAddOn") != "", invalid("isRemoveExistingAddOn is required")), addon.idle()); refused != nil {
		return refuse(refused)
	}
	addon.State = "DELETING"
	return c.addonWork(in, addon, "DISABLE_ADDON", "DELETED", func() { delete(addons, addon.Name) })
}

func (c *Cloud) addonWork(in call, addon *Addon, operation, action string, succeed func()) (sim.Response, *refusal) {
	return c.startWork(in, empty(http.StatusAccepted), job{
		operation: operation, compartment: clusterCompartment,
		resource: workResource{"cluster", action, in.ids[0], "/" + addonID(in.ids[0], addon.Name)},
		finish: func(failure string) {
			if failure == "" {
				succeed()
				return
			}
			addon.State, addon.Error = "FAILED", &AddonError{"InternalError", failure, "500"}
		},
	})
}
