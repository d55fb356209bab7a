package awssim

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

// describeKey is the one call of KMS, which speaks JSON.
const describeKey = "DescribeKey"

var kmsFaults = map[sim.FaultKind]*refusal{
	sim.Throttled:   refuse("ThrottlingException", "Rate exceeded"),
	sim.ServerError: {http.StatusInternalServerError, "KMSInternalException", "An internal error has occurred."},
	sim.Denied:      refuse("AccessDeniedException", "The caller is not authorized to perform: kms:DescribeKey"),
	sim.NotFound:    refuse("NotFoundException", "The key is not found."),
	sim.Unsupported: refuse("UnsupportedOperationException", "The operation is not supported in this region."),
}

// keyARN finds a key by its ARN, id, alias or alias ARN.
func keyARN(name string) (string, bool) {
	for alias, key := range keyAliases {
		if name == key || strings.HasSuffix(key, "/"+name) || name == alias || strings.HasSuffix(name, ":"+alias) {
			return key, true
		}
	}
	return "", false
}

func (c *Cloud) describeKey(raw *sim.Request) sim.Response {
	var input struct{ KeyID string }
	err := json.Unmarshal(raw.Payload, &input)
	key, known := keyARN(input.KeyID)
	switch refused := c.authenticate(raw, &request{}); {
	case refused != nil:
		return refused.kmsResponse(raw.ID)
	case !c.allows("kms:" + describeKey):
		return kmsFaults[sim.Denied].kmsResponse(raw.ID)
	case err != nil || !known:
		return kmsFaults[sim.NotFound].kmsResponse(raw.ID)
	}
	return jsonResponse(http.StatusOK, raw.ID, fmt.Sprintf(`{"KeyMetadata":{"Arn":%q,"KeyId":%q}}`, key, path.Base(key)))
}

func (r *refusal) kmsResponse(requestID string) sim.Response {
	return jsonResponse(r.status, requestID, fmt.Sprintf(`{"__type":%q,"message":%q}`, r.code, r.message))
}

func jsonResponse(status int, requestID, body string) sim.Response {
	return sim.Response{
		Status: status,
		Header: http.Header{"Content-Type": {"application/x-amz-json-1.1"}, "X-Amzn-Requestid": {requestID}},
		Body:   []byte(body),
	}
}
