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
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ocisim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/tfcli"
)

// The safety sweeps run in-process, where the harness plays Terraform. These are
// their sample through the real CLIs.

const (
	awsInstance = "aws_instance"
	ociInstance = "oci_core_instance"
	ociAddon    = "oci_containerengine_addon"
	opcInstance = "opc_compute_orchestrated_instance"
)

func wantMessage(t *testing.T, diagnostics []tfcli.Diagnostic, phrase string) {
	t.Helper()
	if !slices.ContainsFunc(diagnostics, func(d tfcli.Diagnostic) bool { return strings.Contains(d.String(), phrase) }) {
		t.Errorf("nothing says %q in %v", phrase, diagnostics)
	}
}

func takeWrites(box *sandbox.Sandbox) (writes []string) {
	for _, server := range box.Servers() {
		writes = append(writes, server.TakeCalls().Writes().Operations()...)
	}
	return writes
}

func wantNoWrites(t *testing.T, box *sandbox.Sandbox) {
	t.Helper()
	if writes := takeWrites(box); len(writes) > 0 {
		t.Errorf("it wrote %v", writes)
	}
}

// rewriting replaces a text in every answer.
func rewriting(from, to string) sim.Fault {
	return sim.Fault{Rewrite: func(response sim.Response) sim.Response {
		response.Body = []byte(strings.ReplaceAll(string(response.Body), from, to))
		return response
	}}
}

func TestAccSafety_rewritten(t *testing.T) {
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		folder, box := start(t, cli)
		folder.Tolerates = []string{`aws_instance.web.tenancy: planned value .* does not match config value`}
		folder.Configure(instance(t, "web", `tenancy = "default"`))
		box.AWS.Inject(rewriting("<tenancy>default<", "<tenancy>dedicated<"))
		wantMessage(t, folder.Must("apply").Warnings, "the cloud did not keep tenancy")

		next := folder.Must("apply")
		wantActions(t, next, nil)
		wantMessage(t, next.Warnings, "the cloud did not keep tenancy")
		if got := folder.State()["aws_instance.web"]["tenancy"]; got != "dedicated" {
			t.Errorf("the state has the tenancy %q", got)
		}
	})
}

func TestAccSafety_absent(t *testing.T) {
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		folder, box := start(t, cli)
		folder.Configure(allResources(t, nil))
		folder.Must("apply")
		box.AWS.Inject(rewriting("subnetId>", "other>"))
		box.OCI.Deny("GetVnic")
		box.IBM.Inject(rewriting(`"sysType"`, `"other"`))

		report := folder.Must("plan")
		wantActions(t, report, nil)
		for _, phrase := range []string{"does not report subnet_id", "Cannot read create_vnic_details", "does not report pi_sys_type"} {
			wantMessage(t, report.Warnings, phrase)
		}
	})
}

func TestAccSafety_unknown(t *testing.T) {
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		folder, box := start(t, cli)
		configure := func(round int, layout string) {
			// Each round makes the output unknown, and it proves unchanged.
			folder.Configure(fmt.Sprintf("resource \"terraform_data\" \"same\" {\ninput = \"b\"\ntriggers_replace = %d\n}\n", round) +
				allResources(t, map[string]string{
					ociInstance: fmt.Sprintf("extended_metadata = { a = %q, b = terraform_data.same.output }", layout),
					awsInstance: "tags = { b = terraform_data.same.output }",
				}))
		}
		folder.Tolerates = []string{`\.extended_metadata: planned value .* does not match config value`}
		configure(1, `{"x":1}`)
		folder.Must("apply")
		takeWrites(box)
		configure(2, `{ "x": 1 }`)
		folder.Apply()
		wantNoWrites(t, box)
	})
}

func TestAccSafety_ignored(t *testing.T) {
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		folder, box := start(t, cli)
		configure := func(team string) {
			folder.Configure(instance(t, "volumes", fmt.Sprintf(`
				volume_tags = { Team = %q }
				ebs_block_device {
					device_name = "/dev/sdf"
					volume_size = 10
				}
				lifecycle { ignore_changes = [ebs_block_device] }`, team)) +
				instance(t, "tagged", fmt.Sprintf("tags = { Team = %q }\nlifecycle { ignore_changes = [tags_all] }", team)))
		}
		// Terraform itself puts the stored value back there.
		folder.Tolerates = []string{`aws_instance.tagged.tags_all: planned value`}
		configure("first")
		folder.Must("apply")
		configure("second")
		folder.Apply()

		state := folder.State()
		var tags []string
		box.AWS.Edit(state["aws_instance.tagged"]["id"], func(i *awssim.Instance) { tags = append(tags, fmt.Sprint(i.Tags)) })
		box.AWS.Edit(state["aws_instance.volumes"]["id"], func(i *awssim.Instance) {
			for _, volume := range i.Volumes {
				tags = append(tags, fmt.Sprint(volume.Tags))
			}
		})
		if len(tags) != 3 || slices.ContainsFunc(tags, func(text string) bool { return !strings.Contains(text, "second") }) {
			t.Errorf("the instance and the two volumes have the tags %v", tags)
		}
	})
}

func TestAccSafety_secret(t *testing.T) {
	const (
		secret = "hunter2"
		hidden = "configurations {\nkey = \"nodes\"\nvalue = var.secret\n}\n"
		plain  = "configurations {\nkey = \"numOfReplicas\"\nvalue = \"2\"\n}\n"
	)
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		folder, box := start(t, cli)
		folder.Env["TF_VAR_secret"] = secret
		run := func(wantFailure bool, overlays map[string]string) {
			t.Helper()
			overlays[opcInstance] = "instance {\nname = \"web\"\nshape = \"oc4\"\nimage_list = \"/oracle/public/OL_7.2_UEKR4_x86_64\"\n" +
				"instance_attributes = jsonencode({ token = var.secret })\n}"
			// A refusal shows its line, so the secret must not be written there.
			folder.Configure("variable \"secret\" { sensitive = true }\n" + allResources(t, overlays))
			applied, err := folder.Run(t.Context(), "apply", "-auto-approve", "-no-color")
			shown, showErr := folder.Run(t.Context(), "show", "-no-color")
			if output := fmt.Sprint(applied, err, shown); (err != nil) != wantFailure || showErr != nil || strings.Contains(output, secret) {
				t.Errorf("the output is:\n%s\n%v", output, showErr)
			}
		}
		run(false, map[string]string{ociAddon: hidden + plain, awsInstance: "user_data = var.secret"})
		takeWrites(box)
		run(false, map[string]string{ociAddon: plain + hidden, awsInstance: "user_data_base64 = base64encode(var.secret)"})
		wantNoWrites(t, box)
		run(true, map[string]string{ociAddon: plain + hidden, awsInstance: "tenancy = var.secret"})
	})
}

func TestAccSafety_import(t *testing.T) {
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		first, box := start(t, cli)
		resources := allResources(t, nil)
		first.Configure(resources)
		first.Must("apply")
		state := first.State()
		for _, address := range slices.Sorted(maps.Keys(state)) {
			resources += fmt.Sprintf("import {\nprovider = patched\nto = %s\nid = %q\n}\n", address, state[address]["id"])
		}

		takeWrites(box)
		second := acctest.NewFolder(t, cli, box.Env())
		second.Configure(resources)
		second.Apply()
		wantNoWrites(t, box)
	})
}

func TestAccSafety_late(t *testing.T) {
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		folder, box := start(t, cli)
		folder.Configure(allResources(t, nil))
		folder.Must("apply")
		folder.Configure(allResources(t, map[string]string{ociAddon: "configurations {\nkey = \"nodes\"\nvalue = \"1:9:pool\"\n}"}))
		folder.Must("plan", "-out=saved")

		id := folder.State()[ociAddon+".reported"]["id"]
		theirs := ocisim.Configuration{Key: "numOfReplicas", Value: "3"}
		box.OCI.EditAddon(id, func(addon *ocisim.Addon) { addon.Configurations = append(addon.Configurations, theirs) })
		if _, err := folder.Run(t.Context(), "apply", "-no-color", "saved"); err != nil && !strings.Contains(err.Error(), "again") {
			t.Error(err)
		}
		if got := box.OCI.Addon(id).Configurations; !slices.Contains(got, theirs) {
			t.Errorf("the add-on has %v", got)
		}
	})
}

// Neither cause shows in the plan's first call, and ignore_changes hides the bad image there.
func TestAccSafety_forcedReplacementIsChecked(t *testing.T) {
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		folder, box := start(t, cli)
		configure := func(image string, round int) {
			folder.Configure(fmt.Sprintf("resource \"terraform_data\" \"trigger\" { input = %d }\n", round) + instance(t, "web",
				fmt.Sprintf("ami = %q\nlifecycle {\nignore_changes = [ami]\nreplace_triggered_by = [terraform_data.trigger]\n}", image)))
		}
		const missing, refusal = "ami-0123456789abcdef0", "ami names something that the cloud does not have"
		configure(awssim.Image, 1)
		folder.Must("apply")
		takeWrites(box)

		configure(missing, 1)
		wantMessage(t, folder.Try("apply", "-replace=aws_instance.web").Errors, refusal)
		configure(missing, 2)
		wantMessage(t, folder.Try("apply").Errors, refusal)
		wantNoWrites(t, box)

		configure(awssim.OtherImage, 2)
		wantActions(t, folder.Apply(), map[string]string{"terraform_data.trigger": "update", "aws_instance.web": "replace"})
	})
}
