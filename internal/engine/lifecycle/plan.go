package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/private"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// Plan builds the whole plan of a resource that exists, in State.
func (r *Request) Plan(ctx context.Context, state, config value.Value) error {
	r.State, r.config, r.during = state, markConfigured(r.resource.Root, config), table.InPlan
	r.Private.Replacement = &private.Replacement{}
	if err := r.connect(ctx, state); err != nil {
		return err
	}
	r.warnOfUnhonouredVariables()

	root := r.decide(ctx, r.draft(ctx, state))
	// With one change spared, another may be one that no update can make.
	for spared, found := r.spareRewritten(ctx, root); found; spared, found = r.spareRewritten(ctx, root) {
		root = r.decide(ctx, spared)
	}
	r.Private.Replacement.Refusals = r.flagsThatADeleteWouldMiss()
	r.warnOfHiddenChanges()
	r.warnOfOmitted(root)
	switch {
	case r.Failed():
	case len(r.Replacing) == 0:
		r.planUpdate(ctx, root)
	default:
		r.warnOfReplacement(ctx, state, config)
	}
	return nil
}

// decide finds the changes of a plan, and those of them that replace.
func (r *Request) decide(ctx context.Context, root *table.Pair) *table.Pair {
	r.State, r.changes = root.New, r.changesOf(root, root)
	r.Replacing = r.changes.Where(func(change *table.Pair) bool { return r.replaces(ctx, change) })
	return root
}

// PlanCreate needs no client, so that the settings may wait for other resources.
func (r *Request) PlanCreate(ctx context.Context, config value.Value) error {
	r.config, r.during = markConfigured(r.resource.Root, config), table.InPlan
	if err := r.connect(ctx, r.config); err != nil && !errors.Is(err, errSettingsUnknown) {
		return err
	}
	r.warnOfUnhonouredVariables()
	root := r.draft(ctx, value.Value{})
	if r.State = root.New; r.resource.PlanCreate != nil && r.client != nil {
		r.answered(root, r.resource.PlanCreate(ctx, r.call(root)))
	}
	return nil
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

// warnOfOmitted names the configured values that the refresh could not confirm.
func (r *Request) warnOfOmitted(root *table.Pair) {
	if len(r.Private.Omitted) == 0 {
		return
	}
	var omitted table.Changes
	root.Walk(table.AsSpelled, func(at *table.Pair) {
		if at.New.Configured && slices.Contains(r.Private.Omitted, at.Address()) {
			omitted = append(omitted, at)
		}
	})
	if len(omitted) > 0 {
		r.warn("the cloud does not report "+strings.Join(omitted.Paths(), ", "),
			"Its answer has no value there, which does not show that the resource has none. The stored value stays, and nothing is "+
				"planned for it. Check the resource in the cloud. If the value is really gone, apply with -replace to get it back.")
	}
}
