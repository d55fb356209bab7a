package engine

import (
	"context"
	"errors"
	"slices"
)

// plan builds the whole plan from the configuration and the state, which is
// null for a create. It leaves the changes that replace in r.replacing.
func (r *run) plan(ctx context.Context, state, config value) value {
	config = markConfigured(r.def.root, config)
	creates := state.state == null
	described := state
	if creates {
		described = config
	}
	if err := r.connect(ctx, described); err != nil && (!creates || !errors.Is(err, errSettingsUnknown)) {
		r.fail(err)
		return state
	}

	planned := r.planFields(ctx, r.show(state, config))
	planned = rewrite(r.show(state, planned), r.derive)
	root := r.show(state, planned)
	if !creates {
		r.changes = diff(root)
		r.refuseUnread(root)
		r.replacing = r.changes.where(func(change *place) bool { return r.replaces(ctx, change) })
		r.warnOfHiddenChanges()
	}
	if r.def.plan != nil && r.client != nil && !r.failed() {
		if err := r.def.plan(ctx, r, root); err != nil {
			r.fail(err)
		}
	}
	if len(r.changes) == 0 || len(r.replacing) > 0 || r.failed() {
		return planned
	}
	return r.planUpdate(ctx, root)
}

func (r *run) planFields(ctx context.Context, parent *place) value {
	planned := parent.mapFields(func(at *place) value {
		var v value
		switch {
		case !at.attr.isArgument():
			v = cloudsValue(at)
		case at.attr.isBlock():
			v = r.planBlocks(ctx, at)
		default:
			v = r.planArgument(ctx, at)
		}
		v.configured = at.new.configured
		return v
	})
	planned.configured = true
	return planned
}

// cloudsValue plans a value that the cloud chooses.
func cloudsValue(at *place) value {
	if at.parent.hasOld() || !at.attr.isRead() {
		return at.old
	}
	return value{state: unknownOutput}
}

func (r *run) planArgument(ctx context.Context, at *place) value {
	wanted := at.attr.orDefault(at.new)
	if at.attr.leftToCloud(wanted) {
		if !r.wasRemoved(at) {
			return cloudsValue(at)
		}
		wanted = at.attr.zero()
	}
	if at.parent.hasOld() && r.inMeaning(ctx)(at.withNew(wanted)) {
		return at.old
	}
	return r.withKeptEntries(at.withNew(wanted))
}

// wasRemoved tells an Optional, Computed argument that the user has removed from
// one that was never set.
func (r *run) wasRemoved(at *place) bool {
	return at.attr.clearedOnRemoval && at.parent.hasOld() && r.notes.wasConfigured(at.address())
}

func (r *run) planBlocks(ctx context.Context, at *place) value {
	sharing := at.attr.shared && at.parent.hasOld()
	switch {
	case at.new.isUnknown():
		return at.new
	case at.attr.computed && at.new.isZero() && !sharing && !r.wasRemoved(at):
		return cloudsValue(at)
	}

	var planned []value
	inStoredOrder := make([]value, len(at.old.items))
	for _, block := range at.blocks(r.inMeaning(ctx)) {
		v := block.old
		if block.hasNew() {
			v = r.planFields(ctx, block)
		} else if !sharing || r.notes.wasConfigured(block.address()) {
			continue
		}
		planned = append(planned, v)
		if block.hasOld() {
			inStoredOrder[block.oldIndex] = v
		}
	}
	// A new order alone is no change. Beside a change the configuration's order
	// wins, because Terraform applies its sensitive marks by position.
	if len(planned) == len(inStoredOrder) && slices.EqualFunc(inStoredOrder, at.old.items, value.identical) {
		return itemsValue(inStoredOrder)
	}
	return itemsValue(planned)
}

// rewrite returns the new side of an object with edit applied to each of its
// attributes, and then to those of the blocks that edit left in place.
func rewrite(parent *place, edit func(*place) value) value {
	edited := parent.mapFields(func(at *place) value {
		v := edit(at)
		if at.attr.kind != object || v.state != known {
			return v
		}
		blocks := at.withNew(v).blocks(asSpelled)[:len(v.items)]
		v.items = make([]value, len(blocks))
		for i, block := range blocks {
			v.items[i] = rewrite(block, edit)
		}
		return v
	})
	edited.configured = parent.new.configured
	return edited
}

func (r *run) derive(at *place) value {
	derivation := at.attr.derived
	switch {
	case derivation == nil, at.new.contains(unknownInput), r.client == nil && at.new.configured:
		return at.new
	case r.client == nil, at.anyUnknown(derivation.inputs):
		return value{state: unknownInput}
	}
	derived := at.attr.encode(derivation.compute(r, at))
	if at.parent.hasOld() && r.sameByValue(at.withNew(derived)) {
		derived = at.old
	}
	derived.configured = at.new.configured
	return derived
}
