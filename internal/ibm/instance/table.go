package instance

import (
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/ibm"
)

var generalRows = t.Rows(
	t.String("pi_cloud_instance_id", "The id of the workspace.").
		Required().Valid(validID).SameText(strings.EqualFold).Replaces(),
	t.String("pi_instance_name", "The name, which must be unique in the workspace. Each replicant has its number added.").
		Required().Valid(notEmpty).SameAfterLookup(sameName, "pi_replication_scheme").Updates(reconfigure),
	t.String("pi_image_id", "The id or the name of the image to boot.").
		Required().Valid(validName).SameAfterLookup(sameImage).MustExist(imageExists).Replaces().HiddenUpstream(),
	t.String("pi_key_pair_name", "The name of the SSH key to install.").
		Optional().MustExist(keyPairExists).NeverReturned().Replaces().HiddenUpstream(),
	t.String("pi_user_data", "Data for cloud-init, of at most 63 KiB. Valid base64 is sent as it is, and other text is encoded.").
		Optional().Valid(validUserData).SameText(sameUserData).NeverReturned().Replaces(),
	t.String("pi_virtual_optical_device", "Attaches the optical device that carries the cloud-init data. Removing the argument detaches it.").
		Optional().OneOf("", "attach").NeverReturned().Updates(changeOpticalDevice),
	t.String("pi_deployment_type", "A special kind of deployment. `VMNoStorage` has no boot volume and is left stopped.").
		Optional().OneOf("", "EPIC", noStorage).Replaces(),
	t.String("pi_health_status", "The health that is good enough after a create or a start. `WARNING` does not wait for the guest's management link.").
		Optional().Default(healthy).OneOf(healthy, linkDown).StateOnly(),
	t.Strings("pi_user_tags", "User tags. Their case does not matter.").AsSet().
		Optional().Computed().ClearedBy(engine.EmptyValue).Shared().MaxItems(ibm.MostTags).Valid(validTag).
		SameText(strings.EqualFold).SameIf(onlyEnvironmentTagsGo).Updates(changeTags),

	t.Block("pi_metadata_service", "The instance metadata service.",
		t.Bool("enabled", "Whether the guest can reach the service.").Required().Updates(changeMetadata),
		t.Bool("force_disable", "Disables the service without a stop, except on AIX.").Optional().Default(false).StateOnly(),
	).Optional().Computed().ClearedBy(engine.EmptyValueOrRemoval).ByFields(),

	t.Block("pi_default_trusted_profile", "The trusted profile that the guest gets from the metadata service, which must be enabled.",
		t.Bool("autolink", "Whether IBM Cloud links the instance to the profile.").
			Optional().Computed().ChangesWith("target").Checked(checkAutolink, "target").Updates(setProfile),
		t.Block("target", "The profile, by one of its id, CRN and name. With none, the instance has no default profile.",
			t.String("crn", "The profile's CRN.").Optional().Valid(validCRN).MaxLength(512).
				ConflictsWith("id", "name").Updates(clearProfile, setProfile),
			t.String("id", "The profile's id.").Optional().Valid(validProfileID).MaxLength(64).
				ConflictsWith("name").Updates(clearProfile, setProfile),
			t.String("name", "The profile's name.").Optional().Updates(clearProfile, setProfile),
		).Required().ByFields(),
	).Optional().Computed().ClearedBy(engine.EmptyValueOrRemoval).ByFields(),
)

const sapProfile = "pi_sap_profile_id"

var sizeRows = t.Rows(
	t.String("pi_sys_type", "The type of host, such as `s922` or `e1080`.").
		Optional().Computed().RequiredUnless(sapProfile).SameText(strings.EqualFold).MustExist(systemTypeExists).Replaces().HiddenUpstream(),
	t.Number("pi_memory", "Memory in GiB.").
		Optional().Computed().AtLeast(2).RequiredUnless(sapProfile).ConflictsWith(sapProfile).
		ChangesWith(sapProfile).ChangesIf(carvesSAPMemory).Updates(resize),
	t.Number("pi_processors", "The number of processors.").
		Optional().Computed().AtLeast(0.25).RequiredUnless(sapProfile).ConflictsWith(sapProfile).ChangesWith(sapProfile).Updates(resize),
	t.String("pi_proc_type", "How the processors are shared with other instances.").
		Optional().Computed().OneOf("", "dedicated", "shared", "capped").RequiredUnless(sapProfile).ConflictsWith(sapProfile).
		ChangesWith(sapProfile).Updates(changeProcessors),
	t.Number("pi_virtual_cores_assigned", "The number of virtual cores, in a workspace with the capability `custom-virtualcores`. Unless set, it follows the processors.").
		Optional().Computed().AtLeast(1).ChangesWith("pi_processors", "pi_proc_type", sapProfile).Updates(resize),
	t.String("pi_preferred_processor_compatibility_mode", "The processor mode to run in from the next start.").
		Optional().Computed().OneOf("", "default", "POWER7", "POWER8", "POWER9", "POWER9_Base", "POWER10", "POWER11").Updates(reconfigure),
	t.String("pi_shared_processor_pool", "The id or the name of the shared processor pool to run in.").
		Optional().ConflictsWith(sapProfile).SameIf(isProcessorPoolID).SameAfterLookup(isProcessorPoolName).MustExist(processorPoolExists).Replaces(),
	t.String(sapProfile, "The SAP profile that sets the memory and the processors, such as `ush1-4x128`.").
		Optional().Valid(validSAPProfile).MustExist(sapProfileExists).Updates(changeProcessors).ReplacesIf("it is added or removed", addsOrRemovesSAP),
	t.String("pi_sap_deployment_type", "A special kind of SAP deployment.").
		Optional().NeverReturned().Replaces(),
)

var placementRows = t.Rows(
	t.Block("pi_deployment_target", "The dedicated host or host group to run on.",
		t.String("id", "The id of the host or the host group.").Required().MustExist(targetExists).NeverReturned().Replaces().HiddenUpstream(),
		t.String("type", "What the id names.").Required().OneOf("host", "hostGroup").NeverReturned().Replaces().HiddenUpstream(),
	).AsSet().Optional().AlsoRequires("pi_sys_type").NeverReturned().Replaces().HiddenUpstream(),
	t.String("pi_placement_group_id", "The id of the placement group to be in.").
		Optional().Valid(validID).SameIf(samePlacementGroup).MustExist(placementGroupExists).Updates(changePlacement),
	t.String("pi_pin_policy", "How firmly the instance is tied to its host.").
		Optional().Default("none").OneOf("none", "soft", "hard").Updates(reconfigure).HiddenUpstream(),
	t.Bool("pi_allow_remote_restart", "Whether the instance restarts on another host when its own fails.").
		Optional().Computed().Updates(reconfigure),
	t.Number("pi_replicants", "How many instances to create. Updates reach them all, and the attributes describe the first.").
		Optional().Default(1).AtLeast(1).StateOnly().
		ReplacesIf("it asks for another number than was created", asksForANewCount).
		RefusedIf("it only makes up for a replicant that was deleted from outside", refuseMissingReplicants),
	t.String("pi_replication_policy", "Whether replicants share a host.").
		Optional().Default("none").OneOf(together, apart, "none").NeverReturned().Replaces(),
	t.String("pi_replication_scheme", "Where a replicant's number goes in its name.").
		Optional().Default("suffix").OneOf("prefix", "suffix").NeverReturned().Replaces(),
)

var storageRows = t.Rows(
	t.String("pi_storage_type", "The tier of the boot volume, such as `tier1`.").
		Optional().Computed().MustExist(tierExists).Updates(changeTier).
		ReplacesIf("`pi_deployment_type` is `VMNoStorage`", hasNoStorage, "pi_deployment_type").HiddenUpstream(),
	t.String("pi_storage_pool", "The pool of the boot volume. It counts for stock images only: a custom image stays in its own pool.").
		Optional().Computed().SameIf(hasNoBootPool).SameAfterLookup(imageDecidesPool).MustExist(storagePoolExists).Replaces().HiddenUpstream(),
	t.Bool("pi_storage_pool_affinity", "Whether all attached volumes must be in one pool.").
		Optional().Default(true).Updates(allowMixedPools, requireOnePool),
	t.String("pi_storage_connection", "How volumes are connected.").
		Optional().OneOf("", "vSCSI", "maxVolumeSupport").Replaces().HiddenUpstream(),
	t.String("pi_affinity_policy", "Chooses the boot volume's pool by other instances or volumes, in place of `pi_storage_pool`.").
		Optional().OneOf("", together, apart).NeverReturned().Replaces().HiddenUpstream(),
	t.String("pi_affinity_instance", "The id or the name of the instance whose pool to share.").
		Optional().ConflictsWith("pi_affinity_volume").MustExist(instanceExists).NeverReturned().Replaces().HiddenUpstream(),
	t.String("pi_affinity_volume", "The id or the name of the volume whose pool to share.").
		Optional().MustExist(volumeExists).NeverReturned().Replaces().HiddenUpstream(),
	t.Strings("pi_anti_affinity_instances", "The ids or the names of the instances whose pools to avoid.").
		Optional().AnyOrder().ConflictsWith("pi_anti_affinity_volumes").MustExist(instanceExists).NeverReturned().Replaces().HiddenUpstream(),
	t.Strings("pi_anti_affinity_volumes", "The ids or the names of the volumes whose pools to avoid.").
		Optional().AnyOrder().MustExist(volumeExists).NeverReturned().Replaces().HiddenUpstream(),
	t.Bool("pi_boot_volume_replication_enabled", "Whether the boot volume is replicated to another site.").
		Optional().NeverReturned().Replaces(),
	t.Strings("pi_replication_sites", "The sites to replicate the boot volume to.").AsSet().
		Optional().Checked(checkReplicationSites, "pi_boot_volume_replication_enabled").NeverReturned().Replaces(),
	t.Strings("pi_volume_ids", "The ids of data volumes to attach. Volumes that others attach are left alone.").AsSet().
		Optional().Valid(validID).MustExist(volumeIDExists).TrackedOnly().Updates(changeVolumes).HiddenUpstream(),

	t.Blocks("pi_vpmem_volumes", "A volume of persistent memory. Volumes that others add are left alone.",
		t.String("name", "The name. A new name with the same size renames the volume.").Required().Valid(validVPMEMName).Updates(changeVPMEM),
		t.Number("size", "The size in GiB.").Required().AtLeast(1).Updates(changeVPMEM),
		t.String("volume_id", "The volume's id.").Computed().ChangesWith("size"),
	).Optional().KeyedBy("name").TrackedOnly().Updates(changeVPMEM),
)

var networkRows = t.Rows(
	t.Blocks("pi_network", "A network interface. Interfaces that others attach are left alone.",
		t.String("network_id", "The id or the name of the network. Another network means a new interface.").
			Required().Valid(notEmpty).SameIf(isNetworkName).SameAfterLookup(isNetworkID).MustExist(networkExists).Updates(changeNetworks),
		t.String("ip_address", "The address. Another address means a new interface.").
			Optional().Computed().Valid(validAddress).Updates(changeNetworks),
		t.Strings("network_security_group_ids", "The id of the interface's network security group.").AsSet().
			Optional().Computed().MaxItems(1).Valid(validID).WarnsOnRemoval().Protective(lacksItsGroup).MustExist(securityGroupExists).
			Updates(changeSecurityGroups).HiddenUpstream(),
		t.Strings("network_security_groups_href", "Links to the interface's network security groups.").Computed().ChangesWith("network_security_group_ids"),
		t.String("network_name", "The network's name.").Computed(),
		t.String("network_interface_id", "The interface's id.").Computed(),
		t.String("mac_address", "The interface's MAC address.").Computed(),
		t.String("external_ip", "The address seen from the internet, on a public network.").Computed(),
		t.String("type", "Whether the address is `fixed` or `dynamic`.").Computed(),
	).Required().KeyedBy("network_id", "ip_address").TrackedOnly().Updates(changeNetworks, changeSecurityGroups).HiddenUpstream(),
)

const whileStopped = "the instance is stopped"

var licenseRows = t.Rows(
	t.Bool("pi_ibmi_css", "Whether to license IBM i Cloud Storage Solutions.").
		Optional().SameIf(hasSAPProfile, sapProfile).Updates(changeLicenses).RefusedIf(whileStopped, checkRunning),
	t.Bool("pi_ibmi_pha", "Whether to license IBM i PowerHA.").
		Optional().SameIf(hasSAPProfile, sapProfile).Updates(changeLicenses).RefusedIf(whileStopped, checkRunning),
	t.Number("pi_ibmi_rds_users", "How many users to license IBM i Rational Development Studio for.").
		Optional().AtLeast(0).SameIf(hasSAPProfile, sapProfile).Updates(changeLicenses).RefusedIf(whileStopped, checkRunning),
	t.Number("pi_license_repository_capacity", "The licensed capacity of a virtual tape library, in TiB.").
		Optional().Computed().AtLeast(0).SameIf(hasSAPProfile, sapProfile).Updates(reconfigure),

	t.Block("pi_virtual_serial_number", "The virtual serial number.",
		t.String("serial", "A reserved serial number, or `auto-assign`, which any assigned one satisfies.").
			Required().Valid(notEmpty).SameIf(sameSerial).Updates(changeSerial, describeSerial),
		t.String("description", "A note on the serial number.").Optional().Updates(describeSerial),
		t.String("software_tier", "The IBM i software tier.").
			Optional().Computed().OneOf("", "P05", "P10", "P20", "P30").ChangesWith("serial").Updates(changeSerial),
	).Optional().ConflictsWith(sapProfile).Updates(changeSerial, describeSerial),
	t.Bool("pi_retain_virtual_serial_number", "Keeps the serial number reserved when it is removed or the instance is deleted.").
		Optional().Default(false).StateOnly().ObeyedByDelete(serialThatADeleteLoses),
)

// sizes are the arguments that can move the range of a live resize.
var sizes = []string{"pi_memory", "pi_processors", "pi_proc_type", "pi_virtual_cores_assigned", sapProfile}

var computedRows = t.Rows(
	t.String("id", "The ids of the workspace and of each replicant, joined by `/`.").Computed(),
	t.String("instance_id", "The instance's id.").Computed(),
	t.String("crn", "The instance's CRN.").Computed(),
	t.String("status", "The status, such as `ACTIVE` or `SHUTOFF`.").Computed().ChangesWith(engine.AnyWrite),
	t.String("health_status", "The health. `WARNING` means that the guest's management link is down.").Computed().ChangesWith(engine.AnyWrite),
	t.Number("progress", "How far the current operation has come.").Computed().ChangesWith(engine.AnyWrite),
	t.Map("fault", "The `code`, `created`, `details` and `message` of the instance's fault, if it has one.").Computed(),
	t.String("os_type", "The family of the operating system, such as `aix` or `ibmi`.").Computed(),
	t.String("operating_system", "The operating system as the guest reports it.").Computed().ChangesWith(engine.AnyWrite),
	t.String("dedicated_host_id", "The id of the dedicated host, if the instance is on one.").Computed(),
	t.String("shared_processor_pool_id", "The id of the shared processor pool, if the instance is in one.").Computed(),
	t.String("effective_processor_compatibility_mode", "The processor mode that the instance runs in.").
		Computed().ChangesWith("pi_preferred_processor_compatibility_mode", engine.AnyRestart),
	t.String("pin_policy", "The pin policy in force.").Computed().ChangesWith("pi_pin_policy"),
	t.Bool("ibmi_rds", "Whether Rational Development Studio is licensed.").Computed().ChangesWith("pi_ibmi_css", "pi_ibmi_pha", "pi_ibmi_rds_users"),
	t.Number("min_memory", "The least memory that a live resize can reach.").Computed().ChangesWith(sizes...),
	t.Number("max_memory", "The most memory that a live resize can reach.").Computed().ChangesWith(sizes...),
	t.Number("min_processors", "The fewest processors that a live resize can reach.").Computed().ChangesWith(sizes...),
	t.Number("max_processors", "The most processors that a live resize can reach.").Computed().ChangesWith(sizes...),
	t.Number("min_virtual_cores", "The fewest virtual cores that a live resize can reach.").Computed().ChangesWith(sizes...),
	t.Number("max_virtual_cores", "The most virtual cores that a live resize can reach.").Computed().ChangesWith(sizes...),

	t.Blocks("vpmem_volumes", "Every vPMEM volume of the instance, whoever added it.",
		t.String("volume_id", "The volume's id.").Computed(),
		t.String("name", "The volume's name.").Computed(),
		t.Number("size", "The size in GiB.").Computed(),
		t.String("status", "The volume's status.").Computed(),
		t.String("error_code", "The code of the volume's error, if it has one.").Computed(),
		t.String("reason", "The reason for that error.").Computed(),
		t.String("crn", "The volume's CRN.").Computed(),
		t.String("href", "The link to the volume.").Computed(),
		t.String("pvm_instance_id", "The instance's id.").Computed(),
		t.String("creation_date", "When the volume was created.").Computed(),
		t.String("updated_date", "When the volume was last changed.").Computed(),
		t.Strings("user_tags", "The volume's user tags.").AsSet().Computed(),
	).AsSet().KeyedBy("volume_id").Computed().ChangesWith("pi_vpmem_volumes"),
)
