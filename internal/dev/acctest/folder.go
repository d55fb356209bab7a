package acctest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/tfcli"
)

// EachCLI runs a test in parallel under each chosen CLI, unless -short is set.
func EachCLI(t *testing.T, test func(t *testing.T, cli string)) {
	t.Helper()
	for _, name := range tfcli.Chosen() {
		t.Run(filepath.Base(name), func(t *testing.T) {
			if testing.Short() {
				t.Skip("-short leaves out the real CLIs")
			}
			t.Parallel()
			cli, err := tfcli.Find(t.Context(), name)
			must(t, err)
			test(t, cli)
		})
	}
}

// Folder is a working folder of a real CLI, which runs the provider's binary.
type Folder struct {
	*tfcli.Workspace
	// Provider is the body of the provider block that Configure writes.
	Provider string
	// Tolerates are patterns for more of what Terraform may log as wrong with a
	// plan, each matched against a resource's address and the problem: reordered
	// blocks, or a value that is kept under another name.
	Tolerates []string

	t *testing.T
}

var builtProvider = sync.OnceValues(func() (string, error) { return tfcli.BuildProvider(context.Background()) })

// Folder starts a simulator, and returns a folder that is set up for it.
func (r Resource[S]) Folder(t *testing.T, cli string) (*Folder, S) {
	t.Helper()
	cloud := r.start(t)
	folder := NewFolder(t, cli, cloud.Env())
	folder.Provider = r.providerBody(cloud)
	return folder, cloud
}

// NewFolder returns an empty folder whose CLI gets the given environment.
func NewFolder(t *testing.T, cli string, env map[string]string) *Folder {
	t.Helper()
	binary, err := builtProvider()
	must(t, err)
	return &Folder{t: t, Workspace: &tfcli.Workspace{
		CLI: cli, Dir: t.TempDir(), Env: env, Overrides: map[string]string{tfcli.Source: binary},
	}}
}

// Configure writes main.tf: our provider's blocks, then the given resources.
func (f *Folder) Configure(resources string) {
	f.t.Helper()
	must(f.t, f.Write("main.tf", fmt.Sprintf("%sprovider \"patched\" {\n%s\n}\n\n%s\n", tfcli.Requirements, f.Provider, resources)))
}

// Block returns a resource block of ours.
func Block(resourceType, name, body string) string {
	return fmt.Sprintf("resource %q %q {\n  provider = patched\n%s\n}\n", resourceType, name, body)
}

// FixtureBody returns the body of the one resource in a configuration file.
func FixtureBody(t TB, path string) string {
	t.Helper()
	source, err := os.ReadFile(path)
	must(t, err)
	file, diags := hclwrite.ParseConfig(source, path, hcl.InitialPos)
	blocks := file.Body().Blocks()
	i := slices.IndexFunc(blocks, func(block *hclwrite.Block) bool { return block.Type() == "resource" })
	if diags.HasErrors() || i < 0 {
		t.Fatalf("%s has no resource: %v", path, diags)
	}
	return string(blocks[i].Body().BuildTokens(nil).Bytes())
}

// LoadState copies a state file that upstream wrote into the folder, as after
// `terraform state replace-provider`.
func (f *Folder) LoadState(path string) {
	f.t.Helper()
	state, err := os.ReadFile(path)
	must(f.t, err)
	must(f.t, f.Write("terraform.tfstate", tfcli.WithProvider(string(state), tfcli.Source)))
}

// State returns the stored attributes of each resource, by address.
func (f *Folder) State() map[string]Facts {
	f.t.Helper()
	instances, err := tfcli.ReadState(f.StateFile())
	must(f.t, err)
	state := map[string]Facts{}
	for address, instance := range instances {
		state[address] = factsOfJSON(f.t, instance.Attributes)
	}
	return state
}

// Try runs plan, apply or destroy, whose errors are in the report. It fails the
// test if Terraform tolerated a mistake in one of our plans.
func (f *Folder) Try(command string, args ...string) tfcli.Report {
	f.t.Helper()
	if command != "plan" {
		args = append(args, "-auto-approve")
	}
	log := filepath.Join(f.t.TempDir(), "core.log")
	f.Env["TF_LOG_CORE"], f.Env["TF_LOG_PATH"] = "warn", log
	report, err := f.Report(f.t.Context(), command, args...)
	delete(f.Env, "TF_LOG_CORE")
	delete(f.Env, "TF_LOG_PATH")
	must(f.t, err)

	logged, err := os.ReadFile(log)
	must(f.t, err)
	for _, mistake := range planMistakes(string(logged), f.Tolerates) {
		f.t.Errorf("Terraform tolerated an invalid plan: %s", mistake)
	}
	return report
}

// Must is Try, and fails the test on an error.
func (f *Folder) Must(command string, args ...string) tfcli.Report {
	f.t.Helper()
	report := f.Try(command, args...)
	if len(report.Errors) > 0 {
		f.t.Fatalf("%s failed: %+v", command, report.Errors)
	}
	return report
}

// Apply applies, and checks that the next plan is empty.
func (f *Folder) Apply(args ...string) tfcli.Report {
	f.t.Helper()
	report := f.Must("apply", args...)
	f.WantEmptyPlan(args...)
	return report
}

// WantEmptyPlan plans, and checks that nothing would change.
func (f *Folder) WantEmptyPlan(args ...string) {
	f.t.Helper()
	if actions := f.Must("plan", args...).Actions; len(actions) > 0 {
		f.t.Errorf("the plan is not empty: %v", actions)
	}
}

const zeroValue = `cty\.(False|StringVal\(""\)|NumberIntVal\(0\)|(List|Set|Map)ValEmpty\([^)]*\))`

// intendedMistakes are what the lenient checks are there for: computed blocks,
// "", 0, false or [] in a configuration where it means the same as unset, and a
// collection that is wholly unknown while a part of it is.
var intendedMistakes = []string{
	`nested block must not be unknown itself`,
	`block count in plan \(\d+\) (doesn't match|disagrees with) count in config`,
	`planned value cty\.(NullVal|UnknownVal)\(.*\) does not match config value ` + zeroValue,
	`planned value cty\.UnknownVal\(.*\) does not match config value .*cty\.UnknownVal`,
}

var invalidPlan = regexp.MustCompile(`/patched\S* produced an invalid plan for (\S+), but`)

// planMistakes returns what Terraform's log lists as wrong with our plans.
func planMistakes(log string, tolerates []string) []string {
	tolerated := regexp.MustCompile(strings.Join(slices.Concat(intendedMistakes, tolerates), "|"))
	var mistakes []string
	address := ""
	for line := range strings.Lines(log) {
		if !strings.HasPrefix(line, " ") {
			address = ""
			if match := invalidPlan.FindStringSubmatch(line); match != nil {
				address = match[1]
			}
		}
		if problem, listed := strings.CutPrefix(strings.TrimSpace(line), "- "); listed && address != "" && !tolerated.MatchString(address+problem) {
			mistakes = append(mistakes, address+problem)
		}
	}
	return mistakes
}
