package engine_test

import (
	"context"
	"encoding/base64"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

func TestReplacement_isRefusedIfItNamesWhatIsMissing(t *testing.T) {
	session := created(t, "")
	session.TryApply(`image = "three"`).WantError("image names something that the cloud does not have", "also blocks").WantWrites()
	session.Plan(`image = unknown("three")`).Want(acctest.Replace)

	session.Cloud.Deny("GetImage")
	session.Plan(`image = "three"`).Want(acctest.Replace).WantWarning("image could not be checked", "Allow GetImage")
}

// Terraform's create does not go by ignore_changes.
func TestReplacement_thatIsForcedChecksTheRealConfiguration(t *testing.T) {
	session := created(t, "")
	session.Ignore = []string{"image"}
	if calls := session.Plan(`image = "three"`).Want(acctest.NoChange).Calls.Operations(); slices.Contains(calls, "GetImage") {
		t.Errorf("a plan that replaces nothing called %v", calls)
	}
	session.ForceReplace = true
	session.TryApply(`image = "three"`).WantError("image names something").WantWrites()
}

func TestReplacement_warnsOfANameThatTheApplyMayMake(t *testing.T) {
	session := variant(t, withRow("image", rows.String("image", "The image.").Required().Replaces().
		MustExist(func(context.Context, *replacement, string) (engine.Presence, error) { return engine.MayAppear, nil })))
	session.Apply("").WantNoWarning()
	session.Plan(`image = "three"`).Want(acctest.Replace).WantWarning("image names something that does not exist")
}

func TestReplacement_namesTheDisksThatGo(t *testing.T) {
	disks := diskBlock("first", 1) + diskBlock("second", 1)
	session := created(t, disks+"keep = false")
	session.Plan(disks+"keep = false\nimage = \"two\"").WantWarning("the replacement deletes the disk", "disk first, disk second", "keep = true first")

	for _, keep := range []string{"true", "unknown(false)"} {
		session.TryApply(disks+"image = \"two\"\nkeep = "+keep).WantError("changes keep and also replaces", "its disks").WantWrites()
	}
	session.ForceReplace = true
	session.TryApply(disks).WantError("changes keep and also replaces").WantWrites()

	session.ForceReplace = false
	session.Apply(disks).Want(acctest.StateOnly)
	session.Apply(disks + `image = "two"`).Want(acctest.Replace).WantNoWarning()
}

func TestReplacement_forAnUnknownValueAlone(t *testing.T) {
	session := created(t, "")
	session.Plan(`image = unknown("one")`).Want(acctest.Replace).WantWarning("not known yet and may prove unchanged", "-target")

	session.Provider = "allow_disruptive_updates = false"
	session.Plan(`image = unknown("one")`).WantError("not known yet", "allow_disruptive_updates = false")
	session.Plan("image = unknown(\"one\")\nscript = \"new\"").Want(acctest.Replace).WantNoWarning()
}

func TestReplacement_tellsItsDeleteWhatItRemembered(t *testing.T) {
	var recalled string
	session := variant(t, func(res *definition) {
		res.PlanReplace = func(_ context.Context, replacement *replacement) error {
			replacement.Remember("move", replacement.Old.Image+" to "+replacement.New.Image)
			return nil
		}
		res.Delete = func(ctx context.Context, deletion *engine.Delete[server, *client]) error {
			recalled = deletion.Remembered("move")
			return deleteServer(ctx, deletion)
		}
	})
	session.Apply("")
	if session.Apply(`image = "two"`); recalled != "one to two" {
		t.Errorf("the delete recalled %q", recalled)
	}
}

func TestReplacement_leavesNoCopyOfTheStateInPrivateState(t *testing.T) {
	session := created(t, "")
	session.Cloud.Deny("Insert")
	for _, edit := range []string{`label = "x"`, `keep = false`, `disc = "tools"`, `image = "two"`} {
		session.TryApply(edit)
		if private, err := base64.StdEncoding.DecodeString(strings.Split(session.PrivateState(), `"`)[3]); err != nil || strings.Contains(string(private), "replacement") {
			t.Errorf("after %s, private state is %s: %v", edit, private, err)
		}
	}
}

func TestPlan_disruptionNeedsAKnownPolicy(t *testing.T) {
	session := created(t, "")
	session.Provider = "allow_disruptive_updates = unknown(true)"
	session.Plan(`size = "large"`).WantError("allow_disruptive_updates is not known yet")
	session.Plan(`label = "x"`).Want(acctest.Update)
}
