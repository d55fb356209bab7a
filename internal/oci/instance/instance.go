// Package instance serves oci_core_instance.
package instance

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci"
)

const resourceType = "oci_core_instance"

const (
	provisioning = "PROVISIONING"
	starting     = "STARTING"
	running      = "RUNNING"
	stopping     = "STOPPING"
	stopped      = "STOPPED"
	terminating  = "TERMINATING"
	terminated   = "TERMINATED"

	longestName = 255
)

type instance struct {
	ID                 string `tf:"id"`
	Region             string `tf:"region"`
	AvailabilityDomain string `tf:"availability_domain"`
	FaultDomain        string `tf:"fault_domain"`
	CompartmentID      string `tf:"compartment_id"`
	DisplayName        string `tf:"display_name"`
	State              string `tf:"state"`
	TimeCreated        string `tf:"time_created"`
	TimeRebootDue      string `tf:"time_maintenance_reboot_due"`

	tags
	SystemTags              map[string]string `tf:"system_tags"`
	SecurityAttributesState string            `tf:"security_attributes_state"`
	Metadata                map[string]string `tf:"metadata"`
	ExtendedMetadata        map[string]string `tf:"extended_metadata"`

	Shape         string         `tf:"shape"`
	Size          *size          `tf:"shape_config"`
	Platform      *platform      `tf:"platform_config"`
	LaunchOptions *launchOptions `tf:"launch_options"`
	LaunchMode    string         `tf:"launch_mode"`
	CrossNUMANode bool           `tf:"is_cross_numa_node"`
	PVEncryption  *bool          `tf:"is_pv_encryption_in_transit_enabled"`
	IPXEScript    string         `tf:"ipxe_script"`

	Source       *source  `tf:"source_details"`
	Image        string   `tf:"image"`
	BootVolumeID string   `tf:"boot_volume_id"`
	Volumes      []volume `tf:"launch_volume_attachments"`

	VNIC          *vnic  `tf:"create_vnic_details"`
	SubnetID      string `tf:"subnet_id"`
	HostnameLabel string `tf:"hostname_label"`
	PrivateIP     string `tf:"private_ip"`
	PublicIP      string `tf:"public_ip"`

	CapacityReservationID   *string      `tf:"capacity_reservation_id"`
	DedicatedVMHostID       string       `tf:"dedicated_vm_host_id"`
	ClusterPlacementGroupID string       `tf:"cluster_placement_group_id"`
	ComputeClusterID        string       `tf:"compute_cluster_id"`
	InstanceConfigurationID string       `tf:"instance_configuration_id"`
	Placement               *placement   `tf:"placement_constraint_details"`
	Preemptible             *preemptible `tf:"preemptible_instance_config"`

	Agent        *agent           `tf:"agent_config"`
	Availability *availability    `tf:"availability_config"`
	Options      *instanceOptions `tf:"instance_options"`
	License      *license         `tf:"licensing_configs"`
	AIEnterprise bool             `tf:"is_ai_enterprise_enabled"`

	Async               bool   `tf:"async"`
	PreserveBootVolume  bool   `tf:"preserve_boot_volume"`
	PreserveDataVolumes *bool  `tf:"preserve_data_volumes_created_at_launch"`
	UpdateConstraint    string `tf:"update_operation_constraint"`
}

type (
	instanceRow  = engine.Row[instance, *oci.Client]
	instanceStep = engine.Step[instance, *oci.Client]
	instancePath = engine.Path[instance]

	configPhase = engine.Config[instance]
	comparison  = engine.Comparison[instance, *oci.Client]
	draftPhase  = engine.Draft[instance, *oci.Client]
	planPhase   = engine.Plan[instance, *oci.Client]
	replacement = engine.Replacement[instance, *oci.Client]
	change      = engine.Change[instance]
	createPhase = engine.Create[instance, *oci.Client]
	readPhase   = engine.Read[instance, *oci.Client]
	updatePhase = engine.Update[instance, *oci.Client]
	deletePhase = engine.Delete[instance, *oci.Client]
)

// t makes the rows, steps and paths of the instance, which span several files.
var t engine.Table[instance, *oci.Client]

var (
	start        = t.Step("starting the instance", sendStart, "InstanceAction")
	move         = t.Step("moving the instance to its new compartment", sendCompartment, "ChangeInstanceCompartment", "GetWorkRequest")
	resizeDisk   = t.Step("changing the boot volume", sendDiskSize, "UpdateBootVolume")
	rekeyDisk    = t.Step("changing the boot volume's key", sendDiskKey, "UpdateBootVolumeKmsKey", "DeleteBootVolumeKmsKey")
	reconfigure  = t.Step("reconfiguring the instance", sendHardware, "UpdateInstance", "GetWorkRequest").Reboots()
	reserve      = t.Step("changing the capacity reservation", sendReservation, "UpdateInstance", "GetWorkRequest")
	editInstance = t.Step("updating the instance", sendDetails, "UpdateInstance", "GetWorkRequest")
	secure       = t.Step("changing the security attributes", sendSecurityAttributes, "UpdateInstance", "GetWorkRequest")
	readdress    = t.Step("changing the public IP", sendPublicIP, "ListPrivateIps", "CreatePublicIp", "GetPublicIpByIpAddress", "DeletePublicIp")
	editVNIC     = t.Step("updating the VNIC", sendVNIC, "UpdateVnic")
	stop         = t.Step("stopping the instance", sendStop, "InstanceAction").
			DisruptsIf("shuts the instance down", "the new value is `STOPPED`", mayStop)
)

// Resource is oci_core_instance.
var Resource = engine.Resource[instance, *oci.Client]{
	Type:        resourceType,
	Description: "A Compute instance, with its boot volume and its primary VNIC.",
	Rows: slices.Concat(
		instanceRows(), tagRows(editInstance, secure, func(i *instance) tags { return i.tags }), metadataRows(), shapeRows(), platformRows(),
		sourceRows(), volumeRows(), vnicRows(), placementRows(), optionRows(),
	),
	Steps:              []*instanceStep{start, move, resizeDisk, rekeyDisk, reconfigure, reserve, editInstance, secure, readdress, editVNIC, stop},
	Power:              engine.Power[instance, *oci.Client]{Running: runsDuringUpdate},
	Timeouts:           engine.Timeouts{Create: 45 * time.Minute, Update: 45 * time.Minute, Delete: 75 * time.Minute},
	ConsistencyTimeout: 30 * time.Second,
	Scope: func(_ context.Context, c *oci.Client, i *instance) (*oci.Client, error) {
		return c, c.CheckRegion(i.ID)
	},
	PlanCreate:  planLaunch,
	PlanUpdate:  planUpdate,
	PlanReplace: planReplacement,
	Deletes:     deletedDisks,
	Create:      launchInstance,
	Read:        readInstance,
	Delete:      terminateInstance,
	ParseID:     parseID,
}

func instanceRows() []instanceRow {
	return t.Rows(
		t.String("id", "The instance's OCID.").Computed(),
		t.String("availability_domain", "The availability domain, such as `Uocm:PHX-AD-1`, in any case.").
			Required().SameText(strings.EqualFold).MustExist(anyName).Replaces(),
		t.String("fault_domain", "The fault domain, such as `FAULT-DOMAIN-1`, in any case.").
			Optional().Computed().SameText(strings.EqualFold).ChangesWith("dedicated_vm_host_id").Updates(reconfigure),
		t.String("compartment_id", "The compartment. A move leaves the boot volume and the VNIC where they are.").
			Required().MustExist(compartmentExists).Updates(move),
		t.String("display_name", "The name in the console.").Optional().Computed().MaxLength(longestName).Updates(editInstance),
		t.String("state", "Whether the instance runs. A new one does unless this is `STOPPED`.").
			Optional().Computed().SameText(strings.EqualFold).OneOf("", running, stopped).SameIf(isOnItsWayUp).Updates(start, stop),

		t.Bool("async", "Whether a create and a destroy return without waiting. "+
			"A create still waits if it must stop the instance, or for changes to an existing boot volume.").Optional().StateOnly(),
		t.Bool("preserve_boot_volume", "Whether a destroy or a replacement keeps the boot volume. It counts once it has been applied.").
			Optional().ObeyedByDelete(losesBootVolume).StateOnly(),
		t.Bool("preserve_data_volumes_created_at_launch", "Whether a destroy or a replacement keeps the volumes that "+
			"`launch_volume_attachments` created. They are kept unless this is `false`.").Optional().ObeyedByDelete(losesDataVolumes).StateOnly(),
		t.String("update_operation_constraint", "With `AVOID_DOWNTIME`, an update that must reboot a running instance is refused.").
			Optional().OneOf("", "ALLOW_DOWNTIME", avoidDowntime).StateOnly(),

		t.String("region", "The region, as the API names it.").Computed(),
		t.Map("system_tags", "The tags that OCI's services have set, keyed `Namespace.key`.").Computed(),
		t.String("security_attributes_state", "`STABLE`, or `UPDATING` while new security attributes spread.").Computed().ChangesWith("security_attributes"),
		t.String("time_created", "When the instance was launched.").Computed(),
		t.String("time_maintenance_reboot_due", "When OCI will reboot the instance for maintenance, or empty.").
			Computed().ChangesWith(engine.AnyRestart, "state"),
	)
}

// isOnItsWayUp lets an instance that was launched with async count as running.
func isOnItsWayUp(c *comparison) bool {
	return c.Wanted.Async && c.Wanted.is(running) && (c.Actual.is(provisioning) || c.Actual.is(starting))
}

func (i *instance) is(state string) bool { return strings.EqualFold(i.State, state) }

// runsDuringUpdate holds unless the instance stays stopped, because a start comes
// before the other steps and a stop after them.
func runsDuringUpdate(c change) bool { return !c.Old.is(stopped) || !c.New.is(stopped) }

func mayStop(c change) bool { return c.New.is(stopped) }

var validInstanceID = oci.Matching(`ocid1\.instance\.[\w.-]+`, "must be an instance's OCID, of the form ocid1.instance.oc1.phx.aaaa")

func parseID(id string) (*instance, error) {
	if err := validInstanceID(id); err != nil {
		return nil, fmt.Errorf("the id %q %w", id, err)
	}
	return &instance{ID: id}, nil
}
