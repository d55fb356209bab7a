package lifecycle

import (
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

// waysOut ends the error of a plan, which also blocks destroy and -replace.
const waysOut = "This also blocks destroy and -replace. To go on, revert the edit; " +
	"or run `terraform taint` on the resource to replace it; or run `terraform destroy -refresh=false`."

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
	detail := explain(err)
	switch {
	case r.verb == Planning && r.id != "":
		detail += "\n\n" + waysOut
	case errors.Is(err, context.DeadlineExceeded) && r.resource.Timeouts.ByName()[string(r.verb)] > 0:
		detail += fmt.Sprintf("\n\nIf the cloud needs longer, raise %s in the resource's timeouts block.", r.verb)
	}
	r.report(Diagnostic{IsError: true, Summary: fmt.Sprintf("Cannot %s %s", r.verb, r.subject()), Detail: detail, At: at})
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
func explain(err error) string {
	detail := err.Error()
	if !strings.HasSuffix(detail, ".") {
		detail += "."
	}
	if failure, ok := errors.AsType[*cloudapi.Error](err); ok {
		detail += "\n\n" + failure.Advice()
	}
	return detail
}
