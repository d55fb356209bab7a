package instance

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
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/guard"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/ibm"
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
	*ibm.Workspace
	id    string
	index int
	// live is the last read, with no nil in its lists.
	live *models.PVMInstance
	// volumes are those attached, if a list has told of them.
	volumes []*models.VolumeReference
}

func serversOf(c *ibm.Client, m *model) []*server {
	workspace, ids := m.splitID()
	w, servers := c.Workspace(workspace), make([]*server, len(ids))
	for i, id := range ids {
		servers[i] = &server{Workspace: w, id: id, index: i}
	}
	return servers
}

// survivors reads the resource's servers and returns those that exist, or ErrGone.
func survivors(ctx context.Context, c *ibm.Client, m *model, fetch func(*server, context.Context) error) ([]*server, error) {
	servers := serversOf(c, m)
	err := guard.Each(servers, func(s *server) error {
		if err := fetch(s, ctx); !errors.Is(err, engine.ErrGone) {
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
	answer, err := s.Instances.PcloudPvminstancesGet(&instances.PcloudPvminstancesGetParams{Context: ctx, PvmInstanceID: s.id}, nil)
	if !cloudapi.HasStatus(err, http.StatusNotFound, http.StatusGone) {
		if cloudapi.HasStatus(err, http.StatusForbidden) && s.IsDeleted(ctx) {
			return engine.ErrGone
		}
		return cmp.Or(err, s.accept(values.From(answer).Payload))
	}
	all, err := s.List(ctx)
	if refusal, ok := errors.AsType[*cloudapi.Error](err); ok && refusal.Status < http.StatusInternalServerError {
		if refusal.Status == http.StatusGone || s.IsDeleted(ctx) {
			return engine.ErrGone
		}
		refusal.Remedy = fmt.Sprintf("Check that workspace %s is in zone %s of account %s, that the region is that zone's, and that these "+
			"credentials may list its instances. If the workspace was deleted, forget the instance with `terraform state rm`.", s.WorkspaceID, s.Zone, s.Account)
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
	live.Networks, live.VpmemVolumes = ibm.WithoutNil(live.Networks), ibm.WithoutNil(live.VpmemVolumes)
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
	answer, err := s.Volumes.PcloudPvminstancesVolumesGetall(&volumes.PcloudPvminstancesVolumesGetallParams{Context: ctx, PvmInstanceID: s.id}, nil)
	attached := values.From(values.From(answer).Payload).Volumes
	if err == nil && attached == nil {
		err = fmt.Errorf("the answer holds no list of the volumes of instance %s", s.id)
	}
	return ibm.WithoutNil(attached), err
}

// refresh is read, from the workspace's lists if they tell enough.
func (s *server) refresh(ctx context.Context, state *model) error {
	item, ok := s.Lookup(ctx, s.id)
	if !ok || fallsShort(item.Instance, state) {
		return s.read(ctx)
	}
	s.volumes = item.Volumes
	return s.acceptListed(item.Instance)
}

// fallsShort reports whether a list is silent on a part that the instance is
// known to have. Taken for drift, that could plan a stop on every run.
func fallsShort(listed *models.PVMInstanceReference, state *model) bool {
	return len(listed.Networks) == 0 || listed.Health == nil || listed.SysType == "" ||
		slices.ContainsFunc(listed.Networks, func(n *nic) bool { return values.From(n).NetworkID == "" }) ||
		listed.StoragePool == "" && state.StoragePool != "" ||
		listed.SharedProcessorPool == "" && state.ProcessorPool != "" ||
		listed.SapProfile == nil && state.SAPProfile != "" ||
		listed.VirtualSerialNumber == nil && state.Serial != nil ||
		len(listed.VpmemVolumes) == 0 && len(state.AllVPMEM) > 0 ||
		listed.MetadataService == nil && values.From(state.Metadata).Enabled ||
		listed.DefaultTrustedProfile == nil && state.profileTarget() != (profileTarget{}) ||
		listed.SoftwareLicenses == nil && state.hasLicenses()
}

func find[T any](items []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i]
	}
	return nil
}
