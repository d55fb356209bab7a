package addon_test

import (
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest/ocitest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ocisim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

func TestSafety(t *testing.T) {
	t.Parallel()
	const pinned = "version = \"v1.30.0\"\n"
	sideBySide := ocitest.Stages("configurations.value", stage{Config: pinned + setting("a", "first") + setting("b", "second")},
		to(pinned+setting("b", "second")+setting("a", "first"), ocitest.StateOnly, nil),
		to(pinned+setting("a", "first")+setting("b", "third"), ocitest.Writes("UpdateAddon"), facts{"configurations.0.value": "third"}))
	ocitest.WithoutRetries(addons).Safety(t, acctest.Safety{Cases: append(matrixCases(), sideBySide), Exceptions: []acctest.Exception{
		{Failure: `^rewritten/(cluster_id|addon_name)#1: .*the next plan is "create"`, Reason: "The two are the add-on's address, so with another value it is another add-on."},
		{Failure: `^secret/cluster_id#0: the state repeats cluster_id at id$`, Reason: "Upstream's id holds it."},
	}})
}

func TestAccOCIContainerEngineAddon_deletedCluster(t *testing.T) {
	t.Parallel()
	s := ocitest.WithoutRetries(addons).Session(t)
	s.Apply("")
	s.Cloud.DeleteCluster(s.State()["cluster_id"])
	s.Cloud.Deny("GetCluster")
	s.Plan("").WantError("does not prove it gone")
	s.Cloud.LiftFaults()
	s.Plan("").Want(acctest.Create)
	s.NoRefresh = true
	s.Destroy()
}

func TestAccOCIContainerEngineAddon_replacementIsChecked(t *testing.T) {
	t.Parallel()
	s := ocitest.WithoutRetries(addons).Session(t)
	s.Apply("")
	const other = "addon_name = \"CertManager\"\n"
	for config, phrase := range map[string]string{
		`addon_name = "clusterautoscaler"`:                          "addon_name names something",
		other + `version = "v9.9.9"`:                                "version names something",
		"cluster_id = " + ocitest.OCID("cluster", "missing"):        "cluster_id names something",
		`addon_name = "CoreDNS"`:                                    "installed already",
		other + "remove_addon_resources_on_delete = false":          "would still delete the add-on's Kubernetes objects",
		other + "remove_addon_resources_on_delete = unknown(false)": "would still delete the add-on's Kubernetes objects",
	} {
		s.TryApply(config).WantError(phrase).WantWrites()
	}
	s.Cloud.Deny("ListAddonOptions")
	s.Plan(other).Want(acctest.Replace).WantWarning("addon_name could not be checked")
	if calls := s.Plan(`version = "v1.30.0"`).Calls.Operations(); len(calls) != 1 {
		t.Errorf("the plan of an update called %v", calls)
	}
}

func TestAccOCIContainerEngineAddon_takeoverSaysWhatGoes(t *testing.T) {
	t.Parallel()
	s := addons.Session(t)
	s.Plan(overrides).Want(acctest.Create).WantNoWarning()
	s.Cloud.EditAddon(ocitest.CoreDNS, func(a *ocisim.Addon) {
		a.Version, a.Configurations = "v1.30.0", []ocisim.Configuration{{Key: "replicas", Value: "3"}, {Key: "zone", Value: "a"}}
	})
	s.Plan(overrides+setting("zone", "b")).WantWarning("erases settings", ": replicas.")
	s.Apply(overrides).WantWarning("erases settings", "replicas, zone").WantWarning("lifts the version pin")

	s.Plan("").Want(acctest.Replace).WantWarning("disables an essential add-on")
	s.Destroy().WantWarning("disables an essential add-on", "Kubernetes objects are deleted")
	s.Apply("")
	s.Destroy().WantNoWarning()
}

func TestAccOCIContainerEngineAddon_outsideChangesSurvive(t *testing.T) {
	t.Parallel()
	for _, duringTheWrite := range []bool{false, true} {
		s := addons.Session(t)
		s.Apply(setting("a", "1"))
		_, apply := s.SavePlan(setting("a", "2"))
		var live *ocisim.Addon
		s.Cloud.EditAddon(s.ID(), func(a *ocisim.Addon) { live = a })
		outside := func() {
			live.Version, live.Configurations = "v1.29.0", append(live.Configurations, ocisim.Configuration{Key: "b", Value: "theirs"})
		}
		if duringTheWrite {
			s.Cloud.Inject(sim.Fault{Operation: "UpdateAddon", Times: 1, Before: outside})
		} else {
			s.Cloud.Do(outside)
		}
		apply().Want(acctest.Update)
		s.Record().Check(t, facts{"version": "v1.29.0", "configurations.0.value": "theirs", "configurations.1.value": "2"})
	}
}

func TestAccOCIContainerEngineAddon_oneDeniedReadTaintsNothing(t *testing.T) {
	t.Parallel()
	for _, operation := range []string{"GetWorkRequest", "GetAddon"} {
		s := ocitest.WithoutRetries(addons).Session(t).Hurry()
		s.Cloud.Deny(operation)
		s.TryApply("").Want(acctest.Create)
		s.Cloud.LiftFaults()
		s.Plan("").Want(acctest.NoChange)
	}
}

func TestAccOCIContainerEngineAddon_warningQuotesNoValue(t *testing.T) {
	t.Parallel()
	s := addons.Session(t)
	s.Cloud.TroubleNextAddon("prod-hunter2 is not a secret")
	s.Apply(setting("stage", "prod")+setting("token", "prod-hunter2")).WantWarning("needs attention", ": <configurations.value> is not a secret")
}

func TestAccOCIContainerEngineAddon_lateArrivalTaintsNothing(t *testing.T) {
	t.Parallel()
	s := ocitest.WithoutRetries(addons).Session(t).Hurry()
	s.Cloud.Deny("GetWorkRequest")
	s.Cloud.Inject(sim.Fault{Operation: "GetAddon", Kind: sim.NotFound, Times: 8})
	s.Cloud.Inject(sim.Fault{Operation: "ListAddons", Times: 4, Rewrite: func(response sim.Response) sim.Response {
		response.Body = []byte("[]")
		return response
	}})
	s.TryApply("").Want(acctest.Create)
}
