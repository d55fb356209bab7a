package lifecycle

import (
	"context"
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// reconciler lays the cloud's answer over the state. It walks the answer as the
// old side and the state as the new, which is the side that holds the user's spelling.
type reconciler struct {
	*Request
	*reading
}

func (r reconciler) fields(ctx context.Context, parent *table.Pair) value.Value {
	return parent.MapFields(func(at *table.Pair) value.Value {
		attr, live, stored := at.Attr, at.Old, at.New
		cause, missing := r.missing[attr]
		switch {
		case stored.IsUnknown():
			return asReported(attr, live)
		case !attr.IsRead(), cause != nil:
			return stored
		case missing:
			return r.keep(at, attr.Any(isProtective))
		case r.isOmitted(ctx, at):
			return r.keep(at, true)
		case attr.Kind == table.Object:
			return r.blocks(ctx, at)
		case attr.TrackedOnly:
			stored.Items = slices.DeleteFunc(slices.Clone(stored.Items), func(item value.Value) bool {
				return !slices.ContainsFunc(live.Items, item.Identical)
			})
			return stored
		case r.isUnchanged(ctx, at):
			return stored
		}
		return asReported(attr, live)
	})
}

func isProtective(attr *table.Attribute) bool { return attr.Weakened != nil }

func (r reconciler) keep(at *table.Pair, matters bool) value.Value {
	if matters && !at.New.IsNull() && (at.Attr.Kind != table.Object || !at.New.IsZero()) {
		r.omitted = append(r.omitted, at)
	}
	return at.New
}

// isOmitted takes a zero for silence where, as a value, it could cost the resource.
func (r reconciler) isOmitted(ctx context.Context, at *table.Pair) bool {
	attr := at.Attr
	says := func(v value.Value) bool { return !v.IsZero() || attr.TellsNullFromZero() && !v.IsNull() }
	if says(at.Old) || !says(at.New) || attr.EmptyIsReported {
		return false
	}
	if r.during == table.AfterUpdate && (attr.ChangesWith != nil || attr.ChangesIf != nil || r.changes.Has(attr)) {
		return false // The update may have emptied it, or failed to fill it.
	}
	if attr.Kind == table.Object {
		return attr.CanReplace() || attr.Effect == table.ByFields && attr.Any((*table.Attribute).CanReplace)
	}
	return attr.CanReplace() && !r.inMeaning(ctx)(at)
}

func (r reconciler) blocks(ctx context.Context, at *table.Pair) value.Value {
	if at.Old.IsZero() && at.New.IsZero() {
		return at.New
	}
	var blocks []value.Value
	// An answer that leaves a key out cannot say which block it describes.
	nameless := slices.ContainsFunc(at.Old.Items, at.Attr.LacksKey)
	for _, block := range at.Blocks(r.inMeaning(ctx)) {
		switch {
		case nameless && !block.HasOld():
			blocks = append(blocks, r.keep(block, true))
		case nameless && !block.HasNew() && at.Attr.LacksKey(block.Old):
		case block.HasOld() && block.HasNew():
			blocks = append(blocks, r.fields(ctx, block))
		case block.HasOld() && !at.Attr.TrackedOnly:
			blocks = append(blocks, blockAsReported(at.Attr, block.Old))
		}
	}
	return value.OfItems(blocks)
}

// asReported returns a value from the cloud as state holds it where there is no
// stored spelling to keep: an Optional argument that is empty is unset.
func asReported(attr *table.Attribute, live value.Value) value.Value {
	switch {
	case attr.Kind == table.Object:
		blocks := make([]value.Value, len(live.Items))
		for i, block := range live.Items {
			blocks[i] = blockAsReported(attr, block)
		}
		return value.OfItems(blocks)
	case !live.IsZero() || attr.TellsNullFromZero():
		return attr.OrDefault(live)
	case !attr.IsRead() && !attr.Required:
		return attr.Default
	case attr.Optional && !attr.Computed && attr.Default.IsNull():
		return value.Value{}
	}
	return attr.OrDefault(live)
}

func blockAsReported(attr *table.Attribute, live value.Value) value.Value {
	return attr.Pair(live, value.Value{}).MapFields(func(at *table.Pair) value.Value { return asReported(at.Attr, at.Old) })
}
