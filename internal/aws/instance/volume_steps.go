package instance

import (
	"cmp"
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
)

// forVolumes makes a step of a change to each volume. No update adds or removes
// one.
func forVolumes(change func(ctx context.Context, update *updatePhase, old, wanted volume) error) func(context.Context, *updatePhase) error {
	return func(ctx context.Context, update *updatePhase) error {
		pairs := [][2]volume{{values.From(update.Old.Root), values.From(update.New.Root)}}
		for _, wanted := range update.New.EBS {
			old, found := lists.Find(update.Old.EBS, func(v ebsVolume) bool { return v.Device == wanted.Device })
			if !found { // The block has come to describe the root volume, whose other tags it does not own.
				old.volume = values.From(update.Old.Root)
				old.Tags, old.TagsAll = nil, withKeysOf(old.TagsAll, wanted.TagsAll)
			}
			pairs = append(pairs, [2]volume{old.volume, wanted.volume})
		}
		for _, pair := range pairs {
			if pair[0].ID == "" {
				continue // An instance that boots from instance store has no root volume.
			}
			if err := change(ctx, update, pair[0], pair[1]); err != nil {
				return fmt.Errorf("volume %s: %w", pair[0].ID, err)
			}
		}
		return nil
	}
}

var retagVolumes = newStep("changing volume tags", forVolumes(func(ctx context.Context, update *updatePhase, old, wanted volume) error {
	before, after := tagging{old.Tags, old.TagsAll}, tagging{wanted.Tags, wanted.TagsAll}
	if wanted.DeleteOnTermination || old.ID == values.From(update.Old.Root).ID || update.Lists(ebsPaths.block, old.Device) {
		before.own, after.own = overlay(old.Tags, update.Old.VolumeTags), overlay(wanted.Tags, update.New.VolumeTags)
	}
	return changeTags(ctx, update.Client, old.ID, before, after)
}), "ec2:CreateTags", "ec2:DeleteTags")

var setVolumeDeletion = newStep("changing delete_on_termination", forVolumes(func(ctx context.Context, update *updatePhase, old, wanted volume) error {
	if old.DeleteOnTermination == wanted.DeleteOnTermination {
		return nil
	}
	return modify(ctx, update.Client, update.Old.ID, ec2.ModifyInstanceAttributeInput{BlockDeviceMappings: []types.InstanceBlockDeviceMappingSpecification{{
		DeviceName: &old.Device, Ebs: &types.EbsInstanceBlockDeviceSpecification{DeleteOnTermination: &wanted.DeleteOnTermination},
	}}})
}), modifyAttributeCall)

// reshapeVolumes makes one call for a volume, as EC2 allows only four a day.
var reshapeVolumes = newStep("modifying a volume", forVolumes(func(ctx context.Context, update *updatePhase, old, wanted volume) error {
	input := ec2.ModifyVolumeInput{
		VolumeId: &old.ID, Size: values.IfSet(values.ZeroIfSame(old.Size, wanted.Size)), VolumeType: types.VolumeType(values.ZeroIfSame(old.Type, wanted.Type)),
		Iops: values.IfSet(values.ZeroIfSame(old.IOPS, wanted.IOPS)), Throughput: values.IfSet(values.ZeroIfSame(old.Throughput, wanted.Throughput)),
	}
	if input.VolumeType != "" { // A new type brings its own defaults.
		input.Iops, input.Throughput = values.IfSet(wanted.IOPS), values.IfSet(wanted.Throughput)
	}
	if input == (ec2.ModifyVolumeInput{VolumeId: &old.ID}) {
		return nil
	}
	return modifyVolume(ctx, update.Client, &input)
}), "ec2:ModifyVolume", "ec2:DescribeVolumesModifications")

// modifyVolume waits for an earlier modification to finish, and for this one to
// take effect. Optimizing goes on for hours after that.
func modifyVolume(ctx context.Context, c *aws.Client, input *ec2.ModifyVolumeInput) error {
	sent := false
	return wait.Until(ctx, "the modification to take effect", func(ctx context.Context) (string, error) {
		out, err := aws.Call(ctx, c.EC2.DescribeVolumesModifications, &ec2.DescribeVolumesModificationsInput{Filters: []types.Filter{aws.Filter("volume-id", *input.VolumeId)}})
		var last types.VolumeModification
		for _, modification := range values.From(out).VolumesModifications {
			if !values.From(modification.StartTime).Before(values.From(last.StartTime)) {
				last = modification
			}
		}
		state, ours := last.ModificationState, carriesOut(last, input)
		switch {
		case err != nil:
			return "", err
		case ours && (state == types.VolumeModificationStateOptimizing || state == types.VolumeModificationStateCompleted):
			return wait.Done, nil
		case ours && sent && state == types.VolumeModificationStateFailed:
			return "", fmt.Errorf("it failed: %s", values.From(last.StatusMessage))
		case sent || ours && state == types.VolumeModificationStateModifying:
			return "it is " + cmp.Or(string(state), "not listed"), nil
		case state == types.VolumeModificationStateModifying || state == types.VolumeModificationStateOptimizing:
			return fmt.Sprintf("an earlier modification is %s", state), nil
		}
		err = aws.Send(ctx, c.EC2.ModifyVolume, input)
		if cloudapi.HasCode(err, "IncorrectModificationState") { // The next look tells whose it is.
			return err.Error(), nil
		}
		sent = true
		return "it has begun", err
	})
}

func carriesOut(m types.VolumeModification, input *ec2.ModifyVolumeInput) bool {
	matches := func(asked, target *int32) bool { return asked == nil || *asked == values.From(target) }
	return matches(input.Size, m.TargetSize) && matches(input.Iops, m.TargetIops) && matches(input.Throughput, m.TargetThroughput) &&
		(input.VolumeType == "" || input.VolumeType == m.TargetVolumeType)
}
