package ibm

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	images "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_images"
	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

// In each rule here, op.New holds the user's spelling. Op.Old holds the state's
// in a plan, and the cloud's in a read.

var uuid = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

func sameUserData(a, b string) bool { return bytes.Equal(userData(a), userData(b)) }

// sameName holds a replicant's name to be that of the resource. A state may hold
// either, so a plan asks the cloud whether a number in it is the replicant's.
func sameName(ctx context.Context, op *op) (bool, error) {
	number := replicantNumber[op.New.NamingScheme]
	numbered := op.Old.replicated() && number != nil && number.ReplaceAllString(op.Old.Name, "") == op.New.Name
	if planning := op.Configured("pi_instance_name"); !numbered || !planning {
		return numbered, nil
	}
	live, err := spellings(ctx, op)
	return values.From(values.From(live).ServerName) == op.Old.Name, err
}

// samePlacementGroup overlooks the group that the API makes for replicants.
func samePlacementGroup(_ context.Context, op *op) (bool, error) {
	automatic := op.Old.replicated() && !op.WasConfigured("pi_placement_group_id")
	return groupID(op.New.PlacementGroup) == "" && (automatic || groupID(op.Old.PlacementGroup) == ""), nil
}

func groupID(reported string) string {
	if reported == "none" {
		return ""
	}
	return reported
}

// onlyEnvironmentTagsGo overlooks the tags of IC_ENV_TAGS, which upstream stored
// with the others and which no update detaches.
func onlyEnvironmentTagsGo(_ context.Context, op *op) (bool, error) {
	return sameTags(op.Client.ownTags(op.Old.Tags, op.New.Tags), op.New.Tags), nil
}

// sameSerial lets any serial satisfy auto-assign. A refresh stores the real one,
// for other resources to use.
func sameSerial(_ context.Context, op *op) (bool, error) {
	held, wanted := engine.Values[string](op)
	return wanted == autoAssign && held != "" && !op.Refreshing(), nil
}

func sameNetwork(ctx context.Context, op *op) (bool, error) {
	old, wanted := engine.Enclosing[network](op)
	if old.Network != old.NetworkName || !uuid.MatchString(wanted.Network) {
		return wanted.Network == old.NetworkName, nil
	}
	live, err := spellings(ctx, op)
	return slices.ContainsFunc(values.From(live).Networks, func(nic *models.PVMInstanceNetwork) bool {
		return nic.NetworkName == old.NetworkName && nic.NetworkID == wanted.Network
	}), err
}

func sameProcessorPool(ctx context.Context, op *op) (bool, error) {
	old, wanted := op.Old, op.New.ProcessorPool
	if wanted == "" || old.ProcessorPool == "" || old.ProcessorPool != old.ProcessorPoolID {
		return wanted != "" && wanted == old.ProcessorPoolID, nil
	}
	live, err := spellings(ctx, op)
	return values.From(live).SharedProcessorPool == wanted, err
}

// spellings reads the instance for an id or a name that the state lacks,
// because it holds the user's spelling in that place.
func spellings(ctx context.Context, op *op) (*models.PVMInstance, error) {
	return op.Client.spellings.Get(ctx, op.Old.ID, func(ctx context.Context) (*models.PVMInstance, error) {
		found, err := survivors(ctx, op, (*server).read)
		if err != nil {
			return nil, err
		}
		return found[0].live, nil
	})
}

// sameImage goes by the name too, which a workspace's copy of a stock image keeps.
func sameImage(ctx context.Context, op *op) (bool, error) {
	w, stored, wanted := op.Client.workspace(op.Old.Workspace), op.Old.Image, op.New.Image
	old, err := w.image(ctx, stored)
	if err != nil {
		return false, err
	}
	updated, err := w.image(ctx, wanted)
	if err == nil && old == nil && updated == nil {
		// A replacement would delete the instance and then fail to create one.
		err = fmt.Errorf("neither image %s nor image %s exists, so they cannot be compared; name an image that does, or the first again", stored, wanted)
	}
	a, b := values.From(old), values.From(updated)
	return slices.ContainsFunc([]string{stored, values.From(a.ImageID), values.From(a.Name)}, func(name string) bool {
		return name != "" && slices.Contains([]string{wanted, values.From(b.ImageID), values.From(b.Name)}, name)
	}), err
}

// poolHasNoEffect reports whether there is no boot volume, or the image decides
// its pool, so that a replacement would land where the instance already is.
func poolHasNoEffect(ctx context.Context, op *op) (bool, error) {
	if op.Old.DeploymentType == noStorage && op.Old.StoragePool == "" {
		return true, nil
	}
	image, err := op.Client.workspace(op.Old.Workspace).image(ctx, op.Old.Image)
	return !isStock(image), err
}

func isStock(image *models.Image) bool {
	return strings.HasPrefix(values.From(values.From(image).Specifications).ImageType, "stock")
}

type imageKey struct{ workspace, idOrName string }

// image finds a stock image or one of the workspace. It is nil if there is none.
func (w *workspace) image(ctx context.Context, idOrName string) (*models.Image, error) {
	return w.knownImages.Get(ctx, imageKey{w.id, idOrName}, func(ctx context.Context) (*models.Image, error) {
		stock, err := w.images.PcloudCloudinstancesStockimagesGet(&images.PcloudCloudinstancesStockimagesGetParams{Context: ctx, ImageID: idOrName}, nil)
		if !cloudapi.HasStatus(err, http.StatusNotFound, http.StatusBadRequest) {
			return values.From(stock).Payload, err
		}
		own, err := w.images.PcloudCloudinstancesImagesGet(&images.PcloudCloudinstancesImagesGetParams{Context: ctx, ImageID: idOrName}, nil)
		if cloudapi.HasStatus(err, http.StatusNotFound) {
			err = nil
		}
		return values.From(own).Payload, err
	})
}
