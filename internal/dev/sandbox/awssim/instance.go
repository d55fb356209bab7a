package awssim

import (
	"encoding/base64"
	"strings"
)

// owner is where a record lives.
type owner struct{ account, region string }

func (o owner) visibleTo(r *request) bool { return o == owner{r.account, r.region} }

// Instance is an instance's record, and most of its description on the wire.
type Instance struct {
	owner
	ID           string      `xml:"instanceId"`
	Image        string      `xml:"imageId"`
	Type         string      `xml:"instanceType"`
	State        string      `xml:"instanceState>name"`
	StateReason  string      `xml:"stateReason>message,omitempty"`
	ClientToken  string      `xml:"clientToken"`
	KeyName      string      `xml:"keyName,omitempty"`
	Monitoring   string      `xml:"monitoring>state"`
	EBSOptimized bool        `xml:"ebsOptimized"`
	Hibernation  bool        `xml:"hibernationOptions>configured"`
	Enclave      bool        `xml:"enclaveOptions>enabled"`
	AutoRecovery string      `xml:"maintenanceOptions>autoRecovery"`
	Lifecycle    string      `xml:"instanceLifecycle,omitempty"`
	Placement    Placement   `xml:"placement"`
	CPU          CPU         `xml:"cpuOptions"`
	Metadata     Metadata    `xml:"metadataOptions"`
	DNS          DNS         `xml:"privateDnsNameOptions"`
	Reservation  Reservation `xml:"capacityReservationSpecification"`
	Profile      *Profile    `xml:"iamInstanceProfile"`
	Tags         Tags        `xml:"tagSet"`

	RootDevice string                `xml:"rootDeviceName"`
	Volumes    []*Volume             `xml:"-"`
	Interfaces []*Interface          `xml:"-"`
	Secondary  []*SecondaryInterface `xml:"secondaryInterfaceSet>item"`

	Spot                  *SpotRequest `xml:"-"`
	Credits               string       `xml:"-"`
	UserData              string       `xml:"-"`
	ShutdownBehavior      string       `xml:"-"`
	StopProtection        bool         `xml:"-"`
	TerminationProtection bool         `xml:"-"`
	// Ephemeral maps a device to its instance store volume, or to "" if the
	// launch suppressed it. No call reports it.
	Ephemeral map[string]string `xml:"-"`

	hasPassword bool
}

// Placement is where an instance runs.
type Placement struct {
	Zone      string `xml:"availabilityZone"`
	Tenancy   string `xml:"tenancy"`
	Group     string `xml:"groupName"`
	GroupID   string `xml:"groupId,omitempty"`
	Partition int    `xml:"partitionNumber,omitempty"`
	Host      string `xml:"hostId,omitempty"`
	HostGroup string `xml:"hostResourceGroupArn,omitempty"`
}

// CPU is an instance's processor options.
type CPU struct {
	Cores   int    `xml:"coreCount"`
	Threads int    `xml:"threadsPerCore"`
	SEVSNP  string `xml:"amdSevSnp,omitempty"`
	Nested  string `xml:"nestedVirtualization,omitempty"`
}

// Metadata is the options of an instance's metadata service.
type Metadata struct {
	State    string `xml:"state"`
	Endpoint string `xml:"httpEndpoint"`
	IPv6     string `xml:"httpProtocolIpv6"`
	Tokens   string `xml:"httpTokens"`
	HopLimit int    `xml:"httpPutResponseHopLimit"`
	Tags     string `xml:"instanceMetadataTags"`
}

// DNS is an instance's host name options.
type DNS struct {
	HostnameType string `xml:"hostnameType"`
	A            bool   `xml:"enableResourceNameDnsARecord"`
	AAAA         bool   `xml:"enableResourceNameDnsAAAARecord"`
}

// Reservation is an instance's use of capacity reservations.
type Reservation struct {
	Preference string             `xml:"capacityReservationPreference,omitempty"`
	Target     *ReservationTarget `xml:"capacityReservationTarget"`
}

// ReservationTarget is one capacity reservation, or a group of them.
type ReservationTarget struct {
	ID    string `xml:"capacityReservationId,omitempty"`
	Group string `xml:"capacityReservationResourceGroupArn,omitempty"`
}

// Primary returns the network interface at device index 0.
func (i *Instance) Primary() *Interface {
	primary, _ := find(i.Interfaces, func(n *Interface) bool { return n.DeviceIndex == 0 && n.CardIndex == 0 })
	return primary
}

// Volume returns the volume at a device, or nil.
func (i *Instance) Volume(device string) *Volume {
	volume, _ := find(i.Volumes, func(v *Volume) bool { return v.Device == device })
	return volume
}

// Root returns the root volume.
func (i *Instance) Root() *Volume { return i.Volume(i.RootDevice) }

type instanceView struct {
	*Instance
	RootType        string          `xml:"rootDeviceType"`
	Devices         []deviceView    `xml:"blockDeviceMapping>item"`
	InterfaceViews  []interfaceView `xml:"networkInterfaceSet>item"`
	SpotRequest     string          `xml:"spotInstanceRequestId,omitempty"`
	Subnet          string          `xml:"subnetId,omitempty"`
	VPC             string          `xml:"vpcId,omitempty"`
	PrivateIP       string          `xml:"privateIpAddress,omitempty"`
	PrivateDNS      string          `xml:"privateDnsName"`
	PublicIP        string          `xml:"ipAddress,omitempty"`
	PublicDNS       string          `xml:"dnsName"`
	Groups          []Group         `xml:"groupSet>item"`
	SourceDestCheck *bool           `xml:"sourceDestCheck"`
}

type deviceView struct {
	Name                string `xml:"deviceName"`
	Volume              string `xml:"ebs>volumeId"`
	Status              string `xml:"ebs>status"`
	DeleteOnTermination bool   `xml:"ebs>deleteOnTermination"`
}

func (i *Instance) view() instanceView {
	view := instanceView{Instance: i, RootType: "ebs"}
	// The API promises no order, so the root and the primary come last.
	for _, volume := range i.Volumes {
		view.Devices = append([]deviceView{{volume.Device, volume.ID, "attached", volume.DeleteOnTermination}}, view.Devices...)
	}
	for _, attached := range i.Interfaces {
		view.InterfaceViews = append([]interfaceView{attached.view()}, view.InterfaceViews...)
	}
	if i.Spot != nil {
		view.SpotRequest = i.Spot.ID
	}
	if primary := i.Primary(); primary != nil {
		view.Subnet, view.VPC, view.Groups, view.SourceDestCheck = primary.Subnet, primary.VPC, primary.Groups, &primary.SourceDestCheck
		view.PrivateIP, view.PrivateDNS = primary.PrivateIP, hostname("ip", primary.PrivateIP, "ec2.internal")
		if i.DNS.HostnameType == "resource-name" {
			view.PrivateDNS = i.ID + ".ec2.internal"
		}
		if view.PublicIP = primary.PublicIP(); view.PublicIP != "" {
			view.PublicDNS = hostname("ec2", view.PublicIP, "compute-1.amazonaws.com")
		}
	}
	return view
}

func hostname(prefix, address, domain string) string {
	return prefix + "-" + strings.ReplaceAll(address, ".", "-") + "." + domain
}

type reservationView struct {
	Owner    string       `xml:"ownerId"`
	Instance instanceView `xml:"instancesSet>item"`
}

func (c *Cloud) instance(r *request, id string) (*Instance, *refusal) {
	if instance := c.instances[id]; instance != nil && instance.visibleTo(r) {
		return instance, nil
	}
	return nil, notFound(id)
}

// visible returns the caller's records. If the call names some by id or in its
// first filter, it looks at only those, so that a large account stays fast.
func visible[T interface{ visibleTo(*request) bool }](r *request, records map[string]T, idParam, idFilter string) []T {
	ids := r.list(idParam)
	if r.get("Filter.1.Name") == idFilter {
		ids = r.list("Filter.1.Value")
	}
	named := records
	if len(ids) > 0 {
		named = map[string]T{}
		for _, id := range ids {
			if record, ok := records[id]; ok {
				named[id] = record
			}
		}
	}
	var seen []T
	for _, record := range named {
		if record.visibleTo(r) {
			seen = append(seen, record)
		}
	}
	return seen
}

func instanceID(i *Instance) string { return i.ID }

func (c *Cloud) describeInstances(r *request) (any, *refusal) {
	page, next, refused := describe(r.params, visible(r, c.instances, "InstanceId", "instance-id"), "InstanceId", instanceID, fields[*Instance]{
		"instance-id":         instanceID,
		"client-token":        func(i *Instance) string { return i.ClientToken },
		"instance-state-name": func(i *Instance) string { return i.State },
	})
	answer := struct {
		Reservations []reservationView `xml:"reservationSet>item"`
		Next         string            `xml:"nextToken,omitempty"`
	}{Next: next}
	for _, instance := range page {
		answer.Reservations = append(answer.Reservations, reservationView{instance.account, instance.view()})
	}
	return answer, refused
}

func (c *Cloud) describeAttribute(r *request) (any, *refusal) {
	instance, refused := c.instance(r, r.get("InstanceId"))
	if refused != nil {
		return nil, refused
	}
	type value struct {
		Value any `xml:"value"`
	}
	answer := struct {
		ID          string `xml:"instanceId"`
		Shutdown    *value `xml:"instanceInitiatedShutdownBehavior"`
		Stop        *value `xml:"disableApiStop"`
		Termination *value `xml:"disableApiTermination"`
		UserData    *value `xml:"userData"`
	}{ID: instance.ID}
	switch attribute := r.get("Attribute"); attribute {
	case "instanceInitiatedShutdownBehavior":
		answer.Shutdown = &value{instance.ShutdownBehavior}
	case "disableApiStop":
		answer.Stop = &value{instance.StopProtection}
	case "disableApiTermination":
		answer.Termination = &value{instance.TerminationProtection}
	case "userData":
		answer.UserData = &value{}
		if instance.UserData != "" {
			answer.UserData.Value = base64.StdEncoding.EncodeToString([]byte(instance.UserData))
		}
	default:
		return nil, refuse("InvalidParameterValue", "Value (%s) for parameter attribute is invalid. Unknown attribute.", attribute)
	}
	return answer, nil
}

func (c *Cloud) describeCredits(r *request) (any, *refusal) {
	type credits struct {
		ID      string `xml:"instanceId"`
		Credits string `xml:"cpuCredits"`
	}
	page, next, refused := describe(r.params, visible(r, c.instances, "InstanceId", "instance-id"), "InstanceId", instanceID,
		fields[*Instance]{"instance-id": instanceID})
	answer := struct {
		Items []credits `xml:"instanceCreditSpecificationSet>item"`
		Next  string    `xml:"nextToken,omitempty"`
	}{Next: next}
	for _, instance := range page {
		if instance.Credits == "" {
			return nil, refuse("InvalidInstanceID.NotFound", "The instance %s is not a burstable performance instance", instance.ID)
		}
		answer.Items = append(answer.Items, credits{instance.ID, instance.Credits})
	}
	return answer, refused
}

// PasswordData is what a Windows instance reports once it has booted.
const PasswordData = "ZW5jcnlwdGVkIHBhc3N3b3Jk"

func (c *Cloud) getPasswordData(r *request) (any, *refusal) {
	instance, refused := c.instance(r, r.get("InstanceId"))
	var answer struct {
		Data string `xml:"passwordData"`
	}
	if refused == nil && instance.hasPassword {
		answer.Data = "\r\n" + PasswordData + "\r\n"
	}
	return answer, refused
}
