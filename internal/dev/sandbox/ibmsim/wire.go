package ibmsim

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/IBM-Cloud/power-go-client/power/models"
	"github.com/IBM/go-sdk-core/v5/core"
	"github.com/go-openapi/runtime"
	"github.com/go-openapi/strfmt"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

// request is a call with what its path and headers name.
type request struct {
	*sim.Request
	account   string
	workspace string
	instance  *Instance
}

// answer is a body that passed validation, or a refusal that the service has
// yet to word.
type answer struct {
	status  int
	body    []byte
	refusal string
}

type handler func(*request) answer

func refuse(status int, format string, args ...any) answer {
	return answer{status: status, refusal: fmt.Sprintf(format, args...)}
}

func badRequest(err error) answer {
	return refuse(http.StatusBadRequest, "%s", err)
}

func empty(status int) answer {
	return answer{status: status, body: []byte("{}")}
}

// reply answers with a status that no client retries if the body is invalid, so
// that the mistake surfaces.
func reply[T any](status int, body *T) answer {
	if err := validate(body); err != nil {
		return refuse(http.StatusNotImplemented, "the simulator's answer breaks the API's schema: %s", err)
	}
	return answer{status: status, body: encode(body)}
}

// taking gives serve the request's body, if that is a valid T and nothing more.
func taking[T any](serve func(*request, *T) answer) handler {
	return func(r *request) answer {
		body := new(T)
		if len(r.Payload) > 0 {
			decoder := json.NewDecoder(bytes.NewReader(r.Payload))
			decoder.DisallowUnknownFields()
			if err := decoder.Decode(body); err != nil {
				return badRequest(err)
			}
		}
		if err := validate(body); err != nil {
			return badRequest(err)
		}
		return serve(r, body)
	}
}

// validate checks a Power model against its swagger schema, and a platform
// model against its field tags.
func validate[T any](body *T) error {
	if model, ok := any(body).(runtime.Validatable); ok {
		return model.Validate(strfmt.Default)
	}
	return core.ValidateStruct(body, "body")
}

// service is one of the APIs, which differ in how they word an error.
type service int

const (
	power service = iota
	iam
	platform
)

func (s service) respond(r *sim.Request, a answer) sim.Response {
	if a.refusal != "" {
		a.body = s.word(a, r.ID)
	}
	header := http.Header{"Content-Type": {"application/json"}, "X-Request-Id": {r.ID}}
	return sim.Response{Status: a.status, Header: header, Body: a.body}
}

func (s service) word(a answer, requestID string) []byte {
	kind := strings.ToLower(http.StatusText(a.status))
	switch s {
	case iam:
		return encode(map[string]string{"errorCode": "BXNIM0415E", "errorMessage": a.refusal})
	case platform:
		return encode(map[string]any{
			"trace":       requestID,
			"status_code": a.status,
			"errors":      []map[string]string{{"code": strings.ReplaceAll(kind, " ", "_"), "message": a.refusal}},
		})
	default:
		return encode(models.Error{Description: a.refusal, Error: kind})
	}
}
