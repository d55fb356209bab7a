package protocol

import (
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/lifecycle"
)

func protocolDiagnostics(found []lifecycle.Diagnostic) []*tfprotov6.Diagnostic {
	converted := make([]*tfprotov6.Diagnostic, len(found))
	for i, d := range found {
		converted[i] = &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityWarning, Summary: d.Summary, Detail: d.Detail}
		if d.IsError {
			converted[i].Severity = tfprotov6.DiagnosticSeverityError
		}
		if d.At != nil {
			converted[i].Attribute = d.At.TerraformPath()
		}
	}
	return converted
}

func frameworkDiagnostics(found []lifecycle.Diagnostic) (converted diag.Diagnostics) {
	for _, d := range found {
		converted.Append(frameworkDiagnostic(d))
	}
	return converted
}

func frameworkDiagnostic(d lifecycle.Diagnostic) diag.Diagnostic {
	if d.IsError {
		return diag.NewErrorDiagnostic(d.Summary, d.Detail)
	}
	return diag.NewWarningDiagnostic(d.Summary, d.Detail)
}
