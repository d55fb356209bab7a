package instance

import (
	"context"

	serials "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_virtual_serial_number"
	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

const (
	autoAssign = "auto-assign"
	putSerial  = "pcloud.pvminstances.virtualserialnumber.put"
)

var (
	changeSerial = t.Step("changing the serial number", onEach(sendSerial),
		"pcloud.pvminstances.virtualserialnumber.delete", "pcloud.pvminstances.virtualserialnumber.post", putSerial).NeedsStop()
	describeSerial = t.Step("describing the serial number", onEach(sendSerialDescription), putSerial)
)

// serial is zero if the instance has none.
func (s *server) serial() serialNumber {
	held := values.From(s.live.VirtualSerialNumber)
	if values.From(held.Serial) == "" {
		return serialNumber{}
	}
	return serialNumber{Serial: *held.Serial, Description: values.From(held.Description), Tier: string(held.SoftwareTier)}
}

func sendSerial(ctx context.Context, update *update, s *server) error {
	wanted := values.From(update.New.Serial)
	if wanted.Serial != values.From(update.Old.Serial).Serial {
		if err := s.swapSerial(ctx, wanted, update.New.RetainSerial); err != nil {
			return err
		}
	}
	// The call that assigns a serial has no field for the tier.
	return s.updateSerial(ctx, "the software tier", models.UpdateServerVirtualSerialNumber{SoftwareTier: models.SoftwareTier(wanted.Tier)},
		func() bool { return arrived(wanted.Tier, s.serial().Tier) })
}

func (s *server) swapSerial(ctx context.Context, wanted serialNumber, retain bool) error {
	satisfied := func() bool {
		held := s.serial().Serial
		return held == wanted.Serial || held != "" && wanted.Serial == autoAssign
	}
	err := s.ensure(ctx, "the end of the old serial number", func() (bool, error) { return s.serial().Serial == "" || satisfied(), nil }, func() error {
		_, err := s.Serials.PcloudPvminstancesVirtualserialnumberDelete(&serials.PcloudPvminstancesVirtualserialnumberDeleteParams{
			Context: ctx, PvmInstanceID: s.id, Body: &models.DeleteServerVirtualSerialNumber{RetainVSN: retain},
		}, nil)
		return err
	})
	if err != nil {
		return err
	}
	return s.ensure(ctx, "the new serial number", func() (bool, error) { return satisfied(), nil }, func() error {
		_, err := s.Serials.PcloudPvminstancesVirtualserialnumberPost(&serials.PcloudPvminstancesVirtualserialnumberPostParams{
			Context: ctx, PvmInstanceID: s.id, Body: &models.AddServerVirtualSerialNumber{Serial: &wanted.Serial, Description: wanted.Description},
		}, nil)
		return err
	})
}

func sendSerialDescription(ctx context.Context, update *update, s *server) error {
	return s.setSerialDescription(ctx, values.From(update.New.Serial).Description)
}

func (s *server) setSerialDescription(ctx context.Context, wanted string) error {
	return s.updateSerial(ctx, "the serial number's description", models.UpdateServerVirtualSerialNumber{Description: &wanted},
		func() bool { return s.serial().Description == wanted })
}

func (s *server) updateSerial(ctx context.Context, goal string, body models.UpdateServerVirtualSerialNumber, shown func() bool) error {
	return s.ensure(ctx, goal, func() (bool, error) { return shown(), nil }, func() error {
		_, _, err := s.Serials.PcloudPvminstancesVirtualserialnumberPut(&serials.PcloudPvminstancesVirtualserialnumberPutParams{
			Context: ctx, PvmInstanceID: s.id, Body: &body,
		}, nil)
		return err
	})
}
