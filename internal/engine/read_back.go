package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
)

// salvageTime bounds the read that follows a failure, which may well fail too.
const salvageTime = 5 * time.Second

// readBack reads until the cloud shows every planned value that was sent. It
// returns the plan with its unknown values filled in, as Terraform demands; the
// next refresh brings whatever else has changed. The reads are laid over watched,
// and stored is what to save if none of them succeeds.
func (r *run) readBack(ctx context.Context, planned, stored, watched value, wasSent func(*place) bool) value {
	var refreshed value
	err := wait.AtMost(ctx, r.def.lag, "the cloud to show the new values", func(ctx context.Context) (string, error) {
		var err error
		refreshed, err = r.read(ctx, watched)
		if errors.Is(err, ErrGone) {
			return "it reports no such resource", nil
		}
		if err != nil {
			return "", err
		}
		// A block that could not be read comes back as it was watched, unknowns too.
		refreshed = fillUnknown(rootPlace(r.def.root, stored, refreshed))
		missing := diff(rootPlace(r.def.root, refreshed, planned)).where(func(differing *place) bool {
			addedByOthers := differing.attr.shared && !differing.hasNew()
			return !addedByOthers && wasSent(differing)
		})
		if len(missing) > 0 {
			return fmt.Sprintf("it accepted the request, but reports another value for %s", missing), nil
		}
		return wait.Done, nil
	})
	switch {
	case err == nil:
		return fillUnknown(rootPlace(r.def.root, refreshed, planned))
	case refreshed.state == known:
		r.fail(err)
		return refreshed
	}
	return r.salvage(ctx, stored, err)
}

// salvage reports the failure of a write, and returns the truest state there is:
// the cloud's if it answers, or else what is known to have been done.
func (r *run) salvage(ctx context.Context, stored value, failure error) value {
	r.fail(failure)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), salvageTime)
	defer cancel()
	if refreshed, err := r.read(ctx, stored); err == nil {
		return refreshed
	}
	return fillUnknown(rootPlace(r.def.root, value{}, stored))
}

// fillUnknown returns the new side of an object, with the old side's values in
// place of those that are unknown.
func fillUnknown(parent *place) value {
	return rewrite(parent, func(at *place) value {
		if at.new.isUnknown() {
			return at.old
		}
		return at.new
	})
}
