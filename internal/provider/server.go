package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

const address = "registry.terraform.io/terraformproviderpatched/patched"

// NewServer returns a provider of the given clouds, speaking protocol 6.
func NewServer(version string, getenv func(string) string, clouds ...engine.AnyCloud) tfprotov6.ProviderServer {
	return computedBlocks{providerserver.NewProtocol6(newProvider(version, getenv, clouds))()}
}

// computedBlocks lets a plan hold blocks that the configuration lacks, such as
// root_block_device. Upstream's state has them and users refer to them, but the
// framework cannot mark a block computed. So plans ask for the lenient checks
// that SDKv2 providers get. Applies stay strict, and the tests fail on any other
// mistake that Terraform logs as tolerated.
type computedBlocks struct{ tfprotov6.ProviderServer }

func (s computedBlocks) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	resp, err := s.ProviderServer.PlanResourceChange(ctx, req)
	if resp != nil {
		resp.UnsafeToUseLegacyTypeSystem = true //nolint:staticcheck // No other switch allows computed blocks.
	}
	return resp, err
}
