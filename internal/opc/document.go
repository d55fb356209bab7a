package opc

import (
	"fmt"
	"regexp"
	"strings"
)

const (
	// sharedModel is the only model of interface on the shared network.
	sharedModel = "e1000"
	// longestLabelStem leaves room for a number within the limit of 256.
	longestLabelStem = 250
)

var unfitForLabel = regexp.MustCompile(`[^\w-]`)

// document spells a model for the API, with its short names in this container.
func (c container) document(m *model) orchestration {
	document := orchestration{
		Name:         c.qualify(m.Name),
		Description:  m.Description,
		DesiredState: strings.ToLower(m.DesiredState),
		Tags:         append([]string{}, m.Tags...),
	}
	taken := map[string]bool{}
	for _, instance := range m.Instances {
		template := c.template(instance)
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
func freeLabel(instance qualifiedName, taken map[string]bool) string {
	stem := unfitForLabel.ReplaceAllString(instance.base(), "_")
	stem = stem[:min(len(stem), longestLabelStem)]
	label := stem
	for n := 2; taken[label]; n++ {
		label = fmt.Sprintf("%s_%d", stem, n)
	}
	taken[label] = true
	return label
}

func (c container) template(instance instanceBlock) template {
	networking := map[string]nic{}
	for _, block := range instance.NICs {
		networking[fmt.Sprintf(nicName, block.Index)] = c.nic(block)
	}
	return template{
		Name:       c.qualify(instance.Name),
		Shape:      instance.Shape,
		ImageList:  c.qualify(instance.ImageList),
		Label:      instance.Label,
		Hostname:   instance.Hostname,
		ReverseDNS: &instance.ReverseDNS,
		BootOrder:  instance.BootOrder,
		Tags:       instance.Tags,
		SSHKeys:    c.qualifyAll(instance.SSHKeys),
		Attributes: parseAttributes(instance.InstanceAttributes),
		Networking: networking,
		Storage: convert(instance.Storage, func(disk storageBlock) attachment {
			return attachment{Index: disk.Index, Volume: c.qualify(disk.Volume)}
		}),
	}
}

func (c container) nic(block nicBlock) nic {
	sent := nic{
		SecLists:         c.qualifyAll(block.SecLists),
		NAT:              convert(block.NAT, func(entry string) string { return c.qualifyNAT(entry, block.SharedNetwork) }),
		DNS:              block.DNS,
		NameServers:      block.NameServers,
		SearchDomains:    block.SearchDomains,
		IPNetwork:        c.qualify(block.IPNetwork),
		IP:               block.IPAddress,
		Address:          block.MACAddress,
		VNIC:             c.qualify(block.VNIC),
		VNICSets:         c.qualifyAll(block.VNICSets),
		IsDefaultGateway: block.IsDefaultGateway,
	}
	if block.SharedNetwork {
		sent.Model = sharedModel
	}
	return sent
}
