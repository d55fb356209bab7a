package engine

import (
	"reflect"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
)

// These stand in ChangesWith beside the names of attributes.
const (
	// AnyRestart is an update that stops or reboots the machine.
	AnyRestart = table.AnyRestart
	// AnyWrite is an update that runs a step.
	AnyWrite = table.AnyWrite
)

// ChangesWith makes a Computed value that is not configured unknown when one of
// the named attributes changes.
func (r Row[M, C]) ChangesWith(names ...string) Row[M, C] {
	r.attr.ChangesWith = names
	return r.option("ChangesWith", computed, read, naming(names))
}

// ChangesIf is ChangesWith for any update of which the rule holds. The rule must
// also hold while an input that could make it hold is unknown.
func (r Row[M, C]) ChangesIf(rule func(*Plan[M, C]) bool) Row[M, C] {
	r.attr.ChangesIf = func(call table.Call) bool { return rule(planOf[M, C](call)) }
	return r.option("ChangesIf", computed, read, given(rule != nil))
}

// Derived plans a row's value from the arguments and the provider's settings. T
// is the type of its field. A change of it has the row's effect, even if the row
// is Computed alone. The function sees the configured or else the stored value
// in Draft.New. The value is unknown while one of the named inputs is.
func Derived[M, C, T any](r Row[M, C], compute func(*Draft[M, C]) T, inputs ...string) Row[M, C] {
	r.attr.Derived = &table.Derivation{
		Result: reflect.TypeFor[T](), Inputs: inputs,
		Compute: func(call table.Call) reflect.Value { return reflect.ValueOf(compute(draftOf[M, C](call))) },
	}
	return r.option("Derived", computed, notBlock, given(compute != nil))
}
