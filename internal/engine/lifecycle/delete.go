package lifecycle

import (
	"context"
	"errors"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// PlanDestroy only warns. It needs no client, so nothing can keep a destroy from being planned.
func (r *Request) PlanDestroy(state value.Value) {
	if r.resource.DestroyWarning == nil || !state.IsKnown() {
		return
	}
	r.id = state.Fields["id"].Text
	if summary, detail := r.resource.DestroyWarning(state); summary != "" {
		r.warn(summary, detail)
	}
}

// Delete succeeds for a resource that is gone already.
func (r *Request) Delete(ctx context.Context, state value.Value) error {
	if err := r.connect(ctx, state); err != nil {
		return err
	}
	ctx, cancel := r.withTimeout(ctx)
	defer cancel()
	if err := r.checkDeletes(ctx, state); err != nil {
		return err
	}
	if err := r.resource.Delete(ctx, r.call(r.pair(state, value.Value{}))); !errors.Is(err, table.ErrGone) {
		return err
	}
	return nil
}
