package instance_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest/ocitest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ocisim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

// A tainted instance would take the volume with it in the next apply.
func TestAccOCICoreInstance_refusedVolumeChangeKeepsTheSource(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.TryApply(fromVolume(spareVolume, `kms_key_id = "ocid1.key.oc1.phx.missing"`)).WantError("UpdateBootVolumeKmsKey")
	s.Apply(fromVolume(spareVolume, quoted("kms_key_id", keyOne))).WantWrites("UpdateBootVolumeKmsKey", "LaunchInstance")
	s.Record().Check(t, facts{"BootVolume.id": spareVolume, "BootVolume.kmsKeyId": keyOne})
}

func TestAccOCICoreInstance_emptyHostnameKeepsTheOneOCIChose(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Name = "dns"
	unnamed := vnic(`hostname_label = ""`)
	s.TryApply(unnamed).Want(acctest.Create)
	s.Apply(unnamed + `display_name = "web"`).WantWrites("UpdateInstance")
	s.Plan(unnamed).Want(acctest.NoChange)
	s.DropPrivateState()
	s.Plan(unnamed).Want(acctest.NoChange)
	if chosen := s.Record()["VNIC.hostnameLabel"]; chosen == "" || s.State()["create_vnic_details.0.hostname_label"] != chosen {
		t.Errorf("the host name is %q, and the state is %v", chosen, s.State())
	}
}

func TestAccOCICoreInstance_emptyReservationOptsOutOfTheDefault(t *testing.T) {
	t.Parallel()
	for config, sent := range map[string]bool{`capacity_reservation_id = ""`: true, "": false} {
		body := instances.Session(t).Apply(config).Calls.Named("LaunchInstance")[0].Body
		if strings.Contains(body, `"capacityReservationId":""`) != sent {
			t.Errorf("%q launched with %s", config, body)
		}
	}
	s := upstreamSession(t, instances, instanceFixture)
	s.NoRefresh = true
	s.Plan(`capacity_reservation_id = ""`).Want(acctest.NoChange)
}

func TestAccOCICoreInstance_emptyUserDataIsNone(t *testing.T) {
	t.Parallel()
	for _, keys := range [][2]string{{"", `user_data = ""`}, {`ssh_authorized_keys = ""`, ""}} {
		s := instances.Session(t)
		metadata := func(role, key string) string { return "metadata = {\n" + lines(quoted("role", role), key) + "}" }
		s.Apply(metadata("a", keys[0]))
		s.Apply(metadata("a", keys[1])).Want(acctest.NoChange)
		for _, role := range []string{"b", "c"} {
			s.Apply(metadata(role, keys[1])).Want(acctest.Update)
			s.Record().Check(t, facts{"Instance.metadata.role": role})
		}
	}
}

func TestAccOCICoreInstance_platformThatOCIDoesNotReport(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Apply("")
	edit(s, func(m ocisim.Machine) { m.Instance.PlatformConfig = nil })
	s.Apply(block("platform_config", `type = "INTEL_VM"`, "is_symmetric_multi_threading_enabled = false", "is_secure_boot_enabled = false")).
		Want(acctest.Update).WantWarning("reboots")
}

func TestAccOCICoreInstance_omittedFlagsReplaceNothing(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	config := block("platform_config", `type = "INTEL_VM"`, "is_secure_boot_enabled = true") +
		block("launch_options", "is_consistent_volume_naming_enabled = true")
	s.Apply(config)
	omit := strings.NewReplacer("isSecureBootEnabled", "omitted", "isConsistentVolumeNamingEnabled", "omitted")
	s.Cloud.Inject(sim.Fault{Operation: "GetInstance", Rewrite: func(response sim.Response) sim.Response {
		response.Body = []byte(omit.Replace(string(response.Body)))
		return response
	}})
	s.Plan(config).Want(acctest.NoChange)
}

func TestAccOCICoreInstance_interruptAfterALostLaunchKeepsTheID(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	interrupt, resume := s.Cancellable()
	defer resume()
	s.Cloud.Inject(sim.Fault{Kind: sim.AnswerLost, Operation: "LaunchInstance", Times: 1, Before: interrupt})
	s.TryApply("").WantError("cancelled")
	if live := s.Cloud.Live(); !slices.Equal(live, []string{s.ID()}) {
		t.Errorf("the cloud has %v, and state has %q", live, s.ID())
	}
}

func TestAccOCICoreInstance_unansweredLaunchNamesTheInstance(t *testing.T) {
	t.Parallel()
	for _, then := range []sim.FaultKind{sim.AnswerLost, sim.Throttled} {
		s := instances.Session(t)
		s.Provider = ocitest.BriefRetries(nil)
		other := s.Cloud.AddInstances(compartment, 1)[0]
		s.Cloud.Inject(sim.Fault{Kind: sim.AnswerLost, Operation: "LaunchInstance", Times: 1})
		s.Cloud.Inject(sim.Fault{Kind: then, Operation: "LaunchInstance"})
		outcome := s.TryApply(`display_name = "web"`)
		live := s.Cloud.Live()
		if outcome.WantError(live[1], "import it"); len(live) != 2 || strings.Contains(outcome.Errors[0], other) {
			t.Errorf("the cloud has %v, and the error is %s", live, outcome.Errors)
		}
	}
}

// Null is a value there: it leaves the choice to OCI.
func TestAccOCICoreInstance_unsetLiveMigrationIsDrift(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	config := block("availability_config", "is_live_migration_preferred = false")
	s.Apply(config)
	s.Cloud.Inject(sim.Fault{Operation: "GetInstance", Rewrite: func(response sim.Response) sim.Response {
		response.Body = []byte(strings.ReplaceAll(string(response.Body), `"isLiveMigrationPreferred":false`, `"isLiveMigrationPreferred":null`))
		return response
	}})
	s.Plan(config).Want(acctest.Update)
}
