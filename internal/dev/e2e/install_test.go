package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/awssim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/tfcli"
)

const checkout = "../../.."

func makeTarget(t *testing.T, args ...string) error {
	t.Helper()
	command := exec.CommandContext(t.Context(), "make", append([]string{"-C", checkout}, args...)...)
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("make %s: %w\n%s", args[0], err, output)
	}
	return nil
}

func TestAccInstall_package(t *testing.T) {
	built := sync.OnceValue(func() error { return makeTarget(t, "package") })
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		must(t, built())
		zips, _ := filepath.Glob(checkout + "/dist/*.zip")
		if len(zips) != 1 {
			t.Fatalf("dist has %v, want this machine's zip", zips)
		}
		name := filepath.Base(zips[0])
		version := strings.Split(name, "_")[1]
		zip, manifest := read(t, zips[0]), read(t, checkout+"/terraform-registry-manifest.json")

		prefix := "terraform-provider-patched_" + version
		checksums := read(t, checkout+"/dist/"+prefix+"_SHA256SUMS")
		for file, content := range map[string]string{name: zip, prefix + "_manifest.json": manifest} {
			if line := fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(content)), file); !strings.Contains(checksums, line) {
				t.Errorf("the checksums lack %s", line)
			}
		}

		mirror := tfcli.Workspace{Dir: t.TempDir()}
		for _, registry := range tfcli.Registries {
			must(t, mirror.Write(filepath.Join(registry, tfcli.Source, name), zip))
		}
		applyFromMirror(t, cli, mirror.Dir, version)
	})
}

func TestAccInstall_makeInstall(t *testing.T) {
	mirror := t.TempDir()
	installed := sync.OnceValue(func() error { return makeTarget(t, "install", "MIRROR="+mirror) })
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		must(t, installed())
		applyFromMirror(t, cli, mirror, "0.0.1-dev")
	})
}

// applyFromMirror installs through init, and applies a child module under the
// default provider and under an aliased one.
func applyFromMirror(t *testing.T, cli, mirror, version string) {
	t.Helper()
	box := sandbox.Start()
	defer box.Close()
	workspace := &tfcli.Workspace{CLI: cli, Dir: t.TempDir(), Env: box.Env(), Mirror: mirror}
	must(t, workspace.Write("child/main.tf", tfcli.Requirements+instance(t, "web", "")+`output "arn" { value = aws_instance.web.arn }`))
	must(t, workspace.Write("main.tf", fmt.Sprintf(`
terraform {
  required_providers {
    patched = { source = %q, version = %q }
  }
}

provider "patched" {}

provider "patched" {
  alias = "other"
  aws {
    access_key = %q
    secret_key = %q
  }
}

module "default" { source = "./child" }

module "aliased" {
  source    = "./child"
  providers = { patched = patched.other }
}

output "accounts" { value = join(",", [for m in [module.default, module.aliased] : split(":", m.arn)[4]]) }
`, tfcli.Source, version, awssim.OtherAccessKey, awssim.OtherSecretKey)))

	var output string
	for _, args := range [][]string{{"init"}, {"apply", "-auto-approve"}, {"plan", "-detailed-exitcode"}, {"output", "-raw", "accounts"}} {
		var err error
		output, err = workspace.Run(t.Context(), args...)
		must(t, err)
	}
	if want := awssim.Account + "," + awssim.OtherAccount; output != want {
		t.Errorf("the instances are in the accounts %s, want %s", output, want)
	}
	if agent := box.AWS.Calls()[0].Header.Get("User-Agent"); !strings.Contains(agent, "terraform-provider-patched/"+version) {
		t.Errorf("the user agent %q lacks the version %s", agent, version)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
