// Package ocitest holds what the tests of the OCI client and its resources share.
package ocitest

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ocisim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
)

// Instances describes oci_core_instance, as the loaded cloud serves it.
func Instances(loaded *table.Cloud) acctest.Resource[*ocisim.Cloud] {
	return acctest.Resource[*ocisim.Cloud]{
		Cloud: loaded,
		Type:  "oci_core_instance",
		Start: func() *ocisim.Cloud {
			cloud := ocisim.Start()
			cloud.AddBootVolume(SpareVolume, Compartment)
			return cloud
		},
		Base: Placed + FixedShape + FromImage(ImageOne) + VNIC(),
		Inspect: func(cloud *ocisim.Cloud, id string) any {
			if !slices.Contains(cloud.Live(), id) {
				return nil
			}
			return cloud.Machine(id)
		},
		Live: (*ocisim.Cloud).Live,
	}
}

// Addons describes oci_containerengine_addon, as the loaded cloud serves it.
func Addons(loaded *table.Cloud) acctest.Resource[*ocisim.Cloud] {
	return acctest.Resource[*ocisim.Cloud]{
		Cloud: loaded,
		Type:  "oci_containerengine_addon",
		Start: ocisim.Start,
		Base: `
			cluster_id                       = "ocid1.cluster.oc1.phx.{name}"
			addon_name                       = "ClusterAutoscaler"
			remove_addon_resources_on_delete = true
		`,
		Inspect: func(cloud *ocisim.Cloud, id string) any {
			if id == "" || cloud.Addon(id) == nil {
				return nil
			}
			return struct {
				*ocisim.Addon
				ID string `json:"id"`
			}{cloud.Addon(id), id}
		},
		Live: (*ocisim.Cloud).Live,
	}
}

// UpstreamSession returns a session that holds the state and the configuration of a fixture.
func UpstreamSession(t *testing.T, resource acctest.Resource[*ocisim.Cloud], fixture string) *acctest.Session[*ocisim.Cloud] {
	t.Helper()
	s := resource.Session(t)
	s.Cloud.Seed()
	s.Base = strings.NewReplacer("count = 1", "", "${count.index}", "0").Replace(acctest.FixtureBody(t, fixture+"main.tf"))
	s.LoadState(fixture + "terraform.tfstate")
	return s
}

// BriefRetries rides out one fault, and gives up on a lasting one within a second.
func BriefRetries(*ocisim.Cloud) string { return Block("oci", "retry_duration_seconds = 1") }

// WithoutRetries spares a test the real time that the retries of each 404 take.
func WithoutRetries(resource acctest.Resource[*ocisim.Cloud]) acctest.Resource[*ocisim.Cloud] {
	resource.Provider = func(*ocisim.Cloud) string { return Block("oci", "disable_auto_retries = true") }
	return resource
}

// Answering replaces the body of every answer to an operation.
func Answering(operation, body string) sim.Fault {
	return sim.Fault{Operation: operation, Rewrite: func(response sim.Response) sim.Response {
		response.Body = []byte(body)
		return response
	}}
}

// WantBodies checks the whole JSON of each call of an operation.
func WantBodies(t *testing.T, outcome *acctest.Outcome, operation string, bodies ...string) {
	t.Helper()
	var got []string
	for _, call := range outcome.Calls.Named(operation) {
		got = append(got, call.Body)
	}
	if !slices.EqualFunc(got, bodies, func(a, b string) bool {
		var x, y any
		return json.Unmarshal([]byte(a), &x) == nil && json.Unmarshal([]byte(b), &y) == nil && reflect.DeepEqual(x, y)
	}) {
		t.Errorf("%s sent\n%s\nwant\n%s", operation, got, bodies)
	}
}
