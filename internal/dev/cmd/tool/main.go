// Tool installs a development tool if need be, and runs it: tool NAME ARGS...
package main

import (
	"context"
	"errors"
	"os"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/cmd"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/tfcli"
)

func main() { cmd.Main(run) }

func run(ctx context.Context) error {
	if len(os.Args) < 2 {
		return errors.New("name the tool to run")
	}
	tool, err := tfcli.Tool(ctx, os.Args[1], os.Args[2:]...)
	if err != nil {
		return err
	}
	return tool.Run()
}
