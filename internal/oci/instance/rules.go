package instance

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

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

// misfit is the error for the rows of a block that are set but do not apply to its type.
func misfit(kind string, rows map[string]bool) error {
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		if rows[name] {
			return fmt.Errorf("is %s, to which %s does not apply; remove that argument", kind, name)
		}
	}
	return nil
}
