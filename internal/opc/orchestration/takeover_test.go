package orchestration_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/opcsim"
)

const (
	seedConfig         = "testdata/seed/main.tf"
	seedState          = "testdata/seed/terraform.tfstate"
	qualifiedSeedState = "testdata/seed_qualified/terraform.tfstate"
)

// adopted starts from upstream's state. The edit, if any, gets its one instance block.
func adopted(t *testing.T, state string, edit func(instance map[string]any)) *session {
	t.Helper()
	t.Parallel()
	s := resource.Session(t)
	s.Cloud.SeedUpstream()
	s.Base = acctest.FixtureBody(t, seedConfig)

	stored := acctest.OnlyInstance(t, state)
	if edit != nil {
		var attributes map[string]any
		if err := json.Unmarshal(stored.Attributes, &attributes); err != nil {
			t.Fatal(err)
		}
		blocks, _ := attributes["instance"].([]any)
		instance, _ := blocks[0].(map[string]any)
		edit(instance)
		stored.Attributes, _ = json.Marshal(attributes)
	}
	s.Load(stored)
	return s
}

// seedWith returns the seed's configuration with a security list spelled anew.
func seedWith(t *testing.T, secList string) string {
	t.Helper()
	return strings.Replace(acctest.FixtureBody(t, seedConfig), `"web-seclist"`, `"`+secList+`"`, 1)
}

func TestOrchestratedInstance_securityListSpellings(t *testing.T) {
	for _, state := range []string{seedState, qualifiedSeedState} {
		t.Run(state, func(t *testing.T) {
			s := adopted(t, state, nil)
			for _, s.NoRefresh = range []bool{true, false} {
				for _, spelling := range []string{"web-seclist", own + "web-seclist", "web-seclist"} {
					s.Apply(seedWith(t, spelling)).Want(acctest.NoChange).WantNoWarning()
				}
			}
			s.Apply(seedWith(t, theirs+"web-seclist")).Want(acctest.Replace)
			s.Record().Check(t, facts{"web.live.networking.eth0.seclists.0": theirs + "web-seclist"})
			s.Plan(seedWith(t, "web-seclist")).Want(acctest.Replace)
		})
	}
}

func TestAccOPCOrchestratedInstance_takeover(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		folder, cloud := resource.Folder(t, cli)
		cloud.SeedUpstream()
		for state, spelling := range map[string]string{seedState: own + "web-seclist", qualifiedSeedState: "web-seclist"} {
			folder.LoadState(state)
			folder.Configure(acctest.Block(resource.Type, "seed", seedWith(t, spelling)))
			folder.WantEmptyPlan("-refresh=false")
			folder.Apply()
		}
		if writes := cloud.Calls().Writes(); len(writes) > 0 {
			t.Errorf("the takeover wrote: %v", writes.Operations())
		}
	})
}

func TestOrchestratedInstance_refreshKeepsUpstreamsValues(t *testing.T) {
	s := adopted(t, seedState, nil)
	want := s.State()
	want["instance.0.attributes"] = want["instance.0.instance_attributes"] // Upstream leaves it empty.
	s.Refresh()
	s.State().Check(t, want)
	want.Check(t, s.State())
}

func TestOrchestratedInstance_upstreamsDefaultInterface(t *testing.T) {
	s := adopted(t, seedState, func(instance map[string]any) {
		instance["networking_info"] = []any{map[string]any{"index": 0, "shared_network": false, "ip_network": ""}}
	})
	s.Cloud.Edit("web", func(o *opcsim.Orchestration) {
		o.Object("web").EditTemplate(func(template *opcsim.Template) { template.Networking = nil })
	})
	web := func(nic string) string {
		return instance("web", `shape = "oc4"`, "image_list = null", "boot_order = [1]", `ssh_keys = ["deploy-key"]`,
			disk(1, "web-boot"), disk(2, "web-data"), nic)
	}
	s.Apply(web("")).Want(acctest.NoChange)
	s.Apply(web(sharedNIC(0))).Want(acctest.NoChange)
	s.State().Check(t, facts{"instance.0.networking_info.0.shared_network": "false"})
}

func TestOrchestratedInstance_changesThatUpstreamNeverSent(t *testing.T) {
	for argument, c := range map[string]struct {
		stored any
		line   string
		want   acctest.Action
		cloud  facts
	}{
		"persistent":          {true, "persistent = true", acctest.Update, facts{"web.persistent": "true"}},
		"instance_attributes": {`{"a":1}`, `instance_attributes = "{\"a\":1}"`, acctest.Replace, facts{"web.live.attributes.a": "1"}},
	} {
		t.Run(argument, func(t *testing.T) {
			s := adopted(t, seedState, func(instance map[string]any) { instance[argument] = c.stored })
			s.Apply(strings.Replace(s.Base, "boot_order", c.line+"\nboot_order", 1)).Want(c.want).WantWarning(argument, "ignore_changes")
			s.Record().Check(t, c.cloud)
		})
	}
}

func TestOrchestratedInstance_aSuspendDoesNotTrustTheStoredPersistence(t *testing.T) {
	s := adopted(t, seedState, func(instance map[string]any) { instance["persistent"] = true })
	config := strings.NewReplacer("boot_order", "persistent = true\nboot_order", `"active"`, `"suspend"`).Replace(s.Base)
	s.NoRefresh = true
	s.TryApply(config).WantError("deletes instances", "Plan again").WantWrites()
	s.NoRefresh = false
	s.Apply(config).WantWrites(putObject, putOrchestration)
	s.Record().Check(t, facts{"web.exists": "true"})
}

func TestOrchestratedInstance_import(t *testing.T) {
	for _, state := range []string{"active", "suspend", "inactive"} {
		t.Run(state, func(t *testing.T) {
			s := start(t, desired(state)+rich(""))
			created := s.State()
			for _, id := range []string{"test", own + "test"} {
				s.Import(id).WantWrites()
				s.State().Check(t, facts{
					"id": "test", "instance.#": "2", "instance.0.name": "app", "instance.1.name": "app-db",
					"instance.0.id": created["instance.0.id"], "instance.1.id": created["instance.1.id"],
				})
				// The import has the blocks in another order.
				s.Apply(desired(state) + rich("")).Want(acctest.StateOnly).WantNoWarning()
				s.Plan(desired(state) + rich(own)).Want(acctest.NoChange)
			}
		})
	}
}

func TestAccOPCOrchestratedInstance_basic(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		folder, cloud := resource.Folder(t, cli)
		folder.Tolerates = []string{reordered}
		app := acctest.Block(resource.Type, "app", desired("active")+strings.ReplaceAll(rich(""), "{name}", "app"))
		folder.Configure(app)
		folder.Apply()

		imported := acctest.NewFolder(t, cli, cloud.Env())
		imported.Tolerates = folder.Tolerates
		imported.Configure(app + block("import", "provider = patched", "to = "+resource.Type+".app", `id = "app"`))
		cloud.TakeCalls()
		imported.Apply()
		if writes := cloud.Calls().Writes(); len(writes) > 0 {
			t.Errorf("the import wrote: %v", writes.Operations())
		}
	})
}

func TestOrchestratedInstance_importRefusals(t *testing.T) {
	t.Parallel()
	s := resource.Session(t)
	for _, id := range []string{"", "/web", "../web", "web?terminate=True", "/Compute-acme/web"} {
		if calls := s.Import(id).WantError("/Compute-<identity domain>/<user>/web").Calls; len(calls) > 0 {
			t.Errorf("%q reached the cloud", id)
		}
	}
	s.Import("absent").WantError("does not exist")
	s.Import("/Compute-globex/ops@example.com/web").WantError("globex", "acme")
}

func TestOrchestratedInstance_otherContainers(t *testing.T) {
	config := `name = "/Compute-acme/team/stack"` + "\n" + instance(theirs+"vm", `ssh_keys = ["`+theirs+`deploy-key"]`)
	s := start(t, config)
	s.Cloud.HideInstances()
	s.Import("/Compute-acme/team/stack")
	s.State().Check(t, facts{"id": "/Compute-acme/team/stack", "instance.0.name": theirs + "vm", "instance.0.state": "running"})
	s.Plan(config).Want(acctest.NoChange)

	// With no short name in it, the resource means the same to every user.
	s.Env["OPC_USERNAME"] = opcsim.Colleague
	s.Apply(config + `description = "shared"`).Want(acctest.Update)
	s.Destroy()
}

func TestOrchestratedInstance_wrongAccount(t *testing.T) {
	for name, c := range map[string]struct {
		variable, value string
		phrases         []string
	}{
		"user":   {"OPC_USERNAME", opcsim.Colleague, []string{opcsim.User, opcsim.Colleague}},
		"domain": {"OPC_IDENTITY_DOMAIN", opcsim.OtherDomain, []string{opcsim.Domain, opcsim.OtherDomain}},
	} {
		refused := func(t *testing.T, s *session) {
			t.Helper()
			s.Env[c.variable] = c.value
			for _, s.NoRefresh = range []bool{false, true} {
				s.Plan("").WantError(c.phrases...)
				s.TryDestroy().WantError(c.phrases...).WantWrites()
			}
		}
		t.Run(name+"/with no instance", func(t *testing.T) { refused(t, start(t, desired("inactive"))) })
		t.Run(name+"/adopted", func(t *testing.T) { refused(t, adopted(t, seedState, nil)) })
		t.Run(name+"/adopted with attributes", func(t *testing.T) {
			refused(t, adopted(t, seedState, func(instance map[string]any) { instance["instance_attributes"] = "{}" }))
		})
	}
	t.Run("domain/adopted with only a DNS domain", func(t *testing.T) {
		s := start(t, "")
		s.DropPrivateState()
		s.Env["OPC_IDENTITY_DOMAIN"] = opcsim.OtherDomain
		s.Plan("").WantError(opcsim.Domain, opcsim.OtherDomain)
	})
	t.Run("site", func(t *testing.T) {
		s := start(t, "")
		elsewhere := opcsim.Start()
		defer elsewhere.Close()
		s.Env["OPC_ENDPOINT"] = elsewhere.URL
		hosts := []string{strings.TrimPrefix(s.Cloud.URL, "http://"), strings.TrimPrefix(elsewhere.URL, "http://")}
		s.Plan("").WantError(hosts...)
		s.NoRefresh = true
		s.TryDestroy().WantError(hosts...)
	})
}
