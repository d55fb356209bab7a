package ocisim

import (
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

const kubernetesVersion = "v1.31.1"

// DeleteCluster deletes a cluster from outside. Its record stays readable.
func (c *Cloud) DeleteCluster(id string) {
	c.Do(func() {
		c.deleted[id] = true
		delete(c.clusters, id)
	})
}

func (c *Cloud) getCluster(in call) (sim.Response, *refusal) {
	id, state := in.ids[0], active
	if c.deleted[id] {
		state = "DELETED"
	}
	return answer(map[string]string{"id": id, "lifecycleState": state, "kubernetesVersion": kubernetesVersion}), unless(exists("cluster", id), notFound)
}

type addonOption struct {
	Name        string         `json:"name"`
	State       string         `json:"lifecycleState"`
	IsEssential bool           `json:"isEssential"`
	Versions    []addonVersion `json:"versions"`
}

type addonVersion struct {
	Number string `json:"versionNumber"`
}

func (c *Cloud) listAddonOptions(in call) (sim.Response, *refusal) {
	if in.query("kubernetesVersion") != kubernetesVersion {
		return refuse(invalid("kubernetesVersion is not supported"))
	}
	var rows []addonOption
	for _, name := range slices.Concat(essentialAddons, optionalAddons) {
		row := addonOption{Name: name, State: active, IsEssential: slices.Contains(essentialAddons, name)}
		for _, version := range addonVersions {
			row.Versions = append(row.Versions, addonVersion{version})
		}
		rows = append(rows, row)
	}
	return page(in, rows)
}
