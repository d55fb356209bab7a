package orchestration

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

const runningState = "running"

// warnOfDamage shows what the plan cannot, as the templates are unchanged.
func warnOfDamage(read *read, found *orchestration) {
	const remedy = "The plan compares the configuration with the orchestration's templates, so it does not show this. " +
		"Put it right in the cloud, or apply with -replace to launch all the instances anew."
	if contentsOf(found).isNamesakeOf(recallContents(read)) {
		read.Warn("another orchestration has taken its name", "The one in the state is gone, and this plan acts on its namesake. "+
			"If that is someone else's, run `terraform state rm` on the resource, and choose another name.")
	}
	if err := found.failure(); err != nil {
		read.WarnOf("the orchestration has failed", fmt.Errorf("%w\n\n%s", err, remedy))
	}
	for _, o := range found.instanceObjects() {
		if lost := o.lostParts(); len(lost) > 0 {
			read.Warn(fmt.Sprintf("instance %s has lost a part", o.Health.Instance.Name.Base()),
				"The instance no longer has "+strings.Join(lost, ", ")+".\n\n"+remedy)
		}
	}
}

// lostParts lists, by their places, what the template attaches and the live instance lacks.
func (o *object) lostParts() (lost []string) {
	live := o.Health.Instance
	if live == nil || live.State != runningState {
		return nil
	}
	for _, disk := range o.Template.Storage {
		if !slices.ContainsFunc(live.Storage, func(has attachment) bool { return cmp.Or(has.Volume, has.ListedVolume) == disk.Volume }) {
			lost = append(lost, fmt.Sprintf("the volume at index %d", disk.Index))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(o.Template.Networking)) {
		sent, has := o.Template.Networking[name], live.Networking[name]
		if len(values.Without(sent.SecLists, has.SecLists)) > 0 {
			lost = append(lost, "one of the sec_lists of "+name)
		}
		if len(values.Without(sent.NAT, has.NAT)) > 0 {
			lost = append(lost, "a nat address of "+name)
		}
	}
	return lost
}

// showLiveExposure is for a new instance, to which nobody else has added anything.
// Where it is more open than its template, its own values take the template's place.
func (o *object) showLiveExposure() {
	for name, sent := range o.Template.Networking {
		has := values.From(o.Health.Instance).Networking[name]
		if len(sent.SecLists) > 0 && len(values.Without(has.SecLists, sent.SecLists)) > 0 ||
			len(has.SecLists) > 0 && len(values.Without(sent.SecLists, has.SecLists)) > 0 {
			sent.SecLists = has.SecLists
		}
		if len(has.NAT) > len(sent.NAT) {
			sent.NAT = has.NAT
		}
		o.Template.Networking[name] = sent
	}
}

// inOtherLists holds for any difference: one list lets traffic in, and another's policy keeps it out.
func inOtherLists(c *comparison) bool {
	actual, wanted := engine.Values[[]string](c)
	return len(actual) > 0 && len(wanted) > 0
}

func hasMoreAddresses(c *comparison) bool {
	actual, wanted := engine.Values[[]string](c)
	return len(actual) > len(wanted)
}
