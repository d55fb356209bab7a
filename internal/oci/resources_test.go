package oci_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest/ocitest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ocisim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci/addon"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci/instance"
)

type session = acctest.Session[*ocisim.Cloud]

const (
	instanceFixture = "instance/testdata/oci_instance_seed/"
	addonFixture    = "addon/testdata/oci_addon_seed/"
)

// The tests of this package are those of the client, and those that span both resources.
var (
	loaded    = oci.Cloud.Load(instance.Resource, addon.Resource)
	instances = ocitest.Instances(loaded)
	addons    = ocitest.Addons(loaded)
)

// Short names for what the tests use most.
var (
	block  = ocitest.Block
	quoted = ocitest.Quoted
)

// TestAccOCI_fixtures runs the reported configurations, with upstream's state, under the real CLIs.
func TestAccOCI_fixtures(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		for _, fixture := range []struct{ folder, kind, address, from, to, action string }{
			{instanceFixture, instances.Type, "oci_core_instance.seed[0]", ocitest.ImageOne, ocitest.ImageTwo, "replace"},
			{addonFixture, addons.Type, "oci_containerengine_addon.seed", "1:5", "1:6", "update"},
		} {
			folder, cloud := instances.Folder(t, cli)
			cloud.Seed()
			folder.LoadState(fixture.folder + "terraform.tfstate")
			config := acctest.Block(fixture.kind, "seed", acctest.FixtureBody(t, fixture.folder+"main.tf"))
			folder.Configure(config)
			folder.WantEmptyPlan("-refresh=false")
			folder.WantEmptyPlan()

			folder.Configure(strings.Replace(config, fixture.from, fixture.to, 1))
			if action := folder.Apply().Actions[fixture.address]; action != fixture.action {
				t.Errorf("the edit of %s planned %q, want %q", fixture.address, action, fixture.action)
			}
		}
	})
}
