package ibm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/hashicorp/go-cleanhttp"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
)

const (
	requestIDHeader = "X-Request-Id"
	longestError    = 64 << 10
	idleConnections = 32
)

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

type operationKey struct{}

// call runs one SDK call under the name that its errors will bear.
func call[T any](ctx context.Context, operation string, send func(context.Context) (T, error)) (T, error) {
	result, err := send(context.WithValue(ctx, operationKey{}, operation))
	if refusal, ok := errors.AsType[*cloudapi.Error](err); ok {
		return result, refusal
	}
	if err != nil {
		return result, fmt.Errorf("%s: %w", operation, cmp.Or(ctx.Err(), err))
	}
	return result, nil
}

// newTransport logs and retries calls, and turns a refusal into a
// *cloudapi.Error before an SDK sees it: the Power SDK would lose the status of
// an answer that is not JSON, and none keeps the request id.
func newTransport(userAgent string, retries int, timeout time.Duration) http.RoundTripper {
	base := cleanhttp.DefaultPooledTransport()
	base.ResponseHeaderTimeout, base.MaxIdleConnsPerHost = timeout, idleConnections
	next := cloudapi.Retrying(cloudapi.Logged{Next: base, RequestIDHeader: requestIDHeader}, retries)

	return roundTripper(func(request *http.Request) (*http.Response, error) {
		request = request.Clone(request.Context())
		request.Header.Set("User-Agent", userAgent)
		response, err := next.RoundTrip(request)
		if err != nil || response.StatusCode < http.StatusBadRequest {
			return response, err
		}
		defer func() { _ = response.Body.Close() }()
		operation, _ := request.Context().Value(operationKey{}).(string)
		return nil, readRefusal(operation, response)
	})
}

func readRefusal(operation string, response *http.Response) *cloudapi.Error {
	type platformError struct{ Code, Message string }
	var body struct {
		Description, Error, Message string          // Power
		ErrorCode, ErrorMessage     string          // IAM
		Errors                      []platformError // tagging and search
	}
	// A body that is cut short or is no JSON is reported as it came.
	text, _ := io.ReadAll(io.LimitReader(response.Body, longestError))
	_ = json.Unmarshal(text, &body)

	first := append(body.Errors, platformError{})[0]
	return &cloudapi.Error{
		Operation: operation,
		Status:    response.StatusCode,
		Code:      cmp.Or(body.Error, body.ErrorCode, first.Code),
		Message:   cmp.Or(body.Description, body.Message, body.ErrorMessage, first.Message, string(text), http.StatusText(response.StatusCode)),
		RequestID: response.Header.Get(requestIDHeader),
	}
}
