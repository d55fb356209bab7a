package lifecycle

import (
	"context"
	"errors"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
)

// In a comparison the old side of a pair is the actual value, and the new side
// holds the user's spelling.

// inMeaning is the sameness that knows all of a table's equal spellings.
func (r *Request) inMeaning(ctx context.Context) table.Sameness {
	return func(at *table.Pair) bool {
		same, _ := r.compare(ctx, at)
		return same
	}
}

// isUnchanged is inMeaning for the one comparison that settles a value, so it
// also shows a lookup's doubt.
func (r *Request) isUnchanged(ctx context.Context, at *table.Pair) bool {
	same, doubt := r.compare(ctx, at)
	if doubt != "" {
		r.warn(at.Attr.Name+" is taken as no change", r.redact(string(doubt), true))
	}
	return same
}

func (r *Request) compare(ctx context.Context, at *table.Pair) (same bool, doubt table.CannotTell) {
	attr := at.Attr
	switch {
	case table.ByValue(at):
		return true, ""
	case at.New.IsUnknown() || at.New.AwaitsInput():
		return false, ""
	case attr.SameIf != nil && attr.SameIf(r.call(at)):
		return true, ""
	case attr.SameAfterLookup == nil:
		return false, ""
	}
	same, err := attr.SameAfterLookup(ctx, r.call(at))
	if errors.As(err, &doubt) {
		return true, doubt
	}
	return r.answered(at, err) && same, ""
}
