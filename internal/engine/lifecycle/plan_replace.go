package lifecycle

import (
	"context"
	"fmt"
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// replaces decides whether a change forces a replacement.
func (r *Request) replaces(ctx context.Context, change *table.Pair) bool {
	attr := change.Attr
	switch {
	case attr.ReplacesIf == nil:
		return attr.Effect == table.Replaces
	case !awaitsCondition(change):
		holds, err := attr.ReplacesIf.Holds(ctx, r.call(change))
		return r.answered(change, err) && holds
	case attr.UpdatesWhileUnknown:
		r.warn(attr.Path()+" is not known yet", fmt.Sprintf(
			"The plan assumes an update. The resource must be replaced instead if %s. "+
				"The apply then stops before it changes this resource, with an error about an inconsistent final plan; "+
				"plan again to see the replacement.", attr.ReplacesIf.When))
		return false
	}
	return true
}

func awaitsCondition(change *table.Pair) bool {
	return change.Attr.ReplacesIf != nil && slices.ContainsFunc(change.Attr.ReplacesIf.Inputs, func(name string) bool {
		return change.AnyNew(change.Attr.Resolve(name), func(v value.Value) bool { return v.State == value.UnknownInput })
	})
}

// isCertain reports whether a change stands, whatever the unknown values prove to be.
func isCertain(change *table.Pair) bool {
	if !change.IsObject {
		return !change.New.AwaitsInput() && !awaitsCondition(change)
	}
	blocks := change.Whole()
	return blocks.Old.IsZero() || len(blocks.Old.Items) != len(blocks.New.Items) || !slices.ContainsFunc(blocks.New.Items, blocks.Attr.AwaitsKey)
}

// flagsThatADeleteWouldMiss words the refusal of each such change, should the
// plan also replace.
func (r *Request) flagsThatADeleteWouldMiss() (refusals []string) {
	for _, change := range r.changes {
		if change.Attr.DeleteLoses == nil {
			continue
		}
		if lost := change.Attr.DeleteLoses(r.call(change)); lost != "" {
			refusals = append(refusals, fmt.Sprintf("this plan changes %s and also replaces the resource, which would still delete %s: "+
				"a delete obeys the value in the state. Apply that argument by itself first, then the rest", change.Attr.Path(), lost))
		}
	}
	return refusals
}

// warnOfReplacement shows the warnings of the plan that Terraform will ask for
// next, since it drops them there. The errors are left to that plan: this one's
// configuration has been through ignore_changes, and the create's will not be.
func (r *Request) warnOfReplacement(ctx context.Context, state, config value.Value) {
	successor, cause := r.aside(), fmt.Sprintf("Changing %s replaces the resource.", r.Replacing)
	if !slices.ContainsFunc(r.Replacing, isCertain) {
		cause = fmt.Sprintf("The resource is replaced for %s, which may be unchanged.", r.Replacing)
		r.warnOfUnknownCause()
	}
	successor.Do(func() error { return successor.planReplacement(ctx, state, config, cause) })
	for _, diagnostic := range successor.Diagnostics() {
		if !diagnostic.IsError {
			r.report(diagnostic)
		}
	}
}

func (r *Request) warnOfUnknownCause() {
	text := fmt.Sprintf("The only cause of this replacement is %s, which is not known yet and may prove unchanged. "+
		"Terraform replaces the resource even then. To find out first, apply what the value depends on with -target, and plan again", r.Replacing)
	r.disrupts("it is replaced for a value that is not known yet", text)
}
