// Install builds the provider into a filesystem mirror, and says how to use it.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/cmd"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/tfcli"
)

// version is the one that a build reports unless a release sets another.
const version = "0.0.1-dev"

const instructions = `Installed %[1]s %[2]s into %[3]s.
Your CLI configuration was not changed. Add one of these to ~/.terraformrc or ~/.tofurc.

The mirror, which works with init:

provider_installation {
  filesystem_mirror {
    path    = %[3]q
    include = [%[1]q]
  }
  direct {
    exclude = [%[1]q]
  }
}

A pre-release is chosen only by its exact version, so require it like this:

  patched = { source = %[1]q, version = %[2]q }

After installing a new build, remove the provider's entry from .terraform.lock.hcl and run init again.

Or an override, which needs no version, and with which OpenTofu's init must be skipped:

provider_installation {
  dev_overrides {
    %[1]q = %[4]q
  }
  direct {}
}
`

func main() { cmd.Main(run) }

func run(ctx context.Context) error {
	given := flag.String("mirror", "", "the mirror's folder")
	flag.Parse()
	mirror, err := filepath.Abs(*given)
	if err != nil {
		return err
	}
	binary, err := tfcli.BuildProvider(ctx)
	if err != nil {
		return err
	}

	var installed string
	for _, registry := range tfcli.Registries {
		installed = filepath.Join(mirror, registry, tfcli.Source, version, runtime.GOOS+"_"+runtime.GOARCH)
		if err := os.RemoveAll(installed); err != nil {
			return err
		}
		if err := os.CopyFS(installed, os.DirFS(binary)); err != nil {
			return err
		}
	}
	fmt.Printf(instructions, tfcli.Source, version, filepath.ToSlash(mirror), filepath.ToSlash(installed))
	return nil
}
