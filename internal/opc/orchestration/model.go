package orchestration

import (
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/opc"
)

// model is an opc_compute_orchestrated_instance. Its names are spelled as the
// user wrote them, short or qualified.
type model struct {
	ID           string          `tf:"id"`
	Name         string          `tf:"name"`
	Description  string          `tf:"description"`
	DesiredState string          `tf:"desired_state"`
	Tags         []string        `tf:"tags"`
	Version      int64           `tf:"version"`
	Instances    []instanceBlock `tf:"instance"`
}

type instanceBlock struct {
	Name               string         `tf:"name"`
	Shape              string         `tf:"shape"`
	Persistent         bool           `tf:"persistent"`
	InstanceAttributes string         `tf:"instance_attributes"`
	BootOrder          []int64        `tf:"boot_order"`
	Hostname           string         `tf:"hostname"`
	ImageList          string         `tf:"image_list"`
	Label              string         `tf:"label"`
	ReverseDNS         bool           `tf:"reverse_dns"`
	SSHKeys            []string       `tf:"ssh_keys"`
	Tags               []string       `tf:"tags"`
	NICs               []nicBlock     `tf:"networking_info"`
	Storage            []storageBlock `tf:"storage"`

	ID                    string   `tf:"id"`
	Attributes            string   `tf:"attributes"`
	AvailabilityDomain    string   `tf:"availability_domain"`
	Domain                string   `tf:"domain"`
	Entry                 int64    `tf:"entry"`
	Fingerprint           string   `tf:"fingerprint"`
	FQDN                  string   `tf:"fqdn"`
	ImageFormat           string   `tf:"image_format"`
	IPAddress             string   `tf:"ip_address"`
	PlacementRequirements []string `tf:"placement_requirements"`
	Platform              string   `tf:"platform"`
	Priority              string   `tf:"priority"`
	QuotaReservation      string   `tf:"quota_reservation"`
	Relationships         []string `tf:"relationships"`
	Resolvers             []string `tf:"resolvers"`
	Site                  string   `tf:"site"`
	StartTime             string   `tf:"start_time"`
	State                 string   `tf:"state"`
	VCable                string   `tf:"vcable"`
	Virtio                bool     `tf:"virtio"`
	VNCAddress            string   `tf:"vnc_address"`
}

type nicBlock struct {
	Index            int64    `tf:"index"`
	SharedNetwork    bool     `tf:"shared_network"`
	SecLists         []string `tf:"sec_lists"`
	NAT              []string `tf:"nat"`
	DNS              []string `tf:"dns"`
	NameServers      []string `tf:"name_servers"`
	SearchDomains    []string `tf:"search_domains"`
	IPNetwork        string   `tf:"ip_network"`
	IPAddress        string   `tf:"ip_address"`
	MACAddress       string   `tf:"mac_address"`
	IsDefaultGateway bool     `tf:"is_default_gateway"`
	VNIC             string   `tf:"vnic"`
	VNICSets         []string `tf:"vnic_sets"`
}

type storageBlock struct {
	Index  int64  `tf:"index"`
	Volume string `tf:"volume"`
	Name   string `tf:"name"`
}

func (m *model) instance(own opc.Container, name opc.QualifiedName) (instanceBlock, bool) {
	return lists.Find(m.Instances, func(instance instanceBlock) bool { return own.Qualify(instance.Name) == name })
}
