package instance

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/ibm"
)

// handoverLimit is how long another instance may take to let go. Terraform does
// not order the two updates of an apply that moves a volume or an address.
const handoverLimit = 5 * time.Minute

// claim is what a write takes that only one instance can hold.
type claim struct {
	volumes    []string
	interfaces []network
}

// whenFree repeats a refused write while an instance holds what it claims, and
// once more, as that one may have let go since the refusal.
func (c claim) whenFree(ctx context.Context, w *ibm.Workspace, send func() error) (refusal error) {
	c.interfaces = slices.DeleteFunc(slices.Clone(c.interfaces), func(block network) bool { return block.Address == "" })
	mayBeFreed := len(c.volumes)+len(c.interfaces) > 0
	err := wait.AtMost(ctx, handoverLimit, "another instance to let go", func(ctx context.Context) (string, error) {
		if refusal = send(); !mayBeFreed || !cloudapi.HasStatus(refusal, http.StatusBadRequest) {
			return wait.Done, nil
		}
		holder := c.holder(ctx, w)
		if mayBeFreed = holder != ""; !mayBeFreed {
			return "the cloud refuses", nil
		}
		return fmt.Sprintf("instance %s holds the volume or the address", holder), nil
	})
	if err == nil {
		return refusal
	}
	return errors.Join(refusal, err)
}

// holder is "" if the lists show none. Without them the refusal stands, so their errors do not matter.
func (c claim) holder(ctx context.Context, w *ibm.Workspace) string {
	if len(c.volumes) > 0 {
		all, _ := w.ListVolumes(ctx)
		for _, volume := range all {
			if slices.Contains(c.volumes, values.From(volume.VolumeID)) && !values.From(volume.Shareable) && len(volume.PvmInstanceIDs) > 0 {
				return volume.PvmInstanceIDs[0]
			}
		}
	}
	if len(c.interfaces) > 0 {
		all, _ := w.List(ctx)
		for _, other := range all {
			for _, held := range describeNetworks(ibm.WithoutNil(other.Networks)) {
				if slices.ContainsFunc(c.interfaces, func(block network) bool { return block.Address == held.Address }) {
					return values.From(other.PvmInstanceID)
				}
			}
		}
	}
	return ""
}
