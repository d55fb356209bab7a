package engine_test

import (
	"context"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/guard"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

const bug = "the provider has a bug"

func TestPanic_createKeepsItsID(t *testing.T) {
	afterTheLaunch := func(fail func()) func(*definition) {
		return func(res *definition) {
			res.Create = func(ctx context.Context, create *engine.Create[server, *client]) error {
				if err := createServer(ctx, create); err != nil {
					return err
				}
				fail()
				return guard.All(func() error { panic("on another goroutine") })
			}
		}
	}
	for name, edit := range map[string]func(*definition){
		"in the create":  afterTheLaunch(func() { panic("here") }),
		"in a goroutine": afterTheLaunch(func() {}),
		"in the identity": func(res *definition) {
			res.Identity = &engine.Identity[server]{Required: res.Identity.Required, Parse: res.Identity.Parse, Of: func(*server) map[string]string { panic("here") }}
		},
	} {
		t.Run(name, func(t *testing.T) {
			session := variant(t, edit)
			session.TryApply("").WantError(bug)
			if !session.Tainted() || session.Record() == nil {
				t.Errorf("state is %v, want the tainted server", session.State())
			}
		})
	}
}

func TestPanic_inTheReadBackTaintsNothing(t *testing.T) {
	for name, edit := range map[string]func(*definition){
		"in the read": func(res *definition) {
			res.Read = func(context.Context, *engine.Read[server, *client]) (*server, error) { panic("here") }
		},
		"in a comparison": withRow("size", rows.String("size", "The size.").Required().Updates(resize).
			SameIf(func(*comparison) bool { panic("here") })),
	} {
		t.Run(name, func(t *testing.T) {
			session := variant(t, edit)
			session.TryApply("").WantWarning("could not be read back", bug)
			if session.Tainted() || session.Record() == nil {
				t.Errorf("state is %v, want the server, untainted", session.State())
			}
		})
	}
}

func TestPanic_stoppedMachineRunsAgain(t *testing.T) {
	broken := rows.Step("changing the boot mode", func(context.Context, *update) error { panic("here") }).NeedsStop()
	session := variant(t, withStep(setBoot, broken), withRow("boot",
		rows.Block("boot", "How it boots.", rows.String("mode", "The firmware.").Optional().Computed().Updates(broken)).Optional().Computed().ByFields()))
	session.Apply("")
	session.TryApply(everyUpdate).WantError("changing the boot mode", bug).WantWrites("Describe", "Stop", "Resize", "Start")
	session.State().Check(t, facts{"size": "large", "boot.0.mode": "bios", "running": "true"})
}

func TestPanic_failsOneRequest(t *testing.T) {
	session := variant(t, func(res *definition) {
		res.ParseID = func(string) (*server, error) { panic("here") }
		res.PlanReplace = func(context.Context, *replacement) error { panic("here") }
		res.Delete = func(context.Context, *engine.Delete[server, *client]) error { panic("here") }
	}, withRow("disc", rows.String("disc", "The disc.").Optional().Valid(func(string) error { panic("here") }).Updates(insert).NeverReturned()))
	session.Apply("")
	session.Plan(`disc = "tools"`).WantError("Cannot validate", bug)
	session.Plan(`image = "two"`).WantError("Cannot plan", bug)
	session.TryDestroy().WantError("Cannot delete", bug)
	session.Plan("").Want(acctest.NoChange)
	session.Import(session.ID()).WantError("Cannot import", bug)
}
