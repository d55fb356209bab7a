package ocisim

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

const (
	paravirtualized = "PARAVIRTUALIZED"
	largestMetadata = 32000
)

var (
	availabilityDomains = []string{"Uocm:PHX-AD-1", "Uocm:PHX-AD-2", "Uocm:PHX-AD-3"}
	faultDomains        = []string{"FAULT-DOMAIN-1", "FAULT-DOMAIN-2", "FAULT-DOMAIN-3"}
	volumeTypes         = []string{"ISCSI", "SCSI", "IDE", "VFIO", paravirtualized, "NVME"}
)

// launchDetails is the body of a launch. Most of its fields are an instance's own.
type launchDetails struct {
	Instance
	ShapeConfig                    *shapeDetails  `json:"shapeConfig"`
	Source                         *sourceDetails `json:"sourceDetails"`
	CreateVnicDetails              vnicDetails
	SubnetID, HostnameLabel        string
	ComputeClusterID               *string
	IsPvEncryptionInTransitEnabled bool
	LaunchVolumeAttachments        []volumeAttachment
}

type volumeAttachment struct {
	Type                      string
	VolumeID                  *string
	LaunchCreateVolumeDetails *struct {
		VolumeCreationType string
		SizeInGBs          *int
	}
}

func (v volumeAttachment) check() *refusal {
	created := v.LaunchCreateVolumeDetails
	if created != nil && (created.VolumeCreationType != "ATTRIBUTES" || created.SizeInGBs == nil) {
		return invalid("launchCreateVolumeDetails needs the type ATTRIBUTES and a size")
	}
	return cmp.Or(
		oneOf("type", &v.Type, "iscsi", "paravirtualized"),
		unless((v.VolumeID == nil) != (created == nil), invalid("Give either volumeId or launchCreateVolumeDetails")),
		reference("volume", v.VolumeID),
	)
}

// reference checks an optional OCID.
func reference(kind string, id *string) *refusal {
	if id != nil && *id == "" {
		return invalid("The %s id size must be between 1 and 255", kind)
	}
	return unless(id == nil || exists(kind, *id), notFound)
}

func (c *Cloud) launchInstance(in call) (sim.Response, *refusal) {
	instance, refused := c.launch(in.Payload)
	if refused != nil {
		return refuse(refused)
	}
	in.Subject = instance.ID
	return c.instanceWork(in, answer(instance), instance, "LaunchInstance", func(failure string) {
		if failure != "" {
			c.release(instance, instance.Source.Type != "image")
			return
		}
		instance.reach(provisioning, running)
	})
}

func (c *Cloud) launch(payload []byte) (*Instance, *refusal) {
	details := launchDetails{Instance: Instance{
		FaultDomain:        faultDomains[1],
		LaunchOptions:      LaunchOptions{paravirtualized, "UEFI_64", paravirtualized, paravirtualized, false, true},
		AvailabilityConfig: AvailabilityConfig{RecoveryAction: "RESTORE_INSTANCE"},
		Metadata:           map[string]string{},
		ExtendedMetadata:   map[string]json.RawMessage{},
	}}
	if err := json.Unmarshal(payload, &details); err != nil {
		return nil, invalid("%v", err)
	}
	instance := &details.Instance
	instance.ID, instance.State, instance.Region, instance.TimeCreated = c.newID("instance"), provisioning, regionKey, now()
	instance.AvailabilityDomain = spelled(instance.AvailabilityDomain, availabilityDomains...)
	instance.FaultDomain = strings.ToUpper(instance.FaultDomain)
	instance.DisplayName = cmp.Or(instance.DisplayName, "instance"+instance.TimeCreated.Format("20060102150405"))
	instance.LaunchMode, instance.SecurityAttributesState, instance.launch = paravirtualized, "STABLE", payload
	instance.LaunchOptions.PVEncryptionInTransit = instance.LaunchOptions.PVEncryptionInTransit || details.IsPvEncryptionInTransitEnabled
	instance.Tags, instance.SystemTags = newTags(instance.Tags, instance.TimeCreated), map[string]map[string]string{}

	var badSize, badPlatform, badSource, badVNIC *refusal
	var vnic *VNIC
	instance.ShapeConfig, badSize = size(instance.Shape, details.ShapeConfig)
	instance.PlatformConfig, badPlatform = platform(instance.Shape, instance.PlatformConfig)
	instance.bootVolume, badSource = c.bootVolumeFor(instance, details.Source)
	vnic, badVNIC = c.primaryVNICFor(instance, &details)
	refused := cmp.Or(badSize, badPlatform, badSource, badVNIC, instance.check(), reference("computecluster", details.ComputeClusterID))
	for _, volume := range details.LaunchVolumeAttachments {
		refused = cmp.Or(refused, volume.check())
	}
	if refused != nil {
		return nil, refused
	}

	instance.tidy()
	for _, volume := range details.LaunchVolumeAttachments {
		instance.volumes = append(instance.volumes, c.attachVolume(volume))
	}
	instance.vnics, instance.bootVolume.instanceID = []*VNIC{vnic}, instance.ID
	c.instances[instance.ID], c.vnics[vnic.ID], c.bootVolumes[instance.bootVolume.ID] = instance, vnic, instance.bootVolume
	if assign := details.CreateVnicDetails.AssignPublicIP; vnic.allowsPublicIP() && (assign == nil || *assign) {
		c.assign(vnic, ephemeral).arrive(vnic)
	}
	return instance, nil
}

// check holds the rules that a launch and an update share.
func (i *Instance) check() *refusal {
	refused := cmp.Or(
		unless(isCompartment(i.CompartmentID), notFound),
		unless(i.DisplayName != "" && len([]rune(i.DisplayName)) <= 255, invalid("displayName size must be between 1 and 255")),
		unless(len(encode(i.Metadata))+len(encode(i.ExtendedMetadata)) <= largestMetadata, invalid("Metadata is larger than %d bytes", largestMetadata)),
		unless(i.CapacityReservationID == "" || exists("capacityreservation", i.CapacityReservationID), notFound),
		unless(i.DedicatedVMHostID == "" || exists("dedicatedvmhost", i.DedicatedVMHostID), notFound),
		oneOf("availabilityDomain", &i.AvailabilityDomain, availabilityDomains...),
		oneOf("faultDomain", &i.FaultDomain, faultDomains...),
		oneOf("recoveryAction", &i.AvailabilityConfig.RecoveryAction, "RESTORE_INSTANCE", "STOP_INSTANCE"),
		oneOf("bootVolumeType", &i.LaunchOptions.BootVolumeType, volumeTypes...),
		oneOf("remoteDataVolumeType", &i.LaunchOptions.RemoteDataVolumeType, volumeTypes...),
		oneOf("networkType", &i.LaunchOptions.NetworkType, "E1000", "VFIO", paravirtualized, "ACCELERATEDPV"),
		oneOf("firmware", &i.LaunchOptions.Firmware, "BIOS", "UEFI_64"),
		i.Tags.check(),
	)
	for _, plugin := range i.AgentConfig.Plugins {
		refused = cmp.Or(refused, oneOf("desiredState", &plugin.DesiredState, "ENABLED", "DISABLED"))
	}
	for _, license := range i.LicensingConfigs {
		refused = cmp.Or(refused,
			unless(license.Type == "WINDOWS" && i.isWindows(), invalid("licensingConfigs needs a Windows image")),
			oneOf("licenseType", &license.LicenseType, "", "OCI_PROVIDED", "BRING_YOUR_OWN_LICENSE"))
	}
	return refused
}

func (i *Instance) isWindows() bool { return strings.Contains(i.ImageID, "windows") }

// tidy fills in what the service adds to the values that it was sent.
func (i *Instance) tidy() {
	slices.SortFunc(i.AgentConfig.Plugins, func(a, b Plugin) int { return strings.Compare(b.Name, a.Name) })
	if i.isWindows() {
		license := License{"WINDOWS", "OCI_PROVIDED", "Server 2022 Standard"}
		for _, sent := range i.LicensingConfigs {
			license.LicenseType = cmp.Or(sent.LicenseType, license.LicenseType)
		}
		i.LicensingConfigs = []License{license}
	}
}
