package lifecycle

import (
	"context"
	"fmt"
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// planUpdate refuses what cannot be done, shows what the rest costs, and makes
// the values unknown that it will change.
func (r *Request) planUpdate(ctx context.Context, root *table.Pair) {
	if check := r.resource.PlanUpdate; check != nil {
		r.answered(root, check(ctx, r.call(root)))
	}
	if r.Failed() || len(r.changes) == 0 && !root.New.AwaitsInput() {
		return
	}
	for _, change := range r.changes {
		r.checkChange(ctx, change)
	}

	work := r.schedule(root)
	events := map[string]bool{table.AnyWrite: len(work) > 0, table.AnyRestart: false}
	for _, d := range r.disruptions(work, root) {
		r.disrupts("this update "+d.Outcome, fmt.Sprintf("Changing %s %s", d.causes, d.Outcome))
		events[table.AnyRestart] = events[table.AnyRestart] || d.Kind != table.Loss
	}
	planned := root.Rewrite(func(at *table.Pair) value.Value {
		if !at.New.Configured && at.Parent.HasOld() && r.cloudWillChange(at, events) {
			return value.Value{State: value.UnknownOutput}
		}
		return at.New
	})
	r.State = withoutFalsePromises(r.pair(root.Old, planned))
}

func (r *Request) checkChange(ctx context.Context, change *table.Pair) {
	if change.Attr.RefusedIf != nil && !change.New.AwaitsInput() {
		r.answered(change, change.Attr.RefusedIf.Check(ctx, r.call(change)))
	}
}

// isRefused is for a request that is set aside, as it fails it.
func (r *Request) isRefused(ctx context.Context, change *table.Pair) bool {
	r.checkChange(ctx, change)
	return r.Failed()
}

func (r *Request) cloudWillChange(at *table.Pair, events map[string]bool) bool {
	return slices.ContainsFunc(at.Attr.ChangesWith, func(name string) bool {
		if happens, isEvent := events[name]; isEvent {
			return happens
		}
		return r.changes.Touch(at, at.Attr.Resolve(name))
	}) || at.Attr.ChangesIf != nil && at.Attr.ChangesIf(r.call(at))
}

// disrupts warns of a disruption, or refuses it.
func (r *Request) disrupts(summary, text string) {
	switch policy := r.connection.policy; {
	case policy.Undecided:
		r.fail(fmt.Errorf("%s. The provider block's allow_disruptive_updates is not known yet, so the apply could stop midway. "+
			"Give it a value that is known in the plan", text))
	case policy.RefuseDisruption:
		r.fail(fmt.Errorf("%s. The provider block sets allow_disruptive_updates = false. Set it to true for this apply to allow that", text))
	default:
		r.warn(summary, text+". To refuse such plans, set allow_disruptive_updates = false in the provider block.")
	}
}
