package orchestration

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/opc"
)

const deletesInstances = "deletes instances and their local disks"

// Persistence counts only in a suspended orchestration. So it is written before
// a suspension begins and after one ends: the other order would delete an
// instance that is meant to survive.
var (
	changePersistenceFirst = t.Step("changing persistence", sendPersistenceIfSuspending(true), "UpdateObject").
				DisruptsIf(deletesInstances, "it is turned off and `desired_state` is `suspend`", unprotectsAnInstance, "desired_state")
	changePersistenceLast = t.Step("changing persistence", sendPersistenceIfSuspending(false), "UpdateObject")

	changeState = t.Step("changing the desired state", updateOrchestration, "UpdateOrchestration").
			DisruptsIf(deletesInstances, "the new state does not keep them", endsAnInstance, "instance.persistent")
	// After changeState, which sends the description and the tags too, this has nothing left to write.
	describe = t.Step("changing the description and tags", updateOrchestration, "UpdateOrchestration")
)

var (
	desiredStatePath = t.Path("desired_state")
	descriptionPath  = t.Path("description")
	tagsPath         = t.Path("tags")
	persistentPath   = t.Path("instance.persistent")
)

func updateOrchestration(ctx context.Context, update *update) error {
	c, name := api{update.Client}, update.Client.Own.Qualify(update.Old.ID)
	err := c.modify(ctx, name, func(live *orchestration) (*put, error) {
		wanted := *live
		if update.Changed(desiredStatePath) {
			wanted.DesiredState = strings.ToLower(update.New.DesiredState)
		}
		if update.Changed(descriptionPath) {
			wanted.Description = update.New.Description
		}
		if update.Changed(tagsPath) {
			wanted.Tags = update.New.Tags
		}
		if wanted.DesiredState == live.DesiredState && wanted.Description == live.Description &&
			lists.SameSet(wanted.Tags, live.Tags) {
			return nil, nil
		}
		if live.Version != update.Old.Version {
			if err := checkOvertaken(update, live); err != nil {
				return nil, err
			}
		}
		wanted.ID, wanted.Status, wanted.Tags = "", "", append([]string{}, wanted.Tags...)
		return &put{orchestrationURL(name), wanted}, nil
	})
	if err != nil {
		return err
	}
	return c.waitForState(ctx, name)
}

// checkOvertaken is for an orchestration that was written since the update read it,
// by an earlier step or by someone else. It stops what the plan did not show.
func checkOvertaken(update *update, live *orchestration) error {
	old, m := update.Old, update.New
	overwrites := update.Changed(descriptionPath) && live.Description != old.Description && live.Description != m.Description ||
		update.Changed(tagsPath) && !lists.SameSet(live.Tags, old.Tags) && !lists.SameSet(live.Tags, m.Tags)
	deletes := slices.ContainsFunc(live.instanceObjects(), func(o *object) bool {
		planned, known := m.instance(update.Client.Own, o.Template.Name)
		return update.Changed(desiredStatePath) && !runs(m.DesiredState, o.Persistent) && (!known || runs(m.DesiredState, planned.Persistent))
	})
	if overwrites || deletes {
		return errors.New("someone else changed the orchestration during the update, which would now undo that or delete more than was planned. Plan again")
	}
	return nil
}

func sendPersistenceIfSuspending(suspending bool) func(context.Context, *update) error {
	return func(ctx context.Context, update *update) error {
		if strings.EqualFold(update.New.DesiredState, suspend) != suspending {
			return nil
		}
		for old, updated := range instancePairs(update.Old, update.New) {
			if old.Persistent == updated.Persistent {
				continue
			}
			if err := setPersistent(ctx, update, update.Client.Own.Qualify(updated.Name), updated.Persistent); err != nil {
				return err
			}
		}
		return nil
	}
}

func setPersistent(ctx context.Context, update *update, instance opc.QualifiedName, persistent bool) error {
	c, name := api{update.Client}, update.Client.Own.Qualify(update.Old.ID)
	err := c.modify(ctx, name, func(live *orchestration) (*put, error) {
		for _, o := range live.instanceObjects() {
			if o.Template.Name == instance && o.Persistent != persistent {
				o.setPersistent(persistent)
				return &put{objectURL(o.Name), o}, nil
			}
		}
		return nil, nil
	})
	if err != nil {
		return err
	}
	return c.waitForState(ctx, name, instance)
}

// instancePairs yields each instance of an update as it was and as it will be.
func instancePairs(stored, planned *model) iter.Seq2[instanceBlock, instanceBlock] {
	return func(yield func(old, updated instanceBlock) bool) {
		for _, updated := range planned.Instances {
			for _, old := range stored.Instances {
				if old.Name == updated.Name && !yield(old, updated) {
					return
				}
			}
		}
	}
}

func endsAnInstance(c change) bool {
	for old, updated := range instancePairs(c.Old, c.New) {
		if runs(c.Old.DesiredState, old.Persistent) && !runs(c.New.DesiredState, updated.Persistent) {
			return true
		}
	}
	return false
}

func unprotectsAnInstance(c change) bool {
	for old, updated := range instancePairs(c.Old, c.New) {
		if runs(c.Old.DesiredState, old.Persistent) && old.Persistent && !updated.Persistent {
			return strings.EqualFold(c.New.DesiredState, suspend)
		}
	}
	return false
}

// instanceComesOrGoes also holds for an instance that is missing, since any
// write makes the service try to launch it again.
func instanceComesOrGoes(plan *plan) bool {
	if plan.Unknown(desiredStatePath) || plan.Unknown(persistentPath) && strings.EqualFold(plan.New.DesiredState, suspend) {
		return true
	}
	old, updated := engine.Enclosing[instanceBlock](plan)
	willRun := runs(plan.New.DesiredState, updated.Persistent)
	return willRun != runs(plan.Old.DesiredState, old.Persistent) || willRun != (old.ID != "")
}
