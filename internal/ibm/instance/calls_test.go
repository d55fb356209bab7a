package instance_test

import (
	"slices"
	"testing"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ibmsim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

// The test is not parallel: searches are shared between reads that overlap, and
// other tests would spread those out.
func TestCalls_aFleetSharesItsReads(t *testing.T) {
	const size = 100
	s := resource.Session(t)
	s.Cloud.SetTransitionTime(0)
	config := web + list("pi_volume_ids", ibmsim.DataVolume) + set("pi_image_id", "RHEL9-SP2")
	calls := s.PlanFleet(size, config, func() { s.Cloud.SetLatency(50 * time.Millisecond) }).Calls
	t.Logf("%d calls, %d of them searches", len(calls), len(calls.Named(ibmsim.Search)))
	if len(calls) > size*12/10 || len(calls.Named(ibmsim.SignIn)) != 1 {
		t.Errorf("the plan made %d calls: %v", len(calls), calls.Operations())
	}
}

func TestCalls_oneInstanceListsNothing(t *testing.T) {
	calls := created(t, web).Plan(web).Want(acctest.NoChange).Calls.Operations()
	slices.Sort(calls)
	if want := []string{ibmsim.Search, ibmsim.SignIn, ibmsim.GetInstance, ibmsim.ListInstanceVolumes}; !slices.Equal(calls, want) {
		t.Errorf("the calls are %v, want %v", calls, want)
	}
}

func TestCalls_aListThatFallsShortLeadsToSingleReads(t *testing.T) {
	const size = 6
	for name, test := range map[string]struct {
		fault  sim.Fault
		single string
	}{
		"instances denied": {sim.Fault{Kind: sim.Denied, Operation: ibmsim.ListInstances}, ibmsim.GetInstance},
		"no health":        {rewriting(ibmsim.ListInstances, `"health"`, `"other"`), ibmsim.GetInstance},
		"volumes denied":   {sim.Fault{Kind: sim.Denied, Operation: ibmsim.ListVolumes}, ibmsim.ListInstanceVolumes},
		// The second volume could be the boot volume too.
		"two bootable": {rewriting(ibmsim.ListVolumes, `"bootable":false`, `"bootable":true`), ibmsim.ListInstanceVolumes},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			config := list("pi_volume_ids", ibmsim.LogVolume) + set("pi_storage_type", "tier3")
			if calls := s.PlanFleet(size, config, func() { s.Cloud.Inject(test.fault) }).Calls; len(calls.Named(test.single)) != size {
				t.Errorf("the calls are %v", calls.Operations())
			}
		})
	}
}

func TestCalls_whatAListLeavesOutIsNoDrift(t *testing.T) {
	config := ibmi + serial("auto-assign") + vpmem("cache", 1) + metadataOn + profile(`name = "one"`) + "pi_ibmi_css = true"
	for _, field := range []string{"virtualSerialNumber", "vpmemVolumes", "metadataService", "defaultTrustedProfile", "softwareLicenses"} {
		t.Run(field, func(t *testing.T) {
			s := start(t)
			s.PlanFleet(6, config, func() { s.Cloud.Inject(rewriting(ibmsim.ListInstances, `"`+field+`"`, `"other"`)) })
		})
	}
}

// Some of six replicants are read from the list.
func TestCalls_theListHidesNoDrift(t *testing.T) {
	s := created(t, "pi_replicants = 6")
	for _, id := range members(s.ID()) {
		s.Cloud.Edit(id, func(instance *ibmsim.Instance) { instance.Memory = new(8.0) })
		if calls := s.Plan("pi_replicants = 6").Want(acctest.Update).Calls; len(calls.Named(ibmsim.ListInstances)) != 1 {
			t.Errorf("the calls are %v", calls.Operations())
		}
		s.Cloud.Edit(id, func(instance *ibmsim.Instance) { instance.Memory = new(4.0) })
	}
}
