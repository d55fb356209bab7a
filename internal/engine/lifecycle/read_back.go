package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// lastReadTimeout bounds the read that follows a failure, which may well fail too.
const lastReadTimeout = 5 * time.Second

// readBack reads until the cloud shows every planned value that was sent. State
// is then the plan with its unknown values filled in, as Terraform demands; the
// next refresh brings whatever else has changed. The reads are laid over expected.
func (r *Request) readBack(ctx context.Context, planned, expected value.Value, wasSent func(*table.Pair) bool) error {
	var refreshed value.Value
	err := wait.AtMost(ctx, r.resource.ConsistencyTimeout, "the cloud to show the new values", func(ctx context.Context) (string, error) {
		refreshed = value.Value{}
		report, err := r.read(ctx, expected)
		if errors.Is(err, table.ErrGone) {
			return "it reports no such resource", nil
		}
		if err != nil {
			return "", err
		}
		// A block that could not be read comes back as it was expected, unknowns too.
		refreshed = r.pair(r.State, report.Resource).FillUnknown()
		differing := r.pair(refreshed, planned).Diff().Where(func(at *table.Pair) bool {
			addedByOthers := at.Attr.Shared && !at.HasNew()
			return !addedByOthers && wasSent(at)
		})
		for _, at := range differing {
			if cause := report.Missing[at.Attr]; cause != nil {
				return "", cause
			}
		}
		if len(differing) > 0 {
			return fmt.Sprintf("it accepted the request, but reports another value for %s", differing), nil
		}
		return wait.Done, nil
	})
	switch {
	case err == nil:
		r.State = r.pair(refreshed, planned).FillUnknown()
	case refreshed.IsKnown():
		r.State = refreshed
	default:
		r.readAfterFailure(ctx)
	}
	return err
}

// readAfterFailure leaves the truest state there is: the cloud's if it answers,
// or else what is known to have been done.
func (r *Request) readAfterFailure(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastReadTimeout)
	defer cancel()
	if report, err := r.read(ctx, r.State); err == nil {
		r.State = report.Resource
	}
	r.State = r.pair(value.Value{}, r.State).FillUnknown()
}
