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
func (r *Request) planUpdate(ctx context.Context, root *table.Pair) error {
	if check := r.resource.PlanUpdate; check != nil {
		if err := check(ctx, r.call(root)); err != nil {
			return err
		}
	}
	if len(r.changes) == 0 {
		return nil
	}
	for _, change := range r.changes {
		if change.Attr.RefusedIf == nil || change.New.AwaitsInput() {
			continue
		}
		if err := change.Attr.RefusedIf.Check(ctx, r.call(change)); err != nil {
			r.failAt(change, fmt.Errorf("%s: %w", change.Address(), err))
		}
	}

	work := r.schedule(root)
	events := map[string]bool{table.AnyWrite: len(work) > 0, table.AnyRestart: r.showCosts(work, root)}
	r.State = root.Rewrite(func(at *table.Pair) value.Value {
		switch {
		case isOrderUndecided(at):
			return value.Value{State: value.UnknownInput}
		case !at.New.Configured && at.Parent.HasOld() && r.cloudWillChange(at, events):
			return value.Value{State: value.UnknownOutput}
		}
		return at.New
	})
	return nil
}

func (r *Request) cloudWillChange(at *table.Pair, events map[string]bool) bool {
	return slices.ContainsFunc(at.Attr.ChangesWith, func(name string) bool {
		if happens, isEvent := events[name]; isEvent {
			return happens
		}
		return r.changes.Touch(at, at.Attr.Resolve(name))
	}) || at.Attr.ChangesIf != nil && at.Attr.ChangesIf(r.call(at))
}

// isOrderUndecided reports whether a list of blocks is in another order than the
// stored one, and has no change but unknown values. If those prove unchanged the
// final plan keeps the stored order, so this plan cannot promise either.
func isOrderUndecided(at *table.Pair) bool {
	if !at.Attr.IsBlock() || at.Attr.Shape != table.List || !at.New.AwaitsInput() || len(at.Old.Items) != len(at.New.Items) {
		return false
	}
	moved := func(block *table.Pair) bool {
		return block.HasOld() && block.HasNew() && block.OldIndex != block.NewIndex
	}
	certain := func(change *table.Pair) bool {
		mayBeMatchedYet := change.IsObject && !change.HasNew()
		return !mayBeMatchedYet && !change.New.AwaitsInput()
	}
	return slices.ContainsFunc(at.Blocks(table.AsSpelled), moved) && !slices.ContainsFunc(at.DiffBlocks(), certain)
}

// showCosts warns of each disruption, or refuses it, and reports whether the
// machine will restart.
func (r *Request) showCosts(work []task, root *table.Pair) (restarts bool) {
	running := r.resource.Power.Running == nil || r.resource.Power.Running(root)
	var outcomes []string
	causes := map[string]table.Changes{}
	for _, t := range work {
		for _, c := range t.due {
			if c.Kind != table.Loss && !running {
				continue
			}
			restarts = restarts || c.Kind != table.Loss
			if causes[c.Outcome] == nil {
				outcomes = append(outcomes, c.Outcome)
			}
			causes[c.Outcome] = append(causes[c.Outcome], t.causes...)
		}
	}

	for _, outcome := range outcomes {
		sentence := fmt.Sprintf("Changing %s %s", causes[outcome], outcome)
		if r.connection.policy.RefuseDisruption {
			r.fail(fmt.Errorf("%s, and the provider block sets allow_disruptive_updates = false. "+
				"Set it to true for this apply to allow that", sentence))
		} else {
			r.warn("this update "+outcome, sentence+". To refuse such plans, set allow_disruptive_updates = false in the provider block.")
		}
	}
	return restarts
}
