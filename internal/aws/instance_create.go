package aws

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
)

const (
	// launchGrace lets the answer that holds the id arrive after Ctrl-C.
	launchGrace = 5 * time.Second
	// searchTime bounds the search for an instance whose launch got no answer.
	searchTime = 5 * time.Second
)

func create(ctx context.Context, op *op) error {
	c, m := op.Client, op.New
	var input *ec2.RunInstancesInput
	err := persist(ctx, briefly, func() (err error) {
		input, err = c.launchInput(ctx, m)
		return err
	})
	if err != nil {
		return fmt.Errorf("preparing the launch: %w", err)
	}
	live, err := c.launch(ctx, input)
	if live != nil {
		m.reportIdentity(c, live)
		m.reportAddresses(live)
	}
	if err != nil {
		return fmt.Errorf("launching: %w", err)
	}

	if live, err = c.awaitState(ctx, m.ID, "the instance to run", running, stopped); err != nil {
		return err
	}
	m.reportIdentity(c, live)
	m.reportAddresses(live)
	return c.finishLaunch(ctx, m, live)
}

// launchInput holds only what is set, since the rest would override a launch
// template.
func (c *client) launchInput(ctx context.Context, m *instance) (*ec2.RunInstancesInput, error) {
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
		if list := tagList(overlay(c.tags.all(), own)); len(list) > 0 {
			input.TagSpecifications = append(input.TagSpecifications, types.TagSpecification{ResourceType: resource, Tags: list})
		}
	}
	tag(types.ResourceTypeInstance, m.Tags)
	tag(types.ResourceTypeVolume, m.VolumeTags)
	m.launchPlacement(input)
	m.launchOptions(input)
	return input, errors.Join(c.fitToType(ctx, m, input), c.launchNetwork(ctx, m, input), c.launchVolumes(ctx, m, input))
}

// launch returns the instance whenever there is one, with an error too.
func (c *client) launch(ctx context.Context, input *ec2.RunInstancesInput) (*described, error) {
	callCtx, cancelCall := wait.WithGrace(ctx, launchGrace)
	defer cancelCall()
	var out *ec2.RunInstancesOutput
	err := repeatWhile(ctx, forNewThing, isProfileTooNew, func() error {
		return persist(ctx, briefly, func() (err error) {
			out, err = call(callCtx, c.ec2.RunInstances, input)
			return err
		})
	})
	if launched := firstOf(values.From(out).Instances); launched.InstanceId != nil {
		return &described{launched, values.From(out.OwnerId)}, nil
	}
	if err == nil {
		err = errors.New("ec2:RunInstances named no instance")
	}
	if !cloudapi.MayHaveHappened(err) || cloudapi.HasCode(err, codeNoCapacity) {
		return nil, err
	}

	searchCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), searchTime)
	defer cancel()
	var live *described
	_ = persist(searchCtx, briefly, func() error { // The launch's own error is the one to report.
		found, err := c.describeInstances(searchCtx, &ec2.DescribeInstancesInput{Filters: []types.Filter{filter("client-token", *input.ClientToken)}})
		for _, live = range found {
			return nil
		}
		return errors.Join(err, errUnseen)
	})
	if live != nil {
		return live, ctx.Err()
	}
	return nil, fmt.Errorf("%w. If EC2 launched an instance all the same, its client token is %s", err, *input.ClientToken)
}

// finishLaunch sends what RunInstances cannot carry.
func (c *client) finishLaunch(ctx context.Context, m *instance, live *described) error {
	var failures []error
	finish := func(what string, work func() error) {
		if err := persist(ctx, forNewThing, work); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", what, err))
		}
	}
	if !m.SourceDestCheck {
		finish("turning the source/destination check off", func() error { return c.sendSourceDestCheck(ctx, m, false) })
	}
	finish("setting an interface's delete_on_termination", func() error { return c.sendInterfaceDeletion(ctx, live, m.Interfaces) })
	for _, v := range m.volumes() {
		if len(v.Tags) > 0 {
			finish("tagging the volume at "+v.Device, func() error { return c.tagNewVolume(ctx, m.ID, v) })
		}
	}
	return errors.Join(failures...)
}

func (c *client) tagNewVolume(ctx context.Context, id string, v volume) error {
	live, err := c.describe(ctx, id)
	if err != nil {
		return err
	}
	mapping, _ := find(live.BlockDeviceMappings, func(m types.InstanceBlockDeviceMapping) bool { return values.From(m.DeviceName) == v.Device })
	if values.From(mapping.Ebs).VolumeId == nil {
		return unseen("ec2:DescribeInstances", "a volume at "+v.Device)
	}
	return c.retag(ctx, *mapping.Ebs.VolumeId, nil, v.Tags)
}
