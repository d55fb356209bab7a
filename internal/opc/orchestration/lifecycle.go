package orchestration

import (
	"context"
	"errors"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

func createOrchestration(ctx context.Context, create *create) error {
	c, wanted := api{create.Client}, expand(create.Client.Own, create.New)
	mayExist, err := c.post(ctx, wanted)
	if mayExist {
		create.New.ID = c.Own.Shorten(wanted.Name)
		rememberAccount(create.Client, create.Remember)
	}
	if err != nil {
		return err
	}
	return c.waitForState(ctx, wanted.Name)
}

func deleteOrchestration(ctx context.Context, d *deletion) error {
	if err := checkAccount(d.Client.Own, d.Stored, d); err != nil {
		return err
	}
	err := api{d.Client}.terminate(ctx, d.Client.Own.Qualify(d.Stored.ID))
	if errors.Is(err, engine.ErrGone) {
		return goneFromItsSite(d.Client, d)
	}
	return err
}
