package orchestration

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/opc"
)

func readOrchestration(ctx context.Context, read *read) (*model, error) {
	c, own := api{read.Client}, read.Client.Own
	if err := checkAccount(own, read.Stored, read); err != nil {
		return nil, err
	}
	found, err := c.find(ctx, own.Qualify(read.Stored.ID))
	if errors.Is(err, engine.ErrGone) {
		return nil, goneFromItsSite(read.Client, read)
	}
	if err == nil {
		err = c.addInstances(ctx, found)
	}
	if err != nil {
		return nil, err
	}
	rememberAccount(read.Client, read.Remember)
	if read.During == engine.InRefresh {
		warnOfDamage(read, found)
	}

	m := &model{
		ID:           read.Stored.ID,
		Name:         own.Shorten(found.Name),
		Description:  found.Description,
		DesiredState: found.DesiredState,
		Tags:         found.Tags,
		Version:      found.Version,
		Instances:    lists.Map(found.instanceObjects(), func(o *object) instanceBlock { return flattenInstance(own, o) }),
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
func flattenInstance(own opc.Container, o *object) instanceBlock {
	template, live := o.Template, cmp.Or(o.Health.Instance, &liveInstance{})
	liveHost, _, _ := strings.Cut(live.Hostname, ".")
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
		Attributes:            live.Attributes.String(),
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
		sent = map[string]nic{"eth0": {}} // as the service adds it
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

// warnOfDamage shows what the plan cannot, as the templates are unchanged.
func warnOfDamage(read *read, found *orchestration) {
	const remedy = "\n\nThe plan compares the configuration with the orchestration's templates, so it does not show this. " +
		"Put it right in the cloud, or apply with -replace to launch all the instances anew."
	if err := found.failure(); err != nil {
		read.Warn("the orchestration has failed", err.Error()+remedy)
	}
	for _, o := range found.instanceObjects() {
		if lost := o.lostParts(); len(lost) > 0 {
			read.Warn(fmt.Sprintf("instance %s has lost a part", read.Client.Own.Shorten(o.Template.Name)),
				"The instance no longer has "+strings.Join(lost, ", ")+"."+remedy)
		}
	}
}

// lostParts lists what the template attaches and the live instance lacks.
func (o *object) lostParts() []string {
	live := o.Health.Instance
	if live == nil || live.State != "running" {
		return nil
	}
	present := parts(live.Storage, live.Networking)
	return slices.DeleteFunc(parts(o.Template.Storage, o.Template.Networking), func(part string) bool {
		return slices.Contains(present, part)
	})
}

func parts(storage []attachment, networking map[string]nic) []string {
	var all []string
	for _, disk := range storage {
		all = append(all, "the volume "+string(cmp.Or(disk.Volume, disk.ListedVolume)))
	}
	for _, name := range slices.Sorted(maps.Keys(networking)) {
		for _, list := range networking[name].SecLists {
			all = append(all, fmt.Sprintf("the security list %s on %s", list, name))
		}
		for _, entry := range networking[name].NAT {
			all = append(all, fmt.Sprintf("the address %s on %s", entry, name))
		}
	}
	return all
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
