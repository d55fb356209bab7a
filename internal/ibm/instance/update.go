package instance

import (
	"cmp"
	"context"
	"errors"
	"strings"

	instances "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_p_vm_instances"
	placement "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_placement_groups"
	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
)

const putInstance = "pcloud.pvminstances.put"

var (
	reconfigure         = t.Step("changing the settings", onEach(sendSettings), putInstance)
	changeOpticalDevice = t.Step("changing the optical device", onEach(sendOpticalDevice), putInstance)
	changeLicenses      = t.Step("changing the licences", onEach(sendLicenses), putInstance)
	changePlacement     = t.Step("changing the placement group", onEach(sendPlacement),
		"pcloud.placementgroups.members.delete", "pcloud.placementgroups.members.post")
	changeTags = t.Step("changing the tags", onEach(sendTags), "global_tagging.detach_tag", "global_tagging.attach_tag")
)

var (
	namePath          = t.Path("pi_instance_name")
	remoteRestartPath = t.Path("pi_allow_remote_restart")
)

// putUntil sends body unless the instance shows it already, and waits until it does.
func (s *server) putUntil(ctx context.Context, goal string, body models.PVMInstanceUpdate, shown func(live *model) bool) error {
	return s.ensure(ctx, goal,
		func() (bool, error) { return shown(s.describe(&model{})), nil },
		func() error { return s.put(ctx, body) })
}

func (s *server) put(ctx context.Context, body models.PVMInstanceUpdate) error {
	_, err := s.Instances.PcloudPvminstancesPut(&instances.PcloudPvminstancesPutParams{Context: ctx, PvmInstanceID: s.id, Body: &body}, nil)
	return err
}

// arrived reports whether a field of a request was left out or now reads back.
func arrived[T comparable](sent, live T) bool { return cmp.Or(sent, live) == live }

func sendSettings(ctx context.Context, update *update, s *server) error {
	old, m := update.Old, update.New
	body := models.PVMInstanceUpdate{
		PinPolicy:                           models.PinPolicy(values.ZeroIfSame(old.PinPolicy, m.PinPolicy)),
		LicenseRepositoryCapacity:           values.ZeroIfSame(old.RepositoryCapacity, m.RepositoryCapacity),
		PreferredProcessorCompatibilityMode: values.ZeroIfSame(old.ProcessorMode, m.ProcessorMode),
	}
	if current := values.From(s.live.ServerName); update.Changed(namePath) {
		body.ServerName = values.ZeroIfSame(current, m.nameOf(s.index, current)) // The API finds its own name taken.
	}
	if update.Changed(remoteRestartPath) {
		body.AllowRemoteRestart = m.RemoteRestart
	}
	return s.putUntil(ctx, "the new settings", body, func(live *model) bool {
		return arrived(body.ServerName, live.Name) &&
			arrived(string(body.PinPolicy), live.PinPolicy) &&
			arrived(body.LicenseRepositoryCapacity, live.RepositoryCapacity) &&
			arrived(body.PreferredProcessorCompatibilityMode, live.ProcessorMode) &&
			(body.AllowRemoteRestart == nil || *body.AllowRemoteRestart == *live.RemoteRestart)
	})
}

func sendOpticalDevice(ctx context.Context, update *update, s *server) error {
	return s.setOpticalDevice(ctx, cmp.Or(update.New.OpticalDevice, "detach"))
}

// setOpticalDevice has nothing to read back, so the answer must do.
func (s *server) setOpticalDevice(ctx context.Context, action string) error {
	body := models.PVMInstanceUpdate{CloudInitialization: &models.CloudInitialization{VirtualOpticalDevice: action}}
	request := write{retries: s.Retries, send: func() error { return s.put(ctx, body) }}
	return wait.Until(ctx, "the optical device of instance "+s.id, func(context.Context) (string, error) {
		if pending, err := request.attempt(); !request.accepted {
			return pending, err
		}
		return wait.Done, nil
	})
}

// sendLicenses sends the licences that have no argument too, so that they stay.
func sendLicenses(ctx context.Context, update *update, s *server) error {
	m := update.New
	body := models.PVMInstanceUpdate{SoftwareLicenses: withLicenses(values.From(s.live.SoftwareLicenses), m)}
	return s.putUntil(ctx, "the new licences", body, func(live *model) bool {
		return live.CSS == m.CSS && live.PHA == m.PHA && live.RDSUsers == m.RDSUsers
	})
}

func withLicenses(licenses models.SoftwareLicenses, m *model) *models.SoftwareLicenses {
	licenses.IbmiCSS, licenses.IbmiPHA = &m.CSS, &m.PHA
	licenses.IbmiRDS, licenses.IbmiRDSUsers = new(m.RDSUsers > 0), m.RDSUsers
	return &licenses
}

func rdsUsers(licenses models.SoftwareLicenses) int64 {
	if !values.From(licenses.IbmiRDS) {
		return 0
	}
	return licenses.IbmiRDSUsers
}

// sendPlacement leaves whatever group the server is in: for a replicant that may
// be the one that the API made.
func sendPlacement(ctx context.Context, update *update, s *server) error {
	wanted, member := groupID(update.New.PlacementGroup), &models.PlacementGroupServer{ID: &s.id}
	current := func() string { return groupID(values.From(s.live.PlacementGroup)) }

	err := s.ensure(ctx, "the departure from the placement group", func() (bool, error) { return current() == "" || current() == wanted, nil }, func() error {
		_, err := s.Placement.PcloudPlacementgroupsMembersDelete(&placement.PcloudPlacementgroupsMembersDeleteParams{
			Context: ctx, PlacementGroupID: current(), Body: member,
		}, nil)
		// The instance can name a group for a while after it has left.
		if err != nil && strings.Contains(err.Error(), "is not part of placement-group") {
			return nil
		}
		return err
	})
	if err != nil || wanted == "" {
		return err
	}
	return s.ensure(ctx, "the new placement group", func() (bool, error) { return current() == wanted, nil }, func() error {
		_, err := s.Placement.PcloudPlacementgroupsMembersPost(&placement.PcloudPlacementgroupsMembersPostParams{
			Context: ctx, PlacementGroupID: wanted, Body: member,
		}, nil)
		return err
	})
}

func sendTags(ctx context.Context, update *update, s *server) error {
	if s.live.Crn == "" {
		return errors.New("the instance has no CRN, so it cannot be tagged; remove pi_user_tags")
	}
	return s.Retag(ctx, string(s.live.Crn), update.Old.Tags, update.New.Tags)
}
