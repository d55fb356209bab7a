package cloudapi

import (
	"context"
	"net/http"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	firstRetryPause   = 100 * time.Millisecond
	longestRetryPause = 20 * time.Second
)

type repeatableKey struct{}

// Repeatable marks the calls made with the returned context as safe to send
// twice, whatever their method: a sign-in, a search, a PUT of whole values.
func Repeatable(ctx context.Context) context.Context {
	return context.WithValue(ctx, repeatableKey{}, true)
}

// Retrying returns a transport for an API without idempotency tokens. It
// repeats any call that was throttled, and a GET or a Repeatable call after a
// 5xx or a broken connection. A 404, which a gateway can give in passing, is
// asked again once, apart from those retries. The last answer is returned as it came.
func Retrying(next http.RoundTripper, retries int) http.RoundTripper {
	patient := repeating(next, retries, func(ctx context.Context, response *http.Response, err error) (bool, error) {
		throttled := err == nil && response.StatusCode == http.StatusTooManyRequests
		if !throttled && ctx.Value(repeatableKey{}) == nil {
			return false, nil
		}
		return retryablehttp.DefaultRetryPolicy(ctx, response, err)
	})
	return retrying{repeating(patient, 1, func(_ context.Context, response *http.Response, err error) (bool, error) {
		return err == nil && response.StatusCode == http.StatusNotFound, nil
	})}
}

func repeating(next http.RoundTripper, retries int, again retryablehttp.CheckRetry) http.RoundTripper {
	client := retryablehttp.NewClient()
	client.HTTPClient = &http.Client{Transport: next}
	client.Logger = nil
	client.RetryMax, client.CheckRetry = retries, again
	client.RetryWaitMin, client.RetryWaitMax = firstRetryPause, longestRetryPause
	client.ErrorHandler = retryablehttp.PassthroughErrorHandler
	return &retryablehttp.RoundTripper{Client: client}
}

type retrying struct{ next http.RoundTripper }

func (r retrying) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method == http.MethodGet {
		request = request.WithContext(Repeatable(request.Context()))
	}
	return r.next.RoundTrip(request)
}
