package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// A failed create is tainted, and the next apply destroys it. So once the resource
// is ready, nothing that a read finds fails the create, but weakened protection.

const (
	// surprisePatience is how long a value may differ before that is taken for the
	// cloud's doing. Being wrong about it costs a needless write or a warning.
	surprisePatience = 3 * time.Second
	// correctionPatience bounds each wait of a correction, which the cloud may ignore.
	correctionPatience = 2 * time.Minute
)

// checkCreated reads the new resource back, corrects what it can, and warns of the rest.
func (r *Request) checkCreated(ctx context.Context, planned value.Value) error {
	expected, full := r.expectedAfterCreate(planned), r.resource.ConsistencyTimeout
	// What is unset may come back as the cloud's own choice.
	matters := func(at *table.Pair) bool { return at.HasNew() || r.isWeakened(at) }

	found, err := r.readUntil(ctx, min(full, surprisePatience), planned, expected, matters)
	if found.state.IsNull() && errors.Is(err, wait.ErrLimit) {
		found, err = r.readUntil(ctx, full, planned, expected, func(*table.Pair) bool { return false })
	}
	// A later read that fails takes nothing away from an earlier one.
	readAgain := func(patience time.Duration, matters func(*table.Pair) bool) {
		if later, _ := r.readUntil(ctx, patience, planned, expected, matters); later.state.IsKnown() {
			found = later
		}
	}
	var refusal error
	if mendable := found.differing.Where(matters).Where(func(at *table.Pair) bool { return r.isMendable(ctx, at) }); len(mendable) > 0 {
		refusal = r.correct(ctx, found, mendable)
		readAgain(min(full, 3*surprisePatience), func(at *table.Pair) bool { return refusal == nil && mendable.Has(at.Attr) })
	}
	if slices.ContainsFunc(found.differing, r.isWeakened) {
		readAgain(full, r.isWeakened)
	}

	if found.state.IsNull() {
		r.acceptUnread(err)
		return nil
	}
	r.recordRewritten(found.differing)
	r.Private.Unverified = found.untold()
	if weakened := found.differing.Where(r.isWeakened); len(weakened) > 0 {
		r.State = found.state
		return errors.Join(fmt.Errorf("the cloud made the resource, but with less protection than %s asks for. Find out what overrides "+
			"that, such as a policy, a template or the image. The next apply replaces the resource", weakened), refusal)
	}
	r.State = r.pair(found.state, planned).FillUnknown()
	r.warnOfSurprises(found.differing.Where(matters), found.omitted, refusal)
	return nil
}

// expectedAfterCreate keeps a read from taking the zero of an unknown for a value.
func (r *Request) expectedAfterCreate(planned value.Value) value.Value {
	return r.pair(planned, r.State).Rewrite(func(at *table.Pair) value.Value {
		compared := at.Attr.SameIf != nil || at.Attr.SameAfterLookup != nil
		if compared && at.Old.IsUnknown() && at.New.IsZero() {
			return at.Old
		}
		return at.New
	})
}

func (r *Request) isWeakened(at *table.Pair) bool {
	return at.Attr.Weakened != nil && !at.IsObject && at.Parent.HasOld() && at.Attr.Weakened(r.call(at))
}

// isMendable reports whether an update would make the change with no cost, and
// with no call that a create must do without.
func (r *Request) isMendable(ctx context.Context, at *table.Pair) bool {
	trial := r.aside()
	trial.changes = table.Changes{at}
	if at.Attr.Effect != table.Updates || trial.replaces(ctx, at) || trial.isRefused(ctx, at) {
		return false
	}
	return !slices.ContainsFunc(trial.schedule(at.Root()), func(t task) bool {
		return len(t.due) > 0 || slices.ContainsFunc(t.Calls, func(call string) bool { return slices.Contains(r.resource.CallsNotInCreate, call) })
	})
}

// correct runs the steps of an update from what the cloud has to the mendable values.
func (r *Request) correct(ctx context.Context, found readBack, mendable table.Changes) error {
	filled := r.pair(found.state, found.wanted).FillUnknown()
	root := r.pair(found.state, r.pair(found.state, filled).Rewrite(func(at *table.Pair) value.Value {
		if found.differing.Has(at.Attr) && !mendable.Has(at.Attr) {
			return at.Old
		}
		return at.New
	}))
	r.changes = root.Diff().Where(func(at *table.Pair) bool { return mendable.Has(at.Attr) })
	defer func() { r.changes = nil }()
	work := r.schedule(root)
	if slices.ContainsFunc(work, func(t task) bool { return len(t.due) > 0 }) {
		return nil // Together the changes have a cost that none has alone.
	}
	// One step that is refused is no reason to leave out another.
	var refusals []error
	for i := range work {
		_, err := r.runSteps(wait.WithPatience(ctx, correctionPatience), work[i:i+1], root)
		refusals = append(refusals, err)
	}
	return errors.Join(refusals...)
}

// acceptUnread keeps the plan's values, for the next refresh to verify.
func (r *Request) acceptUnread(cause error) {
	r.resource.Root.Each(func(attr *table.Attribute) {
		if attr.CanReplace() {
			r.Private.Unverified = append(r.Private.Unverified, attr.Path())
		}
	})
	r.warn("it was created, but could not be read back", r.explain(cause)+
		"\n\nNo argument is confirmed, those that guard data or access included, and some computed values are empty until the next refresh.")
}

func (r *Request) warnOfSurprises(differing, omitted table.Changes, refusal error) {
	if len(differing) > 0 {
		detail := "The resource was created, but the cloud reports another value there than was sent. The next plan shows an update " +
			"where one can mend that, and otherwise a warning. It does not replace the resource for it."
		if refusal != nil {
			detail += "\n\nA correction failed: " + r.explain(refusal)
		}
		r.warn("the cloud did not keep "+differing.String(), detail)
	}
	written := r.pair(value.Value{}, markConfigured(r.resource.Root, r.config))
	if omitted = omitted.Where(func(at *table.Pair) bool { return written.IsConfigured(at.Attr) }); len(omitted) > 0 {
		r.warn("the cloud does not report "+strings.Join(omitted.Paths(), ", "),
			"The resource was created, but the cloud's answer has no value there. Check in the cloud whether it took effect.")
	}
}
