package aws

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/awssim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

func launchOutside(t *testing.T, cloud *awssim.Cloud, count int) (ids []string) {
	t.Helper()
	for range count {
		id, err := cloud.Outside("RunInstances", map[string]string{"ImageId": awssim.Image, "InstanceType": "t3.micro"})
		if err != nil {
			t.Fatal(err)
		}
		ids = append(ids, id)
	}
	return ids
}

func connected(t *testing.T, cloud *awssim.Cloud) *client {
	t.Helper()
	env := cloud.Env()
	c, err := connect(t.Context(), &settings{Region: awssim.Region}, engine.Process{Getenv: func(name string) string { return env[name] }})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// It runs alone, as a busy processor would spread out the reads of a batch.
func TestAccAWSInstance_fleetCalls(t *testing.T) {
	const size = 100
	session := instances.Session(t)
	calls := session.PlanFleet(size, "", func() { session.Cloud.SetLatency(50 * time.Millisecond) }).Calls
	if len(calls) > size*9/2 || len(calls.Named("GetCallerIdentity")) != 1 {
		t.Errorf("%d instances took %d calls, %d of them to STS", size, len(calls), len(calls.Named("GetCallerIdentity")))
	}
}

func TestAccAWSInstance_oneAmongMany(t *testing.T) {
	t.Parallel()
	session := created(t)
	launchOutside(t, session.Cloud, 500)
	if calls := session.Plan("").Calls.Operations(); len(calls) != 8 {
		t.Errorf("one instance took the calls %v, want 8", calls)
	}
}

// Throttling is a matter of the client alone, so this spares itself the plans.
func TestClientRidesOutTokenBuckets(t *testing.T) {
	t.Parallel()
	cloud := awssim.Start()
	defer cloud.Close()
	id, c := launchOutside(t, cloud, 1)[0], connected(t, cloud)
	cloud.EnforceRateLimits()
	var readers sync.WaitGroup
	for range 40 {
		readers.Go(func() {
			for range 5 {
				if _, err := c.attribute(t.Context(), id, "userData"); err != nil {
					t.Error(err)
				}
			}
		})
	}
	readers.Wait()
	if calls := len(cloud.Calls().Named("DescribeInstanceAttribute")); calls == 200 {
		t.Skip("the machine was too slow to empty the bucket")
	}
}

func TestBatchesFollowPagesAndSurviveBadIDs(t *testing.T) {
	t.Parallel()
	cloud := awssim.Start()
	defer cloud.Close()
	const missing = "i-0ffffffffffffffff"
	ids, c := launchOutside(t, cloud, 260), connected(t, cloud)
	found, err := c.instances.GetAll(t.Context(), append(ids, missing)...)
	volumes, volumeErr := c.volumes.GetAll(t.Context(), append(ids, missing)...)
	if err != nil || volumeErr != nil || len(found) != len(ids) || len(volumes) != len(ids) {
		t.Errorf("found %d instances and %d volumes of %d: %v, %v", len(found), len(volumes), len(ids), err, volumeErr)
	}

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	var others sync.WaitGroup
	others.Go(func() { _, _ = c.cpuCredits(t.Context(), missing) })
	others.Go(func() { _, _ = c.cpuCredits(cancelled, ids[1]) })
	if credits, err := c.cpuCredits(t.Context(), ids[0]); credits != "unlimited" {
		t.Errorf("the credits are %q: %v", credits, err)
	}
	others.Wait()
}
