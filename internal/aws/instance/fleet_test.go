package instance

import (
	"testing"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest/awstest"
)

// A batch leaves by the clock, so a stalled process can split one. That only ever
// adds calls, so the bound is on the best of a few plans. It runs alone.
func TestAccAWSInstance_fleetCalls(t *testing.T) {
	const size, tries = 100, 5
	var counts []int
	for range tries {
		session := instances.Session(t)
		session.Cloud.SetTransitionTime(0)
		// Late reads gather in one batch for as long as the one before is under way.
		calls := session.PlanFleet(size, "", func() { session.Cloud.SetLatency(200 * time.Millisecond) }).Calls
		if sts, attributes := len(calls.Named("GetCallerIdentity")), len(calls.Named("DescribeInstanceAttribute")); sts != 1 || attributes != 4*size {
			t.Fatalf("%d instances took %d calls to STS and %d for attributes", size, sts, attributes)
		}
		if counts = append(counts, len(calls)); len(calls) <= size*9/2 {
			t.Logf("%d instances took %v calls", size, counts)
			return
		}
	}
	t.Errorf("%d instances took %v calls", size, counts)
}

func TestAccAWSInstance_oneAmongMany(t *testing.T) {
	t.Parallel()
	session := created(t)
	awstest.Launch(t, session.Cloud, 500)
	if calls := session.Plan("").Calls.Operations(); len(calls) != 8 {
		t.Errorf("one instance took the calls %v, want 8", calls)
	}
}
