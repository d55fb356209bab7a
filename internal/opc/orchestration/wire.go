package orchestration

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/opc"
)

// The values of desired_state.
const (
	active   = "active"
	inactive = "inactive"
	suspend  = "suspend"
)

const (
	instanceType  = "Instance"
	terminalError = "terminal_error"
	// nicName makes an interface's key from its index.
	nicName = "eth%d"
	// defaultNIC is the interface that the service adds to a template with none.
	defaultNIC = "eth0"
)

// orchestration is the API's document, as it is both read and written.
type orchestration struct {
	ID           string            `json:"id,omitempty"`
	Name         opc.QualifiedName `json:"name"`
	Description  string            `json:"description"`
	DesiredState string            `json:"desired_state"`
	Tags         []string          `json:"tags"`
	Version      int64             `json:"version,omitempty"`
	Status       string            `json:"status,omitempty"`
	Objects      []object          `json:"objects"`
}

// object is one thing that an orchestration manages. Only one of type Instance
// has a Template and can have an Instance.
type object struct {
	Name          opc.QualifiedName `json:"name,omitempty"`
	Label         string            `json:"label"`
	Type          string            `json:"type"`
	Orchestration opc.QualifiedName `json:"orchestration"`
	Persistent    bool              `json:"persistent"`
	Template      template          `json:"template"`
	Health        health            `json:"health,omitzero"`

	// asRead lets an update send back the fields that this package does not know.
	asRead map[string]json.RawMessage
}

// plainObject is an object without the JSON methods.
type plainObject object

func (o *object) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, &o.asRead); err != nil {
		return err
	}
	// Other types give the same keys other shapes, which is no fault.
	if err := json.Unmarshal(data, (*plainObject)(o)); o.Type == instanceType {
		return err
	}
	o.Template, o.Health.Instance = template{}, nil
	return nil
}

func (o *object) setPersistent(persistent bool) {
	o.Persistent, o.asRead["persistent"] = persistent, json.RawMessage(strconv.FormatBool(persistent))
}

// MarshalJSON sends an object back as it was read.
func (o object) MarshalJSON() ([]byte, error) {
	if o.asRead == nil {
		return json.Marshal(plainObject(o))
	}
	fields := maps.Clone(o.asRead)
	delete(fields, "health")
	return json.Marshal(fields)
}

type health struct {
	Status   string        `json:"status"`
	Cause    string        `json:"cause"`
	Detail   string        `json:"detail"`
	Error    string        `json:"error"`
	Instance *liveInstance `json:"object"`
}

// template is what an object launches. The API gives it back as it was sent.
type template struct {
	Name       opc.QualifiedName   `json:"name"`
	Shape      string              `json:"shape"`
	ImageList  opc.QualifiedName   `json:"imagelist,omitempty"`
	Label      string              `json:"label,omitempty"`
	Hostname   string              `json:"hostname,omitempty"`
	ReverseDNS *bool               `json:"reverse_dns,omitempty"`
	BootOrder  []int64             `json:"boot_order,omitempty"`
	Tags       []string            `json:"tags,omitempty"`
	SSHKeys    []opc.QualifiedName `json:"sshkeys,omitempty"`
	Attributes attributes          `json:"attributes,omitempty"`
	Storage    []attachment        `json:"storage_attachments,omitempty"`
	Networking map[string]nic      `json:"networking,omitempty"`
}

type attachment struct {
	Index  int64             `json:"index"`
	Name   string            `json:"name,omitempty"`
	Volume opc.QualifiedName `json:"volume"`
	// ListedVolume is where a list of instances puts the volume.
	ListedVolume opc.QualifiedName `json:"storage_volume_name,omitempty"`
}

type nic struct {
	Model            string              `json:"model,omitempty"`
	SecLists         []opc.QualifiedName `json:"seclists,omitempty"`
	NAT              natEntries          `json:"nat,omitempty"`
	DNS              []string            `json:"dns,omitempty"`
	NameServers      []string            `json:"name_servers,omitempty"`
	SearchDomains    []string            `json:"search_domains,omitempty"`
	IPNetwork        opc.QualifiedName   `json:"ipnetwork,omitempty"`
	IP               string              `json:"ip,omitempty"`
	Address          string              `json:"address,omitempty"`
	VNIC             opc.QualifiedName   `json:"vnic,omitempty"`
	VNICSets         []opc.QualifiedName `json:"vnicsets,omitempty"`
	IsDefaultGateway bool                `json:"is_default_gateway,omitempty"`
}

// natEntries arrives as a list or as a lone string, where "" and "null" mean none.
type natEntries []string

func (n *natEntries) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	err := json.Unmarshal(data, (*[]string)(n))
	*n = slices.DeleteFunc(*n, func(entry string) bool { return entry == "" || entry == "null" })
	return err
}

// liveInstance is a machine that exists. Its name is its template's and an id.
type liveInstance struct {
	Name                  opc.QualifiedName `json:"name"`
	State                 string            `json:"state"`
	IP                    string            `json:"ip"`
	Hostname              string            `json:"hostname"`
	Domain                string            `json:"domain"`
	Label                 string            `json:"label"`
	Entry                 int64             `json:"entry"`
	Networking            map[string]nic    `json:"networking"`
	Storage               []attachment      `json:"storage_attachments"`
	Attributes            attributes        `json:"attributes"`
	AvailabilityDomain    string            `json:"availability_domain"`
	Fingerprint           string            `json:"fingerprint"`
	ImageFormat           string            `json:"image_format"`
	PlacementRequirements []string          `json:"placement_requirements"`
	Platform              string            `json:"platform"`
	Priority              string            `json:"priority"`
	QuotaReservation      string            `json:"quota_reservation"`
	Relationships         []any             `json:"relationships"`
	Resolvers             []string          `json:"resolvers"`
	Site                  string            `json:"site"`
	StartTime             string            `json:"start_time"`
	VCable                opc.QualifiedName `json:"vcable_id"`
	Virtio                bool              `json:"virtio"`
	VNC                   string            `json:"vnc"`
}

// listing is the answer for a container.
type listing[T any] struct {
	Result []T `json:"result"`
}
