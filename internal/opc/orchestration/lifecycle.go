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
		create.Remember(contentsKey, "") // A replacement inherits its predecessor's.
	}
	if err != nil {
		return err
	}
	return c.waitForState(ctx, wanted.Name)
}

func deleteOrchestration(ctx context.Context, d *deletion) error {
	c := api{d.Client}
	live, err := c.findStored(ctx, d.Stored, d)
	if errors.Is(err, engine.ErrGone) {
		return c.confirmGone(ctx, d.Stored, d)
	}
	if err == nil {
		err = checkSeen(live, d.Stored, d)
	}
	if err != nil {
		return err
	}
	return c.terminate(ctx, live.Name)
}
