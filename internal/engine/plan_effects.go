package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// replaces decides whether a change forces a replacement.
func (r *run) replaces(ctx context.Context, change *place) bool {
	attr := change.attr
	if !attr.replaces && attr.replacesIf == nil {
		return false
	}
	if r.isFirstValueAfterImport(change) {
		r.warn(attr.path()+" is recorded, not sent",
			"The cloud does not report this argument, so the import could not fill it in. "+
				"The configured value goes into the state, and the resource stays as it is. "+
				"To send the value, apply with -replace. From the next apply on, a change to it replaces the resource.")
		return false
	}
	if attr.replaces {
		return true
	}

	undecided := slices.ContainsFunc(attr.replacesIf.inputs, func(name string) bool {
		return slices.ContainsFunc(change.newValues(name), func(v value) bool { return v.state == unknownInput })
	})
	switch {
	case !undecided:
		return r.ask(ctx, attr.replacesIf.holds, change)
	case attr.updatesWhileUnknown:
		r.warn(attr.path()+" is not known yet", fmt.Sprintf(
			"The plan assumes an update. The resource must be replaced instead if %s. "+
				"The apply then stops before it changes this resource, with an error about an inconsistent final plan; "+
				"plan again to see the replacement.", attr.replacesIf.when))
		return false
	}
	return true
}

func (r *run) isFirstValueAfterImport(change *place) bool {
	at := change
	if change.isObject {
		at = change.parent
	}
	unset := at.old.isZero() || at.old.identical(at.attr.fallback)
	return r.notes.Imported && at.attr.neverReturned && unset
}

func (r *run) warnOfHiddenChanges() {
	hidden := r.changes.where(func(change *place) bool { return change.attr.hiddenUpstream })
	if len(hidden) == 0 || r.notes.Applied || r.notes.Imported {
		return
	}
	r.warn("the upstream provider may have hidden this change", fmt.Sprintf(
		"The configuration and the cloud differ in %s. The upstream provider did not show such a difference, "+
			"or did not apply it, so it may be old. This plan will carry it out. To leave the resource as it is, "+
			"make the configuration match the cloud, or add the argument to ignore_changes in the lifecycle block.", hidden))
}

// refuseUnread fails the plan of an argument that the refresh could not read.
func (r *run) refuseUnread(root *place) {
	root.attr.each(func(attr *attribute) {
		reason, unread := r.notes.Unread[attr.path()]
		if unread && slices.ContainsFunc(root.newValues(attr.path()), func(v value) bool { return v.configured }) {
			r.fail(fmt.Errorf("%s is configured, but it cannot be read, so the plan could be wrong: %s", attr.path(), reason))
		}
	})
}

// planUpdate refuses what cannot be done, shows what the rest costs, and makes
// the values unknown that it will change.
func (r *run) planUpdate(ctx context.Context, root *place) value {
	for _, change := range r.changes {
		if change.attr.refuse == nil || change.new.contains(unknownInput) {
			continue
		}
		if err := change.attr.refuse(ctx, r, change); err != nil {
			r.failAt(change, fmt.Errorf("%s: %w", change.address(), err))
		}
	}

	work := r.schedule(ctx, root)
	restarts := r.showCosts(work, root)
	return rewrite(root, func(at *place) value {
		attr := at.attr
		if isOrderUndecided(at) {
			return value{state: unknownInput}
		}
		if at.new.configured || !at.parent.hasOld() {
			return at.new
		}
		if attr.changesOnRestart && restarts || attr.changesOnWrite && len(work) > 0 ||
			slices.ContainsFunc(attr.follows, func(name string) bool { return r.changes.touch(at, name) }) ||
			attr.changesIf != nil && r.ask(ctx, attr.changesIf, at) {
			return value{state: unknownOutput}
		}
		return at.new
	})
}

// isOrderUndecided reports whether a list of blocks is in another order than the
// stored one, and has no change but unknown values. If those prove unchanged the
// final plan keeps the stored order, so this plan cannot promise either.
func isOrderUndecided(at *place) bool {
	if !at.attr.isBlock() || at.attr.shape != list || !at.new.contains(unknownInput) || len(at.old.items) != len(at.new.items) {
		return false
	}
	moved := func(block *place) bool { return block.hasOld() && block.hasNew() && block.oldIndex != block.newIndex }
	certain := func(change *place) bool {
		mayBeMatchedYet := change.isObject && !change.hasNew()
		return !mayBeMatchedYet && !change.new.contains(unknownInput)
	}
	return slices.ContainsFunc(at.blocks(asSpelled), moved) && !slices.ContainsFunc(diffBlocks(at), certain)
}

// task is a step that an update will run.
type task struct {
	*step
	causes changes
	// due are the step's costs that apply to this update.
	due []cost
}

func (t task) needsStop() bool {
	return slices.ContainsFunc(t.due, func(c cost) bool { return c.kind == stop })
}

// schedule lists the steps that the changes call for, in order.
func (r *run) schedule(ctx context.Context, root *place) []task {
	var work []task
	for _, s := range r.def.steps {
		next := task{step: s, causes: r.changes.forStep(s)}
		if len(next.causes) == 0 {
			continue
		}
		for _, c := range s.costs {
			if c.only == nil || next.causes.anyUnknown() || r.ask(ctx, c.only.holds, root) {
				next.due = append(next.due, c)
			}
		}
		work = append(work, next)
	}
	return work
}

// showCosts warns of each disruption, or refuses it, and reports whether the
// machine will restart.
func (r *run) showCosts(work []task, root *place) (restarts bool) {
	running := r.def.running == nil || r.def.running(r, root)
	var outcomes []string
	causes := map[string]changes{}
	for _, t := range work {
		for _, c := range t.due {
			if c.kind != loss && !running {
				continue
			}
			restarts = restarts || c.kind != loss
			if causes[c.outcome] == nil {
				outcomes = append(outcomes, c.outcome)
			}
			causes[c.outcome] = append(causes[c.outcome], t.causes...)
		}
	}

	for _, outcome := range outcomes {
		sentence := fmt.Sprintf("Changing %s %s", strings.Join(causes[outcome].names(), ", "), outcome)
		if r.def.policy.RefuseDisruption {
			r.fail(fmt.Errorf("%s, and the provider block sets allow_disruptive_updates = false. "+
				"Set it to true for this apply to allow that", sentence))
		} else {
			r.warn("this update "+outcome, sentence+". To refuse such plans, set allow_disruptive_updates = false in the provider block.")
		}
	}
	return restarts
}
