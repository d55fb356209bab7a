package lifecycle

import (
	"cmp"
	"context"
	"errors"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/guard"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// Create leaves the new resource in State. After a failure that is whatever is
// known of it, or null if the cloud gave no id or the resource is not ours yet.
func (r *Request) Create(ctx context.Context, planned, config value.Value) error {
	r.config = config
	if err := r.connect(ctx, planned); err != nil {
		return err
	}
	ctx, cancel := r.withTimeout(ctx)
	defer cancel()

	r.during = table.AfterCreate
	created, err := r.resource.Create(ctx, r.call(r.pair(value.Value{}, planned)))
	if r.id = created.Resource.Fields["id"].Text; r.id == "" {
		return cmp.Or(err, errors.New("the cloud gave no id"))
	}
	r.State = r.pair(created.Resource, planned).FillUnknown()
	if err == nil {
		err = guard.Call(func() error { return r.checkCreated(ctx, planned) })
	} else {
		r.readAfterFailure(ctx)
	}
	if created.TookOver && (err != nil || r.Failed()) {
		r.State = value.Value{}
	}
	return err
}
