//go:build crosscheck

package oci_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest/ocitest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ocisim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/tfcli"
)

// besideUpstream returns a folder that has both providers, with every call of
// upstream's kept on loopback.
func besideUpstream(t *testing.T) (*acctest.Folder, *ocisim.Cloud) {
	t.Helper()
	cli, err := tfcli.Find(t.Context(), tfcli.Terraform)
	if err != nil {
		t.Fatal(err)
	}
	upstream, err := tfcli.Upstream(t.Context(), "oci")
	if err != nil {
		t.Fatal(err)
	}
	folder, cloud := instances.Folder(t, cli)
	tunnel := cloud.StartTunnel()
	t.Cleanup(tunnel.Close)
	maps.Copy(folder.Env, tunnel.Env())
	folder.Overrides["hashicorp/oci"] = upstream
	folder.Tolerates = []string{`defined_tags: planned value .*Oracle-Tags`}
	return folder, cloud
}

// configure writes the resources for upstream, or with the one added line for us.
func configure(folder *acctest.Folder, provider string, bodies map[string]string) {
	resources := block(`provider "oci"`, `ignore_defined_tags = ["Oracle-Tags.CreatedBy", "Oracle-Tags.CreatedOn"]`)
	for address, body := range bodies {
		kind, name, _ := strings.Cut(address, ".")
		resources += block(fmt.Sprintf("resource %q %q", kind, name), provider, strings.ReplaceAll(body, "{name}", name))
	}
	folder.Configure(resources)
}

const ours, upstreams = "provider = patched", ""

func crosscheckBodies(t *testing.T) map[string]string {
	t.Helper()
	// Upstream never settles on a VNIC's defined tags, or on a key in another case.
	settling := strings.NewReplacer(`defined_tags = { "Operations.Team" = "web" }`, "", "operations.team", "Operations.Team")
	richBody, err := acctest.Overlay(instances.Base, settling.Replace(ocitest.Rich))
	if err != nil {
		t.Fatal(err)
	}
	return map[string]string{
		"oci_core_instance.seed":  acctest.FixtureBody(t, instanceFixture+"main.tf"),
		"oci_core_instance.rich":  richBody,
		"oci_core_instance.plain": ocitest.Placed + ocitest.FixedShape + quoted("image", ocitest.ImageOne) + "\n" + quoted("subnet_id", ocitest.Subnet),
		"oci_core_instance.metal": ocitest.Lines(ocitest.Placed, `shape = "BM.Standard.E4.128"`, `state = "STOPPED"`, `ipxe_script = "#!ipxe"`,
			"compute_cluster_id = "+ocitest.OCID("computecluster", "one"), "is_pv_encryption_in_transit_enabled = true",
			ocitest.FromImage("ocid1.image.oc1.phx.windows", quoted("kms_key_id", ocitest.KeyOne), "boot_volume_vpus_per_gb = 20"),
			ocitest.VNIC("assign_public_ip = false", "assign_private_dns_record = false", "assign_ipv6ip = true",
				block("ipv6address_ipv6subnet_cidr_pair_details", `ipv6address = "2001:db8::1"`)),
			block("platform_config", `type = "AMD_MILAN_BM"`, `numa_nodes_per_socket = "NPS2"`, "are_virtual_instructions_enabled = false"),
			block("licensing_configs", `type = "WINDOWS"`, `license_type = "BRING_YOUR_OWN_LICENSE"`),
			block("availability_config", "is_live_migration_preferred = false"),
			block("preemptible_instance_config", block("preemption_action", `type = "TERMINATE"`)),
			block("placement_constraint_details", `type = "HOST_GROUP"`, "compute_host_group_id = "+ocitest.OCID("computehostgroup", "one")),
			block("launch_volume_attachments", `type = "iscsi"`,
				block("launch_create_volume_details", `volume_creation_type = "ATTRIBUTES"`, "size_in_gbs = 50")),
		),
		"oci_containerengine_addon.seed": acctest.FixtureBody(t, addonFixture+"main.tf"),
	}
}

func TestCrosscheckOCI_adoptAndHandBack(t *testing.T) {
	t.Parallel()
	folder, cloud := besideUpstream(t)
	bodies := crosscheckBodies(t)
	configure(folder, upstreams, bodies)
	folder.Apply()
	created := cloud.Live()

	configure(folder, ours, bodies)
	folder.WantEmptyPlan("-refresh=false")
	folder.WantEmptyPlan()

	edits := strings.NewReplacer("1:5", "1:6", "memory_in_gbs = 4", "memory_in_gbs = 8", `"network"`, `"edge"`, `"Web"`, `"api"`, "= 60", "= 70")
	for address, body := range bodies {
		bodies[address] = edits.Replace(body)
	}
	configure(folder, ours, bodies)
	if actions := folder.Apply().Actions; len(actions) != 3 {
		t.Errorf("our apply did %v, want three updates", actions)
	}

	configure(folder, upstreams, bodies)
	folder.WantEmptyPlan()
	if live := cloud.Live(); !slices.Equal(live, created) || len(live) != len(bodies) {
		t.Errorf("upstream created %v, and now there are %v", created, live)
	}
	folder.Must("destroy")
	if live := cloud.Live(); len(live) > 0 {
		t.Errorf("upstream's destroy left %v", live)
	}
}

func TestCrosscheckOCI_upstreamTakesWhatWeCreated(t *testing.T) {
	t.Parallel()
	folder, cloud := besideUpstream(t)
	bodies := crosscheckBodies(t)
	configure(folder, ours, bodies)
	folder.Apply()
	configure(folder, upstreams, bodies)
	folder.WantEmptyPlan()

	// A resize makes upstream follow a work request, through the tunnel.
	bodies["oci_core_instance.seed"] = strings.Replace(bodies["oci_core_instance.seed"], "memory_in_gbs = 4", "memory_in_gbs = 8", 1)
	configure(folder, upstreams, bodies)
	cloud.TakeCalls()
	folder.Must("apply")
	if calls := cloud.TakeCalls(); len(calls.Named("GetWorkRequest")) == 0 {
		t.Errorf("upstream's resize called %v", calls.Operations())
	}
}

type schemaBlock struct {
	Attributes map[string]struct {
		Type       any
		NestedType *nestedType `json:"nested_type"`
	}
	BlockTypes map[string]struct {
		NestingMode string `json:"nesting_mode"`
		Block       schemaBlock
	} `json:"block_types"`
}

type nestedType struct {
	NestingMode string `json:"nesting_mode"`
	Attributes  map[string]struct{ Type any }
}

// plain returns the type as an older provider declares it.
func (n nestedType) plain() any {
	fields := map[string]any{}
	for name, field := range n.Attributes {
		fields[name] = field.Type
	}
	return []any{n.NestingMode, []any{"object", fields}}
}

// types returns the type of each attribute and the nesting of each block, by path.
func (b schemaBlock) types(prefix string) acctest.Facts {
	types := acctest.Facts{}
	for name, attribute := range b.Attributes {
		if attribute.NestedType != nil {
			attribute.Type = attribute.NestedType.plain()
		}
		types[prefix+name] = fmt.Sprint(attribute.Type)
	}
	for name, nested := range b.BlockTypes {
		types[prefix+name] = nested.NestingMode
		maps.Copy(types, nested.Block.types(prefix+name+"."))
	}
	return types
}

func TestCrosscheckOCI_schemas(t *testing.T) {
	t.Parallel()
	folder, _ := besideUpstream(t)
	configure(folder, upstreams, nil)
	output, err := folder.Run(t.Context(), "providers", "schema", "-json")
	var schemas struct {
		Providers map[string]struct {
			Resources map[string]struct{ Block schemaBlock } `json:"resource_schemas"`
		} `json:"provider_schemas"`
	}
	if err != nil || json.Unmarshal([]byte(output), &schemas) != nil {
		t.Fatalf("reading the schemas: %v", err)
	}

	newerThanUpstream := map[string]acctest.Facts{instances.Type: {
		"create_vnic_details.private_ip_id":                                   "string",
		"create_vnic_details.ipv6address_ipv6subnet_cidr_pair_details.ipv6id": "string",
		"shape_config.local_volume_size_in_gbs":                               "number",
	}}
	for _, kind := range []string{instances.Type, addons.Type} {
		got := schemas.Providers["registry.terraform.io/"+tfcli.Source].Resources[kind].Block.types("")
		want := schemas.Providers["registry.terraform.io/hashicorp/oci"].Resources[kind].Block.types("")
		maps.Copy(want, newerThanUpstream[kind])
		got.Check(t, want)
		if len(got) != len(want) || len(got) == 0 {
			t.Errorf("%s has %d attributes, want %d", kind, len(got), len(want))
		}
	}
}
