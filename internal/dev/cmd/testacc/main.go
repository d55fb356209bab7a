// Testacc runs the five fixes on the user's own cloud accounts.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/cmd"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/fixes"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/tfcli"
)

func main() { cmd.Main(run) }

func run(ctx context.Context) error {
	env := map[string]string{}
	for _, entry := range os.Environ() {
		// The user's CLI settings could load another build of the provider.
		if name, value, _ := strings.Cut(entry, "="); !strings.HasPrefix(name, "TF_CLI_") {
			env[name] = value
		}
	}
	chosen, err := fixes.ForAccount(env)
	if err != nil {
		return err
	}
	binary, err := tfcli.BuildProvider(ctx)
	if err != nil {
		return err
	}
	cli, err := tfcli.FindOne(ctx)
	if err != nil {
		return err
	}

	var failures []error
	runner := fixes.Runner{CLI: cli, Provider: binary, Env: env, Out: os.Stdout}
	for _, fix := range chosen {
		if err := runner.Run(ctx, fix); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", fix.Type, err))
		}
	}
	fmt.Printf("\n%d of %d chosen fixes hold.\n", len(chosen)-len(failures), len(chosen))
	return errors.Join(failures...)
}
