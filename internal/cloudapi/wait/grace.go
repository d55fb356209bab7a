package wait

import (
	"context"
	"time"
)

// WithGrace returns a context that outlives ctx by the grace period. It is for
// work that a timeout or Ctrl-C must not cut off at once, such as the call that
// creates a resource, whose answer holds the only record of its id.
func WithGrace(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	extended, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stopWatching := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return extended, func() {
		stopWatching()
		cancel()
	}
}
