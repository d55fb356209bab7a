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
func (r *Request) Create(ctx context.Context, planned value.Value) error {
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
		// What is unset may come back as the cloud's own choice.
		err = guard.Call(func() error {
			return r.readBack(ctx, planned, r.expectedAfterCreate(planned), (*table.Pair).HasNew)
		})
	} else {
		r.readAfterFailure(ctx)
	}
	if created.TookOver && (err != nil || r.Failed()) {
		r.State = value.Value{}
	}
	return err
}

// expectedAfterCreate keeps a comparison from taking the zero of an unknown for
// the user's spelling.
func (r *Request) expectedAfterCreate(planned value.Value) value.Value {
	return r.pair(planned, r.State).Rewrite(func(at *table.Pair) value.Value {
		compared := at.Attr.SameIf != nil || at.Attr.SameAfterLookup != nil
		if compared && at.Old.IsUnknown() && at.New.IsZero() {
			return at.Old
		}
		return at.New
	})
}
