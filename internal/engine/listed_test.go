package engine_test

import (
	"context"
	"slices"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
)

var disksPath = rows.Path("disk")

func TestUpdateListsOnlyWrittenBlocks(t *testing.T) {
	var listed []bool
	look := rows.Step("looking", func(_ context.Context, u *update) error {
		listed = []bool{u.Lists(disksPath, "a"), u.Lists(disksPath, "b")}
		return nil
	})
	s := variant(t, withStep(insert, look), withRow("disc", rows.String("disc", "The disc.").Optional().Updates(look).NeverReturned()))
	s.Apply(diskBlock("a", 1) + diskBlock("b", 1))
	s.Ignore = []string{"disk"}
	s.Apply(diskBlock("a", 1) + `disc = "tools"`).Want(acctest.Update)
	if !slices.Equal(listed, []bool{true, false}) {
		t.Errorf("the disks a and b are listed: %v", listed)
	}
}

func TestOwnsKeys(t *testing.T) {
	owns := func(_ *client, key string, configured []string) bool {
		return key == "ours" || slices.Contains(configured, key)
	}
	s := variant(t, withRow("tags", rows.Map("tags", "Tags.").Optional().Shared().OwnsKeys(owns).Updates(describe)))
	s.Apply(`tags = { ours = "1", name = "1" }`)
	s.Import(s.ID())
	s.Apply(`tags = { Name = "2" }`)
	s.Record().Check(t, facts{"Tags.ours": "", "Tags.name": "1", "Tags.Name": "2"})
}
