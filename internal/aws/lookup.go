package aws

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/kms"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

// TypeInfo describes an instance type.
func (c *Client) TypeInfo(ctx context.Context, name string) (types.InstanceTypeInfo, error) {
	return c.instanceTypes.Get(ctx, name, func(ctx context.Context) (info types.InstanceTypeInfo, err error) {
		err = RetryNotFound(ctx, ShortRetry, func() error {
			out, err := Call(ctx, c.EC2.DescribeInstanceTypes, &ec2.DescribeInstanceTypesInput{InstanceTypes: []types.InstanceType{types.InstanceType(name)}})
			if info = lists.First(values.From(out).InstanceTypes); err == nil && len(values.From(info.ProcessorInfo).SupportedArchitectures) == 0 {
				return NotListed("ec2:DescribeInstanceTypes", name)
			}
			return err
		})
		return info, err
	})
}

// RootDeviceOf returns the device that an image boots from.
func (c *Client) RootDeviceOf(ctx context.Context, image string) (string, error) {
	return c.rootDevices.Get(ctx, image, func(ctx context.Context) (string, error) {
		out, err := Call(ctx, c.EC2.DescribeImages, &ec2.DescribeImagesInput{ImageIds: []string{image}})
		found := lists.First(values.From(out).Images)
		switch {
		case err != nil:
			return "", err
		case found.RootDeviceType == types.DeviceTypeInstanceStore:
			return "", fmt.Errorf("the image %s boots from instance store; remove root_block_device", image)
		case found.RootDeviceName == nil:
			return "", NotListed("ec2:DescribeImages", image)
		}
		return *found.RootDeviceName, nil
	})
}

// DefaultVPC returns "" in a region that has none.
func (c *Client) DefaultVPC(ctx context.Context) (string, error) {
	return c.defaultVPCs.Get(ctx, struct{}{}, func(ctx context.Context) (string, error) {
		out, err := Call(ctx, c.EC2.DescribeVpcs, &ec2.DescribeVpcsInput{Filters: []types.Filter{Filter("is-default", "true")}})
		return values.From(lists.First(values.From(out).Vpcs).VpcId), err
	})
}

// A group's name may not begin as an id does.
func isGroupID(group string) bool { return strings.HasPrefix(group, "sg-") }

// GroupNames returns those of the security groups that are given by name.
func GroupNames(groups []string) []string { return slices.DeleteFunc(slices.Clone(groups), isGroupID) }

var filterWildcards = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`)

// GroupIDs turns the names among the groups into ids.
func (c *Client) GroupIDs(ctx context.Context, vpc string, groups []string) ([]string, error) {
	named := GroupNames(groups)
	ids := values.Without(groups, named)
	if len(named) == 0 {
		return ids, nil
	}
	input := &ec2.DescribeSecurityGroupsInput{Filters: []types.Filter{Filter("vpc-id", vpc), Filter("group-name", lists.Map(named, filterWildcards.Replace)...)}}
	err := pages(ctx, c.EC2.DescribeSecurityGroups, input, &input.NextToken, func(page *ec2.DescribeSecurityGroupsOutput) *string {
		for _, group := range page.SecurityGroups {
			ids, named = append(ids, values.From(group.GroupId)), values.Without(named, []string{values.From(group.GroupName)})
		}
		return page.NextToken
	})
	if err == nil && len(named) > 0 {
		err = NotListed("ec2:DescribeSecurityGroups", fmt.Sprintf("a group named %q in %s", named[0], vpc))
	}
	return ids, err
}

// LaunchTemplate describes a launch template as it was when first asked for.
func (c *Client) LaunchTemplate(ctx context.Context, id string) (types.LaunchTemplate, error) {
	return c.templates.Get(ctx, id, func(ctx context.Context) (types.LaunchTemplate, error) {
		out, err := Call(ctx, c.EC2.DescribeLaunchTemplates, &ec2.DescribeLaunchTemplatesInput{LaunchTemplateIds: []string{id}})
		if err == nil && len(out.LaunchTemplates) == 0 {
			err = NotListed("ec2:DescribeLaunchTemplates", id)
		}
		return lists.First(values.From(out).LaunchTemplates), err
	})
}

// EncryptsByDefault reports whether the account encrypts every new volume.
func (c *Client) EncryptsByDefault(ctx context.Context) (bool, error) {
	return c.encryption.Get(ctx, struct{}{}, func(ctx context.Context) (bool, error) {
		out, err := Call(ctx, c.EC2.GetEbsEncryptionByDefault, &ec2.GetEbsEncryptionByDefaultInput{})
		return values.From(values.From(out).EbsEncryptionByDefault), err
	})
}

// AliasTarget returns the id of the KMS key that an alias names.
func (c *Client) AliasTarget(ctx context.Context, alias string) (string, error) {
	return c.keys.Get(ctx, alias, func(ctx context.Context) (string, error) {
		out, err := Call(ctx, c.describeKey, &kms.DescribeKeyInput{KeyId: &alias})
		return values.From(values.From(values.From(out).KeyMetadata).KeyId), err
	})
}
