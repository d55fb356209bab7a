package oci

import (
	"context"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

// Lookup reads an object, and reports whether a create could still use it.
type Lookup func(ctx context.Context, id string) (usable bool, err error)

// Presence looks up the wanted id. A 404 may be a denial, so it is proof only if
// the same read succeeds for the id that the resource has at present.
func (read Lookup) Presence(ctx context.Context, wanted, present string) (engine.Presence, error) {
	usable, err := read(ctx, wanted)
	switch {
	case err == nil && usable:
		return engine.Present, nil
	case err == nil:
		return engine.Missing, nil
	case IsNotFound(err) && present != "" && present != wanted:
		if _, presentErr := read(ctx, present); presentErr == nil {
			return engine.Missing, nil
		}
	}
	return engine.NotKnown, err
}
