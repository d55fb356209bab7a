package ibm

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	instances "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_p_vm_instances"
	sap "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_s_a_p"
	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

const (
	noStorage = "VMNoStorage"

	// createLag is how long a new instance may be missing from reads.
	createLag = time.Minute
	// lastLookTime bounds the search for an instance whose create was cancelled.
	lastLookTime = 5 * time.Second
)

func create(ctx context.Context, op *op) error {
	m := op.New
	ids, err := op.Client.workspace(m.Workspace).launch(ctx, m)
	if len(ids) > 0 {
		m.ID = m.Workspace + "/" + strings.Join(ids, "/")
	}
	if err != nil {
		return err
	}
	return concurrently(op.Client.servers(m), func(s *server) error { return s.finishCreate(ctx, op) })
}

// launch sends the create and returns the replicants' ids. Names are unique, so
// if the answer is lost, the names that were free before find the instances.
func (w *workspace) launch(ctx context.Context, m *instance) (ids []string, err error) {
	taken, err := w.named(ctx, m)
	if len(taken) > 0 {
		return nil, fmt.Errorf("instance %s already has the name %q. Import it, or choose another pi_instance_name, "+
			"as a replacement with create_before_destroy must too", taken[0], m.Name)
	}
	canLook := err == nil
	if !canLook && !cloudapi.HasStatus(err, http.StatusForbidden, http.StatusNotFound) {
		return nil, err
	}

	post := write{retries: w.retries, send: func() (err error) {
		ids, err = w.post(ctx, m)
		return err
	}}
	err = wait.Until(ctx, "the cloud to accept the instance", func(ctx context.Context) (pending string, err error) {
		if post.doubts > 0 && canLook {
			ids, err = w.named(ctx, m)
			switch {
			case err != nil, len(ids) == m.Replicants:
				return wait.Done, err
			case len(ids) > 0:
				return "some replicants are not listed", nil
			}
		}
		if pending, err = post.attempt(); post.accepted {
			return wait.Done, nil
		}
		return pending, err
	})
	if ctx.Err() != nil && len(ids) == 0 && post.doubts > 0 && canLook {
		lastLook, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastLookTime)
		defer cancel()
		ids, _ = w.named(lastLook, m) // The cancellation is the error to report.
	}
	if err != nil && len(ids) == 0 && post.doubts > 0 {
		err = fmt.Errorf("%w. If an instance named %q appears all the same, import it", err, m.Name)
	}
	return ids, err
}

// named returns the ids of the instances that bear the replicants' names.
func (w *workspace) named(ctx context.Context, m *instance) (ids []string, err error) {
	all, err := w.list(ctx)
	for i := range m.Replicants {
		name := m.nameOf(i, "")
		if found := find(all, func(other *models.PVMInstanceReference) bool { return values.From(other.ServerName) == name }); found != nil {
			ids = append(ids, values.From(found.PvmInstanceID))
		}
	}
	return ids, err
}

func (w *workspace) post(ctx context.Context, m *instance) (ids []string, err error) {
	// The API may answer with any of three statuses.
	var created models.PVMInstanceList
	if body := createBody(m, w.createTags(m)); m.SAPProfile == "" {
		ok, made, accepted, failure := w.instances.PcloudPvminstancesPost(&instances.PcloudPvminstancesPostParams{Context: ctx, Body: body}, nil)
		created, err = slices.Concat(values.From(ok).Payload, values.From(made).Payload, values.From(accepted).Payload), failure
	} else {
		ok, made, accepted, failure := w.sap.PcloudSapPost(&sap.PcloudSapPostParams{Context: ctx, Body: sapBody(m, body)}, nil)
		created, err = slices.Concat(values.From(ok).Payload, values.From(made).Payload, values.From(accepted).Payload), failure
	}
	for _, instance := range created {
		if id := values.From(values.From(instance).PvmInstanceID); id != "" {
			ids = append(ids, id)
		}
	}
	if err == nil && len(ids) == 0 {
		err = errors.New("the answer to the create names no instance")
	}
	return ids, err
}

func (c *client) createTags(m *instance) []string {
	if len(m.Tags) == 0 {
		return nil
	}
	return c.withEnvironmentTags(m.Tags)
}

func createBody(m *instance, tags []string) *models.PVMInstanceCreate {
	body := &models.PVMInstanceCreate{
		ServerName:                   &m.Name,
		ImageID:                      &m.Image,
		KeyPairName:                  m.KeyPair,
		UserData:                     base64.StdEncoding.EncodeToString(userData(m.UserData)),
		UserTags:                     tags,
		DeploymentType:               m.DeploymentType,
		SysType:                      m.SystemType,
		Memory:                       &m.Memory,
		Processors:                   &m.Processors,
		ProcType:                     &m.ProcessorType,
		SharedProcessorPool:          m.ProcessorPool,
		PlacementGroup:               groupID(m.PlacementGroup),
		PinPolicy:                    models.PinPolicy(m.PinPolicy),
		AllowRemoteRestart:           m.RemoteRestart,
		Replicants:                   new(float64(m.Replicants)),
		ReplicantAffinityPolicy:      &m.ReplicantPolicy,
		ReplicantNamingScheme:        &m.NamingScheme,
		StorageType:                  m.StorageType,
		StoragePool:                  m.StoragePool,
		StoragePoolAffinity:          &m.OnePool,
		StorageConnection:            m.StorageConnection,
		BootVolumeReplicationEnabled: values.IfSet(m.ReplicateBootVolume),
		ReplicationSites:             m.ReplicationSites,
		VolumeIDs:                    m.Volumes,
		LicenseRepositoryCapacity:    m.RepositoryCapacity,

		PreferredProcessorCompatibilityMode: m.ProcessorMode,
	}
	for _, block := range m.Networks {
		body.Networks = append(body.Networks, block.request())
	}
	for _, volume := range m.VPMEM {
		body.VpmemVolumes = append(body.VpmemVolumes, volume.request())
	}
	if m.Cores > 0 {
		body.VirtualCores = &models.VirtualCores{Assigned: &m.Cores}
	}
	if m.Target != nil {
		body.DeploymentTarget = &models.DeploymentTarget{ID: &m.Target.ID, Type: &m.Target.Type}
	}
	if m.AffinityPolicy != "" {
		body.StorageAffinity = &models.StorageAffinity{
			AffinityPolicy:           &m.AffinityPolicy,
			AffinityPVMInstance:      values.IfSet(m.AffinityInstance),
			AffinityVolume:           values.IfSet(m.AffinityVolume),
			AntiAffinityPVMInstances: m.AntiAffinityInstances,
			AntiAffinityVolumes:      m.AntiAffinityVolumes,
		}
	}
	if m.hasLicenses() {
		body.SoftwareLicenses = withLicenses(models.SoftwareLicenses{}, m)
	}
	if serial := m.Serial; serial != nil {
		body.VirtualSerialNumber = &models.CreateServerVirtualSerialNumber{
			Serial: &serial.Serial, Description: serial.Description, SoftwareTier: models.SoftwareTier(serial.Tier),
		}
	}
	if m.Metadata != nil {
		body.MetadataService = &models.MetadataService{Enabled: &m.Metadata.Enabled}
	}
	if target := m.profileTarget(); target != (profileTarget{}) {
		body.DefaultTrustedProfile = &models.TrustedProfile{Target: target.request(), Autolink: m.Profile.Autolink}
	}
	return body
}

// sapBody is the same request in SAP's form. The plan has refused the
// arguments for which that has no field.
func sapBody(m *instance, plain *models.PVMInstanceCreate) *models.SAPCreate {
	return &models.SAPCreate{
		ProfileID:                    &m.SAPProfile,
		DeploymentType:               m.SAPDeploymentType,
		Instances:                    &models.PVMInstanceMultiCreate{Count: int64(m.Replicants), AffinityPolicy: &m.ReplicantPolicy, Numerical: &m.NamingScheme},
		Name:                         plain.ServerName,
		SSHKeyName:                   plain.KeyPairName,
		ImageID:                      plain.ImageID,
		UserData:                     plain.UserData,
		UserTags:                     plain.UserTags,
		SysType:                      plain.SysType,
		DeploymentTarget:             plain.DeploymentTarget,
		PlacementGroup:               plain.PlacementGroup,
		PinPolicy:                    plain.PinPolicy,
		AllowRemoteRestart:           plain.AllowRemoteRestart,
		StorageType:                  plain.StorageType,
		StoragePool:                  plain.StoragePool,
		StoragePoolAffinity:          plain.StoragePoolAffinity,
		StorageAffinity:              plain.StorageAffinity,
		BootVolumeReplicationEnabled: plain.BootVolumeReplicationEnabled,
		ReplicationSites:             plain.ReplicationSites,
		VolumeIDs:                    plain.VolumeIDs,
		VpmemVolumes:                 plain.VpmemVolumes,
		Networks:                     plain.Networks,
		MetadataService:              plain.MetadataService,
		DefaultTrustedProfile:        plain.DefaultTrustedProfile,

		PreferredProcessorCompatibilityMode: plain.PreferredProcessorCompatibilityMode,
	}
}

// finishCreate waits for the build, then sends what a create cannot carry or
// may not have brought about.
func (s *server) finishCreate(ctx context.Context, op *op) error {
	m, wanted := op.New, running
	if m.DeploymentType == noStorage {
		wanted = stopped
	}
	err := wait.AtMost(ctx, createLag, "instance "+s.id+" to appear", func(ctx context.Context) (string, error) {
		if err := s.read(ctx); !errors.Is(err, engine.ErrGone) {
			return wait.Done, err
		}
		return "the cloud does not list it", nil
	})
	if err != nil {
		return err
	}
	if err := s.await(ctx, "the build", func() (string, error) {
		if s.status() != wanted {
			return "the status is " + s.status(), nil
		}
		if wanted == stopped {
			return wait.Done, nil // There is no guest to report its health.
		}
		return s.unhealthy(m.WantedHealth), nil
	}); err != nil {
		return err
	}

	err = s.sendPoolAffinity(ctx, m.OnePool)
	if err == nil && m.Serial != nil {
		err = sendSerialDescription(ctx, op, s) // A reserved serial brings its old one.
	}
	if err == nil && m.OpticalDevice != "" {
		err = sendOpticalDevice(ctx, op, s)
	}
	if err != nil {
		return err
	}
	return s.attachMissingTags(ctx, m.Tags)
}

// attachMissingTags makes up for a create whose tags have not reached the
// tagging service. If that cannot be read, the read that follows will say so.
func (s *server) attachMissingTags(ctx context.Context, tags []string) error {
	crn := string(s.live.Crn)
	if len(tags) == 0 || crn == "" {
		return nil
	}
	if attached, err := s.readTags(ctx, crn, tags); err == nil && len(tagsNotIn(tags, attached)) > 0 {
		return s.retag(ctx, crn, nil, tags)
	}
	return nil
}
