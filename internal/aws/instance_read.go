package aws

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

func followsWrite(op *op) bool { return !op.Refreshing() && !op.Importing() }

// toleratesTags reports whether a read leaves out the tags that state knows
// nothing of. A launch template's are not drift, and someone else's must not
// fail the check of a write.
func toleratesTags(op *op) bool { return followsWrite(op) || op.Old.LaunchTemplate != nil }

func read(ctx context.Context, op *op) (m *instance, err error) {
	patience := briefly
	if followsWrite(op) {
		patience = forNewThing
	}
	err = persist(ctx, patience, func() error {
		m, err = readOnce(ctx, op)
		return err
	})
	if err == nil && op.Old.GetPasswordData {
		m.PasswordData, err = readPassword(ctx, op)
		err = optional(op, err, "password_data")
	}
	return m, err
}

// optional turns a denied read into a warning about the attributes that it feeds.
func optional(op *op, err error, names ...string) error {
	if isDenied(err) {
		op.Unread(err, names...)
		return nil
	}
	return err
}

// early starts a read, and returns the function that waits for it.
func early[T any](get func() (T, error)) func() (T, error) {
	result := sync.OnceValues(get)
	go result() //nolint:errcheck // Whoever waits gets the error.
	return result
}

// readOnce starts all the calls that need only the id side by side.
func readOnce(ctx context.Context, op *op) (*instance, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c, stored := op.Client, op.Old
	attribute := func(name types.InstanceAttributeName) func() (ec2.DescribeInstanceAttributeOutput, error) {
		return early(func() (ec2.DescribeInstanceAttributeOutput, error) {
			out, err := c.attribute(ctx, stored.ID, name)
			return values.From(out), err
		})
	}
	var (
		shutdown    = attribute(types.InstanceAttributeNameInstanceInitiatedShutdownBehavior)
		stopping    = attribute(types.InstanceAttributeNameDisableApiStop)
		termination = attribute(types.InstanceAttributeNameDisableApiTermination)
		userData    = attribute(types.InstanceAttributeNameUserData)
		volumes     = early(func() (map[string][]types.Volume, error) { return c.volumes.GetAll(ctx, stored.ID) })
		credits     = func() (string, error) { return c.cpuCredits(ctx, stored.ID) }
	)
	if isBurstable(stored.Type) {
		credits = early(credits)
	}

	live, err := c.locate(ctx, stored)
	switch {
	case err != nil:
		return nil, err
	case live.isGone():
		return nil, engine.ErrGone
	case live.ImageId == nil || live.primary().NetworkInterfaceId == nil:
		// Taken at its word, so bare an answer would plan a replacement.
		return nil, unseen("ec2:DescribeInstances", "the image or the primary network interface of "+stored.ID)
	}
	m := report(op, live)

	var failure error
	note := func(err error, names ...string) { failure = cmp.Or(failure, optional(op, err, names...)) }
	m.Groups, err = readGroups(ctx, op, live)
	note(err, "security_groups")
	m.LaunchTemplate, err = readTemplate(ctx, op, live)
	note(err, "launch_template")
	m.Market, err = readMarket(ctx, op, live)
	note(err, "instance_market_options")

	out, err := shutdown()
	m.ShutdownBehavior = values.From(values.From(out.InstanceInitiatedShutdownBehavior).Value)
	note(err, "instance_initiated_shutdown_behavior")
	out, err = stopping()
	m.StopProtection = new(values.From(values.From(out.DisableApiStop).Value))
	note(err, "disable_api_stop")
	out, err = termination()
	m.TerminationProtection = new(values.From(values.From(out.DisableApiTermination).Value))
	note(err, "disable_api_termination")
	out, err = userData()
	m.reportUserData(decoded(values.From(values.From(out.UserData).Value)), stored)
	note(err, "user_data", "user_data_base64")

	attached, err := volumes()
	if err == nil {
		err = m.reportVolumes(op, live, attached[stored.ID])
	}
	note(err, "root_block_device", "ebs_block_device", "volume_tags")
	if m.Credits = stored.Credits; isBurstable(m.Type) {
		m.Credits = &creditOptions{}
		m.Credits.CPUCredits, err = credits()
		note(err, "credit_specification")
	}
	return m, failure
}

// report returns what DescribeInstances alone tells.
func report(op *op, live *described) *instance {
	monitoring := values.From(live.Monitoring).State
	m := &instance{
		AMI: values.From(live.ImageId), Type: string(live.InstanceType), KeyName: values.From(live.KeyName),
		Profile:      profileName(values.From(values.From(live.IamInstanceProfile).Arn)),
		Monitoring:   new(monitoring == types.MonitoringStateEnabled || monitoring == types.MonitoringStatePending),
		EBSOptimized: new(values.From(live.EbsOptimized)),
		Hibernation:  new(values.From(values.From(live.HibernationOptions).Configured)),
	}
	m.reportIdentity(op.Client, live)
	if !op.Importing() {
		m.ARN = cmp.Or(op.Old.ARN, m.ARN) // Upstream's may lack the account, and others refer to it.
	}
	m.Tags, m.TagsAll = op.Client.tags.split(live.Tags, op.Old.Tags, op.Old.TagsAll, nil, toleratesTags(op))
	m.reportPlacement(live)
	m.reportOptions(live)
	m.reportNetwork(op, live)
	return m
}

// reportIdentity fills in what a destroy needs.
func (m *instance) reportIdentity(c *client, live *described) {
	m.ID, m.Region, m.State, m.SpotRequest = values.From(live.InstanceId), c.region, string(live.state()), values.From(live.SpotInstanceRequestId)
	m.ARN = instanceARN(c.region, live.owner, m.ID)
}

// readPassword asks only until there is one, as EC2 reports just the first.
func readPassword(ctx context.Context, op *op) (password string, err error) {
	if op.Old.PasswordData != "" {
		return op.Old.PasswordData, nil
	}
	err = wait.AtMost(ctx, op.Timeouts().Read, "the password data", func(ctx context.Context) (string, error) {
		out, err := call(ctx, op.Client.ec2.GetPasswordData, &ec2.GetPasswordDataInput{InstanceId: &op.Old.ID})
		if password = strings.TrimSpace(values.From(values.From(out).PasswordData)); password == "" && (err == nil || isNotFound(err)) {
			return "EC2 has none yet, and only ever has it for a Windows instance with a key pair", nil
		}
		return wait.Done, err
	})
	return password, err
}
