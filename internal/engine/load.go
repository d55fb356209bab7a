package engine

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/guard"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// resourceOf is a Resource with the client C and any model.
type resourceOf[C any] interface {
	load(C) (*table.Resource, error)
}

// Load checks the tables of the cloud and its resources, and erases their types
// for the provider to serve.
func (c Cloud[S, C]) Load(resources ...resourceOf[C]) *table.Cloud {
	settings, err := table.LoadSettings(reflect.TypeFor[S](), c.Description, attributesOf(c.Settings))
	cloud := &table.Cloud{Name: c.Name, Settings: settings, Unhonoured: c.Unhonoured, Err: err}
	cloud.Connect = func(ctx context.Context, given value.Value, process Process) (any, error) {
		return c.Connect(ctx, as[*S](settings.Decode(given)), process)
	}
	var noClient C
	for _, res := range resources {
		loaded, err := res.load(noClient)
		cloud.Resources, cloud.Err = append(cloud.Resources, loaded), errors.Join(cloud.Err, err)
	}
	return cloud
}

// load takes a client only so that the compiler ties a resource to its cloud.
func (res Resource[M, C]) load(C) (*table.Resource, error) {
	loaded := &table.Resource{
		Type: res.Type, Description: res.Description, Version: res.Version, Steps: stepsOf(res.Steps),
		Timeouts: res.Timeouts, ConsistencyTimeout: res.ConsistencyTimeout, Upgrades: res.Upgrades, CallsNotInCreate: res.CallsNotInCreate,
		Power:      table.Power{Running: onChange(res.Power.Running), Stop: asking(res.Power.Stop, updateOf), Calls: res.Power.Calls},
		PlanCreate: running(res.PlanCreate, draftOf), PlanUpdate: running(res.PlanUpdate, planOf), Delete: running(res.Delete, deleteOf),
	}
	decode := func(resource value.Value) *M { return as[*M](loaded.Root.Decode(resource)) }
	encode := func(model *M, err error) (value.Value, error) { return loaded.Root.Encode(reflect.ValueOf(model)), err }

	if res.Scope != nil {
		loaded.Scope = func(ctx context.Context, client any, resource value.Value) (any, error) {
			return res.Scope(ctx, clientOf[C](client), decode(resource))
		}
	}
	if res.PlanReplace != nil {
		loaded.PlanReplace = func(ctx context.Context, call table.Call) ([]Part, error) {
			replacement := replacementOf[M, C](call)
			err := res.PlanReplace(ctx, replacement)
			return replacement.deletes, err
		}
	}
	if res.Deletes != nil {
		loaded.Deletes = func(state value.Value) []Part { return res.Deletes(decode(state)) }
	}
	if res.DestroyWarning != nil {
		loaded.DestroyWarning = func(state value.Value) (string, string) { return res.DestroyWarning(decode(state)) }
	}
	if res.Create != nil {
		loaded.Create = func(ctx context.Context, call table.Call) (table.Created, error) {
			create := createOf[M, C](call)
			made, err := encode(create.New, guard.Call(func() error { return res.Create(ctx, create) }))
			return table.Created{Resource: made, TookOver: create.tookOver.Load()}, err
		}
	}
	if res.Read != nil {
		loaded.Read = func(ctx context.Context, call table.Call) (table.Report, error) {
			read := readOf[M, C](call)
			live, err := encode(res.Read(ctx, read))
			return table.Report{Resource: live, Missing: read.missing}, err
		}
	}
	if res.ParseID != nil {
		loaded.ParseID = func(id string) (value.Value, error) { return encode(res.ParseID(id)) }
	}
	if id := res.Identity; id != nil {
		if id.Of == nil || id.Parse == nil {
			return loaded, fmt.Errorf("the identity of %s needs Of and Parse", res.Type)
		}
		loaded.Identity = &table.Identity{
			Required: id.Required, Optional: id.Optional,
			Of:    func(state value.Value) map[string]string { return id.Of(decode(state)) },
			Parse: func(given map[string]string) (value.Value, error) { return encode(id.Parse(given)) },
		}
	}
	return loaded, loaded.Load(reflect.TypeFor[M](), attributesOf(res.Rows))
}
