package engine_test

import (
	"context"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

var writtenLabelPath = rows.Path("label")

func TestUpdate_tellsAWrittenArgumentFromOneThatIgnoreChangesPutBack(t *testing.T) {
	var sets bool
	step := rows.Step("looking", func(_ context.Context, update *engine.Update[server, *client]) error {
		sets = update.Sets(writtenLabelPath)
		return nil
	}, "Insert")
	session := variant(t, withStep(insert, step), withRow("disc", rows.String("disc", "The disc.").Optional().NeverReturned().Updates(step)))
	session.Apply(`label = "x"`)
	session.Ignore = []string{"label"}
	for config, want := range map[string]bool{`disc = "one"`: false, "disc = \"two\"\nlabel = \"x\"": true} {
		if session.Apply(config); sets != want {
			t.Errorf("Sets is %t for %s", sets, config)
		}
	}
}
