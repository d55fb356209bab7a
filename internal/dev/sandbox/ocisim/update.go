package ocisim

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"strings"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

// updateDetails is the body of UpdateInstance. A field left out is left alone.
type updateDetails struct {
	Tags
	DisplayName, Shape, FaultDomain          *string
	CapacityReservationID, DedicatedVMHostID *string
	UpdateOperationConstraint                *string
	IsAIEnterpriseEnabled                    *bool
	Metadata                                 *map[string]string
	ExtendedMetadata                         *map[string]json.RawMessage
	LicensingConfigs                         *[]License
	ShapeConfig                              *shapeDetails
	PlatformConfig                           PlatformConfig
	SourceDetails                            *sourceDetails

	AgentConfig, AvailabilityConfig, InstanceOptions json.RawMessage

	LaunchOptions struct {
		BootVolumeType, NetworkType    *string
		IsPvEncryptionInTransitEnabled *bool
	}
}

func (c *Cloud) updateInstance(in call) (sim.Response, *refusal) {
	var details updateDetails
	instance, refused := c.idleInstance(in)
	if refused = cmp.Or(refused, in.decode(&details)); refused != nil {
		return refuse(refused)
	}
	next := clone(instance)
	if refused = cmp.Or(details.relabel(next), details.rebuild(next), next.check(), checkUpdate(instance, next, details)); refused != nil {
		return refuse(refused)
	}
	reboots := instance.State == running && !bytes.Equal(instance.hardware(), next.hardware())
	if constraint := details.UpdateOperationConstraint; reboots && constraint != nil && *constraint == "AVOID_DOWNTIME" {
		return refuse(conflict("The update needs a reboot, which AVOID_DOWNTIME forbids"))
	}

	// The same details passed their checks on the copy.
	_ = details.relabel(instance)
	instance.tidy()
	if details.SecurityAttributes != nil {
		instance.SecurityAttributesState = "UPDATING"
	}
	// The state stays RUNNING at first, so only the work request tells when this is over.
	instance.modifying = true
	return c.instanceWork(in, answer(instance), instance, "UpdateInstance", func(failure string) {
		instance.modifying = false
		if details.SecurityAttributes != nil {
			c.Later(func() { instance.SecurityAttributesState = "STABLE" })
		}
		if failure != "" {
			return
		}
		_ = details.rebuild(instance)
		if reboots && instance.State == running {
			instance.reboots++
			instance.State, instance.TimeRebootDue = starting, time.Time{}
			c.Later(func() { instance.reach(starting, running) })
		}
	})
}

// hardware returns the values that only a restart can change.
func (i *Instance) hardware() []byte {
	return encode([]any{i.Shape, i.ShapeConfig, i.PlatformConfig, i.LaunchOptions, i.FaultDomain, i.DedicatedVMHostID})
}

// relabel applies the fields that take effect at once.
func (d updateDetails) relabel(i *Instance) *refusal {
	i.update(d.Tags)
	set(&i.DisplayName, d.DisplayName)
	set(&i.Metadata, d.Metadata)
	set(&i.ExtendedMetadata, d.ExtendedMetadata)
	set(&i.LicensingConfigs, d.LicensingConfigs)
	i.IsAIEnterpriseEnabled = cmp.Or(d.IsAIEnterpriseEnabled, i.IsAIEnterpriseEnabled)
	return cmp.Or(
		merge(&i.AgentConfig, d.AgentConfig),
		merge(&i.AvailabilityConfig, d.AvailabilityConfig),
		merge(&i.InstanceOptions, d.InstanceOptions),
	)
}

func merge(into any, sent json.RawMessage) *refusal {
	return unless(sent == nil || json.Unmarshal(sent, into) == nil, invalid("Cannot parse %s", sent))
}

// rebuild applies the fields that need a work request.
func (d updateDetails) rebuild(i *Instance) (refused *refusal) {
	set(&i.FaultDomain, d.FaultDomain)
	i.FaultDomain = strings.ToUpper(i.FaultDomain)
	set(&i.CapacityReservationID, d.CapacityReservationID)
	set(&i.DedicatedVMHostID, d.DedicatedVMHostID)
	set(&i.LaunchOptions.BootVolumeType, d.LaunchOptions.BootVolumeType)
	set(&i.LaunchOptions.NetworkType, d.LaunchOptions.NetworkType)
	set(&i.LaunchOptions.PVEncryptionInTransit, d.LaunchOptions.IsPvEncryptionInTransitEnabled)

	before := i.Shape
	set(&i.Shape, d.Shape)
	if i.Shape != before || d.ShapeConfig != nil {
		i.ShapeConfig, refused = size(i.Shape, d.ShapeConfig)
	}
	kept := maps.Clone(i.PlatformConfig)
	if kind := shapes[i.Shape].platform; kept == nil || kind == "" {
		kept = d.PlatformConfig
	} else {
		kept["type"] = kind
		maps.Copy(kept, d.PlatformConfig)
	}
	var badPlatform *refusal
	i.PlatformConfig, badPlatform = platform(i.Shape, kept)
	return cmp.Or(refused, badPlatform)
}

// checkUpdate holds the rules about what cannot change after launch.
func checkUpdate(before, after *Instance, sent updateDetails) *refusal {
	for _, key := range []string{"user_data", "ssh_authorized_keys"} {
		was, had := before.Metadata[key]
		is, has := after.Metadata[key]
		if was != is || had != has || !bytes.Equal(before.ExtendedMetadata[key], after.ExtendedMetadata[key]) {
			return invalid("The %s field cannot be added, changed or removed after launch", key)
		}
	}
	for field := range sent.PlatformConfig {
		if field != "type" && field != multiThreading || isBareMetal(before.Shape) {
			return invalid("platformConfig.%s cannot be updated on shape %s", field, before.Shape)
		}
	}
	if source := sent.SourceDetails; source != nil {
		return cmp.Or(reference("key", source.KMSKeyID), invalid("This simulator does not swap boot volumes"))
	}
	return cmp.Or(
		unless(before.Shape == after.Shape || !isBareMetal(before.Shape) && !isBareMetal(after.Shape),
			invalid("Only a virtual machine can change its shape, and only to another one")),
		unless((before.DedicatedVMHostID == "") == (after.DedicatedVMHostID == ""),
			invalid("An instance cannot move between dedicated and on-demand capacity")),
		oneOf("bootVolumeType", sent.LaunchOptions.BootVolumeType, "ISCSI", paravirtualized, "NVME"),
		oneOf("networkType", sent.LaunchOptions.NetworkType, "VFIO", paravirtualized, "ACCELERATEDPV"),
		oneOf("updateOperationConstraint", sent.UpdateOperationConstraint, "ALLOW_DOWNTIME", "AVOID_DOWNTIME"),
	)
}
