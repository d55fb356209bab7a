package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// Policy holds the provider's settings that concern every cloud.
type Policy struct {
	// Undecided is true while the setting behind RefuseDisruption is unknown.
	RefuseDisruption, Undecided bool
}

// Connection is one cloud within one provider instance.
type Connection struct {
	cloud   *table.Cloud
	process table.Process

	mu       sync.Mutex
	policy   Policy
	settings value.Value
	client   any
	failure  error

	variablesChecked sync.Once
}

// NewConnection makes no call: a cloud is set up when a resource first needs it.
func NewConnection(cloud *table.Cloud, process table.Process) *Connection {
	return &Connection{cloud: cloud, process: process}
}

// Configure stores the cloud's block, which is null if it is absent.
func (c *Connection) Configure(settings value.Value, policy Policy) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.settings, c.policy, c.client, c.failure = settings, policy, nil, nil
}

var errSettingsUnknown = errors.New("its settings depend on values that are not known until apply. " +
	"Apply what they depend on first, with -target, or give them fixed values")

// connect keeps a failure too: a fleet must not try a wrong password once for
// each resource.
func (c *Connection) connect(ctx context.Context) (any, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.client != nil || c.failure != nil {
		return c.client, c.failure
	}
	client, err := c.dial(ctx)
	if err == nil {
		c.client = client
		return client, nil
	}
	err = fmt.Errorf("setting up the provider's %s block: %w", c.cloud.Name, err)
	if ctx.Err() == nil {
		c.failure = err
	}
	return nil, err
}

func (c *Connection) dial(ctx context.Context) (any, error) {
	if c.settings.AwaitsInput() {
		return nil, errSettingsUnknown
	}
	settings, err := withEnvironment(c.cloud.Settings.Pair(value.Value{}, c.settings), c.process.Getenv)
	if err != nil {
		return nil, err
	}
	return c.cloud.Connect(ctx, settings, c.process)
}
