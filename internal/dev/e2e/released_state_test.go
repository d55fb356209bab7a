package e2e

import (
	"path/filepath"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox"
)

// The two updates that remove an argument are planned only if the private state opened.
var releasedStates = []struct {
	resourceType, update string
	arrived              func(box *sandbox.Sandbox, id string) bool
}{
	{"aws_instance", "iam_instance_profile = null", func(box *sandbox.Sandbox, id string) bool {
		return len(box.AWS.Calls().Named("DisassociateIamInstanceProfile").About(id)) == 1
	}},
	{"oci_core_instance", "freeform_tags = null", func(box *sandbox.Sandbox, id string) bool {
		return len(box.OCI.Machine(id).Instance.Freeform) == 0
	}},
	{"oci_containerengine_addon", "configurations {\nkey = \"nodes\"\nvalue = \"1:3:pool\"\n}", func(box *sandbox.Sandbox, id string) bool {
		return box.OCI.Addon(id).Configurations[0].Value == "1:3:pool"
	}},
	{"ibm_pi_instance", `pi_pin_policy = "soft"`, func(box *sandbox.Sandbox, id string) bool {
		record, _ := box.IBM.Instance(filepath.Base(id))
		return record.PinPolicy == "soft"
	}},
	{"opc_compute_orchestrated_instance", `description = "updated"`, func(box *sandbox.Sandbox, _ string) bool {
		return len(box.OPC.Calls().Named("UpdateOrchestration")) == 1
	}},
}

func TestAccReleasedState_plansNothingAndTakesAnUpdate(t *testing.T) {
	for _, released := range releasedStates {
		t.Run(released.resourceType, func(t *testing.T) {
			t.Parallel()
			fixture, address := filepath.Join("testdata", "state_v1", released.resourceType), released.resourceType+".released"
			body := acctest.FixtureBody(t, filepath.Join(fixture, "main.tf"))
			acctest.EachCLI(t, func(t *testing.T, cli string) {
				folder, box := start(t, cli)
				configure := func(overlay string) {
					edited, err := acctest.Overlay(body, overlay)
					must(t, err)
					folder.Configure(`resource "` + released.resourceType + `" "released" {` + "\n" + edited + "}\n")
				}
				// A simulator numbers its objects, so the same create makes what the fixture describes.
				configure("")
				folder.Must("apply")
				folder.LoadState(filepath.Join(fixture, "terraform.tfstate"))
				folder.WantEmptyPlan("-refresh=false")
				folder.WantEmptyPlan()

				configure(released.update)
				report := folder.Apply()
				wantActions(t, report, map[string]string{address: "update"})
				// Without the private state, some of these would warn of what upstream hid.
				if warnings := resourceWarnings(report); len(warnings) > 0 {
					t.Errorf("unexpected warnings: %v", warnings)
				}
				if !released.arrived(box, folder.State()[address]["id"]) {
					t.Errorf("%s did not reach the cloud", released.update)
				}
			})
		})
	}
}
