package tfcli

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

type tool struct {
	mainPackage, version string
	onCondaForge         bool
}

var tools = map[string]tool{
	"actionlint":    {"github.com/rhysd/actionlint/cmd/actionlint", "1.7.12", true},
	"golangci-lint": {"github.com/golangci/golangci-lint/v2/cmd/golangci-lint", "2.12.2", true},
	"goreleaser":    {"github.com/goreleaser/goreleaser/v2", "2.11.2", true},
	"govulncheck":   {"golang.org/x/vuln/cmd/govulncheck", "1.11.0", false},
	"tfplugindocs":  {"github.com/hashicorp/terraform-plugin-docs/cmd/tfplugindocs", "0.25.0", false},
}

// Tool prepares a run of a development tool in its pinned version, which it
// installs from conda-forge if micromamba is there, or else builds from source.
func Tool(ctx context.Context, name string, args ...string) (*exec.Cmd, error) {
	wanted, known := tools[name]
	if !known {
		return nil, fmt.Errorf("%s is not one of the development tools", name)
	}
	spec := name + "=" + wanted.version
	var dir string
	_, err := exec.LookPath(micromamba)
	if err == nil && wanted.onCondaForge {
		dir, err = Conda(ctx, spec)
	} else {
		dir, err = installOnce(ctx, spec+"-built", func(dir string) error {
			build := exec.CommandContext(ctx, "go", "install", wanted.mainPackage+"@v"+wanted.version)
			build.Env, build.Stderr = append(os.Environ(), "GOBIN="+filepath.Join(dir, "bin")), os.Stderr
			return build.Run()
		})
	}
	cmd := exec.CommandContext(ctx, filepath.Join(dir, "bin", executable(name)), args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd, err
}
