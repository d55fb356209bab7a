package instance_test

import (
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest/ocitest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ocisim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

func TestAccOCICoreInstance_updatesSendOnlyWhatChanged(t *testing.T) {
	t.Parallel()
	for _, change := range []struct{ config, operation, body string }{
		{`display_name = "new"`, "UpdateInstance", `{"displayName": "new"}`},
		{"display_name = \"new\"\nupdate_operation_constraint = \"AVOID_DOWNTIME\"", "UpdateInstance",
			`{"displayName": "new", "updateOperationConstraint": "AVOID_DOWNTIME"}`},
		{block("availability_config", `recovery_action = "STOP_INSTANCE"`), "UpdateInstance", `{"availabilityConfig": {"recoveryAction": "STOP_INSTANCE"}}`},
		{block("agent_config", "is_management_disabled = true"), "UpdateInstance", `{"agentConfig": {"isManagementDisabled": true}}`},
		{block("launch_options", `network_type = "VFIO"`), "UpdateInstance", `{"launchOptions": {"networkType": "VFIO"}}`},
		{block("shape_config", "ocpus = 2"), "UpdateInstance", `{"shapeConfig": {"ocpus": 2, "memoryInGBs": 4}}`},
		{block("shape_config", "vcpus = 4"), "UpdateInstance", `{"shapeConfig": {"vcpus": 4, "memoryInGBs": 4}}`},
		{fromImage(imageOne, "boot_volume_vpus_per_gb = 20"), "UpdateBootVolume", `{"vpusPerGB": 20}`},
		{block("create_vnic_details", "skip_source_dest_check = false"), "UpdateVnic", `{"skipSourceDestCheck": false}`},
	} {
		s := upstreamSession(t, instances, instanceFixture)
		s.NoRefresh = true // so that upstream's zero values are all still there
		ocitest.WantBodies(t, s.Apply(change.config).WantWrites(change.operation), change.operation, change.body)
	}
}

func TestAccOCICoreInstance_rebootsOnce(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Apply(flex("ocpus = 1"))
	edit(s, func(m ocisim.Machine) { m.Instance.TimeRebootDue = time.Date(2030, time.May, 1, 0, 0, 0, 0, time.UTC) })
	outcome := s.Apply(lines(
		`shape = "VM.Standard3.Flex"`, block("shape_config", "ocpus = 2"), `fault_domain = "FAULT-DOMAIN-3"`,
		block("platform_config", `type = "INTEL_VM"`, "is_symmetric_multi_threading_enabled = false"),
		block("launch_options", `boot_volume_type = "ISCSI"`), "capacity_reservation_id = "+ocid("capacityreservation", "one"),
	))
	outcome.WantWrites("UpdateInstance").WantWarning("reboots the instance", "fault_domain", "shape_config.ocpus").
		WantPlanned(facts{"shape_config.0.vcpus": acctest.Unknown, "time_maintenance_reboot_due": acctest.Unknown})
	s.Record().Check(t, facts{"Reboots": "1", "Instance.lifecycleState": "RUNNING", "Instance.capacityReservationId": "ocid1.capacityreservation.oc1.phx.one"})
}

func TestAccOCICoreInstance_stoppedStaysStopped(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Apply(`state = "STOPPED"`).WantWrites("LaunchInstance", "InstanceAction")
	s.Apply(`shape = "VM.Standard2.2"`).WantWrites("UpdateInstance").WantNoWarning()
	s.Record().Check(t, facts{"Reboots": "0", "Instance.lifecycleState": "STOPPED"})
	s.Apply("state = \"RUNNING\"\nshape = \"VM.Standard2.2\"\ndisplay_name = \"up\"").WantWrites("InstanceAction", "UpdateInstance")
}

func TestAccOCICoreInstance_moveIsAwaited(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Provider = block("oci", "disable_auto_retries = true") // so that a 409 would show
	s.Apply(vnic("assign_public_ip = false"))
	s.Apply(lines(`compartment_id = "ocid1.compartment.oc1..other"`, `display_name = "moved"`)).
		WantWrites("ChangeInstanceCompartment", "UpdateInstance", "CreatePublicIp")
	s.Record().Check(t, facts{"Instance.compartmentId": "ocid1.compartment.oc1..other", "VNIC.compartmentId": compartment})
}

func TestAccOCICoreInstance_failedWorkRequest(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Apply("")
	s.Cloud.FailNextWork("no host has room")
	s.TryApply(`shape = "VM.Standard2.2"`).WantError("work request", "FAILED", "no host has room")
	s.State().Check(t, facts{"shape": "VM.Standard2.1"})
}

func TestAccOCICoreInstance_defaultTagsSurvive(t *testing.T) {
	t.Parallel()
	s := upstreamSession(t, instances, instanceFixture)
	s.Provider = block("oci", `ignore_defined_tags = ["finance.owner"]`)
	addTags := func(namespace string) func(ocisim.Machine) {
		return func(m ocisim.Machine) {
			m.Instance.Defined[namespace], m.VNIC.Defined[namespace] = map[string]string{"Owner": "a"}, map[string]string{"Owner": "b"}
		}
	}
	edit(s, addTags("Finance"))
	s.Plan("").Want(acctest.NoChange)

	const tags = "defined_tags = { \"Operations.Team\" = \"web\" }\n"
	config := tags + block("create_vnic_details", tags)
	s.Apply(config).WantWrites("UpdateInstance", "UpdateVnic").WantPlanned(facts{
		"defined_tags.Oracle-Tags.CreatedBy": "default/tester", "create_vnic_details.0.defined_tags.Oracle-Tags.CreatedBy": "default/tester",
	})
	kept := facts{
		"Instance.definedTags.Oracle-Tags.CreatedBy": "default/tester", "Instance.definedTags.Finance.Owner": "a",
		"VNIC.definedTags.Oracle-Tags.CreatedBy": "default/tester", "VNIC.definedTags.Finance.Owner": "b",
	}
	s.Record().Check(t, kept)

	edit(s, addTags("Other"))
	s.Apply("defined_tags = {}\n"+block("create_vnic_details", "defined_tags = {}")).WantWrites("UpdateInstance", "UpdateVnic")
	s.Record().Check(t, kept)
	s.Record().Check(t, facts{"Instance.definedTags.Operations.Team": "", "Instance.definedTags.Other.Owner": "", "VNIC.definedTags.Other.Owner": ""})
}

func TestAccOCICoreInstance_tagDefaultsAtLaunch(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Apply("")
	s.State().Check(t, facts{
		"defined_tags.Oracle-Tags.CreatedBy": "default/tester", "create_vnic_details.0.defined_tags.Oracle-Tags.CreatedBy": "default/tester",
	})

	// A default of the tenancy's own must not fail the create, and stays.
	s = instances.Session(t)
	s.Cloud.Inject(sim.Fault{Operation: "GetInstance", Rewrite: func(response sim.Response) sim.Response {
		response.Body = []byte(strings.Replace(string(response.Body), `"definedTags":{`, `"definedTags":{"Finance":{"Owner":"a"},`, 1))
		return response
	}})
	const tags = `defined_tags = { "Operations.Team" = "web" }`
	s.TryApply(tags).Want(acctest.Create).WantWrites("LaunchInstance")
	s.Plan(tags).Want(acctest.NoChange)
}

func TestAccOCICoreInstance_tagMergeLosesNoRace(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Apply("")
	var live ocisim.Machine
	edit(s, func(m ocisim.Machine) { live = m })
	s.Cloud.Inject(sim.Fault{Operation: "UpdateInstance", Times: 1, Before: func() { live.Instance.Defined["Oracle-Tags"]["Late"] = "a" }})
	s.Cloud.Inject(sim.Fault{Operation: "UpdateVnic", Times: 1, Before: func() { live.VNIC.Defined["Oracle-Tags"]["Late"] = "b" }})
	const tags = "defined_tags = { \"Operations.Team\" = \"web\" }\n"
	s.Apply(tags+vnic(tags)).WantWrites("UpdateInstance", "UpdateInstance", "UpdateVnic", "UpdateVnic")
	s.Record().Check(t, facts{"Instance.definedTags.Oracle-Tags.Late": "a", "VNIC.definedTags.Oracle-Tags.Late": "b"})
}

func TestAccOCICoreInstance_publicIP(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	private := vnic("assign_public_ip = false", `hostname_label = "web"`)
	s.Apply("")
	s.Cloud.RemovePublicIP(s.ID())
	s.Apply("").WantWrites("CreatePublicIp").WantPlanned(facts{"public_ip": acctest.Unknown})

	s.Cloud.AttachReservedIP(s.ID())
	s.Apply(private).WantWrites("UpdateVnic").WantPlanned(facts{"hostname_label": acctest.Unknown})
	s.Record().Check(t, facts{"PublicIP.lifetime": "RESERVED"})
	s.Cloud.Deny("GetPublicIpByIpAddress")
	s.Plan(private).Want(acctest.NoChange)
	s.Cloud.LiftFaults()

	edit(s, func(m ocisim.Machine) { m.PublicIP.Lifetime = "EPHEMERAL" })
	s.Apply(private).WantWrites("DeletePublicIp")
}

func TestAccOCICoreInstance_bootVolumeKey(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Apply("")
	edit(s, func(m ocisim.Machine) { m.BootVolume.KMSKeyID = ocitest.KeyTwo })
	s.Apply(fromImage(imageOne, `kms_key_id = ""`)).Want(acctest.NoChange)

	keyed := fromImage(imageOne, quoted("kms_key_id", keyOne))
	s.Apply(keyed)
	edit(s, func(m ocisim.Machine) { m.BootVolume.KMSKeyID = ocitest.KeyTwo })
	s.Apply(keyed).WantWrites("UpdateBootVolumeKmsKey")
	s.Record().Check(t, facts{"BootVolume.kmsKeyId": keyOne})
}

func TestAccOCICoreInstance_neverSetKeepsTheLiveValue(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Apply("")
	edit(s, func(m ocisim.Machine) {
		m.Instance.Freeform["a"], m.Instance.Metadata["a"], m.Instance.CapacityReservationID = "b", "b", "ocid1.capacityreservation.oc1.phx.one"
		m.VNIC.NSGIDs = []string{"ocid1.networksecuritygroup.oc1.phx.one"}
	})
	s.Apply("").Want(acctest.NoChange)
	s.Apply(lines("freeform_tags = {}", "metadata = {}", `capacity_reservation_id = ""`, vnic("nsg_ids = []")))
	s.Record().Check(t, facts{"Instance.freeformTags.a": "", "Instance.metadata.a": "", "Instance.capacityReservationId": "", "VNIC.nsgIds.#": "0"})
}
