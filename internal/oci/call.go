package oci

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/oracle/oci-go-sdk/v65/common"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
)

// answerGrace is how long a write that is under way may outlast a timeout or Ctrl-C.
const answerGrace = 10 * time.Second

// operation is one API call, with retries, logging and the provider's error type.
type operation[Request, Response any] func(context.Context, Request) (Response, error)

// bind makes an operation of an SDK method.
func bind[Request, Response any](policy retryPolicy, name string, send func(context.Context, Request) (Response, error)) operation[Request, Response] {
	return func(ctx context.Context, request Request) (Response, error) {
		graceful, cancel := wait.WithGrace(ctx, answerGrace)
		defer cancel()
		// The SDK races with itself when its context ends, so only the dispatcher sees the end.
		sdkCtx := context.WithValue(context.WithoutCancel(ctx), callKey{}, callInfo{name, ctx, graceful})
		var (
			paused               time.Duration
			doubt, afterNotFound bool
		)
		for retries := 0; ; retries++ {
			response, err := send(sdkCtx, request)
			if err == nil {
				return response, nil
			}
			err = convert(name, err)
			// Only pauses use up the patience, and those of a not-found's few retries do not.
			if afterNotFound && retries <= notFoundRetries {
				paused = 0
			}
			afterNotFound = IsNotFound(err)
			pause, again := policy.pause(err, retries, paused)
			if doubt = doubt || cloudapi.MayHaveHappened(err); doubt {
				err = inDoubt{err}
			}
			if !again || ctx.Err() != nil {
				return response, err
			}
			select {
			case <-time.After(pause):
				paused += pause
			case <-ctx.Done():
				return response, fmt.Errorf("%w; stopped retrying: %w", err, ctx.Err())
			}
		}
	}
}

// inDoubt marks the error of a call of which some attempt may have taken effect.
type inDoubt struct{ error }

func (d inDoubt) Unwrap() error { return d.error }

// MayHaveHappened reports whether a call that failed may have taken effect.
func MayHaveHappened(err error) bool { return errors.As(err, new(inDoubt)) }

func convert(name string, err error) error {
	failure, answered := common.IsServiceError(err)
	// The SDK reports an answer of null as a recovered panic, with its stack.
	if !answered && strings.HasPrefix(err.Error(), "panicked") {
		return fmt.Errorf("%s: the answer could not be decoded", name)
	}
	if !answered {
		return fmt.Errorf("%s: %w", name, err)
	}
	converted := &cloudapi.Error{
		Operation: name, Status: failure.GetHTTPStatusCode(), Code: failure.GetCode(),
		Message: failure.GetMessage(), RequestID: failure.GetOpcRequestID(), Cause: err,
	}
	if converted.Status == http.StatusNotFound {
		converted.Remedy = "OCI gives this answer both for a missing object and for a missing permission. " +
			"Check the OCIDs, and that a policy allows " + name + " for these credentials, then try again."
	}
	return converted
}

// IsNotFound reports a 404, which OCI also gives for a missing permission.
func IsNotFound(err error) bool { return cloudapi.HasStatus(err, http.StatusNotFound) }

// IsWithheld reports a call that is denied, unsupported or not found, so that
// asking again later would not help.
func IsWithheld(err error) bool {
	return cloudapi.HasStatus(err, http.StatusNotFound, http.StatusForbidden, http.StatusMethodNotAllowed, http.StatusNotImplemented)
}

// RetryToken lets the service recognise the retries of one write.
func RetryToken() *string { return new(common.RetryToken()) }

type callKey struct{}

type callInfo struct {
	name          string
	ctx, graceful context.Context
}

// dispatcher sends and logs each attempt, under the context of its operation.
type dispatcher struct{ next common.HTTPRequestDispatcher }

//nolint:contextcheck // The request's own context is the one that never ends.
func (d dispatcher) Do(request *http.Request) (*http.Response, error) {
	call, _ := request.Context().Value(callKey{}).(callInfo)
	ctx := call.ctx
	// A write that may create something gets time to answer, or its id would be lost.
	if request.Header.Get("opc-retry-token") != "" && ctx.Err() == nil {
		ctx = call.graceful
	}
	start := time.Now()
	response, err := d.next.Do(request.WithContext(ctx))
	status, requestID := 0, ""
	if err == nil {
		status, requestID = response.StatusCode, response.Header.Get("opc-request-id")
	}
	cloudapi.LogCall(call.ctx, call.name, status, requestID, time.Since(start))
	return response, err
}

// AllPages collects a list. The function reads one page and returns the next one's token.
func AllPages[Row any](read func(page *string) ([]Row, *string, error)) (all []Row, err error) {
	var page *string
	for {
		var rows []Row
		if rows, page, err = read(page); err != nil {
			return nil, err
		}
		if all = append(all, rows...); values.From(page) == "" {
			return all, nil
		}
	}
}
