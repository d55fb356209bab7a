package protocol

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/private"
)

// frameworkPrivate is the framework's type for private state, which cannot be named here.
type frameworkPrivate interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

func loadPrivate(ctx context.Context, from frameworkPrivate, into *private.State) error {
	encoded, diags := from.GetKey(ctx, private.Key)
	if diags.HasError() {
		return errors.New(diags.Errors()[0].Detail())
	}
	return into.Decode(encoded)
}

// keysOf opens private state as state files hold it, and as an apply will read
// it: a JSON object of base64 values. Upstream's has another form, and no key of ours.
func keysOf(stored []byte) map[string][]byte {
	var keys map[string][]byte
	if json.Unmarshal(stored, &keys) != nil || keys == nil {
		return map[string][]byte{}
	}
	return keys
}

func openPrivate(stored []byte, into *private.State) error {
	return into.Decode(keysOf(stored)[private.Key])
}

// withPrivate leaves upstream's private state as it is while we have nothing to add.
func withPrivate(stored []byte, ours *private.State) []byte {
	keys, encoded := keysOf(stored), ours.Encode()
	if encoded == nil && keys[private.Key] == nil {
		return stored
	}
	if keys[private.Key] = encoded; encoded == nil {
		delete(keys, private.Key)
	}
	stored, _ = json.Marshal(keys) // Bytes always encode.
	return stored
}
