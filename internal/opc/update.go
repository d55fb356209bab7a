package opc

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

const deletesInstances = "deletes instances and their local disks"

// Persistence counts only in a suspended orchestration. So it is written before
// a suspension begins and after one ends: the other order would delete an
// instance that is meant to survive.
var (
	persistBeforeSuspend = t.Step("changing persistence", persistIfSuspending(true)).Calls("UpdateObject").
				DisruptsIf(deletesInstances, "it is turned off and `desired_state` is `suspend`", unprotectsAnInstance)
	persistAfterwards = t.Step("changing persistence", persistIfSuspending(false)).Calls("UpdateObject")

	changeState = t.Step("changing the desired state", updateOrchestration).Calls("UpdateOrchestration").
			DisruptsIf(deletesInstances, "the new state does not keep them", endsAnInstance)
	// After changeState, which sends the description and the tags too, this has nothing left to write.
	describe = t.Step("changing the description and tags", updateOrchestration).Calls("UpdateOrchestration")
)

func updateOrchestration(ctx context.Context, op *op) error {
	c, name := op.Client, op.Client.own.qualify(op.Old.ID)
	err := c.amend(ctx, name, func(live *orchestration) (*put, error) {
		wanted := *live
		if op.Changed("desired_state") {
			wanted.DesiredState = strings.ToLower(op.New.DesiredState)
		}
		if op.Changed("description") {
			wanted.Description = op.New.Description
		}
		if op.Changed("tags") {
			wanted.Tags = op.New.Tags
		}
		if wanted.DesiredState == live.DesiredState && wanted.Description == live.Description &&
			slices.Equal(slices.Sorted(slices.Values(wanted.Tags)), slices.Sorted(slices.Values(live.Tags))) {
			return nil, nil
		}
		if err := checkSurvivors(op, live); err != nil {
			return nil, err
		}
		wanted.Status, wanted.Tags = "", append([]string{}, wanted.Tags...)
		return &put{orchestrationURL(name), wanted}, nil
	})
	if err != nil {
		return err
	}
	return c.settle(ctx, name)
}

// checkSurvivors stops a suspension that would delete an instance which the plan
// keeps. Upstream stored persistence that it never sent, and a plan need not refresh.
func checkSurvivors(op *op, live *orchestration) error {
	if !op.Changed("desired_state") || !strings.EqualFold(op.New.DesiredState, suspend) {
		return nil
	}
	for _, o := range live.instanceObjects() {
		if !o.Persistent && slices.ContainsFunc(op.New.Instances, func(planned instanceBlock) bool {
			return planned.Persistent && op.Client.own.qualify(planned.Name) == o.Template.Name
		}) {
			return fmt.Errorf("instance %s is not persistent, although the state said so, and would be deleted; plan again", o.Template.Name)
		}
	}
	return nil
}

func persistIfSuspending(suspending bool) func(context.Context, *op) error {
	return func(ctx context.Context, op *op) error {
		if strings.EqualFold(op.New.DesiredState, suspend) != suspending {
			return nil
		}
		for old, updated := range instancePairs(op) {
			if old.Persistent == updated.Persistent {
				continue
			}
			if err := setPersistent(ctx, op, op.Client.own.qualify(updated.Name), updated.Persistent); err != nil {
				return err
			}
		}
		return nil
	}
}

func setPersistent(ctx context.Context, op *op, instance qualifiedName, persistent bool) error {
	c, name := op.Client, op.Client.own.qualify(op.Old.ID)
	err := c.amend(ctx, name, func(live *orchestration) (*put, error) {
		for _, o := range live.instanceObjects() {
			if o.Template.Name == instance && o.Persistent != persistent {
				o.Persistent = persistent
				return &put{objectURL(o.Name), o}, nil
			}
		}
		return nil, nil
	})
	if err != nil {
		return err
	}
	return c.settle(ctx, name, instance)
}

// instancePairs yields each instance of an update as it was and as it will be.
func instancePairs(op *op) iter.Seq2[instanceBlock, instanceBlock] {
	return func(yield func(old, updated instanceBlock) bool) {
		for _, updated := range op.New.Instances {
			for _, old := range op.Old.Instances {
				if old.Name == updated.Name && !yield(old, updated) {
					return
				}
			}
		}
	}
}

func endsAnInstance(_ context.Context, op *op) (bool, error) {
	for old, updated := range instancePairs(op) {
		if runs(op.Old.DesiredState, old.Persistent) && !runs(op.New.DesiredState, updated.Persistent) {
			return true, nil
		}
	}
	return false, nil
}

func unprotectsAnInstance(_ context.Context, op *op) (bool, error) {
	for old, updated := range instancePairs(op) {
		if runs(op.Old.DesiredState, old.Persistent) && old.Persistent && !updated.Persistent {
			return strings.EqualFold(op.New.DesiredState, suspend), nil
		}
	}
	return false, nil
}

// instanceComesOrGoes also holds for an instance that is missing, since any
// write makes the service try to launch it again.
func instanceComesOrGoes(_ context.Context, op *op) (bool, error) {
	if op.Unknown("desired_state") || op.Unknown("persistent") && strings.EqualFold(op.New.DesiredState, suspend) {
		return true, nil
	}
	old, updated := engine.Enclosing[instanceBlock](op)
	willRun := runs(op.New.DesiredState, updated.Persistent)
	return willRun != runs(op.Old.DesiredState, old.Persistent) || willRun != (old.ID != ""), nil
}
