package instance_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest/ocitest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

func TestAccOCICoreInstance_basic(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Apply(ocitest.Rich).Want(acctest.Create).WantWrites("LaunchInstance").WantNoWarning()
	machine := s.Cloud.Machine(s.ID())
	s.State().Check(t, facts{
		"state": "RUNNING", "region": "phx", "image": imageOne, "boot_volume_id": machine.BootVolume.ID,
		"private_ip": "10.0.0.2", "public_ip": machine.PublicIP.Address, "hostname_label": "web",
		"shape_config.0.vcpus": "4", "time_created": machine.Instance.TimeCreated.String(),
	})

	s.Import(s.ID())
	s.Apply(ocitest.Rich).Want(acctest.StateOnly).WantNoWarning() // It spells a tag's key in its own way.
	s.Destroy().WantWrites("TerminateInstance")
	s.Import(machine.Instance.ID).WantError("does not exist")
	for _, malformed := range []string{"web", imageOne, machine.Instance.ID + "/../x", machine.Instance.ID + "?a=b"} {
		s.Import(malformed).WantError("ocid1.instance.oc1.phx.aaaa")
	}
}

func TestAccOCICoreInstance_takeover(t *testing.T) {
	t.Parallel()
	s := upstreamSession(t, instances, instanceFixture)
	for _, s.NoRefresh = range []bool{true, false} {
		s.Plan("").Want(acctest.NoChange).WantNoWarning()
	}

	// Upstream's false for an unset assign_private_dns_record proves nothing.
	s.Base = strings.Replace(s.Base, "assign_public_ip ", "assign_private_dns_record = true\nassign_public_ip ", 1)
	s.Apply("").Want(acctest.StateOnly)
}

func TestAccOCICoreInstance_newImageReplaces(t *testing.T) {
	t.Parallel()
	s := upstreamSession(t, instances, instanceFixture)
	s.Apply(fromImage(imageTwo)).Want(acctest.Replace).WantWrites("TerminateInstance", "LaunchInstance").
		WantPlanned(facts{"boot_volume_id": acctest.Unknown}).
		WantWarning("deletes the boot volume", "source_details.source_id", "ocid1.bootvolume.oc1.phx.s6isc62")
	s.Record().Check(t, facts{"Instance.imageId": imageTwo, "BootVolume.imageId": imageTwo})
}

func wantBootVolume(t *testing.T, s *session, instance, state string) {
	t.Helper()
	if got := s.Cloud.Machine(instance).BootVolume.State; got != state {
		t.Errorf("the old boot volume is %s, want %s", got, state)
	}
}

func TestAccOCICoreInstance_preserveBootVolume(t *testing.T) {
	t.Parallel()
	for name, preserving := range map[string]func(image string) string{
		"preserve_boot_volume":            func(image string) string { return fromImage(image) + "preserve_boot_volume = true" },
		"is_preserve_boot_volume_enabled": func(image string) string { return fromImage(image, "is_preserve_boot_volume_enabled = true") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := instances.Session(t)
			s.Apply("")
			first := s.ID()
			s.TryApply(preserving(imageTwo)).WantError(name, "would still delete", "by itself first").WantWrites()
			s.ForceReplace = true
			s.TryApply(preserving(imageOne)).WantError(name, "would still delete").WantWrites()
			s.ForceReplace = false
			s.Apply(preserving(imageOne)).Want(acctest.StateOnly)
			s.Apply(preserving(imageTwo)).Want(acctest.Replace).WantWarning("keeps the boot volume")
			wantBootVolume(t, s, first, "AVAILABLE")

			second := s.ID()
			if outcome := s.Destroy(); name == "is_preserve_boot_volume_enabled" {
				outcome.WantWarning("the boot volume is kept")
			}
			wantBootVolume(t, s, second, "AVAILABLE")
		})
	}
}

func TestAccOCICoreInstance_createBeforeDestroyKeepsTheBootVolume(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		folder, cloud := instances.Folder(t, cli)
		configure := func(image string) {
			folder.Configure(acctest.Block(instances.Type, "web", lines(placed, fixedShape,
				block("create_vnic_details", "subnet_id = "+ocid("subnet", "public")),
				fromImage(image, "is_preserve_boot_volume_enabled = true"), block("lifecycle", "create_before_destroy = true"))))
		}
		configure(imageOne)
		folder.Must("apply")
		first := cloud.Live()[0]
		configure(imageTwo)
		folder.Apply()
		if old := cloud.Machine(first); old.Instance.State != "TERMINATED" || old.BootVolume.State != "AVAILABLE" {
			t.Errorf("the old instance is %s and its boot volume %s", old.Instance.State, old.BootVolume.State)
		}
	})
}

func TestAccOCICoreInstance_replacementKeepsItsSource(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Apply("")
	own := s.State()["boot_volume_id"]
	s.TryApply(fromVolume(own)).WantError(own, "preserve_boot_volume = true").WantWrites()

	const preserve = "preserve_boot_volume = true\n"
	s.Apply(preserve)
	s.Apply(preserve+fromVolume(own, "boot_volume_size_in_gbs = 80", quoted("kms_key_id", keyOne))).
		WantWrites("TerminateInstance", "UpdateBootVolume", "UpdateBootVolumeKmsKey", "LaunchInstance")
	s.Record().Check(t, facts{"BootVolume.id": own, "BootVolume.sizeInGBs": "80", "BootVolume.kmsKeyId": keyOne})

	// A taint cannot be seen, so the create warns of it.
	s = instances.Session(t)
	s.Plan(fromVolume(spareVolume)).WantWarning("takes its source volume with it", "preserve_boot_volume")
	s.Plan(preserve + fromVolume(spareVolume)).Want(acctest.Create).WantNoWarning()
}

func TestAccOCICoreInstance_dataVolumes(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Base += block("launch_volume_attachments", `type = "iscsi"`, block("launch_create_volume_details", `volume_creation_type = "ATTRIBUTES"`, "size_in_gbs = 50"))
	const discard = "preserve_data_volumes_created_at_launch = false\n"
	s.Apply("")
	kept := s.ID()
	s.Apply(discard + fromImage(imageTwo))
	deleted := s.ID()
	s.Plan("").WantError("preserve_data_volumes_created_at_launch", "by itself first")
	s.Apply(discard).WantWarning("deletes the data volume and the boot volume", "data volume ocid1.volume.", "boot volume ocid1.bootvolume.")
	wantBootVolume(t, s, deleted, "TERMINATED")
	if s.Cloud.Machine(kept).DataVolumesDeleted || !s.Cloud.Machine(deleted).DataVolumesDeleted {
		t.Errorf("a terminate did not follow the stored preserve_data_volumes_created_at_launch")
	}
}

func TestAccOCICoreInstance_importRecordsLaunchOnlyArguments(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	config := lines(
		"compute_cluster_id = "+ocid("computecluster", "one"),
		"is_pv_encryption_in_transit_enabled = true",
		block("launch_volume_attachments", `type = "iscsi"`, "volume_id = "+ocid("volume", "data")),
		block("source_details", `source_type = "image"`, block("instance_source_image_filter_details", quoted("compartment_id", compartment))),
		vnic("assign_ipv6ip = true", "assign_private_dns_record = false", `subnet_cidr = "10.0.1.0/24"`,
			block("ipv6address_ipv6subnet_cidr_pair_details", `ipv6address = "2001:db8::1"`)),
	)
	s.Apply(config)
	s.Import(s.ID())
	s.Apply(config).Want(acctest.StateOnly).WantWarning("compute_cluster_id is recorded, not sent", "-replace")
	s.Plan(strings.Replace(config, "2001:db8::1", "2001:db8::2", 1)).Want(acctest.Replace)
}

func TestAccOCICoreInstance_disappears(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Apply("")
	s.Cloud.Terminate(s.ID())
	s.Apply("").Want(acctest.Create)

	s.Cloud.Forget(s.ID())
	s.Plan("").Want(acctest.Create)
	s.NoRefresh = true
	s.Destroy()
}

func TestAccOCICoreInstance_notFoundIsConfirmed(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Cloud.AddInstances(compartment, 120) // so that ours is on the second page
	s.Apply("")
	s.Cloud.Deny("GetInstance")
	s.Plan("").Want(acctest.NoChange)

	s.Cloud.Deny("TerminateInstance")
	s.TryDestroy().WantError("TerminateInstance", "HTTP 404", "policy")
	s.Cloud.Deny("ListInstances")
	s.Refresh().WantError("does not prove it gone", "compartment <compartment_id>")
	if s.ID() == "" {
		t.Error("a live instance left the state")
	}
}

func TestAccOCICoreInstance_unreadableParts(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Apply("")
	s.Cloud.AttachUnreadableVNIC(s.ID())
	s.Plan("").Want(acctest.NoChange)
	for _, operation := range []string{"ListVnicAttachments", "GetVnic", "ListBootVolumeAttachments", "GetBootVolume"} {
		s.Cloud.Deny(operation)
		s.Plan("").Want(acctest.NoChange).WantWarning("Cannot read", operation, "HTTP 404")
		s.Cloud.LiftFaults()
	}
}

func TestAccOCICoreInstance_failedLaunch(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Cloud.FailNextWork("the host failed")
	s.TryApply("").WantError("TERMINATED", "the host failed")
	s.Apply("").WantWrites("LaunchInstance")

	s = instances.Session(t)
	s.Provider = block("oci", "disable_auto_retries = true")
	s.Cloud.Inject(sim.Fault{Kind: sim.AnswerLost, Operation: "LaunchInstance"})
	s.TryApply("").WantError("the compartment", "import it")
}

func TestAccOCICoreInstance_async(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	config := ocitest.Rich + "async = true\nstate = \"RUNNING\""
	s.Cloud.SetTransitionTime(forever)
	s.Apply(config)
	s.Record().Check(t, facts{"Instance.lifecycleState": "PROVISIONING"})

	s.Cloud.Settle()
	s.Apply(config).Want(acctest.NoChange)
	s.State().Check(t, facts{"private_ip": "10.0.0.2"})
	id := s.ID()
	s.TryDestroy().Want(acctest.Delete)
	if state := s.Cloud.Machine(id).Instance.State; state != "TERMINATING" {
		t.Errorf("the destroy returned at %s", state)
	}
}

func TestAccOCICoreInstance_refusedAtPlan(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Apply(fromImage(imageOne, "boot_volume_size_in_gbs = 60"))
	volume := func(more ...string) string { return block("launch_volume_attachments", more...) }
	for _, refusal := range [][]string{
		{fromImage(imageOne, "boot_volume_size_in_gbs = 55"), "boot_volume_size_in_gbs", "cannot shrink"},
		{fromImage(imageOne, "boot_volume_size_in_gbs = 40000"), "boot_volume_size_in_gbs", "50 to 32768"},
		{fromImage(imageTwo, "boot_volume_size_in_gbs = 10"), "boot_volume_size_in_gbs", "50 to 32768"},
		{fromImage(imageOne, `boot_volume_size_in_gbs = "big"`), "boot_volume_size_in_gbs", "whole number"},
		{fromImage(imageOne, "boot_volume_vpus_per_gb = 15"), "boot_volume_vpus_per_gb", "10, 20"},
		{block("source_details", `source_type = "iso"`), "source_type", "`image` or `bootVolume`"},
		{block("source_details", `source_type = "bootVolume"`), "needs source_details.source_id"},
		{quoted("image", imageTwo), "image", "differs from source_details.source_id"},
		{block("shape_config", "ocpus = 2"), "shape_config.ocpus", "fixed size"},
		{`shape = "VM.Standard2.2"` + "\n" + block("shape_config", "memory_in_gbs = 4"), "shape has a fixed size"},
		{flex("ocpus = 2", "vcpus = 2"), "vcpus", "contradicts ocpus"},
		{flex("vcpus = 3"), "vcpus", "multiple of 2"},
		{flex() + `update_operation_constraint = "AVOID_DOWNTIME"`, "AVOID_DOWNTIME", "stop the instance first"},
		{block("platform_config", `type = "AMD_VM"`), "platform_config.type", "change shape too"},
		{block("placement_constraint_details", `type = "HOST_GROUP"`, `compute_bare_metal_host_id = "x"`), "needs compute_host_group_id"},
		{volume(`type = "iscsi"`), "volume_id", "launch_create_volume_details"},
		{`state = "PAUSED"`, "state", "`RUNNING` or `STOPPED`"},
		{`defined_tags = { Team = "a" }`, "defined_tags", "Namespace.key"},
		{`defined_tags = { "a.b" = "1", "A.B" = "2" }`, "defined_tags", "differ only in case"},
		{`security_attributes = { "a.b" = "1" }`, "security_attributes", "Namespace.key.value"},
		{`freeform_tags = { a = "` + strings.Repeat("x", 257) + `" }`, "freeform_tags", "256"},
		{`freeform_tags = { ` + strings.Repeat("x", 101) + ` = "a" }`, "freeform_tags", "100"},
		{quoted("display_name", strings.Repeat("x", 256)), "display_name", "255"},
		{`metadata = { a = "` + strings.Repeat("x", 16000) + "\" }\nextended_metadata = { b = \"" + strings.Repeat("x", 16000) + `" }`, "metadata", "32000"},
		{vnic(`assign_public_ip = "yes"`), "assign_public_ip", "true or false"},
		{vnic(`hostname_label = "a.b"`), "hostname_label", "letters, digits and hyphens"},
		{vnic(`hostname_label = "a"`) + `hostname_label = "b"`, "differs from create_vnic_details.hostname_label"},
		{vnic(`hostname_label = "a"`, "assign_private_dns_record = false"), "assign_private_dns_record", "hostname_label"},
		{vnic(`private_ip = "10.0.0.9"`, `subnet_cidr = "10.0.0.0/24"`), "subnet_cidr", "private_ip"},
		{vnic(`private_ip = "10.0.0"`), "private_ip", "IP address"},
		{block("create_vnic_details", `vlan_id = "x"`), "assign_public_ip", "false with vlan_id"},
	} {
		s.TryApply(refusal[0]).WantError(refusal[1:]...).WantWrites()
	}
	s.Plan(fromImage(imageTwo, "boot_volume_size_in_gbs = 55")).Want(acctest.Replace)

	s.Provider = "allow_disruptive_updates = false"
	s.Plan(`shape = "VM.Standard2.2"`).WantError("shape reboots the instance", "allow_disruptive_updates")
}

func TestAccOCICoreInstance_unknownValues(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Apply(`metadata = { user_data = "YQ==" }`)
	s.Apply(`metadata = { user_data = "YQ==", role = unknown("web") }`).Want(acctest.Update)
	s.Plan(`metadata = { user_data = unknown("YQ==") }`).Want(acctest.Replace)

	s.Base += lines(`metadata = { user_data = "YQ==", role = "web" }`)
	s.Apply(`defined_tags = { "Operations.Team" = unknown("web") }`).Want(acctest.Update)
	s.Apply(`shape = unknown("VM.Standard2.2")`).Want(acctest.Update).WantWarning("shape is not known yet")
	s.TryApply(`shape = unknown("BM.Standard3.64")`).WantError("inconsistent final plan").WantWrites()
}

func TestAccOCICoreInstance_oddText(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	for _, text := range []string{ocitest.OddText, ocitest.OddText + "!"} {
		entry := " = { " + quoted("odd", text) + " }"
		s.Apply(lines(quoted("display_name", text), "freeform_tags"+entry, "metadata"+entry, "extended_metadata"+entry, vnic(quoted("display_name", text))))
		s.Record().Check(t, facts{
			"Instance.displayName": text, "Instance.freeformTags.odd": text, "Instance.metadata.odd": text,
			"Instance.extendedMetadata.odd": text, "VNIC.displayName": text,
		})
	}
}
