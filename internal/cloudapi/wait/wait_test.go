package wait

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func never(context.Context) (string, error) { return "the state is stopping", nil }

// These tests run on synctest's clock, so they time nothing real.

func TestUntil_endsSoonAfterTheCloud(t *testing.T) {
	for cloudTime := time.Duration(0); cloudTime < time.Hour; cloudTime = cloudTime*5/4 + 7*time.Millisecond {
		synctest.Test(t, func(t *testing.T) {
			start, polls := time.Now(), 0
			err := Until(t.Context(), "the cloud", func(context.Context) (string, error) {
				if polls++; time.Since(start) < cloudTime {
					return "busy", nil
				}
				return Done, nil
			})
			if lost := time.Since(start) - cloudTime; err != nil || lost > max(time.Second, cloudTime/10) {
				t.Errorf("a wait of %s lost %s: %v", cloudTime, lost, err)
			}
			if cloudTime == 0 && time.Since(start) > 0 || cloudTime < time.Minute && polls > 45 {
				t.Errorf("a wait of %s took %s and %d polls", cloudTime, time.Since(start), polls)
			}
		})
	}
}

func TestUntil_timeoutNamesWhatWasPending(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		err := Until(ctx, "i-1 to stop", never)
		const want = "timed out while waiting for i-1 to stop: the state is stopping"
		if !errors.Is(err, context.DeadlineExceeded) || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	})
}

func TestUntil_cancelledDuringACheck(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := Until(ctx, "i-1", func(ctx context.Context) (string, error) {
		cancel()
		return "", ctx.Err()
	})
	if !errors.Is(err, context.Canceled) || !strings.HasPrefix(err.Error(), "cancelled while waiting for i-1") {
		t.Errorf("got %v", err)
	}
}

func TestAtMost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if err := AtMost(t.Context(), time.Minute, "i-1", never); !errors.Is(err, ErrLimit) || !strings.Contains(err.Error(), "stopping") {
			t.Errorf("got %v", err)
		}
	})
}

func TestWithGrace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		parent, interrupt := context.WithCancel(t.Context())
		ctx, cancel := WithGrace(parent, time.Minute)
		defer cancel()
		time.Sleep(time.Hour)
		interrupt()
		interrupted := time.Now()
		<-ctx.Done()
		if grace := time.Since(interrupted); grace != time.Minute {
			t.Errorf("it lasted %s after its parent, want a minute", grace)
		}
	})
}

func TestAtMost_aSlowCheckUsesNoPatience(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		checks := 0
		err := AtMost(t.Context(), time.Second, "i-1", func(context.Context) (string, error) {
			time.Sleep(time.Minute)
			if checks++; checks == 1 {
				return "it is not listed", nil
			}
			return Done, nil
		})
		if err != nil {
			t.Errorf("got %v after %d checks", err, checks)
		}
	})
}
