package instance_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest/ocitest"
)

func TestAccOCICoreInstance_replacementNamesWhatIsMissing(t *testing.T) {
	t.Parallel()
	s := ocitest.WithoutRetries(instances).Session(t)
	missing := func(kind string) string { return "ocid1." + kind + ".oc1.phx.missing" }
	s.Base = placed + fixedShape + fromImage(imageOne) + vnic("nsg_ids = ["+ocid("networksecuritygroup", "web")+"]") +
		block("launch_volume_attachments", `type = "iscsi"`, "volume_id = "+ocid("volume", "data"))
	s.Apply("")
	s.ForceReplace = true
	for argument, config := range map[string]string{
		"source_details.source_id":            fromImage(missing("image")),
		"source_id":                           fromVolume(missing("bootvolume")),
		"create_vnic_details.subnet_id":       block("create_vnic_details", quoted("subnet_id", missing("subnet"))),
		"create_vnic_details.nsg_ids":         vnic(`nsg_ids = ["` + missing("networksecuritygroup") + `"]`),
		"launch_volume_attachments.volume_id": block("launch_volume_attachments", `type = "iscsi"`, quoted("volume_id", missing("volume"))),
		"compartment_id":                      quoted("compartment_id", missing("compartment")),
		"shape":                               `shape = "BM.Mistyped"`,
		"availability_domain":                 `availability_domain = ""`,
	} {
		s.TryApply(config).WantError(argument + " names something that the cloud does not have").WantWrites()
	}

	s.TryApply(block("create_vnic_details", "subnet_id = "+ocid("subnet", "private"))).WantError("forbids public addresses").WantWrites()

	s.ForceReplace = false
	s.Cloud.Deny("GetImage")
	s.Plan(fromImage(missing("image"))).Want(acctest.Replace).WantWarning("source_id could not be checked")
	if calls := s.Plan(`display_name = "web"`).Want(acctest.Update).Calls; len(calls) != 5 {
		t.Errorf("the plan of an update called %v", calls.Operations())
	}
}

func TestAccOCICoreInstance_unknownImage(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Apply("")
	unknown := block("source_details", `source_type = "image"`, `source_id = unknown("`+imageOne+`")`)
	s.Plan(unknown).Want(acctest.Replace).WantWarning("not known yet and may prove unchanged", "-target")
	s.Provider = "allow_disruptive_updates = false"
	s.Plan(unknown).WantError("not known yet", "allow_disruptive_updates")
}

func TestAccOCICoreInstance_sourceVolumeOutlivesEveryReplacement(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Apply(fromVolume(spareVolume))
	refused := s.TryApply(fromVolume(spareVolume) + `metadata = { user_data = "YQ==" }`).WantError("preserve_boot_volume = true").WantWrites()
	if text := strings.Join(refused.Errors, "\n"); strings.Contains(text, "taint") {
		t.Errorf("the refusal suggests a taint: %s", text)
	}
	s.ForceReplace = true
	s.TryApply(fromVolume(spareVolume)).WantError("preserve_boot_volume = true").WantWrites()
}

func TestAccOCICoreInstance_restoredBootVolumeStopsASavedPlan(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Apply("")
	_, apply := s.SavePlan(fromImage(imageTwo))
	s.Cloud.SwapBootVolume(s.ID(), spareVolume)
	apply().WantError(spareVolume, "Plan again").WantWrites()
}
