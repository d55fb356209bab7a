package orchestration

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/opc"
)

const (
	// sharedModel is the only model of interface on the shared network.
	sharedModel = "e1000"
	// longestLabelStem leaves room for a number within the limit of 256.
	longestLabelStem = 250
)

var unfitForLabel = regexp.MustCompile(`[^\w-]`)

// expand spells a model for the API, with its short names in the container.
func expand(own opc.Container, m *model) orchestration {
	document := orchestration{
		Name:         own.Qualify(m.Name),
		Description:  m.Description,
		DesiredState: strings.ToLower(m.DesiredState),
		Tags:         append([]string{}, m.Tags...),
	}
	taken := map[string]bool{}
	for _, instance := range m.Instances {
		template := expandInstance(own, instance)
		document.Objects = append(document.Objects, object{
			Label:         freeLabel(template.Name, taken),
			Type:          instanceType,
			Orchestration: document.Name,
			Persistent:    instance.Persistent,
			Template:      template,
		})
	}
	return document
}

// freeLabel takes a label for an instance's object. Labels allow fewer
// characters than names do, and must differ within an orchestration.
func freeLabel(instance opc.QualifiedName, taken map[string]bool) string {
	stem := unfitForLabel.ReplaceAllString(instance.Base(), "_")
	stem = stem[:min(len(stem), longestLabelStem)]
	label := stem
	for n := 2; taken[label]; n++ {
		label = fmt.Sprintf("%s_%d", stem, n)
	}
	taken[label] = true
	return label
}

func expandInstance(own opc.Container, instance instanceBlock) template {
	networking := map[string]nic{}
	for _, block := range instance.NICs {
		networking[fmt.Sprintf(nicName, block.Index)] = expandNIC(own, block)
	}
	return template{
		Name:       own.Qualify(instance.Name),
		Shape:      instance.Shape,
		ImageList:  own.Qualify(instance.ImageList),
		Label:      instance.Label,
		Hostname:   instance.Hostname,
		ReverseDNS: &instance.ReverseDNS,
		BootOrder:  instance.BootOrder,
		Tags:       instance.Tags,
		SSHKeys:    lists.Map(instance.SSHKeys, own.Qualify),
		Attributes: parseAttributes(instance.InstanceAttributes),
		Networking: networking,
		Storage: lists.Map(instance.Storage, func(disk storageBlock) attachment {
			return attachment{Index: disk.Index, Volume: own.Qualify(disk.Volume)}
		}),
	}
}

func expandNIC(own opc.Container, block nicBlock) nic {
	sent := nic{
		NAT:           lists.Map(block.NAT, func(entry string) string { return own.QualifyNAT(entry, block.SharedNetwork) }),
		DNS:           block.DNS,
		NameServers:   block.NameServers,
		SearchDomains: block.SearchDomains,
		IPNetwork:     own.Qualify(block.IPNetwork),
		IP:            block.IPAddress,
		Address:       block.MACAddress,
		VNIC:          own.Qualify(block.VNIC),
	}
	if block.network() == sharedNetwork {
		sent.SecLists = lists.Map(block.SecLists, own.Qualify)
	} else {
		sent.VNICSets, sent.IsDefaultGateway = lists.Map(block.VNICSets, own.Qualify), block.IsDefaultGateway
	}
	if block.SharedNetwork {
		sent.Model = sharedModel
	}
	return sent
}
