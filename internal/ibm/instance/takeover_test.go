package instance_test

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ibmsim"
)

const (
	fixtureConfig = "testdata/main.tf"
	fixtureState  = "testdata/terraform.tfstate"
	workerID      = ibmsim.Workspace + "/" + ibmsim.WorkerID
)

// adopted returns a session that holds upstream's state, after the edits.
func adopted(t *testing.T, edits ...func(attributes map[string]any)) *session {
	t.Helper()
	s := start(t)
	s.Cloud.SeedWorker()
	s.Base = acctest.FixtureBody(t, fixtureConfig)
	load(t, s, edits...)
	return s
}

func load(t *testing.T, s *session, edits ...func(attributes map[string]any)) {
	t.Helper()
	instance := acctest.OnlyInstance(t, fixtureState)
	var attributes map[string]any
	if err := json.Unmarshal(instance.Attributes, &attributes); err != nil {
		t.Fatal(err)
	}
	for _, edit := range edits {
		edit(attributes)
	}
	var err error
	if instance.Attributes, err = json.Marshal(attributes); err != nil {
		t.Fatal(err)
	}
	s.Load(instance)
}

func wantEmptyPlans(s *session, config string) {
	for _, s.NoRefresh = range []bool{true, false} {
		s.Plan(config).Want(acctest.NoChange).WantNoWarning()
	}
}

func TestAccIBMPIInstance_takeover(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		folder, cloud := resource.Folder(t, cli)
		cloud.SeedWorker()
		folder.LoadState(fixtureState)
		body := acctest.FixtureBody(t, fixtureConfig)
		folder.Configure(acctest.Block(resource.Type, "worker", body))
		folder.WantEmptyPlan("-refresh=false")
		folder.WantEmptyPlan()

		folder.Configure(acctest.Block(resource.Type, "worker", body+set("pi_user_data", "#one")))
		if action := folder.Apply().Actions["ibm_pi_instance.worker"]; action != string(acctest.Replace) {
			t.Errorf("adding pi_user_data plans %q", action)
		}
		if record, _ := cloud.Instance(cloud.InstanceIDs()[0]); record.Launch.UserData != "I29uZQ==" {
			t.Errorf("the new instance has the user data %q", record.Launch.UserData)
		}
	})
}

func TestAdoption_changesNothing(t *testing.T) {
	s := adopted(t)
	wantEmptyPlans(s, "")
	before := s.State()
	s.Refresh()
	s.State().Check(t, before)
	before.Check(t, s.State())
}

func TestAdoption_stateBefore163(t *testing.T) {
	s := adopted(t, func(attributes map[string]any) {
		attributes["pi_migratable"], attributes["pi_progress"] = true, 0
		for _, newer := range strings.Fields(`crn progress fault dedicated_host_id effective_processor_compatibility_mode vpmem_volumes
			pi_retain_virtual_serial_number pi_virtual_serial_number pi_vpmem_volumes pi_metadata_service pi_default_trusted_profile
			pi_user_tags pi_allow_remote_restart pi_preferred_processor_compatibility_mode pi_deployment_target pi_replication_sites
			pi_boot_volume_replication_enabled pi_virtual_optical_device`) {
			delete(attributes, newer)
		}
		attributes["pi_network"] = []map[string]string{
			{"network_id": ibmsim.PrivateNetwork, "ip_address": "10.1.0.21", "mac_address": "fa:16:3e:00:01:20", "network_name": "private"},
			{"network_id": ibmsim.PublicNetwork, "ip_address": "192.168.0.22", "mac_address": "fa:16:3e:00:01:21", "network_name": "public"},
		}
	})
	wantEmptyPlans(s, "")
	s.Apply("pi_memory = 8").WantWrites(put)
}

func TestAdoption_aNullBlockInStateIsDropped(t *testing.T) {
	s := adopted(t, func(attributes map[string]any) { attributes["pi_network"] = []any{nil} })
	for _, s.NoRefresh = range []bool{true, false} {
		// The state tracks no interface, so the configured ones are new to it.
		s.Plan("").Want(acctest.Update).WantPlanned(facts{"pi_network.#": "2"}).WantWrites()
	}
}

func TestAdoption_theAPIsSpellingsAreNoChange(t *testing.T) {
	s := adopted(t, func(attributes map[string]any) {
		attributes["pi_ibmi_css"], attributes["pi_ibmi_rds_users"] = false, 0
		attributes["pi_shared_processor_pool"], attributes["shared_processor_pool_id"] = "batch", ibmsim.BatchProcessorPool
		attributes["pi_virtual_serial_number"] = []map[string]string{{"serial": "VS00042", "description": "", "software_tier": "P10"}}
	})
	edit(s, func(instance *ibmsim.Instance) {
		instance.SharedProcessorPool, instance.SharedProcessorPoolID = "batch", ibmsim.BatchProcessorPool
		instance.VirtualSerialNumber = &models.GetServerVirtualSerialNumber{Serial: new("VS00042"), Description: new(""), SoftwareTier: "P10"}
	})
	wantEmptyPlans(s, set("pi_image_id", "RHEL9-SP2")+nic("private")+nic("public")+serial("auto-assign")+
		set("pi_shared_processor_pool", ibmsim.BatchProcessorPool)+set("pi_user_data", "")+"pi_volume_ids = []")
}

func TestAdoption_hiddenDifferencesShowWithAWarning(t *testing.T) {
	for name, test := range map[string]struct {
		stored map[string]any
		config string
		want   acctest.Action
		cloud  facts
	}{
		"image":     {nil, set("pi_image_id", ibmsim.SLESImage), acctest.Replace, facts{"imageID": ibmsim.SLESImage}},
		"interface": {nil, private + public + backup, acctest.Update, facts{"networks.#": "3"}},
		"volume":    {nil, list("pi_volume_ids", ibmsim.DataVolume), acctest.Update, facts{"volumeIDs.1": ibmsim.DataVolume}},
		"pool":      {nil, set("pi_storage_pool", ibmsim.OtherPool), acctest.Replace, facts{"storagePool": ibmsim.OtherPool}},
		"key pair":  {nil, set("pi_key_pair_name", ""), acctest.Replace, facts{"Launch.keyPairName": ""}},
		"host type": {nil, set("pi_sys_type", "e980"), acctest.Replace, facts{"sysType": "e980"}},
		// Upstream stored these without sending them.
		"pin policy": {map[string]any{"pi_pin_policy": "hard"}, set("pi_pin_policy", "hard"), acctest.Update, facts{"pinPolicy": "hard"}},
		"tier":       {map[string]any{"pi_storage_type": "tier1"}, set("pi_storage_type", "tier1"), acctest.Update, facts{"BootTier": "tier1"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := adopted(t, func(attributes map[string]any) { maps.Copy(attributes, test.stored) })
			s.Apply(test.config).Want(test.want).WantWarning(hidden)
			s.Record().Check(t, test.cloud)
		})
	}
}

func TestAdoption_anImageThatIsGoneStopsOnlyAReplacement(t *testing.T) {
	const deleted = "1ccccccc-0000-4000-8000-0000000000ff"
	s := adopted(t, func(attributes map[string]any) { attributes["pi_image_id"] = deleted })
	wantEmptyPlans(s, set("pi_image_id", deleted))
	s.TryApply(set("pi_image_id", deleted)+set("pi_user_data", "#one")).WantError("pi_image_id", missing).WantWrites()
}

func TestAdoption_whatUpstreamDroppedPlansNothing(t *testing.T) {
	s := adopted(t, func(attributes map[string]any) { attributes["pi_affinity_volume"] = "data" })
	wantEmptyPlans(s, set("pi_affinity_volume", "data"))
}

func TestAdoption_anImageThatIsGoneIsNotReplaced(t *testing.T) {
	s := adopted(t, func(attributes map[string]any) { attributes["pi_image_id"] = "1ccccccc-0000-4000-8000-0000000000ff" })
	s.Plan(set("pi_image_id", "golden")).Want(acctest.NoChange).WantWarning("pi_image_id", "no longer has the image", "-replace")
	s.Plan(set("pi_image_id", ibmsim.RHELImage)).Want(acctest.NoChange).WantWarning("no longer has the image")
}

func TestAdoption_replicants(t *testing.T) {
	config := replicants + set("pi_replication_policy", "affinity")
	s := created(t, config)
	id, made := s.ID(), s.State()
	upstreams := func(id string) func(map[string]any) {
		return func(attributes map[string]any) {
			maps.Copy(attributes, map[string]any{
				"id": id, "instance_id": first(id), "crn": made["crn"], "pi_key_pair_name": nil,
				"pi_replicants": 3, "pi_replication_policy": "affinity",
				"pi_instance_name": "test-1", "pi_placement_group_id": s.Record()["placementGroup"],
				"pi_network": []map[string]string{{"network_id": ibmsim.PrivateNetwork, "ip_address": made["pi_network.0.ip_address"], "mac_address": made["pi_network.0.mac_address"]}},
			})
		}
	}
	load(t, s, upstreams(id))
	wantEmptyPlans(s, config)

	// Before 1.65.0 the id held the first replicant only.
	load(t, s, upstreams(ibmsim.Workspace+"/"+first(id)))
	s.Plan(config).Want(acctest.NoChange).WantWarning("some replicants are not managed", "import")
}

func TestImport_plansNothing(t *testing.T) {
	for name, config := range map[string]string{
		"plain":      "",
		"SAP":        sap(ibmsim.SmallSAPProfile) + vpmem("hana", 16),
		"replicants": replicants,
		"no storage": set("pi_image_id", "AIX-EMPTY") + set("pi_deployment_type", "VMNoStorage"),
		"rich": ibmi + nic("private", inGroup(ibmsim.WebSecurityGroup)) + nic("public") + serial("auto-assign") + vpmem("a", 1) +
			metadataOn + profile(`name = "one"`) + list("pi_user_tags", "Web") + set("pi_storage_connection", "vSCSI") +
			set("pi_shared_processor_pool", ibmsim.BatchProcessorPool) + set("pi_placement_group_id", ibmsim.PlacementGroup) + "pi_ibmi_rds_users = 2",
	} {
		t.Run(name, func(t *testing.T) {
			s := created(t, config)
			s.Import(s.ID()).WantWrites()
			s.Plan(config).Want(acctest.NoChange).WantNoWarning()
		})
	}
}

func TestImport_anotherOrderReachesOnlyTheState(t *testing.T) {
	config := public + private + vpmem("a", 1) + vpmem("b", 2)
	s := created(t, config)
	s.Import(s.ID())
	s.Apply(config).Want(acctest.StateOnly).WantNoWarning()
}

func TestImport_recordsWhatTheCloudDoesNotReturn(t *testing.T) {
	config := replicants + set("pi_replication_scheme", "prefix") + set("pi_user_data", "#one") + set("pi_key_pair_name", "deploy-key") +
		host("host", ibmsim.Host) + set("pi_affinity_policy", "affinity") + set("pi_affinity_volume", "data") + replicated +
		list("pi_volume_ids", ibmsim.DataVolume)
	s := created(t, config)
	s.Import(s.ID())
	s.State().Check(t, facts{"pi_replicants": "3", "pi_volume_ids.#": ""})
	s.Apply(config).Want(acctest.StateOnly).WantWarning("pi_user_data is recorded, not sent", "-replace")
	s.Plan(strings.Replace(config, "#one", "#two", 1)).Want(acctest.Replace)
}

func TestImport_withoutStorageHasNoTierOrPoolToCompare(t *testing.T) {
	config := set("pi_image_id", "AIX-EMPTY") + set("pi_deployment_type", "VMNoStorage") + set("pi_storage_pool", ibmsim.OtherPool)
	s := created(t, config+set("pi_storage_type", "tier3"))
	s.Import(s.ID())
	s.Apply(config + set("pi_storage_type", "tier3")).Want(acctest.StateOnly).WantWarning("pi_storage_type is recorded, not sent")
	s.Plan(config + set("pi_storage_type", "tier1")).Want(acctest.Replace)
}

func TestImport_badIDs(t *testing.T) {
	s := start(t)
	for _, id := range []string{ibmsim.WorkerID, ibmsim.Workspace + "/", ibmsim.Workspace + "/../x", "a/b?c=d"} {
		if outcome := s.Import(id).WantError("<workspace id>/<instance id>"); len(outcome.Calls) > 0 {
			t.Errorf("%q led to %v", id, outcome.Calls.Operations())
		}
	}
	s.Import(workerID).WantError("does not exist")
}
