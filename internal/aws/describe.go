package aws

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

// Batches name their objects in a filter, since one unknown id in a list of ids
// fails the whole call.
const mostFilterValues = 200

// Instance is an instance as DescribeInstances reports it.
type Instance struct {
	types.Instance
	Owner string
}

// StateName returns the power state.
func (i *Instance) StateName() types.InstanceStateName { return values.From(i.State).Name }

// IsGone reports whether the instance is terminated, or on its way there.
func (i *Instance) IsGone() bool {
	return i.StateName() == types.InstanceStateNameTerminated || i.StateName() == types.InstanceStateNameShuttingDown
}

// Status words the state, with EC2's reason for it.
func (i *Instance) Status() string {
	if reason := values.From(values.From(i.StateReason).Message); reason != "" {
		return fmt.Sprintf("the instance is %s (%s)", i.StateName(), reason)
	}
	return fmt.Sprintf("the instance is %s", i.StateName())
}

// Primary returns the network interface at device index 0.
func (i *Instance) Primary() types.InstanceNetworkInterface {
	primary, _ := lists.Find(i.NetworkInterfaces, func(n types.InstanceNetworkInterface) bool {
		return n.Attachment != nil && values.From(n.Attachment.DeviceIndex) == 0 && values.From(n.Attachment.NetworkCardIndex) == 0
	})
	return primary
}

func (c *Client) describeInstances(ctx context.Context, input *ec2.DescribeInstancesInput) (map[string]*Instance, error) {
	found := map[string]*Instance{}
	return found, pages(ctx, c.EC2.DescribeInstances, input, &input.NextToken, func(page *ec2.DescribeInstancesOutput) *string {
		for _, reservation := range page.Reservations {
			for _, instance := range reservation.Instances {
				found[values.From(instance.InstanceId)] = &Instance{instance, values.From(reservation.OwnerId)}
			}
		}
		return page.NextToken
	})
}

func (c *Client) fetchInstances(ctx context.Context, ids []string) (map[string]*Instance, error) {
	return c.describeInstances(ctx, &ec2.DescribeInstancesInput{Filters: []types.Filter{Filter("instance-id", ids...)}})
}

// Describe returns a NotListed error for an instance that EC2 does not list.
func (c *Client) Describe(ctx context.Context, id string) (*Instance, error) {
	live, ok, err := c.instances.Get(ctx, id)
	if err == nil && !ok {
		err = NotListed("ec2:DescribeInstances", id)
	}
	return live, err
}

// DescribeWithRetry is Describe for a plan, which has no step to retry it.
func (c *Client) DescribeWithRetry(ctx context.Context, id string) (live *Instance, err error) {
	err = RetryNotFound(ctx, ShortRetry, func() error {
		live, err = c.Describe(ctx, id)
		return err
	})
	return live, err
}

// Locate is Describe for an instance that may be gone. One answer that lacks it
// proves nothing, so it takes two more calls to return engine.ErrGone.
func (c *Client) Locate(ctx context.Context, id, account string) (*Instance, error) {
	live, err := c.Describe(ctx, id)
	if !errors.Is(err, errNotListed) {
		return live, err
	}
	missing := err
	found, err := c.describeInstances(ctx, &ec2.DescribeInstancesInput{InstanceIds: []string{id}})
	if found[id] != nil || err != nil && !cloudapi.HasCode(err, CodeNoInstance) {
		return found[id], err
	}
	_, err = c.Attribute(ctx, id, types.InstanceAttributeNameDisableApiTermination)
	if !cloudapi.HasCode(err, CodeNoInstance) && !IsDenied(err) {
		return nil, cmp.Or(err, missing)
	}
	return nil, cmp.Or(c.checkAccount(ctx, account), engine.ErrGone)
}

// Launched returns the instance of the launch with a client token.
func (c *Client) Launched(ctx context.Context, token string) (*Instance, error) {
	found, err := c.describeInstances(ctx, &ec2.DescribeInstancesInput{Filters: []types.Filter{Filter("client-token", token)}})
	for _, live := range found {
		return live, nil
	}
	return nil, errors.Join(err, errNotListed)
}

// Attribute reads one attribute that DescribeInstances leaves out.
func (c *Client) Attribute(ctx context.Context, id string, name types.InstanceAttributeName) (*ec2.DescribeInstanceAttributeOutput, error) {
	return Call(ctx, c.EC2.DescribeInstanceAttribute, &ec2.DescribeInstanceAttributeInput{InstanceId: &id, Attribute: name})
}

// Volumes returns the volumes that are attached to an instance.
func (c *Client) Volumes(ctx context.Context, instanceID string) ([]types.Volume, error) {
	volumes, _, err := c.volumes.Get(ctx, instanceID)
	return volumes, err
}

func (c *Client) fetchVolumes(ctx context.Context, instanceIDs []string) (map[string][]types.Volume, error) {
	found := map[string][]types.Volume{}
	input := &ec2.DescribeVolumesInput{Filters: []types.Filter{Filter("attachment.instance-id", instanceIDs...)}}
	return found, pages(ctx, c.EC2.DescribeVolumes, input, &input.NextToken, func(page *ec2.DescribeVolumesOutput) *string {
		for _, volume := range page.Volumes {
			for _, attachment := range volume.Attachments {
				id := values.From(attachment.InstanceId)
				found[id] = append(found[id], volume)
			}
		}
		return page.NextToken
	})
}

// CPUCredits asks alone if the batch was refused. This call lists only the
// instances that it is given by id, and another's may have been bad.
func (c *Client) CPUCredits(ctx context.Context, id string) (string, error) {
	found, err := c.credits.GetAll(ctx, id)
	if IsRefused(err) {
		found, err = c.fetchCredits(ctx, []string{id})
	}
	if err == nil && found[id] == "" {
		err = NotListed("ec2:DescribeInstanceCreditSpecifications", id)
	}
	return found[id], err
}

func (c *Client) fetchCredits(ctx context.Context, ids []string) (map[string]string, error) {
	found := map[string]string{}
	input := &ec2.DescribeInstanceCreditSpecificationsInput{InstanceIds: ids}
	return found, pages(ctx, c.EC2.DescribeInstanceCreditSpecifications, input, &input.NextToken, func(page *ec2.DescribeInstanceCreditSpecificationsOutput) *string {
		for _, spec := range page.InstanceCreditSpecifications {
			found[values.From(spec.InstanceId)] = values.From(spec.CpuCredits)
		}
		return page.NextToken
	})
}

// SpotRequest returns a spot request, and whether EC2 still lists it.
func (c *Client) SpotRequest(ctx context.Context, id string) (types.SpotInstanceRequest, bool, error) {
	return c.spotRequests.Get(ctx, id)
}

func (c *Client) fetchSpotRequests(ctx context.Context, ids []string) (map[string]types.SpotInstanceRequest, error) {
	found := map[string]types.SpotInstanceRequest{}
	input := &ec2.DescribeSpotInstanceRequestsInput{Filters: []types.Filter{Filter("spot-instance-request-id", ids...)}}
	return found, pages(ctx, c.EC2.DescribeSpotInstanceRequests, input, &input.NextToken, func(page *ec2.DescribeSpotInstanceRequestsOutput) *string {
		for _, request := range page.SpotInstanceRequests {
			found[values.From(request.SpotInstanceRequestId)] = request
		}
		return page.NextToken
	})
}
