package awssim

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"
	"strings"
)

const mostUserData = 16384

// launchRecord lets a repeated client token return its first launch.
type launchRecord struct {
	params   params
	instance *Instance
}

func (c *Cloud) runInstances(r *request) (any, *refusal) {
	token := r.get("ClientToken")
	earlier, repeated := c.launches[r.account+r.region+token]
	instance, refused := earlier.instance, first(
		refuseIf(r.get("MinCount") != "1" || r.get("MaxCount") != "1", "InvalidParameterValue", "The simulator launches one instance a call."),
		refuseIf(len(token) > 64, "InvalidParameterValue", "The client token is longer than 64 characters."),
		refuseIf(repeated && !maps.Equal(earlier.params, r.params), "IdempotentParameterMismatch", "Arguments on this idempotent request are inconsistent with arguments used in previous request(s)."),
	)
	if refused == nil && !repeated {
		instance, refused = c.launch(r)
	}
	if refused != nil {
		return nil, refused
	}
	if token != "" {
		c.launches[r.account+r.region+token] = launchRecord{r.params, instance}
	}
	r.subject = instance.ID
	answer := reservationView{instance.account, instance.view()}
	answer.Instance.Devices = nil // Volumes show up only once they are attached.
	return answer, nil
}

func (c *Cloud) launch(r *request) (*Instance, *refusal) {
	p, tags, refused := c.overTemplate(r.params)
	if refused != nil {
		return nil, refused
	}
	for _, spec := range r.items("TagSpecification") {
		if refused := first(
			spec.oneOf("ResourceType", "instance", "volume"),
			refuseIf(!spec.has("Tag"), "InvalidParameterValue", "Tag specification must have at least one tag"),
		); refused != nil {
			return nil, refused
		}
		if refused := tags[spec["ResourceType"]].add(tagsIn(spec)); refused != nil {
			return nil, refused
		}
	}
	source, ok := find(images, func(i image) bool {
		return i.ID == p["ImageId"] || i.ID == OtherImage && p["ImageId"] == ImageParameter
	})
	if !ok {
		return nil, refuse("InvalidAMIID.NotFound", "The image id '[%s]' does not exist", p["ImageId"])
	}
	i := &Instance{
		owner: owner{r.account, r.region}, ID: c.newID("i"), Image: source.ID, RootDevice: source.RootDevice,
		State: "pending", ClientToken: p["ClientToken"], KeyName: p["KeyName"], Tags: tags["instance"],
		Monitoring: "disabled", AutoRecovery: "default", ShutdownBehavior: "stop",
		EBSOptimized:          p.flag("EbsOptimized", false),
		Hibernation:           p.flag("HibernationOptions.Configured", false),
		Enclave:               p.flag("EnclaveOptions.Enabled", false),
		StopProtection:        p.flag("DisableApiStop", false),
		TerminationProtection: p.flag("DisableApiTermination", false),
		Metadata:              Metadata{"applied", "enabled", "disabled", "optional", 1, "disabled"},
		DNS:                   DNS{HostnameType: "ip-name"},
	}
	if p.flag("Monitoring.Enabled", false) {
		i.Monitoring = "pending"
	}
	if refused := i.setType(p.or("InstanceType", "m1.small")); refused != nil {
		return nil, refused
	}
	if refused := first(
		refuseIf(i.Type == ScarceType, "InsufficientInstanceCapacity", "We currently do not have sufficient %s capacity.", i.Type).withStatus(500),
		refuseIf(p.has("KeyName") && !slices.Contains(keyPairs, i.KeyName), "InvalidKeyPair.NotFound", "The key pair '%s' does not exist", i.KeyName),
		refuseIf(i.Hibernation && i.Enclave, "InvalidParameterCombination", "You cannot enable hibernation and Nitro Enclaves on the same instance."),
		i.setUserData(p["UserData"]),
		i.setShutdownBehavior(p, "InstanceInitiatedShutdownBehavior"),
		i.setCPU(p.in("CpuOptions")),
		i.setCredits(p.in("CreditSpecification")),
		i.setMetadata(p.in("MetadataOptions")),
		i.setMaintenance(p.in("MaintenanceOptions")),
		i.setDNS(p.in("PrivateDnsNameOptions"), "HostnameType"),
		i.setReservation(p.in("CapacityReservationSpecification")),
		i.setPlacement(p.in("Placement")),
		i.setProfile(p.in("IamInstanceProfile")),
		i.setMarket(p.in("InstanceMarketOptions")),
		c.planVolumes(i, source, p.items("BlockDeviceMapping"), tags["volume"]),
		c.planInterfaces(i, p),
		c.planSecondaryInterfaces(i, p.items("SecondaryInterface")),
	); refused != nil {
		return nil, refused
	}
	c.admit(i)
	c.boot(i)
	return i, nil
}

// admit records an instance and its parts, once nothing can refuse it any more.
func (c *Cloud) admit(i *Instance) {
	c.instances[i.ID] = i
	for _, volume := range i.Volumes {
		volume.InstanceID, c.volumes[volume.ID] = i.ID, volume
	}
	for _, attached := range i.Interfaces {
		attached.instanceID, c.interfaces[attached.ID] = i.ID, attached
		c.reserve(attached.addresses(), true)
	}
}

func (r *refusal) withStatus(status int) *refusal {
	if r != nil {
		r.status = status
	}
	return r
}

// setType also puts the processor back to the new type's own layout.
func (i *Instance) setType(name string) *refusal {
	wanted, refused := typeNamed(name)
	source, _ := find(images, func(candidate image) bool { return candidate.ID == i.Image })
	if refused := first(refused, refuseIf(wanted.Architecture != source.Architecture, "InvalidParameterValue",
		"The architecture '%s' of the instance type does not match the architecture '%s' of the AMI.", wanted.Architecture, source.Architecture),
	); refused != nil {
		return refused
	}
	i.Type, i.CPU.Cores, i.CPU.Threads = name, wanted.Cores, wanted.Threads
	switch {
	case !wanted.Burstable:
		i.Credits = ""
	case strings.HasPrefix(name, "t2."):
		i.Credits = cmp.Or(i.Credits, "standard")
	default:
		i.Credits = cmp.Or(i.Credits, "unlimited")
	}
	return nil
}

func (i *Instance) setUserData(encoded string) *refusal {
	data, err := base64.StdEncoding.DecodeString(encoded)
	return first(
		refuseIf(err != nil, "InvalidUserData.Malformed", "Invalid BASE64 encoding of user data."),
		refuseIf(len(data) > mostUserData, "InvalidParameterValue", "User data is limited to 16384 bytes"),
	).otherwise(func() { i.UserData = string(data) })
}

// otherwise makes the change unless it was refused.
func (r *refusal) otherwise(change func()) *refusal {
	if r == nil {
		change()
	}
	return r
}

func (i *Instance) setShutdownBehavior(p params, name string) *refusal {
	return p.oneOf(name, "stop", "terminate").otherwise(func() { i.ShutdownBehavior = p.or(name, i.ShutdownBehavior) })
}

func (i *Instance) setCPU(p params) *refusal {
	kind, _ := typeNamed(i.Type)
	cpu := CPU{p.number("CoreCount", i.CPU.Cores), p.number("ThreadsPerCore", i.CPU.Threads), p.or("AmdSevSnp", i.CPU.SEVSNP), p.or("NestedVirtualization", i.CPU.Nested)}
	return first(
		p.oneOf("AmdSevSnp", "enabled", "disabled"),
		p.oneOf("NestedVirtualization", "enabled", "disabled"),
		refuseIf(p.has("CoreCount") != p.has("ThreadsPerCore"), "MissingParameter", "CoreCount and ThreadsPerCore must be specified together."),
		refuseIf(cpu.Cores < 1 || cpu.Cores > kind.Cores || cpu.Threads < 1 || cpu.Threads > kind.Threads,
			"InvalidParameterValue", "The instance type %s does not support %d cores with %d threads each.", i.Type, cpu.Cores, cpu.Threads),
	).otherwise(func() { i.CPU = cpu })
}

func (i *Instance) setCredits(p params) *refusal {
	return first(
		p.oneOf("CpuCredits", "standard", "unlimited"),
		refuseIf(p.has("CpuCredits") && i.Credits == "", "InstanceCreditSpecification.NotSupported", "The instance type %s does not support CPU credits.", i.Type),
	).otherwise(func() { i.Credits = p.or("CpuCredits", i.Credits) })
}

func (i *Instance) setMetadata(p params) *refusal {
	was := i.Metadata
	hops := p.number("HttpPutResponseHopLimit", was.HopLimit)
	return first(
		p.oneOf("HttpEndpoint", "enabled", "disabled"),
		p.oneOf("HttpProtocolIpv6", "enabled", "disabled"),
		p.oneOf("HttpTokens", "optional", "required"),
		p.oneOf("InstanceMetadataTags", "enabled", "disabled"),
		refuseIf(hops < 1 || hops > 64, "InvalidParameterValue", "The hop limit must be between 1 and 64."),
	).otherwise(func() {
		i.Metadata = Metadata{
			was.State, p.or("HttpEndpoint", was.Endpoint), p.or("HttpProtocolIpv6", was.IPv6),
			p.or("HttpTokens", was.Tokens), hops, p.or("InstanceMetadataTags", was.Tags),
		}
	})
}

func (i *Instance) setMaintenance(p params) *refusal {
	return p.oneOf("AutoRecovery", "default", "disabled").otherwise(func() { i.AutoRecovery = p.or("AutoRecovery", i.AutoRecovery) })
}

func (i *Instance) setDNS(p params, typeParam string) *refusal {
	return p.oneOf(typeParam, "ip-name", "resource-name").otherwise(func() {
		i.DNS = DNS{p.or(typeParam, i.DNS.HostnameType), p.flag("EnableResourceNameDnsARecord", i.DNS.A), p.flag("EnableResourceNameDnsAAAARecord", i.DNS.AAAA)}
	})
}

func (i *Instance) setReservation(p params) *refusal {
	preference, target := p["CapacityReservationPreference"], p.in("CapacityReservationTarget")
	return first(
		p.oneOf("CapacityReservationPreference", "open", "none", "capacity-reservations-only"),
		refuseIf(len(target) > 1 || len(target) > 0 && (preference == "open" || preference == "none"),
			"InvalidParameterCombination", "Specify one capacity reservation preference or target."),
	).otherwise(func() {
		i.Reservation = Reservation{Preference: cmp.Or(preference, "open")}
		if len(target) > 0 {
			i.Reservation = Reservation{preference, &ReservationTarget{target["CapacityReservationId"], target["CapacityReservationResourceGroupArn"]}}
		}
	})
}

func (i *Instance) setPlacement(p params) *refusal {
	at := Placement{Zone: p["AvailabilityZone"], Tenancy: p.or("Tenancy", "default"), Host: p["HostId"], HostGroup: p["HostResourceGroupArn"]}
	for id, name := range placementGroups {
		if id == p["GroupId"] || name == p["GroupName"] {
			at.Group, at.GroupID, at.Partition = name, id, p.number("PartitionNumber", 1)
		}
	}
	if at.Host != "" || at.HostGroup != "" {
		at.Tenancy = p.or("Tenancy", "host")
	}
	return first(
		p.oneOf("Tenancy", "default", "dedicated", "host"),
		refuseIf(p.has("GroupId") && p.has("GroupName"), "InvalidParameterCombination", "Specify a placement group's ID or name, but not both."),
		refuseIf(at.Group == "" && p.get("GroupId", "GroupName", "PartitionNumber") != "", "InvalidPlacementGroup.Unknown", "The placement group is unknown."),
		refuseIf(at.Tenancy != "host" && (at.Host != "" || at.HostGroup != ""), "InvalidParameterCombination", "A host needs the tenancy host."),
	).otherwise(func() { i.Placement = at })
}
