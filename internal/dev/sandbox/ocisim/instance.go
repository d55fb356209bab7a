package ocisim

import (
	"cmp"
	"encoding/json"
	"net/http"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

const (
	provisioning = "PROVISIONING"
	starting     = "STARTING"
	running      = "RUNNING"
	stopping     = "STOPPING"
	stopped      = "STOPPED"
	terminating  = "TERMINATING"
	terminated   = "TERMINATED"
	available    = "AVAILABLE"
)

// Instance is a compute instance.
type Instance struct {
	ID                      string                       `json:"id"`
	State                   string                       `json:"lifecycleState"`
	Region                  string                       `json:"region"`
	AvailabilityDomain      string                       `json:"availabilityDomain"`
	FaultDomain             string                       `json:"faultDomain"`
	CompartmentID           string                       `json:"compartmentId"`
	DisplayName             string                       `json:"displayName"`
	TimeCreated             time.Time                    `json:"timeCreated"`
	TimeRebootDue           time.Time                    `json:"timeMaintenanceRebootDue,omitzero"`
	Shape                   string                       `json:"shape"`
	ShapeConfig             ShapeConfig                  `json:"shapeConfig"`
	PlatformConfig          PlatformConfig               `json:"platformConfig"`
	IsCrossNUMANode         bool                         `json:"isCrossNumaNode"`
	ImageID                 string                       `json:"imageId"`
	Source                  Source                       `json:"sourceDetails"`
	IPXEScript              string                       `json:"ipxeScript,omitempty"`
	LaunchMode              string                       `json:"launchMode"`
	LaunchOptions           LaunchOptions                `json:"launchOptions"`
	Metadata                map[string]string            `json:"metadata"`
	ExtendedMetadata        map[string]json.RawMessage   `json:"extendedMetadata"`
	AgentConfig             AgentConfig                  `json:"agentConfig"`
	AvailabilityConfig      AvailabilityConfig           `json:"availabilityConfig"`
	InstanceOptions         InstanceOptions              `json:"instanceOptions"`
	LicensingConfigs        []License                    `json:"licensingConfigs"`
	IsAIEnterpriseEnabled   *bool                        `json:"isAIEnterpriseEnabled"`
	CapacityReservationID   string                       `json:"capacityReservationId,omitempty"`
	DedicatedVMHostID       string                       `json:"dedicatedVmHostId,omitempty"`
	ClusterPlacementGroupID string                       `json:"clusterPlacementGroupId,omitempty"`
	InstanceConfigurationID string                       `json:"instanceConfigurationId,omitempty"`
	PlacementConstraint     map[string]string            `json:"placementConstraintDetails"`
	PreemptibleConfig       json.RawMessage              `json:"preemptibleInstanceConfig"`
	SecurityAttributesState string                       `json:"securityAttributesState"`
	SystemTags              map[string]map[string]string `json:"systemTags"`
	Tags

	// vnics starts with the primary one.
	vnics              []*VNIC
	bootVolume         *BootVolume
	volumes            []attachedVolume
	launch             json.RawMessage
	modifying          bool
	reboots            int
	dataVolumesDeleted bool
}

// Source is what an instance was launched from. It omits the disk's size.
type Source struct {
	Type         string `json:"sourceType"`
	ImageID      string `json:"imageId,omitempty"`
	BootVolumeID string `json:"bootVolumeId,omitempty"`
}

// LaunchOptions are an instance's emulated hardware.
type LaunchOptions struct {
	BootVolumeType         string `json:"bootVolumeType"`
	Firmware               string `json:"firmware"`
	NetworkType            string `json:"networkType"`
	RemoteDataVolumeType   string `json:"remoteDataVolumeType"`
	PVEncryptionInTransit  bool   `json:"isPvEncryptionInTransitEnabled"`
	ConsistentVolumeNaming bool   `json:"isConsistentVolumeNamingEnabled"`
}

// AgentConfig controls Oracle Cloud Agent.
type AgentConfig struct {
	MonitoringDisabled bool     `json:"isMonitoringDisabled"`
	ManagementDisabled bool     `json:"isManagementDisabled"`
	AllPluginsDisabled bool     `json:"areAllPluginsDisabled"`
	Plugins            []Plugin `json:"pluginsConfig"`
}

// Plugin is a plugin of the agent.
type Plugin struct {
	Name         string `json:"name"`
	DesiredState string `json:"desiredState"`
}

// AvailabilityConfig says what maintenance does to an instance.
type AvailabilityConfig struct {
	LiveMigrationPreferred *bool  `json:"isLiveMigrationPreferred"`
	RecoveryAction         string `json:"recoveryAction"`
}

// InstanceOptions configure the metadata service.
type InstanceOptions struct {
	LegacyEndpointsDisabled bool `json:"areLegacyImdsEndpointsDisabled"`
}

// License is the licence of an operating system.
type License struct {
	Type        string `json:"type"`
	LicenseType string `json:"licenseType"`
	OSVersion   string `json:"osVersion"`
}

func (c *Cloud) getInstance(in call) (sim.Response, *refusal) { return get(c.instances, in) }

func (c *Cloud) listInstances(in call) (sim.Response, *refusal) {
	return compartmentPage(in, c.instancesIn(in))
}

// instancesIn applies the filters that the lists of instances and of their attachments share.
func (c *Cloud) instancesIn(in call) (found []*Instance) {
	compartment := in.query("compartmentId")
	if id := in.query("instanceId"); id != "" {
		if instance := c.instances[id]; instance != nil && instance.CompartmentID == compartment {
			return []*Instance{instance}
		}
		return nil
	}
	for _, instance := range inOrder(c.instances) {
		if instance.CompartmentID == compartment && in.filter("availabilityDomain", instance.AvailabilityDomain) {
			found = append(found, instance)
		}
	}
	return found
}

// idleInstance returns the instance of a write, if it can take one now.
func (c *Cloud) idleInstance(in call) (*Instance, *refusal) {
	instance := c.instances[in.ids[0]]
	if instance == nil {
		return nil, notFound
	}
	return instance, cmp.Or(
		unless(!instance.modifying, conflict("instance %s is currently being modified, try again later", instance.ID)),
		unless(instance.State == running || instance.State == stopped, incorrectState(instance.ID, instance.State)),
		in.matches(instance),
	)
}

func (c *Cloud) instanceAction(in call) (sim.Response, *refusal) {
	instance, refused := c.idleInstance(in)
	if refused != nil {
		return refuse(refused)
	}
	var via, goal string
	switch in.query("action") {
	case "START":
		via, goal = starting, running
	case "STOP", "SOFTSTOP":
		via, goal = stopping, stopped
	default:
		return refuse(invalid("The action is not supported"))
	}
	if instance.State != goal {
		instance.State, instance.TimeRebootDue = via, time.Time{}
		c.Later(func() { instance.reach(via, goal) })
	}
	return answer(instance), nil
}

// reach ends a transition, unless a terminate has overtaken it.
func (i *Instance) reach(from, to string) {
	if i.State == from {
		i.State = to
	}
}

func (c *Cloud) moveInstance(in call) (sim.Response, *refusal) {
	var details struct{ CompartmentID string }
	instance, refused := c.idleInstance(in)
	if refused = cmp.Or(refused, in.decode(&details), unless(isCompartment(details.CompartmentID), notFound)); refused != nil {
		return refuse(refused)
	}
	before := instance.State
	instance.State = "MOVING"
	return c.instanceWork(in, empty(http.StatusAccepted), instance, "ChangeInstanceCompartment", func(failure string) {
		instance.reach("MOVING", before)
		if failure == "" {
			instance.CompartmentID = details.CompartmentID
		}
	})
}

func (c *Cloud) instanceWork(in call, response sim.Response, instance *Instance, operation string, finish func(failure string)) (sim.Response, *refusal) {
	action := "UPDATED"
	if instance.State == provisioning {
		action = "CREATED"
	}
	return c.startWork(in, response, job{
		operation: operation, compartment: instance.CompartmentID, finish: finish,
		resource: workResource{"instance", action, instance.ID, corePath + "/instances/" + instance.ID},
	})
}

func (c *Cloud) terminateInstance(in call) (sim.Response, *refusal) {
	instance := c.instances[in.ids[0]]
	if instance == nil {
		return refuse(notFound)
	}
	if instance.State != terminating && instance.State != terminated {
		instance.State = terminating
		instance.dataVolumesDeleted = in.query("preserveDataVolumesCreatedAtLaunch") == "false"
		c.Later(func() { c.release(instance, in.query("preserveBootVolume") == "true") })
	}
	return empty(http.StatusNoContent), nil
}

// release ends an instance and frees what it held.
func (c *Cloud) release(instance *Instance, preserveBootVolume bool) {
	instance.State, instance.bootVolume.instanceID = terminated, ""
	if !preserveBootVolume {
		instance.bootVolume.State = terminated
	}
	for _, vnic := range instance.vnics {
		c.unassign(vnic)
		delete(c.vnics, vnic.ID)
	}
}

// attachment is a row of either list of attachments.
type attachment struct {
	ID                 string    `json:"id"`
	State              string    `json:"lifecycleState"`
	AvailabilityDomain string    `json:"availabilityDomain"`
	CompartmentID      string    `json:"compartmentId"`
	InstanceID         string    `json:"instanceId"`
	TimeCreated        time.Time `json:"timeCreated"`
	VNICID             string    `json:"vnicId,omitempty"`
	BootVolumeID       string    `json:"bootVolumeId,omitempty"`
}

func (i *Instance) attachment(id string) attachment {
	state := cmp.Or(map[string]string{provisioning: "ATTACHING", terminating: "DETACHING", terminated: "DETACHED"}[i.State], "ATTACHED")
	return attachment{
		ID: id + "attachment", State: state, AvailabilityDomain: i.AvailabilityDomain,
		CompartmentID: i.CompartmentID, InstanceID: i.ID, TimeCreated: i.TimeCreated,
	}
}
