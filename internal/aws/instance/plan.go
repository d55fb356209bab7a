package instance

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

func checkCreate(_ context.Context, draft *draftPhase) error {
	warnOfEncodedUserData(draft)
	warnOfUnusedCredits(draft)
	if err := checkTagCount(draft.New); err != nil {
		return err
	}
	return errors.Join(append(lists.Map(draft.New.volumes(), checkSpeed), checkRootHasImage(draft.New))...)
}

func checkUpdate(_ context.Context, plan *planPhase) error {
	if plan.Changed(userDataPath) {
		warnOfEncodedUserData(&plan.Draft)
	}
	if plan.Changed(creditsPath, typePath) {
		warnOfUnusedCredits(&plan.Draft)
	}
	return cmp.Or(checkTagCount(plan.New), checkRegion(&plan.Draft))
}

func checkTagCount(m *model) error {
	if count := len(m.TagsAll); count > mostTags {
		return fmt.Errorf("tags and default_tags make %d tags; keep at most %d", count, mostTags)
	}
	return nil
}

// checkRegion lets only the resource's own region move it. A provider block that
// names another is more likely a slip than a wish for a new server.
func checkRegion(plan *draftPhase) error {
	if stored, current := plan.Old.region(), plan.Client.ProviderRegion(); !plan.Configured(regionPath) && stored != "" && stored != current {
		return engine.WrongScope("region", stored, current, "region, in the aws block or on the resource,")
	}
	return nil
}
