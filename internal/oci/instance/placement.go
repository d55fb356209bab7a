package instance

import (
	"errors"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

const (
	onHost      = "COMPUTE_BARE_METAL_HOST"
	onHostGroup = "HOST_GROUP"
	terminate   = "TERMINATE"
)

type placement struct {
	Type        string `tf:"type"`
	HostID      string `tf:"compute_bare_metal_host_id"`
	HostGroupID string `tf:"compute_host_group_id"`
}

type preemptible struct {
	Action *preemptionAction `tf:"preemption_action"`
}

type preemptionAction struct {
	Type               string `tf:"type"`
	PreserveBootVolume bool   `tf:"preserve_boot_volume"`
}

func placementRows() []instanceRow {
	return t.Rows(
		t.String("capacity_reservation_id", "The capacity reservation that the instance uses. An empty string means none, not even a default one.").
			Optional().Computed().ClearedBy(engine.EmptyValueOrRemoval).SameIf(sameByValues(sameReservation)).
			MustExist(reservationExists).Updates(reserve).HiddenUpstream(),
		t.String("dedicated_vm_host_id", "The dedicated host that the instance runs on.").Optional().Computed().ClearedBy(engine.EmptyValue).
			ReplacesIf("the instance moves onto or off dedicated hosts", byValues(entersOrLeavesDedicatedHosts)).MustExist(dedicatedHostExists).Updates(reconfigure),
		t.String("cluster_placement_group_id", "The cluster placement group.").Optional().Replaces(),
		launchOnly(t.String("compute_cluster_id", "The compute cluster, for RDMA networking.")),
		t.String("instance_configuration_id", "An instance configuration that supplies what the other arguments leave out.").Optional().Computed().Replaces(),
		t.Block("placement_constraint_details", "The host, or group of hosts, to launch on.",
			t.String("type", "Which of the two it is, in any case.").Required().SameText(strings.EqualFold).OneOf(onHost, onHostGroup).
				Checked(hasIDOfItsType, "compute_bare_metal_host_id", "compute_host_group_id").Replaces(),
			onlyIf(placement.isHost, nonZero[string], t.String("compute_bare_metal_host_id", "The host, for `"+onHost+"`.")).Optional().Computed().Replaces(),
			onlyIf(placement.isGroup, nonZero[string], t.String("compute_host_group_id", "The group, for `"+onHostGroup+"`.")).Optional().Computed().Replaces(),
		).Optional().Computed().Replaces(),
		t.Block("preemptible_instance_config", "Makes the instance preemptible.",
			t.Block("preemption_action", "What happens when OCI takes the capacity back.",
				t.String("type", "The action, in any case.").Required().SameText(strings.EqualFold).OneOf(terminate).Replaces(),
				t.Bool("preserve_boot_volume", "Whether the boot volume outlives that.").Optional().Computed().Replaces(),
			).Required().Replaces(),
		).Optional().Computed().ClearedBy(engine.EmptyValueOrRemoval).Replaces(),
	)
}

// sameReservation holds for unset and empty, which differ only at launch.
func sameReservation(a, b *string) bool { return values.From(a) == values.From(b) }

func entersOrLeavesDedicatedHosts(old, wanted string) bool { return old == "" || wanted == "" }

func (p placement) isGroup() bool { return strings.EqualFold(p.Type, onHostGroup) }

func (p placement) isHost() bool { return !p.isGroup() }

func hasIDOfItsType(config *configPhase) error {
	switch p := config.Model.Placement; {
	case p.isGroup() && p.HostGroupID == "":
		return errors.New("needs compute_host_group_id; set it")
	case p.isHost() && p.HostID == "":
		return errors.New("needs compute_bare_metal_host_id; set it")
	}
	return nil
}

func (p *placement) forLaunch() core.PlacementConstraintDetails {
	switch {
	case p == nil:
		return nil
	case p.isGroup():
		return core.HostGroupPlacementConstraintDetails{ComputeHostGroupId: &p.HostGroupID}
	default:
		return core.ComputeBareMetalHostPlacementConstraintDetails{ComputeBareMetalHostId: &p.HostID}
	}
}

func placementOf(live core.PlacementConstraintDetails) *placement {
	switch details := live.(type) {
	case core.HostGroupPlacementConstraintDetails:
		return &placement{Type: onHostGroup, HostGroupID: values.From(details.ComputeHostGroupId)}
	case core.ComputeBareMetalHostPlacementConstraintDetails:
		return &placement{Type: onHost, HostID: values.From(details.ComputeBareMetalHostId)}
	default:
		return nil
	}
}

func (p *preemptible) forLaunch() *core.PreemptibleInstanceConfigDetails {
	if p == nil {
		return nil
	}
	return &core.PreemptibleInstanceConfigDetails{
		PreemptionAction: core.TerminatePreemptionAction{PreserveBootVolume: new(values.From(p.Action).PreserveBootVolume)},
	}
}

func preemptibleOf(live *core.PreemptibleInstanceConfigDetails) *preemptible {
	action, ok := values.From(live).PreemptionAction.(core.TerminatePreemptionAction)
	if !ok {
		return nil
	}
	return &preemptible{&preemptionAction{Type: terminate, PreserveBootVolume: values.From(action.PreserveBootVolume)}}
}
