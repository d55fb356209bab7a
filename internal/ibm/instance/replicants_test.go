package instance_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ibmsim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

// wantOfEach checks every replicant's record against the facts for its number.
func wantOfEach(t *testing.T, s *session, wanted func(number int) facts) {
	t.Helper()
	ids := members(s.ID())
	if len(ids) != 3 {
		t.Fatalf("the id is %s, want three replicants", s.ID())
	}
	for i, id := range ids {
		probe := *s
		probe.Import(ibmsim.Workspace + "/" + id)
		probe.Record().Check(t, wanted(i+1))
	}
}

func TestReplicants_everyOneIsUpdatedAndDeleted(t *testing.T) {
	config := replicants + set("pi_replication_policy", "affinity")
	s := created(t, config+private+public+vpmem("old", 1))
	group := s.Record()["placementGroup"]

	s.Apply(config + everyStop + set("pi_instance_name", "web") + list("pi_user_tags", "web") + set("pi_storage_type", "tier1") +
		list("pi_volume_ids", ibmsim.DataVolume) + nic("private", inGroup(ibmsim.WebSecurityGroup)) + backup)
	wantOfEach(t, s, func(number int) facts {
		return facts{
			"serverName": fmt.Sprint("web-", number), "placementGroup": group, "status": "ACTIVE", "procType": "capped", "memory": "64",
			"Tags.0": "web", "BootTier": "tier1", "volumeIDs.1": ibmsim.DataVolume, "metadataService.enabled": "true",
			"vpmemVolumes.#": "1", "vpmemVolumes.0.name": "cache", "virtualSerialNumber.softwareTier": "P10",
			"networks.#": "2", "networks.0.networkName": "backup", "networks.1.networkSecurityGroupIDs.0": ibmsim.WebSecurityGroup,
		}
	})
	s.Destroy()
	if left := s.Cloud.InstanceIDs(); len(left) > 0 {
		t.Errorf("%v are left", left)
	}
}

func TestReplicants_eachKeepsItsPowerStateAndNumber(t *testing.T) {
	config := replicants + set("pi_replication_scheme", "prefix")
	s := created(t, config)
	edit(s, switchOff)
	s.Apply(config + capped + set("pi_instance_name", "web")).WantWarning(stops)
	wantOfEach(t, s, func(number int) facts {
		return facts{"serverName": fmt.Sprint(number, "-web"), "status": map[bool]string{true: "SHUTOFF", false: "ACTIVE"}[number == 1]}
	})
}

func TestReplicants_aNumberInTheNameIsNoReplicantsNumber(t *testing.T) {
	s := created(t, replicants+set("pi_instance_name", "web-7"))
	s.Apply(replicants + set("pi_instance_name", "web")).Want(acctest.Update)
	wantOfEach(t, s, func(number int) facts { return facts{"serverName": fmt.Sprint("web-", number)} })
}

func TestReplicants_joinAndLeaveAGroup(t *testing.T) {
	s := created(t, replicants)
	s.Apply(replicants + set("pi_placement_group_id", ibmsim.PlacementGroup))
	wantOfEach(t, s, func(int) facts { return facts{"placementGroup": ibmsim.PlacementGroup} })
	s.Apply(replicants).Want(acctest.Update)
	s.Record().Check(t, facts{"placementGroup": "none"})
}

func TestReplicants_aPartialUpdateIsPlannedAgain(t *testing.T) {
	config := replicants + private + backup + "pi_memory = 8"
	s := created(t, replicants)
	s.Cloud.Inject(sim.Fault{Kind: sim.Denied, Operation: ibmsim.AddNetwork, Skip: 1})
	s.TryApply(config).WantError("HTTP 403")
	s.Cloud.LiftFaults()
	s.Apply(config).WantWarning("differs from the first")
	wantOfEach(t, s, func(int) facts { return facts{"networks.#": "2", "memory": "8"} })
}

func TestReplicants_aMissingOneShowsInThePlan(t *testing.T) {
	s := created(t, replicants)
	s.Cloud.Remove(first(s.ID()))
	s.Apply(replicants).Want(acctest.Replace)
	if ids := s.Cloud.InstanceIDs(); len(ids) != 3 {
		t.Errorf("the cloud has %v", ids)
	}
}

func TestReplicants_theRestCanStay(t *testing.T) {
	s := created(t, replicants)
	s.Cloud.Remove(first(s.ID()))
	s.Apply("pi_replicants = 2").Want(acctest.StateOnly)
	s.State().Check(t, facts{"instance_id": members(s.ID())[1]})
}

func TestReplicants_aLostAnswerFindsThemAll(t *testing.T) {
	s := start(t)
	s.Cloud.Inject(sim.Fault{Kind: sim.AnswerLost, Operation: ibmsim.CreateInstance})
	s.Apply(replicants).WantWrites(ibmsim.CreateInstance)
	wantOfEach(t, s, func(number int) facts { return facts{"serverName": fmt.Sprint("test-", number)} })
}
