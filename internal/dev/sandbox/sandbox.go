// Package sandbox runs the four simulators together.
package sandbox

import (
	"maps"
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/awssim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ibmsim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ocisim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/opcsim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

// Sandbox is one simulator of each cloud, on loopback.
type Sandbox struct {
	AWS *awssim.Cloud
	OCI *ocisim.Cloud
	IBM *ibmsim.Cloud
	OPC *opcsim.Cloud
}

// Start starts the simulators.
func Start() *Sandbox {
	return &Sandbox{AWS: awssim.Start(), OCI: ocisim.Start(), IBM: ibmsim.Start(), OPC: opcsim.Start()}
}

// Servers returns the simulators by the names of their blocks in the provider.
func (s *Sandbox) Servers() map[string]*sim.Server {
	return map[string]*sim.Server{"aws": s.AWS.Server, "oci": s.OCI.Server, "ibm": s.IBM.Server, "opc": s.OPC.Server}
}

// Env returns the endpoints and dummy credentials that point the provider at
// the simulators.
func (s *Sandbox) Env() map[string]string {
	env := map[string]string{}
	for _, more := range []map[string]string{s.AWS.Env(), s.OCI.Env(), s.IBM.Env(), s.OPC.Env()} {
		maps.Copy(env, more)
	}
	return env
}

// Live returns the id of every resource that exists.
func (s *Sandbox) Live() []string {
	return slices.Concat(s.AWS.Live(), s.OCI.Live(), s.IBM.InstanceIDs(), s.OPC.Live())
}

// Close stops the simulators.
func (s *Sandbox) Close() {
	for _, server := range s.Servers() {
		server.Close()
	}
}
