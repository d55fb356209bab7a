package instance_test

import (
	"runtime/debug"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest/ocitest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ocisim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci/instance"
)

type (
	facts   = acctest.Facts
	stage   = acctest.Stage
	session = acctest.Session[*ocisim.Cloud]
)

const instanceFixture = "testdata/oci_instance_seed/"

var instances = ocitest.Instances(oci.Cloud.Load(instance.Resource))

// Short names for what the tests use most.
var (
	block           = ocitest.Block
	lines           = ocitest.Lines
	quoted          = ocitest.Quoted
	ocid            = ocitest.OCID
	fromImage       = ocitest.FromImage
	vnic            = ocitest.VNIC
	flex            = ocitest.Flex
	upstreamSession = ocitest.UpstreamSession
	stateOnly       = ocitest.StateOnly
	nothing         = ocitest.Nothing
	writes          = ocitest.Writes
	step            = ocitest.Step
	walk            = ocitest.Walk
	cleared         = ocitest.Cleared
	to              = ocitest.To
	stages          = ocitest.Stages
	spelled         = ocitest.Spelled
)

const (
	compartment = ocitest.Compartment
	imageOne    = ocitest.ImageOne
	imageTwo    = ocitest.ImageTwo
	spareVolume = ocitest.SpareVolume
	keyOne      = ocitest.KeyOne
	placed      = ocitest.Placed
	fixedShape  = ocitest.FixedShape
	here        = ocitest.Here
)

// TestMain trades memory for time, as thousands of short-lived providers make much garbage.
func TestMain(m *testing.M) {
	debug.SetGCPercent(400)
	m.Run()
}

func fromVolume(volume string, more ...string) string {
	return block("source_details", append(more, `source_type = "bootVolume"`, quoted("source_id", volume))...)
}

func edit(s *session, change func(ocisim.Machine)) { s.Cloud.Edit(s.ID(), change) }
