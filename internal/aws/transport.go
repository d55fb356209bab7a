package aws

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"golang.org/x/net/http/httpproxy"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
)

const (
	defaultRetries    = 25
	firstRetryPause   = 50 * time.Millisecond
	longestRetryPause = 20 * time.Second
	// An endpoint that cannot be reached is more often mistyped than busy.
	mostDials = 6
	// Ten parallel refreshes make four attribute reads each.
	idleConnections = 64
)

func httpClient(s *settings) *awshttp.BuildableClient {
	proxies := httpproxy.FromEnvironment()
	proxies.HTTPProxy = cmp.Or(s.HTTPProxy, proxies.HTTPProxy)
	// AWS is all HTTPS, so a lone http_proxy would otherwise do nothing.
	proxies.HTTPSProxy = cmp.Or(s.HTTPSProxy, proxies.HTTPSProxy, s.HTTPProxy)
	proxies.NoProxy = cmp.Or(s.NoProxy, proxies.NoProxy)
	proxyFor := proxies.ProxyFunc()
	return awshttp.NewBuildableClient().WithTransportOptions(func(transport *http.Transport) {
		transport.Proxy = func(request *http.Request) (*url.URL, error) { return proxyFor(request.URL) }
		transport.MaxIdleConnsPerHost = idleConnections
		transport.TLSClientConfig = &tls.Config{MinVersion: tls.VersionTLS12, InsecureSkipVerify: s.Insecure}
	})
}

// retryer differs from the SDK's in having no retry quota, which a throttled
// refresh of a large fleet would use up.
func retryer(mode aws.RetryMode, attempts int) func() aws.Retryer {
	standard := func(options *retry.StandardOptions) {
		options.MaxAttempts = attempts
		options.RateLimiter = ratelimit.None
		options.Backoff = retry.BackoffDelayerFunc(retryPause)
		options.Retryables = append([]retry.IsErrorRetryable{retry.IsErrorRetryableFunc(neverOnLackOfCapacity)}, options.Retryables...)
	}
	return func() aws.Retryer {
		if mode == aws.RetryModeAdaptive {
			return retry.NewAdaptiveMode(func(options *retry.AdaptiveModeOptions) {
				options.StandardOptions = append(options.StandardOptions, standard)
			})
		}
		return retry.NewStandard(standard)
	}
}

func retryPause(attempt int, err error) (time.Duration, error) {
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" && attempt >= mostDials {
		return 0, err
	}
	ceiling := min(firstRetryPause<<min(attempt, 10), longestRetryPause)
	return rand.N(ceiling), nil
}

// EC2 reports a lack of capacity as a 5xx, but it can last for hours.
func neverOnLackOfCapacity(err error) aws.Ternary {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok && refusal.ErrorCode() == CodeNoCapacity {
		return aws.FalseTernary
	}
	return aws.UnknownTernary
}

// logAttempts sits inside the retry loop, so that each attempt gets a line.
func logAttempts(stack *middleware.Stack) error {
	return stack.Finalize.Add(middleware.FinalizeMiddlewareFunc("LogAttempt",
		func(ctx context.Context, in middleware.FinalizeInput, next middleware.FinalizeHandler) (middleware.FinalizeOutput, middleware.Metadata, error) {
			start, status := time.Now(), 0
			out, metadata, err := next.HandleFinalize(ctx, in)
			if response, ok := awsmiddleware.GetRawResponse(metadata).(*smithyhttp.Response); ok {
				status = response.StatusCode
			}
			requestID, _ := awsmiddleware.GetRequestIDMetadata(metadata)
			cloudapi.LogCall(ctx, action(awsmiddleware.GetServiceID(ctx), awsmiddleware.GetOperationName(ctx)), status, requestID, time.Since(start))
			return out, metadata, err
		}), middleware.After)
}
