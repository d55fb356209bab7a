package cloudapi

import (
	"context"
	"net/http"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"
)

// LogCall writes the one log line that each attempt at a call gets. It takes
// no header, query or body, since those can hold secrets. A status of 0 means
// that no answer came.
func LogCall(ctx context.Context, operation string, status int, requestID string, took time.Duration) {
	tflog.Debug(ctx, "cloud call", map[string]any{
		"operation":  operation,
		"status":     status,
		"request_id": requestID,
		"took_ms":    took.Milliseconds(),
	})
}

// Logged is a transport that logs each request by its method and path.
type Logged struct {
	Next            http.RoundTripper
	RequestIDHeader string
}

// RoundTrip implements http.RoundTripper.
func (l Logged) RoundTrip(request *http.Request) (*http.Response, error) {
	start := time.Now()
	response, err := l.Next.RoundTrip(request)
	status, requestID := 0, ""
	if err == nil {
		status, requestID = response.StatusCode, response.Header.Get(l.RequestIDHeader)
	}
	LogCall(request.Context(), request.Method+" "+request.URL.EscapedPath(), status, requestID, time.Since(start))
	return response, err
}
