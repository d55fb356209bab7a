package instance

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

var volumeRows = t.Rows(
	t.Block("root_block_device", "The root volume.", slices.Concat(t.Rows(volumeIDRow), volumeArguments[volume](rootPaths), t.Rows(
		volumeTagsAllRow[volume](rootPaths),
		t.String("device_name", "The device that the image boots from.").Computed(),
	))...).Optional().Computed().ByFields(),

	t.Blocks("ebs_block_device", "Another EBS volume to launch with.", slices.Concat(t.Rows(volumeIDRow), lists.Map(volumeArguments[ebsVolume](ebsPaths), row.HiddenUpstream), t.Rows(
		volumeTagsAllRow[ebsVolume](ebsPaths),
		t.String("device_name", "The device, such as `/dev/sdf`.").Required().Replaces(),
		t.String("snapshot_id", "The snapshot that the volume starts from.").Optional().Computed().Replaces(),
	))...).Optional().Computed().AsSet().KeyedBy("device_name").Shared().Replaces(),

	t.Blocks("ephemeral_block_device", "An instance store volume, or a device of the image to leave out.",
		t.String("device_name", "The device, such as `/dev/sdb`.").Required().Replaces(),
		t.String("virtual_name", "The instance store volume, such as `ephemeral0`. Required unless `no_device` is true.").
			Optional().Checked(checkEphemeral, "no_device").Replaces().HiddenUpstream(),
		t.Bool("no_device", "Leaves the image's device of this name out.").Optional().Replaces().HiddenUpstream(),
	).Optional().Computed().ClearedBy(engine.EmptyValueOrRemoval).AsSet().KeyedBy("device_name").NeverReturned().Replaces().HiddenUpstream(),
)

// volumeBlock is the model of root_block_device or of ebs_block_device.
type volumeBlock interface {
	common() volume
	snapshot() string
}

// volumePaths name one of the two blocks, and rows of it.
type volumePaths struct{ block, iops, throughput, tagsAll attributePath }

var (
	rootPaths = volumePaths{
		t.Path("root_block_device"), t.Path("root_block_device.iops"), t.Path("root_block_device.throughput"), t.Path("root_block_device.tags_all"),
	}
	ebsPaths = volumePaths{
		t.Path("ebs_block_device"), t.Path("ebs_block_device.iops"), t.Path("ebs_block_device.throughput"), t.Path("ebs_block_device.tags_all"),
	}
)

func (v volume) common() volume { return v }
func (volume) snapshot() string { return "" }

func (v ebsVolume) snapshot() string { return v.Snapshot }

// asVolumes takes the result of engine.Enclosing. A block that is absent is zero.
func asVolumes[B volumeBlock](before, after *B) (old, wanted volume) {
	return values.From(before).common(), values.From(after).common()
}

var volumeIDRow = t.String("volume_id", "The volume's id.").Computed()

func volumeArguments[B volumeBlock](paths volumePaths) []row {
	const misfit = "the volume's type does not take a configured `iops` or `throughput`"
	return t.Rows(
		t.Number("volume_size", "The size in GiB. The file system on it is not grown.").
			Optional().Computed().AtLeast(0).Updates(reshapeVolumes).RefusedIf("the volume would shrink", checkGrowth),
		t.String("volume_type", "The volume type.").
			Optional().Computed().OneOf(choices[types.VolumeType]()...).Updates(reshapeVolumes).RefusedIf(misfit, checkNewSpeed[B](paths)),
		t.Number("iops", "The I/O operations a second, for `gp3`, `io1` and `io2`.").
			Optional().Computed().AtLeast(0).ChangesWith("volume_size", "volume_type").Updates(reshapeVolumes).RefusedIf(misfit, checkNewSpeed[B](paths)),
		t.Number("throughput", "The MiB a second, for `gp3`.").
			Optional().Computed().AtLeast(0).ChangesWith("volume_type").Updates(reshapeVolumes).RefusedIf(misfit, checkNewSpeed[B](paths)),
		t.Bool("encrypted", "Whether the volume is encrypted. `false` is no change in an account that encrypts every volume, or beside a `snapshot_id`.").
			Optional().Computed().SameAfterLookup(encryptedAnyway[B]).Replaces(),
		t.String("kms_key_id", "The KMS key that encrypts the volume. Its id, ARN and alias are one value.").
			Optional().Computed().Checked(checkEncrypts[B], "encrypted").SameAfterLookup(sameKey).Replaces(),
		t.Bool("delete_on_termination", "Whether the volume is deleted with the instance.").Optional().Default(true).Updates(setVolumeDeletion),
		ownTagsRow("tags", "The volume's tags.").Updates(retagVolumes),
	)
}

func volumeTagsAllRow[B volumeBlock](paths volumePaths) row {
	return allTagsRow(paths.tagsAll, "The provider's `default_tags` overlaid with `tags` or `volume_tags`.", plannedVolumeTags[B](paths), "tags", "volume_tags").
		Updates(retagVolumes).HiddenUpstream()
}

func checkEphemeral(config *configPhase) error {
	if _, device := engine.Enclosing[ephemeralDevice](config); device.VirtualName == "" && !device.NoDevice {
		return errors.New("is missing; set it, or set no_device = true")
	}
	return nil
}

func checkGrowth(_ context.Context, plan *planPhase) error {
	if old, wanted := engine.Values[int32](plan); wanted < old {
		return fmt.Errorf("a volume cannot shrink from %d to %d GiB. Set it to %[1]d or more", old, wanted)
	}
	return nil
}

// checkSpeed is not a rule of the configuration, which may repeat what EC2
// reports for a type whose speed cannot be chosen.
func checkSpeed(v volume) error {
	switch {
	case v.Type == "":
	case v.IOPS != 0 && !slices.Contains([]string{"gp3", "io1", "io2"}, v.Type):
		return fmt.Errorf("a %s volume takes no iops. Remove iops, or choose gp3, io1 or io2", v.Type)
	case v.Throughput != 0 && v.Type != "gp3":
		return fmt.Errorf("a %s volume takes no throughput. Remove throughput, or choose gp3", v.Type)
	}
	return nil
}

func checkNewSpeed[B volumeBlock](paths volumePaths) func(context.Context, *planPhase) error {
	return func(_ context.Context, plan *planPhase) error {
		_, v := asVolumes(engine.Enclosing[B](plan))
		if !plan.Configured(paths.iops) {
			v.IOPS = 0
		}
		if !plan.Configured(paths.throughput) {
			v.Throughput = 0
		}
		return checkSpeed(v)
	}
}

// plannedVolumeTags leaves alone a volume that another resource attached.
func plannedVolumeTags[B volumeBlock](paths volumePaths) func(*draftPhase) tags {
	return func(draft *draftPhase) tags {
		old, wanted := asVolumes(engine.Enclosing[B](draft))
		if stored := draft.Old; stored != nil {
			ours := draft.Configured(paths.block) || wanted.DeleteOnTermination || wanted.ID == values.From(stored.Root).ID
			// Beside volume_tags upstream stores no tags_all, which a refresh brings.
			unread := len(old.TagsAll) == 0 && len(stored.VolumeTags) > 0 && maps.Equal(stored.VolumeTags, draft.New.VolumeTags) && !draft.WasConfigured(volumeTagsPath)
			if !ours || unread {
				return old.TagsAll
			}
		}
		return allTags(draft.Client.Tags, wanted.Tags, draft.New.VolumeTags)
	}
}

func (v volume) mapping(device, snapshot string) types.BlockDeviceMapping {
	if v.Key != "" {
		v.Encrypted = new(true)
	}
	return types.BlockDeviceMapping{DeviceName: &device, Ebs: &types.EbsBlockDevice{
		VolumeSize: values.IfSet(v.Size), VolumeType: types.VolumeType(v.Type), Iops: values.IfSet(v.IOPS), Throughput: values.IfSet(v.Throughput),
		Encrypted: v.Encrypted, KmsKeyId: values.IfSet(v.Key), SnapshotId: values.IfSet(snapshot), DeleteOnTermination: &v.DeleteOnTermination,
	}}
}

func launchVolumes(ctx context.Context, c *aws.Client, m *model, input *ec2.RunInstancesInput) error {
	input.BlockDeviceMappings = slices.Concat(
		lists.Map(m.EBS, func(v ebsVolume) types.BlockDeviceMapping { return v.mapping(v.Device, v.Snapshot) }),
		lists.Map(m.Ephemeral, func(d ephemeralDevice) types.BlockDeviceMapping {
			if d.NoDevice {
				return types.BlockDeviceMapping{DeviceName: &d.Device, NoDevice: new("")}
			}
			return types.BlockDeviceMapping{DeviceName: &d.Device, VirtualName: &d.VirtualName}
		}),
	)
	if m.Root == nil {
		return nil
	}
	image, _, err := launchBasis(ctx, c, m)
	if err == nil {
		m.Root.Device, err = c.RootDeviceOf(ctx, image)
	}
	input.BlockDeviceMappings = append(input.BlockDeviceMappings, m.Root.mapping(m.Root.Device, ""))
	return err
}

func (m *model) reportVolumes(read *readPhase, live *aws.Instance, volumes []types.Volume) error {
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
		report := func(old volume, inState bool) volume {
			own, all := splitTags(read.Client.Tags, found.Tags, old.Tags, old.TagsAll, stored.VolumeTags, inState && toleratesTags(read))
			return volume{
				ID: *ebs.VolumeId, Device: device, DeleteOnTermination: values.From(ebs.DeleteOnTermination),
				Size: values.From(found.Size), Type: string(found.VolumeType), IOPS: values.From(found.Iops), Throughput: values.From(found.Throughput),
				Encrypted: found.Encrypted, Key: values.From(found.KmsKeyId), Tags: own, TagsAll: all,
			}
		}
		isRoot := device == values.From(live.RootDeviceName)
		if isRoot {
			m.Root = new(report(values.From(stored.Root), stored.Root != nil))
			m.VolumeTags, _ = splitTags(read.Client.Tags, found.Tags, stored.VolumeTags, nil, nil, true)
			maps.DeleteFunc(m.VolumeTags, func(key, _ string) bool { return !has(stored.VolumeTags, key) })
		}
		// A configuration may describe the root volume as an ebs_block_device.
		if old, inState := lists.Find(stored.EBS, func(v ebsVolume) bool { return v.Device == device }); inState || !isRoot {
			m.EBS = append(m.EBS, ebsVolume{report(old.volume, inState), values.From(found.SnapshotId)})
		}
	}
	if m.Root == nil {
		read.NotReported(nil, volumeTagsPath)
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
