package instance_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest/ocitest"
)

// What an edit must do.
var (
	updates     = stage{Want: acctest.Update, Writes: []string{"UpdateInstance"}}
	reboots     = stage{Want: acctest.Update, Writes: []string{"UpdateInstance"}, Warning: "reboots the instance"}
	updatesVNIC = stage{Want: acctest.Update, Writes: []string{"UpdateVnic"}}
	replaces    = stage{Want: acctest.Replace, Writes: []string{"TerminateInstance", "LaunchInstance"}, Warning: "deletes the boot volume"}
)

// lasting is the case of an argument whose live value stays when it is removed.
func lasting(argument, config, fact, first, second string, effect stage) acctest.Case {
	shown := strings.Trim(second[strings.LastIndex(second, " ")+1:], `"`)
	return walk(argument, config, fact, "", step(first, effect), step(second, effect), step(" => "+shown, nothing))
}

func local(argument, config, first, second string) acctest.Case {
	return walk(argument, config, "", "", step(first, stateOnly), step(second, stateOnly), step("", stateOnly))
}

// added is the case of a block whose live values stay when it is removed.
func added(arguments, config string, effect stage, cloud facts) acctest.Case {
	return stages(arguments, stage{}, to(config, effect, cloud), to("", nothing, cloud))
}

func onBase(base string, c acctest.Case) acctest.Case {
	c.Base = base
	return c
}

func matrixCases() []acctest.Case {
	return slices.Concat(generalCases(), optionCases(), shapeCases(), platformCases(), sourceCases(), volumeCases(), vnicCases(), placementCases())
}

func TestAccOCICoreInstance_matrix(t *testing.T) {
	t.Parallel()
	instances.Matrix(t, acctest.Matrix{
		Cases: matrixCases(),
		Unchangeable: []string{
			"licensing_configs.type", "preemptible_instance_config.preemption_action.type",
			"launch_volume_attachments.launch_create_volume_details.volume_creation_type",
		},
	})
}

func tagCases(prefix, config, record string, effect stage) []acctest.Case {
	// The plan keeps the default tags, which the configuration lacks.
	defined := lasting(prefix+"defined_tags", config, record+".definedTags.Operations.Team", `{ "Operations.Team" = "a" } => a`, `{ "operations.team" = "b" } => b`, effect)
	defined.Tolerates = `.*defined_tags: planned value .*Oracle-Tags`
	return []acctest.Case{
		defined,
		cleared(prefix+"freeform_tags", config, record+".freeformTags.team", `{ team = "a" } => a`, `{ team = "b" } => b`, effect),
		lasting(prefix+"security_attributes", config, record+".securityAttributes.zpr.level.value",
			`{ "zpr.level.value" = "low", "zpr.level.mode" = "enforce" } => low`, `{ "zpr.level.value" = "high", "zpr.level.mode" = "enforce" } => high`, effect),
		lasting(prefix+"display_name", config, record+".displayName", `"one"`, `"two"`, effect),
	}
}

func generalCases() []acctest.Case {
	powersOff := stage{Want: acctest.Update, Writes: []string{"InstanceAction"}, Warning: "shuts the instance down"}
	return append(tagCases("", here, "Instance", updates),
		acctest.TimeoutsCase("create", "update", "delete"),
		walk("availability_domain", here, "Instance.availabilityDomain", `"Uocm:PHX-AD-1"`,
			step(`"UOCM:phx-ad-1" => Uocm:PHX-AD-1`, nothing), step(`"Uocm:PHX-AD-2"`, replaces)),
		walk("compartment_id", here, "Instance.compartmentId", `"`+compartment+`"`, step(`"ocid1.compartment.oc1..other"`, writes("ChangeInstanceCompartment"))),
		lasting("fault_domain", here, "Instance.faultDomain", `"fault-domain-1" => FAULT-DOMAIN-1`, `"FAULT-DOMAIN-3"`, reboots),
		walk("state", here, "Instance.lifecycleState", "", step(`"stopped" => STOPPED`, powersOff), step(`"RUNNING"`, writes("InstanceAction")), step(" => RUNNING", nothing)),
		walk("state", here, "Instance.lifecycleState", `"STOPPED"`, step(" => STOPPED", nothing)),
		cleared("metadata", here, "Instance.metadata.role", `{ role = "a" } => a`, `{ role = "b" } => b`, updates),
		cleared("metadata", here, "Instance.metadata.user_data", `{ user_data = "YQ==" } => YQ==`, `{ user_data = "Yg==" } => Yg==`, replaces),
		walk("metadata", here, "Instance.metadata.ssh_authorized_keys", `{ ssh_authorized_keys = "a" } => a`,
			step(`{ ssh_authorized_keys = "a", role = "web" } => a`, updates), step(`{ ssh_authorized_keys = "b", role = "web" } => b`, replaces)),
		walk("extended_metadata", here, "Instance.extendedMetadata.app.port", "", step(`{ app = "{\"port\": 1}" } => 1`, updates),
			step(`{ app = "{ \"port\":1 }" } => 1`, nothing), step(`{ app = "{\"port\": 2}" } => 2`, updates), step(" => 2", nothing)),
		walk("extended_metadata", here, "Instance.extendedMetadata.user_data", "", step(`{ user_data = "YQ==" } => YQ==`, replaces), step("{} => ", replaces)),
		lasting("ipxe_script", here, "Instance.ipxeScript", `"#!ipxe-one"`, `"#!ipxe-two"`, replaces),
		walk("async", here, "", "", step("true", stateOnly), step("false", stateOnly), step("", nothing)),
		local("update_operation_constraint", here, `"AVOID_DOWNTIME"`, `"ALLOW_DOWNTIME"`),
		local("preserve_data_volumes_created_at_launch", here, "true", "false"),
		walk("preserve_boot_volume", here, "", "", step("true", stateOnly), step("false", stateOnly), step("", nothing)),
		walk("source_details.is_preserve_boot_volume_enabled", fromImage(imageOne, here), "", "", step("true", stateOnly), step("false", stateOnly), step("", nothing)),
	)
}

func optionCases() []acctest.Case {
	agent, availability := block("agent_config", here), block("availability_config", here)
	plugin := func(name, state string) string {
		return block("plugins_config", quoted("name", name), quoted("desired_state", state))
	}
	const plugins = "Instance.agentConfig.pluginsConfig."
	windows := placed + fixedShape + fromImage("ocid1.image.oc1.phx.windows") + vnic()
	return []acctest.Case{
		added("agent_config", block("agent_config", "is_monitoring_disabled = true"), updates, facts{"Instance.agentConfig.isMonitoringDisabled": "true"}),
		lasting("agent_config.is_monitoring_disabled", agent, "Instance.agentConfig.isMonitoringDisabled", "true", "false", updates),
		lasting("agent_config.is_management_disabled", agent, "Instance.agentConfig.isManagementDisabled", "true", "false", updates),
		lasting("agent_config.are_all_plugins_disabled", agent, "Instance.agentConfig.areAllPluginsDisabled", "true", "false", updates),
		stages("agent_config.plugins_config agent_config.plugins_config.name agent_config.plugins_config.desired_state", stage{},
			to(block("agent_config", plugin("Bastion", "ENABLED")), updates, facts{plugins + "0.name": "Bastion", plugins + "0.desiredState": "ENABLED"}),
			to(block("agent_config", plugin("Logs", "DISABLED")), updates, facts{plugins + "#": "1", plugins + "0.name": "Logs", plugins + "0.desiredState": "DISABLED"}),
			to(block("agent_config"), updates, facts{plugins + "#": "0"})),
		added("availability_config", block("availability_config", `recovery_action = "STOP_INSTANCE"`), updates,
			facts{"Instance.availabilityConfig.recoveryAction": "STOP_INSTANCE"}),
		lasting("availability_config.is_live_migration_preferred", availability, "Instance.availabilityConfig.isLiveMigrationPreferred", "false", "true", updates),
		lasting("availability_config.recovery_action", availability, "Instance.availabilityConfig.recoveryAction", `"STOP_INSTANCE"`, `"RESTORE_INSTANCE"`, updates),
		added("instance_options", block("instance_options", "are_legacy_imds_endpoints_disabled = true"), updates,
			facts{"Instance.instanceOptions.areLegacyImdsEndpointsDisabled": "true"}),
		lasting("instance_options.are_legacy_imds_endpoints_disabled", block("instance_options", here), "Instance.instanceOptions.areLegacyImdsEndpointsDisabled", "true", "false", updates),
		lasting("is_ai_enterprise_enabled", here, "Instance.isAIEnterpriseEnabled", "true", "false", updates),
		onBase(windows, added("licensing_configs", block("licensing_configs", `type = "windows"`, `license_type = "BRING_YOUR_OWN_LICENSE"`), reboots,
			facts{"Instance.licensingConfigs.0.licenseType": "BRING_YOUR_OWN_LICENSE"})),
		onBase(windows, lasting("licensing_configs.license_type", block("licensing_configs", `type = "WINDOWS"`, here),
			"Instance.licensingConfigs.0.licenseType", `"BRING_YOUR_OWN_LICENSE"`, `"OCI_PROVIDED"`, reboots)),
	}
}

func shapeCases() []acctest.Case {
	const size = "Instance.shapeConfig."
	sized := func(shape string, size ...string) string {
		return lines(quoted("shape", shape), block("shape_config", size...))
	}
	unshaped := placed + fromImage(imageOne) + vnic()
	return []acctest.Case{
		onBase(unshaped, walk("shape", here, "Instance.shape", `"VM.Standard2.1"`,
			step(" => VM.Standard2.1", nothing), step(`"VM.Standard2.2"`, reboots), step(`"BM.Standard3.64"`, replaces), step(`"VM.Standard2.1"`, replaces))),
		stages("shape_config shape", stage{},
			to(flex("ocpus = 2", "memory_in_gbs = 8"), reboots, facts{size + "ocpus": "2", size + "memoryInGBs": "8", "Instance.platformConfig.type": "AMD_VM"}),
			to(`shape = "VM.Standard.A1.Flex"`, reboots, facts{size + "ocpus": "2", size + "memoryInGBs": "8", "Instance.platformConfig.type": ""}),
			to(sized("VM.Standard2.2", "ocpus = 2"), reboots, facts{size + "memoryInGBs": "30"})),
		lasting("shape_config.ocpus", flex(here), size+"ocpus", "2", "4", reboots),
		lasting("shape_config.vcpus", flex(here), size+"vcpus", "4", "8", reboots),
		lasting("shape_config.memory_in_gbs", flex("ocpus = 2", here), size+"memoryInGBs", "4.1", "8", reboots),
		walk("shape_config.baseline_ocpu_utilization", flex(here), size+"baselineOcpuUtilization", "", step(`"BASELINE_1_1" => `, nothing),
			step(`"BASELINE_1_8"`, reboots), step(`"BASELINE_1_1"`, reboots), step(" => BASELINE_1_1", nothing)),
		lasting("shape_config.resource_management", flex(here), size+"resourceManagement", `"DYNAMIC"`, `"STATIC"`, reboots),
		lasting("shape_config.nvmes", sized("VM.DenseIO.E4.Flex", here), size+"localDisks", "2", "4", reboots),
		walk("shape_config.local_volume_size_in_gbs", sized("VM.DenseLV.E4.Flex", here), size+"localVolumeSizeInGBs", "100",
			step("200", reboots), step(" => 200", nothing), step("300", reboots)),
	}
}

func platformCases() []acctest.Case {
	const platform, options = "Instance.platformConfig.", "Instance.launchOptions."
	virtual := block("platform_config", `type = "intel_vm"`, here)
	metal := lines(`shape = "BM.Standard.E4.128"`, block("platform_config", `type = "AMD_MILAN_BM"`, here))
	launch := block("launch_options", here)
	return []acctest.Case{
		added("platform_config", block("platform_config", `type = "INTEL_VM"`, "is_secure_boot_enabled = true"), replaces, facts{platform + "isSecureBootEnabled": "true"}),
		stages("platform_config.type", stage{Config: block("platform_config", `type = "INTEL_VM"`)},
			to(flex("ocpus = 1")+block("platform_config", `type = "AMD_VM"`), reboots, facts{platform + "type": "AMD_VM"}),
			to(strings.ReplaceAll(metal, here, ""), replaces, facts{platform + "type": "AMD_MILAN_BM"})),
		lasting("platform_config.is_symmetric_multi_threading_enabled", virtual, platform+"isSymmetricMultiThreadingEnabled", "false", "true", reboots),
		lasting("platform_config.is_symmetric_multi_threading_enabled", metal, platform+"isSymmetricMultiThreadingEnabled", "false", "true", replaces),
		lasting("platform_config.is_secure_boot_enabled", virtual, platform+"isSecureBootEnabled", "true", "false", replaces),
		lasting("platform_config.is_measured_boot_enabled", virtual, platform+"isMeasuredBootEnabled", "true", "false", replaces),
		lasting("platform_config.is_trusted_platform_module_enabled", virtual, platform+"isTrustedPlatformModuleEnabled", "true", "false", replaces),
		lasting("platform_config.is_memory_encryption_enabled", virtual, platform+"isMemoryEncryptionEnabled", "true", "false", replaces),
		lasting("platform_config.is_access_control_service_enabled", metal, platform+"isAccessControlServiceEnabled", "true", "false", replaces),
		lasting("platform_config.are_virtual_instructions_enabled", metal, platform+"areVirtualInstructionsEnabled", "false", "true", replaces),
		lasting("platform_config.is_input_output_memory_management_unit_enabled", metal, platform+"isInputOutputMemoryManagementUnitEnabled", "true", "false", replaces),
		lasting("platform_config.numa_nodes_per_socket", metal, platform+"numaNodesPerSocket", `"NPS2"`, `"NPS4"`, replaces),
		lasting("platform_config.percentage_of_cores_enabled", metal, platform+"percentageOfCoresEnabled", "50", "75", replaces),
		lasting("platform_config.config_map", metal, platform+"configMap.mode", `{ mode = "a" } => a`, `{ mode = "b" } => b`, replaces),

		added("launch_options", block("launch_options", `network_type = "VFIO"`), reboots, facts{options + "networkType": "VFIO"}),
		walk("launch_options.boot_volume_type", launch, options+"bootVolumeType", "", step(`"ISCSI"`, reboots), step(`"IDE"`, replaces), step(" => IDE", nothing)),
		walk("launch_options.network_type", launch, options+"networkType", "", step(`"VFIO"`, reboots), step(`"E1000"`, replaces), step(" => E1000", nothing)),
		lasting("launch_options.firmware", launch, options+"firmware", `"BIOS"`, `"UEFI_64"`, replaces),
		lasting("launch_options.remote_data_volume_type", launch, options+"remoteDataVolumeType", `"ISCSI"`, `"SCSI"`, replaces),
		lasting("launch_options.is_consistent_volume_naming_enabled", launch, options+"isConsistentVolumeNamingEnabled", "false", "true", replaces),
		lasting("launch_options.is_pv_encryption_in_transit_enabled", launch, options+"isPvEncryptionInTransitEnabled", "true", "false", reboots),
		walk("is_pv_encryption_in_transit_enabled", here, options+"isPvEncryptionInTransitEnabled", "", step("false", stateOnly), step("true", replaces), step(" => true", nothing)),
	}
}

func sourceCases() []acctest.Case {
	const filter, sent = "source_details.instance_source_image_filter_details", "Launch.sourceDetails.instanceSourceImageFilterDetails."
	filtered := func(more ...string) string {
		return block("source_details", `source_type = "image"`, block("instance_source_image_filter_details", more...))
	}
	inCompartment := filtered(quoted("compartment_id", compartment), here)
	sourceless := placed + fixedShape + vnic()
	return []acctest.Case{
		stages("source_details.source_id source_details.source_type", stage{},
			to(fromImage(imageTwo), replaces, facts{"Instance.imageId": imageTwo}),
			to(block("source_details", `source_type = "IMAGE"`), nothing, facts{"Instance.imageId": imageTwo}),
			to(fromVolume(spareVolume), replaces, facts{"BootVolume.id": spareVolume})),
		onBase(sourceless, stages("source_details image", stage{Config: quoted("image", imageOne)},
			to(quoted("image", imageTwo), replaces, facts{"Instance.imageId": imageTwo}),
			to(fromImage(imageTwo), nothing, nil),
			to(quoted("image", imageOne), replaces, facts{"Instance.imageId": imageOne}))),
		lasting("source_details.boot_volume_size_in_gbs", fromImage(imageOne, here), "BootVolume.sizeInGBs", "60", `"070" => 70`, writes("UpdateBootVolume")),
		lasting("source_details.boot_volume_vpus_per_gb", fromImage(imageOne, here), "BootVolume.vpusPerGB", "30", "20", writes("UpdateBootVolume")),
		walk("source_details.kms_key_id", fromImage(imageOne, here), "BootVolume.kmsKeyId", "", step(ocid("key", "one"), writes("UpdateBootVolumeKmsKey")),
			step(ocid("key", "two"), writes("UpdateBootVolumeKmsKey")), step(" => ", writes("DeleteBootVolumeKmsKey"))),
		stages(filter, stage{},
			to(filtered(quoted("compartment_id", compartment)), replaces, facts{"Instance.imageId": "ocid1.image.oc1.phx.newest"}),
			to(block("source_details", `source_type = "image"`), nothing, nil)),
		walk(filter+".compartment_id", filtered(here), sent+"compartmentId", `"`+compartment+`"`, step(`"ocid1.compartment.oc1..images"`, replaces)),
		lasting(filter+".operating_system", inCompartment, sent+"operatingSystem", `"Ubuntu"`, `"Debian"`, replaces),
		lasting(filter+".operating_system_version", inCompartment, sent+"operatingSystemVersion", `"9"`, `"10"`, replaces),
		lasting(filter+".defined_tags_filter", inCompartment, sent+"definedTagsFilter.Operations.Team", `{ "Operations.Team" = "a" } => a`, `{ "Operations.Team" = "b" } => b`, replaces),
	}
}

func volumeCases() []acctest.Case {
	const volumes, sent = "launch_volume_attachments", "Launch.launchVolumeAttachments.0."
	const create, created = volumes + ".launch_create_volume_details", sent + "launchCreateVolumeDetails."
	existing := "volume_id = " + ocid("volume", "data")
	iscsi := block(volumes, `type = "iscsi"`, existing, here)
	fresh := func(more ...string) string {
		return block(volumes, `type = "iscsi"`, block("launch_create_volume_details", append(more, `volume_creation_type = "attributes"`)...))
	}
	sized := fresh("size_in_gbs = 50", here)
	return []acctest.Case{
		added(volumes, block(volumes, `type = "iscsi"`, existing), replaces, facts{sent + "volumeId": "ocid1.volume.oc1.phx.data"}),
		walk(volumes+".type", block(volumes, existing, here), sent+"type", `"iscsi"`, step(`"ISCSI" => iscsi`, nothing), step(`"paravirtualized"`, replaces)),
		stages(volumes+".volume_id "+create, stage{Config: fresh("size_in_gbs = 50")},
			to(block(volumes, `type = "iscsi"`, existing), replaces, facts{sent + "volumeId": "ocid1.volume.oc1.phx.data", created + "sizeInGBs": ""}),
			to(block(volumes, `type = "iscsi"`, "volume_id = "+ocid("volume", "logs")), replaces, facts{sent + "volumeId": "ocid1.volume.oc1.phx.logs"}),
			to(fresh("size_in_gbs = 60"), replaces, facts{sent + "volumeId": "", created + "sizeInGBs": "60"})),
		lasting(volumes+".device", iscsi, sent+"device", `"/dev/oracleoci/oraclevdb"`, `"/dev/oracleoci/oraclevdc"`, replaces),
		lasting(volumes+".display_name", iscsi, sent+"displayName", `"one"`, `"two"`, replaces),
		lasting(volumes+".is_read_only", iscsi, sent+"isReadOnly", "true", "false => ", replaces),
		lasting(volumes+".is_shareable", iscsi, sent+"isShareable", "true", "false => ", replaces),
		lasting(volumes+".use_chap", iscsi, sent+"useChap", "true", "false => ", replaces),
		lasting(volumes+".is_agent_auto_iscsi_login_enabled", iscsi, sent+"isAgentAutoIscsiLoginEnabled", "true", "false => ", replaces),
		lasting(volumes+".encryption_in_transit_type", iscsi, sent+"encryptionInTransitType", `"BM_ENCRYPTION_IN_TRANSIT"`, `"NONE"`, replaces),
		lasting(volumes+".is_pv_encryption_in_transit_enabled", block(volumes, `type = "paravirtualized"`, existing, here), sent+"isPvEncryptionInTransitEnabled", "true", "false => ", replaces),
		walk(create+".size_in_gbs", fresh(here), created+"sizeInGBs", "50", step("60", replaces)),
		lasting(create+".vpus_per_gb", sized, created+"vpusPerGB", "0", "20", replaces),
		lasting(create+".display_name", sized, created+"displayName", `"one"`, `"two"`, replaces),
		lasting(create+".kms_key_id", sized, created+"kmsKeyId", ocid("key", "one"), ocid("key", "two"), replaces),
		lasting(create+".compartment_id", sized, created+"compartmentId", `"ocid1.compartment.oc1..one"`, `"ocid1.compartment.oc1..two"`, replaces),
	}
}

func vnicCases() []acctest.Case {
	const details, sent = "create_vnic_details.", "Launch.createVnicDetails."
	const pairs, pair = details + "ipv6address_ipv6subnet_cidr_pair_details", sent + "ipv6AddressIpv6SubnetCidrPairDetails.0."
	in, inPair := vnic(here), vnic(block("ipv6address_ipv6subnet_cidr_pair_details", here))
	inVLAN := func(name string) string {
		return block("create_vnic_details", "assign_public_ip = false", "vlan_id = "+ocid("vlan", name))
	}
	unconnected := placed + fixedShape + fromImage(imageOne)
	return append(tagCases(details, in, "VNIC", updatesVNIC),
		onBase(unconnected, stages("create_vnic_details subnet_id", stage{Config: "subnet_id = " + ocid("subnet", "one")},
			to("subnet_id = "+ocid("subnet", "{name}"), replaces, facts{"VNIC.subnetId": ocitest.Subnet}),
			to(vnic(), nothing, nil),
			to("subnet_id = "+ocid("subnet", "two"), replaces, facts{"VNIC.subnetId": "ocid1.subnet.oc1.phx.two"}))),
		stages(details+"subnet_id "+details+"vlan_id", stage{},
			to(block("create_vnic_details", "subnet_id = "+ocid("subnet", "two")), replaces, facts{"VNIC.subnetId": "ocid1.subnet.oc1.phx.two"}),
			to(inVLAN("one"), replaces, facts{"VNIC.vlanId": "ocid1.vlan.oc1.phx.one", "VNIC.subnetId": ""}),
			to(inVLAN("two"), replaces, facts{"VNIC.vlanId": "ocid1.vlan.oc1.phx.two"}),
			to("", replaces, facts{"VNIC.vlanId": "", "VNIC.subnetId": ocitest.Subnet})),
		lasting("hostname_label", here, "VNIC.hostnameLabel", `"One" => one`, `"two"`, replaces),
		walk(details+"hostname_label", in, "VNIC.hostnameLabel", "", step(`"One" => one`, updatesVNIC), step(`"ONE" => one`, nothing), step(" => one", nothing), step(`""`, updatesVNIC)),
		cleared(details+"nsg_ids", in, "VNIC.nsgIds.0", "["+ocid("networksecuritygroup", "a")+"] => ocid1.networksecuritygroup.oc1.phx.a",
			"["+ocid("networksecuritygroup", "b")+"] => ocid1.networksecuritygroup.oc1.phx.b", updatesVNIC),
		lasting(details+"skip_source_dest_check", in, "VNIC.skipSourceDestCheck", "true", "false", updatesVNIC),
		walk(details+"assign_public_ip", in, "PublicIP.lifetime", " => EPHEMERAL", step(`"T" => EPHEMERAL`, nothing),
			step("false => ", writes("DeletePublicIp")), step(" => EPHEMERAL", writes("CreatePublicIp"))),
		walk(details+"assign_private_dns_record", in, sent+"assignPrivateDnsRecord", "", step("true => ", stateOnly), step("false", replaces), step(" => ", replaces)),
		lasting(details+"private_ip", in, "VNIC.privateIp", `"10.0.0.10"`, `"10.0.0.11"`, replaces),
		lasting(details+"private_ip_id", in, sent+"privateIpId", ocid("privateip", "one"), ocid("privateip", "two"), replaces),
		walk(details+"subnet_cidr", in, "VNIC.privateIp", "", step(`"10.0.0.0/24" => 10.0.0.2`, stateOnly), step(`"10.0.7.0/24" => 10.0.7.2`, replaces), step(" => 10.0.7.2", nothing)),
		lasting(details+"assign_ipv6ip", in, sent+"assignIpv6Ip", "true", "false => ", replaces),
		added(pairs, vnic(block("ipv6address_ipv6subnet_cidr_pair_details", `ipv6address = "2001:db8::1"`)), replaces, facts{pair + "ipv6Address": "2001:db8::1"}),
		walk(pairs+".ipv6address", inPair, pair+"ipv6Address", "", step(`"2001:db8::1"`, replaces), step(`"2001:DB8:0::01" => 2001:db8::1`, nothing),
			step(`"2001:db8::2"`, replaces), step(" => 2001:db8::2", nothing)),
		lasting(pairs+".ipv6subnet_cidr", inPair, pair+"ipv6SubnetCidr", `"2001:db8:1::/64"`, `"2001:db8:2::/64"`, replaces),
		lasting(pairs+".ipv6id", inPair, pair+"ipv6Id", ocid("ipv6", "one"), ocid("ipv6", "two"), replaces),
	)
}

func placementCases() []acctest.Case {
	const constraint, placement = "placement_constraint_details", "Instance.placementConstraintDetails."
	onHost := func(name string) string {
		return block(constraint, `type = "compute_bare_metal_host"`, "compute_bare_metal_host_id = "+ocid("computebaremetalhost", name))
	}
	inGroup := func(name string) string {
		return block(constraint, `type = "HOST_GROUP"`, "compute_host_group_id = "+ocid("computehostgroup", name))
	}
	preemptible := func(more string) string {
		return block("preemptible_instance_config", block("preemption_action", `type = "terminate"`, more))
	}
	const action = "Instance.preemptibleInstanceConfig.preemptionAction."
	return []acctest.Case{
		cleared("capacity_reservation_id", here, "Instance.capacityReservationId", ocid("capacityreservation", "one"), ocid("capacityreservation", "two"), updates),
		walk("dedicated_vm_host_id", here, "Instance.dedicatedVmHostId", "", step(ocid("dedicatedvmhost", "one"), replaces),
			step(ocid("dedicatedvmhost", "two"), reboots), step(" => ocid1.dedicatedvmhost.oc1.phx.two", nothing), step(`""`, replaces)),
		cleared("cluster_placement_group_id", here, "Instance.clusterPlacementGroupId", ocid("clusterplacementgroup", "one"), ocid("clusterplacementgroup", "two"), replaces),
		lasting("compute_cluster_id", here, "Launch.computeClusterId", ocid("computecluster", "one"), ocid("computecluster", "two"), replaces),
		lasting("instance_configuration_id", here, "Instance.instanceConfigurationId", ocid("instanceconfiguration", "one"), ocid("instanceconfiguration", "two"), replaces),
		stages(constraint+".compute_bare_metal_host_id "+constraint+".type "+constraint, stage{},
			to(onHost("one"), replaces, facts{placement + "computeBareMetalHostId": "ocid1.computebaremetalhost.oc1.phx.one"}),
			to(onHost("two"), replaces, facts{placement + "computeBareMetalHostId": "ocid1.computebaremetalhost.oc1.phx.two"}),
			to(inGroup("one"), replaces, facts{placement + "type": "HOST_GROUP"}),
			to("", nothing, facts{placement + "type": "HOST_GROUP"})),
		stages(constraint+".compute_host_group_id", stage{},
			to(inGroup("one"), replaces, facts{placement + "computeHostGroupId": "ocid1.computehostgroup.oc1.phx.one"}),
			to(inGroup("two"), replaces, facts{placement + "computeHostGroupId": "ocid1.computehostgroup.oc1.phx.two"}),
			to(onHost("one"), replaces, facts{placement + "computeHostGroupId": ""})),
		stages("preemptible_instance_config", stage{},
			to(preemptible(""), replaces, facts{action + "type": "TERMINATE"}),
			to("", replaces, facts{action + "type": ""})),
		lasting("preemptible_instance_config.preemption_action.preserve_boot_volume", preemptible(here), action+"preserveBootVolume", "true", "false", replaces),
	}
}
