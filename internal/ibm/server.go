package ibm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	instances "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_p_vm_instances"
	volumes "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_volumes"
	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

const (
	running = "ACTIVE"
	stopped = "SHUTOFF"
	failed  = "ERROR"

	healthy  = "OK"
	linkDown = "WARNING"
)

// server is one instance in the cloud. A resource has one for each replicant.
type server struct {
	*workspace
	id    string
	index int
	// live is the last read, with no nil in its lists.
	live *models.PVMInstance
	// listedVolumes are the attached volumes, if the workspace's list gave them.
	listedVolumes []*models.VolumeReference
}

func (c *client) servers(m *instance) []*server {
	workspace, ids := m.splitID()
	w, servers := c.workspace(workspace), make([]*server, len(ids))
	for i, id := range ids {
		servers[i] = &server{workspace: w, id: id, index: i}
	}
	return servers
}

// survivors reads the resource's servers and returns those that exist, or ErrGone.
func survivors(ctx context.Context, op *op, read func(*server, context.Context) error) ([]*server, error) {
	servers := op.Client.servers(op.Old)
	err := concurrently(servers, func(s *server) error {
		if err := read(s, ctx); !errors.Is(err, engine.ErrGone) {
			return err
		}
		return nil
	})
	if servers = slices.DeleteFunc(servers, func(s *server) bool { return s.live == nil }); err == nil && len(servers) == 0 {
		return nil, engine.ErrGone
	}
	return servers, err
}

// read fetches the instance, or returns ErrGone. A 404 also comes from a wrong
// region or a hiccup, so the workspace's list must agree.
func (s *server) read(ctx context.Context) error {
	answer, err := s.instances.PcloudPvminstancesGet(&instances.PcloudPvminstancesGetParams{Context: ctx, PvmInstanceID: s.id}, nil)
	if !cloudapi.HasStatus(err, http.StatusNotFound) {
		return cmp.Or(err, s.accept(values.From(answer).Payload))
	}
	all, err := s.list(ctx)
	if refusal, ok := errors.AsType[*cloudapi.Error](err); ok && refusal.Status < http.StatusInternalServerError {
		refusal.Remedy = fmt.Sprintf("Check that workspace %s is in zone %s of account %s, that the region is that zone's, and that these "+
			"credentials may list its instances. If the workspace was deleted, forget the instance with `terraform state rm`.", s.workspace.id, s.zone, s.account)
	}
	if err != nil {
		return fmt.Errorf("instance %s was not found, but the list of instances cannot confirm that: %w", s.id, err)
	}
	if listed := find(all, func(other *models.PVMInstanceReference) bool { return values.From(other.PvmInstanceID) == s.id }); listed != nil {
		return s.acceptListed(listed)
	}
	return engine.ErrGone
}

func (s *server) accept(live *models.PVMInstance) error {
	if got := values.From(values.From(live).PvmInstanceID); got != s.id {
		return fmt.Errorf("asked for instance %s, but the answer describes %q", s.id, got)
	}
	live.Networks, live.VpmemVolumes = present(live.Networks), present(live.VpmemVolumes)
	s.live = live
	return nil
}

// acceptListed takes a list's model of the instance, which has the same JSON.
func (s *server) acceptListed(listed *models.PVMInstanceReference) error {
	live := new(models.PVMInstance)
	encoded, err := json.Marshal(listed)
	return cmp.Or(err, json.Unmarshal(encoded, live), s.accept(live))
}

func (s *server) status() string { return strings.ToUpper(values.From(s.live.Status)) }

func (s *server) health() string { return strings.ToUpper(values.From(s.live.Health).Status) }

func (s *server) attachedVolumes(ctx context.Context) ([]*models.VolumeReference, error) {
	answer, err := s.volumes.PcloudPvminstancesVolumesGetall(&volumes.PcloudPvminstancesVolumesGetallParams{Context: ctx, PvmInstanceID: s.id}, nil)
	attached := values.From(values.From(answer).Payload).Volumes
	if err == nil && attached == nil {
		err = fmt.Errorf("the answer holds no list of the volumes of instance %s", s.id)
	}
	return present(attached), err
}

func (w *workspace) list(ctx context.Context) ([]*models.PVMInstanceReference, error) {
	answer, err := w.instances.PcloudPvminstancesGetall(&instances.PcloudPvminstancesGetallParams{Context: ctx}, nil)
	all := values.From(values.From(answer).Payload).PvmInstances
	if err == nil && all == nil {
		err = fmt.Errorf("the answer holds no list of the instances of workspace %s", w.id)
	}
	return present(all), err
}

// listed is what a workspace's lists tell of an instance.
type listed struct {
	instance *models.PVMInstanceReference
	volumes  []*models.VolumeReference
}

// listWorkspace is a batch.Page. The API gives a whole workspace at once.
func (c *client) listWorkspace(ctx context.Context, id, _ string) (map[string]listed, string, error) {
	w := c.workspace(id)
	attached := make(chan map[string][]*models.VolumeReference, 1)
	go func() {
		// Without this list, each instance asks for its own volumes.
		answer, _ := w.volumes.PcloudCloudinstancesVolumesGetall(&volumes.PcloudCloudinstancesVolumesGetallParams{Context: ctx}, nil)
		byInstance := map[string][]*models.VolumeReference{}
		for _, volume := range present(values.From(values.From(answer).Payload).Volumes) {
			for _, instance := range volume.PvmInstanceIDs {
				byInstance[instance] = append(byInstance[instance], volume)
			}
		}
		attached <- byInstance
	}()
	all, err := w.list(ctx)
	items, byInstance := map[string]listed{}, <-attached
	for _, instance := range all {
		items[values.From(instance.PvmInstanceID)] = listed{instance, byInstance[values.From(instance.PvmInstanceID)]}
	}
	return items, "", err
}

// refresh is read, from the workspace's lists if they tell enough.
func (s *server) refresh(ctx context.Context, state *instance) error {
	item, ok := s.listing.Lookup(ctx, s.workspace.id, s.id)
	if !ok || fallsShort(item.instance, state) {
		return s.read(ctx)
	}
	s.listedVolumes = item.volumes
	return s.acceptListed(item.instance)
}

// fallsShort reports whether a list is silent on a part that the instance is
// known to have. Taken for drift, that could plan a stop on every run.
func fallsShort(listed *models.PVMInstanceReference, state *instance) bool {
	return len(listed.Networks) == 0 || listed.Health == nil ||
		listed.VirtualSerialNumber == nil && state.Serial != nil ||
		len(listed.VpmemVolumes) == 0 && len(state.AllVPMEM) > 0 ||
		listed.MetadataService == nil && values.From(state.Metadata).Enabled ||
		listed.DefaultTrustedProfile == nil && state.profileTarget() != (profileTarget{}) ||
		listed.SoftwareLicenses == nil && state.hasLicenses()
}
