package tfcli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const micromamba = "micromamba"

// Conda installs conda-forge packages, such as "moto=5.1.22", into a folder
// named after the first, and returns that folder.
func Conda(ctx context.Context, specs ...string) (string, error) {
	return installOnce(ctx, specs[0], func(dir string) error {
		args := append([]string{"create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix", dir}, specs...)
		output, err := exec.CommandContext(ctx, micromamba, args...).CombinedOutput()
		if errors.Is(err, exec.ErrNotFound) {
			return fmt.Errorf("%w: install it from https://mamba.readthedocs.io", err)
		}
		if err != nil {
			return fmt.Errorf("%w\n%s", err, output)
		}
		return nil
	})
}

// upstreamVersions are the upstream providers that we are compared with.
var upstreamVersions = map[string]string{"aws": "6.46.0", "oci": "8.3.0"}

// Upstream installs the upstream provider "aws" or "oci" from conda-forge, and
// returns the folder for its entry, "hashicorp/" and the name, in Overrides.
func Upstream(ctx context.Context, name string) (string, error) {
	version := upstreamVersions[name]
	dir, err := Conda(ctx, "terraform-provider-"+name+"="+version)
	return filepath.Join(dir, "plugins", "registry.terraform.io", "hashicorp", name, version, runtime.GOOS+"_"+runtime.GOARCH), err
}

// installOnce fills a folder in the user's cache unless an earlier run has. Test
// packages run side by side, hence the lock.
func installOnce(ctx context.Context, name string, install func(dir string) error) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "terraform-provider-patched", strings.ReplaceAll(name, "=", "-"))
	return dir, locked(ctx, dir+".lock", func() error {
		finished := filepath.Join(dir, ".installed")
		if _, err := os.Stat(finished); err == nil {
			return nil
		}
		fmt.Fprintf(os.Stderr, "Installing %s into %s\n", name, dir)
		if err := errors.Join(os.RemoveAll(dir), install(dir)); err != nil {
			return fmt.Errorf("installing %s: %w", name, err)
		}
		return os.WriteFile(finished, nil, 0o600)
	})
}

func locked(ctx context.Context, lockFile string, work func() error) error {
	if err := os.MkdirAll(filepath.Dir(lockFile), 0o750); err != nil {
		return err
	}
	lock := flock.New(lockFile)
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	return errors.Join(work(), lock.Unlock())
}

func executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}
