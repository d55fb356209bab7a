package orchestration

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/opc"
)

// A short name means something else to every user at every site, and no
// attribute says whose it is. So these two facts go into private state.
const (
	userKey = "user"
	siteKey = "site"
)

var instanceDomain = regexp.MustCompile(`^compute-([^.]+)\.oraclecloud\.internal\.$`)

// privateState is what a plan, a read or a delete can recall.
type privateState interface{ Remembered(key string) string }

func rememberAccount(c *opc.Client, remember func(key, fact string)) {
	remember(userKey, string(c.Own))
	remember(siteKey, c.Site())
}

// checkAccount refuses credentials under which the names in state would stand
// for other objects. A resource with no short name suits the whole domain.
func checkAccount(own opc.Container, stored *model, private privateState) error {
	writer := cmp.Or(opc.Container(private.Remembered(userKey)), stored.likelyWriter(own))
	switch {
	case writer == own:
		return nil
	case writer.IdentityDomain() != own.IdentityDomain():
		return engine.WrongScope("identity domain", writer.IdentityDomain(), own.IdentityDomain(), "identity_domain in the opc block")
	case writer.Qualify(stored.ID) != own.Qualify(stored.ID) || !reflect.DeepEqual(expand(writer, stored), expand(own, stored)):
		return engine.WrongScope("the container of", writer.User(), own.User(), "user in the opc block")
	}
	return nil
}

// likelyWriter tells from the traces in upstream's state whose short names it
// holds. With no trace, it takes them for the current user's.
func (m *model) likelyWriter(current opc.Container) opc.Container {
	if opc.IsQualified(m.ID) {
		return opc.ContainerOf(opc.QualifiedName(m.ID).Container().IdentityDomain(), current.User())
	}
	for _, instance := range m.Instances {
		if owner := parseAttributes(instance.InstanceAttributes).owner(); owner != "" {
			return owner.Container()
		}
		if len(instance.Storage) > 0 && instance.Storage[0].Name != "" && !opc.IsQualified(instance.Name) {
			return opc.QualifiedName(instance.Storage[0].Name).Container()
		}
		if match := instanceDomain.FindStringSubmatch(instance.Domain); match != nil && !strings.EqualFold(match[1], current.IdentityDomain()) {
			return opc.ContainerOf(match[1], current.User())
		}
	}
	return current
}

// goneFromItsSite is the error for an orchestration that this site lacks. Since
// a site can have several addresses, a new one is doubted only then.
func goneFromItsSite(c *opc.Client, private privateState) error {
	if site, current := private.Remembered(siteKey), c.Site(); site != "" && site != current {
		return fmt.Errorf("%w. If both are one site, the orchestration is gone: run `terraform state rm` on it",
			engine.WrongScope("site", site, current, "endpoint in the opc block"))
	}
	return engine.ErrGone
}
