package oci_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ocisim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci"
)

type (
	facts   = acctest.Facts
	stage   = acctest.Stage
	session = acctest.Session[*ocisim.Cloud]
)

const (
	compartment = "ocid1.compartment.oc1..test"
	imageOne    = "ocid1.image.oc1.phx.imageone"
	imageTwo    = "ocid1.image.oc1.phx.imagetwo"
	spareVolume = "ocid1.bootvolume.oc1.phx.spare"
	keyOne      = "ocid1.key.oc1.phx.one"
	keyTwo      = "ocid1.key.oc1.phx.two"
	subnet      = "ocid1.subnet.oc1.phx.{name}"

	instanceFixture = "testdata/oci_instance_seed/"
	addonFixture    = "testdata/oci_addon_seed/"

	// placed is a configuration that lacks a shape, a source and a network.
	placed = `
		availability_domain = "Uocm:PHX-AD-1"
		compartment_id      = "` + compartment + `"
	`
	fixedShape = "shape = \"VM.Standard2.1\"\n"
)

// TestMain trades memory for time, as thousands of short-lived providers make much garbage.
func TestMain(m *testing.M) {
	debug.SetGCPercent(400)
	m.Run()
}

// block writes an HCL block with one line for each argument.
func block(name string, lines ...string) string {
	return name + " {\n" + strings.Join(lines, "\n") + "\n}\n"
}

func lines(parts ...string) string { return strings.Join(parts, "\n") + "\n" }

func quoted(name, text string) string { return fmt.Sprintf("%s = %q", name, text) }

func fromImage(image string, more ...string) string {
	return block("source_details", append(more, `source_type = "image"`, quoted("source_id", image))...)
}

func fromVolume(volume string, more ...string) string {
	return block("source_details", append(more, `source_type = "bootVolume"`, quoted("source_id", volume))...)
}

func vnic(more ...string) string {
	return block("create_vnic_details", append(more, quoted("subnet_id", subnet))...)
}

func flex(size ...string) string {
	return lines(`shape = "VM.Standard.E4.Flex"`, block("shape_config", size...))
}

func setting(key, value string) string {
	return block("configurations", quoted("key", key), quoted("value", value))
}

var instances = acctest.Resource[*ocisim.Cloud]{
	Cloud: oci.Cloud,
	Type:  "oci_core_instance",
	Start: func() *ocisim.Cloud {
		cloud := ocisim.Start()
		cloud.AddBootVolume(spareVolume, compartment)
		return cloud
	},
	Base: placed + fixedShape + fromImage(imageOne) + vnic(),
	Inspect: func(cloud *ocisim.Cloud, id string) any {
		if !slices.Contains(cloud.Live(), id) {
			return nil
		}
		return cloud.Machine(id)
	},
	Live: (*ocisim.Cloud).Live,
}

var addons = acctest.Resource[*ocisim.Cloud]{
	Cloud: oci.Cloud,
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

// briefRetries rides out one fault, and gives up on a lasting one within a second.
func briefRetries(*ocisim.Cloud) string { return block("oci", "retry_duration_seconds = 1") }

const oddText = `a "b" /../c?d=e&f %2F 'g' <é> 世界 \`

// answering replaces the body of every answer to an operation.
func answering(operation, body string) sim.Fault {
	return sim.Fault{Operation: operation, Rewrite: func(response sim.Response) sim.Response {
		response.Body = []byte(body)
		return response
	}}
}

// wantBodies checks the whole JSON of each call of an operation.
func wantBodies(t *testing.T, outcome *acctest.Outcome, operation string, bodies ...string) {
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
