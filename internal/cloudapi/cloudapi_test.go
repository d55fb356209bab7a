package cloudapi

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/hashicorp/terraform-plugin-log/tflogtest"
)

// answering is a transport that gives one status, or with 0 no answer.
type answering struct{ status, calls int }

func (a *answering) RoundTrip(*http.Request) (*http.Response, error) {
	if a.calls++; a.status == 0 {
		return nil, io.ErrUnexpectedEOF
	}
	return &http.Response{StatusCode: a.status, Header: http.Header{"Request-Id": {"r-1"}}, Body: http.NoBody}, nil
}

func send(t *testing.T, transport http.RoundTripper, request *http.Request) (status int) {
	t.Helper()
	response, err := transport.RoundTrip(request)
	if err != nil {
		return 0
	}
	if err := response.Body.Close(); err != nil {
		t.Fatal(err)
	}
	return response.StatusCode
}

func TestRetrying_repeatsOnlyWhatIsSafe(t *testing.T) {
	for _, test := range []struct {
		method            string
		repeatable        bool
		status, wantCalls int
	}{
		{http.MethodGet, false, 500, 3},
		{http.MethodGet, false, 0, 3},
		{http.MethodGet, false, 404, 2},
		{http.MethodDelete, false, 404, 2},
		{http.MethodGet, false, 403, 1},
		{http.MethodPost, false, 429, 3},
		{http.MethodPost, false, 500, 1},
		{http.MethodPost, false, 0, 1},
		{http.MethodPost, true, 500, 3},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx := t.Context()
			if test.repeatable {
				ctx = Repeatable(ctx)
			}
			request, _ := http.NewRequestWithContext(ctx, test.method, "http://127.0.0.1/", nil)
			next := &answering{status: test.status}
			if status := send(t, Retrying(next, 2), request); status != test.status || next.calls != test.wantCalls {
				t.Errorf("%+v: got %d after %d calls", test, status, next.calls)
			}
		})
	}
}

func TestLogged_showsTheCallButNoSecret(t *testing.T) {
	var log bytes.Buffer
	request, _ := http.NewRequestWithContext(tflogtest.RootLogger(t.Context(), &log),
		http.MethodPost, "http://127.0.0.1/servers?key=secret", strings.NewReader("secret"))
	request.Header.Set("Authorization", "secret")
	send(t, Logged{&answering{status: 201}, "Request-Id"}, request)
	for _, want := range []string{`"POST /servers"`, `"status":201`, `"r-1"`} {
		if !strings.Contains(log.String(), want) || strings.Contains(log.String(), "secret") {
			t.Errorf("the log is %s, want %s and no secret", &log, want)
		}
	}
}

func TestError(t *testing.T) {
	failure := &Error{Operation: "Launch", Status: 403, Code: "Denied", Message: "not\n  allowed", RequestID: "r-1"}
	if got, want := failure.Error(), "Launch: not allowed (HTTP 403, Denied, request id r-1)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for err, want := range map[error]bool{
		fmt.Errorf("launching: %w", failure): false,
		&Error{Status: 504}:                  true,
		errors.New("connection reset"):       true,
		nil:                                  false,
	} {
		if MayHaveHappened(err) != want {
			t.Errorf("MayHaveHappened(%v) is not %t", err, want)
		}
	}
}
