package opc

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/batch"
)

const (
	mediaType = "application/oracle-compute-v3+json"
	// A cookie lasts 30 minutes.
	renewCookieAfter = 25 * time.Minute
)

// Client is a signed-in user of one site's REST API.
type Client struct {
	// Own is the user's container, which is also the name to sign in with.
	Own Container
	// Retries is how often a failed call is repeated.
	Retries int

	http      *http.Client
	endpoint  url.URL
	userAgent string
	password  string
	now       func() time.Time

	known  batch.Cache[url.URL, bool]
	shapes batch.Cache[struct{}, []string]

	cookie atomic.Pointer[cookie]
	// signingIn is a lock whose wait can be cancelled. It guards refusal.
	signingIn chan struct{}
	// refusal keeps a fleet from trying a wrong password until the account locks.
	refusal error
}

type cookie struct {
	header   string
	received time.Time
}

// Site is the host of the endpoint.
func (c *Client) Site() string { return c.endpoint.Host }

// Call makes one request as the signed-in user. The body and answer may be nil.
func (c *Client) Call(ctx context.Context, method string, at url.URL, body, answer any) error {
	var rejected *cookie
	for {
		current, err := c.signedIn(ctx, rejected)
		if err != nil {
			return err
		}
		err = c.exchange(ctx, method, at, current, body, answer)
		if rejected != nil || !cloudapi.HasStatus(err, http.StatusUnauthorized) {
			return err
		}
		rejected = current
	}
}

// signedIn returns a fresh cookie other than the rejected one. Concurrent
// callers share one sign-in.
func (c *Client) signedIn(ctx context.Context, rejected *cookie) (*cookie, error) {
	select {
	case c.signingIn <- struct{}{}:
		defer func() { <-c.signingIn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if c.refusal != nil {
		return nil, c.refusal
	}
	last := c.cookie.Load()
	if last != nil && last != rejected && c.now().Sub(last.received) < renewCookieAfter {
		return last, nil
	}

	credentials := map[string]string{"user": string(c.Own), "password": c.password}
	err := c.exchange(cloudapi.Repeatable(ctx), http.MethodPost, url.URL{Path: "/authenticate/"}, nil, credentials, nil)
	if err == nil && c.cookie.Load() == last {
		err = fmt.Errorf("%s gave no session cookie: check that opc.endpoint is the site's REST endpoint", c.endpoint.Host)
	}
	if err == nil {
		return c.cookie.Load(), nil
	}
	failure := &signInError{user: c.Own, cause: err}
	if cloudapi.HasStatus(err, http.StatusUnauthorized) {
		c.refusal = failure
	}
	return nil, failure
}

// signInError marks a call that was never sent. Its cause's status says nothing
// about the object that the call concerned.
type signInError struct {
	user  Container
	cause error
}

func (e *signInError) Error() string { return fmt.Sprintf("signing in as %s: %v", e.user, e.cause) }
func (e *signInError) Unwrap() error { return e.cause }

func (c *Client) exchange(ctx context.Context, method string, at url.URL, session *cookie, body, answer any) error {
	header := http.Header{"Accept": {mediaType}, "User-Agent": {c.userAgent}}
	var payload bytes.Buffer
	if body != nil {
		header.Set("Content-Type", mediaType)
		if err := json.NewEncoder(&payload).Encode(body); err != nil {
			return err
		}
	}
	if session != nil {
		header.Set("Cookie", session.header)
	}
	at.Scheme, at.Host = c.endpoint.Scheme, c.endpoint.Host
	request, err := http.NewRequestWithContext(ctx, method, at.String(), &payload)
	if err != nil {
		return err
	}
	request.Header = header

	response, err := c.http.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	c.keepCookie(response)

	operation := method + " " + at.Path
	received, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusMultipleChoices {
		return refusalOf(operation, response.StatusCode, received)
	}
	if err == nil && answer != nil {
		err = json.Unmarshal(received, answer)
	}
	if err != nil {
		return fmt.Errorf("%s: reading the answer: %w", operation, err)
	}
	return nil
}

// keepCookie reads the raw header: net/http's parser drops a value that holds
// quotes or backslashes, as Oracle's can.
func (c *Client) keepCookie(response *http.Response) {
	for _, line := range response.Header.Values("Set-Cookie") {
		if pair, _, _ := strings.Cut(line, ";"); strings.HasPrefix(pair, "nimbula=") {
			c.cookie.Store(&cookie{header: pair, received: c.now()})
		}
	}
}

func refusalOf(operation string, status int, body []byte) error {
	var told struct{ Message, Reference string }
	_ = json.Unmarshal(body, &told) // Any other body is shown as it came.
	return &cloudapi.Error{
		Operation: operation,
		Status:    status,
		Message:   cmp.Or(told.Message, string(body), http.StatusText(status)),
		RequestID: told.Reference,
	}
}

// NotFound reports whether a call was sent and found no object.
func NotFound(err error) bool {
	_, unsent := errors.AsType[*signInError](err)
	return !unsent && cloudapi.HasStatus(err, http.StatusNotFound, http.StatusGone)
}
