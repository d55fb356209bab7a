package instance

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/ibm"
)

var placementGroupPath = t.Path("pi_placement_group_id")

var uuid = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

func sameUserData(a, b string) bool { return bytes.Equal(userData(a), userData(b)) }

// sameName holds a replicant's name to be that of the resource. A state may hold
// either, so a plan asks the cloud whether a number in it is the replicant's.
func sameName(ctx context.Context, c *comparison) (bool, error) {
	number := replicantNumber[c.Wanted.NamingScheme]
	numbered := c.Actual.replicated() && number != nil && number.ReplaceAllString(c.Actual.Name, "") == c.Wanted.Name
	if !numbered || c.During != engine.InPlan {
		return numbered, nil
	}
	live, err := spellings(ctx, c)
	return values.From(values.From(live).ServerName) == c.Actual.Name, err
}

// samePlacementGroup overlooks the group that the API makes for replicants.
func samePlacementGroup(c *comparison) bool {
	automatic := c.Actual.replicated() && !c.WasConfigured(placementGroupPath)
	return groupID(c.Wanted.PlacementGroup) == "" && (automatic || groupID(c.Actual.PlacementGroup) == "")
}

func groupID(reported string) string {
	if reported == "none" {
		return ""
	}
	return reported
}

// onlyEnvironmentTagsGo overlooks the tags of IC_ENV_TAGS, which upstream stored
// with the others and which no update detaches.
func onlyEnvironmentTagsGo(c *comparison) bool {
	return ibm.SameTags(c.Client.OwnTags(c.Actual.Tags, c.Wanted.Tags), c.Wanted.Tags)
}

// sameSerial lets any serial satisfy auto-assign. A refresh stores the real one,
// for other resources to use.
func sameSerial(c *comparison) bool {
	held, wanted := engine.Values[string](c)
	return wanted == autoAssign && held != "" && c.During != engine.InRefresh
}

func isNetworkName(c *comparison) bool {
	actual, wanted := engine.Enclosing[network](c)
	return wanted.Network == actual.NetworkName
}

// isNetworkID holds an id against a state that has only the network's name.
func isNetworkID(ctx context.Context, c *comparison) (bool, error) {
	actual, wanted := engine.Enclosing[network](c)
	if actual.Network != actual.NetworkName || !uuid.MatchString(wanted.Network) {
		return false, nil
	}
	live, err := spellings(ctx, c)
	if err == nil && (len(live.Networks) == 0 || slices.ContainsFunc(live.Networks, func(n *nic) bool { return n.NetworkID == "" || n.NetworkName == "" })) {
		return false, engine.CannotTell("The state has the network's name, and the cloud does not report its id.")
	}
	return slices.ContainsFunc(values.From(live).Networks, func(nic *models.PVMInstanceNetwork) bool {
		return nic.NetworkName == actual.NetworkName && nic.NetworkID == wanted.Network
	}), err
}

func isProcessorPoolID(c *comparison) bool {
	return c.Wanted.ProcessorPool != "" && c.Wanted.ProcessorPool == c.Actual.ProcessorPoolID
}

// isProcessorPoolName holds a name against a state that has only the pool's id.
func isProcessorPoolName(ctx context.Context, c *comparison) (bool, error) {
	actual, wanted := c.Actual, c.Wanted.ProcessorPool
	if wanted == "" || actual.ProcessorPool == "" || actual.ProcessorPool != actual.ProcessorPoolID {
		return false, nil
	}
	live, err := spellings(ctx, c)
	if err == nil && live.SharedProcessorPool == "" {
		return false, engine.CannotTell("The state has the pool's id, and the cloud does not report its name.")
	}
	return values.From(live).SharedProcessorPool == wanted, err
}

// spellings reads the instance for an id or a name that the state lacks,
// because it holds the user's spelling instead.
func spellings(ctx context.Context, c *comparison) (*models.PVMInstance, error) {
	return c.Client.Spellings.Get(ctx, c.Actual.ID, func(ctx context.Context) (*models.PVMInstance, error) {
		found, err := survivors(ctx, c.Client, c.Actual, (*server).read)
		if err != nil {
			return nil, engine.CannotTell(fmt.Sprintf("The instance could not be read for the id or the name that the state lacks: %v.", err))
		}
		return found[0].live, nil
	})
}

// Upstream and an import store the image that the cloud reports, which may be the
// stock image behind the configured copy. Only our create stores the configured one.
const imageKey, imageAsConfigured = "image", "as configured"

// sameImage goes by the name too, which a workspace's copy of a stock image keeps.
func sameImage(ctx context.Context, c *comparison) (bool, error) {
	w, stored, wanted := c.Client.Workspace(c.Actual.Workspace), c.Actual.Image, c.Wanted.Image
	old, oldErr := w.Image(ctx, stored)
	updated, err := w.Image(ctx, wanted)
	a, b := values.From(old), values.From(updated)
	same := slices.ContainsFunc([]string{stored, values.From(a.ImageID), values.From(a.Name)}, func(name string) bool {
		return name != "" && slices.Contains([]string{wanted, values.From(b.ImageID), values.From(b.Name)}, name)
	})
	err = cmp.Or(oldErr, err)
	edited := c.Remembered(imageKey) == imageAsConfigured
	switch told := err == nil && a.Name != nil && a.ImageID != nil; {
	case same || told:
		return same, nil
	case c.During != engine.InPlan:
		return true, nil
	case edited && (err == nil && old == nil || uuid.MatchString(stored) && uuid.MatchString(wanted)):
		return false, nil
	case err != nil:
		return false, engine.CannotTell(fmt.Sprintf("The image in the state could not be compared with the configured one: %v. %s", err, ifNewImage))
	}
	return false, engine.CannotTell("The cloud no longer has the image in the state, so it cannot be compared with the configured one. " + ifNewImage)
}

const ifNewImage = "If that is another image, apply with -replace."

// hasSAPProfile holds for the arguments that an SAP instance does without.
func hasSAPProfile(c *comparison) bool { return c.Actual.SAPProfile != "" && c.Wanted.SAPProfile != "" }

func hasNoBootPool(c *comparison) bool {
	return c.Actual.DeploymentType == noStorage && c.Actual.StoragePool == ""
}

// imageDecidesPool holds for a custom image, whose replacement would land in the
// pool that the instance is in already.
func imageDecidesPool(ctx context.Context, c *comparison) (bool, error) {
	image, err := c.Client.Workspace(c.Actual.Workspace).Image(ctx, c.Actual.Image)
	if err != nil {
		return false, engine.CannotTell(fmt.Sprintf("Whether the image decides the pool could not be looked up: %v.", err))
	}
	return !isStock(image), nil
}

func isStock(image *models.Image) bool {
	return strings.HasPrefix(values.From(values.From(image).Specifications).ImageType, "stock")
}
