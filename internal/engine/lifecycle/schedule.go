package lifecycle

import (
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// task is a step that an update will run.
type task struct {
	*table.Step
	causes table.Changes
	// due are the step's costs that apply to this update.
	due []table.Cost
}

func (t task) needsStop() bool { return table.MayStop(t.due) }

// schedule lists the steps that the changes call for, in order. The plan and the
// apply both ask it, with the stored value of all that the cloud will choose
// anew, and it makes no call. So they get one answer.
func (r *Request) schedule(root *table.Pair) []task {
	var work []task
	for _, s := range r.resource.Steps {
		next := task{Step: s, causes: r.changes.Where(func(change *table.Pair) bool { return slices.Contains(change.Attr.Steps, s) })}
		if len(next.causes) == 0 {
			continue
		}
		for _, c := range s.Costs {
			if c.Applies == nil || r.costApplies(s, c, root) {
				next.due = append(next.due, c)
			}
		}
		work = append(work, next)
	}
	return work
}

// costApplies shows a rule no new value but those that it has declared. So it cannot
// answer by a value that is unknown in the plan and known in the apply.
func (r *Request) costApplies(step *table.Step, cost table.Cost, root *table.Pair) bool {
	declared := func(attr *table.Attribute) bool {
		return slices.Contains(attr.Steps, step) ||
			slices.ContainsFunc(cost.Inputs, func(path string) bool { return attr.Within(root.Attr.Descendant(path)) })
	}
	if r.changes.Where(func(change *table.Pair) bool { return declared(change.Attr) }).AwaitInput() {
		return true
	}
	return cost.Applies(r.pair(root.Old, root.Rewrite(func(at *table.Pair) value.Value {
		if at.Parent.HasOld() && !at.Attr.Any(declared) {
			return at.Old
		}
		return at.New
	})))
}

// disruption is one outcome of an update, with all the changes that cause it.
type disruption struct {
	table.Cost
	causes table.Changes
}

// disruptions leaves out the restarts of a machine that does not run.
func (r *Request) disruptions(work []task, root *table.Pair) (found []disruption) {
	running := r.resource.Power.Running == nil || r.resource.Power.Running(root)
	for _, t := range work {
		for _, c := range t.due {
			if c.Kind != table.Loss && !running {
				continue
			}
			i := slices.IndexFunc(found, func(d disruption) bool { return d.Outcome == c.Outcome })
			if i < 0 {
				i, found = len(found), append(found, disruption{Cost: c})
			}
			found[i].causes = append(found[i].causes, t.causes...)
		}
	}
	return found
}
