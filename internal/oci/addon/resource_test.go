package addon_test

import (
	"runtime/debug"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest/ocitest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci/addon"
)

type (
	facts = acctest.Facts
	stage = acctest.Stage
)

const addonFixture = "testdata/oci_addon_seed/"

var addons = ocitest.Addons(oci.Cloud.Load(addon.Resource))

// Short names for what the tests use most.
var (
	block   = ocitest.Block
	quoted  = ocitest.Quoted
	step    = ocitest.Step
	walk    = ocitest.Walk
	to      = ocitest.To
	spelled = ocitest.Spelled
)

const (
	oddText = ocitest.OddText
	here    = ocitest.Here
)

// TestMain trades memory for time, as thousands of short-lived providers make much garbage.
func TestMain(m *testing.M) {
	debug.SetGCPercent(400)
	m.Run()
}

func setting(key, value string) string {
	return block("configurations", quoted("key", key), quoted("value", value))
}
