package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// The cloud can change between a plan and its apply. So each write starts with a
// read, and either keeps what has changed or stops.

const (
	planAgain = "Nothing was written. Plan again, with a refresh"
	// lookPatience bounds the waits of the read before a delete, which must not keep
	// a broken resource from going.
	lookPatience = 5 * time.Second
)

func (r *Request) readBeforeWrite(ctx context.Context, state value.Value) (value.Value, error) {
	r.during = table.BeforeWrite
	report, err := r.read(ctx, state)
	return report.state, err
}

// rebase returns the update that makes the plan's changes to the resource as it is now.
func (r *Request) rebase(ctx context.Context, planned *table.Pair, work []task) (*table.Pair, []task, error) {
	shown := r.disruptions(work, r.filled(planned))
	now, err := r.readBeforeWrite(ctx, planned.Old)
	if err != nil {
		return nil, nil, fmt.Errorf("looking for changes since the plan: %w", err)
	}
	target, conflicts := planned.Merge(now)
	if conflicts = conflicts.Where(isWritten); len(conflicts) > 0 {
		return nil, nil, fmt.Errorf("%s was changed outside Terraform after the plan, which would overwrite that. %s", conflicts, planAgain)
	}

	root, outside := r.pair(now, target), r.pair(planned.Old, now).Diff()
	work = r.workOf(root)
	for _, d := range r.disruptions(work, r.filled(root)) {
		wasShown := slices.ContainsFunc(shown, func(other disruption) bool { return other.Outcome == d.Outcome })
		// What a loss takes depends on what there is.
		if !wasShown || d.Kind == table.Loss && len(outside) > 0 {
			return nil, nil, fmt.Errorf("the resource has changed since the plan, so that the update now %s in a way that the plan did not show. %s",
				d.Outcome, planAgain)
		}
	}
	return root, work, nil
}

func isWritten(change *table.Pair) bool {
	return change.Attr.Effect == table.Updates || change.IsObject && change.HasOld() && slices.ContainsFunc(change.Diff(), isWritten)
}

// checkDeletes stops a delete that would destroy more than its plan knew of.
func (r *Request) checkDeletes(ctx context.Context, state value.Value) error {
	if r.resource.Deletes == nil {
		return nil
	}
	known := r.resource.Deletes(state)
	now, err := r.aside().readBeforeWrite(wait.WithPatience(ctx, lookPatience), state)
	if err != nil {
		if !errors.Is(err, table.ErrGone) && ctx.Err() == nil {
			r.warn("it could not be read before its delete", r.explain(err)+"\n\nSo what was attached to it after the plan may have gone with it.")
		}
		return nil
	}
	var unplanned []string
	for _, part := range r.resource.Deletes(now) {
		if part.ID != "" && !slices.ContainsFunc(known, func(other table.Part) bool { return other.ID == part.ID }) {
			unplanned = append(unplanned, nameOf(part))
		}
	}
	if unplanned != nil {
		return fmt.Errorf("the delete would now also destroy %s, of which the plan did not know. %s; apply -refresh-only makes one by itself",
			strings.Join(unplanned, ", "), planAgain)
	}
	return nil
}
