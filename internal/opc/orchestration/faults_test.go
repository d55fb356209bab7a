package orchestration_test

import (
	"bytes"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/opcsim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

const fewestRetries = "opc {\nmax_retries = 0\n}"

func TestOrchestratedInstance_sweep(t *testing.T) {
	t.Parallel()
	// With the instances hidden, every kind of call is made.
	listing := resource
	listing.Start = func() *opcsim.Cloud {
		cloud := resource.Start()
		cloud.HideInstances()
		return cloud
	}
	listing.Sweep(t, acctest.Sweep[*opcsim.Cloud]{
		Provider: func(*opcsim.Cloud) string { return fewestRetries },
		Created:  stage{Config: vm(disk(1, "disk-a")), Cloud: facts{"vm.exists": "true"}},
		Updated: stage{
			Config: desired("suspend") + "description = \"new\"\n" + vm(disk(1, "disk-a"), "persistent = true"),
			Cloud:  facts{"status": "suspended", "description": "new", "vm.exists": "true"},
		},
		Replaced: stage{Config: vm(disk(1, "disk-a"), `shape = "oc5"`), Cloud: facts{"vm.live.shape": "oc5"}},
	})
}

func TestOrchestratedInstance_randomEdits(t *testing.T) {
	t.Parallel()
	type (
		aspect = acctest.Aspect[*opcsim.Cloud]
		values = []acctest.Value
	)
	value := func(path, fact string, spellings ...string) acctest.Value {
		return acctest.Value{Spellings: spellings, Cloud: facts{path: fact}}
	}
	drift := func(edit func(*opcsim.Orchestration)) func(*opcsim.Cloud, string) {
		return func(cloud *opcsim.Cloud, id string) { cloud.Edit(id, edit) }
	}
	templateDrift := func(edit func(*opcsim.Template)) func(*opcsim.Cloud, string) {
		return drift(func(o *opcsim.Orchestration) { o.Object("vm").EditTemplate(edit) })
	}
	web := func(prefix string) string { return sharedNIC(0, `sec_lists = ["`+prefix+`web-seclist"]`) }

	resource.RandomEdits(t, acctest.Edits[*opcsim.Cloud]{
		Render: func(p map[string]string) string {
			return strings.Join([]string{
				p["description"], p["tags"], p["state"], instance("db"),
				vm(p["persistent"], p["keys"], p["attributes"], p["network"], p["storage"]),
			}, "\n")
		},
		Aspects: []aspect{
			{Name: "description", Effect: acctest.Update, Values: values{
				value("description", "", "", `description = ""`),
				value("description", "text", `description = "text"`),
			}, Drift: drift(func(o *opcsim.Orchestration) { o.Description = "drifted" })},
			{Name: "tags", Effect: acctest.Update, Values: values{
				value("tags", "", "", "tags = []"),
				value("tags", "a b", `tags = ["a", "b"]`, `tags = ["b", "a"]`).InOtherPlaces(),
			}, Drift: drift(func(o *opcsim.Orchestration) { o.Tags = []string{"drifted"} })},
			{Name: "state", Effect: acctest.Update, Values: values{
				value("status", "active", desired("active"), desired("ACTIVE")),
				value("status", "suspended", desired("suspend"), desired("Suspend")),
				value("status", "inactive", desired("inactive")),
			}},
			{Name: "persistent", Effect: acctest.Update, Values: values{
				value("vm.persistent", "false", "", "persistent = false"),
				value("vm.persistent", "true", "persistent = true"),
			}},
			{Name: "keys", Effect: acctest.Replace, Values: values{
				value("vm.keys", "", "", "ssh_keys = []"),
				value("vm.keys", own+"admin-key "+own+"deploy-key", `ssh_keys = ["admin-key", "deploy-key"]`, `ssh_keys = ["`+own+`deploy-key", "admin-key"]`).InOtherPlaces(),
			}, Drift: templateDrift(func(template *opcsim.Template) { template.SSHKeys = []string{theirs + "admin-key"} })},
			{Name: "attributes", Effect: acctest.Replace, Values: values{
				value("vm.sent.attributes.dns", "", `instance_attributes = "{}"`, `instance_attributes = "{ }"`),
				value("vm.sent.attributes.dns", "1", `instance_attributes = "{\"dns\":1}"`, `instance_attributes = "{ \"dns\": 1 }"`),
			}},
			{Name: "network", Effect: acctest.Replace, Values: values{
				value("vm.sent.networking.eth0.seclists.0", own+"web-seclist", web(""), web(own)),
				value("vm.sent.networking.eth0.seclists.0", theirs+"web-seclist", web(theirs)),
				value("vm.sent.networking.eth1.ipnetwork", own+"backend", web("")+ipNIC(1, "backend"), ipNIC(1, own+"backend")+web(own)).InOtherPlaces(),
			}, Drift: templateDrift(func(template *opcsim.Template) {
				template.Networking["eth5"] = opcsim.Interface{IPNetwork: own + "frontend"}
			})},
			{Name: "storage", Effect: acctest.Replace, Values: values{
				value("vm.disks.1", "", ""),
				value("vm.disks.1", own+"disk-a", disk(1, "disk-a")+disk(2, "disk-b"), disk(2, own+"disk-b")+disk(1, "disk-a")).InOtherPlaces(),
			}, Drift: templateDrift(func(template *opcsim.Template) {
				template.Storage = []opcsim.Attachment{{Index: 1, Volume: own + "disk-c"}}
			})},
		},
	})
}

func TestOrchestratedInstance_timeouts(t *testing.T) {
	const limits = "timeouts {\ncreate = \"1s\"\nupdate = \"1s\"\ndelete = \"1s\"\n}\n"
	frozen := func(t *testing.T, s *session, run func() *acctest.Outcome, status string) {
		t.Helper()
		s.Cloud.SetTransitionTime(time.Hour)
		run().WantError("timed out", own+"test", status)
		if s.ID() != "test" {
			t.Errorf("the id in state is %q", s.ID())
		}
	}
	t.Run("create", func(t *testing.T) {
		t.Parallel()
		s := resource.Session(t)
		frozen(t, s, func() *acctest.Outcome { return s.TryApply(limits) }, "activating")
	})
	t.Run("update", func(t *testing.T) {
		s := start(t, "")
		frozen(t, s, func() *acctest.Outcome { return s.TryApply(limits + desired("inactive")) }, "deactivating")
	})
	t.Run("delete", func(t *testing.T) {
		s := start(t, "")
		s.Apply(limits)
		frozen(t, s, s.TryDestroy, "terminating")
	})
}

// rewriting edits the answers to a read of an orchestration.
func rewriting(pattern, replacement string, times int) sim.Fault {
	return sim.Fault{Operation: opcsim.GetOrchestration, Times: times, Rewrite: func(r sim.Response) sim.Response {
		r.Body = regexp.MustCompile(pattern).ReplaceAll(r.Body, []byte(replacement))
		return r
	}}
}

func TestOrchestratedInstance_unlistedStatusIsWaitedOut(t *testing.T) {
	t.Parallel()
	s := resource.Session(t)
	s.Cloud.SetTransitionTime(0)
	s.Cloud.Inject(rewriting(`"status":"active","tags"`, `"status":"rebalancing","tags"`, 3))
	// One read checks the name, two see the odd status, one the end, and one reads back.
	if reads := s.Apply("").Calls.Named(opcsim.GetOrchestration); len(reads) != 5 {
		t.Errorf("the create read %d times, want 5", len(reads))
	}
}

func TestOrchestratedInstance_harmlessOddAnswers(t *testing.T) {
	for name, fault := range map[string]sim.Fault{
		"nat is the word null": rewriting(`"networking":\{"eth0":\{`, `$0"nat":"null",`, 0),
		"nat is empty":         rewriting(`"networking":\{"eth0":\{`, `$0"nat":"",`, 0),
		"odd relationships":    rewriting(`"relationships":null`, `"relationships":[{"type":"different_node"},null]`, 0),
		"nulls":                rewriting(`"(description|state|ip|hostname|persistent|version|reverse_dns|status)":[^,}]*`, `"$1":null`, 0),
		"no health":            rewriting(`"health"`, `"unheard_of"`, 0),
		"a null object":        rewriting(`"objects":\[`, `${0}null,`, 0),
		"an error page":        {Kind: sim.ErrorPage, Times: 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t, vm(sharedNIC(0)))
			s.Cloud.Inject(fault)
			s.Plan(vm(sharedNIC(0))).Want(acctest.NoChange).WantNoWarning()
		})
	}
}

func TestOrchestratedInstance_uselessAnswersAreErrors(t *testing.T) {
	for name, c := range map[string]struct {
		fault  sim.Fault
		phrase string
	}{
		"nothing":              {rewriting(`(?s).*`, ``, 0), "reading the answer"},
		"a web page":           {rewriting(`(?s).+`, `<html>Welcome</html>`, 0), "reading the answer"},
		"null":                 {rewriting(`(?s).+`, `null`, 0), "lacks its name"},
		"no objects":           {rewriting(`"objects"`, `"unheard_of"`, 0), "lacks its name or its objects"},
		"a mistyped template":  {rewriting(`"shape":"oc3"`, `"shape":3`, 0), "reading the answer"},
		"a lasting error page": {sim.Fault{Kind: sim.ErrorPage, Operation: opcsim.GetOrchestration}, "HTTP 502"},
		"404 at sign-in":       {sim.Fault{Kind: sim.NotFound, Operation: opcsim.Authenticate}, "signing in"},
		"no cookie": {sim.Fault{Operation: opcsim.Authenticate, Rewrite: func(sim.Response) sim.Response {
			return sim.Response{Status: http.StatusOK}
		}}, "no session cookie"},
		"404 to every read": {sim.Fault{Kind: sim.NotFound, Skip: 1}, "confirming that"},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t, "")
			s.Provider = fewestRetries
			s.Cloud.Inject(c.fault)
			s.Plan("").WantError(c.phrase)
		})
	}
}

func TestOrchestratedInstance_oddText(t *testing.T) {
	const text = `a "b" /c\ &d=%2F <é> 日本`
	s := start(t, vm(fmt.Sprintf("label = %[1]q\ntags = [%[1]q]\ninstance_attributes = %q", text, fmt.Sprintf(`{"userdata": %q}`, text))))
	s.Apply(fmt.Sprintf("description = %[1]q\ntags = [%[1]q]\n", text) + vm(fmt.Sprintf("tags = [%q]", text))).Want(acctest.Update)
	s.Record().Check(t, facts{
		"description": text, "tags": text, "vm.live.label": text, "vm.live.tags.0": text, "vm.live.attributes.userdata": text,
	})
}

func TestOrchestratedInstance_secretsStayOutOfLogsAndErrors(t *testing.T) {
	t.Parallel()
	const userData = "user-data-secret"
	config := func(attributes string) string { return vm(fmt.Sprintf("instance_attributes = %q", attributes)) }
	s := resource.Session(t)
	s.Cloud.RotateCookies()
	var log bytes.Buffer
	s.LogTo(&log)

	s.Apply(config(`{"userdata": "` + userData + `"}`))
	messages := s.Plan(config(`{"userdata": ` + userData)).WantError("JSON object").Errors
	s.Cloud.Deny(opcsim.CreateOrchestration)
	messages = append(messages, s.TryApply(config(`{"other": "`+userData+`"}`)).WantError("HTTP 403").Errors...)
	s.Env["OPC_PASSWORD"] += "-mistyped"
	messages = append(messages, s.TryApply("").WantError("HTTP 401", "credentials").Errors...)

	said := log.String() + strings.Join(messages, "\n")
	for _, secret := range []string{userData, opcsim.Password, opcsim.TokenMark} {
		if strings.Contains(said, secret) {
			t.Errorf("%q is in the log or an error", secret)
		}
	}
	for _, line := range []string{`"operation":"POST /authenticate/"`, `"operation":"DELETE /platform/v1/orchestration` + own + `test"`, `"status":403`} {
		if !strings.Contains(log.String(), line) {
			t.Errorf("the log lacks %s", line)
		}
	}
}
