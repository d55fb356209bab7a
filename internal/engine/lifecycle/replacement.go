package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// PlanReplacement is PlanCreate for the successor of a resource, whose private
// state the request holds. It refuses to destroy what cannot be rebuilt.
func (r *Request) PlanReplacement(ctx context.Context, replaced, config value.Value) error {
	refusals := r.Private.Replacement.Refusals
	if err := r.planReplacement(ctx, replaced, config, ""); err != nil {
		return err
	}
	for _, refusal := range refusals {
		r.fail(errors.New(refusal))
	}
	// Terraform hands this plan's private state to the delete, and stores it if that
	// fails. The create is planned again without it.
	r.Private.Replacement = nil
	return nil
}

func (r *Request) planReplacement(ctx context.Context, replaced, config value.Value, cause string) error {
	r.id, r.changes = replaced.Fields["id"].Text, nil
	if err := r.PlanCreate(ctx, config); err != nil || r.client == nil {
		return err
	}
	r.stored = replaced
	r.PlanDestroy(replaced)
	root := r.pair(replaced, r.State)
	root.Walk(table.AsSpelled, func(at *table.Pair) {
		if at.Attr.Exists != nil && at.New.Configured {
			r.lookUp(ctx, at)
		}
	})

	var deleted []table.Part
	if r.resource.Deletes != nil {
		deleted = r.resource.Deletes(replaced)
	}
	if r.resource.PlanReplace != nil {
		more, err := r.resource.PlanReplace(ctx, r.call(root))
		r.answered(root, err)
		deleted = append(more, deleted...)
	}
	r.warnOfDeleted(cause, deleted)
	return nil
}

// lookUp checks that what an argument of the create names is there.
func (r *Request) lookUp(ctx context.Context, at *table.Pair) {
	names, path := at.New.Parts(), at.Attr.Path()
	if at.Attr.Shape == table.One {
		names = []value.Value{at.New}
	}
	for _, name := range names {
		presence, err := table.NotKnown, error(nil)
		switch {
		case name.IsKnown() && name.Text != "":
			presence, err = at.Attr.Exists(ctx, r.call(at), name.Text)
		case name.IsKnown() && at.Attr.Required:
			presence = table.Missing
		}
		switch {
		case err != nil:
			r.warn(path+" could not be checked", r.explain(err)+"\n\nIf what it names is missing, the resource is destroyed and cannot be created again.")
		case presence == table.Missing:
			r.failAt(at, fmt.Errorf("%s names something that the cloud does not have, so the replacement would destroy the resource "+
				"and then fail to create it. Correct the value; if this apply makes that object, refer to the resource that does", path))
		case presence == table.MayAppear:
			r.warn(path+" names something that does not exist", "Unless this apply makes it first, the resource is destroyed and cannot be created again.")
		}
	}
}

func (r *Request) warnOfDeleted(cause string, parts []table.Part) {
	if len(parts) == 0 {
		return
	}
	var kinds, names, advice []string
	once := func(list []string, text string) []string {
		if text == "" || slices.Contains(list, text) {
			return list
		}
		return append(list, text)
	}
	for _, part := range parts {
		kinds, names, advice = once(kinds, "the "+part.Kind), once(names, nameOf(part)), once(advice, part.Advice)
	}
	detail := fmt.Sprintf("%s The destroy deletes, with all data: %s. %s", cause, strings.Join(names, ", "), strings.Join(advice, " "))
	r.warn("the replacement deletes "+strings.Join(kinds, " and "), strings.TrimSpace(detail))
}

func nameOf(part table.Part) string { return strings.TrimSpace(part.Kind + " " + part.ID) }
