// Package lifecycle validates, plans, creates, reads, updates, deletes and imports
// a resource by its table. It knows no cloud and no wire format.
package lifecycle

import (
	"cmp"
	"context"
	"sync"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/guard"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/private"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// Verb says what a request is for. It heads errors, and names the timeout.
type Verb string

// The verbs.
const (
	Validating Verb = "validate"
	Planning   Verb = "plan"
	Creating   Verb = "create"
	Reading    Verb = "read"
	Updating   Verb = "update"
	Deleting   Verb = "delete"
	Importing  Verb = "import"
	Upgrading  Verb = "upgrade"
)

// Request is the work on one of Terraform's requests about one resource.
type Request struct {
	// State is what to answer with. The methods keep it true as they go, so it
	// holds after a failure or a panic too.
	State   value.Value
	Private private.State
	// Replacing are the changes of a plan that force a replacement.
	Replacing table.Changes

	resource   *table.Resource
	connection *Connection
	verb       Verb

	id       string
	client   any
	timeouts table.Timeouts
	during   table.Occasion
	changes  table.Changes
	// config is there so that no message quotes it.
	config, stored value.Value

	mu          sync.Mutex
	diagnostics []Diagnostic
}

// Request starts one about a resource of the cloud.
func (c *Connection) Request(resource *table.Resource, verb Verb) *Request {
	return &Request{resource: resource, connection: c, verb: verb}
}

// Do runs a part of the request. Its error, or a panic, fails this request alone.
func (r *Request) Do(part func() error) {
	if err := guard.Call(part); err != nil {
		r.fail(err)
	}
}

// aside returns a request about the same resource, whose diagnostics nobody sees
// unless the caller passes them on.
func (r *Request) aside() *Request {
	other := r.connection.Request(r.resource, r.verb)
	other.id, other.client, other.timeouts, other.during, other.changes = r.id, r.client, r.timeouts, r.during, r.changes
	other.config, other.stored = r.config, r.stored
	_ = other.Private.Decode(r.Private.Encode()) // What was encoded decodes.
	return other
}

// pair starts a walk through two values of the whole resource.
func (r *Request) pair(old, updated value.Value) *table.Pair {
	return r.resource.Root.Pair(old, updated)
}

// call is what cloud code gets when it runs at a pair.
func (r *Request) call(at *table.Pair) table.Call {
	return table.Call{At: at, Client: r.client, Changes: r.changes, Private: &r.Private, During: r.during, Timeouts: r.timeouts, Warn: r.warn, Redact: r.redactQuoted, Config: r.config}
}

// connect gets the client for the resource as its state or plan describes it.
func (r *Request) connect(ctx context.Context, resource value.Value) error {
	r.id, r.stored = cmp.Or(resource.Fields["id"].Text, r.id), resource
	r.timeouts = r.resource.Timeouts.OverriddenBy(resource)
	client, err := r.connection.connect(ctx)
	if err == nil && r.resource.Scope != nil {
		client, err = r.resource.Scope(ctx, client, resource)
	}
	if err == nil {
		r.client = client
	}
	return err
}

// withTimeout applies the timeout of the operation that is running.
func (r *Request) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if timeout := r.timeouts.ByName()[string(r.verb)]; timeout > 0 {
		return context.WithTimeout(ctx, timeout)
	}
	return context.WithCancel(ctx)
}
