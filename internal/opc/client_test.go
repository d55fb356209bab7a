package opc

import (
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/opcsim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

func newClient(t *testing.T, password string) (*Client, *opcsim.Cloud) {
	t.Helper()
	t.Parallel()
	cloud := opcsim.Start()
	t.Cleanup(cloud.Close)
	cloud.SeedUpstream()
	given := settings{User: opcsim.User, Password: password, IdentityDomain: opcsim.Domain, Endpoint: cloud.URL}
	c, err := connect(t.Context(), &given, engine.Process{})
	if err != nil {
		t.Fatal(err)
	}
	return c, cloud
}

// get reads the seeded orchestration.
func get(t *testing.T, c *Client) error {
	return c.Call(t.Context(), http.MethodGet, c.Own.Qualify("web").URL("/platform/v1/orchestration"), nil, nil)
}

// readTogether makes concurrent reads, and returns the calls that they took.
func readTogether(t *testing.T, c *Client, cloud *opcsim.Cloud, readers int) sim.Calls {
	t.Helper()
	var reading sync.WaitGroup
	for range readers {
		reading.Go(func() {
			if err := get(t, c); err != nil {
				t.Error(err)
			}
		})
	}
	reading.Wait()
	return cloud.TakeCalls()
}

func TestClient_eachExpiryCostsOneSignIn(t *testing.T) {
	c, cloud := newClient(t, opcsim.Password)
	for range 3 {
		if signIns := readTogether(t, c, cloud, 20).Named(opcsim.Authenticate); len(signIns) != 1 {
			t.Errorf("20 readers signed in %d times", len(signIns))
		}
		cloud.ExpireSessions()
	}
}

func TestClient_renewsBeforeExpiry(t *testing.T) {
	c, cloud := newClient(t, opcsim.Password)
	now := time.Now()
	c.now = func() time.Time { return now }
	readTogether(t, c, cloud, 1)
	for _, want := range [][]string{{opcsim.GetOrchestration}, {opcsim.Authenticate, opcsim.GetOrchestration}} {
		now = now.Add(13 * time.Minute)
		if got := readTogether(t, c, cloud, 1).Operations(); !slices.Equal(got, want) {
			t.Errorf("the calls are %v, want %v", got, want)
		}
	}
}

func TestClient_takesANewerCookie(t *testing.T) {
	c, cloud := newClient(t, opcsim.Password)
	cloud.RotateCookies()
	first, second := readTogether(t, c, cloud, 1), readTogether(t, c, cloud, 1)
	if len(second) != 1 || second[0].Header.Get("Cookie") == first[1].Header.Get("Cookie") {
		t.Errorf("the second read did not use the first one's cookie: %v", second.Operations())
	}
}

func TestClient_repeatsARefusedCallOnce(t *testing.T) {
	c, cloud := newClient(t, opcsim.Password)
	cloud.Inject(sim.Fault{Operation: opcsim.GetOrchestration, Rewrite: func(sim.Response) sim.Response {
		return sim.Response{Status: http.StatusUnauthorized}
	}})
	if err := get(t, c); !cloudapi.HasStatus(err, http.StatusUnauthorized) || len(cloud.Calls()) != 4 {
		t.Errorf("got %v after %v", err, cloud.Calls().Operations())
	}
}

func TestClient_triesAWrongPasswordOnce(t *testing.T) {
	c, cloud := newClient(t, "wrong")
	for range 3 {
		if err := get(t, c); !cloudapi.HasStatus(err, http.StatusUnauthorized) {
			t.Errorf("got %v", err)
		}
	}
	if calls := cloud.Calls(); len(calls) != 1 {
		t.Errorf("the calls are %v", calls.Operations())
	}
}
