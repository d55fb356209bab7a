package lifecycle

import "github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"

// changesOf returns the differences that a plan acts on, for the plan and the
// apply alike. Rules see filled, which has the stored value of all that the cloud
// will choose anew.
func (r *Request) changesOf(root, filled *table.Pair) table.Changes {
	return root.Diff().Where(func(change *table.Pair) bool {
		attr := change.Attr
		if attr.StateOnlyIf != nil && !change.New.AwaitsInput() && attr.StateOnlyIf(filled) {
			return false
		}
		if !r.isFirstValueAfterImport(change.Whole()) {
			return true
		}
		if r.verb == Planning {
			r.warn(attr.Path()+" is recorded, not sent",
				"The cloud did not report this argument, so the import could not fill it in. "+
					"The configured value goes into the state, and the resource stays as it is. "+
					"To send the value, apply with -replace. From the next apply on, a change to it counts as any other.")
		}
		return false
	})
}

func (r *Request) isFirstValueAfterImport(at *table.Pair) bool {
	if !r.Private.Imported || !at.Old.IsZero() && !at.Old.Identical(at.Attr.Default) {
		return false
	}
	for attr := at.Attr; attr.Parent != nil; attr = attr.Parent {
		if _, unread := r.Private.Unread[attr.Path()]; unread {
			return true
		}
	}
	return at.Attr.NeverReturned
}
