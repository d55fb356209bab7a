package instance

import (
	"cmp"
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
		t.String("snapshot_id", "The snapshot that the volume starts from.").Optional().Computed().Replaces().MustExist(byID((*aws.Client).FindSnapshot)),
	))...).Optional().Computed().AsSet().KeyedBy("device_name").Shared().EmptyIsReported().
		Updates(retagVolumes, reshapeVolumes, setVolumeDeletion).ReplacesIf("it describes anything but the root volume that the instance has", isAnotherVolume,
		"ebs_block_device.encrypted", "ebs_block_device.kms_key_id", "ebs_block_device.snapshot_id"),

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
type volumePaths struct{ block, iops, throughput, key, tagsAll attributePath }

var (
	rootPaths = volumePaths{
		t.Path("root_block_device"), t.Path("root_block_device.iops"), t.Path("root_block_device.throughput"),
		t.Path("root_block_device.kms_key_id"), t.Path("root_block_device.tags_all"),
	}
	ebsPaths = volumePaths{
		t.Path("ebs_block_device"), t.Path("ebs_block_device.iops"), t.Path("ebs_block_device.throughput"),
		t.Path("ebs_block_device.kms_key_id"), t.Path("ebs_block_device.tags_all"),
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
			Optional().Computed().SameAfterLookup(sameEncryption[B]).Replaces().Protective(lacksEncryption),
		t.String("kms_key_id", "The KMS key that encrypts the volume. Its id, ARN and alias are one value.").
			Optional().Computed().Checked(checkEncrypts[B], "encrypted").SameAfterLookup(sameKey).Replaces().
			EmptyIsReported().Protective(lacksKey).MustExist(byNameIf(isKeyAlias, (*aws.Client).FindKey)),
		t.Bool("delete_on_termination", "Whether the volume is deleted with the instance.").
			Optional().Default(true).Updates(setVolumeDeletion).ObeyedByDelete(volumeLostByDelete[B]),
		ownTagsRow("tags", "The volume's tags.").Shared().OwnsKeys(ownsTag).Updates(retagVolumes),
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
	return checkSize(engine.Values[int32](plan))
}

func checkSize(old, wanted int32) error {
	if wanted != 0 && wanted < old {
		return fmt.Errorf("a volume cannot shrink. Set volume_size to %d or more", old)
	}
	return nil
}

// isAnotherVolume spares the instance for a block that comes or goes, but only
// describes its root volume. An import cannot know which block will do that.
func isAnotherVolume(ctx context.Context, plan *planPhase) (bool, error) {
	old, wanted := engine.Enclosing[ebsVolume](plan)
	root := plan.Old.Root
	switch block := cmp.Or(wanted, old); {
	case root == nil || block == nil || block.Device != root.Device:
		return true, nil
	case wanted == nil:
		return false, nil
	}
	same, err := true, error(nil)
	if wanted.Encrypted != nil {
		same, err = encryptedAnyway(ctx, plan.Client, root.Encrypted, *wanted.Encrypted, wanted.Snapshot != "")
	}
	if same && err == nil && wanted.Key != "" {
		same, err = areOneKey(ctx, plan.Client, root.Key, wanted.Key)
	}
	if same && err == nil && wanted.Snapshot != "" {
		same, err = cameFromSnapshot(ctx, plan, root.ID, wanted.Snapshot)
	}
	if !same || err != nil {
		return true, err
	}
	return false, checkSize(root.Size, wanted.Size)
}

func cameFromSnapshot(ctx context.Context, plan *planPhase, id, snapshot string) (bool, error) {
	volumes, err := plan.Client.Volumes(ctx, plan.Old.ID)
	found, unlisted := volumeWithID(volumes, id)
	return reportedOr(found.SnapshotId, snapshot) == snapshot, inDoubt(cmp.Or(err, unlisted), "which snapshot the root volume came from")
}

// checkSpeed is not a rule of the configuration, which may repeat what EC2
// reports for a type whose speed cannot be chosen.
func checkSpeed(v volume) error {
	switch {
	case v.Type == "":
	case v.IOPS != 0 && !slices.Contains([]string{"gp3", "io1", "io2"}, v.Type):
		return errors.New("this volume_type takes no iops. Remove iops, or choose gp3, io1 or io2")
	case v.Throughput != 0 && v.Type != "gp3":
		return errors.New("this volume_type takes no throughput. Remove throughput, or choose gp3")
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
