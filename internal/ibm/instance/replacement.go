package instance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/guard"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/ibm"
)

var retainSerialPath = t.Path("pi_retain_virtual_serial_number")

// deletedParts leaves the other volumes to checkVolumes, as the state does not tell of them.
func deletedParts(m *model) (parts []engine.Part) {
	for _, volume := range m.AllVPMEM {
		parts = append(parts, engine.Part{Kind: "vPMEM volume", ID: volume.ID})
	}
	return parts
}

func checkReplacement(ctx context.Context, r *replacement) error {
	return errors.Join(checkSerial(r), checkVolumes(ctx, r))
}

func releasesSerial(m *model) bool { return m.Serial != nil && !m.RetainSerial }

func serialThatADeleteLoses(plan *plan) string {
	if releasesSerial(plan.Old) && (plan.New.RetainSerial || plan.Unknown(retainSerialPath)) {
		return "the reservation of its virtual serial number"
	}
	return ""
}

func checkSerial(r *replacement) error {
	const remedy = "To keep it reserved, set pi_retain_virtual_serial_number = true and apply that alone first: a delete goes by the stored value"
	if !releasesSerial(r.Old) {
		return nil
	}
	if serial := r.Old.Serial.Serial; serial != autoAssign && serial == values.From(r.New.Serial).Serial {
		return errors.New("the delete would release the virtual serial number that the new instance asks for. " + remedy)
	}
	r.Warn("the replacement releases the virtual serial number", "The new instance cannot have it. "+remedy+".")
	return nil
}

// checkVolumes names the volumes that go with each replicant, which only its own list tells.
func checkVolumes(ctx context.Context, r *replacement) error {
	const bootVolume = "boot volume"
	servers := serversOf(r.Client, r.Old)
	unread := guard.Each(servers, func(s *server) (err error) {
		s.volumes, err = s.attachedVolumes(ctx)
		return err
	})
	var doomed []string
	for _, s := range servers {
		if boot := findBootVolume(s.volumes); boot != nil || r.Old.DeploymentType != noStorage {
			r.AlsoDeletes(engine.Part{Kind: bootVolume, ID: values.From(values.From(boot).VolumeID)})
		}
		doomed = append(doomed, doomedVolumes(s.volumes)...)
	}
	for _, id := range doomed {
		r.AlsoDeletes(engine.Part{Kind: "data volume", ID: id, Advice: "To keep a data volume, clear its deleteOnTermination first."})
	}
	if len(values.Without(doomed, r.New.Volumes)) < len(doomed) {
		return errors.New("a volume in pi_volume_ids has deleteOnTermination set, so the delete would destroy what " +
			"the new instance needs. Clear that flag in the cloud first")
	}
	if unread != nil {
		return engine.CannotTell(fmt.Sprintf("The attached volumes could not be listed, so one that has deleteOnTermination set would go unannounced: %v.", unread))
	}
	rememberVolumes(r.Remember, doomed)
	return nil
}

type lookup = func(context.Context, *replacement, string) (engine.Presence, error)

// among looks a value up. What the cloud offers or numbers must be there.
func among(catalog ibm.Catalog) lookup {
	return func(ctx context.Context, r *replacement, wanted string) (engine.Presence, error) {
		if r.Unknown(workspacePath) {
			return engine.NotKnown, nil
		}
		switch all, err := catalog(r.Client.Workspace(r.New.Workspace), ctx); {
		case slices.ContainsFunc(all, func(name string) bool { return strings.EqualFold(name, wanted) }):
			return engine.Present, nil
		case err != nil, slices.Contains(all, ""):
			return engine.NotKnown, err
		}
		return engine.Missing, nil
	}
}

// amongNamed is among for what the user names, and this apply may be about to make.
func amongNamed(catalog ibm.Catalog) lookup {
	return func(ctx context.Context, r *replacement, wanted string) (engine.Presence, error) {
		presence, err := among(catalog)(ctx, r, wanted)
		if presence == engine.Missing && !uuid.MatchString(wanted) {
			return engine.MayAppear, err
		}
		return presence, err
	}
}

var (
	systemTypeExists    = among((*ibm.Workspace).SystemTypes)
	sapProfileExists    = among((*ibm.Workspace).SAPProfiles)
	tierExists          = among((*ibm.Workspace).StorageTiers)
	volumeIDExists      = among((*ibm.Workspace).VolumeNames)
	securityGroupExists = among((*ibm.Workspace).SecurityGroupIDs)

	keyPairExists       = amongNamed((*ibm.Workspace).KeyPairs)
	networkExists       = amongNamed((*ibm.Workspace).Networks)
	processorPoolExists = amongNamed((*ibm.Workspace).ProcessorPools)
	instanceExists      = amongNamed((*ibm.Workspace).InstanceNames)
	volumeExists        = amongNamed((*ibm.Workspace).VolumeNames)
)

func imageExists(ctx context.Context, r *replacement, wanted string) (engine.Presence, error) {
	if r.Unknown(workspacePath) {
		return engine.NotKnown, nil
	}
	switch image, err := r.Client.Workspace(r.New.Workspace).Image(ctx, wanted); {
	case err != nil:
		return engine.NotKnown, err
	case image == nil:
		return engine.Missing, nil
	}
	return engine.Present, nil
}

// storagePoolExists spares a custom image, for which the cloud ignores the pool.
func storagePoolExists(ctx context.Context, r *replacement, wanted string) (engine.Presence, error) {
	if r.Unknown(workspacePath, imagePath) {
		return engine.NotKnown, nil
	}
	if image, err := r.Client.Workspace(r.New.Workspace).Image(ctx, r.New.Image); !isStock(image) {
		return engine.NotKnown, err
	}
	return among((*ibm.Workspace).StoragePools)(ctx, r, wanted)
}

func placementGroupExists(ctx context.Context, r *replacement, wanted string) (engine.Presence, error) {
	if groupID(wanted) == "" {
		return engine.Present, nil
	}
	return amongNamed((*ibm.Workspace).PlacementGroups)(ctx, r, wanted)
}

func targetExists(ctx context.Context, r *replacement, wanted string) (engine.Presence, error) {
	switch values.From(r.New.Target).Type {
	case "host":
		return among((*ibm.Workspace).Hosts)(ctx, r, wanted)
	case "hostGroup":
		return among((*ibm.Workspace).HostGroups)(ctx, r, wanted)
	}
	return engine.NotKnown, nil
}
