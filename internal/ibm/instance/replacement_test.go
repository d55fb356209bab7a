package instance_test

import (
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ibmsim"
)

const noSuchID = "10000000-0000-4000-8000-000000000000"

func TestReplacement_looksUpWhatItNames(t *testing.T) {
	s := created(t, "")
	for argument, config := range map[string]string{
		"pi_sys_type":                set("pi_sys_type", "s9222"),
		"pi_image_id":                set("pi_image_id", noSuchID),
		"pi_sap_profile_id":          sap("ush1-4x129"),
		"pi_storage_type":            set("pi_storage_type", "tier2"),
		"pi_storage_pool":            set("pi_storage_pool", "Flash"),
		"pi_volume_ids":              list("pi_volume_ids", ibmsim.DataVolume, noSuchID),
		"pi_placement_group_id":      set("pi_placement_group_id", noSuchID),
		"pi_shared_processor_pool":   set("pi_shared_processor_pool", noSuchID),
		"pi_deployment_target.id":    host("hostGroup", ibmsim.Host),
		"network_id":                 private + nic(noSuchID),
		"network_security_group_ids": nic("private", inGroup(noSuchID)),
	} {
		s.TryApply(newUserData + config).WantError(argument + " " + missing).WantWrites()
	}
	for argument, config := range map[string]string{
		"pi_key_pair_name":         set("pi_key_pair_name", "later"),
		"pi_shared_processor_pool": set("pi_shared_processor_pool", "later"),
		"network_id":               nic("later"),
	} {
		s.Plan(newUserData + config).Want(acctest.Replace).WantWarning(argument + " " + mayAppear)
	}

	// The type is for dedicated hosts alone, and one key is the account's.
	for _, key := range []string{"deploy-key", "rescue-key"} {
		if warnings := s.Plan(set("pi_sys_type", "e1180") + set("pi_key_pair_name", key)).Want(acctest.Replace).Warnings; len(warnings) != 1 {
			t.Errorf("the warnings are %q", warnings)
		}
	}
	s.Cloud.Deny(ibmsim.GetDatacenter, ibmsim.GetStockImage, ibmsim.ListNetworks)
	s.Plan(set("pi_sys_type", "s9222") + set("pi_image_id", noSuchID) + nic(noSuchID)).Want(acctest.Replace).WantWarning("pi_sys_type could not be checked")
}

func TestReplacement_forAnUnknownImageSaysSo(t *testing.T) {
	s := created(t, "")
	config := `pi_image_id = unknown("` + ibmsim.RHELImage + `")`
	s.Plan(config).Want(acctest.Replace).WantWarning("pi_image_id", "not known yet", "-target")
	s.Provider = "allow_disruptive_updates = false"
	s.Plan(config).WantError("pi_image_id", "not known yet")
}

func TestReplacement_namesTheVolumesThatGo(t *testing.T) {
	config := "pi_replicants = 2\n" + vpmem("cache", 1)
	s := created(t, config)
	ids := members(s.ID())
	s.Cloud.Attach(ids[1], ibmsim.LogVolume)
	s.Cloud.DeleteOnTermination(ibmsim.LogVolume)
	both := records(s.Cloud, s.ID())
	s.Plan(config+newUserData).WantWarning("the replacement deletes", "boot volume "+both[0].VolumeIDs[0], "boot volume "+both[1].VolumeIDs[0],
		"data volume "+ibmsim.LogVolume, "vPMEM volume "+s.State()["pi_vpmem_volumes.0.volume_id"])
	s.TryApply(config+newUserData+list("pi_volume_ids", ibmsim.LogVolume)).WantError("pi_volume_ids", "Clear that flag").WantWrites()

	s.Cloud.Deny(ibmsim.ListInstanceVolumes)
	s.Plan(config+newUserData).Want(acctest.Replace).WantWarning("the replacement deletes", "boot volume").WantWarning("could not be listed")
}

func TestDelete_sparesAVolumeThatItsPlanDidNotKnow(t *testing.T) {
	s := created(t, "")
	s.Cloud.Attach(first(s.ID()), ibmsim.DataVolume)
	_, apply := s.SavePlan(newUserData)
	s.Cloud.DeleteOnTermination(ibmsim.DataVolume)
	apply().WantError("would now also destroy volume "+ibmsim.DataVolume, "Plan again").WantWrites()

	s.Refresh()
	s.Cloud.Attach(first(s.ID()), ibmsim.LogVolume)
	s.Cloud.DeleteOnTermination(ibmsim.LogVolume)
	s.NoRefresh = true
	s.TryDestroy().WantError(ibmsim.LogVolume).WantWrites()
	s.NoRefresh = false
	s.Destroy()
}

func TestReplacement_doesNotLoseASerialNumberInSilence(t *testing.T) {
	config, retained := ibmi+serial(ibmsim.ReservedSerial), retain+" = true\n"
	s := created(t, config)
	s.Plan(ibmi+serial("auto-assign")+newUserData).Want(acctest.Replace).WantWarning("releases the virtual serial number", retain)
	s.TryApply(config+newUserData).WantError("that the new instance asks for", retain).WantWrites()
	for _, flag := range []string{retained, retain + " = unknown(false)"} {
		s.TryApply(ibmi+newUserData+flag).WantError("changes "+retain+" and also replaces", "serial number").WantWrites()
	}
	s.Apply(config + retained).Want(acctest.StateOnly).WantNoWarning()
	if warnings := s.Apply(config + retained + newUserData).Want(acctest.Replace).Warnings; len(warnings) != 1 {
		t.Errorf("the warnings are %q", warnings)
	}
}
