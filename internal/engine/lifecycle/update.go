package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/guard"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// restartGrace is how long a machine that we stopped may take to run again after
// a timeout or Ctrl-C.
const restartGrace = 30 * time.Second

// Update leaves what the resource has become in State, after a failure too.
func (r *Request) Update(ctx context.Context, state, planned, config value.Value) error {
	r.State, r.config = state, config
	if err := r.connect(ctx, state); err != nil {
		return err
	}
	root := r.pair(state, planned)
	work := r.workOf(root)
	if len(work) == 0 && !planned.Contains(value.UnknownOutput) {
		r.State = planned
		return nil
	}
	r.timeouts = r.resource.Timeouts.OverriddenBy(planned)
	ctx, cancel := r.withTimeout(ctx)
	defer cancel()

	if len(work) > 0 {
		var err error
		if root, work, err = r.rebase(ctx, root, work); err != nil {
			return err
		}
	}
	r.during = table.AfterUpdate
	done, err := r.perform(ctx, work, root)
	r.State = progress{undone: work[done:], inDoubt: work[done:min(done+1, len(work))]}.of(root)
	if err != nil {
		r.readAfterFailure(ctx)
		return err
	}

	found, err := r.readUntil(ctx, r.resource.ConsistencyTimeout, root.New, progress{inDoubt: work}.of(root), r.wasWritten)
	switch {
	case err == nil:
		// Terraform demands the plan's values. The next refresh brings what else has changed.
		r.State = r.pair(found.state, planned).FillUnknown()
	case found.state.IsKnown():
		r.State = found.state
	default:
		r.readAfterFailure(ctx)
	}
	return err
}

// workOf finds the changes of an update as its plan did, and their steps.
func (r *Request) workOf(root *table.Pair) []task {
	filled := r.filled(root)
	r.changes = r.changesOf(root, filled)
	return r.schedule(filled)
}

// filled is an update as its plan's rules saw it.
func (r *Request) filled(root *table.Pair) *table.Pair { return r.pair(root.Old, root.FillUnknown()) }

func (r *Request) wasWritten(differing *table.Pair) bool {
	return slices.ContainsFunc(r.changes, func(change *table.Pair) bool {
		arrived := change.Attr == differing.Attr && change.Address() == differing.Address() && change.IsMadeIn(differing.Old)
		return change.Attr.Effect == table.Updates && differing.Attr.Within(change.Attr) && !arrived
	})
}

// perform runs the steps, with one stop around all that need it, and returns
// how many succeeded.
func (r *Request) perform(ctx context.Context, work []task, root *table.Pair) (done int, err error) {
	first := slices.IndexFunc(work, task.needsStop)
	if first < 0 {
		return r.runSteps(ctx, work, root)
	}
	end := len(work)
	for !work[end-1].needsStop() {
		end--
	}

	if done, err = r.runSteps(ctx, work[:first], root); err != nil {
		return done, err
	}
	whileStopped, err := r.runStopped(ctx, work[first:end], root)
	if err != nil {
		return first + whileStopped, err
	}
	done, err = r.runSteps(ctx, work[end:], root)
	return end + done, err
}

func (r *Request) runStopped(ctx context.Context, work []task, root *table.Pair) (done int, err error) {
	var restore func(context.Context) error
	if err = guard.Call(func() (err error) {
		restore, err = r.resource.Power.Stop(ctx, r.call(root))
		return err
	}); err != nil {
		err = fmt.Errorf("stopping the instance: %w", err)
	} else {
		done, err = r.runSteps(ctx, work, root)
	}
	if restore == nil {
		return done, err
	}

	ctx, cancel := wait.WithGrace(ctx, restartGrace)
	defer cancel()
	if restoreErr := guard.Call(func() error { return restore(ctx) }); restoreErr != nil {
		err = errors.Join(err, fmt.Errorf(
			"the instance was stopped for this update and may still be stopped; start it yourself: %w", restoreErr))
	}
	return done, err
}

func (r *Request) runSteps(ctx context.Context, work []task, root *table.Pair) (done int, err error) {
	for i, t := range work {
		if err := guard.Call(func() error { return t.Run(ctx, r.call(root)) }); err != nil {
			return i, fmt.Errorf("%s: %w", t.Name, err)
		}
	}
	return len(work), nil
}
