package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/guard"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// Refresh leaves the resource in State as the cloud has it now, or null if it is gone.
func (r *Request) Refresh(ctx context.Context, state value.Value) error {
	r.State, r.during = state, table.InRefresh
	if err := r.connect(ctx, state); err != nil {
		return err
	}
	ctx, cancel := r.withTimeout(ctx)
	defer cancel()

	refreshed, err := r.read(ctx, state)
	if errors.Is(err, table.ErrGone) {
		r.State = value.Value{}
		return nil
	}
	if err != nil {
		return err
	}
	r.State, r.Private.Unread = refreshed.Resource, map[string]string{}
	for attr, cause := range refreshed.Missing {
		if cause != nil {
			r.Private.Unread[attr.Path()] = explain(cause)
		}
	}
	return nil
}

// Import leaves the resource in State that an id or an identity describes.
func (r *Request) Import(ctx context.Context, described value.Value) error {
	r.during, r.Private.Imported = table.InImport, true
	if err := r.connect(ctx, described); err != nil {
		return err
	}
	live, err := r.ask(ctx, described)
	if errors.Is(err, table.ErrGone) {
		return fmt.Errorf("%w. Check the id, and the account and region that the provider is set up for", err)
	}
	if err == nil {
		r.State = blockAsReported(r.resource.Root, live.Resource)
	}
	return err
}

// read asks the cloud, and lays its answer over the stored state.
func (r *Request) read(ctx context.Context, stored value.Value) (report table.Report, err error) {
	// A read follows writes, whose outcome a panic here must not hide.
	err = guard.Call(func() (err error) {
		if report, err = r.ask(ctx, stored); err == nil {
			report.Resource = reconciler{r, report.Missing}.fields(ctx, r.pair(report.Resource, stored))
		}
		return err
	})
	return report, err
}

// ask returns the cloud's own answer, and warns of the calls that it lacks.
func (r *Request) ask(ctx context.Context, stored value.Value) (table.Report, error) {
	report, err := r.resource.Read(ctx, r.call(r.pair(stored, value.Value{})))
	if err != nil || len(report.Missing) == 0 {
		return report, err
	}
	var reasons []string
	paths := map[string][]string{}
	r.resource.Root.Each(func(attr *table.Attribute) {
		if cause := report.Missing[attr]; cause != nil {
			reason := explain(cause)
			if paths[reason] == nil {
				reasons = append(reasons, reason)
			}
			paths[reason] = append(paths[reason], attr.Path())
		}
	})
	for _, reason := range reasons {
		r.warn("Cannot read "+strings.Join(paths[reason], ", "),
			reason+"\n\nThe stored value stays, so a change made outside Terraform will not show.")
	}
	return report, nil
}
