package aws

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

// Batches name their objects in a filter, since one unknown id in a list of ids
// fails the whole call.
const mostFilterValues = 200

func filter(name string, values ...string) types.Filter {
	return types.Filter{Name: &name, Values: values}
}

// pages calls a describe operation until take finds no next token. Token points
// into the input.
func pages[In, Out any](ctx context.Context, method operation[In, Out, ec2.Options], input *In, token **string, take func(*Out) (next *string)) error {
	for {
		page, err := call(ctx, method, input)
		if err != nil {
			return err
		}
		if *token = take(page); values.From(*token) == "" {
			return nil
		}
	}
}

// described is an instance as DescribeInstances reports it.
type described struct {
	types.Instance
	owner string
}

func (d *described) state() types.InstanceStateName { return values.From(d.State).Name }

func (d *described) isGone() bool {
	return d.state() == types.InstanceStateNameTerminated || d.state() == types.InstanceStateNameShuttingDown
}

// status words the state, with EC2's reason for it.
func (d *described) status() string {
	if reason := values.From(values.From(d.StateReason).Message); reason != "" {
		return fmt.Sprintf("the instance is %s (%s)", d.state(), reason)
	}
	return fmt.Sprintf("the instance is %s", d.state())
}

func (d *described) primary() types.InstanceNetworkInterface {
	primary, _ := find(d.NetworkInterfaces, func(n types.InstanceNetworkInterface) bool {
		return n.Attachment != nil && values.From(n.Attachment.DeviceIndex) == 0 && values.From(n.Attachment.NetworkCardIndex) == 0
	})
	return primary
}

func (c *client) describeInstances(ctx context.Context, input *ec2.DescribeInstancesInput) (map[string]*described, error) {
	found := map[string]*described{}
	return found, pages(ctx, c.ec2.DescribeInstances, input, &input.NextToken, func(page *ec2.DescribeInstancesOutput) *string {
		for _, reservation := range page.Reservations {
			for _, instance := range reservation.Instances {
				found[values.From(instance.InstanceId)] = &described{instance, values.From(reservation.OwnerId)}
			}
		}
		return page.NextToken
	})
}

func (c *client) fetchInstances(ctx context.Context, ids []string) (map[string]*described, error) {
	return c.describeInstances(ctx, &ec2.DescribeInstancesInput{Filters: []types.Filter{filter("instance-id", ids...)}})
}

// describe returns errUnseen for an instance that EC2 does not list.
func (c *client) describe(ctx context.Context, id string) (*described, error) {
	live, ok, err := c.instances.Get(ctx, id)
	if err == nil && !ok {
		err = unseen("ec2:DescribeInstances", id)
	}
	return live, err
}

// describeSoon is describe for a plan, which has no step to repeat it.
func (c *client) describeSoon(ctx context.Context, id string) (live *described, err error) {
	err = persist(ctx, briefly, func() error {
		live, err = c.describe(ctx, id)
		return err
	})
	return live, err
}

// locate is describe for an instance that may be gone. One answer that lacks it
// proves nothing, so it takes two more calls to return engine.ErrGone.
func (c *client) locate(ctx context.Context, m *instance) (*described, error) {
	live, err := c.describe(ctx, m.ID)
	if !errors.Is(err, errUnseen) {
		return live, err
	}
	missing := err
	found, err := c.describeInstances(ctx, &ec2.DescribeInstancesInput{InstanceIds: []string{m.ID}})
	if found[m.ID] != nil || err != nil && !cloudapi.HasCode(err, codeNoInstance) {
		return found[m.ID], err
	}
	_, err = c.attribute(ctx, m.ID, types.InstanceAttributeNameDisableApiTermination)
	if !cloudapi.HasCode(err, codeNoInstance) && !isDenied(err) {
		return nil, cmp.Or(err, missing)
	}
	return nil, cmp.Or(c.checkAccount(ctx, m), engine.ErrGone)
}

func (c *client) attribute(ctx context.Context, id string, name types.InstanceAttributeName) (*ec2.DescribeInstanceAttributeOutput, error) {
	return call(ctx, c.ec2.DescribeInstanceAttribute, &ec2.DescribeInstanceAttributeInput{InstanceId: &id, Attribute: name})
}

func (c *client) fetchVolumes(ctx context.Context, instanceIDs []string) (map[string][]types.Volume, error) {
	found := map[string][]types.Volume{}
	input := &ec2.DescribeVolumesInput{Filters: []types.Filter{filter("attachment.instance-id", instanceIDs...)}}
	return found, pages(ctx, c.ec2.DescribeVolumes, input, &input.NextToken, func(page *ec2.DescribeVolumesOutput) *string {
		for _, volume := range page.Volumes {
			for _, attachment := range volume.Attachments {
				id := values.From(attachment.InstanceId)
				found[id] = append(found[id], volume)
			}
		}
		return page.NextToken
	})
}

func volumeWithID(volumes []types.Volume, id string) (types.Volume, error) {
	found, ok := find(volumes, func(v types.Volume) bool { return values.From(v.VolumeId) == id })
	if !ok {
		return found, unseen("ec2:DescribeVolumes", id)
	}
	return found, nil
}

func (c *client) fetchCredits(ctx context.Context, ids []string) (map[string]string, error) {
	found := map[string]string{}
	input := &ec2.DescribeInstanceCreditSpecificationsInput{InstanceIds: ids}
	return found, pages(ctx, c.ec2.DescribeInstanceCreditSpecifications, input, &input.NextToken, func(page *ec2.DescribeInstanceCreditSpecificationsOutput) *string {
		for _, spec := range page.InstanceCreditSpecifications {
			found[values.From(spec.InstanceId)] = values.From(spec.CpuCredits)
		}
		return page.NextToken
	})
}

// cpuCredits asks alone if the batch was refused. This call lists only the
// instances that it is given by id, and another's may have been bad.
func (c *client) cpuCredits(ctx context.Context, id string) (string, error) {
	found, err := c.credits.GetAll(ctx, id)
	if isRefused(err) {
		found, err = c.fetchCredits(ctx, []string{id})
	}
	if err == nil && found[id] == "" {
		err = unseen("ec2:DescribeInstanceCreditSpecifications", id)
	}
	return found[id], err
}

func (c *client) fetchSpotRequests(ctx context.Context, ids []string) (map[string]types.SpotInstanceRequest, error) {
	found := map[string]types.SpotInstanceRequest{}
	input := &ec2.DescribeSpotInstanceRequestsInput{Filters: []types.Filter{filter("spot-instance-request-id", ids...)}}
	return found, pages(ctx, c.ec2.DescribeSpotInstanceRequests, input, &input.NextToken, func(page *ec2.DescribeSpotInstanceRequestsOutput) *string {
		for _, request := range page.SpotInstanceRequests {
			found[values.From(request.SpotInstanceRequestId)] = request
		}
		return page.NextToken
	})
}

func (c *client) typeInfo(ctx context.Context, name string) (types.InstanceTypeInfo, error) {
	return c.instanceTypes.Get(ctx, name, func(ctx context.Context) (info types.InstanceTypeInfo, err error) {
		err = persist(ctx, briefly, func() error {
			out, err := call(ctx, c.ec2.DescribeInstanceTypes, &ec2.DescribeInstanceTypesInput{InstanceTypes: []types.InstanceType{types.InstanceType(name)}})
			if info = firstOf(values.From(out).InstanceTypes); err == nil && len(values.From(info.ProcessorInfo).SupportedArchitectures) == 0 {
				return unseen("ec2:DescribeInstanceTypes", name)
			}
			return err
		})
		return info, err
	})
}

func (c *client) rootDeviceOf(ctx context.Context, image string) (string, error) {
	return c.rootDevices.Get(ctx, image, func(ctx context.Context) (string, error) {
		out, err := call(ctx, c.ec2.DescribeImages, &ec2.DescribeImagesInput{ImageIds: []string{image}})
		found := firstOf(values.From(out).Images)
		switch {
		case err != nil:
			return "", err
		case found.RootDeviceType == types.DeviceTypeInstanceStore:
			return "", fmt.Errorf("the image %s boots from instance store; remove root_block_device", image)
		case found.RootDeviceName == nil:
			return "", unseen("ec2:DescribeImages", image)
		}
		return *found.RootDeviceName, nil
	})
}

// defaultVPC returns "" in a region that has none.
func (c *client) defaultVPC(ctx context.Context) (string, error) {
	return c.defaultVPCs.Get(ctx, struct{}{}, func(ctx context.Context) (string, error) {
		out, err := call(ctx, c.ec2.DescribeVpcs, &ec2.DescribeVpcsInput{Filters: []types.Filter{filter("is-default", "true")}})
		return values.From(firstOf(values.From(out).Vpcs).VpcId), err
	})
}

// A group's name may not begin as an id does.
func isGroupID(group string) bool { return strings.HasPrefix(group, "sg-") }

func groupNames(groups []string) []string { return slices.DeleteFunc(slices.Clone(groups), isGroupID) }

var filterWildcards = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`)

// groupIDs turns the names among the groups into ids.
func (c *client) groupIDs(ctx context.Context, vpc string, groups []string) ([]string, error) {
	named := groupNames(groups)
	ids := values.Without(groups, named)
	if len(named) == 0 {
		return ids, nil
	}
	input := &ec2.DescribeSecurityGroupsInput{Filters: []types.Filter{filter("vpc-id", vpc), filter("group-name", each(named, filterWildcards.Replace)...)}}
	err := pages(ctx, c.ec2.DescribeSecurityGroups, input, &input.NextToken, func(page *ec2.DescribeSecurityGroupsOutput) *string {
		for _, group := range page.SecurityGroups {
			ids, named = append(ids, values.From(group.GroupId)), values.Without(named, []string{values.From(group.GroupName)})
		}
		return page.NextToken
	})
	if err == nil && len(named) > 0 {
		err = unseen("ec2:DescribeSecurityGroups", fmt.Sprintf("a group named %q in %s", named[0], vpc))
	}
	return ids, err
}
