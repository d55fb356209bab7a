package aws

import (
	"context"
	"errors"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
)

// EC2's servers hear of a change one by one, and until then deny that its object
// exists. These say how long a call is retried for that reason.
const (
	// ShortRetry is for an object that has existed for a while.
	ShortRetry = time.Second
	// ConsistencyTimeout is for one that has just been made or changed.
	ConsistencyTimeout = 2 * time.Minute
)

// RetryNotFound retries work, which must be safe to repeat, while EC2 cannot find
// something that it names.
func RetryNotFound(ctx context.Context, limit time.Duration, work func() error) error {
	return RetryWhile(ctx, limit, IsNotFound, work)
}

// RetryWhile retries work while its error is retryable, and returns its last
// error. Only the pauses count towards the limit.
func RetryWhile(ctx context.Context, limit time.Duration, retryable func(error) bool, work func() error) error {
	var last error
	ended := wait.AtMost(ctx, limit, "EC2 to catch up", func(context.Context) (string, error) {
		if last = work(); last != nil && retryable(last) {
			return last.Error(), nil
		}
		return wait.Done, nil
	})
	if ended == nil || errors.Is(ended, wait.ErrLimit) {
		return last
	}
	return ended
}
