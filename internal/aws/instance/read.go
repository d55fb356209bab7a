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
// fail the check of an update.
func toleratesTags(read *readPhase) bool {
	return read.During == engine.AfterUpdate || read.Stored.LaunchTemplate != nil
}

func readInstance(ctx context.Context, read *readPhase) (*model, error) {
	forgetSuccessor(read)
	limit := aws.ShortRetry
	if followsWrite(read) {
		limit = aws.ConsistencyTimeout
	}
	var (
		m       *model
		missing gaps
	)
	err := aws.RetryNotFound(ctx, limit, func() (err error) {
		missing = nil
		m, err = readOnce(ctx, read, &missing)
		return cmp.Or(err, missing.first(func(cause error) bool { return !aws.IsUnanswered(cause) }), missing.first(aws.IsNotFound))
	})
	if m == nil || err != nil && !aws.IsNotFound(err) {
		return nil, err
	}
	if read.Stored.GetPasswordData {
		// A password that is late must not cost a create the rest of its read.
		if m.PasswordData, err = readPassword(ctx, read); err != nil && !aws.IsUnanswered(err) && read.During != engine.AfterCreate {
			return nil, err
		}
		missing.failed(err, passwordPath)
	}
	for _, gap := range missing {
		read.NotReported(gap.cause, gap.paths...)
	}
	return m, nil
}

// readOnce starts all the calls that need only the id side by side.
func readOnce(ctx context.Context, read *readPhase, missing *gaps) (*model, error) {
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
	case live.Primary().NetworkInterfaceId == nil:
		// Every instance has one, and all its addresses would seem to be gone.
		return nil, aws.NotListed("ec2:DescribeInstances", "the primary network interface of "+stored.ID)
	}
	m := report(read, live, missing)
	m.Groups, err = readGroups(ctx, read, live)
	missing.failed(err, groupsPath)
	m.LaunchTemplate, err = readTemplate(ctx, read, live)
	missing.failed(err, templatePath)
	m.Market, err = readMarket(ctx, read, live, missing)
	missing.failed(err, marketPath)

	told := func(isTold bool, err error, paths ...attributePath) {
		missing.omitted(!isTold, paths...)
		missing.failed(err, paths...)
	}
	out, err := shutdown()
	m.ShutdownBehavior = values.From(values.From(out.InstanceInitiatedShutdownBehavior).Value)
	told(m.ShutdownBehavior != "", err, shutdownBehaviorPath)
	out, err = stopping()
	m.StopProtection = new(values.From(values.From(out.DisableApiStop).Value))
	told(out.DisableApiStop != nil, err, stopProtectionPath)
	out, err = termination()
	m.TerminationProtection = new(values.From(values.From(out.DisableApiTermination).Value))
	told(out.DisableApiTermination != nil, err, terminationProtectionPath)
	out, err = userData()
	m.reportUserData(decoded(values.From(values.From(out.UserData).Value)), read)
	told(out.UserData != nil, err, userDataPath, userDataBase64Path)

	attached, err := volumes()
	if err == nil {
		err = m.reportVolumes(read, live, attached, missing)
	}
	missing.failed(err, rootPaths.block, ebsPaths.block, volumeTagsPath)
	missing.omitted(!isBurstable(m.Type), creditsPath)
	if isBurstable(m.Type) {
		m.Credits = &creditOptions{}
		m.Credits.CPUCredits, err = credits()
		missing.failed(err, creditsPath)
	}
	return m, nil
}

// report returns what DescribeInstances alone tells.
func report(read *readPhase, live *aws.Instance, missing *gaps) *model {
	monitoring := values.From(live.Monitoring).State
	m := &model{
		AMI: values.From(live.ImageId), Type: string(live.InstanceType), KeyName: values.From(live.KeyName),
		Profile:      profileName(values.From(values.From(live.IamInstanceProfile).Arn)),
		Monitoring:   new(monitoring == types.MonitoringStateEnabled || monitoring == types.MonitoringStatePending),
		EBSOptimized: new(values.From(live.EbsOptimized)),
		Hibernation:  values.From(live.HibernationOptions).Configured,
	}
	missing.omitted(monitoring == "", monitoringPath)
	missing.omitted(live.EbsOptimized == nil, ebsOptimizedPath)
	m.reportIdentity(read.Client, live)
	m.SpotRequest = cmp.Or(m.SpotRequest, read.Stored.SpotRequest) // A destroy must cancel it.
	if read.During != engine.InImport {
		m.ARN = cmp.Or(read.Stored.ARN, m.ARN) // Upstream's may lack the account, and others refer to it.
	}
	m.Tags, m.TagsAll = splitTags(read.Client.Tags, live.Tags, read.Stored.Tags, read.Stored.TagsAll, nil, toleratesTags(read))
	m.reportPlacement(live, missing)
	m.reportOptions(live, missing)
	m.reportNetwork(read, live, missing)
	return m
}

// reportIdentity fills in what a destroy needs.
func (m *model) reportIdentity(c *aws.Client, live *aws.Instance) {
	m.ID, m.Region, m.State, m.SpotRequest = values.From(live.InstanceId), c.Region, string(live.StateName()), values.From(live.SpotInstanceRequestId)
	m.ARN = instanceARN(c.Region, live.Owner, m.ID)
}

// readPassword asks only until there is one, as EC2 reports just the first.
func readPassword(ctx context.Context, read *readPhase) (password string, err error) {
	if read.Stored.PasswordData != "" || read.During == engine.BeforeWrite {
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
