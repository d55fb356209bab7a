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

func (c *command) plan(ctx context.Context, prior stored, source string, applying bool) (change, bool) {
	config, diags := c.schema.parse(source, applying)
	if diags.HasErrors() {
		c.outcome.Errors = append(c.outcome.Errors, diags.Error())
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
	if !ok || first.action != Replace {
		return first, ok
	}
	// The create of a replacement is planned with no state, but with the rest of the first answer.
	second, ok := c.planOnce(ctx, stored{value: c.schema.null(), private: first.planned.private, identity: first.planned.identity}, config)
	if second.planned.private != nil || second.planned.identity != nil {
		c.t.Errorf("the plan of a new resource holds the private state or the identity of the one that it replaces")
	}
	second.action, second.replacedBy = Replace, first.replacedBy
	return second, ok
}

func (c *command) planOnce(ctx context.Context, prior stored, config cty.Value) (change, bool) {
	// The engine ignores the proposed state, so the configuration can stand in.
	encoded := c.schema.encode(c.t, config)
	resp, err := c.server.PlanResourceChange(ctx, &tfprotov6.PlanResourceChangeRequest{
		TypeName: c.typeName, Config: encoded, ProposedNewState: encoded,
		PriorState: c.schema.encode(c.t, prior.value), PriorPrivate: prior.private, PriorIdentity: prior.identity,
	})
	must(c.t, err)
	if !c.succeeded(resp.Diagnostics) {
		return change{}, false
	}

	planned := change{config: config, planned: stored{
		value: c.schema.decode(c.t, resp.PlannedState), private: resp.PlannedPrivate, identity: resp.PlannedIdentity,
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
func (c *command) apply(ctx context.Context, prior stored, source string, first change) stored {
	if first.action == Replace {
		if prior = c.destroy(ctx, prior); !prior.value.IsNull() {
			return prior
		}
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
