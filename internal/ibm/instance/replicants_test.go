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
	s.Apply(config).Want(acctest.Update)
	wantOfEach(t, s, func(int) facts { return facts{"networks.#": "2", "memory": "8"} })
}

func TestReplicants_aMissingOneCostsNoOther(t *testing.T) {
	for lost := range 3 {
		t.Run(fmt.Sprint(lost), func(t *testing.T) {
			s := created(t, replicants)
			s.Cloud.Remove(members(s.ID())[lost])
			s.TryApply(replicants).WantError("1 of the 3 replicants", "lower it to 2", "import").WantWrites()
			s.Plan("pi_replicants = 4").Want(acctest.Replace)
			s.Apply(replicants + set("pi_user_data", "#one")).Want(acctest.Replace)
		})
	}
}

func TestReplicants_anyThatStraysIsMended(t *testing.T) {
	config := replicants + web + list("pi_volume_ids", ibmsim.DataVolume) + nic("private", inGroup(ibmsim.WebSecurityGroup)) + public
	record := func(change func(*ibmsim.Instance)) func(*ibmsim.Cloud, string) {
		return func(cloud *ibmsim.Cloud, id string) { cloud.Edit(id, change) }
	}
	for name, stray := range map[string]func(*ibmsim.Cloud, string){
		"memory":     record(func(i *ibmsim.Instance) { i.Memory = new(8.0) }),
		"far":        record(func(i *ibmsim.Instance) { i.Memory, i.Minmem, i.Maxmem = new(64.0), 8, 512 }),
		"processors": record(func(i *ibmsim.Instance) { i.ProcType = new("capped") }),
		"pin":        record(func(i *ibmsim.Instance) { i.PinPolicy = "hard" }),
		"name":       record(func(i *ibmsim.Instance) { i.ServerName = new("other") }),
		"interface":  record(func(i *ibmsim.Instance) { i.Networks = i.Networks[:1] }),
		"group": record(func(i *ibmsim.Instance) {
			i.Networks[0].NetworkSecurityGroupIDs = []string{ibmsim.DatabaseSecurityGroup}
		}),
		"volume": func(cloud *ibmsim.Cloud, id string) { cloud.Detach(id, ibmsim.DataVolume) },
		"tags":   func(cloud *ibmsim.Cloud, id string) { cloud.SetTags(id, "other") },
	} {
		for _, index := range []int{0, 2} {
			t.Run(fmt.Sprint(name, index), func(t *testing.T) {
				s := start(t).Hurry()
				s.Apply(config)
				stray(s.Cloud, members(s.ID())[index])
				s.Refresh() // A saved refresh must not hide it from the next.
				s.Apply(config).Want(acctest.Update)
				wantOfEach(t, s, func(number int) facts {
					return facts{
						"serverName": fmt.Sprint("test-", number), "memory": "4", "procType": "shared", "pinPolicy": "none", "status": "ACTIVE",
						"networks.#": "2", "networks.0.networkSecurityGroupIDs.0": ibmsim.WebSecurityGroup,
						"volumeIDs.1": ibmsim.DataVolume, "Tags.#": "1", "Tags.0": "web",
					}
				})
			})
		}
	}
}

func TestReplicants_aResizeThatMissesTheFirstIsPlannedAgain(t *testing.T) {
	config := replicants + "pi_memory = 8"
	s := created(t, replicants)
	s.Cloud.Inject(sim.Fault{Kind: sim.Denied, Operation: put, Skip: 2})
	s.TryApply(config).WantError("HTTP 403")
	s.Cloud.LiftFaults()
	s.Apply(config).WantWrites(put)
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
