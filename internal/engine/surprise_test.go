package engine_test

import (
	"context"
	"encoding/base64"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/tfcli"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

// overruled returns a session whose cloud edits each new machine.
func overruled(t *testing.T, policy func(*machine), edits ...func(*definition)) *acctest.Session[*exampleCloud] {
	t.Helper()
	session := variant(t, edits...)
	session.Cloud.Do(func() { session.Cloud.policy = policy })
	return session
}

func wantUntainted(t *testing.T, session *acctest.Session[*exampleCloud]) {
	t.Helper()
	if session.Tainted() || session.Record() == nil {
		t.Errorf("state is %v, want the server, untainted", session.State())
	}
}

func relabel(m *machine) { m.Label = "theirs" }

func TestCreate_correctsWhatTheCloudChanged(t *testing.T) {
	session := overruled(t, relabel)
	session.Apply(`label = "ours"`).WantNoWarning().WantWrites("Launch", "Describe")
	session.Record().Check(t, facts{"Label": "ours"})
}

func TestCreate_correctionThatFailsIsPlannedAgain(t *testing.T) {
	for name, hinder := range map[string]func(*exampleCloud){
		"refused": func(cloud *exampleCloud) { cloud.Deny("Describe") },
		"ignored": func(cloud *exampleCloud) { cloud.Do(func() { cloud.deaf = "Describe" }) },
	} {
		t.Run(name, func(t *testing.T) {
			session := overruled(t, relabel)
			hinder(session.Cloud)
			session.TryApply(`label = "ours"`).WantWarning("the cloud did not keep label")
			wantUntainted(t, session)
			session.TryApply(`label = "ours"`).WantError("Cannot update").WantWrites("Describe")
			session.State().Check(t, facts{"label": "theirs"})
		})
	}
}

func TestCreate_makesNoCorrectionThatCosts(t *testing.T) {
	t.Run("a stop", func(t *testing.T) {
		session := overruled(t, func(m *machine) { m.Size = "TINY" })
		session.TryApply("").WantWarning("the cloud did not keep size").WantWrites("Launch")
		session.Plan("").Want(acctest.Update).WantWarning("stops the instance")
	})
	t.Run("a call that a create must not need", func(t *testing.T) {
		session := overruled(t, relabel, func(res *definition) { res.CallsNotInCreate = []string{"Describe"} })
		session.TryApply(`label = "ours"`).WantWarning("the cloud did not keep label").WantWrites("Launch")
	})
}

func TestCreate_valueThatOnlyAReplacementCouldMend(t *testing.T) {
	session := overruled(t, func(m *machine) { m.Image = "one-hardened" })
	session.TryApply("").WantWarning("the cloud did not keep image")
	wantUntainted(t, session)
	session.Refresh()
	session.State().Check(t, facts{"image": "one-hardened"})
	session.Plan("").Want(acctest.NoChange).WantWarning("the cloud did not keep image", "-replace")

	session.Apply(`label = "x"`).Want(acctest.Update)
	session.Plan(`label = "x"`).Want(acctest.NoChange)
	session.Plan(`image = "two"`).Want(acctest.Replace)
	session.Cloud.edit(session.ID(), func(m *machine) { m.Image = "two" })
	session.Plan("").Want(acctest.Replace)
}

func TestCreate_thatCannotBeReadBackIsVerifiedByTheNextRefresh(t *testing.T) {
	session := overruled(t, func(m *machine) { m.Image = "one-hardened" })
	session.Cloud.Deny("Get")
	session.TryApply("").WantWarning("could not be read back", "Allow Get")
	wantUntainted(t, session)
	session.Cloud.LiftFaults()
	session.Plan("").Want(acctest.NoChange).WantWarning("the cloud did not keep image")
}

func TestCreate_weakenedProtection(t *testing.T) {
	openUp := func(m *machine) { m.Groups = []string{"open"} }
	t.Run("corrected", func(t *testing.T) {
		overruled(t, openUp).Apply(`groups = ["closed"]`).WantWrites("Launch", "Describe")
	})
	t.Run("lasting", func(t *testing.T) {
		session := overruled(t, openUp)
		session.Cloud.Inject(sim.Fault{Kind: sim.Denied, Operation: "Describe"})
		session.TryApply(`groups = ["closed"]`).WantError("less protection than groups asks for", "Allow Describe")
		if !session.Tainted() {
			t.Error("the server is not tainted")
		}
	})
}

func TestRead_protectiveRowThatIsNotToldIsNamed(t *testing.T) {
	groupsPath := rows.Path("groups")
	session := variant(t, func(res *definition) {
		res.Read = func(ctx context.Context, read *engine.Read[server, *client]) (*server, error) {
			if read.During == engine.InRefresh {
				read.NotReported(nil, groupsPath)
			}
			return readServer(ctx, read)
		}
	})
	session.Apply(`groups = ["closed"]`)
	session.Plan(`groups = ["closed"]`).Want(acctest.NoChange).WantWarning("the cloud does not report groups")
}

// Released state holds private state in this form, so it must never need an edit.
func TestPrivateState_releasedFormOfARewriteOpens(t *testing.T) {
	session := overruled(t, func(m *machine) { m.Image = "one-hardened" })
	session.TryApply("")
	const stored = `{"applied":true,"configured":["image","size"],"rewritten":{"image":{"sent":"one","kept":"one-hardened"}}}`
	private := `{"patched":"` + base64.StdEncoding.EncodeToString([]byte(stored)) + `"}`
	if got := session.PrivateState(); got != private {
		decoded, _ := base64.StdEncoding.DecodeString(strings.Split(got, `"`)[3])
		t.Errorf("private state is %s, want %s", decoded, stored)
	}
	session.Load(tfcli.Instance{SchemaVersion: 1, Attributes: []byte(`{"id": "m-1", "image": "one", "size": "small"}`), Private: []byte(private)})
	session.Plan("").Want(acctest.NoChange)
}

func TestCreate_rewriteOutlastsAReplacementThatFailed(t *testing.T) {
	session := overruled(t, func(m *machine) { m.Image = "one-hardened" })
	session.TryApply("")
	session.Cloud.Deny("Delete")
	session.TryApply(`image = "two"`).WantError("Delete")
	session.Plan("").Want(acctest.NoChange)
}

func TestCreate_rewriteEndsOnceTheConfigurationAcceptsIt(t *testing.T) {
	session := overruled(t, func(m *machine) { m.Image = "two" })
	session.TryApply("")
	session.Apply("image = \"two\"\nlabel = \"x\"").Want(acctest.Update)
	session.Plan(`label = "x"`).Want(acctest.Replace)
}

func TestCreate_weakenedProtectionThatOnlyARefreshFindsIsNotSpared(t *testing.T) {
	session := overruled(t, func(m *machine) { m.Image = "weak" },
		withRow("image", rows.String("image", "The image.").Required().Replaces().Protective(func(*comparison) bool { return true })))
	session.Cloud.Deny("Get")
	session.TryApply("").WantWarning("could not be read back")
	session.Cloud.LiftFaults()
	session.Plan("").Want(acctest.Replace)
}
