// Package tfcli finds, installs and runs Terraform and OpenTofu, for the tests,
// the demo and the other development commands.
package tfcli

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hc-install/product"
	"github.com/hashicorp/hc-install/releases"
	"github.com/opentofu/tofudl"
)

// The names of the two CLIs.
const (
	Terraform = "terraform"
	OpenTofu  = "tofu"
)

// The versions that are installed for a machine that has none.
const (
	terraformVersion = "1.15.5"
	openTofuVersion  = "1.11.5"
)

// Chosen returns the CLIs that the variable CLI lists, separated by commas, or
// else both. Each is a name or a path.
func Chosen() []string {
	if chosen := os.Getenv("CLI"); chosen != "" {
		return strings.Split(chosen, ",")
	}
	return []string{Terraform, OpenTofu}
}

// Find returns the path of a CLI. It takes the one on PATH, or installs it from
// conda-forge if micromamba is there, or else from its makers' releases.
func Find(ctx context.Context, name string) (string, error) {
	path, err := exec.LookPath(name)
	if err == nil {
		return filepath.Abs(path)
	}
	if name != Terraform && name != OpenTofu {
		return "", err
	}
	spec, download := "terraform="+terraformVersion, downloadTerraform
	if name == OpenTofu {
		spec, download = "opentofu="+openTofuVersion, downloadOpenTofu
	}

	var dir string
	if _, err = exec.LookPath(micromamba); err == nil {
		dir, err = Conda(ctx, spec)
		dir = filepath.Join(dir, "bin")
	} else {
		dir, err = installOnce(ctx, spec+"-release", func(dir string) error { return download(ctx, dir) })
	}
	return filepath.Join(dir, executable(name)), err
}

func downloadTerraform(ctx context.Context, dir string) error {
	release := releases.ExactVersion{
		Product:    product.Terraform,
		Version:    version.Must(version.NewVersion(terraformVersion)),
		InstallDir: dir,
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	_, err := release.Install(ctx)
	return err
}

func downloadOpenTofu(ctx context.Context, dir string) error {
	downloader, err := tofudl.New()
	if err != nil {
		return err
	}
	binary, err := downloader.Download(ctx, tofudl.DownloadOptVersion(openTofuVersion))
	if err != nil {
		return fmt.Errorf("downloading OpenTofu: %w", err)
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, executable(OpenTofu)), binary, 0o700)
}

// FindOne returns the first chosen CLI that is on PATH, or installs the first.
func FindOne(ctx context.Context) (string, error) {
	for _, name := range Chosen() {
		if _, err := exec.LookPath(name); err == nil {
			return Find(ctx, name)
		}
	}
	return Find(ctx, Chosen()[0])
}
