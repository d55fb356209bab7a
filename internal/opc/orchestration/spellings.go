package orchestration

import (
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/opc"
)

func sameName(c *comparison) bool {
	actual, wanted := engine.Values[string](c)
	return c.Client.Own.Qualify(actual) == c.Client.Own.Qualify(wanted)
}

// sameNames sorts, as AnyOrder sees only a new order of the same spellings.
func sameNames(c *comparison) bool {
	sorted := func(names []string) []opc.QualifiedName {
		return slices.Sorted(slices.Values(lists.Map(names, c.Client.Own.Qualify)))
	}
	actual, wanted := engine.Values[[]string](c)
	return slices.Equal(sorted(actual), sorted(wanted))
}

// onNoIPNetwork sees through upstream's state, in which the interface that the
// service adds to the shared network has shared_network = false.
func onNoIPNetwork(c *comparison) bool {
	actual, wanted := engine.Enclosing[nicBlock](c)
	return actual.IPNetwork == "" && wanted.IPNetwork == ""
}

// sameHosts sees through the domain that a live instance adds to a short name.
func sameHosts(c *comparison) bool {
	actual, wanted := engine.Values[[]string](c)
	instance, _ := engine.Enclosing[instanceBlock](c)
	return slices.EqualFunc(actual, wanted, func(a, w string) bool { return a == w || a == w+"."+instance.Domain })
}
