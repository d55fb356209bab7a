package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Timeouts bound each whole operation. Those that are not zero are the defaults
// of the arguments of the resource's timeouts block.
type Timeouts struct{ Create, Read, Update, Delete time.Duration }

const timeoutsName = "timeouts"

func (t Timeouts) named() map[string]time.Duration {
	return map[string]time.Duration{creating: t.Create, reading: t.Read, updating: t.Update, deleting: t.Delete}
}

func (t Timeouts) overriddenBy(resource value) Timeouts {
	configured := itemAt(resource.fields[timeoutsName], 0)
	override := func(name string, timeout time.Duration) time.Duration {
		if parsed, err := time.ParseDuration(configured.fields[name].text); err == nil {
			return parsed
		}
		return timeout
	}
	return Timeouts{
		Create: override(creating, t.Create), Read: override(reading, t.Read),
		Update: override(updating, t.Update), Delete: override(deleting, t.Delete),
	}
}

// addTo gives a bound table its timeouts block, which the model does not hold.
func (t Timeouts) addTo(root *attribute) {
	block := &attribute{
		name: timeoutsName, doc: "Limits on how long each operation may take.", parent: root,
		shape: one, kind: object, single: true, optional: true, local: true, effects: 1,
	}
	defaults := t.named()
	for _, name := range slices.Sorted(maps.Keys(defaults)) {
		if defaults[name] == 0 {
			continue
		}
		doc := fmt.Sprintf("Limit on a whole %s, such as `90s` or `1h30m`. Defaults to `%.0fm`.", name, defaults[name].Minutes())
		block.children = append(block.children, &attribute{
			name: name, doc: doc, parent: block, kind: text, optional: true, local: true, effects: 1,
			goType: reflect.TypeFor[string](), tfType: tftypes.String, checks: []check{textCheck("", checkDuration)},
		})
	}
	block.tfType = block.terraformType()
	root.children = append(root.children, block)
	root.tfType = root.terraformType()
}

func checkDuration(written string) error {
	if duration, err := time.ParseDuration(written); err != nil || duration <= 0 {
		return errors.New(`must be a positive duration, such as "90s" or "1h30m"`)
	}
	return nil
}

// bounded applies the timeout of the operation that is running.
func (r *run) bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	if timeout := r.timeouts.named()[r.verb]; timeout > 0 {
		return context.WithTimeout(ctx, timeout)
	}
	return context.WithCancel(ctx)
}
