package instance

import (
	"cmp"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
)

// model is aws_instance. A field is a pointer where false or 0
// must be sent to override a launch template, and unset must not.
type model struct {
	ID     string `tf:"id"`
	ARN    string `tf:"arn"`
	Region string `tf:"region"`
	State  string `tf:"instance_state"`

	AMI            string          `tf:"ami"`
	Type           string          `tf:"instance_type"`
	LaunchTemplate *launchTemplate `tf:"launch_template"`
	KeyName        string          `tf:"key_name"`
	Profile        string          `tf:"iam_instance_profile"`
	Monitoring     *bool           `tf:"monitoring"`
	EBSOptimized   *bool           `tf:"ebs_optimized"`
	Hibernation    *bool           `tf:"hibernation"`

	ShutdownBehavior      string `tf:"instance_initiated_shutdown_behavior"`
	StopProtection        *bool  `tf:"disable_api_stop"`
	TerminationProtection *bool  `tf:"disable_api_termination"`
	ForceDestroy          bool   `tf:"force_destroy"`

	UserData                string `tf:"user_data"`
	UserDataBase64          string `tf:"user_data_base64"`
	UserDataReplaceOnChange bool   `tf:"user_data_replace_on_change"`
	GetPasswordData         bool   `tf:"get_password_data"`
	PasswordData            string `tf:"password_data"`

	Tags       tags `tf:"tags"`
	TagsAll    tags `tf:"tags_all"`
	VolumeTags tags `tf:"volume_tags"`

	Zone             string       `tf:"availability_zone"`
	Tenancy          string       `tf:"tenancy"`
	Host             string       `tf:"host_id"`
	HostGroup        string       `tf:"host_resource_group_arn"`
	PlacementGroup   string       `tf:"placement_group"`
	PlacementGroupID string       `tf:"placement_group_id"`
	Partition        int32        `tf:"placement_partition_number"`
	Outpost          string       `tf:"outpost_arn"`
	Reservation      *reservation `tf:"capacity_reservation_specification"`
	Market           *market      `tf:"instance_market_options"`
	Lifecycle        string       `tf:"instance_lifecycle"`
	SpotRequest      string       `tf:"spot_instance_request_id"`

	CPU         *cpuOptions         `tf:"cpu_options"`
	Credits     *creditOptions      `tf:"credit_specification"`
	Enclave     *enclaveOptions     `tf:"enclave_options"`
	Maintenance *maintenanceOptions `tf:"maintenance_options"`
	Metadata    *metadataOptions    `tf:"metadata_options"`
	DNS         *dnsOptions         `tf:"private_dns_name_options"`

	Subnet             string               `tf:"subnet_id"`
	PrivateIP          string               `tf:"private_ip"`
	PrivateDNS         string               `tf:"private_dns"`
	SecondaryIPs       []string             `tf:"secondary_private_ips"`
	WantsPublicIP      *bool                `tf:"associate_public_ip_address"`
	PublicIP           string               `tf:"public_ip"`
	PublicDNS          string               `tf:"public_dns"`
	IPv6Count          *int32               `tf:"ipv6_address_count"`
	IPv6               []string             `tf:"ipv6_addresses"`
	PrimaryIPv6        bool                 `tf:"enable_primary_ipv6"`
	Groups             []string             `tf:"security_groups"`
	GroupIDs           []string             `tf:"vpc_security_group_ids"`
	SourceDestCheck    bool                 `tf:"source_dest_check"`
	PrimaryInterfaceID string               `tf:"primary_network_interface_id"`
	PrimaryInterface   *primaryInterface    `tf:"primary_network_interface"`
	Interfaces         []networkInterface   `tf:"network_interface"`
	Secondary          []secondaryInterface `tf:"secondary_network_interface"`

	Root      *volume           `tf:"root_block_device"`
	EBS       []ebsVolume       `tf:"ebs_block_device"`
	Ephemeral []ephemeralDevice `tf:"ephemeral_block_device"`
}

// region falls back on the ARN, as state from before version 6 has no region.
func (m *model) region() string {
	parsed, _ := arn.Parse(m.ARN)
	return cmp.Or(m.Region, parsed.Region)
}

func (m *model) account() string {
	parsed, _ := arn.Parse(m.ARN)
	return parsed.AccountID
}

// volumes returns the root volume and the others.
func (m *model) volumes() []volume {
	all := lists.Map(m.EBS, ebsVolume.common)
	if m.Root != nil {
		all = append([]volume{*m.Root}, all...)
	}
	return all
}

type launchTemplate struct {
	ID      string `tf:"id"`
	Name    string `tf:"name"`
	Version string `tf:"version"`
}

type reservation struct {
	Preference string             `tf:"capacity_reservation_preference"`
	Target     *reservationTarget `tf:"capacity_reservation_target"`
}

type reservationTarget struct {
	ID    string `tf:"capacity_reservation_id"`
	Group string `tf:"capacity_reservation_resource_group_arn"`
}

type market struct {
	Type string       `tf:"market_type"`
	Spot *spotOptions `tf:"spot_options"`
}

type spotOptions struct {
	Interruption string `tf:"instance_interruption_behavior"`
	MaxPrice     string `tf:"max_price"`
	Type         string `tf:"spot_instance_type"`
	ValidUntil   string `tf:"valid_until"`
}

type cpuOptions struct {
	SEVSNP  string `tf:"amd_sev_snp"`
	Cores   int32  `tf:"core_count"`
	Nested  string `tf:"nested_virtualization"`
	Threads int32  `tf:"threads_per_core"`
}

type creditOptions struct {
	CPUCredits string `tf:"cpu_credits"`
}

type enclaveOptions struct {
	Enabled *bool `tf:"enabled"`
}

type maintenanceOptions struct {
	AutoRecovery string `tf:"auto_recovery"`
}

type metadataOptions struct {
	Endpoint string `tf:"http_endpoint"`
	IPv6     string `tf:"http_protocol_ipv6"`
	HopLimit int32  `tf:"http_put_response_hop_limit"`
	Tokens   string `tf:"http_tokens"`
	Tags     string `tf:"instance_metadata_tags"`
}

type dnsOptions struct {
	A            *bool  `tf:"enable_resource_name_dns_a_record"`
	AAAA         *bool  `tf:"enable_resource_name_dns_aaaa_record"`
	HostnameType string `tf:"hostname_type"`
}

type primaryInterface struct {
	ID                  string `tf:"network_interface_id"`
	DeleteOnTermination bool   `tf:"delete_on_termination"`
}

type networkInterface struct {
	ID                  string `tf:"network_interface_id"`
	DeviceIndex         int32  `tf:"device_index"`
	CardIndex           int32  `tf:"network_card_index"`
	DeleteOnTermination bool   `tf:"delete_on_termination"`
}

type secondaryInterface struct {
	ID                  string   `tf:"secondary_interface_id"`
	Subnet              string   `tf:"secondary_subnet_id"`
	Network             string   `tf:"secondary_network_id"`
	Type                string   `tf:"interface_type"`
	DeviceIndex         int32    `tf:"device_index"`
	CardIndex           int32    `tf:"network_card_index"`
	DeleteOnTermination bool     `tf:"delete_on_termination"`
	AddressCount        int32    `tf:"private_ip_address_count"`
	Addresses           []string `tf:"private_ip_addresses"`
	MAC                 string   `tf:"mac_address"`
	SourceDestCheck     bool     `tf:"source_dest_check"`
	Status              string   `tf:"status"`
}

type volume struct {
	ID                  string `tf:"volume_id"`
	Device              string `tf:"device_name"`
	Size                int32  `tf:"volume_size"`
	Type                string `tf:"volume_type"`
	IOPS                int32  `tf:"iops"`
	Throughput          int32  `tf:"throughput"`
	Encrypted           *bool  `tf:"encrypted"`
	Key                 string `tf:"kms_key_id"`
	DeleteOnTermination bool   `tf:"delete_on_termination"`
	Tags                tags   `tf:"tags"`
	TagsAll             tags   `tf:"tags_all"`
}

type ebsVolume struct {
	volume
	Snapshot string `tf:"snapshot_id"`
}

type ephemeralDevice struct {
	Device      string `tf:"device_name"`
	NoDevice    bool   `tf:"no_device"`
	VirtualName string `tf:"virtual_name"`
}
