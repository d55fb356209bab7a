package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
)

// ErrGone is what a read or a delete returns once it has confirmed that the
// resource does not exist.
var ErrGone = errors.New("the resource does not exist")

// WrongScope is the error for credentials or settings that point elsewhere than
// the resource lives. The scope is "account", "region" or the like, and the
// settings are those that choose it.
func WrongScope(scope, stored, current, settings string) error {
	return fmt.Errorf("the resource is in %s %s, but the provider is set up for %s %s. "+
		"Set %s as for the provider that created it", scope, stored, scope, current, settings)
}

// waysOut ends the error of a plan, which also blocks destroy and -replace.
const waysOut = "This also blocks destroy and -replace. To go on, revert the edit; " +
	"or run `terraform taint` on the resource to replace it; or run `terraform destroy -refresh=false`."

const (
	validating = "accept"
	planning   = "plan"
	creating   = "create"
	reading    = "read"
	updating   = "update"
	deleting   = "delete"
	importing  = "import"
)

// subject names the resource. Terraform folds diagnostics that share a summary,
// so without the id a fleet's restarts would show as one.
func (r *run) subject() string { return strings.TrimSpace(r.def.typeName + " " + r.id) }

func (r *run) warn(summary, detail string) {
	r.report(diag.NewWarningDiagnostic(r.subject()+": "+summary, detail))
}

// fail turns an error into a diagnostic.
func (r *run) fail(err error) { r.failAt(nil, err) }

func (r *run) failAt(at *place, err error) {
	summary, detail := "Cannot "+r.verb+" "+r.subject(), explain(err)
	switch {
	case r.verb == validating:
		summary = "Invalid " + at.attr.path()
	case r.verb == planning && r.id != "":
		detail += "\n\n" + waysOut
	case errors.Is(err, context.DeadlineExceeded) && r.def.timeouts.named()[r.verb] > 0:
		detail += fmt.Sprintf("\n\nIf the cloud needs longer, raise %s in the resource's timeouts block.", r.verb)
	}

	r.report(at.locate(diag.NewErrorDiagnostic(summary, detail)))
}

// locate points a diagnostic at the place in the configuration, if there is one.
func (p *place) locate(diagnostic diag.Diagnostic) diag.Diagnostic {
	if p == nil || p.parent == nil {
		return diagnostic
	}
	path, _ := p.terraformPath()
	return diag.WithPath(path, diagnostic)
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

func (r *run) report(diagnostic diag.Diagnostic) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.diags.Append(diagnostic)
}

func (r *run) failed() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.diags.HasError()
}
