package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/tfcli"
)

func TestAccExamples_areValid(t *testing.T) {
	examples, _ := filepath.Glob("../../examples/resources/*/resource.tf")
	if len(examples) != 5 {
		t.Fatalf("the examples are %v, want one for each resource", examples)
	}
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		for example, header := range withHeaders(examples) {
			source, err := os.ReadFile(example)
			must(t, err)
			folder := acctest.NewFolder(t, cli, nil)
			if err := folder.Write("main.tf", header+string(source)); err != nil {
				t.Fatal(err)
			}
			if _, err := folder.Run(t.Context(), "validate", "-no-color"); err != nil {
				t.Errorf("%s: %v", example, err)
			}
		}
	})
}

// withHeaders maps each example to what must stand before it.
func withHeaders(resourceExamples []string) map[string]string {
	headers := map[string]string{"../../examples/provider/provider.tf": ""}
	for _, example := range resourceExamples {
		headers[example] = tfcli.Requirements
	}
	return headers
}
