// Package provider joins the clouds into one Terraform provider.
package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/protocol"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
)

const allowDisruptiveUpdates = "allow_disruptive_updates"

type patched struct {
	version string
	clouds  []*protocol.Cloud
}

var _ provider.ProviderWithValidateConfig = (*patched)(nil)

// NewServer returns a provider of the given clouds, speaking protocol 6.
func NewServer(version string, getenv func(string) string, clouds ...*table.Cloud) tfprotov6.ProviderServer {
	p := &patched{version: version}
	process := table.Process{Getenv: getenv, UserAgent: "terraform-provider-patched/" + version}
	for _, cloud := range clouds {
		p.clouds = append(p.clouds, protocol.NewCloud(cloud, process))
	}
	return protocol.Wrap(providerserver.NewProtocol6(p)(), p.clouds)
}

func (p *patched) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = "patched", p.version
}

func (p *patched) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Stands in for five resources of other providers, with plans that say what apply will do.",
		Attributes: map[string]schema.Attribute{
			allowDisruptiveUpdates: schema.BoolAttribute{
				Optional: true,
				MarkdownDescription: "Whether an update may stop or reboot a machine, or lose data. " +
					"If `true`, the default, the plan warns of it. If `false`, the plan fails.",
			},
		},
		Blocks: map[string]schema.Block{},
	}
	for _, cloud := range p.clouds {
		block, err := cloud.Block()
		if err != nil {
			resp.Diagnostics.AddError("The provider is broken", err.Error())
			continue
		}
		resp.Schema.Blocks[cloud.Name()] = block
	}
}

func (p *patched) ValidateConfig(_ context.Context, req provider.ValidateConfigRequest, resp *provider.ValidateConfigResponse) {
	resp.Diagnostics = p.eachBlock(req.Config, (*protocol.Cloud).Validate)
}

// Configure makes no call: a cloud is set up when a resource first needs it.
func (p *patched) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var allowed types.Bool
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root(allowDisruptiveUpdates), &allowed)...)
	policy := protocol.Policy{RefuseDisruption: allowed.Equal(types.BoolValue(false)), Undecided: allowed.IsUnknown()}
	resp.Diagnostics.Append(p.eachBlock(req.Config, func(cloud *protocol.Cloud, block tftypes.Value) diag.Diagnostics {
		return cloud.Configure(block, policy)
	})...)
}

func (p *patched) eachBlock(config tfsdk.Config, use func(*protocol.Cloud, tftypes.Value) diag.Diagnostics) diag.Diagnostics {
	var (
		diags  diag.Diagnostics
		blocks map[string]tftypes.Value
	)
	if err := config.Raw.As(&blocks); err != nil {
		diags.AddError("Cannot decode the provider block", err.Error())
		return diags
	}
	for _, cloud := range p.clouds {
		diags.Append(use(cloud, blocks[cloud.Name()])...)
	}
	return diags
}

func (p *patched) Resources(context.Context) []func() resource.Resource {
	var constructors []func() resource.Resource
	for _, cloud := range p.clouds {
		for _, served := range cloud.Resources() {
			constructors = append(constructors, func() resource.Resource { return served })
		}
	}
	return constructors
}

func (p *patched) DataSources(context.Context) []func() datasource.DataSource { return nil }
