package instance

import (
	"context"
	"fmt"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci"
)

func terminateInstance(ctx context.Context, del *deletePhase) error {
	c, stored := del.Client, del.Stored
	_, err := c.TerminateInstance(ctx, core.TerminateInstanceRequest{
		InstanceId: &stored.ID, PreserveBootVolume: new(stored.keepsBootVolume()),
		PreserveDataVolumesCreatedAtLaunch: stored.PreserveDataVolumes,
	})
	if oci.IsNotFound(err) {
		live, findErr := findListedInstance(ctx, c, stored.CompartmentID, stored.ID, err)
		if findErr != nil || live.LifecycleState == terminated {
			return findErr
		}
	}
	if err != nil {
		return err
	}
	if stored.keepsBootVolume() && !stored.PreserveBootVolume {
		del.Warn("the boot volume is kept", "is_preserve_boot_volume_enabled is true, so boot volume "+stored.BootVolumeID+
			" outlives the instance. It is billed until you delete it.")
	}
	if stored.Async {
		return nil
	}
	return wait.Until(ctx, "the instance to terminate", func(ctx context.Context) (string, error) {
		live, err := findInstance(ctx, c, stored.CompartmentID, stored.ID)
		if err != nil || live.LifecycleState == terminated {
			return wait.Done, err
		}
		return fmt.Sprintf("its state is %q", live.LifecycleState), nil
	})
}
