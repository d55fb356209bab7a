package ocisim

import (
	"cmp"
	"encoding/hex"
	"net/http"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

const (
	imageSizeInGBs  = 47
	smallestInGBs   = 50
	largestInGBs    = 32768
	defaultVPUs     = 10
	sourceTypeImage = "image"
)

// BootVolume is an instance's disk.
type BootVolume struct {
	ID                 string    `json:"id"`
	State              string    `json:"lifecycleState"`
	AvailabilityDomain string    `json:"availabilityDomain"`
	CompartmentID      string    `json:"compartmentId"`
	ImageID            string    `json:"imageId"`
	SizeInGBs          int       `json:"sizeInGBs"`
	VPUsPerGB          int       `json:"vpusPerGB"`
	KMSKeyID           string    `json:"kmsKeyId,omitempty"`
	TimeCreated        time.Time `json:"timeCreated"`

	instanceID string
}

type sourceDetails struct {
	Source
	BootVolumeSizeInGBs, BootVolumeVpusPerGB *int
	KMSKeyID                                 *string
	InstanceSourceImageFilterDetails         *struct{ CompartmentID, OperatingSystem string }
}

// AddBootVolume makes a detached boot volume in the first availability domain.
func (c *Cloud) AddBootVolume(id, compartment string) {
	c.Do(func() {
		c.bootVolumes[id] = &BootVolume{
			ID: id, State: available, AvailabilityDomain: availabilityDomains[0], CompartmentID: compartment,
			ImageID: "ocid1.image.oc1.phx.imageone", SizeInGBs: smallestInGBs, VPUsPerGB: defaultVPUs, TimeCreated: now(),
		}
	})
}

// bootVolumeFor finds or makes the disk of a launch, and notes the source in the instance.
func (c *Cloud) bootVolumeFor(instance *Instance, sent *sourceDetails) (*BootVolume, *refusal) {
	sent = cmp.Or(sent, &sourceDetails{Source: Source{Type: sourceTypeImage, ImageID: instance.ImageID}})
	if sent.Type == "bootVolume" {
		volume := c.bootVolumes[sent.BootVolumeID]
		if volume == nil || volume.State == terminated {
			return nil, notFound
		}
		instance.Source, instance.ImageID = sent.Source, volume.ImageID
		return volume, cmp.Or(
			unless(volume.instanceID == "", conflict("Boot volume %s is attached to another instance", volume.ID)),
			unless(volume.AvailabilityDomain == instance.AvailabilityDomain, invalid("The boot volume is in another availability domain")))
	}
	if filter := sent.InstanceSourceImageFilterDetails; filter != nil && sent.ImageID == "" && isCompartment(filter.CompartmentID) {
		sent.ImageID = "ocid1.image.oc1.phx.newest" + hex.EncodeToString([]byte(filter.OperatingSystem))
	}
	refused := cmp.Or(
		oneOf("sourceType", &sent.Type, sourceTypeImage),
		unless(instance.ImageID == "" || instance.ImageID == sent.ImageID, invalid("imageId and sourceDetails.imageId differ")),
		reference("image", &sent.ImageID),
		reference("key", sent.KMSKeyID),
	)
	instance.Source, instance.ImageID = sent.Source, sent.ImageID
	volume := &BootVolume{
		ID: c.newID("bootvolume"), State: available, AvailabilityDomain: instance.AvailabilityDomain,
		CompartmentID: instance.CompartmentID, ImageID: sent.ImageID,
		SizeInGBs: imageSizeInGBs, VPUsPerGB: defaultVPUs, TimeCreated: instance.TimeCreated,
	}
	refused = cmp.Or(refused, volume.checkSize(sent.BootVolumeSizeInGBs, sent.BootVolumeVpusPerGB))
	set(&volume.SizeInGBs, sent.BootVolumeSizeInGBs)
	set(&volume.VPUsPerGB, sent.BootVolumeVpusPerGB)
	set(&volume.KMSKeyID, sent.KMSKeyID)
	return volume, refused
}

func (v *BootVolume) checkSize(size, vpus *int) *refusal {
	return cmp.Or(
		unless(size == nil || *size >= max(smallestInGBs, v.SizeInGBs) && *size <= largestInGBs,
			invalid("The size must be %d to %d GB, and cannot shrink", smallestInGBs, largestInGBs)),
		unless(vpus == nil || *vpus == 10 || *vpus == 20 || *vpus >= 30 && *vpus <= 120, invalid("vpusPerGB must be 10, 20, or 30 to 120")),
	)
}

func (c *Cloud) listBootVolumeAttachments(in call) (sim.Response, *refusal) {
	if in.query("availabilityDomain") == "" {
		return refuse(invalid("availabilityDomain is required"))
	}
	var rows []attachment
	for _, instance := range c.instancesIn(in) {
		row := instance.attachment(instance.bootVolume.ID)
		row.BootVolumeID = instance.bootVolume.ID
		rows = append(rows, row)
	}
	return compartmentPage(in, rows)
}

func (c *Cloud) listBootVolumes(in call) (sim.Response, *refusal) {
	var rows []*BootVolume
	for _, volume := range inOrder(c.bootVolumes) {
		if volume.CompartmentID == in.query("compartmentId") && in.filter("availabilityDomain", volume.AvailabilityDomain) {
			rows = append(rows, volume)
		}
	}
	return compartmentPage(in, rows)
}

func (c *Cloud) getBootVolume(in call) (sim.Response, *refusal) { return get(c.bootVolumes, in) }

func (c *Cloud) idleBootVolume(in call) (*BootVolume, *refusal) {
	volume := c.bootVolumes[in.ids[0]]
	if volume == nil {
		return nil, notFound
	}
	return volume, cmp.Or(unless(volume.State == available, incorrectState(volume.ID, volume.State)), in.matches(volume))
}

func (c *Cloud) updateBootVolume(in call) (sim.Response, *refusal) {
	var details struct{ SizeInGBs, VPUsPerGB *int }
	volume, refused := c.idleBootVolume(in)
	if refused = cmp.Or(refused, in.decode(&details)); refused != nil {
		return refuse(refused)
	}
	if refused = volume.checkSize(details.SizeInGBs, details.VPUsPerGB); refused != nil {
		return refuse(refused)
	}
	volume.State = provisioning
	c.Later(func() {
		volume.State = available
		set(&volume.SizeInGBs, details.SizeInGBs)
		set(&volume.VPUsPerGB, details.VPUsPerGB)
	})
	return answer(volume), nil
}

// setBootVolumeKey serves both the update and the removal of the key.
func (c *Cloud) setBootVolumeKey(in call) (sim.Response, *refusal) {
	var details struct {
		KMSKeyID string `json:"kmsKeyId"`
	}
	volume, refused := c.idleBootVolume(in)
	response := empty(http.StatusNoContent)
	if in.Method == http.MethodPut {
		refused = cmp.Or(refused, in.decode(&details), reference("key", &details.KMSKeyID))
		response = answer(details)
	}
	if refused != nil {
		return refuse(refused)
	}
	volume.State = provisioning
	c.Later(func() { volume.State, volume.KMSKeyID = available, details.KMSKeyID })
	return response, nil
}

// SwapBootVolume gives an instance another boot volume from outside, as a restore does.
func (c *Cloud) SwapBootVolume(id, volume string) {
	c.Do(func() {
		instance := c.instances[id]
		instance.bootVolume.instanceID = ""
		instance.bootVolume = c.bootVolumes[volume]
		instance.bootVolume.instanceID = id
	})
}

// attachedVolume is what a row of the list of volume attachments has of its own.
type attachedVolume struct {
	Type            string `json:"attachmentType"`
	VolumeID        string `json:"volumeId"`
	CreatedAtLaunch bool   `json:"isVolumeCreatedDuringLaunch"`
}

func (c *Cloud) attachVolume(sent volumeAttachment) attachedVolume {
	if sent.VolumeID != nil {
		return attachedVolume{sent.Type, *sent.VolumeID, false}
	}
	return attachedVolume{sent.Type, c.newID("volume"), true}
}

func (c *Cloud) listVolumeAttachments(in call) (sim.Response, *refusal) {
	type row struct {
		attachment
		attachedVolume
	}
	var rows []row
	for _, instance := range c.instancesIn(in) {
		for _, volume := range instance.volumes {
			rows = append(rows, row{instance.attachment(volume.VolumeID), volume})
		}
	}
	return compartmentPage(in, rows)
}
