package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/awssim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ibmsim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ocisim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/opcsim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/tfcli"
)

// resources are the type and the body of each cloud's instances.
var resources = map[string][2]string{
	"aws": {"aws_instance", `
  ami           = "` + awssim.Image + `"
  instance_type = "t3.micro"
  subnet_id     = "` + awssim.Subnet + `"
  tags          = { Name = "web-${count.index}" }`},
	"oci": {"oci_core_instance", `
  availability_domain = "Uocm:PHX-AD-1"
  compartment_id      = "ocid1.compartment.oc1..fleet"
  display_name        = "web-${count.index}"
  shape               = "VM.Standard.E4.Flex"
  shape_config {
    ocpus         = 1
    memory_in_gbs = 4
  }
  create_vnic_details {
    subnet_id = "ocid1.subnet.oc1.phx.public"
  }
  source_details {
    source_type = "image"
    source_id   = "ocid1.image.oc1.phx.imageone"
  }`},
	"ibm": {"ibm_pi_instance", `
  pi_cloud_instance_id = "` + ibmsim.Workspace + `"
  pi_instance_name     = "web-${count.index}"
  pi_image_id          = "` + ibmsim.RHELImage + `"
  pi_memory            = 4
  pi_processors        = 1
  pi_proc_type         = "shared"
  pi_sys_type          = "s922"
  pi_network {
    network_id = "` + ibmsim.PrivateNetwork + `"
  }`},
	"opc": {"opc_compute_orchestrated_instance", `
  name          = "web-${count.index}"
  desired_state = "active"
  instance {
    name       = "web-${count.index}"
    shape      = "oc4"
    image_list = "` + opcsim.Image + `"
  }`},
}

// fleet is some instances of one cloud, and the folder that manages them.
type fleet struct {
	bench
	cloud  string
	size   int
	box    *sandbox.Sandbox
	tunnel *ocisim.Tunnel
	server *sim.Server
	folder string
}

// withFleet runs work on a fleet that has no instance yet.
func (b bench) withFleet(cloud string, size int, work func(fleet) error) error {
	folder, err := os.MkdirTemp(b.dir, cloud)
	if err != nil {
		return err
	}
	box := sandbox.Start()
	defer box.Close()
	tunnel := box.OCI.StartTunnel()
	defer tunnel.Close()
	return work(fleet{bench: b, cloud: cloud, size: size, box: box, tunnel: tunnel, server: box.Servers()[cloud], folder: folder})
}

// contender is a provider binary, and the source that a configuration gives it.
type contender struct{ source, binary string }

// workspace sets the fleet's folder up for a contender. The state's provider is
// renamed, so that all contenders plan the very same state.
func (f fleet) workspace(c contender) (*tfcli.Workspace, error) {
	name := filepath.Base(c.source)
	w := &tfcli.Workspace{CLI: f.cli, Dir: f.folder, Env: f.box.Env(), Overrides: map[string]string{c.source: f.meters}}
	w.Env["METER_PROVIDER"], w.Env["METER_LOG"] = c.binary, filepath.Join(f.folder, "meter.log")
	if name == "oci" {
		for variable, value := range f.tunnel.Env() {
			w.Env[variable] = value
		}
	}

	resource := resources[f.cloud]
	config := fmt.Sprintf("terraform {\n  required_providers {\n    %s = { source = %q }\n  }\n}\n"+
		"resource %q \"fleet\" {\n  provider = %[1]s\n  count = %[4]d%s\n}\n", name, c.source, resource[0], f.size, resource[1])
	err := errors.Join(w.Write("main.tf", config), os.RemoveAll(w.Env["METER_LOG"]))
	if state, readErr := os.ReadFile(w.StateFile()); readErr == nil {
		err = errors.Join(err, w.Write("terraform.tfstate", tfcli.WithProvider(string(state), c.source)))
	}
	return w, err
}

// create makes the instances, as fast as the simulator can.
func (f fleet) create(ctx context.Context, c contender) error {
	f.server.SetTransitionTime(0)
	_, err := f.measure(ctx, c, "apply", "-auto-approve", "-parallelism=100")
	return err
}

// measurement is the cost of one CLI run.
type measurement struct {
	wall, providerCPU, cliCPU time.Duration
	providerPeak              int64
	calls                     sim.Calls
}

func (f fleet) measure(ctx context.Context, c contender, args ...string) (m measurement, err error) {
	w, err := f.workspace(c)
	if err != nil {
		return m, err
	}
	command, err := w.Command(ctx, append(args, "-no-color")...)
	if err != nil {
		return m, err
	}
	f.server.TakeCalls()
	start := time.Now()
	if output, err := command.CombinedOutput(); err != nil {
		return m, fmt.Errorf("%s with %s: %w\n%.4000s", args[0], c.source, err, output)
	}
	m.wall, m.calls = time.Since(start), f.server.TakeCalls()

	// The CLI starts the provider several times.
	log, err := os.ReadFile(w.Env["METER_LOG"])
	for line := range strings.Lines(string(log)) {
		var peak, cpu int64
		_, scanErr := fmt.Sscan(line, &peak, &cpu)
		m.providerPeak, m.providerCPU, err = max(m.providerPeak, peak), m.providerCPU+time.Duration(cpu), errors.Join(err, scanErr)
	}
	m.cliCPU = command.ProcessState.UserTime() + command.ProcessState.SystemTime() - m.providerCPU
	return m, err
}

// plan runs an empty plan with each contender in turn, several times over, and
// returns the medians of each.
func (f fleet) plan(ctx context.Context, contenders ...contender) ([]measurement, error) {
	samples := make([][]measurement, len(contenders))
	for range f.runs {
		for i, c := range contenders {
			m, err := f.measure(ctx, c, "plan", "-detailed-exitcode")
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], m)
		}
	}
	medians := make([]measurement, len(contenders))
	for i, runs := range samples {
		medians[i] = measurement{
			wall:         middle(runs, func(m measurement) int64 { return int64(m.wall) }).wall,
			providerCPU:  middle(runs, func(m measurement) int64 { return int64(m.providerCPU) }).providerCPU,
			cliCPU:       middle(runs, func(m measurement) int64 { return int64(m.cliCPU) }).cliCPU,
			providerPeak: middle(runs, func(m measurement) int64 { return m.providerPeak }).providerPeak,
			calls:        middle(runs, func(m measurement) int64 { return int64(len(m.calls)) }).calls,
		}
	}
	return medians, nil
}

func middle(runs []measurement, by func(measurement) int64) measurement {
	slices.SortFunc(runs, func(a, b measurement) int { return cmp.Compare(by(a), by(b)) })
	return runs[len(runs)/2]
}
