package instance_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ibmsim"
)

func TestInstance_theReportedEditsReplace(t *testing.T) {
	s := start(t)
	s.Base = acctest.FixtureBody(t, fixtureConfig)
	s.Apply("").WantWrites(ibmsim.CreateInstance)
	config := set("pi_sys_type", "e980")
	for userData, want := range map[string]string{"#one": "I29uZQ==", "#two": "I3R3bw=="} {
		s.Apply(set("pi_user_data", userData)).Want(acctest.Replace).WantWrites(ibmsim.DeleteInstance, ibmsim.CreateInstance)
		s.Record().Check(t, facts{"Launch.userData": want})
		s.Apply(config + set("pi_user_data", userData)).Want(acctest.Replace)
		s.Record().Check(t, facts{"sysType": "e980"})
	}
}

func TestInstance_oneCreateCarriesEverything(t *testing.T) {
	shared := set("pi_key_pair_name", "deploy-key") + set("pi_user_data", "#one") + list("pi_user_tags", "web") + host("host", ibmsim.Host) +
		set("pi_placement_group_id", ibmsim.PlacementGroup) + set("pi_pin_policy", "soft") + set(mode, "POWER10") +
		set("pi_storage_type", "tier1") + set("pi_storage_pool", ibmsim.OtherPool) + list("pi_volume_ids", ibmsim.DataVolume) +
		replicated + list("pi_replication_sites", "wdc07") + vpmem("cache", 8) + metadataOn + profile(`id = "Profile-one"`, "autolink = true") +
		nic("private", set("ip_address", "10.1.0.5"), inGroup(ibmsim.WebSecurityGroup)) + "pi_storage_pool_affinity = false\npi_allow_remote_restart = false\n"
	for call, own := range map[string]string{
		ibmsim.CreateInstance:    ibmi + serial("auto-assign", `software_tier = "P20"`) + "pi_ibmi_css = true\npi_virtual_cores_assigned = 4",
		ibmsim.CreateSAPInstance: sap(ibmsim.SmallSAPProfile),
	} {
		t.Run(call, func(t *testing.T) {
			s := start(t)
			s.Apply(shared + own).WantWrites(call)
			s.Record().Check(t, facts{
				"Launch.keyPairName": "deploy-key", "Launch.userData": "I29uZQ==", "Tags.0": "web", "dedicatedHostID": ibmsim.Host,
				"placementGroup": ibmsim.PlacementGroup, "pinPolicy": "soft", "effectiveProcessorCompatibilityMode": "POWER10",
				"BootTier": "tier1", "storagePool": ibmsim.OtherPool, "volumeIDs.1": ibmsim.DataVolume, "Launch.replicationSites.0": "wdc07",
				"vpmemVolumes.0.size": "8", "defaultTrustedProfile.autolink": "true", "storagePoolAffinity": "false", "allowRemoteRestart": "false",
				"networks.0.ipAddress": "10.1.0.5", "networks.0.networkSecurityGroupIDs.0": ibmsim.WebSecurityGroup,
			})
			s.State().Check(t, facts{"vpmem_volumes.0.user_tags.0": "web", "vpmem_volumes.0.status": "active", "health_status": "OK"})
		})
	}
}

func TestInstance_disappears(t *testing.T) {
	s := created(t, "")
	s.Cloud.Remove(first(s.ID()))
	s.Apply("").Want(acctest.Create)

	s.Cloud.Remove(first(s.ID()))
	s.NoRefresh = true
	s.Destroy().WantWrites()
}

func TestInstance_destroyKeepsVolumesAndARetainedSerial(t *testing.T) {
	for _, retained := range []bool{true, false} {
		t.Run(fmt.Sprint(retained), func(t *testing.T) {
			config := ibmi + list("pi_volume_ids", ibmsim.DataVolume) + fmt.Sprintln(retain, "=", retained)
			s := created(t, config+serial(ibmsim.OtherSerial))
			s.Apply(config + serial(ibmsim.ReservedSerial))
			s.Destroy()
			if s.Cloud.IsReserved(ibmsim.OtherSerial) != retained || s.Cloud.IsReserved(ibmsim.ReservedSerial) != retained {
				t.Errorf("the serial numbers' reservation is not %t", retained)
			}
			if !s.Cloud.HasVolume(ibmsim.DataVolume) {
				t.Error("the data volume was deleted")
			}
		})
	}
}

func TestInstance_aRefreshStoresTheAssignedSerial(t *testing.T) {
	s := created(t, ibmi+serial("auto-assign"))
	s.Refresh()
	s.State().Check(t, facts{"pi_virtual_serial_number.0.serial": s.Record()["virtualSerialNumber.serial"]})
}

func TestInstance_licencesWithoutAnArgumentStay(t *testing.T) {
	s := created(t, ibmi)
	edit(s, func(instance *ibmsim.Instance) {
		instance.SoftwareLicenses = &models.SoftwareLicenses{IbmiDBQ: new(true)}
	})
	s.Apply(ibmi + "pi_ibmi_css = true")
	s.Record().Check(t, facts{"softwareLicenses.ibmiDBQ": "true", "softwareLicenses.ibmiCSS": "true"})
}

func TestInstance_aLicenceThatIsNoLongerReportedIsGone(t *testing.T) {
	s := created(t, ibmi+"pi_ibmi_rds_users = 2")
	edit(s, func(instance *ibmsim.Instance) { instance.SoftwareLicenses = nil })
	s.Refresh()
	s.State().Check(t, facts{"ibmi_rds": ""})
}

func TestInstance_aRenameAndTheOpticalDeviceAreTwoCalls(t *testing.T) {
	s := created(t, "")
	s.Apply(set("pi_instance_name", "new")+set("pi_virtual_optical_device", "attach")).WantWrites(put, put)
}

func TestInstance_aResizeSendsNothingElse(t *testing.T) {
	workspace := set("pi_cloud_instance_id", ibmsim.PlainWorkspace) // It refuses virtual cores.
	s := created(t, workspace)
	outcome := s.Apply(workspace + "pi_processors = 3").
		WantPlanned(facts{"pi_virtual_cores_assigned": acctest.Unknown, "max_processors": acctest.Unknown, "crn": s.State()["crn"]})
	if body := strings.TrimSpace(outcome.Calls.Writes()[0].Body); body != `{"processors":3}` {
		t.Errorf("the request is %s", body)
	}
}

func TestInstance_aCustomImageKeepsItsPool(t *testing.T) {
	config := set("pi_image_id", ibmsim.CoreOSImage) + set("pi_health_status", "WARNING") + set("pi_storage_pool", ibmsim.DefaultPool)
	s := start(t)
	s.Apply(config).WantWarning("pi_storage_pool has no effect")
	s.Record().Check(t, facts{"storagePool": ibmsim.OtherPool})
}

func TestInstance_sapMemoryFollowsVPMEM(t *testing.T) {
	s := created(t, sap(ibmsim.SmallSAPProfile))
	s.Apply(sap(ibmsim.SmallSAPProfile) + vpmem("hana", 28)).WantPlanned(facts{"pi_memory": acctest.Unknown})
	s.State().Check(t, facts{"pi_memory": "100"})
}

func TestInstance_whatOthersAttachIsLeftAlone(t *testing.T) {
	s := created(t, private+public+list("pi_volume_ids", ibmsim.DataVolume)+vpmem("ours", 1))
	id := first(s.ID())
	s.Cloud.PlugInterface(id, ibmsim.PublicNetwork)
	s.Cloud.Attach(id, ibmsim.RescueVolume)
	s.Cloud.AddVPMEM(id, "theirs", 2)
	theirs := s.Record()["networks.2.macAddress"]

	s.Apply("").WantWrites(ibmsim.RemoveNetwork, ibmsim.DetachVolume, action, ibmsim.DeleteVPMEM, action)
	s.Record().Check(t, facts{"networks.1.macAddress": theirs, "volumeIDs.1": ibmsim.RescueVolume, "vpmemVolumes.0.name": "theirs"})
	s.State().Check(t, facts{"pi_network.#": "1", "pi_vpmem_volumes.#": "0", "vpmem_volumes.#": "1", "pi_storage_type": "tier3"})

	s.TryApply(vpmem("theirs", 4)).WantError("already exists")
	s.Record().Check(t, facts{"vpmemVolumes.0.size": "2"})
}

func TestInstance_aNewBlockTakesAnInterfaceThatFits(t *testing.T) {
	s := created(t, "")
	s.Cloud.PlugInterface(first(s.ID()), ibmsim.BackupNetwork)
	s.Apply(private + nic("backup", inGroup(ibmsim.WebSecurityGroup))).WantWrites(ibmsim.JoinSecurityGroup).WantWarning("existing interface")
}

func TestInstance_twoInterfacesOnOneNetwork(t *testing.T) {
	fixed := nic("private", set("ip_address", "10.1.0.5"))
	s := created(t, private+fixed)
	s.Apply(fixed + private + private).WantWrites(ibmsim.AddNetwork)
	s.Apply(fixed).WantWrites(ibmsim.RemoveNetwork, ibmsim.RemoveNetwork)
	s.Record().Check(t, facts{"networks.#": "1", "networks.0.ipAddress": "10.1.0.5"})
}

func TestInstance_unknownValues(t *testing.T) {
	s := created(t, "")
	s.Apply("pi_memory = unknown(8)").Want(acctest.Update).WantWarning(stops).WantWrites(put)
	s.Apply(`pi_memory = 8`+"\n"+block("pi_network", `network_id = unknown("backup")`)).WantWrites(ibmsim.AddNetwork, ibmsim.RemoveNetwork)
	s.Apply(`pi_image_id = unknown("IBMi-75-04")` + "\npi_ibmi_css = true").Want(acctest.Replace)
}

func TestInstance_oddTextArrivesUnchanged(t *testing.T) {
	const odd = `a/../b?c=d&e%20"f" 'ü' 名`
	s := created(t, ibmi+set("pi_instance_name", odd)+set("pi_user_data", odd)+serial("auto-assign", set("description", odd)))
	s.Record().Check(t, facts{
		"serverName": odd, "Launch.userData": base64.StdEncoding.EncodeToString([]byte(odd)), "virtualSerialNumber.description": odd,
	})
	for _, call := range s.Plan(set("pi_image_id", odd)).Calls.Named("unknown") {
		t.Errorf("the image's name altered the path to %s", call.URL)
	}
}

func TestInstance_badInputFailsThePlan(t *testing.T) {
	s := start(t)
	for config, phrase := range map[string]string{
		"pi_memory = null":                     "pi_memory is missing",
		"pi_sys_type = null":                   "pi_sys_type is missing",
		"pi_memory = 1":                        "pi_memory must be at least 2",
		"pi_replicants = 1.5":                  "pi_replicants must be a whole number",
		set("pi_proc_type", "half"):            "pi_proc_type must be `dedicated`",
		set(mode, "POWER6"):                    mode + " must be",
		set("pi_instance_name", " "):           "pi_instance_name must not be empty",
		set("pi_image_id", ".."):               "pi_image_id must be an id or a name",
		set("pi_cloud_instance_id", "a/b"):     "pi_cloud_instance_id must be an id",
		list("pi_volume_ids", ".."):            "pi_volume_ids must be an id",
		list("pi_user_tags", `a/b`):            "pi_user_tags must hold tags",
		set("pi_sap_profile_id", "ush1-4x128"): "cannot be set together with pi_sap_profile_id",
		list("pi_replication_sites", "wdc07"):  "needs pi_boot_volume_replication_enabled = true",
		vpmem("-a", 1):                         "name must be 1 to 20",
		vpmem("a", 1) + vpmem("a", 2):          "two blocks with the same `name`",

		set("pi_user_data", strings.Repeat("#", 63<<10+1)):       "pi_user_data has 64513 bytes",
		nic("private", set("ip_address", "10.1.0")):              "ip_address must be an IPv4 address",
		nic("private", `network_security_group_ids = ["a","b"]`): "keep at most 1",

		profile(`name = "one"`):                                    "needs pi_metadata_service.enabled = true",
		metadataOn + profile(`id = "one"`):                         "starts with Profile-",
		metadataOn + profile("name = \"a\"\nid = \"Profile-a\""):   "id cannot be set together with name",
		metadataOn + profile("", "autolink = true"):                "autolink needs a target",
		"pi_ibmi_css = true":                                       "are for IBM i",
		"pi_license_repository_capacity = 1":                       "is for virtual tape libraries",
		set("pi_affinity_policy", "affinity"):                      `"affinity" goes with`,
		set("pi_affinity_policy", "anti-affinity"):                 `"anti-affinity" goes with`,
		replicants + set("pi_placement_group_id", "group"):         "use pi_replication_policy",
		replicants + nic("private", set("ip_address", "10.1.0.5")): "cannot share pi_network.ip_address",
		replicants + serial(ibmsim.ReservedSerial):                 "set it to auto-assign",
	} {
		s.TryApply(config).WantError(phrase).WantWrites()
	}
}

func TestInstance_aBadReplacementDeletesNothing(t *testing.T) {
	s := created(t, ibmi+"pi_ibmi_css = true")
	s.TryApply("pi_ibmi_css = true").WantError("are for IBM i").WantWrites()
}

func TestInstance_aReplacementWithoutItsImageDeletesNothing(t *testing.T) {
	s := created(t, "")
	s.TryApply(set("pi_image_id", "RHEL9-SP22")).WantError("pi_image_id", missing).WantWrites()
}

func TestInstance_anArgumentWithoutEffectOnlyWarns(t *testing.T) {
	small := sap(ibmsim.SmallSAPProfile)
	for argument, config := range map[string]string{
		"pi_sap_deployment_type":   set("pi_sap_deployment_type", "HANA"),
		"pi_storage_connection":    small + set("pi_storage_connection", "vSCSI"),
		"pi_deployment_type":       small + set("pi_deployment_type", "VMNoStorage"),
		"pi_ibmi_css":              small + "pi_ibmi_css = true",
		"pi_affinity_volume":       set("pi_affinity_volume", "data"),
		"pi_anti_affinity_volumes": set("pi_affinity_policy", "affinity") + set("pi_affinity_volume", "data") + list("pi_anti_affinity_volumes", "log"),
		"pi_affinity_policy":       set("pi_affinity_policy", "affinity") + set("pi_storage_pool", ibmsim.OtherPool),
	} {
		t.Run(argument, func(t *testing.T) { start(t).Hurry().Apply(config).WantWarning(argument + " has no effect") })
	}
}

func TestInstance_ignoredCoresDoNotBlockAResize(t *testing.T) {
	workspace := set("pi_cloud_instance_id", ibmsim.PlainWorkspace) // It refuses virtual cores.
	s := created(t, workspace)
	s.Ignore = []string{"pi_virtual_cores_assigned"}
	s.TryApply(workspace + "pi_processors = 3").Want(acctest.Update)
	s.Record().Check(t, facts{"processors": "3"})
}
