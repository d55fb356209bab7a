package lifecycle

import (
	"context"
	"maps"
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// draft pairs the state with the values that the configuration asks for, in the
// stored spelling of each that means the same.
func (r *Request) draft(ctx context.Context, state, config value.Value) *table.Pair {
	planned := r.planFields(ctx, r.pair(state, config))
	return r.pair(state, r.pair(state, planned).Rewrite(r.derive))
}

func (r *Request) planFields(ctx context.Context, parent *table.Pair) value.Value {
	planned := parent.MapFields(func(at *table.Pair) value.Value {
		var v value.Value
		switch {
		case !at.Attr.IsArgument():
			v = cloudsValue(at)
		case at.Attr.IsBlock():
			v = r.planBlocks(ctx, at)
		default:
			v = r.planArgument(ctx, at)
		}
		v.Configured = at.New.Configured
		return v
	})
	planned.Configured = true
	return planned
}

// cloudsValue plans a value that the cloud chooses.
func cloudsValue(at *table.Pair) value.Value {
	if at.Parent.HasOld() || !at.Attr.IsRead() {
		return at.Old
	}
	return value.Value{State: value.UnknownOutput}
}

func (r *Request) planArgument(ctx context.Context, at *table.Pair) value.Value {
	wanted := at.Attr.OrDefault(at.New)
	if at.Attr.LeftToCloud(wanted) {
		if !r.wasRemoved(at) {
			return cloudsValue(at)
		}
		wanted = at.Attr.Zero()
	}
	if at.Parent.HasOld() && r.isUnchanged(ctx, at.WithNew(wanted)) {
		return at.Old
	}
	return r.withKeptEntries(at.WithNew(wanted))
}

// wasRemoved tells an Optional, Computed argument that the user has removed from
// one that was never set.
func (r *Request) wasRemoved(at *table.Pair) bool {
	return at.Attr.Cleared == table.ByEmptyValueOrRemoval && at.Parent.HasOld() && r.Private.WasConfigured(at.Address())
}

func (r *Request) withKeptEntries(at *table.Pair) value.Value {
	if at.Attr.KeepsEntry == nil || !at.New.IsKnown() {
		return at.New
	}
	entries := map[string]value.Value{}
	maps.Copy(entries, at.New.Fields)
	configured := slices.Collect(maps.Keys(at.New.Entries()))
	for key, entry := range at.Old.Fields {
		if !slices.Contains(configured, key) && at.Attr.KeepsEntry(r.client, key, configured) {
			entries[key] = entry
		}
	}
	return value.OfFields(entries)
}

func (r *Request) planBlocks(ctx context.Context, at *table.Pair) value.Value {
	sharing := at.Attr.Shared && at.Parent.HasOld()
	switch {
	case at.New.IsUnknown():
		return at.New
	case at.Attr.Computed && at.New.IsZero() && !sharing && !r.wasRemoved(at):
		return cloudsValue(at)
	}

	var planned []value.Value
	inStoredOrder := make([]value.Value, len(at.Old.Items))
	for _, block := range at.Blocks(r.inMeaning(ctx)) {
		v := block.Old
		if block.HasNew() {
			v = r.planFields(ctx, block)
		} else if !sharing || r.Private.WasConfigured(block.Address()) {
			continue
		}
		planned = append(planned, v)
		if block.HasOld() {
			inStoredOrder[block.OldIndex] = v
		}
	}
	// A new order alone is no change. Beside a change the configuration's order
	// wins, because Terraform applies its sensitive marks by position.
	if len(planned) == len(inStoredOrder) && slices.EqualFunc(inStoredOrder, at.Old.Items, value.Value.Identical) {
		return value.OfItems(inStoredOrder)
	}
	return value.OfItems(planned)
}

func (r *Request) derive(at *table.Pair) value.Value {
	derivation := at.Attr.Derived
	switch {
	case derivation == nil, at.New.AwaitsInput(), r.client == nil && at.New.Configured:
		return at.New
	case r.client == nil, at.AwaitsInput(derivation.Inputs):
		return value.Value{State: value.UnknownInput}
	}
	derived := at.Attr.Encode(derivation.Compute(r.call(at)))
	if at.Parent.HasOld() && table.ByValue(at.WithNew(derived)) {
		derived = at.Old
	}
	derived.Configured = at.New.Configured
	return derived
}
