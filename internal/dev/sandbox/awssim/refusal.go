package awssim

import (
	"cmp"
	"fmt"
	"html"
	"net/http"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

// refusal is an error as the API reports it.
type refusal struct {
	status        int
	code, message string
}

var limitExceeded = &refusal{http.StatusServiceUnavailable, "RequestLimitExceeded", "Request limit exceeded."}

func refuse(code, format string, args ...any) *refusal {
	return &refusal{http.StatusBadRequest, code, fmt.Sprintf(format, args...)}
}

// refuseIf lets a handler list its rules as the arguments of first.
func refuseIf(broken bool, code, format string, args ...any) *refusal {
	if !broken {
		return nil
	}
	return refuse(code, format, args...)
}

func first(refusals ...*refusal) *refusal { return cmp.Or(refusals...) }

func unauthorized(action string) *refusal {
	return &refusal{http.StatusForbidden, "UnauthorizedOperation",
		"You are not authorized to perform this operation. No identity-based policy allows the " + action + " action."}
}

func accessDenied(action string) *refusal {
	return &refusal{http.StatusForbidden, "AccessDenied", "The caller is not authorized to perform: sts:" + action}
}

var notFoundCodes = map[string]string{
	"ami":    "InvalidAMIID.NotFound",
	"eni":    "InvalidNetworkInterfaceID.NotFound",
	"cr":     "InvalidCapacityReservationId.NotFound",
	"h":      "InvalidHostID.NotFound",
	"pg":     "InvalidPlacementGroup.Unknown",
	"subnet": "InvalidSubnetID.NotFound",
	"iip":    "InvalidAssociationID.NotFound",
	"lt":     "InvalidLaunchTemplateId.NotFound",
	"sg":     "InvalidGroup.NotFound",
	"sir":    "InvalidSpotInstanceRequestID.NotFound",
	"snap":   "InvalidSnapshot.NotFound",
	"vol":    "InvalidVolume.NotFound",
	"vpc":    "InvalidVpcID.NotFound",
}

func notFound(id string) *refusal {
	kind, _, _ := strings.Cut(id, "-")
	return refuse(cmp.Or(notFoundCodes[kind], "InvalidInstanceID.NotFound"), "The ID '%s' does not exist", id)
}

// oneOf refuses a parameter that is present with any other value.
func (p params) oneOf(name string, values ...string) *refusal {
	return refuseIf(p.has(name) && !slices.Contains(values, p.get(name)),
		"InvalidParameterValue", "Value (%s) for parameter %s is invalid.", p.get(name), name)
}

func (r *refusal) response(action, requestID string) sim.Response {
	envelope := "<Response><Errors><Error><Code>%s</Code><Message>%s</Message></Error></Errors><RequestID>%s</RequestID></Response>"
	if _, isSTS := stsHandlers[action]; isSTS {
		envelope = "<ErrorResponse><Error><Code>%s</Code><Message>%s</Message></Error><RequestId>%s</RequestId></ErrorResponse>"
	}
	return xmlResponse(r.status, requestID, fmt.Sprintf(envelope, r.code, html.EscapeString(r.message), requestID))
}
