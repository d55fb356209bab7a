package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
)

// notesKey is where our notes lie in a resource's private state. Released state
// holds them, so a field may be added but never renamed or given a new meaning.
const notesKey = "patched"

// notes are what the engine remembers beside the attributes. Losing them loses
// no data: the resource is then treated as newly adopted.
type notes struct {
	// Applied is true once one of our applies has succeeded.
	Applied bool `json:"applied,omitempty"`
	// Imported is true from an import to the first update.
	Imported bool `json:"imported,omitempty"`
	// Configured holds the addresses that our last apply saw set.
	Configured []string `json:"configured,omitempty"`
	// Unread says why the last refresh could not read an attribute, by name.
	Unread map[string]string `json:"unread,omitempty"`
	// Remembered holds what cloud code gave to Op.Remember.
	Remembered map[string]string `json:"remembered,omitempty"`
}

func (n *notes) wasConfigured(address string) bool { return slices.Contains(n.Configured, address) }

// noteApply records an apply. The configuration is the apply's, which has not
// been through ignore_changes and so holds only what the user wrote.
func (r *run) noteApply(config value) {
	configured := configuredAddresses(rootPlace(r.def.root, value{}, config))
	if r.failed() {
		// A removal that failed must be planned again.
		configured = append(configured, r.notes.Configured...)
	} else {
		r.notes.Applied, r.notes.Imported = true, false
	}
	slices.Sort(configured)
	r.notes.Configured = slices.Compact(configured)
}

func configuredAddresses(parent *place) []string {
	var addresses []string
	for _, attr := range parent.attr.children {
		at := parent.child(attr)
		if !attr.isSet(at.new) {
			continue
		}
		addresses = append(addresses, at.address())
		if attr.isBlock() {
			for _, block := range at.blocks(asSpelled) {
				addresses = append(append(addresses, block.address()), configuredAddresses(block)...)
			}
		}
	}
	return addresses
}

// privateState is the framework's type for it, which cannot be named here.
type privateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

func (r *run) loadNotes(ctx context.Context, private privateState) {
	stored, diags := private.GetKey(ctx, notesKey)
	r.diags.Append(diags...)
	if stored == nil {
		return
	}
	if err := json.Unmarshal(stored, &r.notes); err != nil {
		r.fail(fmt.Errorf("reading private state: %w", err))
	}
}

func (r *run) saveNotes(ctx context.Context, private privateState) {
	encoded, err := json.Marshal(r.notes)
	if err != nil {
		r.fail(fmt.Errorf("writing private state: %w", err))
		return
	}
	if string(encoded) == "{}" {
		encoded = nil // A refresh leaves upstream's private state as it is.
	}
	r.diags.Append(private.SetKey(ctx, notesKey, encoded)...)
}
