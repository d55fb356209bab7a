package engine_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

func TestErrors_quoteNoConfiguredText(t *testing.T) {
	t.Parallel()
	for config, want := range map[string]string{
		`image = "hunter2-secret"`:         "there is no image <image>",
		`image = "hunter"`:                 "there is no image <image>",
		`image = "hunter2&more"`:           "there is no image <image>",
		`boot { mode = "hunter2-secret" }`: "boot.mode must be",
		diskBlock("hunter2-secret", 101):   "disk.size must be",
	} {
		if errors := servers.Session(t).TryApply(config).WantError(want).Errors; strings.Contains(strings.Join(errors, ""), "hunter") {
			t.Errorf("the errors are %q", errors)
		}
	}
}

func TestValidate_argumentWithoutEffectWarns(t *testing.T) {
	session := variant(t, withRow("label", rows.String("label", "A label.").Optional().Computed().Updates(describe).
		Valid(func(string) error { return engine.NoEffect("has no effect here") })))
	session.Apply(`label = "x"`).Want(acctest.Create).WantWarning("label has no effect here")
}

func TestPlan_warnsOfAGuardThatIsNotHonoured(t *testing.T) {
	t.Parallel()
	cloud, guarded := example, servers
	cloud.Unhonoured = map[string]string{"EXAMPLE_POLICY": "enforces the tag policy"}
	guarded.Cloud = cloud.Load(serverResource)
	session := guarded.Session(t)
	session.Apply("").WantNoWarning()
	session.Env["EXAMPLE_POLICY"] = "error"
	session.Plan("").WantWarning("EXAMPLE_POLICY", "enforces the tag policy")
}
