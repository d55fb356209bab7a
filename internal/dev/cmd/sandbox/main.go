// Sandbox keeps the simulators running, for trying one's own configuration.
package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/cmd"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/tfcli"
)

const instructions = `The simulators are running on loopback. In another shell, run:

  . %s

That sets these endpoints and dummy credentials, and a CLI configuration that
takes the provider from this checkout:

%s
Then plan and apply as usual, without init. Your configuration needs no provider
block, only "provider = patched" in each resource, and this:

%sThe simulators know the ids in internal/dev/fixes/configs. Their calls show below.
Ctrl-C stops them and forgets every resource.

`

func main() { cmd.Main(run) }

func run(ctx context.Context) error {
	binary, err := tfcli.BuildProvider(ctx)
	if err != nil {
		return err
	}
	box := sandbox.Start()
	defer box.Close()

	cliConfig, script := filepath.Join(binary, "..", "sandbox.tfrc"), filepath.Join(binary, "..", "sandbox.env")
	if err := os.WriteFile(cliConfig, []byte(tfcli.CLIConfig(map[string]string{tfcli.Source: binary}, "")), 0o600); err != nil {
		return err
	}
	env := box.Env()
	env["TF_CLI_CONFIG_FILE"] = cliConfig
	var exports, shown strings.Builder
	for _, name := range slices.Sorted(maps.Keys(env)) {
		fmt.Fprintf(&exports, "export %s='%s'\n", name, strings.ReplaceAll(env[name], "'", `'\''`))
		fmt.Fprintf(&shown, "  %s=%.72s\n", name, env[name])
	}
	if err := os.WriteFile(script, []byte(exports.String()), 0o600); err != nil {
		return err
	}
	fmt.Printf(instructions, script, &shown, tfcli.Requirements)

	for ctx.Err() == nil {
		for cloud, server := range box.Servers() {
			for _, call := range server.TakeCalls() {
				fmt.Printf("%s  %d  %s\n", cloud, call.Status, call.Operation)
			}
		}
		time.Sleep(200 * time.Millisecond)
	}
	return os.Remove(script)
}
