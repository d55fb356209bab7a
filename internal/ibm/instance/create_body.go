package instance

import (
	"encoding/base64"

	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/ibm"
)

func createTags(c *ibm.Client, m *model) []string {
	if len(m.Tags) == 0 {
		return nil
	}
	return c.WithEnvironmentTags(m.Tags)
}

func createBody(m *model, tags []string) *models.PVMInstanceCreate {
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
	switch m.AffinityPolicy {
	case together:
		body.StorageAffinity = &models.StorageAffinity{
			AffinityPolicy: &m.AffinityPolicy, AffinityPVMInstance: values.IfSet(m.AffinityInstance), AffinityVolume: values.IfSet(m.AffinityVolume),
		}
	case apart:
		body.StorageAffinity = &models.StorageAffinity{
			AffinityPolicy: &m.AffinityPolicy, AntiAffinityPVMInstances: m.AntiAffinityInstances, AntiAffinityVolumes: m.AntiAffinityVolumes,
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

// sapBody is the same request in SAP's form. The plan has warned of the
// arguments for which that has no field.
func sapBody(m *model, plain *models.PVMInstanceCreate) *models.SAPCreate {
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
