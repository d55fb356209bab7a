package instance

import (
	"context"
	"errors"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

// byValues makes a ReplacesIf rule of a question about a row's old and new value.
func byValues[T any](holds func(old, wanted T) bool) func(context.Context, *planPhase) (bool, error) {
	return func(_ context.Context, plan *planPhase) (bool, error) { return holds(engine.Values[T](plan)), nil }
}

// sameByValues is byValues for SameIf.
func sameByValues[T any](same func(actual, wanted T) bool) func(*comparison) bool {
	return func(c *comparison) bool { return same(engine.Values[T](c)) }
}

// launchOnly is for an optional argument of the launch that no call returns.
func launchOnly(row instanceRow) instanceRow {
	return row.Optional().Computed().NeverReturned().Replaces()
}

// agreesWith checks that an old spelling of an argument does not contradict the new one.
func agreesWith(name string, other func(*instance) string) func(*configPhase) error {
	return func(config *configPhase) error {
		if _, own := engine.Values[string](config); own != "" && other(config.Model) != "" && !strings.EqualFold(own, other(config.Model)) {
			return errors.New("differs from " + name + "; remove it")
		}
		return nil
	}
}

// onlyIf is for a row that only some types of its block B have. With another type it
// is not sent, so it gets a warning and never counts as a change.
func onlyIf[B, V any](applies func(B) bool, isSet func(V) bool, row instanceRow) instanceRow {
	return row.Checked(func(config *configPhase) error {
		_, block := engine.Enclosing[B](config)
		if _, written := engine.Values[V](config); isSet(written) && !applies(*block) {
			return engine.NoEffect("does not apply to this type, and is not sent")
		}
		return nil
	}, "type").SameIf(func(c *comparison) bool {
		_, block := engine.Enclosing[B](c)
		return block != nil && !applies(*block)
	}, "type")
}

func nonZero[T comparable](v T) bool { return values.IfSet(v) != nil }

func isOn(flag *bool) bool { return values.From(flag) }

// isOff tells false from unset and from not reported.
func isOff(flag *bool) bool { return flag != nil && !*flag }

// turnedOff is the Protective rule of a flag.
func turnedOff(c *comparison) bool {
	actual, wanted := engine.Values[*bool](c)
	return isOn(wanted) && isOff(actual)
}

// otherThanSet is the Protective rule of a row in which any other value is a weaker one.
func otherThanSet(c *comparison) bool {
	_, wanted := engine.Values[string](c)
	return wanted != ""
}
