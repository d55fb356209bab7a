// Bench measures the provider beside the upstream providers, on the same state
// and the same simulators, and prints the medians and their ratios.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/cmd"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/tfcli"
)

func main() { cmd.Main(run) }

func run(ctx context.Context) (err error) {
	runs := flag.Int("runs", 5, "how many runs each median is taken from")
	only := flag.String("only", "plans,floor,waits,scale", "the sections to run")
	flag.Parse()

	b := bench{runs: max(*runs, 1)}
	if b.dir, err = os.MkdirTemp("", "patched-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	if err := b.build(ctx); err != nil {
		return err
	}
	version, err := (&tfcli.Workspace{CLI: b.cli, Dir: b.dir}).Run(ctx, "version")
	if err != nil {
		return err
	}
	binary, err := os.Stat(b.ours)
	if err != nil {
		return err
	}
	fmt.Printf("%s, %d cores, medians of %d runs. Our stripped binary has %.1f MB.\n",
		strings.Join(strings.Fields(version)[:4], " "), runtime.NumCPU(), b.runs, float64(binary.Size())/megabyte)

	sections := map[string]func(context.Context) error{"plans": b.plans, "floor": b.floors, "waits": b.waits, "scale": b.scale}
	for name := range strings.SplitSeq(*only, ",") {
		if sections[name] == nil {
			return fmt.Errorf("there is no section %q", name)
		}
		if err := sections[name](ctx); err != nil {
			return err
		}
	}
	return nil
}
