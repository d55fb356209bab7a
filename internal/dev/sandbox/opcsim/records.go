package opcsim

import (
	"encoding/json"
	"slices"
)

// Orchestration is a record, in the form that the API gives it.
type Orchestration struct {
	ID           string    `json:"id"`
	Name         string    `json:"name"`
	Account      string    `json:"account"`
	Description  string    `json:"description"`
	DesiredState string    `json:"desired_state"`
	Status       string    `json:"status"`
	Tags         []string  `json:"tags"`
	Version      int       `json:"version"`
	Objects      []*Object `json:"objects"`
}

// Object is one thing that an orchestration manages.
type Object struct {
	Name          string `json:"name"`
	Label         string `json:"label"`
	Description   string `json:"description"`
	Type          string `json:"type"`
	Orchestration string `json:"orchestration"`
	Persistent    bool   `json:"persistent"`
	Version       int    `json:"version"`
	// RawTemplate is kept as it was sent.
	RawTemplate json.RawMessage `json:"template"`
	Health      Health          `json:"health"`
}

// Health is how an object fares.
type Health struct {
	Status   string    `json:"status"`
	Cause    string    `json:"cause,omitempty"`
	Detail   string    `json:"detail,omitempty"`
	Error    string    `json:"error,omitempty"`
	Instance *Instance `json:"object,omitempty"`
}

// Template is what an object of type Instance launches.
type Template struct {
	Name       string                     `json:"name"`
	Shape      string                     `json:"shape"`
	ImageList  string                     `json:"imagelist"`
	Label      string                     `json:"label"`
	Hostname   string                     `json:"hostname"`
	ReverseDNS *bool                      `json:"reverse_dns,omitempty"`
	BootOrder  []int                      `json:"boot_order"`
	Tags       []string                   `json:"tags"`
	SSHKeys    []string                   `json:"sshkeys"`
	Attributes map[string]json.RawMessage `json:"attributes"`
	Storage    []Attachment               `json:"storage_attachments"`
	Networking map[string]Interface       `json:"networking"`
}

// Attachment is a volume on an instance.
type Attachment struct {
	Index int    `json:"index"`
	Name  string `json:"name,omitempty"`
	// The instance API gives the volume as StorageVolumeName.
	Volume            string `json:"volume,omitempty"`
	StorageVolumeName string `json:"storage_volume_name,omitempty"`
}

// Interface is a network interface.
type Interface struct {
	Model            string    `json:"model"`
	SecLists         []string  `json:"seclists,omitempty"`
	NAT              OneOrMany `json:"nat"`
	DNS              []string  `json:"dns"`
	NameServers      []string  `json:"name_servers,omitempty"`
	SearchDomains    []string  `json:"search_domains,omitempty"`
	IPNetwork        string    `json:"ipnetwork,omitempty"`
	IP               string    `json:"ip,omitempty"`
	Address          string    `json:"address,omitempty"`
	VNIC             string    `json:"vnic,omitempty"`
	VNICSets         []string  `json:"vnicsets,omitempty"`
	IsDefaultGateway bool      `json:"is_default_gateway,omitempty"`
}

// OneOrMany is a list that the API also takes, and gives, as a lone string.
type OneOrMany []string

// UnmarshalJSON implements json.Unmarshaler.
func (o *OneOrMany) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(o))
}

// MarshalJSON implements json.Marshaler.
func (o OneOrMany) MarshalJSON() ([]byte, error) {
	if len(o) == 1 {
		return json.Marshal(o[0])
	}
	return json.Marshal([]string(o))
}

// Instance is a running machine.
type Instance struct {
	Name                  string                     `json:"name"`
	State                 string                     `json:"state"`
	IP                    string                     `json:"ip"`
	Hostname              string                     `json:"hostname"`
	Domain                string                     `json:"domain"`
	Label                 string                     `json:"label"`
	Shape                 string                     `json:"shape"`
	ImageList             *string                    `json:"imagelist"`
	Entry                 *int                       `json:"entry"`
	BootOrder             []int                      `json:"boot_order"`
	SSHKeys               []string                   `json:"sshkeys"`
	Tags                  []string                   `json:"tags"`
	ReverseDNS            bool                       `json:"reverse_dns"`
	Networking            map[string]Interface       `json:"networking"`
	Storage               []Attachment               `json:"storage_attachments"`
	Attributes            map[string]json.RawMessage `json:"attributes"`
	AvailabilityDomain    string                     `json:"availability_domain"`
	Fingerprint           string                     `json:"fingerprint"`
	ImageFormat           string                     `json:"image_format"`
	PlacementRequirements []string                   `json:"placement_requirements"`
	Platform              string                     `json:"platform"`
	Priority              string                     `json:"priority"`
	QuotaReservation      *string                    `json:"quota_reservation"`
	Relationships         []json.RawMessage          `json:"relationships"`
	Resolvers             []string                   `json:"resolvers"`
	Site                  string                     `json:"site"`
	StartTime             string                     `json:"start_time"`
	VCableID              string                     `json:"vcable_id"`
	Virtio                *bool                      `json:"virtio"`
	VNC                   string                     `json:"vnc"`
}

// Object returns the object that launches the named instance, or nil.
func (o *Orchestration) Object(instance string) *Object {
	for _, object := range o.Objects {
		if object.Type == instanceType && object.Template().Name == nameOf(instance) {
			return object
		}
	}
	return nil
}

// Template returns the template of an object of type Instance.
func (o *Object) Template() (template Template) {
	mustDecode(o.RawTemplate, &template)
	return template
}

// EditTemplate changes the template of an object of type Instance.
func (o *Object) EditTemplate(edit func(*Template)) {
	template := o.Template()
	edit(&template)
	o.RawTemplate = mustEncode(template)
	o.Version++
}

func mustEncode(value any) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

func mustDecode(data []byte, into any) {
	if err := json.Unmarshal(data, into); err != nil {
		panic(err)
	}
}
