package orchestration_test

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/opcsim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

// TestOrchestratedInstance_everyTransition goes from each pair of desired_state
// and persistent to each other one.
func TestOrchestratedInstance_everyTransition(t *testing.T) {
	t.Parallel()
	type mode struct {
		state              string
		persistent, exists bool
	}
	modes := []mode{
		{"active", false, true}, {"active", true, true},
		{"suspend", false, false}, {"suspend", true, true},
		{"inactive", false, false}, {"inactive", true, false},
	}
	config := func(m mode) string { return desired(m.state) + vm(fmt.Sprint("persistent = ", m.persistent)) }
	for _, from := range modes {
		for _, to := range slices.DeleteFunc(slices.Clone(modes), func(m mode) bool { return m == from }) {
			t.Run(fmt.Sprint(from, to), func(t *testing.T) {
				s := start(t, config(from))
				before := s.State()
				outcome := s.Apply(config(to)).Want(acctest.Update)
				s.Record().Check(t, facts{"vm.exists": fmt.Sprint(to.exists), "vm.persistent": fmt.Sprint(to.persistent)})

				var writes []string
				if from.state != to.state {
					writes = append(writes, putOrchestration)
				}
				if from.persistent != to.persistent {
					writes = append(writes, putObject)
				}
				if to.state == "suspend" {
					slices.Reverse(writes)
				}
				outcome.WantWrites(writes...)

				planned := facts{"version": acctest.Unknown}
				for _, name := range []string{"id", "ip_address", "fqdn", "hostname"} {
					path := "instance.0." + name
					if planned[path] = before[path]; from.exists != to.exists {
						planned[path] = acctest.Unknown
					}
					if exists := s.State()[path] != ""; exists != to.exists {
						t.Errorf("%s is %q", path, s.State()[path])
					}
				}
				outcome.WantPlanned(planned)
				if from.exists && !to.exists {
					outcome.WantWarning(deletesInstances)
				} else {
					outcome.WantNoWarning()
				}
			})
		}
	}
}

func TestOrchestratedInstance_suspendSparesPersistentInstances(t *testing.T) {
	s := start(t, rich(""))
	before := s.State()
	s.Provider = "allow_disruptive_updates = false"
	s.TryApply(desired("suspend")+rich("")).WantError("desired_state", deletesInstances).WantWrites()

	s.Provider = ""
	s.Apply(desired("suspend") + rich("")).WantWarning(deletesInstances).WantPlanned(facts{
		"instance.0.id": before["instance.0.id"], "instance.0.storage.0.name": before["instance.0.storage.0.name"],
		"instance.1.id": acctest.Unknown, "instance.1.networking_info.0.dns": acctest.Unknown,
	})
	s.Apply(rich("")).WantNoWarning()
	if after := s.State(); after["instance.0.id"] != before["instance.0.id"] || after["instance.1.id"] == before["instance.1.id"] {
		t.Errorf("only the second instance should be new:\n%v\n%v", before, after)
	}
}

func TestOrchestratedInstance_oneWriteForTheOrchestration(t *testing.T) {
	s := start(t, desired("inactive"))
	s.Apply("description = \"up\"\ntags = [\"a\"]").WantWrites(putOrchestration)
	s.Record().Check(t, facts{"status": "active", "description": "up", "tags": "a"})
}

func TestOrchestratedInstance_unknownValues(t *testing.T) {
	s := start(t, "")
	id := s.State()["instance.0.id"]
	s.Apply(`desired_state = unknown("active")`).WantPlanned(facts{"instance.0.id": acctest.Unknown}).WantWrites()
	s.Apply(vm("persistent = unknown(true)")).WantPlanned(facts{"instance.0.id": id}).WantWrites(putObject)
	s.Apply(desired("suspend") + vm("persistent = unknown(false)")).
		WantPlanned(facts{"instance.0.id": acctest.Unknown}).WantWarning(deletesInstances)
	s.Apply(vm(`name = unknown("vm")`, `boot_order = unknown([1])`,
		block("storage", "index = unknown(1)", `volume = unknown("disk-a")`),
		block("networking_info", "index = 0", `ip_network = unknown("backend")`, `nat = [unknown("backend-ip")]`),
	) + instance("db", `name = unknown("db")`)).Want(acctest.Replace)
	s.Record().Check(t, facts{"vm.disks.1": own + "disk-a", "db.exists": "true"})
}

func TestOrchestratedInstance_spellingAndOrderAreKept(t *testing.T) {
	s := start(t, rich(own))
	want := s.State()
	want.Check(t, facts{
		"id": "test", "name": own + "test", "tags.0": "b", "instance.0.storage.0.index": "2",
		"instance.0.networking_info.0.index": "1", "instance.0.networking_info.1.sec_lists.0": own + "web-seclist",
		"instance.0.persistent": "true", "instance.1.persistent": "false",
	})
	for range 3 { // The simulator gives another order each time.
		s.Apply(rich("")).Want(acctest.NoChange).WantNoWarning()
		s.State().Check(t, want)
	}
}

func TestOrchestratedInstance_instancesFromTheList(t *testing.T) {
	config := instance("app") + instance("app-db") + instance("app/blue")
	s := start(t, config)
	want := s.State()

	namesake := resource.Session(t)
	namesake.Env, namesake.Name = s.Env, "unrelated"
	namesake.Apply(instance("app"))

	s.Cloud.HideInstances()
	if lists := s.Refresh().WantNoWarning().Calls.Named(opcsim.ListInstances); len(lists) != 1 {
		t.Errorf("the refresh listed instances %d times, want once", len(lists))
	}
	s.State().Check(t, want)
	s.Apply(rich("")).Want(acctest.Replace)
	s.Refresh().WantNoWarning()
}

func TestOrchestratedInstance_labels(t *testing.T) {
	long := strings.Repeat("x", 300)
	s := start(t, instance("a.b")+instance("team/a_b")+instance("a_b_2")+instance(long))
	s.Record().Check(t, facts{"a.b.label": "a_b", "team/a_b.label": "a_b_2", "a_b_2.label": "a_b_2_2", long + ".label": long[:250]})
}

func TestOrchestratedInstance_disappears(t *testing.T) {
	s := start(t, "")
	s.Cloud.Remove("test")
	s.Apply("").Want(acctest.Create)

	s.Cloud.Remove("test")
	s.NoRefresh = true
	s.Destroy()
}

func TestOrchestratedInstance_needsNoListPermission(t *testing.T) {
	s := start(t, "")
	s.Cloud.Deny(opcsim.ListOrchestrations)
	s.Cloud.Inject(sim.Fault{Kind: sim.NotFound, Operation: opcsim.GetOrchestration, Times: 1})
	s.Plan("").Want(acctest.NoChange)
	s.Destroy()
}

func TestOrchestratedInstance_example(t *testing.T) {
	t.Parallel()
	s := resource.Session(t)
	example := acctest.FixtureBody(t, "../../../examples/resources/"+resource.Type+"/resource.tf")
	s.Base = strings.Replace(example, "provider = patched", "", 1)
	s.Apply("").Want(acctest.Create)
	s.Record().Check(t, facts{"web.live.networking.eth0.seclists.1": theirs + "admin-seclist"})
}

func TestAccOPCOrchestratedInstance_disappears(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		folder, cloud := resource.Folder(t, cli)
		folder.Configure(acctest.Block(resource.Type, "web", `name = "web"`+"\n"+desired("active")+vm()))
		folder.Must("apply")
		cloud.Remove("web")
		if action := folder.Must("plan").Actions[resource.Type+".web"]; action != string(acctest.Create) {
			t.Errorf("the action is %q", action)
		}
	})
}

func TestOrchestratedInstance_missingInstance(t *testing.T) {
	s := start(t, "")
	s.Cloud.Disturb("test", func(o *opcsim.Orchestration) { o.Object("vm").Health = opcsim.Health{} })
	s.Apply("").Want(acctest.NoChange)
	s.State().Check(t, facts{"instance.0.id": "", "instance.0.state": "", "instance.0.shape": "oc3"})
	s.Apply(`description = "any write relaunches it"`).WantPlanned(facts{"instance.0.id": acctest.Unknown})
	s.State().Check(t, facts{"instance.0.state": "running"})
}

func TestOrchestratedInstance_failedLaunch(t *testing.T) {
	t.Parallel()
	s := resource.Session(t)
	s.TryApply(instance("db")+vm(`ssh_keys = ["absent"]`)).WantError("terminal_error", "Instance a0", own+"<instance.ssh_keys> does not exist").
		WantWrites(opcsim.CreateOrchestration)
	if s.ID() != "test" || !s.Tainted() {
		t.Fatalf("state has id %q, tainted %t", s.ID(), s.Tainted())
	}
	s.Apply("").Want(acctest.Replace)
}

func TestOrchestratedInstance_laterDamageIsWarnedOf(t *testing.T) {
	s := start(t, rich(""))
	s.Cloud.Disturb("test", func(o *opcsim.Orchestration) {
		o.Status = "terminal_error"
		o.Object("app-db").Health = opcsim.Health{Status: "terminal_error", Cause: "the host failed"}
		live := o.Object("app").Health.Instance
		live.Storage = live.Storage[:1]
		live.Networking["eth0"] = opcsim.Interface{SecLists: []string{own + "admin-seclist"}}
	})
	s.Plan(rich("")).Want(acctest.NoChange).
		WantWarning("has failed", path.Base(s.Cloud.Orchestration("test").Object("app-db").Name), "the host failed").
		WantWarning(s.State()["instance.0.id"]+" has lost", "volume at index 2", "sec_lists of eth0", "nat address of eth0")
	s.Apply(desired("inactive") + rich("")).Want(acctest.Update)
}

func TestOrchestratedInstance_attachmentsByOthersAreNoDrift(t *testing.T) {
	s := start(t, rich(""))
	s.Cloud.Disturb("test", func(o *opcsim.Orchestration) {
		live := o.Object("app").Health.Instance
		live.Storage = append(live.Storage, opcsim.Attachment{Index: 3, Volume: own + "disk-c"})
		eth0 := live.Networking["eth0"]
		eth0.SecLists = append(eth0.SecLists, theirs+"web-seclist")
		live.Networking["eth0"] = eth0
	})
	s.Plan(rich("")).Want(acctest.NoChange).WantNoWarning()
}

func TestOrchestratedInstance_otherObjectsAreSentBackUntouched(t *testing.T) {
	const template = `{"name":"` + own + `data","size":12345678901234567890,"tags":"not a list"}`
	s := start(t, "")
	s.Cloud.Edit("test", func(o *opcsim.Orchestration) {
		o.Objects[0].Description = "kept"
		o.Objects = append(o.Objects, &opcsim.Object{
			Name: o.Name + "/data", Label: "data", Type: "StorageVolume", Orchestration: o.Name, RawTemplate: json.RawMessage(template),
		})
	})
	s.Plan("").Want(acctest.NoChange)
	s.Apply(`description = "new"`+"\n"+vm("persistent = true")).WantWrites(putOrchestration, putObject)

	record := s.Cloud.Orchestration("test")
	kept := slices.ContainsFunc(record.Objects, func(o *opcsim.Object) bool { return string(o.RawTemplate) == template })
	if !kept || record.Object("vm").Description != "kept" {
		t.Errorf("the update altered what it does not manage: %+v", record.Objects)
	}
}

func TestOrchestratedInstance_concurrentEdit(t *testing.T) {
	s := start(t, "")
	s.NoRefresh = true
	s.Cloud.SetTransitionTime(0)
	var record *opcsim.Orchestration
	s.Cloud.Disturb("test", func(o *opcsim.Orchestration) { record = o })
	s.Cloud.Inject(sim.Fault{Operation: putOrchestration, Times: 1, Before: func() {
		record.Tags, record.Version = []string{"theirs"}, record.Version+1
	}})
	s.TryApply(`description = "ours"`).Want(acctest.Update).WantWrites(putOrchestration, putOrchestration)
	s.Record().Check(t, facts{"description": "ours", "tags": "theirs"})
}

func TestOrchestratedInstance_updateWaitsItsTurn(t *testing.T) {
	s := start(t, "")
	s.NoRefresh = true
	var record *opcsim.Orchestration
	s.Cloud.Disturb("test", func(o *opcsim.Orchestration) { record, o.Status = o, "activating" })
	s.Cloud.Inject(sim.Fault{Operation: opcsim.GetOrchestration, Skip: 2, Times: 1, Before: func() { record.Status = "active" }})
	s.Apply(`description = "after"`).WantWrites(putOrchestration)
}

func TestOrchestratedInstance_takenNameIsNotAdopted(t *testing.T) {
	t.Parallel()
	s := resource.Session(t)
	s.Cloud.SeedUpstream()
	s.TryApply(`name = "web"`).WantError("exists already", "Import").WantWrites()

	s.Cloud.Inject(sim.Fault{Kind: sim.NotFound, Operation: opcsim.GetOrchestration, Times: 2})
	s.TryApply(`name = "web"`).WantError("HTTP 409")
	if s.ID() != "" {
		t.Errorf("state took %q", s.ID())
	}
}

func TestOrchestratedInstance_planCalls(t *testing.T) {
	t.Parallel()
	calls := resource.Session(t).PlanFleet(100, "", nil).Calls
	if signIns := len(calls.Named(opcsim.Authenticate)); signIns != 1 || len(calls) != 101 {
		t.Errorf("100 resources took %d calls, %d of them sign-ins; want 101 and 1", len(calls), signIns)
	}
}
