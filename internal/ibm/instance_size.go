package ibm

import (
	"context"
	"fmt"

	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

// Both steps send the whole size, whose parts must fit together. When both run,
// the second finds nothing left to do.
var (
	changeProcessors = t.Step("changing the processors", onEach(sendSize)).Calls(putInstance).NeedsStop()
	resize           = t.Step("resizing", onEach(sendSize)).Calls(putInstance).
				NeedsStopIf("the new size is outside the `min_` and `max_` attributes, or the health is not `OK`", cannotResizeLive)
)

func cannotResizeLive(_ context.Context, op *op) (bool, error) {
	old, m := op.Old, op.New
	return old.Health != healthy ||
		outside(values.ZeroIfSame(old.Memory, m.Memory), old.MinMemory, old.MaxMemory) ||
		outside(values.ZeroIfSame(old.Processors, m.Processors), old.MinProcessors, old.MaxProcessors) ||
		outside(values.ZeroIfSame(old.Cores, m.Cores), old.MinCores, old.MaxCores), nil
}

func outside[T int64 | float64](sent, least, most T) bool {
	return sent != 0 && (sent < least || sent > most)
}

func addsOrRemovesSAP(_ context.Context, op *op) (bool, error) {
	return op.Old.SAPProfile == "" || op.New.SAPProfile == "", nil
}

// carvesSAPMemory holds when vPMEM changes, which comes out of a profile's memory.
func carvesSAPMemory(_ context.Context, op *op) (bool, error) {
	return op.Old.SAPProfile != "" && op.Changed("pi_vpmem_volumes"), nil
}

func sizeBody(op *op) models.PVMInstanceUpdate {
	old, m := op.Old, op.New
	body := models.PVMInstanceUpdate{
		Memory:       values.ZeroIfSame(old.Memory, m.Memory),
		Processors:   values.ZeroIfSame(old.Processors, m.Processors),
		ProcType:     values.ZeroIfSame(old.ProcessorType, m.ProcessorType),
		SapProfileID: values.ZeroIfSame(old.SAPProfile, m.SAPProfile),
	}
	// Cores follow the processors unless they are sent along. Those that are not
	// configured are then unknown.
	if m.Cores > 0 && op.Changed("pi_virtual_cores_assigned", "pi_processors", "pi_proc_type") {
		body.VirtualCores = &models.VirtualCores{Assigned: &m.Cores}
	}
	return body
}

func sendSize(ctx context.Context, op *op, s *server) error {
	body, before := sizeBody(op), values.From(s.live.Memory)
	return s.ensure(ctx, "the new size", func() (bool, error) {
		live := s.describe(&instance{})
		if !arrived(body.Memory, live.Memory) && live.Memory != before {
			return false, fmt.Errorf("pi_memory reached %v GiB of %v; stop the instance and apply again", live.Memory, body.Memory)
		}
		return arrived(body.Memory, live.Memory) && arrived(body.Processors, live.Processors) &&
			arrived(body.ProcType, live.ProcessorType) && arrived(body.SapProfileID, live.SAPProfile) &&
			arrived(values.From(values.From(body.VirtualCores).Assigned), live.Cores), nil
	}, func() error { return s.put(ctx, body) })
}
