// Package instance is ibm_pi_instance, a server in IBM Power Virtual Server.
package instance

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/ibm"
)

const instanceType = "ibm_pi_instance"

type (
	config      = engine.Config[model]
	comparison  = engine.Comparison[model, *ibm.Client]
	draft       = engine.Draft[model, *ibm.Client]
	plan        = engine.Plan[model, *ibm.Client]
	replacement = engine.Replacement[model, *ibm.Client]
	change      = engine.Change[model]
	create      = engine.Create[model, *ibm.Client]
	update      = engine.Update[model, *ibm.Client]
	read        = engine.Read[model, *ibm.Client]
	deletion    = engine.Delete[model, *ibm.Client]
)

var t engine.Table[model, *ibm.Client]

// Resource is ibm_pi_instance.
var Resource = engine.Resource[model, *ibm.Client]{
	Type:        instanceType,
	Description: "A virtual server in an IBM Power Virtual Server workspace, or several replicants of one.",
	Rows:        slices.Concat(generalRows, sizeRows, placementRows, storageRows, networkRows, licenseRows, computedRows),
	// The steps that can need a stop lie together, to keep it short. Licences come
	// before them, as they need a running instance, and so does the processor mode,
	// which a start brings into effect.
	Steps: []*engine.Step[model, *ibm.Client]{
		reconfigure, changeOpticalDevice, changeLicenses, changePlacement, changeNetworks, changeSecurityGroups,
		allowMixedPools, changeVolumes, requireOnePool, changeTier, clearProfile,
		changeProcessors, resize, changeSerial, changeVPMEM, changeMetadata,
		setProfile, describeSerial, changeTags,
	},
	Power: engine.Power[model, *ibm.Client]{
		Running: func(c change) bool { return c.Old.mayBeRunning() },
		Stop:    stop,
		Calls:   []string{"pcloud.pvminstances.action.post"},
	},
	Timeouts:           engine.Timeouts{Create: 2 * time.Hour, Update: time.Hour, Delete: time.Hour},
	ConsistencyTimeout: 30 * time.Second,

	Scope:       checkScope,
	PlanCreate:  checkCreate,
	PlanUpdate:  checkUpdate,
	PlanReplace: checkReplacement,
	Deletes:     deletedParts,
	Create:      createInstance,
	Read:        readInstance,
	Delete:      deleteInstance,
	ParseID:     parseID,
}

// checkScope compares the provider's zone and account with those in the CRN.
func checkScope(_ context.Context, c *ibm.Client, m *model) (*ibm.Client, error) {
	// crn:v1:<cloud>:public:power-iaas:<zone>:a/<account>:<workspace>:pvm-instance:<id>
	parts := strings.Split(m.CRN, ":")
	if len(parts) < 7 {
		return c, nil
	}
	zone, account := parts[5], strings.TrimPrefix(parts[6], "a/")
	switch {
	case account != c.Account:
		return nil, engine.WrongScope("account", account, c.Account, "the credentials and the trusted profile in the ibm block")
	case !strings.EqualFold(zone, c.Zone):
		return nil, engine.WrongScope("zone", zone, c.Zone, "zone and region in the ibm block")
	}
	return c, nil
}
