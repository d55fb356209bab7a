package aws

import (
	"context"
	"errors"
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
				return NotListed("ec2:DescribeInstanceTypes", "the instance type")
			}
			return err
		})
		return info, err
	})
}

// Image describes an image.
func (c *Client) Image(ctx context.Context, id string) (types.Image, error) {
	return c.images.Get(ctx, id, func(ctx context.Context) (types.Image, error) {
		out, err := Call(ctx, c.EC2.DescribeImages, &ec2.DescribeImagesInput{ImageIds: []string{id}})
		if err == nil && len(out.Images) == 0 {
			err = NotListed("ec2:DescribeImages", "the image")
		}
		return lists.First(values.From(out).Images), err
	})
}

// RootDeviceOf returns the device that an image boots from.
func (c *Client) RootDeviceOf(ctx context.Context, id string) (string, error) {
	image, err := c.Image(ctx, id)
	switch {
	case err != nil:
		return "", err
	case image.RootDeviceType == types.DeviceTypeInstanceStore:
		return "", errors.New("the image boots from instance store; remove root_block_device")
	case image.RootDeviceName == nil:
		return "", errors.New("ec2:DescribeImages names no root device for the image; remove root_block_device")
	}
	return *image.RootDeviceName, nil
}

// DefaultVPC returns "" in a region that has none.
func (c *Client) DefaultVPC(ctx context.Context) (string, error) {
	return c.defaultVPCs.Get(ctx, struct{}{}, func(ctx context.Context) (string, error) {
		out, err := Call(ctx, c.EC2.DescribeVpcs, &ec2.DescribeVpcsInput{Filters: []types.Filter{Filter("is-default", "true")}})
		return values.From(lists.First(values.From(out).Vpcs).VpcId), err
	})
}

// IsGroupName tells a security group's name from its id, as which no name may begin.
func IsGroupName(group string) bool { return !strings.HasPrefix(group, "sg-") }

// GroupNames returns those of the security groups that are given by name.
func GroupNames(groups []string) []string {
	return slices.DeleteFunc(slices.Clone(groups), func(group string) bool { return !IsGroupName(group) })
}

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
		err = NotListed("ec2:DescribeSecurityGroups", "one of the named security groups in "+vpc)
	}
	return ids, err
}

// LaunchTemplate describes a launch template as it was when first asked for.
func (c *Client) LaunchTemplate(ctx context.Context, id string) (types.LaunchTemplate, error) {
	return c.templates.Get(ctx, id, func(ctx context.Context) (types.LaunchTemplate, error) {
		out, err := Call(ctx, c.EC2.DescribeLaunchTemplates, &ec2.DescribeLaunchTemplatesInput{LaunchTemplateIds: []string{id}})
		if err == nil && len(out.LaunchTemplates) == 0 {
			err = NotListed("ec2:DescribeLaunchTemplates", "the template")
		}
		return lists.First(values.From(out).LaunchTemplates), err
	})
}

// EncryptsByDefault reports whether the account encrypts every new volume.
func (c *Client) EncryptsByDefault(ctx context.Context) (bool, error) {
	return c.encryption.Get(ctx, struct{}{}, func(ctx context.Context) (bool, error) {
		out, err := Call(ctx, c.EC2.GetEbsEncryptionByDefault, &ec2.GetEbsEncryptionByDefaultInput{})
		if err == nil && out.EbsEncryptionByDefault == nil {
			err = NotListed("ec2:GetEbsEncryptionByDefault", "the setting")
		}
		return values.From(values.From(out).EbsEncryptionByDefault), err
	})
}

// KeyID asks KMS for the id of a key, in any of its spellings.
func (c *Client) KeyID(ctx context.Context, key string) (string, error) {
	return c.keys.Get(ctx, key, func(ctx context.Context) (string, error) {
		out, err := Call(ctx, c.describeKey, &kms.DescribeKeyInput{KeyId: &key})
		id := values.From(values.From(values.From(out).KeyMetadata).KeyId)
		if err == nil && id == "" {
			err = NotListed("kms:DescribeKey", "the key")
		}
		return id, err
	})
}
