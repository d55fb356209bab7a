package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
)

// Diagnostic is an error or a warning for the user.
type Diagnostic struct {
	IsError         bool
	Summary, Detail string
	// At is the argument that it concerns, or nil.
	At *table.Pair
}

// blocksDestroy ends the error of a plan. It names no way round, such as a taint,
// that would lose what the refusal protects.
const blocksDestroy = "This also blocks -replace and destroy. To go on, mend or revert the edit. " +
	"Only if you mean to destroy the resource, pass -refresh=false to destroy."

// Diagnostics returns all that the request has to say.
func (r *Request) Diagnostics() []Diagnostic {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.diagnostics)
}

// Failed reports whether there is an error among them.
func (r *Request) Failed() bool {
	return slices.ContainsFunc(r.Diagnostics(), func(d Diagnostic) bool { return d.IsError })
}

// subject names the resource. Terraform folds diagnostics that share a summary,
// so without the id a fleet's restarts would show as one.
func (r *Request) subject() string { return strings.TrimSpace(r.resource.Type + " " + r.id) }

func (r *Request) warn(summary, detail string) {
	r.report(Diagnostic{Summary: r.subject() + ": " + summary, Detail: detail})
}

func (r *Request) fail(err error) { r.failAt(nil, err) }

func (r *Request) failAt(at *table.Pair, err error) {
	detail := r.explain(err)
	switch {
	case r.verb == Planning && r.id != "":
		detail += "\n\n" + blocksDestroy
	case errors.Is(err, context.DeadlineExceeded) && r.resource.Timeouts.ByName()[string(r.verb)] > 0:
		detail += fmt.Sprintf("\n\nIf the cloud needs longer, raise %s in the resource's timeouts block.", r.verb)
	}
	r.report(Diagnostic{IsError: true, Summary: fmt.Sprintf("Cannot %s %s", r.verb, r.subject()), Detail: detail, At: at})
}

// answered reports whether a lookup of a row or of the resource gave an answer. One
// that cannot tell gets a warning, and any other error fails the request. The rule
// then counts as false, which spares every walk from passing errors up.
func (r *Request) answered(at *table.Pair, err error) bool {
	var doubt table.CannotTell
	switch {
	case errors.As(err, &doubt):
		r.warn(cmp.Or(at.Attr.Path(), "the plan")+" could not be checked", r.redact(string(doubt), true))
	case err != nil && at.Parent == nil:
		r.fail(err)
	case err != nil:
		r.failAt(at, fmt.Errorf("%s: %w", at.Attr.Path(), err))
	}
	return err == nil
}

// report drops a repeat, as a read that is retried makes.
func (r *Request) report(diagnostic Diagnostic) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.ContainsFunc(r.diagnostics, func(earlier Diagnostic) bool {
		return earlier.Summary == diagnostic.Summary && earlier.Detail == diagnostic.Detail
	}) {
		r.diagnostics = append(r.diagnostics, diagnostic)
	}
}

// explain words an error, with the remedy if the cloud refused a call.
func (r *Request) explain(err error) string {
	detail := sentence(err.Error())
	report, _ := errors.AsType[cloudapi.Report](err)
	quoted := string(report)
	if failure, ok := errors.AsType[*cloudapi.Error](err); ok {
		detail, quoted = detail+"\n\n"+failure.Advice(), failure.Excerpt()
	}
	if before, after, quotes := strings.Cut(detail, quoted); quotes {
		return r.redact(before, true) + r.redactQuoted(quoted) + r.redact(after, true)
	}
	return r.redact(detail, true)
}

func sentence(text string) string { return strings.TrimSuffix(text, ".") + "." }
