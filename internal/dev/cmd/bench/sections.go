package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/tfcli"
)

const (
	megabyte = 1e6
	latency  = 50 * time.Millisecond
	// cloudTime is how long each pending state lasts when waits are measured.
	cloudTime = 5 * time.Second
)

type bench struct {
	runs int
	dir  string
	cli  string
	// ours and floor are binaries. The folder meters has the meter under the name
	// of each contender.
	ours, floor, meters string
}

func (b *bench) build(ctx context.Context) (err error) {
	built := func(mainPackage, name string) string {
		dir, buildErr := tfcli.Build(ctx, mainPackage, name)
		err = errors.Join(err, buildErr)
		return filepath.Join(dir, "terraform-provider-patched")
	}
	b.ours, b.floor, b.meters = built(".", "provider"), built("./internal/dev/cmd/bench/floor", "floor"), b.dir
	meter := built("./internal/dev/cmd/bench/meter", "meter")
	for _, name := range []string{"patched", "aws", "oci"} {
		err = errors.Join(err, os.Symlink(meter, filepath.Join(b.meters, "terraform-provider-"+name)))
	}
	if err == nil {
		b.cli, err = tfcli.FindOne(ctx)
	}
	return err
}

func (b bench) us() contender { return contender{tfcli.Source, b.ours} }

func upstream(ctx context.Context, cloud string) (contender, error) {
	dir, err := tfcli.Upstream(ctx, cloud)
	binaries, _ := filepath.Glob(filepath.Join(dir, "terraform-provider-*"))
	if len(binaries) == 0 {
		return contender{}, errors.Join(err, fmt.Errorf("%s has no provider", dir))
	}
	return contender{"hashicorp/" + cloud, binaries[0]}, nil
}

func (b bench) plans(ctx context.Context) error {
	fmt.Printf("\nAn empty plan. With 100 instances, each call takes %s.\n\n", latency)
	fmt.Println("| Instances | Ours | Upstream | Faster | Our memory | Upstream's | Less | Our calls | Upstream's |\n|---|---|---|---|---|---|---|---|---|")
	for _, work := range []struct {
		cloud string
		size  int
	}{{"aws", 1}, {"oci", 1}, {"aws", 100}, {"oci", 100}, {"ibm", 100}, {"opc", 100}} {
		if err := b.withFleet(work.cloud, work.size, func(f fleet) error { return f.comparePlans(ctx) }); err != nil {
			return err
		}
	}
	return nil
}

func (f fleet) comparePlans(ctx context.Context) error {
	contenders := []contender{f.us()}
	if f.cloud == "aws" || f.cloud == "oci" {
		theirs, err := upstream(ctx, f.cloud)
		if err != nil {
			return err
		}
		contenders = append(contenders, theirs)
	}
	// The state is upstream's where there is one, as it is for a user who moves in.
	if err := f.create(ctx, contenders[len(contenders)-1]); err != nil {
		return err
	}
	if f.size > 1 {
		f.server.SetLatency(latency)
	}
	medians, err := f.plan(ctx, contenders...)
	if err != nil {
		return err
	}

	ours, theirs := medians[0], medians[len(medians)-1]
	if len(medians) == 1 {
		fmt.Printf("| %d %s | %.2f s | | | %.0f MB | | | %d | |\n", f.size, f.cloud, ours.wall.Seconds(), ours.megabytes(), len(ours.calls))
		return nil
	}
	fmt.Printf("| %d %s | %.2f s | %.2f s | %.1fx | %.0f MB | %.0f MB | %.1fx | %d | %d |\n", f.size, f.cloud,
		ours.wall.Seconds(), theirs.wall.Seconds(), theirs.wall.Seconds()/ours.wall.Seconds(),
		ours.megabytes(), theirs.megabytes(), theirs.megabytes()/ours.megabytes(), len(ours.calls), len(theirs.calls))
	return nil
}

func (m measurement) megabytes() float64 { return float64(m.providerPeak) / megabyte }

func (b bench) floors(ctx context.Context) error {
	fmt.Print("\nAn empty plan whose calls cost nothing, beside a provider that does no work.\n\n")
	fmt.Println("| Instances | Ours | Floor | Ratio | Our CPU | The floor's CPU |\n|---|---|---|---|---|---|")
	return b.eachCloud(ctx, 100, func(f fleet) error {
		if err := f.create(ctx, b.us()); err != nil {
			return err
		}
		medians, err := f.plan(ctx, b.us(), contender{tfcli.Source, b.floor})
		if err != nil {
			return err
		}
		ours, floor := medians[0], medians[1]
		fmt.Printf("| %d %s | %.2f s | %.2f s | %.2fx | %.2f s | %.2f s |\n", f.size, f.cloud, ours.wall.Seconds(), floor.wall.Seconds(),
			ours.wall.Seconds()/floor.wall.Seconds(), ours.providerCPU.Seconds(), floor.providerCPU.Seconds())
		return nil
	})
}

func (b bench) eachCloud(ctx context.Context, size int, work func(fleet) error) error {
	for _, cloud := range []string{"aws", "oci", "ibm", "opc"} {
		if err := errors.Join(b.withFleet(cloud, size, work), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func (b bench) waits(ctx context.Context) error {
	fmt.Printf("\nOne create and one destroy, with pending states of %s. The lag is from the cloud's last change to the CLI's exit.\n\n", cloudTime)
	fmt.Println("| Instance | Create | Lag | Destroy | Lag |\n|---|---|---|---|---|")
	return b.eachCloud(ctx, 1, func(f fleet) error {
		f.server.SetTransitionTime(cloudTime)
		row := "| " + f.cloud
		for _, command := range []string{"apply", "destroy"} {
			m, err := f.measure(ctx, b.us(), command, "-auto-approve")
			if err != nil {
				return err
			}
			row += fmt.Sprintf(" | %.2f s | %.2f s", m.wall.Seconds(), time.Since(f.server.LastTransition()).Seconds())
		}
		fmt.Println(row + " |")
		return nil
	})
}

func (b bench) scale(ctx context.Context) error {
	fmt.Print("\nAn empty plan of 1,000 instances against one of 100, with calls that cost nothing.\n\n")
	fmt.Println("| Cloud | Our CPU | Ratio | Our memory | Ratio | The CLI's CPU | Wall time |\n|---|---|---|---|---|---|---|")
	for _, cloud := range []string{"aws", "oci"} {
		var medians []measurement
		for _, size := range []int{100, 1000} {
			if err := b.withFleet(cloud, size, func(f fleet) error {
				if err := f.create(ctx, b.us()); err != nil {
					return err
				}
				median, err := f.plan(ctx, b.us())
				medians = append(medians, median...)
				return err
			}); err != nil {
				return err
			}
		}
		few, many := medians[0], medians[1]
		fmt.Printf("| %s | %.2f s, %.2f s | %.1fx | %.0f MB, %.0f MB | %.2fx | %.1f s, %.1f s | %.1f s, %.1f s |\n", cloud,
			few.providerCPU.Seconds(), many.providerCPU.Seconds(), many.providerCPU.Seconds()/few.providerCPU.Seconds(),
			few.megabytes(), many.megabytes(), many.megabytes()/few.megabytes(),
			few.cliCPU.Seconds(), many.cliCPU.Seconds(), few.wall.Seconds(), many.wall.Seconds())
	}
	return nil
}
