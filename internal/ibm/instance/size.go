package instance

import (
	"context"
	"fmt"

	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

// Both steps send the whole size, whose parts must fit together. When both run,
// the second finds nothing left to do.
var (
	changeProcessors = t.Step("changing the processors", onEach(sendSize), putInstance).NeedsStop()
	resize           = t.Step("resizing", onEach(sendSize), putInstance).
				NeedsStopIf("the new size is outside the `min_` and `max_` attributes, or the health is not `OK`", cannotResizeLive)
)

var (
	coresPath         = t.Path("pi_virtual_cores_assigned")
	processorsPath    = t.Path("pi_processors")
	processorTypePath = t.Path("pi_proc_type")
	vpmemPath         = t.Path("pi_vpmem_volumes")
)

func cannotResizeLive(c change) bool {
	old, m := c.Old, c.New
	return old.Health != healthy ||
		outside(values.ZeroIfSame(old.Memory, m.Memory), old.MinMemory, old.MaxMemory) ||
		outside(values.ZeroIfSame(old.Processors, m.Processors), old.MinProcessors, old.MaxProcessors) ||
		outside(values.ZeroIfSame(old.Cores, m.Cores), old.MinCores, old.MaxCores)
}

func outside[T int64 | float64](sent, least, most T) bool {
	return sent != 0 && (sent < least || sent > most)
}

func addsOrRemovesSAP(_ context.Context, plan *plan) (bool, error) {
	return plan.Old.SAPProfile == "" || plan.New.SAPProfile == "", nil
}

// carvesSAPMemory holds when vPMEM changes, which comes out of a profile's memory.
func carvesSAPMemory(plan *plan) bool {
	return plan.Old.SAPProfile != "" && plan.Changed(vpmemPath)
}

func sizeBody(update *update) models.PVMInstanceUpdate {
	old, m := update.Old, update.New
	body := models.PVMInstanceUpdate{
		Memory:       values.ZeroIfSame(old.Memory, m.Memory),
		Processors:   values.ZeroIfSame(old.Processors, m.Processors),
		ProcType:     values.ZeroIfSame(old.ProcessorType, m.ProcessorType),
		SapProfileID: values.ZeroIfSame(old.SAPProfile, m.SAPProfile),
	}
	// Cores follow the processors unless they are sent along, which some workspaces refuse.
	if update.Sets(coresPath) && m.Cores > 0 && update.Changed(coresPath, processorsPath, processorTypePath) {
		body.VirtualCores = &models.VirtualCores{Assigned: &m.Cores}
	}
	return body
}

func sendSize(ctx context.Context, update *update, s *server) error {
	body, before := sizeBody(update), values.From(s.live.Memory)
	return s.ensure(ctx, "the new size", func() (bool, error) {
		live := s.describe(&model{})
		if !arrived(body.Memory, live.Memory) && live.Memory != before {
			return false, fmt.Errorf("pi_memory reached only %v GiB; stop the instance and apply again", live.Memory)
		}
		return arrived(body.Memory, live.Memory) && arrived(body.Processors, live.Processors) &&
			arrived(body.ProcType, live.ProcessorType) && arrived(body.SapProfileID, live.SAPProfile) &&
			arrived(values.From(values.From(body.VirtualCores).Assigned), live.Cores), nil
	}, func() error { return s.put(ctx, body) })
}
