package e2e

import (
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/tfcli"
)

func TestAccExamples_areValid(t *testing.T) {
	examples, _ := filepath.Glob("../../../examples/resources/*/resource.tf")
	if len(examples) != 5 {
		t.Fatalf("the examples are %v, want one for each resource", examples)
	}
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		for example, header := range withHeaders(examples) {
			folder := acctest.NewFolder(t, cli, nil)
			must(t, folder.Write("main.tf", header+read(t, example)))
			if _, err := folder.Run(t.Context(), "validate", "-no-color"); err != nil {
				t.Errorf("%s: %v", example, err)
			}
		}
	})
}

// withHeaders maps each example to what must stand before it.
func withHeaders(resourceExamples []string) map[string]string {
	headers := map[string]string{"../../../examples/provider/provider.tf": ""}
	for _, example := range resourceExamples {
		headers[example] = tfcli.Requirements
	}
	return headers
}

// The AWS tests hold the page's actions to the calls that are recorded.
func TestExamples_policyHasTheDocumentedActions(t *testing.T) {
	actions := func(path string) []string {
		found := regexp.MustCompile(`\b(ec2|iam|kms):[A-Z]\w+`).FindAllString(read(t, path), -1)
		slices.Sort(found)
		return slices.DeleteFunc(slices.Compact(found), func(name string) bool { return name == "iam:PassedToService" })
	}
	allowed, documented := actions("../../../examples/iam-policy.json"), actions("../../../docs/resources/aws_instance.md")
	if len(allowed) == 0 || !slices.Equal(allowed, documented) {
		t.Errorf("the policy allows\n%v\nbut the page names\n%v", allowed, documented)
	}
}
