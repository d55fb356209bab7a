package engine

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

func protocolDiagnostics(diags diag.Diagnostics) []*tfprotov6.Diagnostic {
	converted := make([]*tfprotov6.Diagnostic, len(diags))
	for i, d := range diags {
		converted[i] = &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityError, Summary: d.Summary(), Detail: d.Detail()}
		if d.Severity() == diag.SeverityWarning {
			converted[i].Severity = tfprotov6.DiagnosticSeverityWarning
		}
		if located, ok := d.(diag.DiagnosticWithPath); ok {
			converted[i].Attribute = protocolPath(located.Path())
		}
	}
	return converted
}

// protocolPath converts a path of terraformPath, which has names and indexes only.
func protocolPath(from path.Path) *tftypes.AttributePath {
	converted := tftypes.NewAttributePath()
	for _, step := range from.Steps() {
		switch step := step.(type) {
		case path.PathStepAttributeName:
			converted = converted.WithAttributeName(string(step))
		case path.PathStepElementKeyInt:
			converted = converted.WithElementKeyInt(int(step))
		}
	}
	return converted
}

// rawPrivate is private state in the framework's format, in which an apply will
// read it: a JSON object of base64 values.
type rawPrivate struct {
	encoded []byte
	values  map[string][]byte
}

func parsePrivate(encoded []byte) *rawPrivate {
	private := &rawPrivate{encoded: encoded}
	if json.Unmarshal(encoded, &private.values) != nil || private.values == nil {
		private.values = map[string][]byte{} // It is empty, or upstream's.
	}
	return private
}

// awaitsFramework reports whether an import has left the framework a note for
// the read that follows.
func (p *rawPrivate) awaitsFramework() bool { return p.values[".import_before_read"] != nil }

func (p *rawPrivate) GetKey(_ context.Context, key string) ([]byte, diag.Diagnostics) {
	return p.values[key], nil
}

func (p *rawPrivate) SetKey(_ context.Context, key string, stored []byte) (diags diag.Diagnostics) {
	if stored == nil && p.values[key] == nil {
		return nil
	}
	if p.values[key] = stored; stored == nil {
		delete(p.values, key)
	}
	var err error
	if p.encoded, err = json.Marshal(p.values); err != nil {
		diags.AddError("Cannot encode private state", err.Error())
	}
	return diags
}
