package engine_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/lifecycle"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// A fleet must not try a wrong password once for each resource.
func TestConnection_remembersAFailureButNotAnInterrupt(t *testing.T) {
	t.Parallel()
	cloud, attempts := example, 0
	cloud.Connect = func(context.Context, *settings, engine.Process) (*client, error) {
		attempts++
		return nil, errors.New("wrong password")
	}
	loaded := cloud.Load(serverResource)
	connection := lifecycle.NewConnection(loaded, engine.Process{Getenv: func(string) string { return "" }})
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()

	for _, ctx := range []context.Context{interrupted, t.Context(), t.Context(), t.Context()} {
		err := connection.Request(loaded.Resources[0], lifecycle.Reading).Refresh(ctx, value.OfFields(nil))
		if err == nil || !strings.Contains(err.Error(), "wrong password") {
			t.Errorf("the refresh gave %v", err)
		}
	}
	if attempts != 2 {
		t.Errorf("it signed in %d times, want once with the interrupt and once after it", attempts)
	}
}
