package lifecycle

import (
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// markConfigured flags each value that a configuration sets.
func markConfigured(attr *table.Attribute, block value.Value) value.Value {
	marked := attr.Pair(value.Value{}, block).MapFields(func(at *table.Pair) value.Value {
		v := at.New
		if at.Attr.Kind == table.Object {
			v.Items = slices.Clone(v.Items)
			for i, item := range v.Items {
				v.Items[i] = markConfigured(at.Attr, item)
			}
		}
		unset := v.IsNull() || at.Attr.LeftToCloud(v) || at.Attr.Kind == table.Object && v.IsZero()
		v.Configured = at.Attr.IsArgument() && !unset
		return v
	})
	marked.Configured = true
	return marked
}
