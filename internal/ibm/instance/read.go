package instance

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"

	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/guard"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

var (
	tagsPath        = t.Path("pi_user_tags")
	vpmemTagsPath   = t.Path("vpmem_volumes.user_tags")
	storageTypePath = t.Path("pi_storage_type")
	volumesPath     = t.Path("pi_volume_ids")
)

func readInstance(ctx context.Context, read *read) (*model, error) {
	fetch := (*server).read
	if read.During == engine.InRefresh {
		fetch = func(s *server, ctx context.Context) error { return s.refresh(ctx, read.Stored) }
	}
	servers, err := survivors(ctx, read.Client, read.Stored, fetch)
	if err != nil {
		return nil, err
	}
	described := make([]*model, len(servers))
	err = guard.Each(servers, func(s *server) (err error) {
		described[slices.Index(servers, s)], err = s.describeFully(ctx, read)
		return err
	})
	if err != nil {
		return nil, err
	}
	m := described[0]
	if _, ids := read.Stored.splitID(); read.During == engine.InImport || read.During == engine.AfterCreate || len(servers) < len(ids) {
		m.Replicants = len(servers)
	}
	if read.Stored.replicated() && read.During != engine.InImport {
		showReplicants(read, servers, described)
	}
	rememberAttached(read, servers)
	return m, nil
}

// describeFully adds what takes further calls.
func (s *server) describeFully(ctx context.Context, read *read) (*model, error) {
	m := s.describe(read.Stored)
	if read.During == engine.InImport || read.During == engine.AfterCreate {
		s.describeLaunch(m)
	}
	// Until a refresh the state has auto-assign, and the number behind it is no outside change.
	if read.During == engine.BeforeWrite && m.Serial != nil && values.From(read.Stored.Serial).Serial == autoAssign {
		m.Serial.Serial = autoAssign
	}
	s.noteUntoldInterfaces(read)

	reads := []func() error{
		func() error { return s.describeVolumes(ctx, read, m) },
		func() error { return describeTags(ctx, read, m.CRN, &m.Tags, tagsPath) },
	}
	for i, volume := range m.AllVPMEM {
		reads = append(reads, func() error { return describeTags(ctx, read, volume.CRN, &m.AllVPMEM[i].Tags, vpmemTagsPath) })
	}
	return m, guard.All(reads...)
}

// describe lays the instance's own answer over the state.
func (s *server) describe(state *model) *model {
	m, live := *state, s.live
	m.Workspace, m.InstanceID, m.CRN = s.WorkspaceID, s.id, cmp.Or(string(live.Crn), m.CRN)
	m.Name = cmp.Or(values.From(live.ServerName), m.Name)
	m.Status, m.Health, m.Progress, m.Fault = s.status(), s.health(), live.Progress, describeFault(live.Fault)
	m.OSType, m.OperatingSystem = values.From(live.OsType), live.OperatingSystem

	cores := values.From(live.VirtualCores)
	m.SystemType, m.ProcessorType = live.SysType, cmp.Or(values.From(live.ProcType), m.ProcessorType)
	m.Memory, m.MinMemory, m.MaxMemory = cmp.Or(values.From(live.Memory), m.Memory), live.Minmem, live.Maxmem
	m.Processors, m.MinProcessors, m.MaxProcessors = cmp.Or(values.From(live.Processors), m.Processors), live.Minproc, live.Maxproc
	m.Cores, m.MinCores, m.MaxCores = values.From(cores.Assigned), cores.Min, cores.Max
	m.ProcessorMode, m.EffectiveMode = live.PreferredProcessorCompatibilityMode, live.EffectiveProcessorCompatibilityMode
	m.ProcessorPool, m.ProcessorPoolID = live.SharedProcessorPool, cmp.Or(live.SharedProcessorPoolID, m.ProcessorPoolID)
	m.SAPProfile = values.From(values.From(live.SapProfile).ProfileID)

	m.Host, m.PlacementGroup, m.RemoteRestart = live.DedicatedHostID, groupID(values.From(live.PlacementGroup)), cmp.Or(live.AllowRemoteRestart, new(true))
	m.PinPolicy, m.LivePinPolicy = cmp.Or(live.PinPolicy, "none"), live.PinPolicy
	m.StoragePool, m.OnePool = live.StoragePool, *cmp.Or(live.StoragePoolAffinity, new(true))
	m.StorageType = cmp.Or(m.StorageType, values.From(live.StorageType))
	if m.StorageConnection != "" {
		m.StorageConnection = cmp.Or(live.StorageConnection, m.StorageConnection)
	}

	licenses := values.From(live.SoftwareLicenses)
	m.CSS, m.PHA, m.RDS, m.RDSUsers = values.From(licenses.IbmiCSS), values.From(licenses.IbmiPHA), licenses.IbmiRDS, rdsUsers(licenses)
	m.RepositoryCapacity, m.Serial = live.LicenseRepositoryCapacity, values.IfSet(s.serial())
	m.Metadata = &metadataService{Enabled: values.From(values.From(live.MetadataService).Enabled)}
	m.Profile = describeProfile(live.DefaultTrustedProfile, state)
	m.Networks = describeInterfaces(live.Networks, state.Networks)
	m.VPMEM, m.AllVPMEM = describeVPMEM(live.VpmemVolumes, state.AllVPMEM)
	return &m
}

// describeLaunch adds what only an import and the check of a create take from the cloud.
// It cannot change, and the API spells it in its own way or leaves it out of lists.
func (s *server) describeLaunch(m *model) {
	m.Image = values.From(s.live.ImageID)
	if m.SAPProfile == "" {
		m.DeploymentType, m.StorageConnection = s.live.DeploymentType, s.live.StorageConnection
	}
}

func describeFault(fault *models.PVMInstanceFault) map[string]string {
	if fault == nil {
		return nil
	}
	described := map[string]string{"code": strconv.FormatFloat(fault.Code, 'f', -1, 64)}
	if !fault.Created.IsZero() {
		described["created"] = fault.Created.String()
	}
	if fault.Details != "" {
		described["details"] = fault.Details
	}
	if fault.Message != "" {
		described["message"] = fault.Message
	}
	return described
}

// describeVolumes takes the tier from the boot volume, since the instance's
// storageType need not follow a change. An import tracks no volume.
func (s *server) describeVolumes(ctx context.Context, read *read, m *model) error {
	if s.status() != running && s.status() != stopped {
		return nil // A broken instance must still refresh, to be destroyed.
	}
	if bootTier(s.volumes) == "" {
		var err error
		s.volumes, err = s.attachedVolumes(ctx)
		if cloudapi.HasStatus(err, http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented) {
			read.NotReported(err, storageTypePath, volumesPath)
			return nil
		}
		if err != nil {
			return err
		}
	}
	if m.DeploymentType != noStorage {
		m.StorageType = cmp.Or(bootTier(s.volumes), m.StorageType)
	}
	m.Volumes = slices.DeleteFunc(slices.Clone(m.Volumes), func(id string) bool { return findVolume(s.volumes, id) == nil })
	return nil
}

func rememberAttached(read *read, servers []*server) {
	var ids []string
	for _, s := range servers {
		if s.volumes == nil {
			read.Remember(volumesKey, "")
			return
		}
		for _, volume := range s.volumes {
			ids = append(ids, values.From(volume.VolumeID))
		}
	}
	rememberVolumes(read.Remember, ids)
}

// bootTier is "" if the volumes do not tell. The workspace's list does not mark
// boot volumes, but tells all the same if the bootable ones agree.
func bootTier(attached []*models.VolumeReference) string {
	if boot := findBootVolume(attached); boot != nil {
		return values.From(boot.DiskType)
	}
	var tiers []string
	for _, volume := range attached {
		if values.From(volume.Bootable) {
			tiers = append(tiers, values.From(volume.DiskType))
		}
	}
	if tiers = slices.Compact(tiers); len(tiers) != 1 {
		return ""
	}
	return tiers[0]
}

// describeTags updates tags, or leaves them with a warning if they cannot be read.
func describeTags(ctx context.Context, read *read, crn string, tags *[]string, path engine.Path[model]) error {
	if crn == "" {
		return nil
	}
	fetch := read.Client.ReadTags
	if read.During == engine.InRefresh {
		fetch = read.Client.RefreshTags
	}
	switch found, err := fetch(ctx, crn, *tags); {
	case err == nil:
		*tags = found
	case ctx.Err() != nil:
		return err
	default:
		read.NotReported(err, path)
	}
	return nil
}
