package instance_test

import (
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ocisim"
)

func TestAccOCICoreInstance_fleetCalls(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Cloud.SetTransitionTime(0)
	if calls := len(s.PlanFleet(100, "", nil).Calls); calls > 160 {
		t.Errorf("planning 100 instances took %d calls, want at most 160", calls)
	}
}

func TestAccOCICoreInstance_fewInAHugeCompartment(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Cloud.AddInstances(compartment, 1000)
	s.Apply("")
	if calls := s.Plan("").Want(acctest.NoChange).Calls; len(calls) != 5 || len(calls.Named("ListInstances", "ListBootVolumes")) > 0 {
		t.Errorf("planning one instance called %v", calls.Operations())
	}
	if calls := len(s.PlanFleet(6, "", nil).Calls); calls > 6*5+3*4 {
		t.Errorf("planning 6 instances took %d calls", calls)
	}
}

func TestAccOCICoreInstance_deniedListsFallBack(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	calls := s.PlanFleet(8, "", func() { s.Cloud.Deny("ListInstances", "ListBootVolumes") }).Calls
	if lists, gets := len(calls.Named("ListInstances", "ListBootVolumes")), len(calls.Named("GetInstance", "GetBootVolume")); lists != 2*4 || gets != 16 {
		t.Errorf("the plan made %d denied lists and %d single reads, want 2, each tried 4 times, and 16", lists, gets)
	}
}

func TestAccOCICoreInstance_listsHideNoDrift(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		folder, cloud := instances.Folder(t, cli)
		folder.Configure(acctest.Block(instances.Type, "fleet", lines("count = 8", `display_name = "web"`, placed, fixedShape,
			"subnet_id = "+ocid("subnet", "public"), fromImage(imageOne, "boot_volume_vpus_per_gb = 20"))))
		folder.Must("apply")
		for _, id := range cloud.Live() {
			cloud.Edit(id, func(m ocisim.Machine) { m.Instance.DisplayName, m.BootVolume.VPUsPerGB = "drift", 10 })
		}
		cloud.TakeCalls()
		folder.Apply()
		calls := cloud.TakeCalls()
		if len(calls.Named("ListInstances")) == 0 || len(calls.Named("UpdateInstance")) != 8 || len(calls.Named("UpdateBootVolume")) != 8 {
			t.Errorf("the apply called %v", calls.Operations())
		}
	})
}
