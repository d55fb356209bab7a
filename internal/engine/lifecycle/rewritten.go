package lifecycle

import (
	"context"
	"maps"
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/private"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// A cloud may make something else of a value than a create sent. Replacing the
// resource would only send the same value again, so private state remembers both.

// recordRewritten takes differences whose old side is the cloud's value.
func (r *Request) recordRewritten(differing table.Changes) {
	for _, at := range differing {
		if !at.Attr.CanReplace() && at.Attr.RefusedIf == nil {
			continue
		}
		if r.Private.Rewritten == nil {
			r.Private.Rewritten = map[string]private.Rewrite{}
		}
		r.Private.Rewritten[at.Address()] = private.Rewrite{Sent: at.New, Kept: at.Old}
	}
}

// verify does for a refresh what the read-back of the create could not.
func (r *Request) verify(stored value.Value, report reading) {
	if len(r.Private.Unverified) == 0 {
		return
	}
	r.recordRewritten(r.pair(report.state, stored).Diff().Where(func(at *table.Pair) bool {
		wasSent := !at.Attr.Computed || r.Private.WasConfigured(at.Address())
		return wasSent && !r.isWeakened(at) && slices.Contains(r.Private.Unverified, at.Attr.Path())
	}))
	untold := report.untold()
	r.Private.Unverified = slices.DeleteFunc(r.Private.Unverified, func(path string) bool { return !slices.Contains(untold, path) })
}

// forgetAcceptedRewrite is for a configuration that now has the cloud's value, so
// that going back to the other is an edit again.
func (r *Request) forgetAcceptedRewrite(at *table.Pair) {
	rewrite, recorded := r.Private.Rewritten[at.Address()]
	if recorded && at.Attr.Kind != table.Object && at.Attr.IsSet(at.New) && table.ByValue(at.With(rewrite.Kept, at.New)) {
		delete(r.Private.Rewritten, at.Address())
	}
}

// spareRewritten returns the plan without the changes that would send again what
// the create sent, and that no update can make. It reports whether there were any.
func (r *Request) spareRewritten(ctx context.Context, root *table.Pair) (*table.Pair, bool) {
	if len(r.Private.Rewritten) == 0 {
		return root, false
	}
	stuck := slices.Concat(r.Replacing, r.changes.Where(func(change *table.Pair) bool { return r.aside().isRefused(ctx, change) }))
	var spared table.Changes
	planned := root.Rewrite(func(at *table.Pair) value.Value {
		if !stuck.Has(at.Attr) || at.New.IsUnknown() {
			return at.New
		}
		v := r.asTheCloudKeptIt(at)
		if !v.Identical(at.New) {
			spared = append(spared, at)
		}
		v.Configured = at.New.Configured
		return v
	})
	if len(spared) == 0 {
		return root, false
	}
	r.warn("the cloud did not keep "+spared.String(), "It has another value there than the create sent, and a replacement would only send "+
		"the same again, so none is planned for it. Make the configuration match the state. To try again all the same, apply with -replace.")
	return r.pair(root.Old, planned), true
}

func (r *Request) asTheCloudKeptIt(at *table.Pair) value.Value {
	if at.Attr.Kind == table.Object {
		return r.blocksAsTheCloudKeptThem(at)
	}
	rewrite, recorded := r.Private.Rewritten[at.Address()]
	switch {
	case !recorded:
		return at.New
	case table.ByValue(at.With(rewrite.Sent, at.New)) && table.ByValue(at.With(rewrite.Kept, at.Old)):
		return at.Old
	case at.Attr.Shape != table.Map:
		return at.New
	}
	// An edit of one entry is no reason to send another again.
	entries := map[string]value.Value{}
	maps.Copy(entries, at.New.Fields)
	for _, key := range slices.Concat(itemsOf(rewrite.Sent), itemsOf(rewrite.Kept)) {
		if rewrite.Sent.Fields[key].Identical(at.New.Fields[key]) && rewrite.Kept.Fields[key].Identical(at.Old.Fields[key]) {
			if entries[key] = at.Old.Fields[key]; entries[key].IsNull() {
				delete(entries, key)
			}
		}
	}
	return value.OfFields(entries)
}

// blocksAsTheCloudKeptThem leaves out the blocks that the cloud dropped, and keeps
// those that it added.
func (r *Request) blocksAsTheCloudKeptThem(at *table.Pair) value.Value {
	var blocks []value.Value
	for _, block := range at.Blocks(table.AsSpelled) {
		rewrite, recorded := r.Private.Rewritten[block.Address()]
		dropped := recorded && !block.HasOld() && rewrite.Kept.IsNull() && len(at.Attr.Pair(rewrite.Sent, block.New).Diff()) == 0
		switch {
		case block.HasNew() && !dropped:
			blocks = append(blocks, block.New)
		case !block.HasNew() && recorded && rewrite.Sent.IsNull():
			blocks = append(blocks, block.Old)
		}
	}
	return value.OfItems(blocks)
}
