// Package orchestration is opc_compute_orchestrated_instance, an orchestration of
// instances in Oracle Compute Classic.
package orchestration

import (
	"fmt"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/opc"
)

const defaultTimeout = 20 * time.Minute

type (
	row         = engine.Row[model, *opc.Client]
	config      = engine.Config[model]
	comparison  = engine.Comparison[model, *opc.Client]
	draft       = engine.Draft[model, *opc.Client]
	plan        = engine.Plan[model, *opc.Client]
	replacement = engine.Replacement[model, *opc.Client]
	change      = engine.Change[model]
	create      = engine.Create[model, *opc.Client]
	update      = engine.Update[model, *opc.Client]
	read        = engine.Read[model, *opc.Client]
	deletion    = engine.Delete[model, *opc.Client]
)

var t engine.Table[model, *opc.Client]

// Resource is opc_compute_orchestrated_instance.
var Resource = engine.Resource[model, *opc.Client]{
	Type:        "opc_compute_orchestrated_instance",
	Description: "An orchestration in Oracle Compute Classic, and the instances that it launches.",
	Rows:        orchestrationRows,
	Steps:       []*engine.Step[model, *opc.Client]{changePersistenceFirst, changeState, describe, changePersistenceLast},
	Timeouts:    engine.Timeouts{Create: defaultTimeout, Update: defaultTimeout, Delete: defaultTimeout},
	PlanCreate:  checkCreate,
	PlanUpdate:  checkUpdate,
	PlanReplace: checkReplacement,
	Deletes:     deletedInstances,
	Create:      createOrchestration,
	Read:        readOrchestration,
	Delete:      deleteOrchestration,
	ParseID:     parseID,
}

func parseID(id string) (*model, error) {
	if err := opc.CheckName(id); err != nil {
		return nil, fmt.Errorf("the id names the orchestration, so it %w", err)
	}
	return &model{ID: id}, nil
}
