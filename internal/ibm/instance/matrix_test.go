package instance_test

import (
	"slices"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ibmsim"
)

type stage = acctest.Stage

var matrixCases = slices.Concat(generalCases, sizeCases, placementCases, storageCases, networkCases, licenseCases)

func TestAccIBMPIInstance_matrix(t *testing.T) {
	t.Parallel()
	resource.Matrix(t, acctest.Matrix{
		Cases: matrixCases,
		// Each has one value that means anything.
		Unchangeable: []string{"pi_virtual_optical_device"},
	})
}

func of(arguments ...string) func(...stage) acctest.Case {
	return func(stages ...stage) acctest.Case { return acctest.Case{Arguments: arguments, Stages: stages} }
}

func from(config string) stage { return stage{Config: config} }

func same(config string) stage { return stage{Config: config, Want: acctest.NoChange} }

func local(config string) stage { return stage{Config: config, Want: acctest.StateOnly} }

func replaces(config string, cloud facts) stage {
	return stage{Config: config, Want: acctest.Replace, Cloud: cloud}
}

func updates(config string, cloud facts, writes ...string) stage {
	return stage{Config: config, Want: acctest.Update, Cloud: cloud, Writes: writes}
}

// restarts is an update inside one stop, after which the instance runs.
func restarts(config string, cloud facts, writes ...string) stage {
	cloud["status"] = "ACTIVE"
	return stage{Config: config, Want: acctest.Update, Cloud: cloud, Writes: stopped(writes...), Warning: stops}
}

func warning(phrase string, s stage) stage {
	s.Warning = phrase
	return s
}

// launchOnly is the case of a string that only a create can carry.
func launchOnly(argument, fact, one, another, with string) acctest.Case {
	return of(argument)(
		from(with),
		replaces(with+set(argument, one), facts{fact: one}),
		replaces(with+set(argument, another), facts{fact: another}),
		replaces(with, facts{fact: ""}),
	)
}

// target is the case of one way to name a trusted profile.
func target(field, one, another string) acctest.Case {
	fact := "defaultTrustedProfile.target." + field
	return of("pi_default_trusted_profile.target."+field, "pi_default_trusted_profile", "pi_default_trusted_profile.target")(
		from(metadataOn),
		updates(metadataOn+profile(set(field, one)), facts{fact: one}, put),
		updates(metadataOn+profile(set(field, another)), facts{fact: another}, put),
		updates(metadataOn, facts{fact: ""}, put),
	)
}

const profileCRN = "crn:v1:bluemix:public:iam-identity::a/" + ibmsim.Account + "::profile:"

var generalCases = []acctest.Case{
	acctest.TimeoutsCase("create", "update", "delete"),
	of("pi_cloud_instance_id")(
		from(""),
		replaces(set("pi_cloud_instance_id", ibmsim.PlainWorkspace), facts{"Workspace": ibmsim.PlainWorkspace}),
	),
	of("pi_instance_name")(
		from(""),
		updates(set("pi_instance_name", "{name}-new"), facts{"serverName": "{name}-new"}, put),
	),
	of("pi_image_id")(
		from(""),
		same(set("pi_image_id", "RHEL9-SP2")),
		replaces(set("pi_image_id", "SLES15-SP5"), facts{"imageID": ibmsim.SLESImage}),
		same(set("pi_image_id", ibmsim.SLESImage)),
	),
	launchOnly("pi_key_pair_name", "Launch.keyPairName", "deploy-key", "rescue-key", ""),
	of("pi_user_data")(
		from(""),
		replaces(set("pi_user_data", "#one"), facts{"Launch.userData": "I29uZQ=="}),
		same(set("pi_user_data", "I29uZQ==")),
		replaces(set("pi_user_data", "I3R3bw=="), facts{"Launch.userData": "I3R3bw=="}),
		replaces("", facts{"Launch.userData": ""}),
	),
	of("pi_virtual_optical_device")(
		stage{Config: set("pi_virtual_optical_device", "attach"), Writes: []string{ibmsim.CreateInstance, put}, Cloud: facts{"OpticalDevice": "attach"}},
		updates("", facts{"OpticalDevice": "detach"}, put),
		updates(set("pi_virtual_optical_device", "attach"), facts{"OpticalDevice": "attach"}, put),
	),
	launchOnly("pi_deployment_type", "deploymentType", "EPIC", "VMNoStorage", ""),
	of("pi_health_status")(from(""), local(set("pi_health_status", "WARNING")), local(set("pi_health_status", "OK")), same("")),
	of("pi_user_tags")(
		from(""),
		updates(list("pi_user_tags", "Env:Test", "web"), facts{"Tags.0": "env:test", "Tags.1": "web"}, ibmsim.AttachTags),
		updates(list("pi_user_tags", "env:test", "db"), facts{"Tags.0": "db", "Tags.#": "2"}, ibmsim.DetachTags, ibmsim.AttachTags),
		same(""),
		updates("pi_user_tags = []", facts{"Tags.#": "0"}, ibmsim.DetachTags),
	),
	of("pi_metadata_service", "pi_metadata_service.enabled")(
		from(""),
		restarts(metadataOn, facts{"metadataService.enabled": "true"}, put),
		restarts(block("pi_metadata_service", "enabled = false"), facts{"metadataService.enabled": "false"}, put),
		restarts(metadataOn, facts{"metadataService.enabled": "true"}, put),
		restarts("", facts{"metadataService.enabled": "false"}, put),
	),
	of("pi_metadata_service.force_disable")(
		from(metadataOn),
		same(block("pi_metadata_service", "enabled = true", "force_disable = false")),
		local(block("pi_metadata_service", "enabled = true", "force_disable = true")),
		updates(block("pi_metadata_service", "enabled = false", "force_disable = true"), facts{"metadataService.enabled": "false"}, put),
		local(block("pi_metadata_service", "enabled = false")),
	),
	target("id", "Profile-one", "Profile-two"),
	target("crn", profileCRN+"Profile-one", profileCRN+"Profile-two"),
	target("name", "one", "two"),
	of("pi_default_trusted_profile.autolink")(
		from(metadataOn+profile(`name = "one"`)),
		updates(metadataOn+profile(`name = "one"`, "autolink = true"), facts{"defaultTrustedProfile.autolink": "true"}, put),
		updates(metadataOn+profile(`name = "one"`, "autolink = false"), facts{"defaultTrustedProfile.autolink": "false"}, put),
		same(metadataOn+profile(`name = "one"`)),
		updates(metadataOn+profile(`name = ""`), facts{"defaultTrustedProfile.target.name": ""}, put),
	),
}

const mode = "pi_preferred_processor_compatibility_mode"

var sizeCases = []acctest.Case{
	of("pi_sys_type")(
		from(sap(ibmsim.SmallSAPProfile)+"pi_sys_type = null"),
		replaces(sap(ibmsim.SmallSAPProfile)+set("pi_sys_type", "e1080"), facts{"sysType": "e1080"}),
		replaces(sap(ibmsim.SmallSAPProfile)+set("pi_sys_type", "s1022"), facts{"sysType": "s1022"}),
		same(sap(ibmsim.SmallSAPProfile)+"pi_sys_type = null"),
	),
	of("pi_memory")(
		from(""),
		updates("pi_memory = 32", facts{"memory": "32"}, put),
		restarts("pi_memory = 64", facts{"memory": "64", "minmem": "8"}, put),
		restarts("pi_memory = 4", facts{"memory": "4"}, put),
	),
	of("pi_processors")(
		from(""),
		updates("pi_processors = 2.5", facts{"processors": "2.5", "virtualCores.assigned": "3"}, put),
		restarts("pi_processors = 17", facts{"processors": "17"}, put),
	),
	of("pi_proc_type")(
		from(""),
		restarts(set("pi_proc_type", "dedicated")+"pi_processors = 3", facts{"procType": "dedicated", "processors": "3"}, put),
	),
	of("pi_virtual_cores_assigned")(
		from(""),
		updates("pi_virtual_cores_assigned = 4", facts{"virtualCores.assigned": "4"}, put),
		updates("pi_virtual_cores_assigned = 4\npi_processors = 1", facts{"virtualCores.assigned": "4", "processors": "1"}, put),
		restarts("pi_virtual_cores_assigned = 20\npi_processors = 1", facts{"virtualCores.assigned": "20"}, put),
		same("pi_processors = 1"),
	),
	of(mode)(
		from(""),
		updates(set(mode, "POWER8"), facts{"preferredProcessorCompatibilityMode": "POWER8", "effectiveProcessorCompatibilityMode": "POWER9"}, put),
		updates(set(mode, "POWER10"), facts{"preferredProcessorCompatibilityMode": "POWER10"}, put),
		same(""),
	),
	of("pi_shared_processor_pool")(
		from(""),
		replaces(set("pi_shared_processor_pool", "batch"), facts{"sharedProcessorPoolID": ibmsim.BatchProcessorPool}),
		replaces(set("pi_shared_processor_pool", ibmsim.OnlineProcessorPool), facts{"sharedProcessorPool": "online"}),
		same(set("pi_shared_processor_pool", "online")),
		replaces("", facts{"sharedProcessorPool": ""}),
	),
	of("pi_sap_profile_id", "pi_memory", "pi_processors", "pi_proc_type")(
		from(""),
		replaces(sap(ibmsim.SmallSAPProfile), facts{"sapProfile.profileID": ibmsim.SmallSAPProfile, "memory": "128"}),
		restarts(sap(ibmsim.LargeSAPProfile), facts{"sapProfile.profileID": ibmsim.LargeSAPProfile, "memory": "1600"}, put),
		replaces("", facts{"sapProfile.profileID": "", "memory": "4"}),
	),
	launchOnly("pi_sap_deployment_type", "SAPDeploymentType", "HANA", "NetWeaver", sap(ibmsim.SmallSAPProfile)),
}

func host(kind, id string) string {
	return block("pi_deployment_target", set("type", kind), set("id", id))
}

var placementCases = []acctest.Case{
	of("pi_deployment_target", "pi_deployment_target.id", "pi_deployment_target.type")(
		from(""),
		replaces(host("host", ibmsim.Host), facts{"dedicatedHostID": ibmsim.Host}),
		replaces(host("host", ibmsim.OtherHost), facts{"dedicatedHostID": ibmsim.OtherHost}),
		replaces(host("hostGroup", ibmsim.HostGroup), facts{"Launch.deploymentTarget.type": "hostGroup"}),
		replaces("", facts{"dedicatedHostID": ""}),
	),
	of("pi_placement_group_id")(
		from(""),
		updates(set("pi_placement_group_id", ibmsim.PlacementGroup), facts{"placementGroup": ibmsim.PlacementGroup}, ibmsim.JoinPlacementGroup),
		updates(set("pi_placement_group_id", ibmsim.OtherPlacementGroup), facts{"placementGroup": ibmsim.OtherPlacementGroup},
			ibmsim.LeavePlacementGroup, ibmsim.JoinPlacementGroup),
		updates("", facts{"placementGroup": "none"}, ibmsim.LeavePlacementGroup),
	),
	of("pi_pin_policy")(
		from(""),
		updates(set("pi_pin_policy", "soft"), facts{"pinPolicy": "soft"}, put),
		updates(set("pi_pin_policy", "hard"), facts{"pinPolicy": "hard"}, put),
		updates("", facts{"pinPolicy": "none"}, put),
	),
	of("pi_allow_remote_restart")(
		from(""),
		updates("pi_allow_remote_restart = false", facts{"allowRemoteRestart": "false"}, put),
		updates("pi_allow_remote_restart = true", facts{"allowRemoteRestart": "true"}, put),
		same(""),
	),
	of("pi_replicants")(
		from(""),
		replaces("pi_replicants = 2", facts{"Launch.replicants": "2", "serverName": "{name}-1"}),
		replaces("pi_replicants = 3", facts{"Launch.replicants": "3"}),
		replaces("", facts{"serverName": "{name}"}),
	),
	of("pi_replication_policy")(
		from(replicants),
		replaces(replicants+set("pi_replication_policy", "affinity"), facts{"Launch.replicantAffinityPolicy": "affinity"}),
		replaces(replicants+set("pi_replication_policy", "anti-affinity"), facts{"Launch.replicantAffinityPolicy": "anti-affinity"}),
		replaces(replicants, facts{"Launch.replicantAffinityPolicy": "none"}),
	),
	of("pi_replication_scheme")(
		from(replicants),
		same(replicants+set("pi_replication_scheme", "suffix")),
		replaces(replicants+set("pi_replication_scheme", "prefix"), facts{"serverName": "1-{name}"}),
		replaces(replicants, facts{"serverName": "{name}-1"}),
	),
}

// affinity is the case of one way to choose a pool by its neighbours.
func affinity(policy, argument, fact string, write func(name, value string) string) acctest.Case {
	policyFact, fact := "Launch.storageAffinity.affinityPolicy", "Launch.storageAffinity."+fact
	return of(argument, "pi_affinity_policy")(
		from(""),
		warning(mayAppear, replaces(set("pi_affinity_policy", policy)+write(argument, "one"), facts{policyFact: policy, fact: "one"})),
		warning(mayAppear, replaces(set("pi_affinity_policy", policy)+write(argument, "two"), facts{fact: "two"})),
		replaces("", facts{policyFact: "", fact: ""}),
	)
}

func listOfOne(name, value string) string { return list(name, value) }

const replicated = "pi_boot_volume_replication_enabled = true\n"

var storageCases = []acctest.Case{
	of("pi_storage_type")(
		from(""),
		updates(set("pi_storage_type", "tier1"), facts{"BootTier": "tier1"}, ibmsim.VolumeAction),
		updates(set("pi_storage_type", "tier3"), facts{"BootTier": "tier3"}, ibmsim.VolumeAction),
		same(""),
	),
	of("pi_storage_type")(
		from(set("pi_deployment_type", "VMNoStorage")+set("pi_storage_type", "tier3")),
		replaces(set("pi_deployment_type", "VMNoStorage")+set("pi_storage_type", "tier1"), facts{"Launch.storageType": "tier1", "status": "SHUTOFF"}),
	),
	of("pi_storage_pool")(
		from(""),
		same(set("pi_storage_pool", ibmsim.DefaultPool)),
		replaces(set("pi_storage_pool", ibmsim.OtherPool), facts{"storagePool": ibmsim.OtherPool}),
		same(""),
	),
	of("pi_storage_pool_affinity")(
		from(""),
		same("pi_storage_pool_affinity = true"),
		updates("pi_storage_pool_affinity = false\n"+list("pi_volume_ids", ibmsim.RescueVolume),
			facts{"storagePoolAffinity": "false", "volumeIDs.1": ibmsim.RescueVolume}, put, ibmsim.AttachVolume),
		updates("", facts{"storagePoolAffinity": "true", "volumeIDs.#": "1"}, ibmsim.DetachVolume, put),
	),
	launchOnly("pi_storage_connection", "storageConnection", "vSCSI", "maxVolumeSupport", ""),
	affinity("affinity", "pi_affinity_instance", "affinityPVMInstance", set),
	affinity("affinity", "pi_affinity_volume", "affinityVolume", set),
	affinity("anti-affinity", "pi_anti_affinity_instances", "antiAffinityPVMInstances.0", listOfOne),
	affinity("anti-affinity", "pi_anti_affinity_volumes", "antiAffinityVolumes.0", listOfOne),
	of("pi_affinity_policy")(
		from(set("pi_affinity_policy", "affinity")+set("pi_affinity_volume", "one")),
		replaces(set("pi_affinity_policy", "anti-affinity")+list("pi_anti_affinity_volumes", ibmsim.DataVolume, ibmsim.LogVolume),
			facts{"Launch.storageAffinity.affinityPolicy": "anti-affinity"}),
		local(set("pi_affinity_policy", "anti-affinity")+list("pi_anti_affinity_volumes", ibmsim.LogVolume, ibmsim.DataVolume)),
	),
	of("pi_boot_volume_replication_enabled")(
		from(""),
		same("pi_boot_volume_replication_enabled = false"),
		replaces(replicated, facts{"Launch.bootVolumeReplicationEnabled": "true"}),
		replaces("", facts{"Launch.bootVolumeReplicationEnabled": ""}),
	),
	of("pi_replication_sites")(
		from(replicated),
		replaces(replicated+list("pi_replication_sites", "wdc07"), facts{"Launch.replicationSites.0": "wdc07"}),
		replaces(replicated+list("pi_replication_sites", "wdc06"), facts{"Launch.replicationSites.0": "wdc06"}),
		replaces(replicated, facts{"Launch.replicationSites.0": ""}),
	),
	of("pi_volume_ids")(
		from(""),
		updates(list("pi_volume_ids", ibmsim.DataVolume), facts{"volumeIDs.1": ibmsim.DataVolume}, ibmsim.AttachVolume),
		updates(list("pi_volume_ids", ibmsim.LogVolume), facts{"volumeIDs.1": ibmsim.LogVolume, "volumeIDs.#": "2"}, ibmsim.DetachVolume, ibmsim.AttachVolume),
		updates("", facts{"volumeIDs.#": "1"}, ibmsim.DetachVolume),
	),
	of("pi_vpmem_volumes", "pi_vpmem_volumes.name", "pi_vpmem_volumes.size")(
		from(""),
		restarts(vpmem("cache", 8), facts{"vpmemVolumes.0.name": "cache"}, ibmsim.CreateVPMEM),
		updates(vpmem("hana", 8), facts{"vpmemVolumes.0.name": "hana"}, ibmsim.RenameVPMEM),
		warning("deletes the contents", restarts(vpmem("hana", 16), facts{"vpmemVolumes.0.size": "16"}, ibmsim.DeleteVPMEM, ibmsim.CreateVPMEM)),
		warning("deletes the contents", restarts("", facts{"vpmemVolumes.0.name": ""}, ibmsim.DeleteVPMEM)),
	),
}

var networkCases = []acctest.Case{
	of("pi_network", "pi_network.network_id")(
		from(""),
		updates(private+public, facts{"networks.1.networkName": "public"}, ibmsim.AddNetwork),
		warning(unplugs, updates(private+nic("backup"), facts{"networks.0.networkName": "backup", "networks.#": "2"}, ibmsim.AddNetwork, ibmsim.RemoveNetwork)),
		same(nic("private")+backup),
		warning(unplugs, updates(public, facts{"networks.0.networkName": "public", "networks.#": "1"}, ibmsim.AddNetwork, ibmsim.RemoveNetwork, ibmsim.RemoveNetwork)),
	),
	of("pi_network.ip_address")(
		from(""),
		warning(unplugs, updates(nic(ibmsim.PrivateNetwork, set("ip_address", "10.1.0.5")), facts{"networks.0.ipAddress": "10.1.0.5"}, ibmsim.AddNetwork, ibmsim.RemoveNetwork)),
		warning(unplugs, updates(nic(ibmsim.PrivateNetwork, set("ip_address", "10.1.0.6")), facts{"networks.0.ipAddress": "10.1.0.6"}, ibmsim.AddNetwork, ibmsim.RemoveNetwork)),
		same(""),
	),
	of("pi_network.network_security_group_ids")(
		from(""),
		updates(nic(ibmsim.PrivateNetwork, inGroup(ibmsim.WebSecurityGroup)),
			facts{"networks.0.networkSecurityGroupIDs.0": ibmsim.WebSecurityGroup}, ibmsim.JoinSecurityGroup),
		updates(nic(ibmsim.PrivateNetwork, inGroup(ibmsim.DatabaseSecurityGroup)),
			facts{"networks.0.networkSecurityGroupIDs.0": ibmsim.DatabaseSecurityGroup}, ibmsim.MoveSecurityGroup),
		warning("was removed, but stays", same("")),
	),
}

// license is the case of an IBM i licence that is on or off.
func license(argument, fact string) acctest.Case {
	return of(argument)(
		from(ibmi),
		same(ibmi+argument+" = false"),
		updates(ibmi+argument+" = true", facts{"softwareLicenses." + fact: "true"}, put),
		updates(ibmi, facts{"softwareLicenses." + fact: "false"}, put),
	)
}

const retain = "pi_retain_virtual_serial_number"

var vtl = set("pi_image_id", ibmsim.VTLImage)

var licenseCases = []acctest.Case{
	license("pi_ibmi_css", "ibmiCSS"),
	license("pi_ibmi_pha", "ibmiPHA"),
	of("pi_ibmi_rds_users")(
		from(ibmi),
		updates(ibmi+"pi_ibmi_rds_users = 2", facts{"softwareLicenses.ibmiRDS": "true", "softwareLicenses.ibmiRDSUsers": "2"}, put),
		updates(ibmi+"pi_ibmi_rds_users = 5", facts{"softwareLicenses.ibmiRDSUsers": "5"}, put),
		updates(ibmi, facts{"softwareLicenses.ibmiRDS": "false"}, put),
	),
	of("pi_license_repository_capacity")(
		from(vtl),
		updates(vtl+"pi_license_repository_capacity = 2", facts{"licenseRepositoryCapacity": "2"}, put),
		updates(vtl+"pi_license_repository_capacity = 4", facts{"licenseRepositoryCapacity": "4"}, put),
		same(vtl),
	),
	of("pi_virtual_serial_number", "pi_virtual_serial_number.serial")(
		from(ibmi),
		restarts(ibmi+serial(ibmsim.ReservedSerial), facts{"virtualSerialNumber.serial": ibmsim.ReservedSerial}, ibmsim.AssignSerial),
		same(ibmi+serial("auto-assign")),
		restarts(ibmi+serial(ibmsim.OtherSerial, `description = "new"`), facts{"virtualSerialNumber.serial": ibmsim.OtherSerial}, ibmsim.RemoveSerial, ibmsim.AssignSerial),
		restarts(ibmi, facts{"virtualSerialNumber.serial": ""}, ibmsim.RemoveSerial),
	),
	of("pi_virtual_serial_number.description")(
		from(ibmi+serial("auto-assign")),
		updates(ibmi+serial("auto-assign", `description = "one"`), facts{"virtualSerialNumber.description": "one"}, ibmsim.UpdateSerial),
		updates(ibmi+serial("auto-assign", `description = "two"`), facts{"virtualSerialNumber.description": "two"}, ibmsim.UpdateSerial),
		updates(ibmi+serial("auto-assign"), facts{"virtualSerialNumber.description": ""}, ibmsim.UpdateSerial),
	),
	of("pi_virtual_serial_number.software_tier")(
		from(ibmi),
		restarts(ibmi+serial("auto-assign", `software_tier = "P20"`), facts{"virtualSerialNumber.softwareTier": "P20"}, ibmsim.AssignSerial, ibmsim.UpdateSerial),
		restarts(ibmi+serial("auto-assign", `software_tier = "P30"`), facts{"virtualSerialNumber.softwareTier": "P30"}, ibmsim.UpdateSerial),
		same(ibmi+serial("auto-assign")),
	),
	of(retain)(from(""), local(retain+" = true"), local(retain+" = false"), same("")),
}
