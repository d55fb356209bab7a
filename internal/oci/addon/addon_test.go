package addon_test

import (
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest/ocitest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ocisim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

const (
	overrides = "addon_name = \"CoreDNS\"\noverride_existing = true\n"
	seedNodes = "1:2:ocid1.nodepool.oc1.phx.poolone,1:5:ocid1.nodepool.oc1.phx.pooltwo"
)

func matrixCases() []acctest.Case {
	updates := ocitest.Writes("UpdateAddon")
	replaces := stage{Want: acctest.Replace, Writes: []string{"DisableAddon", "InstallAddon"}}
	return []acctest.Case{
		acctest.TimeoutsCase("create", "update", "delete"),
		walk("addon_name", here, "name", `"CertManager"`, step(`"KubernetesDashboard"`, replaces)),
		walk("cluster_id", here, "id", ocitest.OCID("cluster", "one")+" => clusters/ocid1.cluster.oc1.phx.one/addons/ClusterAutoscaler",
			step(ocitest.OCID("cluster", "two")+" => clusters/ocid1.cluster.oc1.phx.two/addons/ClusterAutoscaler", replaces)),
		ocitest.Cleared("version", here, "version", `"v1.29.0"`, `"v1.30.0"`, updates),
		walk("override_existing", here, "", "", step("false", ocitest.Nothing), step("true", ocitest.StateOnly), step("", ocitest.StateOnly)),
		walk("remove_addon_resources_on_delete", here, "", "true", step("false", ocitest.StateOnly)),
		ocitest.Stages("configurations configurations.key", stage{},
			to(setting("a", "1")+setting("b", "2"), updates, facts{"configurations.#": "2", "configurations.0.key": "b", "configurations.0.value": "2"}),
			to(setting("c", "1"), updates, facts{"configurations.#": "1", "configurations.0.key": "c"}),
			to(setting("d", "1"), updates, facts{"configurations.#": "1", "configurations.0.key": "d"}),
			to("", updates, facts{"configurations.#": ""})),
		ocitest.Cleared("configurations.value", block("configurations", `key = "nodes"`, here), "configurations.0.value", `"1:5"`, `"1:6"`, updates),
	}
}

func TestAccOCIContainerEngineAddon_matrix(t *testing.T) {
	t.Parallel()
	addons.Matrix(t, acctest.Matrix{Cases: matrixCases()})
}

func TestAccOCIContainerEngineAddon_takeover(t *testing.T) {
	t.Parallel()
	s := ocitest.UpstreamSession(t, addons, addonFixture)
	for _, s.NoRefresh = range []bool{true, false} {
		s.Plan("").Want(acctest.NoChange).WantNoWarning()
	}
}

func TestAccOCIContainerEngineAddon_changedValueReachesTheCluster(t *testing.T) {
	t.Parallel()
	s := ocitest.UpstreamSession(t, addons, addonFixture)
	grown := strings.Replace(seedNodes, "1:5", "1:6", 1)
	s.Apply(setting("nodes", grown)).Want(acctest.Update).WantWrites("UpdateAddon").
		WantPlanned(facts{"configurations.0.value": grown, "current_installed_version": acctest.Unknown, "addon_error": acctest.Unknown})
	s.Record().Check(t, facts{"configurations.0.value": grown})
}

func TestAccOCIContainerEngineAddon_lastBlockRemovedAfterTakeover(t *testing.T) {
	t.Parallel()
	s := ocitest.UpstreamSession(t, addons, addonFixture)
	s.Base = strings.ReplaceAll(addons.Base, "{name}", "seed")
	outcome := s.Apply("").Want(acctest.Update).WantWarning("may have hidden", "configurations", "ignore_changes")
	ocitest.WantBodies(t, outcome, "UpdateAddon", `{"configurations": []}`)
}

func TestAccOCIContainerEngineAddon_configurationsAreMatchedByKey(t *testing.T) {
	t.Parallel()
	s := addons.Session(t)
	s.Apply(setting("a", "1") + setting("b", "2"))
	s.Apply(setting("b", "2") + setting("a", "1")).Want(acctest.StateOnly).
		WantPlanned(facts{"configurations.0.value": "2", "configurations.1.value": "1"})
	ocitest.WantBodies(t, s.Apply(setting("c", "")+setting("b", "")), "UpdateAddon", `{"configurations": [{"key": "c", "value": ""}, {"key": "b", "value": ""}]}`)
	s.Plan(setting("a", "1")+setting("a", "2")).WantError("configurations", "same `key`")
	s.Plan(block("configurations", `value = "1"`)).WantError(`"key" is required`)
	s.Plan(setting("", "1")).WantError("key", "is empty")
}

func TestAccOCIContainerEngineAddon_pinSurvivesOtherUpdates(t *testing.T) {
	t.Parallel()
	s := addons.Session(t)
	const pinned = "version = \"v1.29.0\"\n"
	s.Apply(pinned)
	s.Apply(pinned + setting("a", "1"))
	s.State().Check(t, facts{"current_installed_version": "v1.29.0"})

	s.Cloud.EditAddon(s.ID(), func(a *ocisim.Addon) { a.Version = "" })
	s.Apply(pinned + setting("a", "1")).Want(acctest.Update)
	ocitest.WantBodies(t, s.Apply(`version = ""`), "UpdateAddon", `{"configurations": []}`)
	s.State().Check(t, facts{"current_installed_version": "v1.31.0"})
}

func TestAccOCIContainerEngineAddon_import(t *testing.T) {
	t.Parallel()
	s := addons.Session(t)
	// In the cloud's order: another would be an update of the state.
	config := ocitest.Lines(`version = "v1.30.0"`, setting("b", "2"), setting("a", "1"))
	s.Apply(config)
	id := s.ID()
	s.Import(id)
	s.Plan(config + "remove_addon_resources_on_delete = false").Want(acctest.NoChange)
	s.Plan(config).Want(acctest.StateOnly)
	if url := s.Destroy().Calls.Named("DisableAddon")[0].URL; !strings.HasSuffix(url, "isRemoveExistingAddOn=false") {
		t.Errorf("the destroy after an import called %s", url)
	}

	s.Import(id).WantError("does not exist")
	for _, malformed := range []string{"CoreDNS", "ocid1.cluster.oc1.phx.test/addons/CoreDNS", ocitest.CoreDNS + "/../x", "clusters/ocid1.a?b/addons/CoreDNS"} {
		s.Import(malformed).WantError("clusters/{cluster OCID}/addons/{add-on name}")
	}
}

func TestAccOCIContainerEngineAddon_disappears(t *testing.T) {
	t.Parallel()
	s := addons.Session(t)
	s.Provider = ocitest.BriefRetries(nil)
	s.Apply("")
	s.Cloud.Deny("GetAddon")
	s.Plan("").WantError("GetAddon", "HTTP 404", "policy")
	s.Cloud.LiftFaults()

	s.Cloud.RemoveAddon(s.ID())
	s.Cloud.Deny("ListAddons")
	s.Plan("").WantError("does not prove it gone", "terraform state rm")
	s.Cloud.LiftFaults()
	s.Apply("").Want(acctest.Create)

	s.Cloud.EditAddon(s.ID(), func(a *ocisim.Addon) { a.State = "DELETED" })
	s.Plan("").Want(acctest.Create)
}

func TestAccOCIContainerEngineAddon_existsAlready(t *testing.T) {
	t.Parallel()
	s := addons.Session(t)
	s.TryApply(`addon_name = "CoreDNS"`).WantError("addon <addon_name> exists", "override_existing", "import it with the id clusters/").WantWrites("InstallAddon")
	s.Apply(overrides + setting("replicas", "3")).WantWrites("InstallAddon")
	s.Record().Check(t, facts{"configurations.0.value": "3"})
}

func TestAccOCIContainerEngineAddon_failedOverrideNeverDisables(t *testing.T) {
	t.Parallel()
	const endless = "the work request never ends"
	for name, sabotage := range map[string]func(*ocisim.Cloud){
		"the work request fails": func(c *ocisim.Cloud) { c.FailNextWork("no room for pods") },
		"nothing shows the outcome": func(c *ocisim.Cloud) {
			c.Deny("GetWorkRequest")
			c.Inject(sim.Fault{Kind: sim.Denied, Operation: "GetAddon", Skip: 3})
		},
		endless: func(c *ocisim.Cloud) { c.SetTransitionTime(time.Hour) },
		"only the work request tells": func(c *ocisim.Cloud) {
			c.Inject(sim.Fault{Kind: sim.NotFound, Operation: "GetAddon", Times: 12})
			c.Inject(ocitest.Answering("ListAddons", "[]"))
			c.FailNextWork("no room for pods")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := addons.Session(t)
			sabotage(s.Cloud)
			config := overrides
			if name == endless {
				config += block("timeouts", `create = "2s"`)
			}
			s.TryApply(config).WantError("Cannot create").WantWrites("InstallAddon")
			if s.State() != nil {
				t.Fatalf("the failed override saved %v", s.State())
			}
			s.Cloud.LiftFaults()
			s.Cloud.SetTransitionTime(0)
			s.Apply(overrides).Want(acctest.Create).WantWrites("InstallAddon")
		})
	}
}

func TestAccOCIContainerEngineAddon_failedInstallShowsItsErrors(t *testing.T) {
	t.Parallel()
	for _, config := range []string{"", "override_existing = true"} {
		s := addons.Session(t)
		s.Cloud.FailNextWork("no room for pods")
		s.TryApply(config).WantError("work request", "FAILED", "no room for pods").WantWrites("InstallAddon")
		s.Apply(config).Want(acctest.Replace).WantWrites("DisableAddon", "InstallAddon")
	}
}

func TestAccOCIContainerEngineAddon_needsAttention(t *testing.T) {
	t.Parallel()
	s := addons.Session(t)
	s.Cloud.TroubleNextAddon("pods are pending")
	s.Apply("").WantWarning("needs attention", "pods are pending")
	s.State().Check(t, facts{"state": "NEEDS_ATTENTION", "addon_error.0.message": "pods are pending"})
}

func TestAccOCIContainerEngineAddon_namesCannotAlterAPath(t *testing.T) {
	t.Parallel()
	s := addons.Session(t)
	for _, name := range []string{"..", "a/b", "a?b", "a%2Fb", ""} {
		s.Plan(quoted("addon_name", name)).WantError("addon_name", "must be the name of an add-on")
		s.Plan(quoted("cluster_id", name)).WantError("cluster_id", "must be the OCID of a cluster")
	}
	s.Apply(setting(oddText, oddText))
	s.Record().Check(t, facts{"configurations.0.key": oddText, "configurations.0.value": oddText})
}
