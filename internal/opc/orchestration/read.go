package orchestration

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/opc"
)

// livePaths are the attributes that only a live instance tells.
var livePaths = []engine.Path[model]{
	t.Path("instance.id"), t.Path("instance.attributes"), t.Path("instance.availability_domain"), t.Path("instance.domain"),
	t.Path("instance.entry"), t.Path("instance.fingerprint"), t.Path("instance.fqdn"), t.Path("instance.image_format"),
	t.Path("instance.ip_address"), t.Path("instance.placement_requirements"), t.Path("instance.platform"), t.Path("instance.priority"),
	t.Path("instance.quota_reservation"), t.Path("instance.relationships"), t.Path("instance.resolvers"), t.Path("instance.site"),
	t.Path("instance.start_time"), t.Path("instance.state"), t.Path("instance.vcable"), t.Path("instance.virtio"),
	t.Path("instance.vnc_address"), t.Path("instance.storage.name"),
}

func readOrchestration(ctx context.Context, read *read) (*model, error) {
	c, own := api{read.Client}, read.Client.Own
	found, err := c.findStored(ctx, read.Stored, read)
	switch {
	case errors.Is(err, engine.ErrGone) && read.During != engine.InImport:
		return nil, c.confirmGone(ctx, read.Stored, read)
	case err == nil && read.During == engine.BeforeWrite:
		err = checkSeen(found, read.Stored, read)
	}
	if err != nil {
		return nil, err
	}
	switch err := c.addInstances(ctx, found); {
	case cloudapi.HasStatus(err, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented):
		read.NotReported(err, livePaths...)
	case err != nil:
		return nil, err
	}
	if read.During == engine.InRefresh {
		warnOfDamage(read, found)
	}
	rememberAccount(read.Client, read.Remember)
	read.Remember(contentsKey, contentsOf(found).String())

	m := &model{
		ID:           read.Stored.ID,
		Name:         own.Shorten(found.Name),
		Description:  found.Description,
		DesiredState: found.DesiredState,
		Tags:         found.Tags,
		Version:      found.Version,
	}
	for _, o := range found.instanceObjects() {
		stored, known := read.Stored.instance(own, o.Template.Name)
		if known {
			read.NotReported(errOmitted, omittedArguments(own, stored, o)...)
		}
		if read.During == engine.AfterCreate {
			o.showLiveExposure()
		}
		m.Instances = append(m.Instances, flattenInstance(own, o, stored))
	}
	if read.During == engine.InImport {
		m.ID = m.Name
	}
	slices.SortFunc(m.Instances, func(a, b instanceBlock) int { return cmp.Compare(a.Name, b.Name) })
	return m, nil
}

// flattenInstance takes the arguments from the template, because the live
// instance respells some and other resources add to others. It supplies only
// what the template leaves open.
func flattenInstance(own opc.Container, o *object, stored instanceBlock) instanceBlock {
	template, live := o.Template, cmp.Or(o.Health.Instance, &liveInstance{})
	liveHost, inDomain := strings.CutSuffix(live.Hostname, "."+live.Domain)
	if !inDomain {
		liveHost, _, _ = strings.Cut(live.Hostname, ".")
	}
	return instanceBlock{
		Name:               own.Shorten(template.Name),
		Shape:              template.Shape,
		Persistent:         o.Persistent,
		InstanceAttributes: template.Attributes.String(),
		BootOrder:          template.BootOrder,
		Hostname:           cmp.Or(template.Hostname, liveHost),
		ImageList:          own.Shorten(template.ImageList),
		Label:              cmp.Or(template.Label, live.Label),
		ReverseDNS:         template.ReverseDNS == nil || *template.ReverseDNS,
		SSHKeys:            lists.Map(template.SSHKeys, own.Shorten),
		Tags:               template.Tags,
		NICs:               flattenNICs(own, template.Networking, live.Networking),
		Storage:            flattenStorage(own, template.Storage, live.Storage),

		ID:                    live.Name.Base(),
		Attributes:            live.Attributes.without(template.Attributes, parseAttributes(stored.InstanceAttributes).configured()).String(),
		AvailabilityDomain:    live.AvailabilityDomain,
		Domain:                live.Domain,
		Entry:                 live.Entry,
		Fingerprint:           live.Fingerprint,
		FQDN:                  live.Hostname,
		ImageFormat:           live.ImageFormat,
		IPAddress:             live.IP,
		PlacementRequirements: slices.Sorted(slices.Values(live.PlacementRequirements)),
		Platform:              live.Platform,
		Priority:              live.Priority,
		QuotaReservation:      live.QuotaReservation,
		Relationships:         sortedStrings(live.Relationships),
		Resolvers:             slices.Sorted(slices.Values(live.Resolvers)),
		Site:                  live.Site,
		StartTime:             live.StartTime,
		State:                 live.State,
		VCable:                own.Shorten(live.VCable),
		Virtio:                live.Virtio,
		VNCAddress:            live.VNC,
	}
}

func flattenNICs(own opc.Container, sent, live map[string]nic) []nicBlock {
	if len(sent) == 0 {
		sent = map[string]nic{defaultNIC: {}}
	}
	var blocks []nicBlock
	for _, name := range slices.Sorted(maps.Keys(sent)) {
		nic, actual := sent[name], live[name]
		block := nicBlock{
			SharedNetwork:    nic.IPNetwork == "",
			SecLists:         lists.Map(orElse(nic.SecLists, actual.SecLists), own.Shorten),
			NAT:              lists.Map(nic.NAT, own.ShortenNAT),
			DNS:              orElse(nic.DNS, actual.DNS),
			NameServers:      nic.NameServers,
			SearchDomains:    nic.SearchDomains,
			IPNetwork:        own.Shorten(nic.IPNetwork),
			IPAddress:        nic.IP,
			MACAddress:       cmp.Or(nic.Address, actual.Address),
			IsDefaultGateway: nic.IsDefaultGateway,
			VNIC:             own.Shorten(nic.VNIC),
			VNICSets:         lists.Map(nic.VNICSets, own.Shorten),
		}
		if _, err := fmt.Sscanf(name, nicName, &block.Index); err == nil {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

func flattenStorage(own opc.Container, sent, live []attachment) []storageBlock {
	attachmentNames := map[int64]string{}
	for _, disk := range live {
		attachmentNames[disk.Index] = disk.Name
	}
	blocks := lists.Map(sent, func(disk attachment) storageBlock {
		return storageBlock{Index: disk.Index, Volume: own.Shorten(disk.Volume), Name: attachmentNames[disk.Index]}
	})
	slices.SortFunc(blocks, func(a, b storageBlock) int { return cmp.Compare(a.Index, b.Index) })
	return blocks
}

func orElse[T any](items, fallback []T) []T {
	if len(items) == 0 {
		return fallback
	}
	return items
}

func sortedStrings(values []any) []string {
	var texts []string
	for _, value := range values {
		if text, ok := value.(string); ok {
			texts = append(texts, text)
		}
	}
	slices.Sort(texts)
	return texts
}
