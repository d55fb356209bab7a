package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
)

// Resource defines a resource type whose model is M and whose client is C.
type Resource[M, C any] struct {
	// Type and Version are upstream's type name and schema version.
	Type    string
	Version int64
	// Description is one or two sentences for the docs.
	Description string
	// Rows is the table. It must have a Computed row "id".
	Rows []Row[M, C]
	// Steps are all the steps that the rows name, in the order in which they run.
	Steps    []*Step[M, C]
	Power    Power[M, C]
	Timeouts Timeouts
	// ConsistencyTimeout is how long a read may trail a finished write. The engine
	// reads back for that long before it reports a value that did not arrive.
	ConsistencyTimeout time.Duration

	// Scope, if set, runs before everything that uses a client, with the state
	// or else the plan. It returns the client for the resource's region, or
	// WrongScope if the resource lives out of this client's sight.
	Scope func(ctx context.Context, client C, resource *M) (C, error)

	// These three, if set, may warn of or refuse a plan for what concerns no single
	// row. PlanCreate is skipped while the settings are unknown. A replacement gets
	// both it and PlanReplace. PlanUpdate has all other plans but a destroy, empty ones too.
	PlanCreate  func(context.Context, *Draft[M, C]) error
	PlanUpdate  func(context.Context, *Plan[M, C]) error
	PlanReplace func(context.Context, *Replacement[M, C]) error
	// Deletes, if set, lists what deleting the resource destroys. The plan of a
	// replacement warns of it, and a delete stops if the list has grown since.
	Deletes func(*M) []Part
	// DestroyWarning, if set, words what the plan of a destroy or a replacement warns
	// of. An empty summary shows nothing.
	DestroyWarning func(*M) (summary, detail string)
	// CallsNotInCreate keeps the steps that name one of these calls from correcting
	// a value that a create did not bring about.
	CallsNotInCreate []string

	// Create makes the resource and waits for it. With no id set, a failure
	// saves nothing.
	Create func(context.Context, *Create[M, C]) error
	// Read returns what the cloud has, or ErrGone.
	Read func(context.Context, *Read[M, C]) (*M, error)
	// Delete removes the resource and waits until it is gone. ErrGone is success.
	Delete func(context.Context, *Delete[M, C]) error

	// ParseID turns an import id into as much of a model as Read needs. Its
	// error shows the expected form.
	ParseID  func(id string) (*M, error)
	Identity *Identity[M]
	// Upgrades edit the JSON attributes of a state with an older schema version
	// into the current one, or refuse to. They are empty for a flat state from
	// Terraform 0.11 or earlier. Attributes that no row has are dropped.
	Upgrades map[int64]func(attributes map[string]json.RawMessage) error
}

// Timeouts bound each whole operation. Those that are not zero are the defaults
// of the arguments of the resource's timeouts block.
type Timeouts = table.Timeouts

// Part is something that a delete destroys, with its data.
type Part = table.Part

// Identity defines a resource identity of string attributes.
type Identity[M any] struct {
	// Required and Optional map the attributes' names to their descriptions.
	Required, Optional map[string]string
	// Of returns the identity of a resource.
	Of func(*M) map[string]string
	// Parse is ParseID for an import by identity.
	Parse func(map[string]string) (*M, error)
}

// ErrGone is what a read or a delete returns once it has confirmed that the
// resource does not exist.
var ErrGone = table.ErrGone

// WrongScope is the error for credentials or settings that point elsewhere than
// the resource lives. The scope is "account", "region" or the like, and the
// settings are those that choose it.
func WrongScope(scope, stored, current, settings string) error {
	return fmt.Errorf("the resource is in %s %s, but the provider is set up for %s %s. "+
		"Set %s as for the provider that created it", scope, stored, scope, current, settings)
}
