package engine_test

import (
	"encoding/base64"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/tfcli"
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
	session.Plan(`label = "x"`).WantError("label is configured, but it cannot be read", "GetLabel")
	session.Refresh().WantWarning("Cannot read label", "Allow GetLabel")
	session.State().Check(t, facts{"label": "x"})

	session.ForgetNotes()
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

// Released state holds notes in this form, so it must never need an edit.
func TestNotes_releasedFormOpens(t *testing.T) {
	session := created(t, `label = "ours"`)
	notes := base64.StdEncoding.EncodeToString([]byte(`{"applied":true,"imported":true,"configured":["image","label","size"]}`))
	session.Load(tfcli.Instance{
		SchemaVersion: 1,
		Attributes:    []byte(`{"id": "m-1", "image": "one", "size": "small", "label": "ours"}`),
		Private:       []byte(`{"patched":"` + notes + `"}`),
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
