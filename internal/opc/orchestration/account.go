package orchestration

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"regexp"
	"slices"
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
	if container := m.container(); container != "" {
		if opc.IsQualified(m.ID) {
			return opc.ContainerOf(container.IdentityDomain(), current.User())
		}
		return container
	}
	for _, instance := range m.Instances {
		if match := instanceDomain.FindStringSubmatch(instance.Domain); match != nil && !strings.EqualFold(match[1], current.IdentityDomain()) {
			return opc.ContainerOf(match[1], current.User())
		}
	}
	return current
}

// container is the orchestration's own, or "" if the state does not show it.
func (m *model) container() opc.Container {
	if opc.IsQualified(m.ID) {
		return opc.QualifiedName(m.ID).Container()
	}
	for _, instance := range m.Instances {
		if owner := cmp.Or(parseAttributes(instance.InstanceAttributes).owner(), parseAttributes(instance.Attributes).owner()); owner != "" {
			return owner.Container()
		}
		if len(instance.Storage) > 0 && instance.Storage[0].Name != "" && !opc.IsQualified(instance.Name) {
			return opc.QualifiedName(instance.Storage[0].Name).Container()
		}
	}
	return ""
}

// findStored is find for the orchestration of a state, under credentials that suit it.
func (a api) findStored(ctx context.Context, stored *model, private privateState) (*orchestration, error) {
	if err := checkAccount(a.Own, stored, private); err != nil {
		return nil, err
	}
	return a.find(ctx, a.Own.Qualify(stored.ID))
}

// confirmGone is the error for an orchestration that this site lacks: ErrGone, if it
// is the right site. Since a site can have several addresses, one is doubted only then.
func (a api) confirmGone(ctx context.Context, stored *model, private privateState) error {
	const forget = "the orchestration is gone: run `terraform state rm` on it"
	switch site := private.Remembered(siteKey); {
	case site == a.Site(), site == "" && a.holdsTraceOf(ctx, stored):
		return engine.ErrGone
	case site != "":
		return fmt.Errorf("%w. If both are one site, %s", engine.WrongScope("site", site, a.Site(), "endpoint in the opc block"), forget)
	}
	return fmt.Errorf("the orchestration was not found at site %s as user %s. The state does not record its site, and nothing else that it "+
		"names was found there. Check endpoint, identity_domain and user in the opc block. If they are right, %s", a.Site(), a.Own, forget)
}

// holdsTraceOf looks for a volume or an address of the state, or for its container.
// Keys and lists prove nothing, as every site and user may have them under one name.
func (a api) holdsTraceOf(ctx context.Context, stored *model) bool {
	has := func(collection opc.Collection, name string) bool {
		qualified := a.Own.Qualify(name)
		if strings.HasPrefix(name, opc.PoolPrefix) || stored.container() == "" && opc.IsQualified(name) {
			return false // It says nothing of the user.
		}
		exists, err := a.Has(ctx, collection, qualified)
		return exists && err == nil
	}
	for _, instance := range stored.Instances {
		if slices.ContainsFunc(instance.Storage, func(disk storageBlock) bool { return has(opc.Volumes, disk.Volume) }) {
			return true
		}
		for _, nic := range instance.NICs {
			if slices.ContainsFunc(nic.NAT, func(entry string) bool { return has(nic.reservations(), entry) }) {
				return true
			}
		}
	}
	if stored.container() == "" {
		return false
	}
	neighbours, err := a.list(ctx, stored.container())
	return len(neighbours) > 0 && err == nil
}
