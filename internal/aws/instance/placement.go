package instance

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

var (
	hostPath             = t.Path("host_id")
	placementGroupPath   = t.Path("placement_group")
	placementGroupIDPath = t.Path("placement_group_id")
	partitionPath        = t.Path("placement_partition_number")
	reservationPath      = t.Path("capacity_reservation_specification")
	marketPath           = t.Path("instance_market_options")
	spotOptionsPath      = t.Path("instance_market_options.spot_options")
)

var placementRows = t.Rows(
	t.String("availability_zone", "The availability zone.").Optional().Computed().Replaces().MustExist(byID((*aws.Client).FindZone)),
	t.String("tenancy", "Whose instances may share the hardware.").
		Optional().Computed().OneOf(choices[types.Tenancy]()...).ChangesWith("host_resource_group_arn").Replaces(),
	t.String("host_id", "The dedicated host.").
		Optional().Computed().ChangesWith("host_resource_group_arn").Replaces().EmptyIsReported().MustExist(byID((*aws.Client).FindHost)),
	stopping(t.String("host_resource_group_arn", "The group of dedicated hosts to run in, which makes the tenancy `host`."), setHostGroup).
		Optional().Computed().Valid(aws.ValidARN).ConflictsWith("placement_group", "placement_group_id").Checked(checkHostTenancy, "tenancy").HiddenUpstream(),
	t.String("placement_group", "The name of the placement group.").
		Optional().Computed().ConflictsWith("placement_group_id").Replaces().EmptyIsReported().MustExist(byName((*aws.Client).FindPlacementGroupNamed)),
	t.String("placement_group_id", "The id of the placement group.").
		Optional().Computed().Replaces().EmptyIsReported().MustExist(byID((*aws.Client).FindPlacementGroup)),
	t.Number("placement_partition_number", "The partition within a partition placement group, or 0.").Optional().Computed().AtLeast(0).Replaces().EmptyIsReported(),
	t.String("outpost_arn", "The Outpost that the instance runs on.").Computed(),

	t.Block("capacity_reservation_specification", "Which capacity reservations the instance may use.",
		stopping(t.String("capacity_reservation_preference", "Whether to use any reservation that fits."), setReservation).
			Optional().OneOf(choices[types.CapacityReservationPreference]()...).
			RequiredUnless("capacity_reservation_target").ConflictsWith("capacity_reservation_target"),
		t.Block("capacity_reservation_target", "The reservations to use.",
			stopping(t.String("capacity_reservation_id", "One reservation."), setReservation).Optional().MustExist(byID((*aws.Client).FindReservation)).
				RequiredUnless("capacity_reservation_resource_group_arn").ConflictsWith("capacity_reservation_resource_group_arn"),
			stopping(t.String("capacity_reservation_resource_group_arn", "A group of reservations."), setReservation).Optional().Valid(aws.ValidARN),
		).Optional().ByFields(),
	).Optional().Computed().ByFields(),

	t.Block("instance_market_options", "How the instance is bought, if not on demand.",
		t.String("market_type", "The market. With `spot_options` it is `spot`.").
			Optional().Computed().OneOf(choices[types.MarketType]()...).RequiredUnless("spot_options").Replaces(),
		t.Block("spot_options", "The terms of the spot request.",
			t.String("instance_interruption_behavior", "What EC2 does when it takes the capacity back.").
				Optional().Computed().OneOf(choices[types.InstanceInterruptionBehavior]()...).Replaces(),
			t.String("max_price", "The most to pay for an hour, in US dollars. It is compared as a number.").
				Optional().Computed().Valid(validPrice).SameText(samePrice).Replaces(),
			t.String("spot_instance_type", "Whether the request outlives an interruption.").
				Optional().Computed().OneOf(choices[types.SpotInstanceType]()...).Replaces(),
			t.String("valid_until", "When a persistent request ends, in RFC 3339. It is compared as a time.").
				Optional().Computed().Valid(validTime).SameText(sameTime).Replaces(),
		).Optional().Computed().ByFields(),
	).Optional().Computed().Replaces(),
	t.String("instance_lifecycle", "The market that the instance was bought in, such as `spot`, or empty if on demand.").Computed(),
	t.String("spot_instance_request_id", "The spot request, which a destroy cancels.").Computed(),
)

func checkHostTenancy(config *configPhase) error {
	if config.Model.HostGroup != "" && config.Model.Tenancy != "" && config.Model.Tenancy != string(types.TenancyHost) {
		return errors.New(`needs tenancy = "host"`)
	}
	return nil
}

func validPrice(text string) error {
	if price, err := strconv.ParseFloat(text, 64); err == nil && price > 0 {
		return nil
	}
	return errors.New(`must be a number, such as "0.05"`)
}

func samePrice(a, b string) bool {
	x, _ := strconv.ParseFloat(a, 64)
	y, _ := strconv.ParseFloat(b, 64)
	return x == y
}

func parseTime(text string) time.Time {
	parsed, _ := time.Parse(time.RFC3339, text)
	return parsed
}

func validTime(text string) error {
	if parseTime(text).IsZero() {
		return errors.New("must be a time such as 2030-01-31T12:00:00Z")
	}
	return nil
}

func sameTime(a, b string) bool { return parseTime(a).Unix() == parseTime(b).Unix() }

var setHostGroup = newStep("changing the host resource group", func(ctx context.Context, update *updatePhase) error {
	return aws.Send(ctx, update.Client.EC2.ModifyInstancePlacement, &ec2.ModifyInstancePlacementInput{
		InstanceId: &update.Old.ID, HostResourceGroupArn: &update.New.HostGroup, Tenancy: types.HostTenancyHost,
	})
}, "ec2:ModifyInstancePlacement").NeedsStop()

var setReservation = newStep("changing the capacity reservation", func(ctx context.Context, update *updatePhase) error {
	return aws.Send(ctx, update.Client.EC2.ModifyInstanceCapacityReservationAttributes, &ec2.ModifyInstanceCapacityReservationAttributesInput{
		InstanceId: &update.Old.ID, CapacityReservationSpecification: update.New.Reservation.spec(),
	})
}, "ec2:ModifyInstanceCapacityReservationAttributes").NeedsStop()

func (r *reservation) spec() *types.CapacityReservationSpecification {
	if r == nil {
		return nil
	}
	spec := &types.CapacityReservationSpecification{CapacityReservationPreference: types.CapacityReservationPreference(r.Preference)}
	if r.Target != nil {
		spec.CapacityReservationTarget = &types.CapacityReservationTarget{
			CapacityReservationId: values.IfSet(r.Target.ID), CapacityReservationResourceGroupArn: values.IfSet(r.Target.Group),
		}
	}
	return spec
}

func (m *model) launchPlacement(input *ec2.RunInstancesInput) {
	input.Placement = values.IfSet(types.Placement{
		AvailabilityZone: values.IfSet(m.Zone), Tenancy: types.Tenancy(m.Tenancy), HostId: values.IfSet(m.Host), HostResourceGroupArn: values.IfSet(m.HostGroup),
		GroupName: values.IfSet(m.PlacementGroup), GroupId: values.IfSet(m.PlacementGroupID), PartitionNumber: values.IfSet(m.Partition),
	})
	input.CapacityReservationSpecification = m.Reservation.spec()
	if m.Market != nil {
		spot := values.From(m.Market.Spot)
		input.InstanceMarketOptions = &types.InstanceMarketOptionsRequest{
			MarketType: cmp.Or(types.MarketType(m.Market.Type), types.MarketTypeSpot),
			SpotOptions: values.IfSet(types.SpotMarketOptions{
				InstanceInterruptionBehavior: types.InstanceInterruptionBehavior(spot.Interruption), MaxPrice: values.IfSet(spot.MaxPrice),
				SpotInstanceType: types.SpotInstanceType(spot.Type), ValidUntil: values.IfSet(parseTime(spot.ValidUntil)),
			}),
		}
	}
}

func (m *model) reportPlacement(live *aws.Instance, missing *gaps) {
	at := values.From(live.Placement)
	m.Zone, m.Tenancy, m.Host, m.HostGroup = values.From(at.AvailabilityZone), string(at.Tenancy), values.From(at.HostId), values.From(at.HostResourceGroupArn)
	m.PlacementGroup, m.PlacementGroupID, m.Partition = values.From(at.GroupName), values.From(at.GroupId), values.From(at.PartitionNumber)
	m.Outpost, m.Lifecycle = values.From(live.OutpostArn), string(live.InstanceLifecycle)
	// An instance can leave its host or its group. EC2 then reports another tenancy, or an empty name.
	missing.omitted(m.Host == "" && (at.Tenancy == "" || at.Tenancy == types.TenancyHost), hostPath)
	if at.GroupName == nil || *at.GroupName != "" {
		missing.omitted(at.GroupName == nil, placementGroupPath)
		missing.omitted(at.GroupId == nil, placementGroupIDPath)
		missing.omitted(at.PartitionNumber == nil, partitionPath)
	}

	if spec := live.CapacityReservationSpecification; spec != nil {
		target := values.From(spec.CapacityReservationTarget)
		m.Reservation = &reservation{Target: values.IfSet(reservationTarget{values.From(target.CapacityReservationId), values.From(target.CapacityReservationResourceGroupArn)})}
		if m.Reservation.Target == nil {
			m.Reservation.Preference = string(spec.CapacityReservationPreference)
		}
	}
	missing.omitted(values.From(m.Reservation) == reservation{}, reservationPath)
}

func readMarket(ctx context.Context, read *readPhase, live *aws.Instance, missing *gaps) (*market, error) {
	if live.SpotInstanceRequestId == nil {
		return values.IfSet(market{Type: string(live.InstanceLifecycle)}), nil
	}
	request, found, err := read.Client.SpotRequest(ctx, *live.SpotInstanceRequestId)
	if !found { // The terms cannot change, and EC2 forgets a request that was cancelled.
		missing.omitted(true, spotOptionsPath)
		return &market{Type: string(types.MarketTypeSpot)}, err
	}
	spot := &spotOptions{Interruption: string(request.InstanceInterruptionBehavior), MaxPrice: values.From(request.SpotPrice), Type: string(request.Type)}
	if request.ValidUntil != nil {
		spot.ValidUntil = request.ValidUntil.UTC().Format(time.RFC3339)
	}
	return &market{string(types.MarketTypeSpot), spot}, nil
}
