package instance_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest/ocitest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ocisim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

func TestAccOCICoreInstance_rewrittenNameTaintsNothing(t *testing.T) {
	t.Parallel()
	s := instances.Session(t).Hurry()
	s.Cloud.Inject(sim.Fault{Operation: "GetInstance", Rewrite: func(response sim.Response) sim.Response {
		response.Body = []byte(strings.Replace(string(response.Body), `"displayName":"web"`, `"displayName":"web-1"`, 1))
		return response
	}})
	const named = `display_name = "web"`
	s.TryApply(named).Want(acctest.Create).WantWarning("did not keep display_name")
	s.TryApply(named).WantError("another value for display_name").WantWrites("UpdateInstance")
	s.Plan(named).Want(acctest.Update)
}

func TestAccOCICoreInstance_hiddenPartsTaintNothing(t *testing.T) {
	t.Parallel()
	s := ocitest.WithoutRetries(instances).Session(t).Hurry()
	s.Cloud.Deny("GetVnic", "GetBootVolume")
	s.TryApply(ocitest.Rich).Want(acctest.Create).WantWarning("Cannot read", "create_vnic_details")
	s.Cloud.LiftFaults()
	s.Plan(ocitest.Rich).Want(acctest.NoChange)
}

func TestAccOCICoreInstance_stopIsAShutdown(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Apply("")
	if url := s.Apply(`state = "STOPPED"`).Calls.Named("InstanceAction")[0].URL; !strings.HasSuffix(url, "action=SOFTSTOP") {
		t.Errorf("the stop called %s", url)
	}
}

func TestAccOCICoreInstance_startedAfterThePlan(t *testing.T) {
	t.Parallel()
	for _, duringTheApply := range []bool{false, true} {
		s := instances.Session(t)
		s.Provider = "allow_disruptive_updates = false"
		s.Apply(`state = "STOPPED"`)
		_, apply := s.SavePlan(`shape = "VM.Standard2.2"`)
		var live ocisim.Machine
		edit(s, func(m ocisim.Machine) { live = m })
		if start := func() { live.Instance.State = "RUNNING" }; duringTheApply {
			s.Cloud.Inject(sim.Fault{Operation: "UpdateInstance", Times: 1, Before: start})
			apply().WantError("Plan again")
		} else {
			s.Cloud.Do(start)
			apply().WantError("Plan again").WantWrites()
		}
		s.Record().Check(t, facts{"Reboots": "0", "Instance.shape": "VM.Standard2.1"})
	}
}

func TestAccOCICoreInstance_outsideChangesSurvive(t *testing.T) {
	t.Parallel()
	config := func(text, memory string) string {
		entries := " = { " + quoted("own", text) + " }"
		return lines(flex("ocpus = 2", "memory_in_gbs = "+memory), "freeform_tags"+entries, "metadata"+entries, "extended_metadata"+entries,
			vnic("freeform_tags"+entries, "nsg_ids = ["+ocid("networksecuritygroup", text)+"]"))
	}
	for _, duringTheApply := range []bool{false, true} {
		s := instances.Session(t)
		s.Apply(config("a", "8"))
		s.Ignore = []string{"shape_config.0.ocpus"}
		_, apply := s.SavePlan(config("b", "16"))
		var m ocisim.Machine
		edit(s, func(live ocisim.Machine) { m = live })
		outside := func() {
			m.Instance.ShapeConfig.OCPUs, m.Instance.Freeform["late"], m.Instance.Metadata["late"], m.VNIC.Freeform["late"] = 4, "x", "x", "x"
			m.Instance.ExtendedMetadata["late"] = []byte(`"3"`)
			m.VNIC.NSGIDs = append(m.VNIC.NSGIDs, "ocid1.networksecuritygroup.oc1.phx.late")
		}
		if duringTheApply {
			s.Cloud.Inject(sim.Fault{Operation: "UpdateInstance", Times: 1, Before: outside})
		} else {
			s.Cloud.Do(outside)
		}
		apply().Want(acctest.Update)
		s.Record().Check(t, facts{
			"Instance.shapeConfig.ocpus": "4", "Instance.shapeConfig.memoryInGBs": "16", "Instance.freeformTags.late": "x", "Instance.freeformTags.own": "b",
			"Instance.metadata.late": "x", "VNIC.freeformTags.late": "x", "VNIC.nsgIds.#": "2",
		})
		if late := string(s.Cloud.Machine(s.ID()).Instance.ExtendedMetadata["late"]); late != `"3"` {
			t.Errorf("another's string became %s", late)
		}
	}
}

func TestAccOCICoreInstance_importLeavesWhatOthersAdded(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	config := func(text string) string {
		return lines("freeform_tags = { "+quoted("own", text)+" }", "defined_tags = { "+quoted(`"Operations.Team"`, text)+" }", "metadata = { "+quoted("own", text)+" }",
			vnic("assign_public_ip = false", quoted("display_name", text), "nsg_ids = ["+ocid("networksecuritygroup", "own")+"]"))
	}
	s.Apply(config("a"))
	s.Cloud.AttachReservedIP(s.ID())
	edit(s, func(m ocisim.Machine) {
		m.Instance.Freeform["theirs"], m.Instance.Defined["Operations"]["CostCenter"], m.Instance.Metadata["ssh_authorized_keys"] = "x", "x", "x"
		m.VNIC.NSGIDs = append(m.VNIC.NSGIDs, "ocid1.networksecuritygroup.oc1.phx.theirs")
	})
	s.Import(s.ID())
	s.Plan(config("a")).Want(acctest.NoChange).WantWarning("freeform_tags has more than the configuration")
	s.Apply(config("b")).WantWrites("UpdateInstance", "UpdateVnic")
	s.Record().Check(t, facts{
		"Instance.freeformTags.theirs": "x", "Instance.definedTags.Operations.CostCenter": "x", "Instance.metadata.ssh_authorized_keys": "x",
		"VNIC.nsgIds.#": "2", "PublicIP.lifetime": "RESERVED",
	})
}

func TestAccOCICoreInstance_tagKeepsItsKeyThroughDrift(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Apply(`defined_tags = { "operations.team" = "secret" }`)
	edit(s, func(m ocisim.Machine) { m.Instance.Defined["Operations"]["CostCenter"] = "x" })
	s.Refresh()
	s.State().Check(t, facts{"defined_tags.operations.team": "secret", "defined_tags.Operations.Team": ""})
}

func TestAccOCICoreInstance_argumentsWithoutEffect(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	config := func(platform, volume string) string {
		return block("platform_config", `type = "INTEL_VM"`, platform) +
			block("launch_volume_attachments", `type = "paravirtualized"`, "volume_id = "+ocid("volume", "data"), volume)
	}
	s.Apply(config("", "use_chap = true")).WantWarning("use_chap", "does not apply")
	s.Apply(config(`config_map = { a = "b" }`, "use_chap = false")).Want(acctest.NoChange).WantWarning("config_map", "does not apply")
	s.Apply(block("launch_options", `network_type = "ACCELERATEDPV"`, `boot_volume_type = "NVME"`)).Want(acctest.Update)
}

func TestAccOCICoreInstance_encryptionTurnedOffElsewhere(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	const encrypted = "is_pv_encryption_in_transit_enabled = true"
	s.Apply(encrypted).WantNoWarning()
	edit(s, func(m ocisim.Machine) { m.Instance.LaunchOptions.PVEncryptionInTransit = false })
	s.Plan(encrypted).Want(acctest.NoChange).WantWarning("in-transit encryption is off")
}

func TestAccOCICoreInstance_unhonouredVariable(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Env["OCI_use_obo_token"] = "true"
	s.Plan("").WantWarning("OCI_use_obo_token is not honoured")
}

func TestAccOCICoreInstance_ignoredCountDoesNotHideTheOther(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Apply(flex("vcpus = 2", "memory_in_gbs = 8"))
	s.Ignore = []string{"shape_config.0.memory_in_gbs"}
	s.TryApply(flex("vcpus = 4", "memory_in_gbs = 16")).Want(acctest.Update)
	s.Record().Check(t, facts{"Instance.shapeConfig.ocpus": "2", "Instance.shapeConfig.memoryInGBs": "8"})

	s.Ignore = []string{"shape_config.0.ocpus"}
	s.TryApply(flex("vcpus = 8", "memory_in_gbs = 8")).Want(acctest.Update)
	s.Record().Check(t, facts{"Instance.shapeConfig.ocpus": "4"})
}
