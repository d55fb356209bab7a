package instance

import (
	"cmp"
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/guard"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

func followsWrite(read *readPhase) bool {
	return read.During == engine.AfterCreate || read.During == engine.AfterUpdate
}

// toleratesTags reports whether a read leaves out the tags that state knows
// nothing of. A launch template's are not drift, and someone else's must not
// fail the check of a write.
func toleratesTags(read *readPhase) bool {
	return followsWrite(read) || read.Stored.LaunchTemplate != nil
}

func readInstance(ctx context.Context, read *readPhase) (m *model, err error) {
	limit := aws.ShortRetry
	if followsWrite(read) {
		limit = aws.ConsistencyTimeout
	}
	err = aws.RetryNotFound(ctx, limit, func() error {
		m, err = readOnce(ctx, read)
		return err
	})
	if err == nil && read.Stored.GetPasswordData {
		m.PasswordData, err = readPassword(ctx, read)
		err = tolerateDenial(read, err, passwordPath)
	}
	return m, err
}

// tolerateDenial turns a denied call into a warning about the attributes that it feeds.
func tolerateDenial(read *readPhase, err error, paths ...attributePath) error {
	if aws.IsDenied(err) {
		read.NotReported(err, paths...)
		return nil
	}
	return err
}

// readOnce starts all the calls that need only the id side by side.
func readOnce(ctx context.Context, read *readPhase) (*model, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c, stored := read.Client, read.Stored
	attribute := func(name types.InstanceAttributeName) func() (ec2.DescribeInstanceAttributeOutput, error) {
		return guard.Start(func() (ec2.DescribeInstanceAttributeOutput, error) {
			out, err := c.Attribute(ctx, stored.ID, name)
			return values.From(out), err
		})
	}
	var (
		shutdown    = attribute(types.InstanceAttributeNameInstanceInitiatedShutdownBehavior)
		stopping    = attribute(types.InstanceAttributeNameDisableApiStop)
		termination = attribute(types.InstanceAttributeNameDisableApiTermination)
		userData    = attribute(types.InstanceAttributeNameUserData)
		volumes     = guard.Start(func() ([]types.Volume, error) { return c.Volumes(ctx, stored.ID) })
		credits     = func() (string, error) { return c.CPUCredits(ctx, stored.ID) }
	)
	if isBurstable(stored.Type) {
		credits = guard.Start(credits)
	}

	live, err := c.Locate(ctx, stored.ID, stored.account())
	switch {
	case err != nil:
		return nil, err
	case live.IsGone():
		return nil, engine.ErrGone
	case live.ImageId == nil || live.Primary().NetworkInterfaceId == nil:
		// Taken at its word, so bare an answer would plan a replacement.
		return nil, aws.NotListed("ec2:DescribeInstances", "the image or the primary network interface of "+stored.ID)
	}
	m := report(read, live)

	var failure error
	check := func(err error, paths ...attributePath) {
		failure = cmp.Or(failure, tolerateDenial(read, err, paths...))
	}
	m.Groups, err = readGroups(ctx, read, live)
	check(err, groupsPath)
	m.LaunchTemplate, err = readTemplate(ctx, read, live)
	check(err, templatePath)
	m.Market, err = readMarket(ctx, read, live)
	check(err, marketPath)

	out, err := shutdown()
	m.ShutdownBehavior = values.From(values.From(out.InstanceInitiatedShutdownBehavior).Value)
	check(err, shutdownBehaviorPath)
	out, err = stopping()
	m.StopProtection = new(values.From(values.From(out.DisableApiStop).Value))
	check(err, stopProtectionPath)
	out, err = termination()
	m.TerminationProtection = new(values.From(values.From(out.DisableApiTermination).Value))
	check(err, terminationProtectionPath)
	out, err = userData()
	m.reportUserData(decoded(values.From(values.From(out.UserData).Value)), stored)
	check(err, userDataPath, userDataBase64Path)

	attached, err := volumes()
	if err == nil {
		err = m.reportVolumes(read, live, attached)
	}
	check(err, rootPaths.block, ebsPaths.block, volumeTagsPath)
	if isBurstable(m.Type) {
		m.Credits = &creditOptions{}
		m.Credits.CPUCredits, err = credits()
		check(err, creditsPath)
	} else {
		read.NotReported(nil, creditsPath)
	}
	return m, failure
}

// report returns what DescribeInstances alone tells.
func report(read *readPhase, live *aws.Instance) *model {
	monitoring := values.From(live.Monitoring).State
	m := &model{
		AMI: values.From(live.ImageId), Type: string(live.InstanceType), KeyName: values.From(live.KeyName),
		Profile:      profileName(values.From(values.From(live.IamInstanceProfile).Arn)),
		Monitoring:   new(monitoring == types.MonitoringStateEnabled || monitoring == types.MonitoringStatePending),
		EBSOptimized: new(values.From(live.EbsOptimized)),
		Hibernation:  values.From(live.HibernationOptions).Configured,
	}
	m.reportIdentity(read.Client, live)
	if read.During != engine.InImport {
		m.ARN = cmp.Or(read.Stored.ARN, m.ARN) // Upstream's may lack the account, and others refer to it.
	}
	m.Tags, m.TagsAll = splitTags(read.Client.Tags, live.Tags, read.Stored.Tags, read.Stored.TagsAll, nil, toleratesTags(read))
	m.reportPlacement(live)
	m.reportOptions(read, live)
	m.reportNetwork(read, live)
	return m
}

// reportIdentity fills in what a destroy needs.
func (m *model) reportIdentity(c *aws.Client, live *aws.Instance) {
	m.ID, m.Region, m.State, m.SpotRequest = values.From(live.InstanceId), c.Region, string(live.StateName()), values.From(live.SpotInstanceRequestId)
	m.ARN = instanceARN(c.Region, live.Owner, m.ID)
}

// readPassword asks only until there is one, as EC2 reports just the first.
func readPassword(ctx context.Context, read *readPhase) (password string, err error) {
	if read.Stored.PasswordData != "" {
		return read.Stored.PasswordData, nil
	}
	err = wait.AtMost(ctx, read.Timeout, "the password data", func(ctx context.Context) (string, error) {
		out, err := aws.Call(ctx, read.Client.EC2.GetPasswordData, &ec2.GetPasswordDataInput{InstanceId: &read.Stored.ID})
		if password = strings.TrimSpace(values.From(values.From(out).PasswordData)); password == "" && (err == nil || aws.IsNotFound(err)) {
			return "EC2 has none yet, and only ever has it for a Windows instance with a key pair", nil
		}
		return wait.Done, err
	})
	return password, err
}
