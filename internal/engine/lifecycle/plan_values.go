package lifecycle

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// draft pairs the state with the values that the configuration asks for, in the
// stored spelling of each that means the same.
func (r *Request) draft(ctx context.Context, state value.Value) *table.Pair {
	planned := r.planFields(ctx, r.pair(state, r.config))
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
		if v.Configured = at.New.Configured; at.Attr.WarnsOnRemoval && !v.Configured && !at.Old.IsZero() && r.Private.WasConfigured(at.Address()) {
			r.warn(at.Attr.Path()+" was removed, but stays", "The cloud cannot take it off a resource that exists. "+
				"It goes at the next replacement; to have that now, apply with -replace.")
		}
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
	at = at.WithNew(wanted)
	switch {
	case !at.Parent.HasOld():
		return wanted
	case !table.ByValue(at) && at.AwaitsInput(at.Attr.SameInputs):
		return unknownInput
	}
	if at = at.WithNew(r.withKeptItems(at)); r.isUnchanged(ctx, at) {
		return r.inConfiguredOrder(ctx, at)
	}
	return at.New
}

// inConfiguredOrder returns the stored value, but with the elements of a list where
// the configuration has them: Terraform applies its sensitive marks by position.
func (r *Request) inConfiguredOrder(ctx context.Context, at *table.Pair) value.Value {
	if !at.Attr.AnyOrder || len(at.Old.Items) < 2 || len(at.Old.Items) != len(at.New.Items) {
		return at.Old
	}
	alone := func(item value.Value) value.Value { return value.OfItems([]value.Value{item}) }
	var ordered []value.Value
	stored := slices.Clone(at.Old.Items)
	for _, wanted := range at.New.Items {
		i := slices.IndexFunc(stored, func(item value.Value) bool { return r.inMeaning(ctx)(at.With(alone(item), alone(wanted))) })
		if i < 0 {
			return at.Old
		}
		ordered = append(ordered, stored[i])
		stored = slices.Delete(stored, i, i+1)
	}
	return value.OfItems(ordered)
}

// wasRemoved tells an Optional, Computed argument that the user has removed from
// one that was never set.
func (r *Request) wasRemoved(at *table.Pair) bool {
	return at.Attr.Cleared == table.ByEmptyValueOrRemoval && at.Parent.HasOld() && r.Private.WasConfigured(at.Address())
}

// withKeptItems adds the stored items that the configuration lacks and does not own.
func (r *Request) withKeptItems(at *table.Pair) value.Value {
	if at.New.IsUnknown() {
		return at.New
	}
	var kept []string
	if keeps := at.Attr.KeepsEntry; keeps != nil {
		configured := itemsOf(at.New)
		kept = slices.DeleteFunc(itemsOf(at.Old), func(key string) bool { return slices.Contains(configured, key) || !keeps(r.client, key, configured) })
	}
	stored := values.Without(itemsOf(at.Old), kept)
	foreign := slices.DeleteFunc(r.foreignItems(at), func(item string) bool { return !slices.Contains(stored, item) })
	if kept = append(kept, foreign...); len(foreign) > 0 && !r.Private.Applied {
		r.warnOfUnclearOwner(at, table.Quoted(foreign, "or"))
	}

	switch {
	case len(kept) == 0:
		return at.New
	case at.Attr.Shape == table.Map:
		entries := map[string]value.Value{}
		maps.Copy(entries, at.New.Fields)
		for _, key := range kept {
			entries[key] = at.Old.Fields[key]
		}
		return value.OfFields(entries)
	}
	return value.OfItems(slices.Concat(at.New.Items,
		slices.DeleteFunc(slices.Clone(at.Old.Items), func(item value.Value) bool { return !slices.Contains(kept, item.Text) })))
}

// planBlocks keeps the configuration's order, even where nothing else changes:
// Terraform applies its sensitive marks by position. The blocks that it does not
// own follow.
func (r *Request) planBlocks(ctx context.Context, at *table.Pair) value.Value {
	switch {
	case at.New.IsUnknown():
		return at.New
	case at.Attr.Computed && at.New.IsZero() && (!at.Attr.Shared || !at.Parent.HasOld()) && !r.wasRemoved(at):
		return cloudsValue(at)
	}

	var planned []value.Value
	for _, block := range at.Blocks(r.inMeaning(ctx)) {
		switch {
		case block.HasNew():
			planned = append(planned, r.planFields(ctx, block))
		case (at.Attr.Shared || at.Attr.TrackedOnly) && !r.owns(block):
			planned = append(planned, block.Old)
			// Computed, Shared blocks list what others attach as a matter of course. Only beside
			// an adopted configuration's own could one be a block that the user has just removed.
			usual := at.Attr.Shared && at.Attr.Computed && (r.Private.Applied || r.Private.Imported || at.New.IsZero())
			if !usual && !slices.Contains(r.Private.Foreign, block.ExactAddress()) {
				r.warnOfUnclearOwner(at, fmt.Sprintf("block %d of %s in the state", block.OldIndex+1, at.Attr.Path()))
			}
		}
	}
	return value.OfItems(planned)
}

func (r *Request) derive(at *table.Pair) value.Value {
	derivation := at.Attr.Derived
	switch {
	case derivation == nil, at.New.AwaitsInput(), r.client == nil && at.New.Configured:
		return at.New
	case r.client == nil, at.AwaitsInput(derivation.Inputs):
		return unknownInput
	}
	derived := at.Attr.Encode(derivation.Compute(r.call(at)))
	if at.Parent.HasOld() && table.ByValue(at.WithNew(derived)) {
		derived = at.Old
	}
	derived.Configured = at.New.Configured
	return derived
}
