package oci_test

import (
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ocisim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

const forever = time.Hour

func TestAccOCICoreInstance_sweep(t *testing.T) {
	t.Parallel()
	private := vnic("assign_public_ip = false")
	instances.Sweep(t, acctest.Sweep[*ocisim.Cloud]{
		Provider: briefRetries,

		Created: stage{Cloud: facts{"Instance.lifecycleState": "RUNNING", "PublicIP.lifetime": "EPHEMERAL"}},
		Updated: stage{
			Config: lines(
				`compartment_id = "ocid1.compartment.oc1..other"`, `shape = "VM.Standard2.2"`, `state = "STOPPED"`,
				fromImage(imageOne, "boot_volume_size_in_gbs = 60", quoted("kms_key_id", keyOne)),
				vnic("assign_public_ip = false", `defined_tags = { "Operations.Team" = "web" }`),
			),
			Cloud: facts{
				"Instance.compartmentId": "ocid1.compartment.oc1..other", "Instance.shape": "VM.Standard2.2", "Instance.lifecycleState": "STOPPED",
				"BootVolume.sizeInGBs": "60", "BootVolume.kmsKeyId": keyOne, "VNIC.publicIp": "", "VNIC.definedTags.Operations.Team": "web", "Reboots": "1",
			},
		},
		Replaced: stage{Config: fromImage(imageTwo) + private, Cloud: facts{"Instance.imageId": imageTwo}},
	})
}

// The sweep's update takes the public IP away. This is the other direction.
func TestAccOCICoreInstance_publicIPIsCreatedOnce(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Apply(vnic("assign_public_ip = false"))
	s.Cloud.Inject(sim.Fault{Kind: sim.AnswerLost, Operation: "CreatePublicIp", Times: 1})
	s.Apply("").WantWrites("CreatePublicIp", "CreatePublicIp")
}

func TestAccOCIContainerEngineAddon_sweep(t *testing.T) {
	t.Parallel()
	addons.Sweep(t, acctest.Sweep[*ocisim.Cloud]{
		Provider: briefRetries,

		Created:  stage{Config: setting("a", "1"), Cloud: facts{"configurations.0.value": "1"}},
		Updated:  stage{Config: setting("a", "2") + `version = "v1.30.0"`, Cloud: facts{"configurations.0.value": "2", "version": "v1.30.0"}},
		Replaced: stage{Config: "addon_name = \"CertManager\"\noverride_existing = true", Cloud: facts{"name": "CertManager"}},
	})
}

type aspect = acctest.Aspect[*ocisim.Cloud]

func spelled(path, fact string, spellings ...string) acctest.Value {
	return acctest.Value{Spellings: spellings, Cloud: facts{path: fact}}
}

func drifting(change func(ocisim.Machine)) func(*ocisim.Cloud, string) {
	return func(cloud *ocisim.Cloud, id string) { cloud.Edit(id, change) }
}

func TestAccOCICoreInstance_randomEdits(t *testing.T) {
	t.Parallel()
	instances.RandomEdits(t, acctest.Edits[*ocisim.Cloud]{
		Aspects: []aspect{
			{Name: "state", Effect: acctest.Update, Values: []acctest.Value{
				spelled("Instance.lifecycleState", "RUNNING", `state = "RUNNING"`, `state = "running"`),
				spelled("Instance.lifecycleState", "STOPPED", `state = "STOPPED"`, `state = "Stopped"`),
			}},
			{Name: "tags", Effect: acctest.Update, Values: []acctest.Value{
				spelled("Instance.definedTags.Operations.Team", "a", `defined_tags = { "Operations.Team" = "a" }`, `defined_tags = { "operations.TEAM" = "a" }`),
				spelled("Instance.definedTags.Operations.Team", "", "defined_tags = {}"),
			}, Drift: drifting(func(m ocisim.Machine) { m.Instance.Defined["Operations"] = map[string]string{"Team": "drift"} })},
			{Name: "json", Effect: acctest.Update, Values: []acctest.Value{
				spelled("Instance.extendedMetadata.app.a", "1", `extended_metadata = { app = "{\"a\":1,\"b\":2}" }`, `extended_metadata = { app = "{ \"b\": 2, \"a\": 1 }" }`),
				spelled("Instance.extendedMetadata.app", "text", `extended_metadata = { app = "text" }`, `extended_metadata = { app = "\"text\"" }`),
			}, Drift: drifting(func(m ocisim.Machine) { m.Instance.ExtendedMetadata["app"] = []byte("7") })},
			{Name: "size", Effect: acctest.Update, Values: []acctest.Value{
				spelled("Instance.shapeConfig.ocpus", "1", flex("ocpus = 1", "memory_in_gbs = 16"), flex("vcpus = 2", "memory_in_gbs = 16")),
				spelled("Instance.shapeConfig.ocpus", "2", flex("ocpus = 2", "memory_in_gbs = 16"), flex("ocpus = 2", "vcpus = 4", "memory_in_gbs = 16")),
			}, Drift: drifting(func(m ocisim.Machine) { m.Instance.ShapeConfig.MemoryInGBs = 12 })},
			{Name: "image", Effect: acctest.Replace, Values: []acctest.Value{
				spelled("Instance.imageId", imageOne, quoted("source_id", imageOne)),
				spelled("Instance.imageId", imageTwo, quoted("source_id", imageTwo)),
			}},
			{Name: "vpus", Effect: acctest.Update, Values: []acctest.Value{
				spelled("BootVolume.vpusPerGB", "10", "boot_volume_vpus_per_gb = 10", `boot_volume_vpus_per_gb = "010"`),
				spelled("BootVolume.vpusPerGB", "20", "boot_volume_vpus_per_gb = 20"),
			}, Drift: drifting(func(m ocisim.Machine) { m.BootVolume.VPUsPerGB = 30 })},
			{Name: "address", Effect: acctest.Update, Values: []acctest.Value{
				spelled("PublicIP.lifetime", "EPHEMERAL", "", `assign_public_ip = "1"`, "assign_public_ip = true"),
				spelled("PublicIP.lifetime", "", "assign_public_ip = false", `assign_public_ip = "F"`),
			}},
			{Name: "host", Effect: acctest.Update, Values: []acctest.Value{
				spelled("VNIC.hostnameLabel", "one", `hostname_label = "one"`, `hostname_label = "ONE"`),
				spelled("VNIC.hostnameLabel", "two", `hostname_label = "Two"`),
			}, Drift: drifting(func(m ocisim.Machine) { m.VNIC.HostnameLabel = "drift" })},
		},
		Render: func(p map[string]string) string {
			return lines(p["state"], p["tags"], p["json"], p["size"],
				block("source_details", `source_type = "image"`, p["image"], p["vpus"]), vnic(p["address"], p["host"]))
		},
	})
}

func TestAccOCIContainerEngineAddon_randomEdits(t *testing.T) {
	t.Parallel()
	a, b := setting("a", "1"), setting("b", "")
	addons.RandomEdits(t, acctest.Edits[*ocisim.Cloud]{Aspects: []aspect{
		{Name: "name", Effect: acctest.Replace, Values: []acctest.Value{
			spelled("name", "CertManager", `addon_name = "CertManager"`),
			spelled("name", "ClusterAutoscaler", ""),
		}},
		{Name: "version", Effect: acctest.Update, Values: []acctest.Value{
			spelled("version", "", "", `version = ""`),
			spelled("version", "v1.30.0", `version = "v1.30.0"`),
		}, Drift: func(cloud *ocisim.Cloud, id string) {
			cloud.EditAddon(id, func(a *ocisim.Addon) { a.Version = "v1.29.0" })
		}},
		{Name: "settings", Effect: acctest.Update, Values: []acctest.Value{
			spelled("configurations.#", "", ""),
			spelled("configurations.0.value", "1", a),
			spelled("configurations.0.value", "2", setting("a", "2")),
			spelled("configurations.#", "2", a+b, b+a, block("configurations", `key = "b"`)+a),
		}, Drift: func(cloud *ocisim.Cloud, id string) {
			cloud.EditAddon(id, func(a *ocisim.Addon) { a.Configurations = []ocisim.Configuration{{Key: "a", Value: "drift"}} })
		}},
	}})
}

// eachResource runs a test on a new session of the instance and of the add-on.
func eachResource(t *testing.T, test func(*testing.T, *session)) {
	t.Helper()
	for _, resource := range []acctest.Resource[*ocisim.Cloud]{instances, addons} {
		t.Run(resource.Type, func(t *testing.T) {
			t.Parallel()
			test(t, resource.Session(t))
		})
	}
}

func TestAccOCI_wrongAccount(t *testing.T) {
	t.Parallel()
	eachResource(t, func(t *testing.T, s *session) {
		s.Apply("")
		holder := s.State()["compartment_id"] + s.State()["cluster_id"]
		s.Provider = block("oci", quoted("tenancy_ocid", ocisim.OtherTenancy))
		s.Plan("").WantError(ocisim.OtherTenancy, holder, "config_file_profile")
		s.NoRefresh = true
		s.TryDestroy().WantError(ocisim.OtherTenancy, holder)

		s.Provider = block("oci", `region = "us-ashburn-1"`)
		for _, s.NoRefresh = range []bool{true, false} {
			s.Plan("").WantError("region us-phoenix-1", "region us-ashburn-1")
		}
		s.Provider = block("oci", `region = "PHX"`)
		s.Plan("").Want(acctest.NoChange)
	})
}

func TestAccOCI_timeoutKeepsTheID(t *testing.T) {
	t.Parallel()
	eachResource(t, func(t *testing.T, s *session) {
		s.Cloud.SetTransitionTime(forever)
		s.TryApply(block("timeouts", `create = "3s"`)).WantError("timed out while waiting for", "its stat", "timeouts block")
		if live := s.Cloud.Live(); len(live) != 1 || live[0] != s.ID() || !s.Tainted() {
			t.Errorf("the cloud has %v, and state has %q", live, s.ID())
		}
	})
}

func TestAccOCI_oddAnswers(t *testing.T) {
	t.Parallel()
	eachResource(t, func(t *testing.T, s *session) {
		s.Provider = block("oci", "disable_auto_retries = true")
		s.Apply("")
		id := s.ID()
		for _, operation := range s.Refresh().Calls.Operations() {
			for _, body := range []string{
				"", "null", "{}", "[]", "[null]", "[{}]", `[{"lifecycleState": "ATTACHED"}]`, "<html>",
				`{"id": "` + id + `", "name": "x", "isPrimary": true, "lifecycleState": "NEW", "sourceDetails": {"sourceType": "new"}, "platformConfig": {"type": "NEW"}}`,
			} {
				s.Cloud.Inject(answering(operation, body))
				outcome := s.Plan("")
				if failure := strings.Join(outcome.Errors, "\n"); outcome.Action == acctest.Create || strings.Contains(failure, "panic") {
					t.Errorf("%s answering %q planned %q: %s", operation, body, outcome.Action, failure)
				}
				s.Cloud.LiftFaults()
			}
			s.Cloud.Inject(sim.Fault{Kind: sim.ErrorPage, Operation: operation})
			s.Plan("").WantError(operation, "HTTP 502")
			s.Cloud.LiftFaults()
		}
	})
}

func TestAccOCI_logShowsCallsAndNoSecrets(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	var log lockedBuffer
	s.LogTo(&log)
	userData := base64.StdEncoding.EncodeToString([]byte("password=hunter2"))
	s.Provider = block("oci", `private_key_password = "open sesame"`)
	created := s.Apply(`metadata = { user_data = "` + userData + `" }`)
	s.Cloud.Deny("UpdateInstance")
	failed := s.TryApply(`metadata = { a = "b", user_data = "` + userData + `" }`).WantError("UpdateInstance")

	launch, text := created.Calls.Named("LaunchInstance")[0], log.String()+strings.Join(failed.Errors, "\n")
	for _, wanted := range []string{`"operation":"LaunchInstance"`, `"status":404`, launch.RequestID} {
		if !strings.Contains(text, wanted) {
			t.Errorf("the log lacks %s", wanted)
		}
	}
	_, signature, _ := strings.Cut(launch.Header.Get("Authorization"), `signature="`)
	for _, secret := range []string{userData, "open sesame", signature[:20], strings.Split(ocisim.KeyPEM(), "\n")[1]} {
		if strings.Contains(text, secret) {
			t.Errorf("the log or an error shows %s", secret)
		}
	}
}

type lockedBuffer struct {
	mu sync.Mutex
	strings.Builder
}

func (b *lockedBuffer) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.Builder.Write(line)
}

func TestAccOCI_retries(t *testing.T) {
	t.Parallel()
	refusal := func(status int, code, message string) sim.Fault {
		return sim.Fault{Kind: sim.ServerError, Rewrite: func(response sim.Response) sim.Response {
			response.Status, response.Body = status, []byte(`{"code": "`+code+`", "message": "`+message+`"}`)
			return response
		}}
	}
	rules := filepath.Join(t.TempDir(), "retries.json")
	write(t, rules, `{"404": {"retry_max_duration": 60}, "429": {"retry_max_duration": 0}}`)
	for name, c := range map[string]struct {
		setting string
		fault   sim.Fault
		retried bool
	}{
		"throttled":              {"", sim.Fault{Kind: sim.Throttled}, true},
		"error page":             {"", sim.Fault{Kind: sim.ErrorPage}, true},
		"incorrect state":        {"", refusal(409, "IncorrectState", "busy"), true},
		"being modified":         {"", refusal(409, "Conflict", "it is currently being modified, try again later"), true},
		"other conflict":         {"", refusal(409, "Conflict", "no"), false},
		"used token":             {"", refusal(409, "InvalidatedRetryToken", "no"), false},
		"no capacity":            {"", refusal(500, "InternalError", "Out of host capacity."), false},
		"not found":              {"", sim.Fault{Kind: sim.NotFound}, true},
		"bad request":            {"", refusal(400, "InvalidParameter", "no"), false},
		"disabled":               {"disable_auto_retries = true", sim.Fault{Kind: sim.Throttled}, false},
		"no time":                {"retry_duration_seconds = 0", sim.Fault{Kind: sim.ServerError}, false},
		"the file adds a status": {"disable_auto_retries = true\n" + quoted("retries_config_file", rules), sim.Fault{Kind: sim.NotFound}, true},
		"the file drops one":     {quoted("retries_config_file", rules), sim.Fault{Kind: sim.Throttled}, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := addons.Session(t)
			s.Provider = block("oci", c.setting)
			c.fault.Operation, c.fault.Times = "InstallAddon", 1
			s.Cloud.Inject(c.fault)
			if outcome := s.TryApply(""); c.retried {
				outcome.Want(acctest.Create).WantWrites("InstallAddon", "InstallAddon")
			} else {
				outcome.WantError("InstallAddon", "request id").WantWrites("InstallAddon")
			}
		})
	}
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
}
