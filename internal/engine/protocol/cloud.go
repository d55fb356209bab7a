package protocol

import (
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/guard"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/lifecycle"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// Policy holds the provider's settings that concern every cloud.
type Policy = lifecycle.Policy

// Cloud is one cloud's block and resources within one provider instance.
type Cloud struct {
	loaded     *table.Cloud
	connection *lifecycle.Connection
}

// NewCloud makes no call.
func NewCloud(loaded *table.Cloud, process table.Process) *Cloud {
	return &Cloud{loaded, lifecycle.NewConnection(loaded, process)}
}

// Name is the name of the cloud's block.
func (c *Cloud) Name() string { return c.loaded.Name }

// Block returns the schema of the cloud's block, or what is wrong with its tables.
func (c *Cloud) Block() (providerschema.Block, error) {
	if c.loaded.Err != nil {
		return nil, c.loaded.Err
	}
	return settingsSchema(c.loaded.Settings), nil
}

// Validate checks the cloud's block, which is null if it is absent.
func (c *Cloud) Validate(block tftypes.Value) diag.Diagnostics {
	var found diag.Diagnostics
	failed := c.withSettings(block, func(settings value.Value) {
		if !settings.IsKnown() {
			return
		}
		for _, problem := range lifecycle.Problems(c.loaded.Settings, settings) {
			problem.Summary += " in the " + c.Name() + " block"
			found.Append(diag.WithPath(path.Root(c.Name()), frameworkDiagnostic(problem)))
		}
	})
	return append(found, failed...)
}

// Configure stores the cloud's block until a resource needs the cloud.
func (c *Cloud) Configure(block tftypes.Value, policy Policy) diag.Diagnostics {
	return c.withSettings(block, func(settings value.Value) { c.connection.Configure(settings, policy) })
}

func (c *Cloud) withSettings(block tftypes.Value, use func(value.Value)) (diags diag.Diagnostics) {
	if err := guard.Call(func() error {
		settings, err := fromTerraform(c.loaded.Settings, block, value.UnknownInput)
		if err == nil {
			use(settings)
		}
		return err
	}); err != nil {
		diags.AddError("Cannot read the "+c.Name()+" block", err.Error())
	}
	return diags
}

// Resources returns the cloud's resources for the framework.
func (c *Cloud) Resources() (resources []resource.Resource) {
	for _, res := range c.served() {
		if res.Identity != nil {
			resources = append(resources, identified{res})
		} else {
			resources = append(resources, res)
		}
	}
	return resources
}

func (c *Cloud) served() (resources []served) {
	if c.loaded.Err != nil {
		return nil
	}
	for _, res := range c.loaded.Resources {
		resources = append(resources, served{res, c.connection})
	}
	return resources
}
