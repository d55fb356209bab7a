package instance

import (
	"cmp"
	"context"
	"fmt"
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
	first := servers[0]
	m := first.describe(read.Stored)
	if read.During == engine.InImport {
		first.describeLaunch(m)
	}
	// A count that falls short of the configuration plans a replacement.
	if _, ids := read.Stored.splitID(); read.During == engine.InImport || len(servers) < len(ids) {
		m.Replicants = len(servers)
	}
	if read.During == engine.InRefresh {
		warnOfReplicants(read, m, servers)
	}

	reads := []func() error{
		func() error { return first.describeVolumes(ctx, read, m) },
		func() error { return describeTags(ctx, read, m.CRN, &m.Tags, tagsPath) },
	}
	for i, volume := range m.AllVPMEM {
		reads = append(reads, func() error { return describeTags(ctx, read, volume.CRN, &m.AllVPMEM[i].Tags, vpmemTagsPath) })
	}
	return m, guard.All(reads...)
}

// describe lays the instance's own answer over the state. What cannot change,
// and is missing from an answer, stays: a gap must not plan a replacement.
func (s *server) describe(state *model) *model {
	m, live := *state, s.live
	m.Workspace, m.InstanceID, m.CRN = s.WorkspaceID, s.id, cmp.Or(string(live.Crn), m.CRN)
	m.Name = cmp.Or(values.From(live.ServerName), m.Name)
	m.Status, m.Health, m.Progress, m.Fault = s.status(), s.health(), live.Progress, describeFault(live.Fault)
	m.OSType, m.OperatingSystem = values.From(live.OsType), live.OperatingSystem

	cores := values.From(live.VirtualCores)
	m.SystemType, m.ProcessorType = cmp.Or(live.SysType, m.SystemType), cmp.Or(values.From(live.ProcType), m.ProcessorType)
	m.Memory, m.MinMemory, m.MaxMemory = cmp.Or(values.From(live.Memory), m.Memory), live.Minmem, live.Maxmem
	m.Processors, m.MinProcessors, m.MaxProcessors = cmp.Or(values.From(live.Processors), m.Processors), live.Minproc, live.Maxproc
	m.Cores, m.MinCores, m.MaxCores = values.From(cores.Assigned), cores.Min, cores.Max
	m.ProcessorMode, m.EffectiveMode = live.PreferredProcessorCompatibilityMode, live.EffectiveProcessorCompatibilityMode
	m.ProcessorPool, m.ProcessorPoolID = cmp.Or(live.SharedProcessorPool, m.ProcessorPool), cmp.Or(live.SharedProcessorPoolID, m.ProcessorPoolID)
	m.SAPProfile = cmp.Or(values.From(values.From(live.SapProfile).ProfileID), m.SAPProfile)

	m.Host, m.PlacementGroup, m.RemoteRestart = live.DedicatedHostID, groupID(values.From(live.PlacementGroup)), cmp.Or(live.AllowRemoteRestart, new(true))
	m.PinPolicy, m.LivePinPolicy = cmp.Or(live.PinPolicy, "none"), live.PinPolicy
	m.StoragePool, m.OnePool = cmp.Or(live.StoragePool, m.StoragePool), *cmp.Or(live.StoragePoolAffinity, new(true))
	m.StorageType = cmp.Or(m.StorageType, values.From(live.StorageType))
	if m.StorageConnection != "" {
		m.StorageConnection = cmp.Or(live.StorageConnection, m.StorageConnection)
	}

	licenses := values.From(live.SoftwareLicenses)
	m.CSS, m.PHA, m.RDS, m.RDSUsers = values.From(licenses.IbmiCSS), values.From(licenses.IbmiPHA), licenses.IbmiRDS, rdsUsers(licenses)
	m.RepositoryCapacity, m.Serial = live.LicenseRepositoryCapacity, values.IfSet(s.serial())
	m.Metadata = &metadataService{Enabled: values.From(values.From(live.MetadataService).Enabled)}
	m.Profile = describeProfile(live.DefaultTrustedProfile, state)
	m.Networks = describeNetworks(live.Networks)
	m.VPMEM, m.AllVPMEM = describeVPMEM(live.VpmemVolumes, state.AllVPMEM)
	return &m
}

// describeLaunch adds what only an import takes from the cloud. It cannot
// change, and the API spells it in its own way or leaves it out of lists.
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
	attached, tier := s.listedVolumes, bootTier(s.listedVolumes)
	if tier == "" {
		var err error
		attached, err = s.attachedVolumes(ctx)
		if cloudapi.HasStatus(err, http.StatusForbidden) {
			read.NotReported(err, storageTypePath, volumesPath)
			return nil
		}
		if err != nil {
			return err
		}
		tier = bootTier(attached)
	}
	if m.DeploymentType != noStorage {
		m.StorageType = cmp.Or(tier, m.StorageType)
	}
	m.Volumes = slices.DeleteFunc(slices.Clone(m.Volumes), func(id string) bool { return findVolume(attached, id) == nil })
	return nil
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

// warnOfReplicants reports what a state that describes one instance cannot show.
func warnOfReplicants(read *read, first *model, servers []*server) {
	if _, ids := first.splitID(); first.Replicants > len(ids) {
		read.Warn("some replicants are not managed", "The id names fewer instances than pi_replicants, so updates and deletes miss the others. "+
			"Remove the resource from the state, and import it with the id of every replicant.")
	}
	traits := func(m *model) string {
		return fmt.Sprintf("%v GiB, %v %s processors, pin policy %s and %d interfaces", m.Memory, m.Processors, m.ProcessorType, m.PinPolicy, len(m.Networks))
	}
	for _, s := range servers[1:] {
		if own := traits(s.describe(read.Stored)); own != traits(first) {
			read.Warn("replicant "+s.id+" differs from the first", fmt.Sprintf("It has %s, where the first has %s. "+
				"The plan shows only the first. The next change of an argument reaches every replicant.", own, traits(first)))
		}
	}
}
