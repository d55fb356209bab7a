package engine_test

import (
	"context"
	"encoding/base64"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/tfcli"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

func TestRead_gone(t *testing.T) {
	session := created(t, "")
	session.Cloud.Do(func() { clear(session.Cloud.machines) })
	session.Plan("").Want(acctest.Create)
}

func TestRead_wrongScope(t *testing.T) {
	session := created(t, "")
	session.Env["ZONE"] = "south"
	session.Plan("").WantError("is in zone north", "set up for zone south")
}

func TestRead_denied(t *testing.T) {
	session := created(t, `label = "x"`)
	session.Cloud.Deny("GetLabel")
	session.Plan(`label = "x"`).Want(acctest.NoChange).WantWarning("Cannot read label", "Allow GetLabel")
	session.State().Check(t, facts{"label": "x"})

	session.DropPrivateState()
	session.Plan("").Want(acctest.NoChange)
}

func TestImport(t *testing.T) {
	config := "script = \"first\"\n" + portBlock("x", "")
	session := created(t, config)
	id := session.ID()

	session.Import(id)
	session.Plan(portBlock("x", "")).Want(acctest.NoChange)
	session.Apply(config).Want(acctest.StateOnly).WantWarning("script is recorded, not sent", "-replace")
	session.Plan("script = \"second\"\n" + portBlock("x", "")).Want(acctest.Replace)

	session.ImportIdentity(`{"id": "` + id + `", "zone": null}`)
	session.State().Check(t, facts{"id": id, "zone": "north", "keep": "true"})
	session.ImportIdentity(`{"id": "` + id + `", "zone": "south"}`).WantError("is in zone south")
	session.Import("m-999").WantError("m-999", "does not exist")
	session.Import("server").WantError("m-123")
}

func TestUpgrade(t *testing.T) {
	session := created(t, "")
	session.NoRefresh = true
	session.Load(tfcli.Instance{Attributes: []byte(`{"id": "m-1", "image": "one", "flavour": "SMALL", "script": "", "groups": []}`)})
	session.Plan("").Want(acctest.NoChange)
	session.Plan(`script = "added"`).Want(acctest.Replace)
}

// Released state holds private state in this form, so it must never need an edit.
func TestPrivateState_releasedFormOpens(t *testing.T) {
	session := created(t, `label = "ours"`)
	private := base64.StdEncoding.EncodeToString([]byte(`{"applied":true,"imported":true,"configured":["image","label","size"]}`))
	session.Load(tfcli.Instance{
		SchemaVersion: 1,
		Attributes:    []byte(`{"id": "m-1", "image": "one", "size": "small", "label": "ours"}`),
		Private:       []byte(`{"patched":"` + private + `"}`),
	})
	session.Apply(`script = "first"`).Want(acctest.Update).WantWarning("recorded, not sent").WantWrites("Describe")
	session.Record().Check(t, facts{"Label": ""})
}

func TestSettings(t *testing.T) {
	t.Parallel()
	session := servers.Session(t)
	session.Provider = `example { zone = "west" }`
	session.Plan("").WantError("example block", "zone must be `north` or `south`")

	session.Provider, session.Env["EXAMPLE_RETRIES"] = "", "many"
	session.Plan("").WantError("EXAMPLE_RETRIES", "must be a number")

	session.Provider, session.Env = "", map[string]string{"EXAMPLE_ZONE": "south", "ZONE": "north"}
	session.Plan("").WantError("example block", "url is missing", "EXAMPLE_URL")

	session.Provider = `example { url = "` + session.Cloud.URL + `" }`
	session.Apply("")
	session.State().Check(t, facts{"zone": "south"})
}

func TestSettings_unknownInThePlan(t *testing.T) {
	t.Parallel()
	session := servers.Session(t)
	session.Provider = `example { zone = unknown("south") }`
	session.Apply("").Want(acctest.Create).WantPlanned(facts{"tags_all": acctest.Unknown})
	if calls := session.Plan("").WantError("not known until apply").Calls; len(calls) > 0 {
		t.Errorf("the refresh fell back to the environment and called %v", calls.Operations())
	}
}

func TestRead_notReportedIsNotZero(t *testing.T) {
	silent := false
	session := variant(t, func(res *definition) {
		res.Read = func(ctx context.Context, read *engine.Read[server, *client]) (*server, error) {
			if silent {
				read.NotReported(nil, labelPath)
			}
			return readServer(ctx, read)
		}
	})
	session.Apply(`label = "x"`)
	session.Cloud.edit(session.ID(), func(m *machine) { m.Label = "" })
	session.Plan(`label = "x"`).Want(acctest.Update)
	silent = true
	session.Plan(`label = "x"`).Want(acctest.NoChange).WantNoWarning()
}

func TestRead_zeroThatWouldReplaceIsNotReported(t *testing.T) {
	session := created(t, "")
	session.Cloud.edit(session.ID(), func(m *machine) { m.Image = "" })
	session.Plan("").Want(acctest.NoChange).WantWarning("the cloud does not report image")
	session.Cloud.edit(session.ID(), func(m *machine) { m.Image = "two" })
	session.Plan("").Want(acctest.Replace)
}

func TestRead_emptyIsReported(t *testing.T) {
	session := variant(t, withRow("image", rows.String("image", "The image.").Required().Replaces().EmptyIsReported()))
	session.Apply("")
	session.Cloud.edit(session.ID(), func(m *machine) { m.Image = "" })
	session.Plan("").Want(acctest.Replace)
}

func TestRead_nilPointerIsNotReported(t *testing.T) {
	session := rackWith(t, `[{"name": "a", "locked": true}]`)
	session.NoRefresh = false
	session.Plan("shelf {\nname = \"a\"\nlocked = true\n}").Want(acctest.NoChange)
}

// Terraform composes "e" and an accent into one character, and a cloud need not.
func TestRead_textInAnotherNormalForm(t *testing.T) {
	session := variant(t, func(res *definition) {
		res.Read = func(ctx context.Context, read *engine.Read[server, *client]) (*server, error) {
			live, err := readServer(ctx, read)
			if err == nil {
				live.Label, live.TagsAll = "cafe\u0301", map[string]string{"cle\u0301": "1"}
			}
			return live, err
		}
	})
	session.Apply("label = \"caf\u00e9\"\ntags = { \"cl\u00e9\" = \"1\" }")
}

func TestImport_leavesNoKeyButOursInPrivateState(t *testing.T) {
	session := created(t, "")
	session.Import(session.ID())
	if got, want := session.PrivateState(), `{"patched":"`+base64.StdEncoding.EncodeToString([]byte(`{"imported":true}`))+`"}`; got != want {
		t.Errorf("private state is %s, want %s", got, want)
	}
}

func TestUpgrade_refusesAVersionFromTheFuture(t *testing.T) {
	session := created(t, "")
	session.Load(tfcli.Instance{SchemaVersion: 2, Attributes: []byte(`{"id": "m-1"}`)}).WantError("schema version 2", "reads version 1")
}

func TestUpgrade_dropsANullBlock(t *testing.T) {
	session := created(t, "")
	session.Load(tfcli.Instance{SchemaVersion: 1, Attributes: []byte(`{"id": "m-1", "image": "one", "size": "small", "port": [null]}`)})
	session.State().Check(t, facts{"port.#": "0"})
}

func TestComparison_namesItsSidesAndItsOccasion(t *testing.T) {
	seen := facts{}
	occasions := map[any]string{engine.InPlan: "plan", engine.InRefresh: "refresh", engine.AfterCreate: "create", engine.AfterUpdate: "update"}
	session := variant(t, withRow("size", rows.String("size", "The size.").Required().Updates(resize).
		SameIf(func(c *engine.Comparison[server, *client]) bool {
			seen[occasions[c.During]] = c.Actual.Size + " " + c.Wanted.Size
			return strings.EqualFold(c.Actual.Size, c.Wanted.Size)
		})))
	session.Apply("")
	session.Apply(`size = "large"`)
	seen.Check(t, facts{"create": "SMALL small", "plan": "small large", "update": "LARGE large", "refresh": "LARGE large"})
}

func TestComparison_lookupThatCannotTell(t *testing.T) {
	session := variant(t, withRow("image", rows.String("image", "The image.").Required().Replaces().
		SameAfterLookup(func(context.Context, *engine.Comparison[server, *client]) (bool, error) {
			return false, engine.CannotTell("The catalogue is closed.")
		})))
	session.Apply("").WantNoWarning()
	session.Plan(`image = "two"`).Want(acctest.NoChange).WantWarning("image is taken as no change", "The catalogue is closed.")
}
