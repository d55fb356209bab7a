package table

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/private"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// ErrGone says that a resource is confirmed not to exist.
var ErrGone = errors.New("the resource does not exist")

// CannotTell is the error of a lookup that could not decide a comparison.
type CannotTell string

func (reason CannotTell) Error() string { return string(reason) }

// Cloud is a loaded engine.Cloud. Nothing in it changes, so provider instances
// can share it.
type Cloud struct {
	Name      string
	Settings  *Attribute
	Connect   func(context.Context, value.Value, Process) (client any, err error)
	Resources []*Resource
	// Err is what is wrong with its tables. A provider that has one serves nothing.
	Err error
}

// Process is what the provider knows of its surroundings.
type Process struct {
	Getenv func(name string) string
	// UserAgent is "terraform-provider-patched/" and the version.
	UserAgent string
}

// Resource is a loaded engine.Resource, which says what each field means.
type Resource struct {
	Type, Description  string
	Version            int64
	Root               *Attribute
	Steps              []*Step
	Power              Power
	Timeouts           Timeouts
	ConsistencyTimeout time.Duration
	Identity           *Identity
	Upgrades           map[int64]func(map[string]json.RawMessage) error

	Scope                  func(ctx context.Context, client any, resource value.Value) (any, error)
	PlanCreate, PlanUpdate func(context.Context, Call) error
	PlanReplace            func(ctx context.Context, call Call, causes []string) error
	Create                 func(context.Context, Call) (Created, error)
	Read                   func(context.Context, Call) (Report, error)
	Delete                 func(context.Context, Call) error
	ParseID                func(string) (value.Value, error)
}

// Identity is a loaded engine.Identity.
type Identity struct {
	Required, Optional map[string]string
	Of                 func(state value.Value) map[string]string
	Parse              func(map[string]string) (value.Value, error)
}

// Occasion says why a read or a comparison runs.
type Occasion int

// The occasions.
const (
	InPlan Occasion = iota
	InRefresh
	InImport
	AfterCreate
	AfterUpdate
)

// Call is what package engine makes its phase types of. Cloud code never sees
// one, since only some of it is true in each phase.
type Call struct {
	At       *Pair
	Client   any
	Changes  Changes
	Private  *private.State
	During   Occasion
	Timeouts Timeouts
	Warn     func(summary, detail string)
}

// Created is what a create knows when it ends, after a failure too.
type Created struct {
	Resource value.Value
	TookOver bool
}

// Report is the cloud's answer to a read.
type Report struct {
	Resource value.Value
	// Missing holds what the answer does not tell, with the failure that is to
	// blame if there is one.
	Missing map[*Attribute]error
}
