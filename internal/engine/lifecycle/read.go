package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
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

	report, err := r.read(ctx, state)
	if errors.Is(err, table.ErrGone) {
		r.State = value.Value{}
		return nil
	}
	if err != nil {
		return err
	}
	r.verify(state, report)
	switch {
	case r.Private.Imported:
		r.noteArrivals(report.state, value.Value{})
	case !r.Private.Applied:
		r.noteArrivals(report.state, state)
	}
	r.State, r.Private.Unread, r.Private.Omitted = report.state, map[string]string{}, nil
	for attr, cause := range report.missing {
		if cause != nil {
			r.Private.Unread[attr.Path()] = r.explain(cause)
		}
	}
	for _, at := range report.omitted {
		r.Private.Omitted = append(r.Private.Omitted, at.Address())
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

// reading is the cloud's answer, laid over a stored state.
type reading struct {
	state value.Value
	// missing is what cloud code said that it was not told, with the cause if any.
	missing map[*table.Attribute]error
	// omitted are the stored values that stayed for want of an answer, and that matter.
	omitted table.Changes
}

// untold returns the paths of the rows that can replace, and of which the cloud has not told.
func (g reading) untold() []string {
	var paths []string
	add := func(attr *table.Attribute) {
		if attr.CanReplace() {
			paths = append(paths, attr.Path())
		}
	}
	for attr, cause := range g.missing {
		if cause != nil {
			add(attr)
			attr.Each(add)
		}
	}
	for _, at := range g.omitted {
		add(at.Attr)
		at.Attr.Each(add)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (r *Request) read(ctx context.Context, stored value.Value) (result reading, err error) {
	// A read follows writes, whose outcome a panic here must not hide.
	err = guard.Call(func() error {
		report, err := r.ask(ctx, stored)
		if err != nil {
			return err
		}
		if r.during == table.BeforeWrite {
			r.during = table.InRefresh
		}
		result.missing = report.Missing
		result.state = reconciler{r, &result}.fields(ctx, r.pair(report.Resource, stored))
		return nil
	})
	return result, err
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
			reason := r.explain(cause)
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
