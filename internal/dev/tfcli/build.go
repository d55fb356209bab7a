package tfcli

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// Source is how a configuration names our provider.
const Source = "terraformproviderpatched/patched"

// Requirements is the block that each module which uses our provider needs.
const Requirements = `terraform {
  required_providers {
    patched = { source = "` + Source + `" }
  }
}

`

// ModuleRoot returns the folder of the checkout.
func ModuleRoot(ctx context.Context) (string, error) {
	goMod, err := exec.CommandContext(ctx, "go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("finding the checkout: %w", err)
	}
	return filepath.Dir(strings.TrimSpace(string(goMod))), nil
}

// BuildProvider builds the checkout's provider and returns its folder.
func BuildProvider(ctx context.Context) (string, error) {
	return Build(ctx, ".", "provider")
}

// Build builds a main package of the checkout as the provider, into a folder of
// the given name below .build, and returns that folder.
func Build(ctx context.Context, mainPackage, name string) (string, error) {
	root, err := ModuleRoot(ctx)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, ".build", name)
	return dir, locked(ctx, dir+".lock", func() error {
		binary := filepath.Join(dir, executable("terraform-provider-patched"))
		build := exec.CommandContext(ctx, "go", "build", "-ldflags=-s -w", "-o", binary, mainPackage)
		build.Dir = root
		if output, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("building the provider: %w\n%s", err, output)
		}
		return nil
	})
}

// Registries are the hosts under which the two CLIs look for Source in a mirror.
var Registries = []string{"registry.terraform.io", "registry.opentofu.org"}
