package table

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// Timeouts bound each whole operation. Those that are not zero are the defaults
// of the arguments of the resource's timeouts block.
type Timeouts struct{ Create, Read, Update, Delete time.Duration }

const timeoutsName = "timeouts"

// ByName returns the timeouts under the names of their arguments.
func (t Timeouts) ByName() map[string]time.Duration {
	return map[string]time.Duration{"create": t.Create, "read": t.Read, "update": t.Update, "delete": t.Delete}
}

// OverriddenBy applies the timeouts block of a state or a plan.
func (t Timeouts) OverriddenBy(resource value.Value) Timeouts {
	configured := resource.Fields[timeoutsName].Item(0)
	override := func(name string, timeout time.Duration) time.Duration {
		if parsed, err := time.ParseDuration(configured.Fields[name].Text); err == nil {
			return parsed
		}
		return timeout
	}
	return Timeouts{
		Create: override("create", t.Create), Read: override("read", t.Read),
		Update: override("update", t.Update), Delete: override("delete", t.Delete),
	}
}

// addTo gives a bound table its timeouts block, which the model does not hold.
func (t Timeouts) addTo(root *Attribute) {
	if t == (Timeouts{}) {
		return
	}
	block := &Attribute{
		Name: timeoutsName, Doc: "Limits on how long each operation may take.", Parent: root,
		Shape: One, Kind: Object, Single: true, Optional: true, Effect: StateOnly,
	}
	defaults := t.ByName()
	for _, name := range slices.Sorted(maps.Keys(defaults)) {
		if defaults[name] == 0 {
			continue
		}
		doc := fmt.Sprintf("Limit on a whole %s, such as `90s` or `1h30m`. Defaults to `%.0fm`.", name, defaults[name].Minutes())
		block.Children = append(block.Children, &Attribute{
			Name: name, Doc: doc, Parent: block, Kind: Text, Optional: true, Effect: StateOnly,
			goType: reflect.TypeFor[string](), Type: tftypes.String, Checks: []Check{EachItem("", checkDuration)},
		})
	}
	block.Type = block.terraformType()
	root.Children = append(root.Children, block)
	root.Type = root.terraformType()
}

func checkDuration(_ *Attribute, written value.Value) error {
	if duration, err := time.ParseDuration(written.Text); err != nil || duration <= 0 {
		return errors.New(`must be a positive duration, such as "90s" or "1h30m"`)
	}
	return nil
}
