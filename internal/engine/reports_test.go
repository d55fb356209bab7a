package engine_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

// A plain word is taken out of the cloud's words only.
func TestReport_quotesNoConfiguredText(t *testing.T) {
	const report = cloudapi.Report("the label hunter is bad")
	failing := false
	session := variant(t, func(res *definition) {
		inner := res.Read
		res.Read = func(ctx context.Context, read *engine.Read[server, *client]) (*server, error) {
			if failing {
				return nil, fmt.Errorf("it broke: %w", report)
			}
			read.WarnOf("it is damaged", report)
			return inner(ctx, read)
		}
	})
	session.Apply(`label = "hunter"`).WantWarning("it is damaged", "the label <label> is bad")
	failing = true
	session.Refresh().WantError("it broke: the label <label> is bad")
}
