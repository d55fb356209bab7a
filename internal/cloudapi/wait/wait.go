// Package wait holds the provider's one polling loop.
package wait

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	shortestPause = 50 * time.Millisecond
	steadyPause   = 800 * time.Millisecond
	longestPause  = 20 * time.Second
)

// Done is what a Check returns when nothing is pending any more.
const Done = ""

// Check looks at the cloud once. It returns what is still pending, such as
// "the state is stopping", or Done. An error ends the wait.
type Check func(ctx context.Context) (pending string, err error)

// Until runs check at once, then at growing intervals, until it is done or
// fails, or ctx or its patience ends. The goal completes the phrase "waiting for".
func Until(ctx context.Context, goal string, check Check) error {
	return AtMost(ctx, forever, goal, check)
}

// AtMost is Until with a limit of its own, for a cloud that should catch up
// well before the operation's timeout. Only the pauses count towards the limit,
// so a slow call cannot use up the patience that was meant for the cloud.
func AtMost(ctx context.Context, limit time.Duration, goal string, check Check) error {
	limit = min(limit, patienceOf(ctx))
	start, paused, lastPending := time.Now(), time.Duration(0), "the cloud had not answered"
	for {
		pending, err := check(ctx)
		switch {
		case err == nil && pending == Done:
			return nil
		case err == nil && paused >= limit && ctx.Err() == nil:
			return fmt.Errorf("waiting for %s: %w: %s", goal, ErrLimit, pending)
		case err == nil:
			lastPending = pending
		case ctx.Err() == nil:
			return fmt.Errorf("waiting for %s: %w", goal, err)
		}
		next := pause(max(paused, time.Since(start)))
		select {
		case <-ctx.Done():
			return &Unfinished{Goal: goal, Pending: lastPending, Cause: ctx.Err()}
		case <-clockOf(ctx)(next):
			paused += next
		}
	}
}

// ErrLimit is wrapped by the error of a wait that reached its limit.
var ErrLimit = errors.New("gave up")

// pause keeps the time lost after the cloud finishes below one second, or
// below a tenth of the whole wait once that is more.
func pause(elapsed time.Duration) time.Duration {
	ceiling := min(max(steadyPause, elapsed/12), longestPause)
	return min(max(shortestPause, elapsed), ceiling)
}

// Unfinished is the error of a wait that timed out or was cancelled.
type Unfinished struct {
	Goal    string
	Pending string
	Cause   error
}

func (u *Unfinished) Error() string {
	ending := "cancelled"
	if errors.Is(u.Cause, context.DeadlineExceeded) {
		ending = "timed out"
	}
	return fmt.Sprintf("%s while waiting for %s: %s", ending, u.Goal, u.Pending)
}

func (u *Unfinished) Unwrap() error { return u.Cause }
