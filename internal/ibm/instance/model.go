package instance

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

type model struct {
	ID        string `tf:"id"`
	Workspace string `tf:"pi_cloud_instance_id"`
	Name      string `tf:"pi_instance_name"`

	Image          string   `tf:"pi_image_id"`
	KeyPair        string   `tf:"pi_key_pair_name"`
	UserData       string   `tf:"pi_user_data"`
	OpticalDevice  string   `tf:"pi_virtual_optical_device"`
	DeploymentType string   `tf:"pi_deployment_type"`
	WantedHealth   string   `tf:"pi_health_status"`
	Tags           []string `tf:"pi_user_tags"`

	SystemType        string  `tf:"pi_sys_type"`
	Memory            float64 `tf:"pi_memory"`
	Processors        float64 `tf:"pi_processors"`
	ProcessorType     string  `tf:"pi_proc_type"`
	Cores             int64   `tf:"pi_virtual_cores_assigned"`
	ProcessorMode     string  `tf:"pi_preferred_processor_compatibility_mode"`
	ProcessorPool     string  `tf:"pi_shared_processor_pool"`
	SAPProfile        string  `tf:"pi_sap_profile_id"`
	SAPDeploymentType string  `tf:"pi_sap_deployment_type"`

	Target          *deploymentTarget `tf:"pi_deployment_target"`
	PlacementGroup  string            `tf:"pi_placement_group_id"`
	PinPolicy       string            `tf:"pi_pin_policy"`
	RemoteRestart   *bool             `tf:"pi_allow_remote_restart"`
	Replicants      int               `tf:"pi_replicants"`
	ReplicantPolicy string            `tf:"pi_replication_policy"`
	NamingScheme    string            `tf:"pi_replication_scheme"`

	StorageType           string        `tf:"pi_storage_type"`
	StoragePool           string        `tf:"pi_storage_pool"`
	OnePool               bool          `tf:"pi_storage_pool_affinity"`
	StorageConnection     string        `tf:"pi_storage_connection"`
	AffinityPolicy        string        `tf:"pi_affinity_policy"`
	AffinityInstance      string        `tf:"pi_affinity_instance"`
	AffinityVolume        string        `tf:"pi_affinity_volume"`
	AntiAffinityInstances []string      `tf:"pi_anti_affinity_instances"`
	AntiAffinityVolumes   []string      `tf:"pi_anti_affinity_volumes"`
	ReplicateBootVolume   bool          `tf:"pi_boot_volume_replication_enabled"`
	ReplicationSites      []string      `tf:"pi_replication_sites"`
	Volumes               []string      `tf:"pi_volume_ids"`
	VPMEM                 []vpmemVolume `tf:"pi_vpmem_volumes"`

	Networks []network        `tf:"pi_network"`
	Metadata *metadataService `tf:"pi_metadata_service"`
	Profile  *trustedProfile  `tf:"pi_default_trusted_profile"`

	CSS                bool          `tf:"pi_ibmi_css"`
	PHA                bool          `tf:"pi_ibmi_pha"`
	RDSUsers           int64         `tf:"pi_ibmi_rds_users"`
	RepositoryCapacity int64         `tf:"pi_license_repository_capacity"`
	Serial             *serialNumber `tf:"pi_virtual_serial_number"`
	RetainSerial       bool          `tf:"pi_retain_virtual_serial_number"`

	InstanceID      string            `tf:"instance_id"`
	CRN             string            `tf:"crn"`
	Status          string            `tf:"status"`
	Health          string            `tf:"health_status"`
	Progress        float64           `tf:"progress"`
	Fault           map[string]string `tf:"fault"`
	OSType          string            `tf:"os_type"`
	OperatingSystem string            `tf:"operating_system"`
	Host            string            `tf:"dedicated_host_id"`
	ProcessorPoolID string            `tf:"shared_processor_pool_id"`
	EffectiveMode   string            `tf:"effective_processor_compatibility_mode"`
	LivePinPolicy   string            `tf:"pin_policy"`
	RDS             *bool             `tf:"ibmi_rds"`
	MinMemory       float64           `tf:"min_memory"`
	MaxMemory       float64           `tf:"max_memory"`
	MinProcessors   float64           `tf:"min_processors"`
	MaxProcessors   float64           `tf:"max_processors"`
	MinCores        int64             `tf:"min_virtual_cores"`
	MaxCores        int64             `tf:"max_virtual_cores"`
	AllVPMEM        []vpmemDetails    `tf:"vpmem_volumes"`
}

type deploymentTarget struct {
	ID   string `tf:"id"`
	Type string `tf:"type"`
}

type network struct {
	Network           string   `tf:"network_id"`
	Address           string   `tf:"ip_address"`
	SecurityGroups    []string `tf:"network_security_group_ids"`
	SecurityGroupURLs []string `tf:"network_security_groups_href"`
	NetworkName       string   `tf:"network_name"`
	InterfaceID       string   `tf:"network_interface_id"`
	MAC               string   `tf:"mac_address"`
	ExternalAddress   string   `tf:"external_ip"`
	Type              string   `tf:"type"`
}

type metadataService struct {
	Enabled      bool `tf:"enabled"`
	ForceDisable bool `tf:"force_disable"`
}

type trustedProfile struct {
	Autolink *bool          `tf:"autolink"`
	Target   *profileTarget `tf:"target"`
}

type profileTarget struct {
	CRN  string `tf:"crn"`
	ID   string `tf:"id"`
	Name string `tf:"name"`
}

type serialNumber struct {
	Serial      string `tf:"serial"`
	Description string `tf:"description"`
	Tier        string `tf:"software_tier"`
}

type vpmemVolume struct {
	Name string `tf:"name"`
	Size int64  `tf:"size"`
	ID   string `tf:"volume_id"`
}

type vpmemDetails struct {
	ID         string   `tf:"volume_id"`
	Name       string   `tf:"name"`
	Size       float64  `tf:"size"`
	Status     string   `tf:"status"`
	ErrorCode  string   `tf:"error_code"`
	Reason     string   `tf:"reason"`
	CRN        string   `tf:"crn"`
	Href       string   `tf:"href"`
	InstanceID string   `tf:"pvm_instance_id"`
	Created    string   `tf:"creation_date"`
	Updated    string   `tf:"updated_date"`
	Tags       []string `tf:"user_tags"`
}

var (
	idForm = regexp.MustCompile(`^[\w-]+(/[\w-]+)+$`)

	// The number in a replicant's name, by naming scheme.
	replicantNumber = map[string]*regexp.Regexp{"suffix": regexp.MustCompile(`-\d+$`), "prefix": regexp.MustCompile(`^\d+-`)}
)

func parseID(id string) (*model, error) {
	if !idForm.MatchString(id) {
		return nil, errors.New("the id must be <workspace id>/<instance id>, with one more /<instance id> for each further replicant")
	}
	return &model{ID: id}, nil
}

// splitID returns the workspace and the ids of the replicants.
func (m *model) splitID() (workspace string, ids []string) {
	workspace, rest, _ := strings.Cut(m.ID, "/")
	return workspace, strings.Split(rest, "/")
}

func (m *model) replicated() bool {
	_, ids := m.splitID()
	return m.Replicants > 1 || len(ids) > 1
}

// nameOf returns the name of the replicant at an index. One that has a number
// in its current name keeps it.
func (m *model) nameOf(index int, current string) string {
	if !m.replicated() {
		return m.Name
	}
	number := replicantNumber[m.NamingScheme].FindString(current)
	if m.NamingScheme == "prefix" {
		return cmp.Or(number, fmt.Sprint(index+1, "-")) + m.Name
	}
	return m.Name + cmp.Or(number, fmt.Sprint("-", index+1))
}

func (m *model) hasLicenses() bool { return m.CSS || m.PHA || m.RDSUsers > 0 }

// profileTarget is zero if there is no default trusted profile.
func (m *model) profileTarget() profileTarget { return values.From(values.From(m.Profile).Target) }
