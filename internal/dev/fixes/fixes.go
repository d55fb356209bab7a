// Package fixes shows the five reported faults fixed, through a real CLI, on the
// sandbox or on the user's own accounts.
package fixes

import (
	"embed"
	"strconv"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/awssim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ibmsim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ocisim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/opcsim"
)

//go:embed configs
var configs embed.FS

// Fix is one reported configuration and the edits that went wrong upstream.
type Fix struct {
	// Type is the resource type, and names the file in configs.
	Type string
	// Inputs map a variable to the text that it replaces on a real account.
	Inputs map[string]string

	cloud    string
	upstream string
	prepare  func(*sandbox.Sandbox)
	// launch are the writes of the create.
	launch []string
	edits  []edit
}

// edit replaces one piece of the configuration.
type edit struct {
	from, to string
	// action is what the plan must say: "update", "replace", or "" for nothing.
	action string
	// shown are phrases that the plan must show.
	shown  []string
	writes []string
	// look returns what the simulator has afterwards, which must equal has.
	look func(box *sandbox.Sandbox, id string) string
	has  string
	// sandboxOnly marks an edit that a real account has nothing for.
	sandboxOnly bool
}

const (
	firstImage, secondImage = "ocid1.image.oc1.phx.imageone", "ocid1.image.oc1.phx.imagetwo"
	firstPool, secondPool   = "ocid1.nodepool.oc1.phx.poolone", "ocid1.nodepool.oc1.phx.pooltwo"
	userData                = "IyEvYmluL3NoCmVjaG8gd29ya2VyCg=="
)

// All are the five fixes.
var All = []Fix{
	{
		Type: "oci_core_instance", cloud: "oci",
		upstream: "a new source_id plans an update, which then discards the boot disk",
		Inputs: map[string]string{
			"TESTACC_OCI_AVAILABILITY_DOMAIN": "Uocm:PHX-AD-1",
			"TESTACC_OCI_COMPARTMENT":         "ocid1.compartment.oc1..gateways",
			"TESTACC_OCI_SUBNET":              "ocid1.subnet.oc1.phx.public",
			"TESTACC_OCI_SECURITY_GROUP":      "ocid1.networksecuritygroup.oc1.phx.gateways",
			"TESTACC_OCI_DEFINED_TAG":         "Operations.Team",
			"TESTACC_OCI_IMAGE":               firstImage,
			"TESTACC_OCI_OTHER_IMAGE":         secondImage,
		},
		launch: []string{"LaunchInstance"},
		edits: []edit{{
			from: `source_id               = "` + firstImage + `"`, to: `source_id               = "` + secondImage + `"`,
			action: "replace", shown: []string{"forces replacement"}, writes: []string{"TerminateInstance", "LaunchInstance"},
			look: func(box *sandbox.Sandbox, id string) string { return box.OCI.Machine(id).Instance.ImageID }, has: secondImage,
		}},
	},
	{
		Type: "oci_containerengine_addon", cloud: "oci",
		upstream: "a changed configurations value plans nothing",
		Inputs: map[string]string{
			"TESTACC_OCI_CLUSTER":         "ocid1.cluster.oc1.phx.seed",
			"TESTACC_OCI_NODE_POOL":       firstPool,
			"TESTACC_OCI_OTHER_NODE_POOL": secondPool,
		},
		launch: []string{"InstallAddon"},
		edits: []edit{{
			from: "1:5:" + secondPool, to: "1:6:" + secondPool,
			action: "update", shown: []string{"1:5:" + secondPool, "1:6:" + secondPool}, writes: []string{"UpdateAddon"},
			look: func(box *sandbox.Sandbox, id string) string { return nodes(box.OCI.Addon(id)) },
			has:  "1:2:" + firstPool + ",1:6:" + secondPool,
		}},
	},
	{
		Type: "opc_compute_orchestrated_instance", cloud: "opc",
		upstream: "short and qualified sec_lists names force a replacement",
		Inputs: map[string]string{
			"TESTACC_OPC_CONTAINER":      strings.TrimSuffix(opcsim.Own, "/"),
			"TESTACC_OPC_SSH_KEY":        "deploy-key",
			"TESTACC_OPC_BOOT_VOLUME":    "web-boot",
			"TESTACC_OPC_DATA_VOLUME":    "web-data",
			"TESTACC_OPC_IP_RESERVATION": "web-ip",
			"TESTACC_OPC_SECURITY_LIST":  "web-seclist",
		},
		launch: []string{opcsim.CreateOrchestration},
		edits: []edit{
			{from: `["web-seclist"]`, to: `["` + opcsim.Own + `web-seclist"]`, look: secLists, has: opcsim.Own + "web-seclist"},
			{
				from: opcsim.Own, to: opcsim.Theirs, sandboxOnly: true,
				action: "replace", writes: []string{opcsim.DeleteOrchestration, opcsim.CreateOrchestration},
				look: secLists, has: opcsim.Theirs + "web-seclist",
			},
		},
	},
	{
		Type: "ibm_pi_instance", cloud: "ibm",
		upstream: `pi_sys_type and pi_user_data "update" and do nothing`,
		Inputs: map[string]string{
			"TESTACC_IBM_WORKSPACE":      ibmsim.Workspace,
			"TESTACC_IBM_IMAGE":          ibmsim.RHELImage,
			"TESTACC_IBM_KEY_PAIR":       "deploy-key",
			"TESTACC_IBM_NETWORK":        ibmsim.PrivateNetwork,
			"TESTACC_IBM_OTHER_NETWORK":  ibmsim.PublicNetwork,
			"TESTACC_IBM_SYS_TYPE":       "s922",
			"TESTACC_IBM_OTHER_SYS_TYPE": "e980",
		},
		launch: []string{ibmsim.CreateInstance},
		edits: []edit{
			{
				from: `"s922"`, to: `"e980"`,
				action: "replace", shown: []string{"forces replacement"}, writes: []string{ibmsim.DeleteInstance, ibmsim.CreateInstance},
				look: func(box *sandbox.Sandbox, id string) string { return powerInstance(box, id).SysType }, has: "e980",
			},
			{
				from: `"tier3"`, to: "\"tier3\"\n  pi_user_data         = \"" + userData + `"`,
				action: "replace", shown: []string{"forces replacement"}, writes: []string{ibmsim.DeleteInstance, ibmsim.CreateInstance},
				look: func(box *sandbox.Sandbox, id string) string { return powerInstance(box, id).Launch.UserData }, has: userData,
			},
		},
	},
	{
		Type: "aws_instance", cloud: "aws",
		upstream: "create needs ec2:ModifyInstanceAttribute, which is denied here",
		Inputs:   map[string]string{"TESTACC_AWS_IMAGE": awssim.Image, "TESTACC_AWS_SUBNET": awssim.Subnet},
		prepare:  func(box *sandbox.Sandbox) { box.AWS.Deny("ModifyInstanceAttribute") },
		launch:   []string{"RunInstances"},
		edits: []edit{{
			from: awssim.Subnet + `"`, to: awssim.Subnet + "\"\n\n  source_dest_check = false",
			action: "update", shown: []string{"true -> false"}, writes: []string{"ModifyNetworkInterfaceAttribute"},
			look: sourceDestCheck, has: "false",
		}},
	},
}

func nodes(addon *ocisim.Addon) string {
	for _, setting := range addon.Configurations {
		if setting.Key == "nodes" {
			return setting.Value
		}
	}
	return ""
}

func secLists(box *sandbox.Sandbox, id string) string {
	return strings.Join(box.OPC.Orchestration(id).Objects[0].Health.Instance.Networking["eth0"].SecLists, ",")
}

func powerInstance(box *sandbox.Sandbox, id string) ibmsim.Instance {
	_, instanceID, _ := strings.Cut(id, "/")
	record, _ := box.IBM.Instance(instanceID)
	return record
}

func sourceDestCheck(box *sandbox.Sandbox, id string) (flag string) {
	box.AWS.Edit(id, func(instance *awssim.Instance) { flag = strconv.FormatBool(instance.Primary().SourceDestCheck) })
	return flag
}
