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

// RecordApply notes a create or an update in private state. The configuration is
// the apply's, which has not been through ignore_changes and so holds only what
// the user wrote.
func (r *Request) RecordApply(config value.Value) {
	configured := configuredAddresses(r.pair(value.Value{}, config))
	if r.Failed() {
		// A removal that failed must be planned again.
		configured = append(configured, r.Private.Configured...)
	} else {
		r.Private.Applied, r.Private.Imported = true, false
	}
	slices.Sort(configured)
	r.Private.Configured = slices.Compact(configured)
}

func configuredAddresses(parent *table.Pair) []string {
	var addresses []string
	for _, attr := range parent.Attr.Children {
		at := parent.Child(attr)
		if !attr.IsSet(at.New) {
			continue
		}
		addresses = append(addresses, at.Address())
		if attr.IsBlock() {
			for _, block := range at.Blocks(table.AsSpelled) {
				addresses = append(append(addresses, block.Address()), configuredAddresses(block)...)
			}
		}
	}
	return addresses
}
