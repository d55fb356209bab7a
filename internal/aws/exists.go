package aws

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

// Each Find method returns nil if the object exists, and an error of which
// NamesNothing holds if it does not.

// NamesNothing reports whether EC2 says that there is no such object, or can be none.
func NamesNothing(err error) bool {
	failure, ok := errors.AsType[*cloudapi.Error](err)
	return IsNotFound(err) || ok && strings.Contains(failure.Code, ".Malformed") ||
		cloudapi.HasCode(err, "InvalidInstanceType", "InvalidAMIID.Unavailable", "InvalidPlacementGroup.Unknown")
}

// find asks once for a whole fleet.
func find[In, Out any](ctx context.Context, c *Client, operation, name string, method ec2Call[In, Out], input *In, count func(*Out) int) error {
	_, err := c.found.Get(ctx, [2]string{operation, name}, func(ctx context.Context) (struct{}, error) {
		out, err := Call(ctx, method, input)
		if err == nil && count(out) == 0 {
			err = NotListed("ec2:"+operation, "it")
		}
		return struct{}{}, err
	})
	return err
}

// FindImage counts an image that can no longer be launched as missing.
func (c *Client) FindImage(ctx context.Context, id string) error {
	image, err := c.Image(ctx, id)
	if slices.Contains([]types.ImageState{types.ImageStateDeregistered, types.ImageStateDisabled, types.ImageStateFailed}, image.State) {
		return NotListed("ec2:DescribeImages", "the image as available")
	}
	return err
}

// FindType looks for an instance type.
func (c *Client) FindType(ctx context.Context, name string) error {
	_, err := c.TypeInfo(ctx, name)
	return err
}

// FindKey looks for a KMS key, in any of its spellings.
func (c *Client) FindKey(ctx context.Context, key string) error {
	_, err := c.KeyID(ctx, key)
	return err
}

// FindZone looks for an availability zone.
func (c *Client) FindZone(ctx context.Context, name string) error {
	return find(ctx, c, "DescribeAvailabilityZones", name, c.EC2.DescribeAvailabilityZones,
		&ec2.DescribeAvailabilityZonesInput{Filters: named("zone-name", name)},
		func(out *ec2.DescribeAvailabilityZonesOutput) int { return len(out.AvailabilityZones) })
}

// FindSubnet looks for a subnet.
func (c *Client) FindSubnet(ctx context.Context, id string) error {
	return find(ctx, c, "DescribeSubnets", id, c.EC2.DescribeSubnets, &ec2.DescribeSubnetsInput{SubnetIds: []string{id}},
		func(out *ec2.DescribeSubnetsOutput) int { return len(out.Subnets) })
}

// FindGroup looks for a security group by id, or by name in any VPC.
func (c *Client) FindGroup(ctx context.Context, group string) error {
	input := &ec2.DescribeSecurityGroupsInput{GroupIds: []string{group}}
	if IsGroupName(group) {
		input = &ec2.DescribeSecurityGroupsInput{Filters: named("group-name", group)}
	}
	return find(ctx, c, "DescribeSecurityGroups", group, c.EC2.DescribeSecurityGroups, input,
		func(out *ec2.DescribeSecurityGroupsOutput) int { return len(out.SecurityGroups) })
}

// FindInterface looks for a network interface.
func (c *Client) FindInterface(ctx context.Context, id string) error {
	return find(ctx, c, "DescribeNetworkInterfaces", id, c.EC2.DescribeNetworkInterfaces, &ec2.DescribeNetworkInterfacesInput{NetworkInterfaceIds: []string{id}},
		func(out *ec2.DescribeNetworkInterfacesOutput) int { return len(out.NetworkInterfaces) })
}

// FindKeyPair looks for a key pair by name.
func (c *Client) FindKeyPair(ctx context.Context, name string) error {
	return find(ctx, c, "DescribeKeyPairs", name, c.EC2.DescribeKeyPairs, &ec2.DescribeKeyPairsInput{Filters: named("key-name", name)},
		func(out *ec2.DescribeKeyPairsOutput) int { return len(out.KeyPairs) })
}

// FindSnapshot looks for a snapshot.
func (c *Client) FindSnapshot(ctx context.Context, id string) error {
	return find(ctx, c, "DescribeSnapshots", id, c.EC2.DescribeSnapshots, &ec2.DescribeSnapshotsInput{SnapshotIds: []string{id}},
		func(out *ec2.DescribeSnapshotsOutput) int { return len(out.Snapshots) })
}

// FindHost looks for a dedicated host.
func (c *Client) FindHost(ctx context.Context, id string) error {
	return find(ctx, c, "DescribeHosts", id, c.EC2.DescribeHosts, &ec2.DescribeHostsInput{HostIds: []string{id}},
		func(out *ec2.DescribeHostsOutput) int { return len(out.Hosts) })
}

// FindReservation looks for a capacity reservation.
func (c *Client) FindReservation(ctx context.Context, id string) error {
	return find(ctx, c, "DescribeCapacityReservations", id, c.EC2.DescribeCapacityReservations,
		&ec2.DescribeCapacityReservationsInput{CapacityReservationIds: []string{id}},
		func(out *ec2.DescribeCapacityReservationsOutput) int { return len(out.CapacityReservations) })
}

func countPlacementGroups(out *ec2.DescribePlacementGroupsOutput) int {
	return len(out.PlacementGroups)
}

// FindPlacementGroup looks for a placement group by id.
func (c *Client) FindPlacementGroup(ctx context.Context, id string) error {
	return find(ctx, c, "DescribePlacementGroups", id, c.EC2.DescribePlacementGroups, &ec2.DescribePlacementGroupsInput{GroupIds: []string{id}}, countPlacementGroups)
}

// FindPlacementGroupNamed looks for a placement group by name.
func (c *Client) FindPlacementGroupNamed(ctx context.Context, name string) error {
	return find(ctx, c, "DescribePlacementGroups", name, c.EC2.DescribePlacementGroups,
		&ec2.DescribePlacementGroupsInput{Filters: named("group-name", name)}, countPlacementGroups)
}

// FindTemplate looks for a launch template by id.
func (c *Client) FindTemplate(ctx context.Context, id string) error {
	_, err := c.LaunchTemplate(ctx, id)
	return err
}

// FindTemplateNamed looks for a launch template by name.
func (c *Client) FindTemplateNamed(ctx context.Context, name string) error {
	return find(ctx, c, "DescribeLaunchTemplates", name, c.EC2.DescribeLaunchTemplates, &ec2.DescribeLaunchTemplatesInput{LaunchTemplateNames: []string{name}},
		func(out *ec2.DescribeLaunchTemplatesOutput) int { return len(out.LaunchTemplates) })
}

// FindTemplateVersion looks for a version of the template that has the id, or else the name.
func (c *Client) FindTemplateVersion(ctx context.Context, id, name, version string) error {
	return find(ctx, c, "DescribeLaunchTemplateVersions", id+" "+name+" "+version, c.EC2.DescribeLaunchTemplateVersions,
		&ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: values.IfSet(id), LaunchTemplateName: values.IfSet(name), Versions: []string{version}},
		func(out *ec2.DescribeLaunchTemplateVersionsOutput) int { return len(out.LaunchTemplateVersions) })
}

func named(filter, name string) []types.Filter {
	return []types.Filter{Filter(filter, filterWildcards.Replace(name))}
}
