// Demo runs the five fixes through a real CLI against the simulators.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/cmd"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/fixes"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/tfcli"
)

func main() { cmd.Main(run) }

func run(ctx context.Context) error {
	binary, err := tfcli.BuildProvider(ctx)
	if err != nil {
		return err
	}
	cli, err := tfcli.FindOne(ctx)
	if err != nil {
		return err
	}
	box := sandbox.Start()
	defer box.Close()
	fmt.Printf("Running %s against four simulated clouds on loopback.\n", cli)

	runner := fixes.Runner{CLI: cli, Provider: binary, Env: box.Env(), Sandbox: box, Out: os.Stdout}
	for _, fix := range fixes.All {
		if err := runner.Run(ctx, fix); err != nil {
			return fmt.Errorf("%s: %w", fix.Type, err)
		}
	}
	fmt.Printf("\nAll %d fixes hold.\n", len(fixes.All))
	return nil
}
