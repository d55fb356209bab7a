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
	if attr.Effect != table.Replaces && attr.ReplacesIf == nil {
		return false
	}
	if r.isFirstValueAfterImport(change.Whole()) {
		r.warn(attr.Path()+" is recorded, not sent",
			"The cloud does not report this argument, so the import could not fill it in. "+
				"The configured value goes into the state, and the resource stays as it is. "+
				"To send the value, apply with -replace. From the next apply on, a change to it replaces the resource.")
		return false
	}
	if attr.Effect == table.Replaces {
		return true
	}

	undecided := slices.ContainsFunc(attr.ReplacesIf.Inputs, func(name string) bool {
		return change.AnyNew(attr.Resolve(name), func(v value.Value) bool { return v.State == value.UnknownInput })
	})
	switch {
	case !undecided:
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

func (r *Request) isFirstValueAfterImport(at *table.Pair) bool {
	unset := at.Old.IsZero() || at.Old.Identical(at.Attr.Default)
	return r.Private.Imported && at.Attr.NeverReturned && unset
}
