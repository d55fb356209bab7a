package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/awssim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/tfcli"
)

func start(t *testing.T, cli string) (*acctest.Folder, *sandbox.Sandbox) {
	t.Helper()
	box := sandbox.Start()
	t.Cleanup(box.Close)
	return acctest.NewFolder(t, cli, box.Env()), box
}

func instance(t *testing.T, name, overlay string) string {
	t.Helper()
	body, err := acctest.Overlay(fmt.Sprintf("ami = %q\ninstance_type = \"t3.micro\"\nsubnet_id = %q", awssim.Image, awssim.Subnet), overlay)
	must(t, err)
	return acctest.Block("aws_instance", name, body)
}

func wantActions(t *testing.T, report tfcli.Report, want map[string]string) {
	t.Helper()
	if !maps.Equal(report.Actions, want) {
		t.Errorf("the actions are %v, want %v", report.Actions, want)
	}
}

func resourceWarnings(report tfcli.Report) []tfcli.Diagnostic {
	return slices.DeleteFunc(report.Warnings, func(warning tfcli.Diagnostic) bool { return warning.Address == "" })
}

func TestAccLanguage_ignoreChanges(t *testing.T) {
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		folder, box := start(t, cli)
		configure := func(edit string) {
			const first = "user_data = \"one\"\nhibernation = false\nsource_dest_check = false\ntags = { Name = \"one\" }\nroot_block_device { volume_size = 20 }"
			body, _ := acctest.Overlay(first, edit)
			folder.Configure(instance(t, "all", body+"lifecycle { ignore_changes = all }") +
				instance(t, "some", body+"lifecycle { ignore_changes = [ami, instance_type, user_data, root_block_device] }"))
		}
		configure("")
		folder.Apply()

		folder.Provider = "allow_disruptive_updates = false"
		configure(fmt.Sprintf("ami = %q\ninstance_type = \"t3.small\"\nuser_data = \"two\"\ntags = { Name = \"two\" }\nroot_block_device { volume_size = 10 }", awssim.OtherImage))
		box.AWS.TakeCalls()
		report := folder.Apply()
		wantActions(t, report, map[string]string{"aws_instance.some": "update"})
		if writes := box.AWS.Calls().Writes().Operations(); !slices.Equal(writes, []string{"CreateTags"}) || len(resourceWarnings(report)) > 0 {
			t.Errorf("the writes are %v and the warnings %v, want the tags alone", writes, resourceWarnings(report))
		}
	})
}

func TestAccLanguage_createBeforeDestroy(t *testing.T) {
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		folder, box := start(t, cli)
		for _, image := range []string{awssim.Image, awssim.OtherImage} {
			folder.Configure(instance(t, "web", fmt.Sprintf("ami = %q\nlifecycle { create_before_destroy = true }", image)))
			folder.Apply()
		}
		if writes := box.AWS.Calls().Writes().Operations(); !slices.Equal(writes, []string{"RunInstances", "RunInstances", "TerminateInstances"}) {
			t.Errorf("the writes are %v", writes)
		}
		if live := box.Live(); !slices.Equal(live, []string{folder.State()["aws_instance.web"]["id"]}) {
			t.Errorf("the cloud has %v, but state has %v", live, folder.State()["aws_instance.web"]["id"])
		}
	})
}

func TestAccLanguage_fleetShowsEveryRestart(t *testing.T) {
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		folder, box := start(t, cli)
		configure := func(size string) {
			sized := fmt.Sprintf("instance_type = %q\n", size)
			folder.Configure(instance(t, "counted", sized+"count = 2") + instance(t, "keyed", sized+`for_each = toset(["a", "b"])`) +
				`output "volume" { value = aws_instance.keyed["a"].root_block_device[0].volume_id }`)
		}
		configure("t3.micro")
		folder.Apply()
		if live := box.Live(); len(live) != 4 {
			t.Errorf("four twins became %v", live)
		}

		configure("t3.small")
		plan, err := folder.Run(t.Context(), "plan", "-no-color")
		for _, id := range box.Live() {
			if err != nil || !strings.Contains(plan, "Warning: aws_instance "+id+": this update stops the instance") {
				t.Errorf("the plan does not warn of %s: %v\n%s", id, err, plan)
			}
		}
		for _, cloud := range []string{"oci", "ibm", "opc"} {
			if calls := box.Servers()[cloud].Calls(); len(calls) > 0 {
				t.Errorf("the unused cloud %s got %v", cloud, calls.Operations())
			}
		}
	})
}

func TestAccLanguage_dynamicBlocksOfUnknownLength(t *testing.T) {
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		folder, box := start(t, cli)
		configure := func(settings string) {
			folder.Configure(`resource "terraform_data" "settings" { input = tomap(` + settings + ") }\n" +
				acctest.Block("oci_containerengine_addon", "scaler", `
					addon_name                       = "ClusterAutoscaler"
					cluster_id                       = "ocid1.cluster.oc1.phx.seed"
					remove_addon_resources_on_delete = true
					dynamic "configurations" {
						for_each = terraform_data.settings.output
						content {
							key   = configurations.key
							value = configurations.value
						}
					}`))
		}
		configure(`{ nodes = "1:5:pool" }`)
		folder.Apply()
		configure(`{ nodes = "1:6:pool", numOfReplicas = "2" }`)
		wantActions(t, folder.Apply(), map[string]string{"terraform_data.settings": "update", "oci_containerengine_addon.scaler": "update"})
		if got := box.OCI.Addon(folder.State()["oci_containerengine_addon.scaler"]["id"]).Configurations; len(got) != 2 {
			t.Errorf("the cluster has %v", got)
		}
	})
}

func TestAccLanguage_unknownProviderSettings(t *testing.T) {
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		folder, box := start(t, cli)
		folder.Provider = "aws { region = terraform_data.region.output }"
		configure := func(region string) {
			folder.Configure(fmt.Sprintf("resource \"terraform_data\" \"region\" { input = %q }\n", region) + instance(t, "web", ""))
		}
		configure(awssim.Region)
		folder.Must("plan")
		if calls := box.AWS.Calls(); len(calls) > 0 {
			t.Errorf("the plan of a create called %v", calls.Operations())
		}
		folder.Apply()

		configure("eu-west-1")
		box.AWS.TakeCalls()
		report := folder.Try("plan")
		if len(report.Errors) != 1 || !strings.Contains(report.Errors[0].Detail, "not known until apply") || len(box.AWS.Calls()) > 0 {
			t.Errorf("the refresh gave %v and called %v", report.Errors, box.AWS.Calls().Operations())
		}
	})
}

func TestAccLanguage_importBlock(t *testing.T) {
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		folder, box := start(t, cli)
		box.AWS.SeedAdopted()
		folder.Configure(instance(t, "web", "") + fmt.Sprintf("import {\nprovider = patched\nto = aws_instance.web\nid = %q\n}", awssim.MinimalInstance))
		wantActions(t, folder.Apply(), map[string]string{"aws_instance.web": "import"})
		if writes := box.AWS.Calls().Writes(); len(writes) > 0 {
			t.Errorf("the import wrote %v", writes.Operations())
		}
	})
}
