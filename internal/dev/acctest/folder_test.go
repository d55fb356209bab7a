package acctest

import (
	"slices"
	"testing"
)

func TestPlanMistakes(t *testing.T) {
	const log = `2026-01-01T00:00:00.000Z [WARN]  Provider "registry.terraform.io/terraformproviderpatched/patched" produced an invalid plan for aws_instance.web, but we are tolerating it because it is using the legacy plugin SDK.
    The following problems may be the cause of any confusing errors from downstream operations:
      - .cpu_options: attribute representing nested block must not be unknown itself; set nested attribute values to unknown instead
      - .tags: planned value cty.NullVal(cty.Map(cty.String)) does not match config value cty.MapValEmpty(cty.String)
      - .ami: planned value cty.NullVal(cty.String) does not match config value cty.StringVal("ami-1")
      - .disk[0].name: planned value cty.StringVal("a") does not match config value cty.StringVal("b")
2026-01-01T00:00:00.000Z [WARN]  Provider "registry.terraform.io/hashicorp/aws" produced an invalid plan for aws_instance.old, but we are tolerating it because it is using the legacy plugin SDK.
      - .monitoring: planned value cty.False for a non-computed attribute
`
	want := []string{`aws_instance.web.ami: planned value cty.NullVal(cty.String) does not match config value cty.StringVal("ami-1")`}
	if got := planMistakes(log, []string{`web\.disk\[`}); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
