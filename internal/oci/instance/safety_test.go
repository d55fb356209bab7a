package instance_test

import (
	"slices"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest/ocitest"
)

// sideBySide puts spellings and related arguments next to each other.
func sideBySide() []acctest.Case {
	const size, tag = "Instance.shapeConfig.", "Instance.definedTags.Operations."
	json := func(a, b string) string {
		return "extended_metadata = {\n" + lines(quoted("a", a), quoted("b", b)) + "}"
	}
	plugins := func(first, second, state string) string {
		return block("agent_config", block("plugins_config", quoted("name", first), `desired_state = "ENABLED"`),
			block("plugins_config", quoted("name", second), quoted("desired_state", state)))
	}
	return []acctest.Case{
		stages("extended_metadata", stage{Config: json(`{"x":1,"y":2}`, "one")},
			to(json(`{ "y": 2, "x": 1 }`, "one"), nothing, nil),
			to(json(`{ "y": 2, "x": 1 }`, "two"), updates, facts{"Instance.extendedMetadata.b": "two"})),
		stages("defined_tags", stage{Config: `defined_tags = { "Operations.Team" = "red", "Operations.CostCenter" = "one" }`},
			to(`defined_tags = { "operations.team" = "red", "Operations.CostCenter" = "one" }`, stateOnly, nil),
			to(`defined_tags = { "OPERATIONS.TEAM" = "red", "Operations.CostCenter" = "two" }`, updates, facts{tag + "Team": "red", tag + "CostCenter": "two"})),
		stages("shape_config.memory_in_gbs", stage{Config: flex("ocpus = 2", "memory_in_gbs = 8")},
			to(flex("ocpus = 2", "memory_in_gbs = 16"), reboots, facts{size + "ocpus": "2", size + "memoryInGBs": "16"})),
		stages("agent_config.plugins_config", stage{Config: plugins("Bastion", "Logs", "ENABLED")},
			to(plugins("Logs", "Bastion", "ENABLED"), stateOnly, nil),
			to(plugins("Logs", "Bastion", "DISABLED"), updates, facts{"Instance.agentConfig.pluginsConfig.1.desiredState": "DISABLED"})),
	}
}

func TestSafety(t *testing.T) {
	t.Parallel()
	ocitest.WithoutRetries(instances).Safety(t, acctest.Safety{
		Cases: slices.Concat(matrixCases(), sideBySide()),
		Protective: []string{
			"source_details.kms_key_id", "is_pv_encryption_in_transit_enabled", "launch_options.is_pv_encryption_in_transit_enabled",
			"platform_config.is_secure_boot_enabled", "platform_config.is_measured_boot_enabled",
			"platform_config.is_trusted_platform_module_enabled", "platform_config.is_memory_encryption_enabled",
			"instance_options.are_legacy_imds_endpoints_disabled", "create_vnic_details.nsg_ids", "create_vnic_details.assign_public_ip",
		},
		Exceptions: []acctest.Exception{
			{
				Failure: `^rewritten/(create_vnic_details.hostname_label|dedicated_vm_host_id)#4: .*no warning of the create names it`,
				Reason:  "A launch takes an empty value and an unset one alike, so nothing is rewritten.",
			},
			{
				Failure: `^rewritten/(metadata#1|extended_metadata#2): .*no warning of the create names it`,
				Reason:  "The cloud only adds an entry there, as an instance configuration may. It is another's, and stays.",
			},
			{
				Failure: `^secret/.*: the state repeats ((create_vnic_details\.)?(subnet_id|hostname_label|private_ip) at (create_vnic_details\.)?(subnet_id|hostname_label|private_ip)|` +
					`image at source_details.source_id|source_details.source_id at image)$`,
				Reason: "Upstream's schema has these both at the top level and in a block.",
			},
			{Failure: `^secret/.*: the state repeats display_name at create_vnic_details.display_name$`, Reason: "OCI names the VNIC after the instance."},
			{
				Failure: `^late/shape_config.nvmes#\d: after the saved plan of shape_config.(o|v)cpus#1: Instance.shapeConfig.localDisks `,
				Reason:  "OCI derives the drives from a new count of processors unless nvmes is set, and the plan shows them as unknown.",
			},
			{
				Failure: `^late/(shape_config|shape|platform_config)[\w.]*#\d: after the saved plan of shape_config[\w.]*#\d: the apply writes \[UpdateInstance\], and fails: .*` +
					`UpdateInstance: (nvmes is not valid|localVolumeSizeInGBs is required|Memory must be)`,
				Reason: "The outside change is a new shape, for which OCI refuses the planned size. Nothing is changed.",
			},
		},
	})
}
