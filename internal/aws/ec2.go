package aws

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

type ec2Call[In, Out any] = operation[In, Out, ec2.Options]

// ec2Calls are the methods of ec2.Client that the provider uses. Were the client
// itself a field, the linker would keep all of its several hundred methods, and
// the binary would grow by half.
type ec2Calls struct {
	AssignIpv6Addresses                         ec2Call[ec2.AssignIpv6AddressesInput, ec2.AssignIpv6AddressesOutput]
	AssignPrivateIpAddresses                    ec2Call[ec2.AssignPrivateIpAddressesInput, ec2.AssignPrivateIpAddressesOutput]
	AssociateIamInstanceProfile                 ec2Call[ec2.AssociateIamInstanceProfileInput, ec2.AssociateIamInstanceProfileOutput]
	CancelSpotInstanceRequests                  ec2Call[ec2.CancelSpotInstanceRequestsInput, ec2.CancelSpotInstanceRequestsOutput]
	CreateTags                                  ec2Call[ec2.CreateTagsInput, ec2.CreateTagsOutput]
	DeleteTags                                  ec2Call[ec2.DeleteTagsInput, ec2.DeleteTagsOutput]
	DescribeAvailabilityZones                   ec2Call[ec2.DescribeAvailabilityZonesInput, ec2.DescribeAvailabilityZonesOutput]
	DescribeCapacityReservations                ec2Call[ec2.DescribeCapacityReservationsInput, ec2.DescribeCapacityReservationsOutput]
	DescribeHosts                               ec2Call[ec2.DescribeHostsInput, ec2.DescribeHostsOutput]
	DescribeIamInstanceProfileAssociations      ec2Call[ec2.DescribeIamInstanceProfileAssociationsInput, ec2.DescribeIamInstanceProfileAssociationsOutput]
	DescribeImages                              ec2Call[ec2.DescribeImagesInput, ec2.DescribeImagesOutput]
	DescribeInstanceAttribute                   ec2Call[ec2.DescribeInstanceAttributeInput, ec2.DescribeInstanceAttributeOutput]
	DescribeInstanceCreditSpecifications        ec2Call[ec2.DescribeInstanceCreditSpecificationsInput, ec2.DescribeInstanceCreditSpecificationsOutput]
	DescribeInstanceTypes                       ec2Call[ec2.DescribeInstanceTypesInput, ec2.DescribeInstanceTypesOutput]
	DescribeInstances                           ec2Call[ec2.DescribeInstancesInput, ec2.DescribeInstancesOutput]
	DescribeKeyPairs                            ec2Call[ec2.DescribeKeyPairsInput, ec2.DescribeKeyPairsOutput]
	DescribeLaunchTemplateVersions              ec2Call[ec2.DescribeLaunchTemplateVersionsInput, ec2.DescribeLaunchTemplateVersionsOutput]
	DescribeLaunchTemplates                     ec2Call[ec2.DescribeLaunchTemplatesInput, ec2.DescribeLaunchTemplatesOutput]
	DescribeNetworkInterfaces                   ec2Call[ec2.DescribeNetworkInterfacesInput, ec2.DescribeNetworkInterfacesOutput]
	DescribePlacementGroups                     ec2Call[ec2.DescribePlacementGroupsInput, ec2.DescribePlacementGroupsOutput]
	DescribeSecurityGroups                      ec2Call[ec2.DescribeSecurityGroupsInput, ec2.DescribeSecurityGroupsOutput]
	DescribeSnapshots                           ec2Call[ec2.DescribeSnapshotsInput, ec2.DescribeSnapshotsOutput]
	DescribeSpotInstanceRequests                ec2Call[ec2.DescribeSpotInstanceRequestsInput, ec2.DescribeSpotInstanceRequestsOutput]
	DescribeSubnets                             ec2Call[ec2.DescribeSubnetsInput, ec2.DescribeSubnetsOutput]
	DescribeVolumes                             ec2Call[ec2.DescribeVolumesInput, ec2.DescribeVolumesOutput]
	DescribeVolumesModifications                ec2Call[ec2.DescribeVolumesModificationsInput, ec2.DescribeVolumesModificationsOutput]
	DescribeVpcs                                ec2Call[ec2.DescribeVpcsInput, ec2.DescribeVpcsOutput]
	DisassociateIamInstanceProfile              ec2Call[ec2.DisassociateIamInstanceProfileInput, ec2.DisassociateIamInstanceProfileOutput]
	GetEbsEncryptionByDefault                   ec2Call[ec2.GetEbsEncryptionByDefaultInput, ec2.GetEbsEncryptionByDefaultOutput]
	GetPasswordData                             ec2Call[ec2.GetPasswordDataInput, ec2.GetPasswordDataOutput]
	ModifyInstanceAttribute                     ec2Call[ec2.ModifyInstanceAttributeInput, ec2.ModifyInstanceAttributeOutput]
	ModifyInstanceCapacityReservationAttributes ec2Call[ec2.ModifyInstanceCapacityReservationAttributesInput, ec2.ModifyInstanceCapacityReservationAttributesOutput]
	ModifyInstanceCpuOptions                    ec2Call[ec2.ModifyInstanceCpuOptionsInput, ec2.ModifyInstanceCpuOptionsOutput]
	ModifyInstanceCreditSpecification           ec2Call[ec2.ModifyInstanceCreditSpecificationInput, ec2.ModifyInstanceCreditSpecificationOutput]
	ModifyInstanceMaintenanceOptions            ec2Call[ec2.ModifyInstanceMaintenanceOptionsInput, ec2.ModifyInstanceMaintenanceOptionsOutput]
	ModifyInstanceMetadataOptions               ec2Call[ec2.ModifyInstanceMetadataOptionsInput, ec2.ModifyInstanceMetadataOptionsOutput]
	ModifyInstancePlacement                     ec2Call[ec2.ModifyInstancePlacementInput, ec2.ModifyInstancePlacementOutput]
	ModifyNetworkInterfaceAttribute             ec2Call[ec2.ModifyNetworkInterfaceAttributeInput, ec2.ModifyNetworkInterfaceAttributeOutput]
	ModifyPrivateDnsNameOptions                 ec2Call[ec2.ModifyPrivateDnsNameOptionsInput, ec2.ModifyPrivateDnsNameOptionsOutput]
	ModifyVolume                                ec2Call[ec2.ModifyVolumeInput, ec2.ModifyVolumeOutput]
	MonitorInstances                            ec2Call[ec2.MonitorInstancesInput, ec2.MonitorInstancesOutput]
	ReplaceIamInstanceProfileAssociation        ec2Call[ec2.ReplaceIamInstanceProfileAssociationInput, ec2.ReplaceIamInstanceProfileAssociationOutput]
	RunInstances                                ec2Call[ec2.RunInstancesInput, ec2.RunInstancesOutput]
	StartInstances                              ec2Call[ec2.StartInstancesInput, ec2.StartInstancesOutput]
	StopInstances                               ec2Call[ec2.StopInstancesInput, ec2.StopInstancesOutput]
	TerminateInstances                          ec2Call[ec2.TerminateInstancesInput, ec2.TerminateInstancesOutput]
	UnassignIpv6Addresses                       ec2Call[ec2.UnassignIpv6AddressesInput, ec2.UnassignIpv6AddressesOutput]
	UnassignPrivateIpAddresses                  ec2Call[ec2.UnassignPrivateIpAddressesInput, ec2.UnassignPrivateIpAddressesOutput]
	UnmonitorInstances                          ec2Call[ec2.UnmonitorInstancesInput, ec2.UnmonitorInstancesOutput]
}

func callsOf(c *ec2.Client) ec2Calls {
	return ec2Calls{
		AssignIpv6Addresses:                         c.AssignIpv6Addresses,
		AssignPrivateIpAddresses:                    c.AssignPrivateIpAddresses,
		AssociateIamInstanceProfile:                 c.AssociateIamInstanceProfile,
		CancelSpotInstanceRequests:                  c.CancelSpotInstanceRequests,
		CreateTags:                                  c.CreateTags,
		DeleteTags:                                  c.DeleteTags,
		DescribeAvailabilityZones:                   c.DescribeAvailabilityZones,
		DescribeCapacityReservations:                c.DescribeCapacityReservations,
		DescribeHosts:                               c.DescribeHosts,
		DescribeIamInstanceProfileAssociations:      c.DescribeIamInstanceProfileAssociations,
		DescribeImages:                              c.DescribeImages,
		DescribeInstanceAttribute:                   c.DescribeInstanceAttribute,
		DescribeInstanceCreditSpecifications:        c.DescribeInstanceCreditSpecifications,
		DescribeInstanceTypes:                       c.DescribeInstanceTypes,
		DescribeInstances:                           c.DescribeInstances,
		DescribeKeyPairs:                            c.DescribeKeyPairs,
		DescribeLaunchTemplateVersions:              c.DescribeLaunchTemplateVersions,
		DescribeLaunchTemplates:                     c.DescribeLaunchTemplates,
		DescribeNetworkInterfaces:                   c.DescribeNetworkInterfaces,
		DescribePlacementGroups:                     c.DescribePlacementGroups,
		DescribeSecurityGroups:                      c.DescribeSecurityGroups,
		DescribeSnapshots:                           c.DescribeSnapshots,
		DescribeSpotInstanceRequests:                c.DescribeSpotInstanceRequests,
		DescribeSubnets:                             c.DescribeSubnets,
		DescribeVolumes:                             c.DescribeVolumes,
		DescribeVolumesModifications:                c.DescribeVolumesModifications,
		DescribeVpcs:                                c.DescribeVpcs,
		DisassociateIamInstanceProfile:              c.DisassociateIamInstanceProfile,
		GetEbsEncryptionByDefault:                   c.GetEbsEncryptionByDefault,
		GetPasswordData:                             c.GetPasswordData,
		ModifyInstanceAttribute:                     c.ModifyInstanceAttribute,
		ModifyInstanceCapacityReservationAttributes: c.ModifyInstanceCapacityReservationAttributes,
		ModifyInstanceCpuOptions:                    c.ModifyInstanceCpuOptions,
		ModifyInstanceCreditSpecification:           c.ModifyInstanceCreditSpecification,
		ModifyInstanceMaintenanceOptions:            c.ModifyInstanceMaintenanceOptions,
		ModifyInstanceMetadataOptions:               c.ModifyInstanceMetadataOptions,
		ModifyInstancePlacement:                     c.ModifyInstancePlacement,
		ModifyNetworkInterfaceAttribute:             c.ModifyNetworkInterfaceAttribute,
		ModifyPrivateDnsNameOptions:                 c.ModifyPrivateDnsNameOptions,
		ModifyVolume:                                c.ModifyVolume,
		MonitorInstances:                            c.MonitorInstances,
		ReplaceIamInstanceProfileAssociation:        c.ReplaceIamInstanceProfileAssociation,
		RunInstances:                                c.RunInstances,
		StartInstances:                              c.StartInstances,
		StopInstances:                               c.StopInstances,
		TerminateInstances:                          c.TerminateInstances,
		UnassignIpv6Addresses:                       c.UnassignIpv6Addresses,
		UnassignPrivateIpAddresses:                  c.UnassignPrivateIpAddresses,
		UnmonitorInstances:                          c.UnmonitorInstances,
	}
}

// Filter matches the objects that have one of the values.
func Filter(name string, values ...string) types.Filter {
	return types.Filter{Name: &name, Values: values}
}

// pages calls a describe operation until take finds no next token. Token points
// into the input.
func pages[In, Out any](ctx context.Context, method operation[In, Out, ec2.Options], input *In, token **string, take func(*Out) (next *string)) error {
	for {
		page, err := Call(ctx, method, input)
		if err != nil {
			return err
		}
		if *token = take(page); values.From(*token) == "" {
			return nil
		}
	}
}
