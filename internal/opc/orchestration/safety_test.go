package orchestration_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/opcsim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

func TestSafety(t *testing.T) {
	t.Parallel()
	resource.Safety(t, acctest.Safety{
		Cases: append(matrixCases(),
			stages("instance", stage{Config: rich("")}, same(rich(own)), warned(updates(desired("Suspend")+rich(own), putOrchestration, facts{"app.exists": "true"}))),
		),
		Protective: []string{"instance.networking_info.sec_lists", "instance.networking_info.nat"},
		Exceptions: []acctest.Exception{
			{Failure: `^absent/.* omits objects\.template\.attributes\.\S+: the plan is "replace"`,
				Reason: "The attributes are one free-form value, so an object with other keys reports another value."},
			{Failure: `^secret/name#0: the state repeats name at (id|instance\.attributes)$`,
				Reason: "Upstream's id is the name, and the service adds it to each instance's attributes."},
			{Failure: `^secret/.*: the state repeats instance\.hostname at instance\.(fqdn|attributes|networking_info\.dns)$`,
				Reason: "The service derives these from the host name, and upstream's schema does not mark them."},
		},
	})
}

func editTemplate(s *session, edit func(*opcsim.Template)) {
	s.Cloud.Edit(s.ID(), func(o *opcsim.Orchestration) { o.Object("vm").EditTemplate(edit) })
}

func addInstance(o *opcsim.Orchestration) {
	added := *o.Objects[0]
	added.Name, added.Label, added.Persistent, added.Health = o.Name+"/added", "added", false, opcsim.Health{}
	added.EditTemplate(func(template *opcsim.Template) { template.Name = own + "added" })
	o.Objects = append(o.Objects, &added)
}

func addVolume(o *opcsim.Orchestration) {
	o.Objects = append(o.Objects, &opcsim.Object{
		Name: o.Name + "/data", Label: "data", Type: "StorageVolume", Orchestration: o.Name, RawTemplate: json.RawMessage(`{}`),
	})
}

func TestCreate_survivesATemplateThatTheServiceRewrites(t *testing.T) {
	t.Parallel()
	s := resource.Session(t).Hurry()
	s.Cloud.Inject(rewriting(`"shape":"oc3"`, `"shape":"oc4"`, 0))
	s.TryApply("").Want(acctest.Create).WantWarning("did not keep instance.shape")
	s.Plan("").Want(acctest.NoChange).WantWarning("did not keep instance.shape")
}

func TestCreate_failsForAnInstanceThatIsMoreOpenThanItsTemplate(t *testing.T) {
	for argument, fault := range map[string]sim.Fault{
		"sec_lists":                 rewriting(`("model":"e1000","seclists":\[")[^"]*("\],"nat":null)`, `${1}/Compute-acme/default/default$2`, 0),
		"networking_info.sec_lists": rewriting(`("model":"e1000","seclists":\["[^"]*)("\],"nat":null)`, `${1}","/Compute-acme/default/default$2`, 0),
		"nat":                       rewriting(`"nat":null`, `"nat":"ippool:/oracle/public/ippool"`, 0),
	} {
		t.Run(argument, func(t *testing.T) {
			t.Parallel()
			s := resource.Session(t).Hurry()
			s.Cloud.Inject(fault)
			s.TryApply(vm(sharedNIC(0, `sec_lists = ["web-seclist"]`))).WantError("less protection", argument)
		})
	}
}

func TestRead_anEmptiedTemplateIsDriftAndAMissingKeyIsNot(t *testing.T) {
	config := vm(`ssh_keys = ["deploy-key"]`, `tags = ["a"]`, disk(1, "disk-a"), sharedNIC(0, `nat = ["web-ip"]`))
	for argument, edit := range map[string]func(*opcsim.Template){
		"ssh_keys": func(template *opcsim.Template) { template.SSHKeys = nil },
		"tags":     func(template *opcsim.Template) { template.Tags = []string{} },
		"storage":  func(template *opcsim.Template) { template.Storage = nil },
		"nat":      func(template *opcsim.Template) { template.Networking["eth0"] = opcsim.Interface{} },
	} {
		t.Run(argument, func(t *testing.T) {
			s := start(t, config)
			s.Cloud.Inject(rewriting(`"(sshkeys|tags|storage_attachments|nat)"`, `"unheard_of"`, 0))
			s.Plan(config).Want(acctest.NoChange).WantWarning("Cannot read", argument)
			s.Cloud.LiftFaults()
			editTemplate(s, edit)
			s.Plan(config).Want(acctest.Replace)
		})
	}
}

func TestRead_aDeniedListOfInstancesKeepsTheirValues(t *testing.T) {
	s := start(t, rich(""))
	want := s.State()
	s.Cloud.HideInstances()
	s.Cloud.Deny(opcsim.ListInstances)
	s.Refresh().WantWarning("Cannot read instance.", "HTTP 403")
	s.State().Check(t, want)
}

func TestRead_attributesHoldNoConfiguredKey(t *testing.T) {
	const secret = `"userdata":"hunter2"`
	check := func(t *testing.T, s *session) {
		t.Helper()
		if got := s.State()["instance.0.attributes"]; strings.Contains(got, "hunter2") || !strings.Contains(got, "nimbula_orchestration") {
			t.Errorf("attributes = %s", got)
		}
	}
	t.Run("created", func(t *testing.T) {
		check(t, start(t, vm(`instance_attributes = "{\"userdata\": \"hunter2\", \"dns\": \"hunter2\"}"`)))
	})
	t.Run("stored", func(t *testing.T) {
		s := adopted(t, seedState, func(instance map[string]any) {
			instance["instance_attributes"], instance["attributes"] = "{"+secret+"}", "{"+secret+"}"
		})
		s.Cloud.Disturb("web", func(o *opcsim.Orchestration) {
			o.Object("web").Health.Instance.Attributes["userdata"] = json.RawMessage(`"hunter2"`)
		})
		s.Refresh()
		check(t, s)
	})
}

func TestRead_aFailureIsWarnedOfWithoutConfiguredText(t *testing.T) {
	config := vm(`ssh_keys = ["deploy-key"]`)
	s := start(t, config)
	s.Cloud.Withdraw(opcsim.SSHKey, own+"deploy-key")
	s.Cloud.Edit("test", func(o *opcsim.Orchestration) { o.Object("vm").Health = opcsim.Health{} })
	s.Plan(config).WantWarning("has failed", own+"<instance.ssh_keys> does not exist")
}

func TestAdoption_aMissingOrchestrationIsGoneOnlyAtAConfirmedSite(t *testing.T) {
	missing := func(t *testing.T) *session {
		t.Helper()
		s := adopted(t, seedState, nil)
		s.Cloud.Remove("web")
		return s
	}
	emptySite := func(s *session) {
		s.Cloud.Withdraw(opcsim.Volume, own+"web-boot", own+"web-data")
		s.Cloud.Withdraw(opcsim.IPReservation, own+"web-ip")
	}
	t.Run("by nothing", func(t *testing.T) {
		s := missing(t)
		emptySite(s)
		s.Plan("").WantError("does not record its site", "endpoint", "terraform state rm")
		s.NoRefresh = true
		s.TryDestroy().WantError("does not record its site")
	})
	t.Run("by a volume", func(t *testing.T) { missing(t).Plan("").Want(acctest.Create) })
	t.Run("by its container", func(t *testing.T) {
		s := missing(t)
		emptySite(s)
		neighbour := resource.Session(t)
		neighbour.Env = s.Env
		neighbour.Apply("")
		s.Plan("").Want(acctest.Create)
	})
	t.Run("another user, and no trace", func(t *testing.T) {
		config := desired("inactive") + vm(`ssh_keys = ["deploy-key"]`)
		s := start(t, config)
		s.DropPrivateState()
		s.Env["OPC_USERNAME"] = opcsim.Colleague
		s.Plan(config).WantError("does not record its site", opcsim.Colleague)
	})
}

func TestApply_leavesWhatItsPlanDidNotSee(t *testing.T) {
	persistent := vm("persistent = true")
	namesake := func(t *testing.T, s *session) {
		t.Helper()
		s.Cloud.Remove("test")
		other := resource.Session(t)
		other.Env = s.Env
		other.Apply(persistent)
	}
	for edit, config := range map[string]string{
		"suspend": desired("suspend") + persistent, "inactive": desired("inactive") + persistent, "replace": vm(`shape = "oc4"`),
	} {
		for name, outside := range map[string]func(*testing.T, *session){
			"instance": func(_ *testing.T, s *session) { s.Cloud.Edit("test", addInstance) },
			"volume":   func(_ *testing.T, s *session) { s.Cloud.Edit("test", addVolume) },
			"namesake": namesake,
		} {
			t.Run(edit+"/"+name, func(t *testing.T) {
				s := start(t, persistent)
				_, apply := s.SavePlan(config)
				outside(t, s)
				apply().WantError("since the plan", "Plan again").WantWrites()
			})
		}
	}
	t.Run("only the version tells", func(t *testing.T) {
		s := start(t, "")
		s.DropPrivateState()
		s.NoRefresh = true
		s.Cloud.Edit("test", addVolume)
		s.TryDestroy().WantError("has changed since the plan").WantWrites()
	})
	t.Run("added during the write", func(t *testing.T) {
		s := start(t, persistent)
		var record *opcsim.Orchestration
		s.Cloud.Disturb("test", func(o *opcsim.Orchestration) { record = o })
		s.Cloud.Inject(sim.Fault{Operation: putOrchestration, Times: 1, Before: func() {
			addInstance(record)
			record.Version++
		}})
		s.TryApply(desired("suspend") + persistent).WantError("delete more than was planned")
		s.Record().Check(t, facts{"status": "active", "objects": "2"})
	})
	t.Run("a refresh names the namesake", func(t *testing.T) {
		s := start(t, persistent)
		namesake(t, s)
		s.Plan(persistent).WantWarning("another orchestration has taken its name")
	})
}

func TestPlan_namesTheOtherObjectsThatWouldGo(t *testing.T) {
	s := start(t, "")
	s.Cloud.Edit("test", addVolume)
	s.TryApply(vm(`shape = "oc4"`)).WantError("also holds StorageVolume data").WantWrites()
	s.Plan(desired("suspend")).WantWarning("deletes objects", "StorageVolume data")
	s.Plan(`description = "new"`).WantNoWarning()
	s.Destroy()
}

func TestReplacement_looksUpWhatItNames(t *testing.T) {
	s := start(t, "")
	s.Plan(rich("")).Want(acctest.Replace).WantWarning("the replacement deletes", s.State()["instance.0.id"])
	for argument, config := range map[string]string{
		"sec_lists":  vm(sharedNIC(0, `sec_lists = ["web-seclist", "typo"]`)),
		"nat":        vm(sharedNIC(0, `nat = ["backend-ip"]`)),
		"ip_network": vm(ipNIC(0, "typo")),
		"vnic_sets":  vm(ipNIC(0, "backend", `vnic_sets = ["typo"]`)),
		"ssh_keys":   vm(`ssh_keys = ["typo"]`),
		"volume":     vm(disk(1, "typo")),
		"image_list": vm(`image_list = "typo"`),
	} {
		s.Plan(config).Want(acctest.Replace).WantWarning(argument + " names something that does not exist")
	}
	for argument, config := range map[string]string{"shape": vm(`shape = "oc33"`), "image_list": vm(`image_list = "/oracle/public/typo"`)} {
		s.TryApply(config).WantError(argument + " names something that the cloud does not have").WantWrites()
	}
	if calls := s.Plan(`description = "new"`).Calls.Operations(); !slices.Equal(calls, []string{opcsim.Authenticate, opcsim.GetOrchestration}) {
		t.Errorf("an update's plan calls %v", calls)
	}
	s.Cloud.Deny(opcsim.GetNamed, opcsim.ListShapes)
	s.Plan(vm(`shape = "oc33"`)).Want(acctest.Replace).WantWarning("shape could not be checked").WantWarning("image_list could not be checked")
}

func TestValidate_anArgumentOfTheOtherNetworkIsNotSent(t *testing.T) {
	t.Parallel()
	s := resource.Session(t)
	s.Apply(vm(sharedNIC(0, "is_default_gateway = true", `vnic_sets = ["web-nics"]`), ipNIC(1, "backend", `sec_lists = ["web-seclist"]`))).
		WantWarning("is_default_gateway has no effect").WantWarning("vnic_sets has no effect").WantWarning("sec_lists has no effect on an IP network")
	s.Plan(vm(sharedNIC(0), ipNIC(1, "backend"))).Want(acctest.NoChange)
}
