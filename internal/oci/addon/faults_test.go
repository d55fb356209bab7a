package addon_test

import (
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest/ocitest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ocisim"
)

func TestAccOCIContainerEngineAddon_sweep(t *testing.T) {
	t.Parallel()
	addons.Sweep(t, acctest.Sweep[*ocisim.Cloud]{
		Provider: ocitest.BriefRetries,

		Created:  stage{Config: setting("a", "1"), Cloud: facts{"configurations.0.value": "1"}},
		Updated:  stage{Config: setting("a", "2") + `version = "v1.30.0"`, Cloud: facts{"configurations.0.value": "2", "version": "v1.30.0"}},
		Replaced: stage{Config: "addon_name = \"CertManager\"\noverride_existing = true", Cloud: facts{"name": "CertManager"}},
	})
}

type aspect = acctest.Aspect[*ocisim.Cloud]

func TestAccOCIContainerEngineAddon_randomEdits(t *testing.T) {
	t.Parallel()
	a, b := setting("a", "1"), setting("b", "")
	addons.RandomEdits(t, acctest.Edits[*ocisim.Cloud]{Aspects: []aspect{
		{Name: "name", Effect: acctest.Replace, Values: []acctest.Value{
			spelled("name", "CertManager", `addon_name = "CertManager"`),
			spelled("name", "ClusterAutoscaler", ""),
		}},
		{Name: "version", Effect: acctest.Update, Values: []acctest.Value{
			spelled("version", "", "", `version = ""`),
			spelled("version", "v1.30.0", `version = "v1.30.0"`),
		}, Drift: func(cloud *ocisim.Cloud, id string) {
			cloud.EditAddon(id, func(a *ocisim.Addon) { a.Version = "v1.29.0" })
		}},
		{Name: "settings", Effect: acctest.Update, Values: []acctest.Value{
			spelled("configurations.#", "", ""),
			spelled("configurations.0.value", "1", a),
			spelled("configurations.0.value", "2", setting("a", "2")),
			spelled("configurations.#", "2", a+b, b+a, block("configurations", `key = "b"`)+a),
		}, Drift: func(cloud *ocisim.Cloud, id string) {
			cloud.EditAddon(id, func(a *ocisim.Addon) { a.Configurations = []ocisim.Configuration{{Key: "a", Value: "drift"}} })
		}},
	}})
}
