package instance

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
)

const (
	// launchGrace lets the answer that holds the id arrive after Ctrl-C.
	launchGrace = 5 * time.Second
	// searchTime bounds the search for an instance whose launch got no answer.
	searchTime = 5 * time.Second
)

func createInstance(ctx context.Context, create *createPhase) error {
	c, m := create.Client, create.New
	var input *ec2.RunInstancesInput
	err := aws.RetryNotFound(ctx, aws.ShortRetry, func() (err error) {
		input, err = launchInput(ctx, c, m)
		return err
	})
	if err != nil {
		return fmt.Errorf("preparing the launch: %w", err)
	}
	live, err := launch(ctx, c, input)
	if live != nil {
		m.reportIdentity(c, live)
		m.reportAddresses(live)
	}
	if err != nil {
		return fmt.Errorf("launching: %w", err)
	}

	if live, err = awaitState(ctx, c, m.ID, "the instance to run", running, stopped); err != nil {
		return err
	}
	m.reportIdentity(c, live)
	m.reportAddresses(live)
	return finishLaunch(ctx, c, m, live)
}

// launchInput holds only what is set, since the rest would override a launch
// template.
func launchInput(ctx context.Context, c *aws.Client, m *model) (*ec2.RunInstancesInput, error) {
	input := &ec2.RunInstancesInput{
		MinCount: new(int32(1)), MaxCount: new(int32(1)), ClientToken: new(rand.Text()),
		ImageId: values.IfSet(m.AMI), InstanceType: types.InstanceType(m.Type), LaunchTemplate: m.LaunchTemplate.spec(),
		KeyName: values.IfSet(m.KeyName), IamInstanceProfile: profileSpec(m.Profile), UserData: values.IfSet(encoded(m.userData())),
		EbsOptimized: m.EBSOptimized, DisableApiStop: m.StopProtection, DisableApiTermination: m.TerminationProtection,
		InstanceInitiatedShutdownBehavior: types.ShutdownBehavior(m.ShutdownBehavior),
	}
	if m.Monitoring != nil {
		input.Monitoring = &types.RunInstancesMonitoringEnabled{Enabled: m.Monitoring}
	}
	if m.Hibernation != nil {
		input.HibernationOptions = &types.HibernationOptionsRequest{Configured: m.Hibernation}
	}
	tag := func(resource types.ResourceType, own tags) {
		if list := tagList(overlay(allTags(c.Tags), own)); len(list) > 0 {
			input.TagSpecifications = append(input.TagSpecifications, types.TagSpecification{ResourceType: resource, Tags: list})
		}
	}
	tag(types.ResourceTypeInstance, m.Tags)
	tag(types.ResourceTypeVolume, m.VolumeTags)
	m.launchPlacement(input)
	m.launchOptions(input)
	return input, errors.Join(fitToType(ctx, c, m, input), launchNetwork(ctx, c, m, input), launchVolumes(ctx, c, m, input))
}

// launch returns the instance whenever there is one, with an error too.
func launch(ctx context.Context, c *aws.Client, input *ec2.RunInstancesInput) (*aws.Instance, error) {
	callCtx, cancelCall := wait.WithGrace(ctx, launchGrace)
	defer cancelCall()
	var out *ec2.RunInstancesOutput
	err := aws.RetryWhile(ctx, aws.ConsistencyTimeout, isProfileTooNew, func() error {
		return aws.RetryNotFound(ctx, aws.ShortRetry, func() (err error) {
			out, err = aws.Call(callCtx, c.EC2.RunInstances, input)
			return err
		})
	})
	if launched := lists.First(values.From(out).Instances); launched.InstanceId != nil {
		return &aws.Instance{Instance: launched, Owner: values.From(out.OwnerId)}, nil
	}
	if err == nil {
		err = errors.New("ec2:RunInstances named no instance")
	}
	if !cloudapi.MayHaveHappened(err) || cloudapi.HasCode(err, aws.CodeNoCapacity) {
		return nil, err
	}

	searchCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), searchTime)
	defer cancel()
	var live *aws.Instance
	_ = aws.RetryNotFound(searchCtx, aws.ShortRetry, func() (err error) { // The launch's own error is the one to report.
		live, err = c.Launched(searchCtx, *input.ClientToken)
		return err
	})
	if live != nil {
		return live, ctx.Err()
	}
	return nil, fmt.Errorf("%w. If EC2 launched an instance all the same, its client token is %s", err, *input.ClientToken)
}

// finishLaunch sends what RunInstances cannot carry. What the last answer gives no
// id for is left to the read-back.
func finishLaunch(ctx context.Context, c *aws.Client, m *model, live *aws.Instance) error {
	var failures []error
	finish := func(what string, work func() error) {
		if err := aws.RetryNotFound(ctx, aws.ConsistencyTimeout, work); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", what, err))
		}
	}
	if !m.SourceDestCheck && m.PrimaryInterfaceID != "" {
		finish("turning the source/destination check off", func() error { return sendSourceDestCheck(ctx, c, m, false) })
	}
	finish("setting an interface's delete_on_termination", func() error { return sendInterfaceDeletion(ctx, c, live, m.Interfaces) })
	for _, v := range m.volumes() {
		mapping, _ := lists.Find(live.BlockDeviceMappings, func(m types.InstanceBlockDeviceMapping) bool { return values.From(m.DeviceName) == v.Device })
		if id := values.From(values.From(mapping.Ebs).VolumeId); id != "" {
			finish("tagging volume "+id, func() error { return retag(ctx, c, id, nil, v.Tags) })
		}
	}
	return errors.Join(failures...)
}
