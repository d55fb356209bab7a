package tfcli

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// interruptGrace is how long a cancelled CLI gets to stop its providers.
const interruptGrace = time.Minute

// Workspace is a folder in which a CLI runs. The CLI sees none of the user's
// environment, credentials or CLI configuration.
type Workspace struct {
	CLI string
	Dir string
	// Overrides maps provider sources to the folders of their binaries. With
	// them the CLI needs no init.
	Overrides map[string]string
	// Mirror, if set, is the filesystem mirror that init installs from.
	Mirror string
	Env    map[string]string
}

// Write puts a file into the folder.
func (w *Workspace) Write(name, content string) error {
	path := filepath.Join(w.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o600)
}

// Command prepares a run of the CLI.
func (w *Workspace) Command(ctx context.Context, args ...string) (*exec.Cmd, error) {
	const cliConfig = "cli.tfrc"
	if err := w.Write(cliConfig, CLIConfig(w.Overrides, w.Mirror)); err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, w.CLI, args...)
	cmd.Dir = w.Dir
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = interruptGrace
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + w.Dir,
		"TF_CLI_CONFIG_FILE=" + filepath.Join(w.Dir, cliConfig),
		"TF_IN_AUTOMATION=1",
		"TF_INPUT=0",
		"CHECKPOINT_DISABLE=1",
		"AWS_EC2_METADATA_DISABLED=true",
	}
	for name, value := range w.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd, nil
}

// Run runs the CLI and returns its standard output, after a failure too.
func (w *Workspace) Run(ctx context.Context, args ...string) (string, error) {
	cmd, err := w.Command(ctx, args...)
	if err != nil {
		return "", err
	}
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return stdout.String(), fmt.Errorf("%s %s: %w\n%s", filepath.Base(w.CLI), strings.Join(args, " "), err, &stderr)
	}
	return stdout.String(), nil
}

// CLIConfig returns a CLI configuration that takes providers from the overrides
// and the mirror, and never from a registry.
func CLIConfig(overrides map[string]string, mirror string) string {
	var config strings.Builder
	config.WriteString("provider_installation {\n")
	if len(overrides) > 0 {
		config.WriteString("  dev_overrides {\n")
		for source, dir := range overrides {
			fmt.Fprintf(&config, "    %q = %q\n", source, filepath.ToSlash(dir))
		}
		config.WriteString("  }\n")
	}
	if mirror != "" {
		fmt.Fprintf(&config, "  filesystem_mirror {\n    path = %q\n  }\n", filepath.ToSlash(mirror))
	}
	return config.String() + "}\n"
}
