package instance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

var (
	workspacePath  = t.Path("pi_cloud_instance_id")
	imagePath      = t.Path("pi_image_id")
	serialPath     = t.Path("pi_virtual_serial_number.serial")
	profilePath    = t.Path("pi_default_trusted_profile")
	metadataPath   = t.Path("pi_metadata_service")
	capacityPath   = t.Path("pi_license_repository_capacity")
	sapProfilePath = t.Path(sapProfile)

	licensePaths  = []engine.Path[model]{t.Path("pi_ibmi_css"), t.Path("pi_ibmi_pha"), t.Path("pi_ibmi_rds_users")}
	affinityPaths = []engine.Path[model]{
		t.Path("pi_affinity_policy"), t.Path("pi_affinity_instance"), t.Path("pi_affinity_volume"),
		t.Path("pi_anti_affinity_instances"), t.Path("pi_anti_affinity_volumes"),
	}
)

func checkRunning(_ context.Context, plan *plan) error {
	if plan.Old.Status == stopped {
		return errors.New("IBM i licences can be changed only while the instance runs; start it, then plan again")
	}
	return nil
}

// checkCreate and checkUpdate refuse what the cloud would refuse or ignore. They
// are no part of validation, because upstream let such configurations through and
// its state must plan nothing: only a create or a change that is at fault fails.
func checkCreate(ctx context.Context, draft *draft) error {
	all := func(...engine.Path[model]) bool { return true }
	return errors.Join(checkReplicants(draft, all), checkProfile(draft, all), checkImage(ctx, draft, all), checkSAP(draft), checkAffinity(draft))
}

func checkUpdate(ctx context.Context, plan *plan) error {
	draft := &plan.Draft
	return errors.Join(checkReplicants(draft, plan.Changed), checkProfile(draft, plan.Changed), checkImage(ctx, draft, plan.Changed))
}

// sender reports whether the apply will send one of the arguments.
type sender func(...engine.Path[model]) bool

// checkReplacement looks for what would let the delete succeed and the create fail.
func checkReplacement(ctx context.Context, plan *plan, causes []string) error {
	if plan.Old.Serial != nil && !plan.Old.RetainSerial {
		plan.Warn("the replacement releases serial number "+plan.Old.Serial.Serial, "The new instance cannot have it. "+
			"To keep it reserved, set pi_retain_virtual_serial_number = true and apply that alone first: a delete goes by the stored value.")
	}
	// The plan keeps the stored spelling of an image, which another workspace may not know.
	if plan.Unknown(workspacePath, imagePath) || plan.Changed(workspacePath) && !plan.Changed(imagePath) {
		return nil
	}
	image, err := plan.Client.Workspace(plan.New.Workspace).Image(ctx, plan.New.Image)
	if err == nil && image == nil {
		err = fmt.Errorf("changing %s replaces the instance, but image %s does not exist, so the new one could not be created. "+
			"Set pi_image_id to one that does; if this apply creates the image, refer to its id", strings.Join(causes, ", "), plan.New.Image)
	}
	return err
}

func checkReplicants(draft *draft, sends sender) error {
	m := draft.New
	fixesAddress := func(n network) bool { return n.MAC == "" && n.Address != "" }
	switch serial := values.From(m.Serial).Serial; {
	case m.Replicants <= 1:
		return nil
	case draft.Old == nil && groupID(m.PlacementGroup) != "":
		return errors.New("pi_placement_group_id cannot be set when replicants are created; use pi_replication_policy instead")
	case slices.ContainsFunc(m.Networks, fixesAddress):
		return errors.New("replicants cannot share pi_network.ip_address; remove it")
	case sends(serialPath) && serial != "" && serial != autoAssign:
		return errors.New("replicants cannot share pi_virtual_serial_number.serial; set it to auto-assign")
	}
	return nil
}

func checkProfile(draft *draft, sends sender) error {
	if sends(profilePath, metadataPath) && !draft.Unknown(profilePath, metadataPath) &&
		draft.New.profileTarget() != (profileTarget{}) && !values.From(draft.New.Metadata).Enabled {
		return errors.New("pi_default_trusted_profile needs pi_metadata_service.enabled = true; set that, or give the profile an empty target")
	}
	return nil
}

// checkImage holds the arguments that only some images take against the image.
func checkImage(ctx context.Context, draft *draft, sends sender) error {
	m := draft.New
	licenses := m.hasLicenses() && sends(licensePaths...)
	capacity := m.RepositoryCapacity > 0 && sends(capacityPath)
	pool := m.StoragePool != "" && draft.Old == nil
	if !licenses && !capacity && !pool || draft.Unknown(workspacePath, imagePath) {
		return nil
	}
	image, err := draft.Client.Workspace(m.Workspace).Image(ctx, m.Image)
	if image == nil || image.Specifications == nil {
		return err
	}
	switch kind := image.Specifications; {
	case licenses && kind.OperatingSystem != "ibmi":
		return fmt.Errorf("pi_ibmi_css, pi_ibmi_pha and pi_ibmi_rds_users are for IBM i, but image %s is %s; remove them", m.Image, kind.OperatingSystem)
	case capacity && kind.ImageType != "stock-vtl":
		return fmt.Errorf("pi_license_repository_capacity is for virtual tape libraries, and image %s is none; remove it", m.Image)
	case pool && !isStock(image):
		draft.Warn("pi_storage_pool has no effect", fmt.Sprintf("Image %s is a custom image, so the boot volume goes to the image's own pool.", m.Image))
	}
	return nil
}

func checkSAP(draft *draft) error {
	m := draft.New
	if m.SAPProfile == "" {
		if m.SAPDeploymentType != "" && !draft.Unknown(sapProfilePath) {
			return errors.New("pi_sap_deployment_type needs pi_sap_profile_id; set that, or remove it")
		}
		return nil
	}
	var unsent []string
	for name, set := range map[string]bool{
		"pi_virtual_cores_assigned":      m.Cores > 0,
		"pi_ibmi_css":                    m.CSS,
		"pi_ibmi_pha":                    m.PHA,
		"pi_ibmi_rds_users":              m.RDSUsers > 0,
		"pi_license_repository_capacity": m.RepositoryCapacity > 0,
		"pi_storage_connection":          m.StorageConnection != "",
		"pi_deployment_type":             m.DeploymentType != "",
	} {
		if set {
			unsent = append(unsent, name)
		}
	}
	if slices.Sort(unsent); len(unsent) > 0 {
		return fmt.Errorf("an instance with pi_sap_profile_id cannot be created with %s; remove that", strings.Join(unsent, ", "))
	}
	return nil
}

func checkAffinity(draft *draft) error {
	m := draft.New
	switch {
	case draft.Unknown(affinityPaths...):
		return nil
	case (m.AffinityPolicy == together) != (m.AffinityInstance != "" || m.AffinityVolume != ""):
		return errors.New(`pi_affinity_policy = "affinity" goes with pi_affinity_instance or pi_affinity_volume; set both or neither`)
	case (m.AffinityPolicy == apart) != (len(m.AntiAffinityInstances)+len(m.AntiAffinityVolumes) > 0):
		return errors.New(`pi_affinity_policy = "anti-affinity" goes with pi_anti_affinity_instances or pi_anti_affinity_volumes; set both or neither`)
	case m.AffinityPolicy != "" && m.StoragePool != "":
		return errors.New("the cloud ignores pi_affinity_policy when pi_storage_pool is set; remove one of them")
	}
	return nil
}
