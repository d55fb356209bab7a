package acctest

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
)

// stored is one resource's entry in state.
type stored struct {
	value    cty.Value
	private  []byte
	identity *tfprotov6.ResourceIdentityData
	tainted  bool
}

// change is a planned change of one resource.
type change struct {
	action     Action
	replacedBy []string
	config     cty.Value
	planned    stored
}

// command plays Terraform's part for one resource in one plan or apply. It
// keeps Terraform's order of requests and its checks of the answers.
type command struct {
	t        TB
	server   tfprotov6.ProviderServer
	typeName string
	schema   blockSchema
	outcome  *Outcome
	// ignored and forceReplace are ignore_changes and -replace.
	ignored      []string
	forceReplace bool
}

// configuration gives a resource's block as a plan or as an apply evaluates it.
type configuration func(applying bool) (cty.Value, error)

func fixed(config cty.Value) configuration {
	return func(bool) (cty.Value, error) { return config, nil }
}

func (c *command) none() stored { return stored{value: c.schema.null()} }

// succeeded notes the diagnostics of an answer, and reports whether it is usable.
func (c *command) succeeded(diags []*tfprotov6.Diagnostic) bool {
	ok := true
	for _, d := range diags {
		message := d.Summary + ": " + d.Detail
		switch {
		case d.Severity == tfprotov6.DiagnosticSeverityError:
			c.outcome.Errors, ok = append(c.outcome.Errors, message), false
		case !slices.Contains(c.outcome.Warnings, message):
			c.outcome.Warnings = append(c.outcome.Warnings, message)
		}
	}
	return ok
}

func (c *command) refresh(ctx context.Context, prior stored) (stored, bool) {
	if prior.value.IsNull() {
		return prior, true
	}
	resp, err := c.server.ReadResource(ctx, &tfprotov6.ReadResourceRequest{
		TypeName: c.typeName, CurrentState: c.schema.encode(c.t, prior.value),
		Private: prior.private, CurrentIdentity: prior.identity,
	})
	must(c.t, err)
	if !c.succeeded(resp.Diagnostics) {
		return prior, false
	}
	refreshed := stored{c.schema.decode(c.t, resp.NewState), resp.Private, resp.NewIdentity, prior.tainted}
	if refreshed.value.IsNull() {
		return c.none(), true
	}
	return refreshed, true
}

func (c *command) plan(ctx context.Context, prior stored, source configuration, applying bool) (change, bool) {
	config, err := source(applying)
	if err != nil {
		c.outcome.Errors = append(c.outcome.Errors, err.Error())
		return change{}, false
	}
	validation, err := c.server.ValidateResourceConfig(ctx, &tfprotov6.ValidateResourceConfigRequest{
		TypeName: c.typeName, Config: c.schema.encode(c.t, config),
	})
	must(c.t, err)
	if !c.succeeded(validation.Diagnostics) {
		return change{}, false
	}

	if prior.value.IsNull() || prior.tainted {
		planned, ok := c.planOnce(ctx, c.none(), config)
		if prior.tainted {
			planned.action = Replace
		}
		return planned, ok
	}
	first, ok := c.planOnce(ctx, prior, config)
	if !ok || first.action != Replace && !c.forceReplace {
		return first, ok
	}
	// The create of a replacement is planned with no state, but with the rest of the
	// first answer. Its warnings are dropped.
	warnings := c.outcome.Warnings
	second, ok := c.planOnce(ctx, stored{value: c.schema.null(), private: first.planned.private, identity: first.planned.identity}, config)
	c.outcome.Warnings = warnings
	if ok && second.planned.identity != nil {
		c.t.Errorf("the plan of a new resource holds the identity of the one that it replaces")
	}
	second.action, second.replacedBy = Replace, first.replacedBy
	return second, ok
}

func (c *command) planOnce(ctx context.Context, prior stored, config cty.Value) (change, bool) {
	// The engine ignores the proposed state, so the configuration can stand in.
	encoded := c.schema.encode(c.t, ignoreChanges(c.ignored, prior.value, config))
	resp, err := c.server.PlanResourceChange(ctx, &tfprotov6.PlanResourceChangeRequest{
		TypeName: c.typeName, Config: encoded, ProposedNewState: encoded,
		PriorState: c.schema.encode(c.t, prior.value), PriorPrivate: prior.private, PriorIdentity: prior.identity,
	})
	must(c.t, err)
	if !c.succeeded(resp.Diagnostics) {
		return change{}, false
	}

	planned := change{config: config, planned: stored{
		// With lenient checks, Terraform applies ignore_changes to the plan too.
		value:   ignoreChanges(c.ignored, prior.value, c.schema.decode(c.t, resp.PlannedState)),
		private: resp.PlannedPrivate, identity: resp.PlannedIdentity,
	}}
	for _, path := range resp.RequiresReplace {
		if changedAt(path, prior.value, planned.planned.value) {
			planned.replacedBy = append(planned.replacedBy, dotted(path))
		}
	}
	switch {
	case prior.value.IsNull():
		planned.action = Create
	case planned.replacedBy != nil:
		planned.action = Replace
	case planned.planned.value.RawEquals(prior.value):
		planned.action = NoChange
	default:
		planned.action = Update
	}
	return planned, true
}

// ignoreChanges puts the prior values at the dotted paths, where both sides have the path.
func ignoreChanges(paths []string, prior, later cty.Value) cty.Value {
	if prior.IsNull() || len(paths) == 0 {
		return later
	}
	ignoring, _ := cty.Transform(later, func(path cty.Path, v cty.Value) (cty.Value, error) {
		if stored, err := path.Apply(prior); err == nil && slices.Contains(paths, dottedPath(path)) {
			return stored, nil
		}
		return v, nil
	})
	return ignoring
}

func dotted(path *tftypes.AttributePath) string {
	var segments []string
	for _, step := range path.Steps() {
		switch step := step.(type) {
		case tftypes.AttributeName:
			segments = append(segments, string(step))
		case tftypes.ElementKeyInt:
			segments = append(segments, strconv.Itoa(int(step)))
		}
	}
	return strings.Join(segments, ".")
}

// changedAt reports whether Terraform would honour a replace flag on a path.
func changedAt(path *tftypes.AttributePath, before, after cty.Value) bool {
	var steps cty.Path
	for _, step := range path.Steps() {
		switch step := step.(type) {
		case tftypes.AttributeName:
			steps = steps.GetAttr(string(step))
		case tftypes.ElementKeyInt:
			steps = steps.IndexInt(int(step))
		}
	}
	old, oldErr := steps.Apply(before)
	planned, plannedErr := steps.Apply(after)
	return oldErr != nil || plannedErr != nil || !old.RawEquals(planned)
}

func isUnder(path, prefix string) bool { return path == prefix || strings.HasPrefix(path, prefix+".") }

// apply carries out a plan, after planning again with all values known.
func (c *command) apply(ctx context.Context, prior stored, source configuration, first change) stored {
	if first.action == Replace {
		// The delete gets the private state of the plan.
		doomed := prior
		doomed.private = first.planned.private
		if left := c.destroy(ctx, doomed); !left.value.IsNull() {
			return left
		}
		prior = c.none()
	}
	final, ok := c.plan(ctx, prior, source, true)
	switch {
	case !ok:
		return prior
	case final.action == Replace:
		c.outcome.Errors = append(c.outcome.Errors, "Provider produced inconsistent final plan: the update became a replacement")
		return prior
	}
	c.checkKept("the final plan", first.planned.value, final.planned.value)
	if final.action == NoChange {
		return prior
	}

	result, ok := c.write(ctx, prior, final)
	result.tainted = !ok && final.action == Create && !result.value.IsNull()
	if ok {
		c.checkKept("the apply", final.planned.value, result.value)
	}
	if !result.value.IsWhollyKnown() {
		c.t.Errorf("the apply left unknown values in state: %v", factsOf(result.value))
	}
	return result
}

// planDestroy is there for its warnings.
func (c *command) planDestroy(ctx context.Context, prior stored) {
	if prior.value.IsNull() {
		return
	}
	null := c.schema.encode(c.t, c.schema.null())
	resp, err := c.server.PlanResourceChange(ctx, &tfprotov6.PlanResourceChangeRequest{
		TypeName: c.typeName, Config: null, ProposedNewState: null,
		PriorState: c.schema.encode(c.t, prior.value), PriorPrivate: prior.private, PriorIdentity: prior.identity,
	})
	must(c.t, err)
	c.succeeded(resp.Diagnostics)
}

func (c *command) destroy(ctx context.Context, prior stored) stored {
	if prior.value.IsNull() {
		return prior
	}
	result, _ := c.write(ctx, prior, change{config: c.schema.null(), planned: stored{value: c.schema.null(), private: prior.private}})
	return result
}

func (c *command) write(ctx context.Context, prior stored, planned change) (stored, bool) {
	resp, err := c.server.ApplyResourceChange(ctx, &tfprotov6.ApplyResourceChangeRequest{
		TypeName: c.typeName, PriorState: c.schema.encode(c.t, prior.value), Config: c.schema.encode(c.t, planned.config),
		PlannedState:   c.schema.encode(c.t, planned.planned.value),
		PlannedPrivate: planned.planned.private, PlannedIdentity: planned.planned.identity,
	})
	must(c.t, err)
	ok := c.succeeded(resp.Diagnostics)
	result := stored{c.schema.decode(c.t, resp.NewState), resp.Private, resp.NewIdentity, prior.tainted}
	switch {
	case result.value.IsNull() && ok:
		return c.none(), true
	case result.value.IsNull():
		return prior, false
	}
	return result, ok
}

// checkKept fails the test if a later value breaks what a plan knew.
func (c *command) checkKept(later string, planned, actual cty.Value) {
	if keeps(planned, actual) {
		return
	}
	before, after := factsOf(planned), factsOf(actual)
	paths := slices.DeleteFunc(before.differences(after), func(path string) bool { return before[path] == Unknown })
	c.t.Errorf("%s is inconsistent with the plan; look among %v", later, paths)
}

func keeps(planned, actual cty.Value) bool {
	switch {
	case !planned.IsKnown():
		return true
	case planned.IsWhollyKnown() || !actual.IsKnown() || actual.IsNull():
		return planned.RawEquals(actual)
	case planned.Type().IsSetType():
		return !slices.ContainsFunc(planned.AsValueSlice(), func(item cty.Value) bool {
			return !slices.ContainsFunc(actual.AsValueSlice(), func(other cty.Value) bool { return keeps(item, other) })
		})
	}
	return slices.EqualFunc(planned.AsValueSlice(), actual.AsValueSlice(), keeps)
}
