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

// readBack is a read after a write, held against what was wanted.
type readBack struct {
	reading
	wanted value.Value
	// differing has the cloud's values on the old side, and the wanted on the new.
	differing table.Changes
}

// readUntil reads until none of the differences matter, or for as long as its
// patience. The reads are laid over expected. The result is the last one, with
// a null state if that failed.
func (r *Request) readUntil(ctx context.Context, patience time.Duration, wanted, expected value.Value, matters func(*table.Pair) bool) (last readBack, err error) {
	err = wait.AtMost(ctx, patience, "the cloud to show the new values", func(ctx context.Context) (string, error) {
		last = readBack{}
		report, err := r.read(ctx, expected)
		if errors.Is(err, table.ErrGone) {
			return "it reports no such resource", nil
		}
		if err != nil {
			return "", err
		}
		// A block that could not be read comes back as it was expected, unknowns too.
		report.state = r.pair(r.State, report.state).FillUnknown()
		wanted := wanted
		if r.during == table.AfterCreate {
			wanted = r.withArrivals(report.state, wanted)
		}
		last = readBack{report, wanted, r.pair(report.state, wanted).Diff().Where(func(at *table.Pair) bool {
			addedByOthers := at.Attr.Shared && at.IsObject && !at.HasNew()
			return !addedByOthers
		})}
		pending := last.differing.Where(matters)
		for _, at := range pending {
			if cause := report.missing[at.Attr]; cause != nil {
				return "", cause
			}
		}
		if len(pending) > 0 {
			return fmt.Sprintf("it accepted the request, but reports another value for %s", pending), nil
		}
		return wait.Done, nil
	})
	return last, err
}

// readAfterFailure leaves the truest state there is: the cloud's if it answers,
// or else what is known to have been done.
func (r *Request) readAfterFailure(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastReadTimeout)
	defer cancel()
	if report, err := r.read(ctx, r.State); err == nil {
		r.State = report.state
	}
	r.State = r.pair(value.Value{}, r.State).FillUnknown()
}
