package orchestration

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/opc"
)

// A template comes back as it was sent, and an empty value in it means none. But
// a key that was sent and is missing proves nothing, and must not cost a machine.

type argumentsByKey map[string][]engine.Path[model]

// The arguments that are not listed have no empty value, or fall back on the live instance.
var (
	templateArguments = argumentsByKey{
		"imagelist":           {t.Path("instance.image_list")},
		"reverse_dns":         {t.Path("instance.reverse_dns")},
		"boot_order":          {t.Path("instance.boot_order")},
		"tags":                {t.Path("instance.tags")},
		"sshkeys":             {t.Path("instance.ssh_keys")},
		"attributes":          {t.Path("instance.instance_attributes")},
		"storage_attachments": {storagePath},
	}
	nicArguments = argumentsByKey{
		"nat":                {t.Path("instance.networking_info.nat")},
		"name_servers":       {t.Path("instance.networking_info.name_servers")},
		"search_domains":     {t.Path("instance.networking_info.search_domains")},
		"ipnetwork":          {t.Path("instance.networking_info.ip_network"), t.Path("instance.networking_info.shared_network")},
		"ip":                 {t.Path("instance.networking_info.ip_address")},
		"vnic":               {t.Path("instance.networking_info.vnic")},
		"vnicsets":           {t.Path("instance.networking_info.vnic_sets")},
		"is_default_gateway": {t.Path("instance.networking_info.is_default_gateway")},
	}

	nicsPath    = t.Path("instance.networking_info")
	storagePath = t.Path("instance.storage")
)

var errOmitted = errors.New("an instance's template leaves it out. If the instance has really lost it, apply with -replace to get it back")

// omittedArguments lists those that the stored instance has and its template lacks.
func omittedArguments(own opc.Container, stored instanceBlock, o *object) []engine.Path[model] {
	sent := expandInstance(own, stored)
	if stored.ReverseDNS {
		sent.ReverseDNS = nil // It is the default.
	}
	if sameAttributes(stored.InstanceAttributes, "") {
		sent.Attributes = nil
	}
	encoded, _ := json.Marshal(sent) // It holds only strings, numbers and JSON.
	wanted, told := keysOf(encoded), keysOf(o.asRead["template"])
	omitted := templateArguments.missing(wanted, told)

	wantedNICs, toldNICs := keysOf(wanted["networking"]), keysOf(told["networking"])
	for name, nic := range wantedNICs {
		_, isLive := values.From(o.Health.Instance).Networking[name]
		switch {
		case toldNICs[name] != nil, len(toldNICs) == 0 && name == defaultNIC:
			omitted = append(omitted, nicArguments.missing(keysOf(nic), keysOf(toldNICs[name]))...)
		case len(toldNICs) == 0, isLive:
			omitted = append(omitted, nicsPath)
		}
	}
	if slices.ContainsFunc(o.Template.Storage, func(disk attachment) bool { return disk.Index == 0 }) {
		omitted = append(omitted, storagePath)
	}
	return omitted
}

func (a argumentsByKey) missing(wanted, told map[string]json.RawMessage) (omitted []engine.Path[model]) {
	for key := range wanted {
		if told[key] == nil {
			omitted = append(omitted, a[key]...)
		}
	}
	return omitted
}

// keysOf is empty for what is no JSON object.
func keysOf(object json.RawMessage) (fields map[string]json.RawMessage) {
	_ = json.Unmarshal(object, &fields)
	return fields
}
