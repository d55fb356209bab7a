package opc

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

// A short name means something else to every user at every site, and no
// attribute says whose it is. So these two facts go into private state.
const (
	userNote = "user"
	siteNote = "site"
)

var instanceDomain = regexp.MustCompile(`^compute-([^.]+)\.oraclecloud\.internal\.$`)

func rememberAccount(op *op) {
	op.Remember(userNote, string(op.Client.own))
	op.Remember(siteNote, op.Client.endpoint.Host)
}

// checkAccount refuses credentials under which the names in state would stand
// for other objects. A resource with no short name suits the whole domain.
func checkAccount(op *op) error {
	own, stored := op.Client.own, op.Old
	writer := cmp.Or(container(op.Remembered(userNote)), stored.likelyWriter(own))
	switch {
	case writer == own:
		return nil
	case writer.identityDomain() != own.identityDomain():
		return engine.WrongScope("identity domain", writer.identityDomain(), own.identityDomain(), "identity_domain in the opc block")
	case writer.qualify(stored.ID) != own.qualify(stored.ID) || !reflect.DeepEqual(writer.document(stored), own.document(stored)):
		return engine.WrongScope("the container of", writer.user(), own.user(), "user in the opc block")
	}
	return nil
}

// likelyWriter tells from the traces in upstream's state whose short names it
// holds. With no trace, it takes them for the current user's.
func (m *model) likelyWriter(current container) container {
	if isQualified(m.ID) {
		return containerOf(qualifiedName(m.ID).container().identityDomain(), current.user())
	}
	for _, instance := range m.Instances {
		if owner := parseAttributes(instance.InstanceAttributes).owner(); owner != "" {
			return owner.container()
		}
		if len(instance.Storage) > 0 && instance.Storage[0].Name != "" && !isQualified(instance.Name) {
			return qualifiedName(instance.Storage[0].Name).container()
		}
		if match := instanceDomain.FindStringSubmatch(instance.Domain); match != nil && !strings.EqualFold(match[1], current.identityDomain()) {
			return containerOf(match[1], current.user())
		}
	}
	return current
}

// goneFromItsSite is the error for an orchestration that this site lacks. Since
// a site can have several addresses, a new one is doubted only then.
func goneFromItsSite(op *op) error {
	if site, current := op.Remembered(siteNote), op.Client.endpoint.Host; site != "" && site != current {
		return fmt.Errorf("%w. If both are one site, the orchestration is gone: run `terraform state rm` on it",
			engine.WrongScope("site", site, current, "endpoint in the opc block"))
	}
	return engine.ErrGone
}
