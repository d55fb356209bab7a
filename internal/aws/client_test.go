package aws

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest/awstest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/awssim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

func TestMain(m *testing.M) { awstest.Main(m) }

func connected(t *testing.T, cloud *awssim.Cloud) *Client {
	t.Helper()
	env := cloud.Env()
	c, err := connect(t.Context(), &settings{Region: awssim.Region}, engine.Process{Getenv: func(name string) string { return env[name] }})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// So many calls are throttled that the SDK's own retry quota would run out.
func TestClientRidesOutTokenBuckets(t *testing.T) {
	t.Parallel()
	const operation, bucketSize, throttled = "DescribeInstanceAttribute", 100, 120
	cloud := awssim.Start()
	defer cloud.Close()
	id, c := awstest.Launch(t, cloud, 1)[0], connected(t, cloud)
	cloud.EnforceRateLimits()
	cloud.Do(func() { cloud.BucketsFrozen = true })
	cloud.Inject(sim.Fault{Operation: operation, Skip: bucketSize + throttled, Before: func() { cloud.BucketsFrozen = false }})
	var readers sync.WaitGroup
	for range 40 {
		readers.Go(func() {
			for range 5 {
				if _, err := c.Attribute(t.Context(), id, "userData"); err != nil {
					t.Error(err)
				}
			}
		})
	}
	readers.Wait()
	refused := slices.DeleteFunc(cloud.Calls().Named(operation), func(c sim.Call) bool { return c.Status == http.StatusOK })
	if len(refused) < throttled {
		t.Errorf("%d calls were throttled, want %d or more", len(refused), throttled)
	}
}

func TestBatchesFollowPagesAndSurviveBadIDs(t *testing.T) {
	t.Parallel()
	cloud := awssim.Start()
	defer cloud.Close()
	const missing = "i-0ffffffffffffffff"
	ids, c := awstest.Launch(t, cloud, 260), connected(t, cloud)
	found, err := c.instances.GetAll(t.Context(), append(ids, missing)...)
	volumes, volumeErr := c.volumes.GetAll(t.Context(), append(ids, missing)...)
	if err != nil || volumeErr != nil || len(found) != len(ids) || len(volumes) != len(ids) {
		t.Errorf("found %d instances and %d volumes of %d: %v, %v", len(found), len(volumes), len(ids), err, volumeErr)
	}

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	var others sync.WaitGroup
	others.Go(func() { _, _ = c.CPUCredits(t.Context(), missing) })
	others.Go(func() { _, _ = c.CPUCredits(cancelled, ids[1]) })
	if credits, err := c.CPUCredits(t.Context(), ids[0]); credits != "unlimited" {
		t.Errorf("the credits are %q: %v", credits, err)
	}
	others.Wait()
}
