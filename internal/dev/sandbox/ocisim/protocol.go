package ocisim

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

const (
	corePath   = "/20160918"
	enginePath = "/20180222"

	defaultPageSize = 100
	largestPageSize = 1000
)

// call is a routed request. Its ids are the path's variable parts.
type call struct {
	*sim.Request
	ids []string
}

type route struct {
	method, path, name string
	serve              func(*Cloud, call) (sim.Response, *refusal)
}

var routes = []route{
	{"POST", corePath + "/instances", "LaunchInstance", (*Cloud).launchInstance},
	{"GET", corePath + "/instances", "ListInstances", (*Cloud).listInstances},
	{"GET", corePath + "/instances/*", "GetInstance", (*Cloud).getInstance},
	{"PUT", corePath + "/instances/*", "UpdateInstance", (*Cloud).updateInstance},
	{"POST", corePath + "/instances/*", "InstanceAction", (*Cloud).instanceAction},
	{"DELETE", corePath + "/instances/*", "TerminateInstance", (*Cloud).terminateInstance},
	{"POST", corePath + "/instances/*/actions/changeCompartment", "ChangeInstanceCompartment", (*Cloud).moveInstance},
	{"GET", corePath + "/shapes", "ListShapes", (*Cloud).listShapes},
	{"GET", corePath + "/images/*", "GetImage", given("image", available)},
	{"GET", corePath + "/subnets/*", "GetSubnet", (*Cloud).getSubnet},
	{"GET", corePath + "/vlans/*", "GetVlan", given("vlan", available)},
	{"GET", corePath + "/networkSecurityGroups/*", "GetNetworkSecurityGroup", given("networksecuritygroup", available)},
	{"GET", corePath + "/volumes/*", "GetVolume", given("volume", available)},
	{"GET", corePath + "/computeCapacityReservations/*", "GetComputeCapacityReservation", given("capacityreservation", active)},
	{"GET", corePath + "/dedicatedVmHosts/*", "GetDedicatedVmHost", given("dedicatedvmhost", active)},
	{"GET", corePath + "/volumeAttachments", "ListVolumeAttachments", (*Cloud).listVolumeAttachments},
	{"GET", corePath + "/vnicAttachments", "ListVnicAttachments", (*Cloud).listVNICAttachments},
	{"GET", corePath + "/vnics/*", "GetVnic", (*Cloud).getVNIC},
	{"PUT", corePath + "/vnics/*", "UpdateVnic", (*Cloud).updateVNIC},
	{"GET", corePath + "/privateIps", "ListPrivateIps", (*Cloud).listPrivateIPs},
	{"POST", corePath + "/publicIps", "CreatePublicIp", (*Cloud).createPublicIP},
	{"POST", corePath + "/publicIps/actions/getByIpAddress", "GetPublicIpByIpAddress", (*Cloud).findPublicIP},
	{"GET", corePath + "/publicIps/*", "GetPublicIp", (*Cloud).getPublicIP},
	{"DELETE", corePath + "/publicIps/*", "DeletePublicIp", (*Cloud).deletePublicIP},
	{"GET", corePath + "/bootVolumeAttachments", "ListBootVolumeAttachments", (*Cloud).listBootVolumeAttachments},
	{"GET", corePath + "/bootVolumes", "ListBootVolumes", (*Cloud).listBootVolumes},
	{"GET", corePath + "/bootVolumes/*", "GetBootVolume", (*Cloud).getBootVolume},
	{"PUT", corePath + "/bootVolumes/*", "UpdateBootVolume", (*Cloud).updateBootVolume},
	{"PUT", corePath + "/bootVolumes/*/kmsKey", "UpdateBootVolumeKmsKey", (*Cloud).setBootVolumeKey},
	{"DELETE", corePath + "/bootVolumes/*/kmsKey", "DeleteBootVolumeKmsKey", (*Cloud).setBootVolumeKey},
	{"GET", corePath + "/workRequests/*", "GetWorkRequest", (*Cloud).getWorkRequest},
	{"GET", corePath + "/workRequests/*/errors", "ListWorkRequestErrors", (*Cloud).listWorkRequestErrors},
	{"GET", enginePath + "/clusters/*", "GetCluster", (*Cloud).getCluster},
	{"GET", enginePath + "/addonOptions", "ListAddonOptions", (*Cloud).listAddonOptions},
	{"POST", enginePath + "/clusters/*/addons", "InstallAddon", (*Cloud).installAddon},
	{"GET", enginePath + "/clusters/*/addons", "ListAddons", (*Cloud).listAddons},
	{"GET", enginePath + "/clusters/*/addons/*", "GetAddon", (*Cloud).getAddon},
	{"PUT", enginePath + "/clusters/*/addons/*", "UpdateAddon", (*Cloud).updateAddon},
	{"DELETE", enginePath + "/clusters/*/addons/*", "DisableAddon", (*Cloud).disableAddon},
	{"GET", enginePath + "/workRequests/*", "GetWorkRequest", (*Cloud).getWorkRequest},
	{"GET", enginePath + "/workRequests/*/errors", "ListWorkRequestErrors", (*Cloud).listWorkRequestErrors},
}

func (r route) match(request *sim.Request) (ids []string, ok bool) {
	want, got := strings.Split(r.path, "/"), strings.Split(strings.TrimSuffix(request.URL.EscapedPath(), "/"), "/")
	if r.method != request.Method || len(want) != len(got) {
		return nil, false
	}
	for i, part := range want {
		if id, err := url.PathUnescape(got[i]); part == "*" && err == nil {
			ids = append(ids, id)
		} else if part != got[i] {
			return nil, false
		}
	}
	return ids, true
}

type protocol struct{ cloud *Cloud }

func (p protocol) Route(request *sim.Request) sim.Operation {
	for _, r := range routes {
		ids, ok := r.match(request)
		if !ok {
			continue
		}
		routed := call{request, ids}
		write := !strings.HasPrefix(r.name, "Get") && !strings.HasPrefix(r.name, "List")
		if write {
			request.Subject = p.cloud.subject(routed)
		}
		return sim.Operation{Name: r.name, Write: write, Serve: func(*sim.Request) sim.Response {
			response, refused := p.cloud.serve(r, routed)
			if refused != nil {
				return refused.response(request)
			}
			response.Header = response.Header.Clone() // A retry token keeps the original.
			response.Header.Set("opc-request-id", request.ID)
			return response
		}}
	}
	return sim.Operation{Name: request.Method + " " + request.URL.Path, Serve: notFound.response}
}

func (protocol) Refuse(request *sim.Request, _ sim.Operation, kind sim.FaultKind) sim.Response {
	refused := notFound // OCI words a missing permission like a missing object.
	if kind == sim.Throttled {
		refused = &refusal{http.StatusTooManyRequests, "TooManyRequests", "Too many requests for the user"}
	}
	if kind == sim.ServerError {
		refused = &refusal{http.StatusInternalServerError, "InternalError", "Internal error occurred"}
	}
	if kind == sim.Unsupported {
		refused = &refusal{http.StatusNotImplemented, "MethodNotImplemented", "The operation is not implemented in this realm"}
	}
	return refused.response(request)
}

// subject finds the instance or add-on that a write concerns.
func (c *Cloud) subject(in call) string {
	var body struct{ AddonName, PrivateIPID string }
	_ = json.Unmarshal(in.Payload, &body) // The operation refuses a malformed body.
	ids := append(in.ids[:len(in.ids):len(in.ids)], body.AddonName)
	if strings.HasPrefix(in.URL.Path, enginePath) {
		return addonID(ids[0], ids[1])
	}
	if address := c.publicIPs[ids[0]]; address != nil {
		body.PrivateIPID = address.PrivateIPID
	}
	if vnic := cmp.Or(c.vnics[ids[0]], c.vnicWithPrivateIP(body.PrivateIPID)); vnic != nil {
		return vnic.instanceID
	}
	if volume := c.bootVolumes[ids[0]]; volume != nil {
		return volume.instanceID
	}
	return ids[0]
}

// reply is the answer that a retry token stands for.
type reply struct {
	payload  []byte
	subject  string
	response sim.Response
}

func (c *Cloud) serve(r route, in call) (sim.Response, *refusal) {
	if refused := c.authenticate(in.Request); refused != nil {
		return sim.Response{}, refused
	}
	token := in.Header.Get("opc-retry-token")
	if earlier, ok := c.replies[token]; ok {
		if !bytes.Equal(earlier.payload, in.Payload) {
			return sim.Response{}, &refusal{http.StatusConflict, "InvalidatedRetryToken", "The token was used for another request"}
		}
		in.Subject = earlier.subject
		return earlier.response, nil
	}
	response, refused := r.serve(c, in)
	if refused == nil && token != "" {
		c.replies[token] = reply{in.Payload, in.Subject, response}
	}
	return response, refused
}

// refusal is an error answer.
type refusal struct {
	status  int
	Code    string `json:"code"`
	Message string `json:"message"`
}

var notFound = &refusal{http.StatusNotFound, "NotAuthorizedOrNotFound", "Authorization failed or requested resource not found."}

func invalid(format string, args ...any) *refusal {
	return &refusal{http.StatusBadRequest, "InvalidParameter", fmt.Sprintf(format, args...)}
}

func conflict(format string, args ...any) *refusal {
	return &refusal{http.StatusConflict, "Conflict", fmt.Sprintf(format, args...)}
}

func incorrectState(id, state string) *refusal {
	return &refusal{http.StatusConflict, "IncorrectState", fmt.Sprintf("%s is in state %s", id, state)}
}

func (r *refusal) response(request *sim.Request) sim.Response {
	header := http.Header{"Content-Type": {"application/json"}, "Opc-Request-Id": {request.ID}}
	return sim.Response{Status: r.status, Header: header, Body: encode(r)}
}

// unless returns the refusal if a rule does not hold.
func unless(holds bool, refused *refusal) *refusal {
	if holds {
		return nil
	}
	return refused
}

func (in call) decode(body any) *refusal {
	if err := json.Unmarshal(in.Payload, body); err != nil {
		return &refusal{http.StatusBadRequest, "CannotParseRequest", err.Error()}
	}
	return nil
}

func (in call) query(name string) string { return in.URL.Query().Get(name) }

// filter reports whether a value passes an optional query parameter.
func (in call) filter(name, value string) bool {
	return in.query(name) == "" || strings.EqualFold(in.query(name), value)
}

// matches checks the if-match header against a record.
func (in call) matches(record any) *refusal {
	sent := in.Header.Get("if-match")
	return unless(sent == "" || sent == etag(encode(record)),
		&refusal{http.StatusPreconditionFailed, "NoEtagMatch", "The resource has changed since it was read"})
}

func etag(body []byte) string { return fmt.Sprintf("%x", sha256.Sum256(body)) }

func answer(record any) sim.Response {
	body := encode(record)
	header := http.Header{"Content-Type": {"application/json"}, "Etag": {etag(body)}}
	return sim.Response{Status: http.StatusOK, Header: header, Body: body}
}

func empty(status int) sim.Response { return sim.Response{Status: status, Header: http.Header{}} }

func refuse(refused *refusal) (sim.Response, *refusal) { return sim.Response{}, refused }

// get answers with the record that the path names.
func get[T any](records map[string]*T, in call) (sim.Response, *refusal) {
	if record := records[in.ids[0]]; record != nil {
		return answer(record), nil
	}
	return refuse(notFound)
}

// given serves the read of an object that needs no set-up.
func given(kind, state string) func(*Cloud, call) (sim.Response, *refusal) {
	return func(_ *Cloud, in call) (sim.Response, *refusal) {
		return answer(map[string]string{"id": in.ids[0], "lifecycleState": state}), unless(exists(kind, in.ids[0]), notFound)
	}
}

// page answers with the part of rows that the limit and page parameters ask for.
func page[T any](in call, rows []T) (sim.Response, *refusal) {
	size, err := strconv.Atoi(cmp.Or(in.query("limit"), strconv.Itoa(defaultPageSize)))
	if err != nil || size < 1 || size > largestPageSize {
		return refuse(invalid("limit must be between 1 and %d", largestPageSize))
	}
	first, err := strconv.Atoi(cmp.Or(in.query("page"), "0"))
	if err != nil || first < 0 {
		return refuse(invalid("page is not a token of this list"))
	}
	end := min(first+size, len(rows))
	response := answer(append([]T{}, rows[min(first, end):end]...))
	if end < len(rows) {
		response.Header.Set("opc-next-page", strconv.Itoa(end))
	}
	return response, nil
}

// compartmentPage is page for a list that needs a compartment.
func compartmentPage[T any](in call, rows []T) (sim.Response, *refusal) {
	if !isCompartment(in.query("compartmentId")) {
		return refuse(notFound)
	}
	return page(in, rows)
}

func isCompartment(id string) bool { return id == Tenancy || exists("compartment", id) }

// set copies a field of an update, unless it was left out.
func set[T any](field, sent *T) {
	if sent != nil {
		*field = *sent
	}
}
