package acctest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
)

// Resource describes a resource type to the tests. S is its simulator's type.
type Resource[S Simulator] struct {
	// Cloud is the loaded cloud that has the resource.
	Cloud *table.Cloud
	Type  string
	// Start starts a simulator.
	Start func() S
	// Provider returns the body of the provider block. It may be nil.
	Provider func(S) string
	// Base is the body of the smallest valid configuration.
	Base string

	// Inspect returns the simulator's record of the resource with that id in
	// state, as a value that marshals to JSON, or nil if it does not exist.
	Inspect func(cloud S, id string) any
	// Live returns the id, as in state, of every resource that exists.
	Live func(S) []string
	// Subjects returns what the simulator's calls name as their subject for the
	// id in state. It may be nil if that is the id.
	Subjects func(id string) []string
	// Running reports whether the machine runs. It is nil if no update stops it.
	Running func(cloud S, id string) bool
	// Unsteady lists the state paths, by prefix, that a refresh may change right
	// after an apply. Any other such change means that the plan was not true.
	Unsteady []string
}

// Simulator is a simulator that embeds *sim.Server.
type Simulator interface {
	Env() map[string]string
	Close()
	TakeCalls() sim.Calls
	Inject(sim.Fault) (hits func() int)
	LiftFaults()
	Settle()
	SetTransitionTime(time.Duration)
}

// Action is what a plan does to a resource.
type Action string

// The actions. In an Outcome, an update is Update whether it writes or not.
const (
	NoChange  Action = "no change"
	Create    Action = "create"
	StateOnly Action = "state-only update"
	Update    Action = "update"
	Replace   Action = "replace"
	Delete    Action = "delete"
)

// planned returns the action as Terraform sees it.
func (a Action) planned() Action {
	if a == StateOnly {
		return Update
	}
	return a
}

func (r Resource[S]) start(t testing.TB) S {
	cloud := r.Start()
	t.Cleanup(cloud.Close)
	return cloud
}

// Arguments returns the rows of the resource that have an effect.
func (r Resource[S]) Arguments() []table.Argument { return r.loaded().Arguments() }

func (r Resource[S]) loaded() *table.Resource {
	return r.Cloud.Resources[slices.IndexFunc(r.Cloud.Resources, func(loaded *table.Resource) bool { return loaded.Type == r.Type })]
}

func (r Resource[S]) providerBody(cloud S) string {
	if r.Provider == nil {
		return ""
	}
	return r.Provider(cloud)
}

// record returns the simulator's record as facts, or nil if there is none.
func (r Resource[S]) record(t TB, cloud S, id string) Facts {
	t.Helper()
	encoded, err := json.Marshal(r.Inspect(cloud, id))
	must(t, err)
	return factsOfJSON(t, encoded)
}

func (r Resource[S]) subjects(ids ...string) []string {
	if r.Subjects == nil {
		return ids
	}
	var subjects []string
	for _, id := range ids {
		if id != "" {
			subjects = append(subjects, r.Subjects(id)...)
		}
	}
	return subjects
}

// Overlay lays one HCL body over another.
func Overlay(base, overlay string) (string, error) {
	merged, diags := hclwrite.ParseConfig([]byte(base+"\n"), "base.tf", hcl.InitialPos)
	top, more := hclwrite.ParseConfig([]byte(overlay+"\n"), "overlay.tf", hcl.InitialPos)
	if diags = append(diags, more...); diags.HasErrors() {
		return "", fmt.Errorf("%w in:\n%s", diags, overlay)
	}
	for name := range top.Body().Attributes() {
		merged.Body().RemoveAttribute(name)
	}
	for _, block := range merged.Body().Blocks() {
		if slices.ContainsFunc(top.Body().Blocks(), func(b *hclwrite.Block) bool { return b.Type() == block.Type() }) {
			merged.Body().RemoveBlock(block)
		}
	}
	return string(merged.Bytes()) + string(top.Bytes()), nil
}

func body(t TB, base, overlay, name string) string {
	t.Helper()
	merged, err := Overlay(base, overlay)
	must(t, err)
	return strings.ReplaceAll(merged, namePlaceholder, name)
}

const namePlaceholder = "{name}"

// TB is the part of testing.TB that rapid's T has too.
type TB interface {
	Helper()
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

func must(t TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}
