// Package awssim simulates the parts of EC2, STS and KMS that an instance needs.
//
// Instances belong to the account and region that launched them. What they
// refer to (images, subnets, groups and so on) is one catalogue that all share.
package awssim

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

// The account and region of Env, and a second account.
const (
	Account   = "123456789012"
	Region    = "us-east-1"
	AccessKey = "AKIASANDBOX000000001"
	SecretKey = "sandbox-secret-of-the-first-account"

	OtherAccount   = "210987654321"
	OtherAccessKey = "AKIASANDBOX000000002"
	OtherSecretKey = "sandbox-secret-of-the-other-account"
)

// Cloud is a running simulator.
type Cloud struct {
	*sim.Server

	// EncryptByDefault is the account setting that encrypts every new volume.
	// Like the records, it may be changed only inside Do.
	EncryptByDefault bool
	// BucketsFrozen keeps the token buckets from refilling, so that a test can
	// empty them at any speed. It too may be changed only under the server's lock.
	BucketsFrozen bool

	serial     int
	keys       map[string]credential
	allowed    []string
	buckets    map[string]*bucket
	instances  map[string]*Instance
	volumes    map[string]*Volume
	interfaces map[string]*Interface
	launches   map[string]launchRecord
	addresses  map[string]bool
	templates  []*template
}

// Start starts a simulator that has the catalogue and no instance.
func Start() *Cloud {
	c := &Cloud{
		keys: map[string]credential{
			AccessKey:      {account: Account, secret: SecretKey},
			OtherAccessKey: {account: OtherAccount, secret: OtherSecretKey},
		},
		instances:  map[string]*Instance{},
		volumes:    map[string]*Volume{},
		interfaces: map[string]*Interface{},
		launches:   map[string]launchRecord{},
		addresses:  map[string]bool{},
		templates:  seedTemplates(),
	}
	c.Server = sim.Start(protocol{c})
	return c
}

// Env returns the variables that point an AWS client at the simulator, and away
// from the user's own files and the metadata service.
func (c *Cloud) Env() map[string]string {
	return map[string]string{
		"AWS_ENDPOINT_URL":            c.URL,
		"AWS_ENDPOINT_URL_EC2":        c.URL,
		"AWS_ENDPOINT_URL_STS":        c.URL,
		"AWS_ENDPOINT_URL_KMS":        c.URL,
		"AWS_REGION":                  Region,
		"AWS_ACCESS_KEY_ID":           AccessKey,
		"AWS_SECRET_ACCESS_KEY":       SecretKey,
		"AWS_SESSION_TOKEN":           "",
		"AWS_PROFILE":                 "",
		"AWS_CONFIG_FILE":             os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
		"AWS_EC2_METADATA_DISABLED":   "true",
	}
}

// request is a call whose signature has been checked.
type request struct {
	params
	account, region string
	// subject is the instance that the call concerns.
	subject string
}

// A handler returns a struct whose fields are the elements of the answer.
type handler func(*Cloud, *request) (any, *refusal)

// acknowledged is the answer of a write that reports nothing else.
var acknowledged = struct {
	Return bool `xml:"return"`
}{true}

var ec2Handlers = map[string]handler{
	"AssignIpv6Addresses":                         (*Cloud).assignIPv6,
	"AssignPrivateIpAddresses":                    (*Cloud).assignPrivateIPs,
	"AssociateIamInstanceProfile":                 (*Cloud).associateProfile,
	"CancelSpotInstanceRequests":                  (*Cloud).cancelSpotRequests,
	"CreateTags":                                  (*Cloud).createTags,
	"DeleteTags":                                  (*Cloud).deleteTags,
	"DescribeAvailabilityZones":                   (*Cloud).describeAvailabilityZones,
	"DescribeCapacityReservations":                (*Cloud).describeCapacityReservations,
	"DescribeHosts":                               (*Cloud).describeHosts,
	"DescribeIamInstanceProfileAssociations":      (*Cloud).describeProfileAssociations,
	"DescribeImages":                              (*Cloud).describeImages,
	"DescribeInstanceAttribute":                   (*Cloud).describeAttribute,
	"DescribeInstanceCreditSpecifications":        (*Cloud).describeCredits,
	"DescribeInstanceTypes":                       (*Cloud).describeTypes,
	"DescribeInstances":                           (*Cloud).describeInstances,
	"DescribeKeyPairs":                            (*Cloud).describeKeyPairs,
	"DescribeLaunchTemplateVersions":              (*Cloud).describeTemplateVersions,
	"DescribeLaunchTemplates":                     (*Cloud).describeTemplates,
	"DescribeNetworkInterfaces":                   (*Cloud).describeNetworkInterfaces,
	"DescribePlacementGroups":                     (*Cloud).describePlacementGroups,
	"DescribeSecurityGroups":                      (*Cloud).describeGroups,
	"DescribeSnapshots":                           (*Cloud).describeSnapshots,
	"DescribeSpotInstanceRequests":                (*Cloud).describeSpotRequests,
	"DescribeSubnets":                             (*Cloud).describeSubnets,
	"DescribeTags":                                (*Cloud).describeTags,
	"DescribeVolumes":                             (*Cloud).describeVolumes,
	"DescribeVolumesModifications":                (*Cloud).describeModifications,
	"DescribeVpcs":                                (*Cloud).describeVPCs,
	"DisassociateIamInstanceProfile":              (*Cloud).disassociateProfile,
	"GetEbsEncryptionByDefault":                   (*Cloud).getEncryptionByDefault,
	"GetPasswordData":                             (*Cloud).getPasswordData,
	"ModifyInstanceAttribute":                     modifier((*Cloud).modifyAttribute),
	"ModifyInstanceCapacityReservationAttributes": modifier((*Cloud).modifyReservation),
	"ModifyInstanceCpuOptions":                    modifier((*Cloud).modifyCPU),
	"ModifyInstanceCreditSpecification":           (*Cloud).modifyCredits,
	"ModifyInstanceMaintenanceOptions":            modifier((*Cloud).modifyMaintenance),
	"ModifyInstanceMetadataOptions":               modifier((*Cloud).modifyMetadata),
	"ModifyInstancePlacement":                     modifier((*Cloud).modifyPlacement),
	"ModifyNetworkInterfaceAttribute":             (*Cloud).modifyInterface,
	"ModifyPrivateDnsNameOptions":                 modifier((*Cloud).modifyDNS),
	"ModifyVolume":                                (*Cloud).modifyVolume,
	"MonitorInstances":                            modifier((*Cloud).monitor),
	"ReplaceIamInstanceProfileAssociation":        (*Cloud).replaceProfile,
	"RunInstances":                                (*Cloud).runInstances,
	"StartInstances":                              modifier((*Cloud).start),
	"StopInstances":                               modifier((*Cloud).stop),
	"TerminateInstances":                          modifier((*Cloud).terminate),
	"UnassignIpv6Addresses":                       (*Cloud).unassignIPv6,
	"UnassignPrivateIpAddresses":                  (*Cloud).unassignPrivateIPs,
	"UnmonitorInstances":                          modifier((*Cloud).unmonitor),
}

// protocol is the query protocol, which EC2 and STS share but for its envelopes.
type protocol struct{ cloud *Cloud }

func (p protocol) Route(raw *sim.Request) sim.Operation {
	if raw.Header.Get("X-Amz-Target") == "TrentService."+describeKey {
		return sim.Operation{Name: describeKey, Serve: p.cloud.describeKey}
	}
	query := parseParams(string(raw.Payload))
	action := query.get("Action")
	_, isEC2 := ec2Handlers[action]
	return sim.Operation{
		Name:  action,
		Write: isEC2 && !strings.HasPrefix(action, "Describe") && !strings.HasPrefix(action, "Get"),
		Serve: func(raw *sim.Request) sim.Response {
			call := &request{params: query, subject: p.cloud.subjectOf(query)}
			result, refused := p.cloud.serve(raw, call)
			raw.Subject = call.subject
			if refused != nil {
				return refused.response(action, raw.ID)
			}
			return answer(action, raw.ID, result)
		},
	}
}

func (c *Cloud) serve(raw *sim.Request, call *request) (any, *refusal) {
	action := call.get("Action")
	if refused := c.authenticate(raw, call); refused != nil {
		return nil, refused
	}
	if serve, ok := stsHandlers[action]; ok {
		return serve(c, call)
	}
	serve, ok := ec2Handlers[action]
	if !ok {
		return nil, refuse("InvalidAction", "The action %s is not valid for this web service.", action)
	}
	if refused := first(c.throttle(call), c.authorize(call)); refused != nil {
		return nil, refused
	}
	return serve(c, call)
}

func (p protocol) Refuse(raw *sim.Request, operation sim.Operation, kind sim.FaultKind) sim.Response {
	if operation.Name == describeKey {
		return kmsFaults[kind].kmsResponse(raw.ID)
	}
	query := parseParams(string(raw.Payload))
	raw.Subject = p.cloud.subjectOf(query)
	refused := &refusal{http.StatusInternalServerError, "InternalError", "An internal error has occurred."}
	_, isSTS := stsHandlers[operation.Name]
	switch {
	case kind == sim.Throttled && isSTS:
		refused = refuse("Throttling", "Rate exceeded")
	case kind == sim.Throttled:
		refused = limitExceeded
	case kind == sim.Denied && isSTS:
		refused = accessDenied(operation.Name)
	case kind == sim.Denied:
		refused = unauthorized("ec2:" + operation.Name)
	case kind == sim.Unsupported:
		refused = refuse("UnsupportedOperation", "The functionality you requested is not available in this region.")
	case kind == sim.NotFound && query.has("Filter"):
		// A filter does not fail on what it cannot see. It leaves it out.
		return answer(operation.Name, raw.ID, struct{}{})
	case kind == sim.NotFound && !isSTS:
		refused = unseen(query)
	}
	return refused.response(operation.Name, raw.ID)
}

// idParams are the parameters by which a call names its object.
var idParams = []string{
	"InstanceId", "InstanceId.1", "InstanceCreditSpecification.1.InstanceId", "NetworkInterfaceId", "VolumeId",
	"VolumeId.1", "ResourceId.1", "AssociationId", "SpotInstanceRequestId.1",
}

// subjectOf returns the instance that owns the object that a call names.
func (c *Cloud) subjectOf(query params) string {
	id := query.get(idParams...)
	switch {
	case c.volumes[id] != nil:
		return c.volumes[id].InstanceID
	case c.interfaces[id] != nil:
		return c.interfaces[id].instanceID
	case strings.HasPrefix(id, "iip-assoc-"), strings.HasPrefix(id, "sir-"):
		return "i-" + id[strings.LastIndex(id, "-")+1:]
	}
	return id
}

// unseen is the answer of a server that has not yet heard of the call's object.
func unseen(query params) *refusal {
	return notFound(query.get(append(idParams, "ImageId", "ImageId.1", "LaunchTemplateId", "LaunchTemplateId.1", "VpcId.1")...))
}

func (c *Cloud) newID(prefix string) string {
	c.serial++
	return fmt.Sprintf("%s-0%016x", prefix, c.serial)
}

func answer(action, requestID string, result any) sim.Response {
	_, isSTS := stsHandlers[action]
	root := action + "Response"
	if isSTS {
		root = action + "Result"
	}
	var body strings.Builder
	if err := xml.NewEncoder(&body).EncodeElement(result, xml.StartElement{Name: xml.Name{Local: root}}); err != nil {
		panic(err) // Only a handler's own type can be at fault.
	}
	text := strings.Replace(body.String(), ">", "><requestId>"+requestID+"</requestId>", 1)
	if isSTS {
		text = fmt.Sprintf("<%sResponse>%s</%[1]sResponse>", action, body.String())
	}
	return xmlResponse(http.StatusOK, requestID, text)
}

func xmlResponse(status int, requestID, body string) sim.Response {
	return sim.Response{
		Status: status,
		Header: http.Header{"Content-Type": {"text/xml;charset=UTF-8"}, "X-Amzn-Requestid": {requestID}},
		Body:   []byte(xml.Header + body),
	}
}
