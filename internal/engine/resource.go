package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"time"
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
	// Lag is how long a read may trail a finished write. The engine reads back
	// for that long before it reports a value that did not arrive.
	Lag time.Duration

	// Scope, if set, runs before everything that uses a client, with the state
	// or else the plan. It returns the client for the resource's region, or
	// WrongScope if the resource lives out of this client's sight.
	Scope func(ctx context.Context, client C, resource *M) (C, error)
	// Plan, if set, may warn of or refuse any plan but a destroy. It is for what
	// concerns no single row, and is skipped while the settings are unknown.
	Plan func(context.Context, *Op[M, C]) error

	// Create makes the resource and waits for it. It sets the id in Op.New as
	// soon as it has one, and may set other Computed fields there: they are
	// saved even if it fails. With no id set, a failure saves nothing.
	Create func(context.Context, *Op[M, C]) error
	// Read returns what the cloud has for Op.Old, or ErrGone.
	Read func(context.Context, *Op[M, C]) (*M, error)
	// Delete removes Op.Old and waits until it is gone. ErrGone is success.
	Delete func(context.Context, *Op[M, C]) error

	// ParseID turns an import id into as much of a model as Read needs. Its
	// error shows the expected form.
	ParseID  func(id string) (*M, error)
	Identity *Identity[M]
	// Upgrades edit the attributes of a state with an older schema version into
	// the current one, or refuse to. Attributes that no row has are dropped.
	Upgrades map[int64]Upgrade
}

// Upgrade edits the JSON attributes of an old state in place. They are empty
// for a flat state from Terraform 0.11 or earlier.
type Upgrade func(attributes map[string]json.RawMessage) error

// Identity defines a resource identity of string attributes.
type Identity[M any] struct {
	// Required and Optional map the attributes' names to their descriptions.
	Required, Optional map[string]string
	// Of returns the identity of a resource.
	Of func(*M) map[string]string
	// Parse is ParseID for an import by identity.
	Parse func(map[string]string) (*M, error)
}

// ResourceOf is a Resource with the client C and any model.
type ResourceOf[C any] interface {
	// Bind is for the engine. It ties the table to the model and to a client.
	Bind(client func(context.Context) (C, error), policy *Policy) *definition
}

// definition is a Resource without its type parameters.
type definition struct {
	typeName, description string
	version               int64
	root                  *attribute
	// err is what is wrong with the table.
	err      error
	steps    []*step
	timeouts Timeouts
	lag      time.Duration
	policy   *Policy
	upgrades map[int64]Upgrade
	identity *identity

	connect              func(ctx context.Context, model reflect.Value) (client any, err error)
	plan, create, delete action
	read                 func(context.Context, *run, *place) (value, error)
	parseID              func(string) (value, error)
	running              func(*run, *place) bool
	stop                 func(context.Context, *run, *place) (func(context.Context) error, error)
	stopCalls            []string
}

type identity struct {
	required, optional map[string]string
	of                 func(state value) map[string]string
	parse              func(map[string]string) (value, error)
}

// Bind implements ResourceOf.
func (res Resource[M, C]) Bind(client func(context.Context) (C, error), policy *Policy) *definition {
	root, err := bind(reflect.TypeFor[M](), attributesOf(res.Rows))
	def := &definition{
		typeName: res.Type, description: res.Description, version: res.Version, root: root,
		steps: stepsOf(res.Steps), timeouts: res.Timeouts, lag: res.Lag, policy: policy, upgrades: res.Upgrades,
		plan: erasedAction(res.Plan), create: erasedAction(res.Create), delete: erasedAction(res.Delete),
		stopCalls: res.Power.Calls,
	}
	if err = errors.Join(err, checkEffects(root, def.steps, res.Power.Stop != nil)); err != nil {
		def.err = fmt.Errorf("the table of %s is wrong:\n%w", res.Type, err)
		return def
	}
	res.Timeouts.addTo(root)

	encode := func(model *M, err error) (value, error) { return root.encode(reflect.ValueOf(model)), err }
	def.connect = func(ctx context.Context, model reflect.Value) (any, error) {
		connected, err := client(ctx)
		if err == nil && res.Scope != nil {
			connected, err = res.Scope(ctx, connected, as[*M](model))
		}
		if err != nil {
			return nil, err
		}
		return connected, nil
	}
	def.read = func(ctx context.Context, r *run, at *place) (value, error) {
		return encode(res.Read(ctx, opAt[M, C](r, at)))
	}
	def.parseID = func(id string) (value, error) { return encode(res.ParseID(id)) }
	def.stop = func(ctx context.Context, r *run, at *place) (func(context.Context) error, error) {
		return res.Power.Stop(ctx, opAt[M, C](r, at))
	}
	if res.Power.Running != nil {
		def.running = func(r *run, at *place) bool { return res.Power.Running(opAt[M, C](r, at)) }
	}
	if id := res.Identity; id != nil {
		def.identity = &identity{
			required: id.Required, optional: id.Optional,
			of:    func(state value) map[string]string { return id.Of(as[*M](root.decode(state))) },
			parse: func(given map[string]string) (value, error) { return encode(id.Parse(given)) },
		}
	}
	return def
}
