package aws

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/kms"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

var volumeRows = t.Rows(
	t.Block("root_block_device", "The root volume.", append(ebsRows[volume](),
		t.String("device_name", "The device that the image boots from.").Computed(),
	)...).Optional().Computed().ByFields(),

	t.Blocks("ebs_block_device", "Another EBS volume to launch with.", append(each(ebsRows[ebsVolume](), row.HiddenUpstream),
		t.String("device_name", "The device, such as `/dev/sdf`.").Required().Replaces(),
		t.String("snapshot_id", "The snapshot that the volume starts from.").Optional().Computed().Replaces(),
	)...).Optional().Computed().AsSet().KeyedBy("device_name").Shared().Replaces(),

	t.Blocks("ephemeral_block_device", "An instance store volume, or a device of the image to leave out.",
		t.String("device_name", "The device, such as `/dev/sdb`.").Required().Replaces(),
		t.String("virtual_name", "The instance store volume, such as `ephemeral0`. Required unless `no_device` is true.").
			Optional().Checked(checkEphemeral, "no_device").Replaces().HiddenUpstream(),
		t.Bool("no_device", "Leaves the image's device of this name out.").Optional().Replaces().HiddenUpstream(),
	).Optional().Computed().ClearedOnRemoval().AsSet().KeyedBy("device_name").NeverReturned().Replaces().HiddenUpstream(),
)

// volumeBlock is the model of root_block_device or of ebs_block_device.
type volumeBlock interface {
	common() volume
	snapshot() string
}

func enclosingVolume[B volumeBlock](op *op) (old, wanted volume) {
	before, after := engine.Enclosing[B](op)
	return values.From(before).common(), values.From(after).common()
}

func ebsRows[B volumeBlock]() []row {
	const misfit = "the volume's type does not take a configured `iops` or `throughput`"
	return t.Rows(
		t.String("volume_id", "The volume's id.").Computed(),
		t.Number("volume_size", "The size in GiB. The file system on it is not grown.").
			Optional().Computed().AtLeast(0).Updates(reshapeVolumes).RefusedIf("the volume would shrink", checkGrowth),
		t.String("volume_type", "The volume type.").
			Optional().Computed().OneOf(choices[types.VolumeType]()...).Updates(reshapeVolumes).RefusedIf(misfit, checkNewSpeed[B]),
		t.Number("iops", "The I/O operations a second, for `gp3`, `io1` and `io2`.").
			Optional().Computed().AtLeast(0).Follows("volume_size", "volume_type").Updates(reshapeVolumes).RefusedIf(misfit, checkNewSpeed[B]),
		t.Number("throughput", "The MiB a second, for `gp3`.").
			Optional().Computed().AtLeast(0).Follows("volume_type").Updates(reshapeVolumes).RefusedIf(misfit, checkNewSpeed[B]),
		t.Bool("encrypted", "Whether the volume is encrypted. `false` is no change in an account that encrypts every volume, or beside a `snapshot_id`.").
			Optional().Computed().SameWhen(encryptedAnyway[B]).Replaces(),
		t.String("kms_key_id", "The KMS key that encrypts the volume. Its id, ARN and alias are one value.").
			Optional().Computed().Checked(checkEncrypts[B], "encrypted").SameWhen(sameKey).Replaces(),
		t.Bool("delete_on_termination", "Whether the volume is deleted with the instance.").Optional().Default(true).Updates(setVolumeDeletion),
		ownTagsRow("tags", "The volume's tags.").Updates(retagVolumes),
		allTagsRow("The provider's `default_tags` overlaid with `tags` or `volume_tags`.", plannedVolumeTags[B], "tags", "volume_tags").
			Updates(retagVolumes).HiddenUpstream(),
	)
}

func checkEphemeral(op *op) error {
	if _, device := engine.Enclosing[ephemeralDevice](op); device.VirtualName == "" && !device.NoDevice {
		return errors.New("is missing; set it, or set no_device = true")
	}
	return nil
}

func checkEncrypts[B volumeBlock](op *op) error {
	if _, v := enclosingVolume[B](op); v.Key != "" && v.Encrypted != nil && !*v.Encrypted {
		return errors.New("needs encrypted = true")
	}
	return nil
}

func checkGrowth(_ context.Context, op *op) error {
	if old, wanted := engine.Values[int32](op); wanted < old {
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

func checkNewSpeed[B volumeBlock](_ context.Context, op *op) error {
	_, v := enclosingVolume[B](op)
	if !op.Configured("iops") {
		v.IOPS = 0
	}
	if !op.Configured("throughput") {
		v.Throughput = 0
	}
	return checkSpeed(v)
}

// encryptedAnyway reports whether a new volume would be encrypted too. Where it
// cannot tell, it errs on the side of keeping the instance.
func encryptedAnyway[B volumeBlock](ctx context.Context, op *op) (bool, error) {
	if actual, wanted := engine.Values[*bool](op); !values.From(actual) || wanted == nil || op.Refreshing() {
		return false, nil
	}
	on, err := op.Client.encryption.Get(ctx, struct{}{}, func(ctx context.Context) (bool, error) {
		out, err := call(ctx, op.Client.ec2.GetEbsEncryptionByDefault, &ec2.GetEbsEncryptionByDefaultInput{})
		return values.From(values.From(out).EbsEncryptionByDefault), err
	})
	_, block := engine.Enclosing[B](op)
	doubt := ""
	switch snapshot := values.From(block).snapshot(); {
	case isDenied(err):
		doubt = fmt.Sprintf("the account may demand that: %s.", err)
	case err == nil && !on && snapshot != "":
		doubt = fmt.Sprintf("%s may be too. Remove encrypted = false, or apply with -replace to launch without encryption.", snapshot)
	default:
		return on, err
	}
	op.Warn("encrypted = false is taken as no change", "The volume is encrypted, and "+doubt)
	return true, nil
}

func isKeyAlias(key string) bool {
	return strings.HasPrefix(key, "alias/") || strings.Contains(key, ":alias/")
}

func (c *client) keyID(ctx context.Context, key string) (string, error) {
	if !isKeyAlias(key) {
		return key[strings.LastIndex(key, "/")+1:], nil
	}
	return c.keys.Get(ctx, key, func(ctx context.Context) (string, error) {
		out, err := call(ctx, c.describeKey, &kms.DescribeKeyInput{KeyId: &key})
		return values.From(values.From(values.From(out).KeyMetadata).KeyId), err
	})
}

func sameKey(ctx context.Context, op *op) (bool, error) {
	old, wanted := engine.Values[string](op)
	if old == "" || wanted == "" {
		return false, nil
	}
	if isKeyAlias(wanted) && !op.Configured("kms_key_id") {
		return true, nil // In a read. The volume's key stays, even if its alias moves on.
	}
	oldID, oldErr := op.Client.keyID(ctx, old)
	wantedID, wantedErr := op.Client.keyID(ctx, wanted)
	switch err := cmp.Or(wantedErr, oldErr); {
	case isNotFound(err), isDenied(err) && isKeyAlias(old) && isKeyAlias(wanted):
		return false, nil
	case isDenied(err):
		op.Warn("kms_key_id is taken as no change", fmt.Sprintf("Only KMS can tell whether %s and %s are one key: %s.", old, wanted, err))
		return true, nil
	default:
		return oldID == wantedID, err
	}
}

// plannedVolumeTags leaves alone a volume that another resource attached.
func plannedVolumeTags[B volumeBlock](op *op) tags {
	old, wanted := enclosingVolume[B](op)
	if op.Old != nil {
		ours := op.BlockConfigured() || wanted.DeleteOnTermination || wanted.ID == values.From(op.Old.Root).ID
		// Beside volume_tags upstream stores no tags_all, which a refresh brings.
		unread := len(old.TagsAll) == 0 && len(op.Old.VolumeTags) > 0 && maps.Equal(op.Old.VolumeTags, op.New.VolumeTags) && !op.WasConfigured("volume_tags")
		if !ours || unread {
			return old.TagsAll
		}
	}
	return op.Client.tags.all(wanted.Tags, op.New.VolumeTags)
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

func (c *client) launchVolumes(ctx context.Context, m *instance, input *ec2.RunInstancesInput) error {
	input.BlockDeviceMappings = slices.Concat(
		each(m.EBS, func(v ebsVolume) types.BlockDeviceMapping { return v.mapping(v.Device, v.Snapshot) }),
		each(m.Ephemeral, func(d ephemeralDevice) types.BlockDeviceMapping {
			if d.NoDevice {
				return types.BlockDeviceMapping{DeviceName: &d.Device, NoDevice: new("")}
			}
			return types.BlockDeviceMapping{DeviceName: &d.Device, VirtualName: &d.VirtualName}
		}),
	)
	if m.Root == nil {
		return nil
	}
	image, _, err := c.launchBasis(ctx, m)
	if err == nil {
		m.Root.Device, err = c.rootDeviceOf(ctx, image)
	}
	input.BlockDeviceMappings = append(input.BlockDeviceMappings, m.Root.mapping(m.Root.Device, ""))
	return err
}

func (m *instance) reportVolumes(op *op, live *described, volumes []types.Volume) error {
	stored := op.Old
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
			own, all := op.Client.tags.split(found.Tags, old.Tags, old.TagsAll, stored.VolumeTags, inState && toleratesTags(op))
			return volume{
				ID: *ebs.VolumeId, Device: device, DeleteOnTermination: values.From(ebs.DeleteOnTermination),
				Size: values.From(found.Size), Type: string(found.VolumeType), IOPS: values.From(found.Iops), Throughput: values.From(found.Throughput),
				Encrypted: new(values.From(found.Encrypted)), Key: values.From(found.KmsKeyId), Tags: own, TagsAll: all,
			}
		}
		isRoot := device == values.From(live.RootDeviceName)
		if isRoot {
			m.Root = new(report(values.From(stored.Root), stored.Root != nil))
			m.VolumeTags, _ = op.Client.tags.split(found.Tags, stored.VolumeTags, nil, nil, true)
			maps.DeleteFunc(m.VolumeTags, func(key, _ string) bool { return !has(stored.VolumeTags, key) })
		}
		// A configuration may describe the root volume as an ebs_block_device.
		if old, inState := find(stored.EBS, func(v ebsVolume) bool { return v.Device == device }); inState || !isRoot {
			m.EBS = append(m.EBS, ebsVolume{report(old.volume, inState), values.From(found.SnapshotId)})
		}
	}
	if m.Root == nil {
		m.VolumeTags = stored.VolumeTags
	}
	return nil
}
