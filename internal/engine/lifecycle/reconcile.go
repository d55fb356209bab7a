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
	missing map[*table.Attribute]error
}

func (r reconciler) fields(ctx context.Context, parent *table.Pair) value.Value {
	return parent.MapFields(func(at *table.Pair) value.Value {
		attr, live, stored := at.Attr, at.Old, at.New
		_, missing := r.missing[attr]
		switch {
		case stored.IsUnknown():
			return asReported(attr, live)
		case !attr.IsRead(), missing, live.IsNull() && attr.CanReplace() && r.during == table.InRefresh:
			return stored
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

func (r reconciler) blocks(ctx context.Context, at *table.Pair) value.Value {
	if at.Old.IsZero() && at.New.IsZero() {
		return at.New
	}
	var blocks []value.Value
	for _, block := range at.Blocks(r.inMeaning(ctx)) {
		switch {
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
