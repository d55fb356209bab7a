package engine_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

const everyUpdate = `
	label = "x"
	size  = "large"
	disc  = "tools"
	boot { mode = "uefi" }
`

func TestUpdate_stepsShareOneStop(t *testing.T) {
	created(t, "").Apply(everyUpdate).WantWrites("Describe", "Stop", "Resize", "SetBoot", "Start", "Insert")
}

func TestUpdate_localChangeMakesNoCall(t *testing.T) {
	session := created(t, "")
	session.NoRefresh = true
	if calls := session.Apply("keep = false").Want(acctest.StateOnly).Calls; len(calls) > 0 {
		t.Errorf("it called %v", calls.Operations())
	}
	session.State().Check(t, facts{"keep": "false"})
}

func TestUpdate_failureRestartsAndKeepsTheTruth(t *testing.T) {
	session := created(t, "")
	session.Cloud.Deny("SetBoot")
	session.TryApply(everyUpdate).WantError(session.ID(), "changing the boot mode", "HTTP 403", "Allow SetBoot").
		WantWrites("Describe", "Stop", "Resize", "SetBoot", "Start")
	session.State().Check(t, facts{"label": "x", "size": "large", "boot.0.mode": "bios", "disc": "", "running": "true"})
}

func TestUpdate_failedRestartIsReported(t *testing.T) {
	session := created(t, "")
	session.Cloud.Deny("Start")
	session.TryApply(`size = "large"`).WantError("may still be stopped", "Start")
	session.State().Check(t, facts{"size": "large", "running": "false"})
}

func TestUpdate_cancelledRestarts(t *testing.T) {
	session := created(t, "")
	interrupt, _ := session.Cancellable()
	session.Cloud.Inject(sim.Fault{Operation: "Resize", Before: interrupt})
	session.TryApply(everyUpdate).WantError("cancel")
	session.Record().Check(t, facts{"Running": "true"})
}

func TestUpdate_valueThatDidNotArrive(t *testing.T) {
	session := created(t, portBlock("x", ""))
	session.Cloud.Do(func() { session.Cloud.deaf = "Describe" })
	session.TryApply("label = \"x\"\n" + portBlock("x", "")).WantError("reports another value for label")
	session.State().Check(t, facts{"label": ""})

	session.Cloud.Do(func() { session.Cloud.deaf = "SetPorts" })
	session.TryApply("").WantError("reports another value for port")
	session.State().Check(t, facts{"port.#": "1"})
}

func TestCreate_failureKeepsTheID(t *testing.T) {
	t.Parallel()
	session := servers.Session(t)
	session.Cloud.Deny("Insert", "Get")
	session.TryApply(`disc = "tools"`).WantError("Insert")
	if !session.Tainted() || session.Record() == nil {
		t.Errorf("state is %v, want the tainted server", session.State())
	}
}

func TestSweep(t *testing.T) {
	t.Parallel()
	start := diskBlock("a", 10) + portBlock("x", "")
	servers.Sweep(t, acctest.Sweep[*exampleCloud]{
		Created: acctest.Stage{Config: start, Cloud: facts{"Disks.0.Size": "10"}},
		Updated: acctest.Stage{
			Config: everyUpdate + diskBlock("a", 20) + portBlock("y", ""),
			Cloud:  facts{"Size": "LARGE", "Disc": "tools", "Disks.0.Size": "20", "Ports.#": "1", "Ports.0.Network": "y"},
		},
		Replaced: acctest.Stage{Config: `image = "two"`, Cloud: facts{"Image": "two"}},
	})
}

func TestRandomEdits(t *testing.T) {
	t.Parallel()
	servers.RandomEdits(t, acctest.Edits[*exampleCloud]{Aspects: []acctest.Aspect[*exampleCloud]{
		{Name: "image", Effect: acctest.Replace, Values: []acctest.Value{
			{Spellings: []string{`image = "one"`}, Cloud: facts{"Image": "one"}},
			{Spellings: []string{`image = "two"`}, Cloud: facts{"Image": "two"}},
		}},
		{
			Name: "size", Effect: acctest.Update,
			Drift: func(cloud *exampleCloud, id string) { cloud.edit(id, func(m *machine) { m.Size = "TINY" }) },
			Values: []acctest.Value{
				{Spellings: []string{`size = "small"`, `size = "SMALL"`}, Cloud: facts{"Size": "SMALL"}},
				{Spellings: []string{`size = "large"`}, Cloud: facts{"Size": "LARGE"}},
			},
		},
		{Name: "ports", Effect: acctest.Update, Values: []acctest.Value{
			{Spellings: []string{""}, Cloud: facts{"Ports.0.Network": ""}},
			{Spellings: []string{portBlock("y", "")}, Cloud: facts{"Ports.#": "1"}},
			{Spellings: []string{portBlock("x", "") + portBlock("y", ""), portBlock("y", "") + portBlock("x", "")}, Cloud: facts{"Ports.#": "2"}},
		}},
		{Name: "keep", Effect: acctest.StateOnly, Values: []acctest.Value{
			{Spellings: []string{"", "keep = true"}},
			{Spellings: []string{"keep = false"}},
		}},
	}})
}

func TestRemember_lastsUntilTheDelete(t *testing.T) {
	var recalled []string
	session := variant(t, func(res *definition) {
		res.Create = func(ctx context.Context, create *engine.Create[server, *client]) error {
			create.Remember("owner", "first")
			return createServer(ctx, create)
		}
		res.PlanUpdate = func(_ context.Context, plan *plan) error {
			recalled = append(recalled, plan.Remembered("owner"))
			return nil
		}
		res.Delete = func(ctx context.Context, deletion *engine.Delete[server, *client]) error {
			recalled = append(recalled, deletion.Remembered("owner"))
			return deleteServer(ctx, deletion)
		}
	})
	session.Apply("") // Its second plan recalls.
	session.Destroy()
	if !slices.Equal(recalled, []string{"first", "first"}) {
		t.Errorf("the plan and the delete recalled %q", recalled)
	}
}

// The address is unknown in the plan that the apply gets, but the rule must not see that.
func TestChange_isAlikeInPlanAndApply(t *testing.T) {
	var seen []server
	watching := rows.Step("resizing", send("Resize")).NeedsStopIf("it has an address", func(c change) bool {
		seen = append(seen, *c.New)
		return c.New.Address != ""
	})
	session := variant(t, withStep(resize, watching), withRow("size", rows.String("size", "The size.").Required().SameText(strings.EqualFold).Updates(watching)))
	session.Apply("")
	session.Apply(`size = "large"`).WantWarning("stops the instance").WantWrites("Stop", "Resize", "Start")
	if len(seen) < 3 || slices.ContainsFunc(seen, func(s server) bool { return !reflect.DeepEqual(s, seen[0]) }) {
		t.Errorf("the two plans and the apply saw %+v", seen)
	}
}

func TestUpdate_writtenValueThatCannotBeReadBack(t *testing.T) {
	session := variant(t, func(res *definition) {
		res.Read = func(ctx context.Context, read *engine.Read[server, *client]) (*server, error) {
			if read.During == engine.AfterUpdate {
				read.NotReported(errors.New("listing ports is denied"), portPath)
			}
			return readServer(ctx, read)
		}
	})
	session.Apply(portBlock("x", ""))
	session.TryApply("").WantError("listing ports is denied")
}

func TestChange_hasOnlyTheNewValuesThatTheRuleDeclares(t *testing.T) {
	withRule := func(inputs ...string) []func(*definition) {
		step := rows.Step("changing the disc", send("Insert")).DisruptsIf("ejects", "it is not kept", func(c change) bool { return c.New.Label == "eject" }, inputs...)
		return []func(*definition){withStep(insert, step), withRow("disc", rows.String("disc", "The disc.").Optional().Updates(step).NeverReturned())}
	}
	t.Run("undeclared", func(t *testing.T) {
		session := variant(t, withRule()...)
		session.Apply("")
		session.Apply("disc = \"tools\"\nlabel = unknown(\"eject\")").WantNoWarning()
	})
	t.Run("declared", func(t *testing.T) {
		session := variant(t, withRule("label")...)
		session.Apply("")
		session.Plan("disc = \"tools\"\nlabel = unknown(\"eject\")").WantWarning("ejects")
		session.Plan("disc = \"tools\"\nlabel = \"eject\"").WantWarning("ejects")
		session.Plan("disc = \"tools\"\nlabel = \"other\"").WantNoWarning()
	})
}
