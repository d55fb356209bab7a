package lifecycle

import (
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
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
			if c.Applies == nil || next.causes.AwaitInput() || c.Applies(root) {
				next.due = append(next.due, c)
			}
		}
		work = append(work, next)
	}
	return work
}
