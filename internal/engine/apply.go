package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
)

// restartGrace is how long a machine that we stopped may take to run again after
// a timeout or Ctrl-C.
const restartGrace = 30 * time.Second

// create returns the new resource's state. After a failure that is whatever is
// known of it, or null if the cloud gave no id or the resource is not ours yet.
func (r *run) create(ctx context.Context, planned value) value {
	state := r.createAndReadBack(ctx, planned)
	if r.failed() && r.tookOver.Load() {
		return value{}
	}
	return state
}

func (r *run) createAndReadBack(ctx context.Context, planned value) value {
	if err := r.connect(ctx, planned); err != nil {
		r.fail(err)
		return value{}
	}
	ctx, cancel := r.bounded(ctx)
	defer cancel()

	err := r.def.create(ctx, r, r.show(value{}, planned))
	stored := fillUnknown(rootPlace(r.def.root, r.encodeNew(), planned))
	if r.id = stored.fields["id"].text; r.id == "" {
		r.fail(cmp.Or(err, errors.New("the cloud gave no id")))
		return value{}
	}
	if err != nil {
		return r.salvage(ctx, stored, err)
	}
	// A SameWhen rule must not take the zero of an unknown for the user's spelling.
	watched := rewrite(rootPlace(r.def.root, planned, stored), func(at *place) value {
		if at.attr.sameWhen != nil && at.old.isUnknown() && at.new.isZero() {
			return at.old
		}
		return at.new
	})
	// What is unset may come back as the cloud's own choice.
	return r.readBack(ctx, planned, stored, watched, (*place).hasNew)
}

// update returns the state after an update, which is true after a failure too.
func (r *run) update(ctx context.Context, state, planned value) value {
	root := r.show(state, planned)
	r.changes = diff(root)
	written := r.changes.where(func(change *place) bool { return change.attr.steps != nil })
	if len(written) == 0 && !planned.contains(unknownOutput) {
		return planned
	}
	if err := r.connect(ctx, state); err != nil {
		r.fail(err)
		return state
	}
	r.timeouts = r.def.timeouts.overriddenBy(planned)
	ctx, cancel := r.bounded(ctx)
	defer cancel()

	work := r.schedule(ctx, root)
	if r.failed() {
		return state
	}
	done, err := r.perform(ctx, work, root)
	if err != nil {
		return r.salvage(ctx, progress{undone: work[done:], inDoubt: work[done:min(done+1, len(work))]}.of(root), err)
	}
	return r.readBack(ctx, planned, progress{}.of(root), progress{inDoubt: work}.of(root), func(differing *place) bool {
		return slices.ContainsFunc(written, func(change *place) bool { return differing.attr.within(change.attr) })
	})
}

// perform runs the steps, with one stop around all that need it, and returns
// how many succeeded.
func (r *run) perform(ctx context.Context, work []task, root *place) (done int, err error) {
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

func (r *run) runStopped(ctx context.Context, work []task, root *place) (done int, err error) {
	restore, err := r.def.stop(ctx, r, root)
	if err != nil {
		err = fmt.Errorf("stopping the instance: %w", err)
	} else {
		done, err = r.runSteps(ctx, work, root)
	}
	if restore == nil {
		return done, err
	}

	ctx, cancel := wait.WithGrace(ctx, restartGrace)
	defer cancel()
	if restoreErr := restore(ctx); restoreErr != nil {
		err = errors.Join(err, fmt.Errorf(
			"the instance was stopped for this update and may still be stopped; start it yourself: %w", restoreErr))
	}
	return done, err
}

func (r *run) runSteps(ctx context.Context, work []task, root *place) (done int, err error) {
	for i, t := range work {
		if err := t.run(ctx, r, root); err != nil {
			return i, fmt.Errorf("%s: %w", t.name, err)
		}
	}
	return len(work), nil
}

func (r *run) delete(ctx context.Context, state value) {
	if err := r.connect(ctx, state); err != nil {
		r.fail(err)
		return
	}
	ctx, cancel := r.bounded(ctx)
	defer cancel()
	if err := r.def.delete(ctx, r, r.show(state, value{})); err != nil && !errors.Is(err, ErrGone) {
		r.fail(err)
	}
}
