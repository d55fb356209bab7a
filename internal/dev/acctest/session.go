package acctest

import (
	"context"
	"io"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-log/tflogtest"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/tfcli"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/provider"
)

// Session manages one resource in-process. As under Terraform, each plan and
// each apply gets a new provider instance. Its fields may be changed between
// commands.
type Session[S Simulator] struct {
	Cloud S
	// Env is all the environment that the provider gets.
	Env map[string]string
	// Provider is the body of the provider block.
	Provider string
	// Base is what overlays are laid on.
	Base string
	// Name is the value of "{name}".
	Name string
	// NoRefresh is -refresh=false.
	NoRefresh bool
	// Ignore is ignore_changes, as dotted paths such as "boot.0.mode".
	Ignore []string
	// ForceReplace is -replace.
	ForceReplace bool

	t        TB
	ctx      context.Context
	resource Resource[S]
	schemas  *schemas
	state    stored
}

// Session starts a simulator, and returns a session that has no resource yet.
func (r Resource[S]) Session(t testing.TB) *Session[S] {
	t.Helper()
	return r.session(t.Context(), t, r.start(t))
}

func (r Resource[S]) session(ctx context.Context, t TB, cloud S) *Session[S] {
	t.Helper()
	schemas := r.schemas(ctx, t)
	return &Session[S]{
		Cloud: cloud, Env: cloud.Env(), Provider: r.providerBody(cloud), Base: r.Base, Name: "test",
		t: t, ctx: ctx, resource: r, schemas: schemas, state: stored{value: schemas.resource.null()},
	}
}

type schemas struct{ provider, resource blockSchema }

// schemasByType spares each of thousands of sessions from converting them.
var schemasByType sync.Map

type schemasKey struct {
	cloud        *table.Cloud
	resourceType string
}

func (r Resource[S]) schemas(ctx context.Context, t TB) *schemas {
	t.Helper()
	key := schemasKey{r.Cloud, r.Type}
	cached, _ := schemasByType.Load(key)
	if known, ok := cached.(*schemas); ok {
		return known
	}
	resp, err := provider.NewServer("test", nil, r.Cloud).GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
	must(t, err)
	for _, d := range resp.Diagnostics {
		t.Fatalf("%s: %s", d.Summary, d.Detail)
	}
	found := &schemas{newBlockSchema(t, resp.Provider.Block), newBlockSchema(t, resp.ResourceSchemas[r.Type].Block)}
	schemasByType.Store(key, found)
	return found
}

// Cancellable returns the function that interrupts the session as Ctrl-C would,
// and the one that lets later commands run again.
func (s *Session[S]) Cancellable() (interrupt, resume func()) {
	parent := s.ctx
	s.ctx, interrupt = context.WithCancel(parent)
	return interrupt, func() {
		interrupt()
		s.ctx = parent
	}
}

// Hurry ends pending states at once and lets every pause pass at once, so that
// the provider's patience costs no real time. No wait outlasts an hour of pauses.
func (s *Session[S]) Hurry() *Session[S] {
	s.Cloud.SetTransitionTime(0)
	s.ctx = wait.WithPatience(wait.WithClock(s.ctx, func(time.Duration) <-chan time.Time { return time.After(0) }), time.Hour)
	return s
}

// LogTo sends the provider's log, at its most detailed, to a writer.
func (s *Session[S]) LogTo(log io.Writer) { s.ctx = tflogtest.RootLogger(s.ctx, log) }

// start configures a new provider instance. It returns nil if that fails.
func (s *Session[S]) start(outcome *Outcome, applying bool) *command {
	s.t.Helper()
	c := &command{
		t: s.t, typeName: s.resource.Type, schema: s.schemas.resource, outcome: outcome,
		ignored: s.Ignore, forceReplace: s.ForceReplace && !applying,
		server: provider.NewServer("test", func(name string) string { return s.Env[name] }, s.resource.Cloud),
	}
	config, diags := s.schemas.provider.parse(s.Provider+"\n", applying)
	if diags.HasErrors() {
		outcome.Errors = append(outcome.Errors, diags.Error())
		return nil
	}
	encoded := s.schemas.provider.encode(s.t, config)
	validation, err := c.server.ValidateProviderConfig(s.ctx, &tfprotov6.ValidateProviderConfigRequest{Config: encoded})
	must(s.t, err)
	if !c.succeeded(validation.Diagnostics) {
		return nil
	}
	configuration, err := c.server.ConfigureProvider(s.ctx, &tfprotov6.ConfigureProviderRequest{Config: encoded})
	must(s.t, err)
	if !c.succeeded(configuration.Diagnostics) {
		return nil
	}
	return c
}

// observe runs one command, and collects the calls that it makes.
func (s *Session[S]) observe(run func(*command)) *Outcome {
	s.t.Helper()
	outcome := &Outcome{t: s.t}
	s.Cloud.TakeCalls()
	if c := s.start(outcome, false); c != nil {
		run(c)
	}
	outcome.Calls = s.Cloud.TakeCalls()
	return outcome
}

func (s *Session[S]) refreshed(c *command) (stored, bool) {
	if s.NoRefresh {
		return s.state, true
	}
	return c.refresh(s.ctx, s.state)
}

func (s *Session[S]) plan(c *command, source configuration) (prior stored, planned change, ok bool) {
	if prior, ok = s.refreshed(c); ok {
		planned, ok = c.plan(s.ctx, prior, source, false)
	}
	if ok {
		c.outcome.Action, c.outcome.ReplacedBy, c.outcome.Planned = planned.action, planned.replacedBy, factsOf(planned.planned.value)
	}
	return prior, planned, ok
}

func (s *Session[S]) configuration(overlay string) configuration {
	s.t.Helper()
	return s.schemas.resource.configuration(body(s.t, s.Base, overlay, s.Name))
}

// Plan refreshes and plans. It saves nothing, and errors are in the outcome.
func (s *Session[S]) Plan(overlay string) *Outcome {
	s.t.Helper()
	outcome, _ := s.SavePlan(overlay)
	return outcome
}

// SavePlan is plan -out. The function applies that plan, whatever has happened
// since. Its outcome has only what the apply says and calls.
func (s *Session[S]) SavePlan(overlay string) (*Outcome, func() *Outcome) {
	s.t.Helper()
	return s.savePlan(s.configuration(overlay))
}

func (s *Session[S]) savePlan(source configuration) (*Outcome, func() *Outcome) {
	s.t.Helper()
	var (
		prior   stored
		planned change
		ok      bool
	)
	outcome := s.observe(func(c *command) { prior, planned, ok = s.plan(c, source) })
	return outcome, func() *Outcome {
		s.t.Helper()
		applied := &Outcome{t: s.t, Action: outcome.Action, ReplacedBy: outcome.ReplacedBy, Planned: outcome.Planned}
		if !ok {
			return applied
		}
		s.state = prior
		s.Cloud.TakeCalls()
		if c := s.start(applied, true); c != nil && planned.action != NoChange {
			s.state = c.apply(s.ctx, prior, source, planned)
		}
		applied.Calls = s.Cloud.TakeCalls()
		return applied
	}
}

// TryApply refreshes, plans and applies. Errors are in the outcome.
func (s *Session[S]) TryApply(overlay string) *Outcome {
	s.t.Helper()
	return s.tryApply(s.configuration(overlay))
}

func (s *Session[S]) tryApply(source configuration) *Outcome {
	s.t.Helper()
	outcome, apply := s.savePlan(source)
	applied := apply()
	outcome.Errors, outcome.Calls = append(outcome.Errors, applied.Errors...), append(outcome.Calls, applied.Calls...)
	outcome.Warnings = append(outcome.Warnings, values.Without(applied.Warnings, outcome.Warnings)...)
	return outcome
}

// Apply is TryApply, and checks our promise: there is no error, nothing changed
// that the plan showed as staying, and the next plan is empty.
func (s *Session[S]) Apply(overlay string) *Outcome {
	s.t.Helper()
	outcome := s.TryApply(overlay).wantSuccess()
	next := &Outcome{t: s.t}
	if c := s.start(next, true); c != nil {
		s.checkSettled(c, s.configuration(overlay))
	}
	next.wantSuccess()
	return outcome
}

func (s *Session[S]) checkSettled(c *command, source configuration) {
	s.t.Helper()
	refreshed, ok := c.refresh(s.ctx, s.state)
	if !ok {
		return
	}
	applied, live := s.State(), factsOf(refreshed.value)
	for _, path := range applied.differences(live) {
		unsteady := slices.ContainsFunc(s.resource.Unsteady, func(prefix string) bool { return isUnder(path, prefix) })
		if !unsteady && !s.NoRefresh {
			s.t.Errorf("the apply left %s = %q, but the next refresh finds %q", path, applied[path], live[path])
		}
	}
	if planned, ok := c.plan(s.ctx, refreshed, source, true); ok && planned.action != NoChange {
		s.t.Errorf("the next plan is not empty: %s of %v, replaced by %v",
			planned.action, live.differences(factsOf(planned.planned.value)), planned.replacedBy)
	}
}

// Refresh is apply -refresh-only. Errors are in the outcome.
func (s *Session[S]) Refresh() *Outcome {
	s.t.Helper()
	return s.observe(func(c *command) { s.state, _ = c.refresh(s.ctx, s.state) })
}

// TryDestroy refreshes and destroys. Errors are in the outcome.
func (s *Session[S]) TryDestroy() *Outcome {
	s.t.Helper()
	return s.observe(func(c *command) {
		prior, ok := s.refreshed(c)
		if !ok {
			return
		}
		c.outcome.Action, s.state = Delete, prior
		c.planDestroy(s.ctx, prior)
		if c = s.start(c.outcome, true); c != nil {
			s.state = c.destroy(s.ctx, prior)
		}
	})
}

// Destroy is TryDestroy, and checks that the resource is gone.
func (s *Session[S]) Destroy() *Outcome {
	s.t.Helper()
	id := s.ID()
	outcome := s.TryDestroy().wantSuccess()
	if slices.Contains(s.resource.Live(s.Cloud), id) {
		s.t.Errorf("%s still exists after its destroy", id)
	}
	return outcome
}

// Import forgets the state, and imports an id. Errors are in the outcome.
func (s *Session[S]) Import(id string) *Outcome {
	s.t.Helper()
	return s.importWith(&tfprotov6.ImportResourceStateRequest{ID: id})
}

// ImportIdentity is Import for an identity, given as JSON.
func (s *Session[S]) ImportIdentity(identity string) *Outcome {
	s.t.Helper()
	return s.importWith(&tfprotov6.ImportResourceStateRequest{Identity: identityOf([]byte(identity))})
}

func identityOf(encoded []byte) *tfprotov6.ResourceIdentityData {
	if encoded == nil {
		return nil
	}
	return &tfprotov6.ResourceIdentityData{IdentityData: &tfprotov6.DynamicValue{JSON: encoded}}
}

func (s *Session[S]) importWith(request *tfprotov6.ImportResourceStateRequest) *Outcome {
	s.t.Helper()
	return s.observe(func(c *command) {
		s.state, request.TypeName = c.none(), c.typeName
		resp, err := c.server.ImportResourceState(s.ctx, request)
		must(s.t, err)
		if c.succeeded(resp.Diagnostics) {
			imported := resp.ImportedResources[0]
			s.state, _ = c.refresh(s.ctx, stored{value: c.schema.decode(s.t, imported.State), private: imported.Private, identity: imported.Identity})
		}
	})
}

// LoadState takes the one instance in a state file as the state. Errors of the
// upgrade are in the outcome.
func (s *Session[S]) LoadState(path string) *Outcome {
	s.t.Helper()
	return s.Load(OnlyInstance(s.t, path))
}

// OnlyInstance returns the one instance in a state file.
func OnlyInstance(t TB, path string) (only tfcli.Instance) {
	t.Helper()
	instances, err := tfcli.ReadState(path)
	must(t, err)
	if len(instances) != 1 {
		t.Fatalf("%s has %d instances, want 1", path, len(instances))
	}
	for _, instance := range instances {
		only = instance
	}
	return only
}

// Load is LoadState for an instance that a test has made or edited.
func (s *Session[S]) Load(instance tfcli.Instance) *Outcome {
	s.t.Helper()
	return s.observe(func(c *command) {
		resp, err := c.server.UpgradeResourceState(s.ctx, &tfprotov6.UpgradeResourceStateRequest{
			TypeName: c.typeName, Version: instance.SchemaVersion, RawState: &tfprotov6.RawState{JSON: instance.Attributes},
		})
		must(s.t, err)
		if c.succeeded(resp.Diagnostics) {
			s.state = stored{value: c.schema.decode(s.t, resp.UpgradedState), private: instance.Private, identity: identityOf(instance.Identity)}
		}
	})
}

// DropPrivateState drops the private state, as if upstream had made the resource.
func (s *Session[S]) DropPrivateState() { s.state.private = nil }

// PrivateState returns the stored private state.
func (s *Session[S]) PrivateState() string { return string(s.state.private) }

// State returns the stored attributes, or nil if there is no resource.
func (s *Session[S]) State() Facts { return factsOf(s.state.value) }

// ID returns the stored id, or "".
func (s *Session[S]) ID() string { return idOf(s.state.value) }

// Tainted reports whether the resource's create failed.
func (s *Session[S]) Tainted() bool { return s.state.tainted }

// Record returns the simulator's record of the resource.
func (s *Session[S]) Record() Facts {
	s.t.Helper()
	return s.resource.record(s.t, s.Cloud, s.ID())
}

func idOf(resource cty.Value) string {
	if resource.IsNull() {
		return ""
	}
	return resource.GetAttr("id").AsString()
}
