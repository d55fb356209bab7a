package wait

import (
	"context"
	"math"
	"time"
)

const forever time.Duration = math.MaxInt64

type (
	clockKey    struct{}
	patienceKey struct{}
)

// Clock is time.After, or a stand-in that lets a pause pass sooner.
type Clock func(time.Duration) <-chan time.Time

// WithClock makes the waits under the returned context pause by the clock.
func WithClock(ctx context.Context, clock Clock) context.Context {
	return context.WithValue(ctx, clockKey{}, clock)
}

func clockOf(ctx context.Context) Clock {
	if clock, ok := ctx.Value(clockKey{}).(Clock); ok {
		return clock
	}
	return time.After
}

// WithPatience gives each wait under the returned context a limit, as of AtMost.
func WithPatience(ctx context.Context, limit time.Duration) context.Context {
	return context.WithValue(ctx, patienceKey{}, min(limit, patienceOf(ctx)))
}

func patienceOf(ctx context.Context) time.Duration {
	if limit, ok := ctx.Value(patienceKey{}).(time.Duration); ok {
		return limit
	}
	return forever
}
