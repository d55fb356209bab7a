package lifecycle

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// The configuration owns what our last apply saw it set. What it does not own, no
// plan removes. Until that first apply, an item that the configuration lacks may
// be another's or one that the user has just removed, and nothing tells which.
//
// A map, a set or a list is the configuration's as a whole, so that drift in it
// shows. Only the items that an import, a create or an adopted resource's refresh
// found there are another's.

// owns is for a stored block of a row that others can add to.
func (r *Request) owns(block *table.Pair) bool {
	return r.Private.WasConfigured(block.Address()) && !slices.Contains(r.Private.Foreign, block.ExactAddress())
}

// itemsOf returns the keys of a map, or the strings of a set or a list.
func itemsOf(v value.Value) []string {
	items := slices.Sorted(maps.Keys(v.Entries()))
	for _, item := range v.Items {
		items = append(items, item.Text)
	}
	return items
}

func itemAddress(at *table.Pair, item string) string { return at.Address() + "[" + item + "]" }

// unnamed returns those of the items that the new side does not name.
func (r *Request) unnamed(at *table.Pair, items []string) []string {
	wanted := itemsOf(at.New)
	return slices.DeleteFunc(items, func(item string) bool {
		if at.Attr.OwnsKey != nil && r.client != nil {
			return at.Attr.OwnsKey(r.client, item, wanted)
		}
		return slices.ContainsFunc(wanted, func(other string) bool {
			if at.Attr.Shape == table.Map {
				// Only a row with StateOnlyIf can spell a key in two ways.
				return item == other || at.Attr.StateOnlyIf != nil && strings.EqualFold(item, other)
			}
			return at.Attr.IsSameText(item, other)
		})
	})
}

// foreignItems returns the items of a Shared map, set or list that are known to be
// another's, and that the new side lacks.
func (r *Request) foreignItems(at *table.Pair) (items []string) {
	if !at.Attr.Shared {
		return nil
	}
	for _, address := range r.Private.Foreign {
		if item, found := strings.CutPrefix(address, at.Address()+"["); found {
			items = append(items, strings.TrimSuffix(item, "]"))
		}
	}
	return r.unnamed(at, items)
}

// noteArrivals takes for another's the items that the cloud has and that a state
// or a plan lacks. In a row that protects they are drift, but for an import.
func (r *Request) noteArrivals(live, known value.Value) {
	r.pair(live, known).Walk(table.AsSpelled, func(at *table.Pair) {
		if !at.Attr.Shared || at.Attr.Kind == table.Object || at.New.IsUnknown() || isProtective(at.Attr) && !r.Private.Imported {
			return
		}
		for _, item := range r.unnamed(at, itemsOf(at.Old)) {
			if address := itemAddress(at, item); !slices.Contains(r.Private.Foreign, address) {
				r.Private.Foreign = append(r.Private.Foreign, address)
			}
		}
	})
}

// withArrivals returns the plan of a create with the items that the cloud has added,
// as a policy may, so that no correction takes them away.
func (r *Request) withArrivals(live, planned value.Value) value.Value {
	r.noteArrivals(live, planned)
	var grown table.Changes
	quiet := r.aside()
	wanted := r.pair(live, planned).Rewrite(func(at *table.Pair) value.Value {
		if at.Attr.Kind == table.Object || len(r.foreignItems(at)) == 0 {
			return at.New
		}
		grown = append(grown, at)
		return quiet.withKeptItems(at)
	})
	return r.pair(live, wanted).Rewrite(func(at *table.Pair) value.Value {
		if d := at.Attr.Derived; d != nil && slices.ContainsFunc(d.Inputs, func(name string) bool { return grown.Has(at.Attr.Resolve(name)) }) {
			return quiet.derive(at)
		}
		return at.New
	})
}

// warnOfUnclearOwner is for something that stays although the configuration lacks it.
func (r *Request) warnOfUnclearOwner(at *table.Pair, what string) {
	r.warn(at.Attr.Path()+" has more than the configuration", fmt.Sprintf(
		"This provider has never seen the configuration set %s, so it may belong to something else, and it stays. "+
			"To remove it, do so in the cloud. Or put it in the configuration for one apply that changes the resource, and then take it out.", what))
}

// RecordApply notes a create or an update in private state. The configuration is
// the apply's, which has not been through ignore_changes and so holds only what
// the user wrote.
func (r *Request) RecordApply(ctx context.Context) {
	var configured, foreign []string
	r.pair(value.Value{}, r.config).Walk(table.AsSpelled, func(at *table.Pair) {
		// Such a block is owned once the state has it too, which ignore_changes can prevent.
		if sharedBlock := at.IsObject && (at.Attr.Shared || at.Attr.TrackedOnly); at.Attr.IsSet(at.New) && !sharedBlock {
			configured = append(configured, at.Address())
		}
		r.forgetAcceptedRewrite(at)
	})

	same, matching := table.Sameness(table.ByValue), r.aside()
	if matching.during = table.InPlan; r.client != nil {
		same = matching.inMeaning(ctx)
	}
	r.pair(r.State, r.config).Walk(same, func(at *table.Pair) {
		switch {
		case !at.Attr.Shared && !at.Attr.TrackedOnly:
		case at.Attr.Kind != table.Object:
			for _, item := range r.foreignItems(at) {
				foreign = append(foreign, itemAddress(at, item))
			}
		case at.IsObject && at.HasOld() && at.HasNew():
			// The state may spell the block's key in another way.
			configured = append(configured, at.Parent.Block(at.OldIndex, table.Absent).Address())
		case at.IsObject && at.HasOld() && !r.owns(at):
			foreign = append(foreign, at.ExactAddress())
		}
	})

	if r.Failed() {
		// A removal that failed must be planned again.
		configured = append(configured, r.Private.Configured...)
	} else {
		r.Private.Applied, r.Private.Imported = true, false
	}
	slices.Sort(configured)
	r.Private.Configured, r.Private.Foreign, r.Private.Replacement = slices.Compact(configured), foreign, nil
}
