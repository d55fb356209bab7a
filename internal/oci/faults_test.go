package oci_test

import (
	"cmp"
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest/ocitest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ocisim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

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
		holder := cmp.Or(s.State()["cluster_id"], "compartment <compartment_id>")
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
		s.Cloud.SetTransitionTime(time.Hour)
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
				s.Cloud.Inject(ocitest.Answering(operation, body))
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

func TestAccOCI_slowCallsUseNoPatience(t *testing.T) {
	t.Parallel()
	s := addons.Session(t)
	s.Provider = ocitest.BriefRetries(nil)
	s.Cloud.Inject(sim.Fault{Kind: sim.ServerError, Operation: "InstallAddon", Times: 2, Before: func() { time.Sleep(time.Second) }})
	s.Apply("").WantWrites("InstallAddon", "InstallAddon", "InstallAddon")
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
}
