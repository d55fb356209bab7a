package instance

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

var (
	workspacePath   = t.Path("pi_cloud_instance_id")
	imagePath       = t.Path("pi_image_id")
	serialPath      = t.Path("pi_virtual_serial_number.serial")
	profilePath     = t.Path("pi_default_trusted_profile")
	metadataPath    = t.Path("pi_metadata_service")
	storagePoolPath = t.Path("pi_storage_pool")
	capacityPath    = t.Path("pi_license_repository_capacity")
	sapProfilePath  = t.Path(sapProfile)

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

// checkCreate and checkUpdate refuse what the cloud would refuse, and warn of what it would ignore.
// They are no part of validation, because upstream let such configurations through and
// its state must plan nothing: only a create or a change that is at fault fails.
func checkCreate(ctx context.Context, draft *draft) error {
	all := func(...engine.Path[model]) bool { return true }
	warnOfUnsent(draft)
	return errors.Join(checkReplicants(draft, all), checkProfile(draft, all), checkImage(ctx, draft, all), checkAffinity(draft))
}

func checkUpdate(ctx context.Context, plan *plan) error {
	warnOfRemovedInterfaces(plan)
	draft := &plan.Draft
	return errors.Join(checkReplicants(draft, plan.Changed), checkProfile(draft, plan.Changed), checkImage(ctx, draft, plan.Changed))
}

// sender reports whether the apply will send one of the arguments.
type sender func(...engine.Path[model]) bool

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
	licenses := m.hasLicenses() && m.SAPProfile == "" && sends(licensePaths...)
	capacity := m.RepositoryCapacity > 0 && m.SAPProfile == "" && sends(capacityPath)
	pool := m.StoragePool != "" && draft.Old == nil
	if !licenses && !capacity && !pool || draft.Unknown(workspacePath, imagePath) {
		return nil
	}
	image, err := draft.Client.Workspace(m.Workspace).Image(ctx, m.Image)
	if err != nil {
		// It is no error, so that it cannot hide one of the other checks.
		draft.Warn("pi_image_id could not be looked up", "So the arguments that only some images take are left for the cloud to judge.")
	}
	switch kind := values.From(values.From(image).Specifications); {
	case kind.OperatingSystem == "" || kind.ImageType == "":
	case licenses && kind.OperatingSystem != "ibmi":
		return fmt.Errorf("pi_ibmi_css, pi_ibmi_pha and pi_ibmi_rds_users are for IBM i, but the image is %s; remove them", kind.OperatingSystem)
	case capacity && kind.ImageType != "stock-vtl":
		return errors.New("pi_license_repository_capacity is for virtual tape libraries, and the image is none; remove it")
	case pool && !isStock(image):
		draft.Warn("pi_storage_pool has no effect", "The image is a custom one, so the boot volume goes to the image's own pool.")
	}
	return nil
}

// warnOfUnsent names the arguments that have no effect in their place.
func warnOfUnsent(draft *draft) {
	m := draft.New
	sap, plain := m.SAPProfile != "", m.SAPProfile == "" && !draft.Unknown(sapProfilePath)
	policyIsNot := func(policy string) bool { return m.AffinityPolicy != policy && !draft.Unknown(affinityPaths...) }
	const withSAP, needsTogether, needsApart = "an SAP create has no field for it", "pi_affinity_policy is not affinity", "pi_affinity_policy is not anti-affinity"
	for _, argument := range []struct {
		name   string
		unsent bool
		reason string
	}{
		{"pi_ibmi_css", sap && m.CSS, withSAP},
		{"pi_ibmi_pha", sap && m.PHA, withSAP},
		{"pi_ibmi_rds_users", sap && m.RDSUsers > 0, withSAP},
		{"pi_license_repository_capacity", sap && m.RepositoryCapacity > 0, withSAP},
		{"pi_virtual_cores_assigned", sap && m.Cores > 0, withSAP},
		{"pi_storage_connection", sap && m.StorageConnection != "", withSAP},
		{"pi_deployment_type", sap && m.DeploymentType != "", withSAP},
		{"pi_sap_deployment_type", plain && m.SAPDeploymentType != "", "it needs pi_sap_profile_id"},
		{"pi_affinity_instance", policyIsNot(together) && m.AffinityInstance != "", needsTogether},
		{"pi_affinity_volume", policyIsNot(together) && m.AffinityVolume != "", needsTogether},
		{"pi_anti_affinity_instances", policyIsNot(apart) && len(m.AntiAffinityInstances) > 0, needsApart},
		{"pi_anti_affinity_volumes", policyIsNot(apart) && len(m.AntiAffinityVolumes) > 0, needsApart},
		{"pi_affinity_policy", m.AffinityPolicy != "" && m.StoragePool != "", "the cloud ignores it beside pi_storage_pool"},
	} {
		if argument.unsent {
			draft.Warn(argument.name+" has no effect", "The create does without it, as "+argument.reason+".")
		}
	}
}

func checkAffinity(draft *draft) error {
	m := draft.New
	switch {
	case draft.Unknown(affinityPaths...) || draft.Configured(storagePoolPath):
		return nil
	case m.AffinityPolicy == together && m.AffinityInstance == "" && m.AffinityVolume == "":
		return errors.New(`pi_affinity_policy = "affinity" goes with pi_affinity_instance or pi_affinity_volume; set one, or remove the policy`)
	case m.AffinityPolicy == apart && len(m.AntiAffinityInstances)+len(m.AntiAffinityVolumes) == 0:
		return errors.New(`pi_affinity_policy = "anti-affinity" goes with pi_anti_affinity_instances or pi_anti_affinity_volumes; set one, or remove the policy`)
	}
	return nil
}
