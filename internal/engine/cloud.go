package engine

import (
	"context"
	"fmt"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
)

// Cloud defines a block of the provider, whose settings S give the client C.
type Cloud[S, C any] struct {
	// Name is the block's name.
	Name        string
	Description string
	// Settings are rows without effects. Those at the top level are Optional.
	Settings []Row[S, NoClient]
	// Unhonoured maps the environment variables that guard upstream's resources, and
	// that we do not honour, to what each does there. A plan warns of one that is set.
	Unhonoured map[string]string
	// Connect runs once, when a resource first needs the cloud. It must not keep
	// the context, which belongs to that resource's request.
	Connect func(ctx context.Context, settings *S, process Process) (C, error)
}

// NoClient is the client type of a table of settings.
type NoClient struct{}

// Process is what the provider knows of its surroundings.
type Process = table.Process

// MissingSetting is the error for a setting that neither the block nor the
// environment gives.
func MissingSetting(name, variable string) error {
	return fmt.Errorf("%s is missing. Set it in the block, or set %s in the environment", name, variable)
}
