package awssim

import (
	"cmp"
	"maps"
	"slices"
)

const mostModifications = 4

// Volume is an EBS volume.
type Volume struct {
	owner
	ID         string `xml:"volumeId"`
	Size       int    `xml:"size"`
	Type       string `xml:"volumeType"`
	IOPS       int    `xml:"iops,omitempty"`
	Throughput int    `xml:"throughput,omitempty"`
	Encrypted  bool   `xml:"encrypted"`
	Key        string `xml:"kmsKeyId,omitempty"`
	Snapshot   string `xml:"snapshotId"`
	Tags       Tags   `xml:"tagSet"`

	InstanceID          string `xml:"-"`
	Device              string `xml:"-"`
	DeleteOnTermination bool   `xml:"-"`

	modifications []*modification
}

type modification struct {
	Volume     string `xml:"volumeId"`
	State      string `xml:"modificationState"`
	Size       int    `xml:"targetSize"`
	Type       string `xml:"targetVolumeType"`
	IOPS       int    `xml:"targetIops,omitempty"`
	Throughput int    `xml:"targetThroughput,omitempty"`
}

// shaped returns the volume with the size, type and speed that p asks for.
func (v Volume) shaped(p params, sizeParam string) (Volume, *refusal) {
	was := v
	v.Size, v.Type = p.number(sizeParam, v.Size), p.or("VolumeType", v.Type)
	provisioned := v.Type == "io1" || v.Type == "io2"
	switch v.IOPS, v.Throughput = 0, 0; {
	case v.Type == "gp2":
		v.IOPS = min(max(100, 3*v.Size), 16000)
	case v.Type == "gp3" && was.Type == "gp3":
		v.IOPS, v.Throughput = p.number("Iops", was.IOPS), p.number("Throughput", was.Throughput)
	case v.Type == "gp3":
		v.IOPS, v.Throughput = p.number("Iops", 3000), p.number("Throughput", 125)
	case provisioned:
		v.IOPS = p.number("Iops", was.IOPS)
	}
	const combination = "InvalidParameterCombination"
	return v, first(
		p.oneOf("VolumeType", "standard", "gp2", "gp3", "io1", "io2", "sc1", "st1"),
		refuseIf(v.Size == 0, "MissingParameter", "The request must contain the parameter size or snapshotId"),
		refuseIf(v.Size < was.Size, "InvalidParameterValue", "New size cannot be smaller than existing size of %d GiB", was.Size),
		refuseIf(v.Size < 125 && (v.Type == "sc1" || v.Type == "st1"), "InvalidParameterValue", "A %s volume must be at least 125 GiB.", v.Type),
		refuseIf(p.has("Iops") && !provisioned && v.Type != "gp3", combination, "The parameter iops is not supported for %s volumes.", v.Type),
		refuseIf(p.has("Throughput") && v.Type != "gp3", combination, "The parameter throughput is not supported for %s volumes.", v.Type),
		refuseIf(provisioned && v.IOPS == 0, combination, "The parameter iops must be specified for %s volumes.", v.Type),
	)
}

func (c *Cloud) getEncryptionByDefault(*request) (any, *refusal) {
	return struct {
		On bool `xml:"ebsEncryptionByDefault"`
	}{c.EncryptByDefault}, nil
}

// planVolumes gives an instance its image's volumes, as the mappings amend them.
func (c *Cloud) planVolumes(i *Instance, source image, mappings []params, tags Tags) *refusal {
	i.Ephemeral = map[string]string{}
	wanted, least := map[string]params{}, map[string]int{}
	for _, device := range source.Devices {
		wanted[device.Name], least[device.Name] = params{}, device.Size
	}
	seen := map[string]bool{}
	for _, mapping := range mappings {
		name := mapping["DeviceName"]
		switch {
		case name == "" || seen[name]:
			return refuse("InvalidBlockDeviceMapping", "The device '%s' is missing or used in more than one block-device mapping", name)
		case mapping.has("NoDevice") || mapping.has("VirtualName"):
			i.Ephemeral[name] = mapping["VirtualName"]
			delete(wanted, name)
		default:
			wanted[name] = mapping.in("Ebs")
		}
		seen[name] = true
	}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		p := wanted[name]
		if p.has("SnapshotId") && snapshotSizes[p["SnapshotId"]] == 0 {
			return notFound(p["SnapshotId"])
		}
		volume, refused := Volume{
			owner: i.owner, ID: c.newID("vol"), Type: "gp2", Size: cmp.Or(snapshotSizes[p["SnapshotId"]], least[name]),
			Encrypted: p.flag("Encrypted", false) || c.EncryptByDefault || p["SnapshotId"] == EncryptedSnapshot, Snapshot: p["SnapshotId"], Tags: maps.Clone(tags),
			Device: name, DeleteOnTermination: p.flag("DeleteOnTermination", true),
		}.shaped(p, "VolumeSize")
		key, known := keyARN(p.or("KmsKeyId", defaultKey))
		if refused := first(refused, refuseIf(p.has("KmsKeyId") && !p.flag("Encrypted", false),
			"InvalidParameterDependency", "The parameter KmsKeyId requires the parameter Encrypted to be set."),
		); refused != nil {
			return refused
		}
		if !known { // EC2 checks a key only after it has answered.
			c.Later(func() {
				i.State, i.StateReason = "terminated", "Client.InvalidKMSKey.InvalidState: The KMS key provided is in an incorrect state"
				c.release(i)
			})
		}
		if volume.Encrypted {
			volume.Key = key
		}
		i.Volumes = append(i.Volumes, &volume)
	}
	return nil
}

func volumeID(v *Volume) string { return v.ID }

func (c *Cloud) describeVolumes(r *request) (any, *refusal) {
	type attachment struct {
		Instance            string `xml:"instanceId"`
		Device              string `xml:"device"`
		Status              string `xml:"status"`
		DeleteOnTermination bool   `xml:"deleteOnTermination"`
	}
	type view struct {
		*Volume
		Status      string       `xml:"status"`
		Attachments []attachment `xml:"attachmentSet>item"`
	}
	page, next, refused := describe(r.params, visible(r, c.volumes, "VolumeId", "volume-id"), "VolumeId", volumeID, fields[*Volume]{
		"volume-id":              volumeID,
		"attachment.instance-id": func(v *Volume) string { return v.InstanceID },
	})
	answer := struct {
		Volumes []view `xml:"volumeSet>item"`
		Next    string `xml:"nextToken,omitempty"`
	}{Next: next}
	for _, volume := range page {
		described := view{volume, "available", nil}
		if volume.InstanceID != "" {
			described = view{volume, "in-use", []attachment{{volume.InstanceID, volume.Device, "attached", volume.DeleteOnTermination}}}
		}
		answer.Volumes = append(answer.Volumes, described)
	}
	return answer, refused
}

func (v *Volume) lastModification() *modification {
	if len(v.modifications) == 0 {
		return nil
	}
	return v.modifications[len(v.modifications)-1]
}

func (c *Cloud) modifyVolume(r *request) (any, *refusal) {
	volume := c.volumes[r.get("VolumeId")]
	if volume == nil || !volume.visibleTo(r) {
		return nil, notFound(r.get("VolumeId"))
	}
	target, refused := volume.shaped(r.params, "Size")
	last := volume.lastModification()
	if refused := first(refused,
		refuseIf(last != nil && last.State != "completed", "IncorrectModificationState", "Volume %s cannot be modified until its last modification completes", volume.ID),
		refuseIf(len(volume.modifications) == mostModifications, "VolumeModificationRateExceeded", "You've reached the maximum modification rate per volume limit."),
	); refused != nil {
		return nil, refused
	}
	change := &modification{volume.ID, "modifying", target.Size, target.Type, target.IOPS, target.Throughput}
	volume.modifications = append(volume.modifications, change)
	c.Later(func() {
		volume.Size, volume.Type, volume.IOPS, volume.Throughput = change.Size, change.Type, change.IOPS, change.Throughput
		change.State = "optimizing"
		c.Later(func() { change.State = "completed" })
	})
	return struct {
		Modification *modification `xml:"volumeModification"`
	}{change}, nil
}

func (c *Cloud) describeModifications(r *request) (any, *refusal) {
	page, next, refused := describe(r.params, visible(r, c.volumes, "VolumeId", "volume-id"), "VolumeId", volumeID, fields[*Volume]{"volume-id": volumeID})
	answer := struct {
		Items []*modification `xml:"volumeModificationSet>item"`
		Next  string          `xml:"nextToken,omitempty"`
	}{Next: next}
	for _, volume := range page {
		if last := volume.lastModification(); last != nil {
			answer.Items = append(answer.Items, last)
		} else if r.has("VolumeId") {
			return nil, refuse("InvalidVolumeModification.NotFound", "Modification for volume '%s' does not exist.", volume.ID)
		}
	}
	return answer, refused
}
