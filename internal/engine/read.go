package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

func (r *run) refreshWithNotes(ctx context.Context, state value, private privateState) value {
	if r.loadNotes(ctx, private); !r.failed() {
		state = r.refresh(ctx, state)
		r.saveNotes(ctx, private)
	}
	return state
}

// refresh returns the resource's state as the cloud has it now, or null if it
// is gone.
func (r *run) refresh(ctx context.Context, state value) value {
	if err := r.connect(ctx, state); err != nil {
		r.fail(err)
		return state
	}
	ctx, cancel := r.bounded(ctx)
	defer cancel()

	r.reading = forRefresh
	refreshed, err := r.read(ctx, state)
	switch {
	case errors.Is(err, ErrGone):
		return value{}
	case err != nil:
		r.fail(err)
		return state
	}
	r.notes.Unread = map[string]string{}
	for attr, cause := range r.unread {
		r.notes.Unread[attr.path()] = explain(cause)
	}
	return refreshed
}

// adopt returns the state of the resource that an import names.
func (r *run) adopt(ctx context.Context, named value) value {
	r.reading, r.notes.Imported = forImport, true
	var live value
	err := r.connect(ctx, named)
	if err == nil {
		live, err = r.readLive(ctx, named)
	}
	if errors.Is(err, ErrGone) {
		err = fmt.Errorf("%w. Check the id, and the account and region that the provider is set up for", err)
	}
	if err != nil {
		r.fail(err)
		return value{}
	}
	return r.def.root.blockAsReported(live)
}

func (r *run) readLive(ctx context.Context, stored value) (value, error) {
	r.unread = map[*attribute]error{}
	return r.def.read(ctx, r, r.show(stored, value{}))
}

// read asks the cloud, and lays its answer over the stored state.
func (r *run) read(ctx context.Context, stored value) (value, error) {
	live, err := r.readLive(ctx, stored)
	if err != nil {
		return value{}, err
	}
	return r.reconcileFields(ctx, r.show(live, stored)), nil
}

// reconcileFields walks the cloud's answer as the old side and the stored state
// as the new, which is the side that holds the user's spelling.
func (r *run) reconcileFields(ctx context.Context, parent *place) value {
	return parent.mapFields(func(at *place) value {
		attr, live, stored := at.attr, at.old, at.new
		switch {
		case stored.isUnknown():
			return attr.asReported(live)
		case !attr.isRead(), r.unread[attr] != nil:
			return stored
		case attr.kind == object:
			return r.reconcileBlocks(ctx, at)
		case attr.trackedOnly:
			stored.items = slices.DeleteFunc(slices.Clone(stored.items), func(item value) bool {
				return !slices.ContainsFunc(live.items, item.identical)
			})
			return stored
		case r.inMeaning(ctx)(at):
			return stored
		}
		return attr.asReported(live)
	})
}

func (r *run) reconcileBlocks(ctx context.Context, at *place) value {
	if at.old.isZero() && at.new.isZero() {
		return at.new
	}
	var blocks []value
	for _, block := range at.blocks(r.inMeaning(ctx)) {
		switch {
		case block.hasOld() && block.hasNew():
			blocks = append(blocks, r.reconcileFields(ctx, block))
		case block.hasOld() && !at.attr.trackedOnly:
			blocks = append(blocks, at.attr.blockAsReported(block.old))
		}
	}
	return itemsValue(blocks)
}

// asReported returns a value from the cloud as state holds it where there is no
// stored spelling to keep: an Optional argument that is empty is unset.
func (a *attribute) asReported(live value) value {
	switch {
	case a.kind == object:
		blocks := make([]value, len(live.items))
		for i, block := range live.items {
			blocks[i] = a.blockAsReported(block)
		}
		return itemsValue(blocks)
	case !live.isZero() || a.tellsNullFromZero():
		return a.orDefault(live)
	case !a.isRead() && !a.required:
		return a.fallback
	case a.optional && !a.computed && a.fallback.state == null:
		return value{}
	}
	return a.orDefault(live)
}

func (a *attribute) blockAsReported(live value) value {
	return rootPlace(a, live, value{}).mapFields(func(at *place) value { return at.attr.asReported(at.old) })
}
