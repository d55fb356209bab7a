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
	Name       string
	Settings   *Attribute
	Connect    func(context.Context, value.Value, Process) (client any, err error)
	Resources  []*Resource
	Unhonoured map[string]string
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
	CallsNotInCreate   []string
	Upgrades           map[int64]func(map[string]json.RawMessage) error

	Scope                  func(ctx context.Context, client any, resource value.Value) (any, error)
	PlanCreate, PlanUpdate func(context.Context, Call) error
	PlanReplace            func(context.Context, Call) ([]Part, error)
	Deletes                func(state value.Value) []Part
	DestroyWarning         func(state value.Value) (summary, detail string)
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

// Part is something that a delete destroys, with its data.
type Part struct {
	// Kind is such as "boot volume". ID is the cloud's, or "" if it is not known.
	Kind, ID string
	// Advice, if set, is a sentence on how to keep it.
	Advice string
}

// Presence is the result of looking up what an argument names.
type Presence int

// The results.
const (
	NotKnown Presence = iota
	Present
	Missing
	MayAppear
)

// Occasion says why a read or a comparison runs.
type Occasion int

// The occasions.
const (
	InPlan Occasion = iota
	InRefresh
	InImport
	BeforeWrite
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
	// Redact takes the configured texts out of a message.
	Redact func(string) string
	// Config is the request's configuration, or null.
	Config value.Value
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
