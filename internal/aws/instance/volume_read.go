package instance

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

func (m *model) reportVolumes(read *readPhase, live *aws.Instance, volumes []types.Volume, missing *gaps) error {
	if err := checkAllMapped(live, volumes); err != nil {
		return err
	}
	stored := read.Stored
	for _, mapping := range live.BlockDeviceMappings {
		ebs, device := values.From(mapping.Ebs), values.From(mapping.DeviceName)
		if ebs.VolumeId == nil || ebs.Status == types.AttachmentStatusDetaching || ebs.Status == types.AttachmentStatusDetached {
			continue
		}
		found, err := volumeWithID(volumes, *ebs.VolumeId)
		if err != nil {
			return err
		}
		report := func(paths volumePaths, old volume, onlyKnownTags bool) volume {
			// Only a volume that is not encrypted has no key.
			missing.omitted(found.KmsKeyId == nil && old.Key != "" && reportedOr(found.Encrypted, true), paths.key)
			own, all := splitTags(read.Client.Tags, found.Tags, old.Tags, old.TagsAll, stored.VolumeTags, onlyKnownTags)
			return volume{
				ID: *ebs.VolumeId, Device: device, DeleteOnTermination: reportedOr(ebs.DeleteOnTermination, old.DeleteOnTermination),
				Size: reportedOr(found.Size, old.Size), Type: string(found.VolumeType), IOPS: values.From(found.Iops), Throughput: values.From(found.Throughput),
				Encrypted: found.Encrypted, Key: values.From(found.KmsKeyId), Tags: own, TagsAll: all,
			}
		}
		isRoot := device == values.From(live.RootDeviceName)
		if isRoot {
			m.Root = new(report(rootPaths, values.From(stored.Root), stored.Root != nil && toleratesTags(read)))
			all, _ := splitTags(read.Client.Tags, found.Tags, stored.VolumeTags, nil, nil, true)
			m.VolumeTags = withKeysOf(all, stored.VolumeTags)
		}
		// A configuration may describe the root volume as an ebs_block_device. Others'
		// tags then show under root_block_device alone.
		if old, inState := lists.Find(stored.EBS, func(v ebsVolume) bool { return v.Device == device }); inState || !isRoot {
			m.EBS = append(m.EBS, ebsVolume{report(ebsPaths, old.volume, inState && (isRoot || toleratesTags(read))), values.From(found.SnapshotId)})
		}
	}
	missing.omitted(m.Root == nil, volumeTagsPath)
	return nil
}

// checkAllMapped lets a volume count as detached only if both answers agree.
func checkAllMapped(live *aws.Instance, volumes []types.Volume) error {
	for _, v := range volumes {
		isAttached := slices.ContainsFunc(v.Attachments, func(a types.VolumeAttachment) bool {
			return values.From(a.InstanceId) == values.From(live.InstanceId) && a.State == types.VolumeAttachmentStateAttached
		})
		isMapped := slices.ContainsFunc(live.BlockDeviceMappings, func(m types.InstanceBlockDeviceMapping) bool {
			return m.DeviceName != nil && values.From(values.From(m.Ebs).VolumeId) == values.From(v.VolumeId)
		})
		if isAttached && (!isMapped || live.RootDeviceName == nil && live.RootDeviceType != types.DeviceTypeInstanceStore) {
			return aws.NotListed("ec2:DescribeInstances", "the device of volume "+values.From(v.VolumeId))
		}
	}
	return nil
}

func volumeWithID(volumes []types.Volume, id string) (types.Volume, error) {
	found, ok := lists.Find(volumes, func(v types.Volume) bool { return values.From(v.VolumeId) == id })
	if !ok {
		return found, aws.NotListed("ec2:DescribeVolumes", id)
	}
	return found, nil
}
