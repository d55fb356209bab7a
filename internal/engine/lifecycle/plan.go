package lifecycle

import (
	"context"
	"errors"
	"fmt"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// Plan builds the whole plan, in State, from the configuration and the state,
// which is null for a create.
func (r *Request) Plan(ctx context.Context, state, config value.Value) error {
	r.State, r.during = state, table.InPlan
	config = markConfigured(r.resource.Root, config)
	if state.IsNull() {
		return r.planCreate(ctx, config)
	}
	if err := r.connect(ctx, state); err != nil {
		return err
	}

	root := r.draft(ctx, state, config)
	r.State, r.changes = root.New, root.Diff()
	r.refuseUnread(root)
	r.Replacing = r.changes.Where(func(change *table.Pair) bool { return r.replaces(ctx, change) })
	r.warnOfHiddenChanges()
	switch {
	case r.Failed():
		return nil
	case len(r.Replacing) == 0:
		return r.planUpdate(ctx, root)
	case r.resource.PlanReplace != nil:
		return r.resource.PlanReplace(ctx, r.call(root), r.Replacing.Paths())
	}
	return nil
}

// planCreate needs no client, so that the settings may wait for other resources.
func (r *Request) planCreate(ctx context.Context, config value.Value) error {
	if err := r.connect(ctx, config); err != nil && !errors.Is(err, errSettingsUnknown) {
		return err
	}
	root := r.draft(ctx, value.Value{}, config)
	if r.State = root.New; r.resource.PlanCreate == nil || r.client == nil {
		return nil
	}
	return r.resource.PlanCreate(ctx, r.call(root))
}

// refuseUnread fails the plan of an argument that the refresh could not read.
func (r *Request) refuseUnread(root *table.Pair) {
	root.Attr.Each(func(attr *table.Attribute) {
		if reason, unread := r.Private.Unread[attr.Path()]; unread && root.IsConfigured(attr) {
			r.fail(fmt.Errorf("%s is configured, but it cannot be read, so the plan could be wrong: %s", attr.Path(), reason))
		}
	})
}

func (r *Request) warnOfHiddenChanges() {
	hidden := r.changes.Where(func(change *table.Pair) bool { return change.Attr.HiddenUpstream })
	if len(hidden) == 0 || r.Private.Applied || r.Private.Imported {
		return
	}
	r.warn("the upstream provider may have hidden this change", fmt.Sprintf(
		"The configuration and the cloud differ in %s. The upstream provider did not show such a difference, "+
			"or did not apply it, so it may be old. This plan will carry it out. To leave the resource as it is, "+
			"make the configuration match the cloud, or add the argument to ignore_changes in the lifecycle block.", hidden))
}
