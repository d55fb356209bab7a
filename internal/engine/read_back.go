package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/wait"
)

// salvageTime bounds the read that follows a failure, which may well fail too.
const salvageTime = 5 * time.Second

// readBack reads until the cloud shows every planned value that was sent. It
// returns the plan with its unknown values filled in, as Terraform demands; the
// next refresh brings whatever else has changed.
func (r *run) readBack(ctx context.Context, planned, stored value, wasSent func(*place) bool) value {
	var refreshed value
	err := wait.AtMost(ctx, r.def.lag, "the cloud to show the new values", func(ctx context.Context) (string, error) {
		var err error
		refreshed, err = r.read(ctx, stored)
		if errors.Is(err, ErrGone) {
			return "it reports no such resource", nil
		}
		if err != nil {
			return "", err
		}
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

// progress returns the state that an update has reached, with some steps left
// undone. It is what a read is laid over, so it decides the values that are
// never returned and the items that are tracked.
func progress(parent *place, undone []task) value {
	return parent.mapFields(func(at *place) value {
		pending := slices.ContainsFunc(undone, func(t task) bool { return slices.Contains(at.attr.steps, t.step) })
		switch {
		case at.new.isUnknown() && parent.hasOld():
			return at.old
		case at.new.isUnknown():
			return at.new
		case at.attr.kind == object:
			return progressOfBlocks(at, undone, pending)
		case at.attr.trackedOnly:
			return withItemsOf(at.new, at.old)
		case pending:
			return at.old
		}
		return at.new
	})
}

// progressOfBlocks keeps both the added and the removed blocks where only
// tracked ones are read: the read then shows which of them exist.
func progressOfBlocks(at *place, undone []task, pending bool) value {
	var blocks []value
	for _, block := range at.blocks(asSpelled) {
		switch {
		case block.hasNew() && (block.hasOld() || at.attr.byFields):
			blocks = append(blocks, progress(block, undone))
		case block.hasNew() && (at.attr.trackedOnly || !pending):
			blocks = append(blocks, block.new)
		case !block.hasNew() && (at.attr.trackedOnly || pending):
			blocks = append(blocks, block.old)
		}
	}
	return itemsValue(blocks)
}

func withItemsOf(v, other value) value {
	for _, item := range other.items {
		if !slices.ContainsFunc(v.items, item.identical) {
			v = itemsValue(append(slices.Clip(v.items), item))
		}
	}
	return v
}
