package opc

import (
	"context"
	"errors"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

func create(ctx context.Context, op *op) error {
	c, wanted := op.Client, op.Client.own.document(op.New)
	mayExist, err := c.post(ctx, wanted)
	if mayExist {
		op.New.ID = c.own.shorten(wanted.Name)
		rememberAccount(op)
	}
	if err != nil {
		return err
	}
	return c.settle(ctx, wanted.Name)
}

func destroy(ctx context.Context, op *op) error {
	if err := checkAccount(op); err != nil {
		return err
	}
	err := op.Client.terminate(ctx, op.Client.own.qualify(op.Old.ID))
	if errors.Is(err, engine.ErrGone) {
		return goneFromItsSite(op)
	}
	return err
}
