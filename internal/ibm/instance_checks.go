package ibm

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

const (
	together = "affinity"
	apart    = "anti-affinity"

	largestUserData = 63 << 10
)

var (
	notEmpty        = matching(regexp.MustCompile(`\S`), "must not be empty")
	validID         = matching(regexp.MustCompile(`^[\w-]+$`), "must be an id, of letters, digits and hyphens")
	validName       = matching(regexp.MustCompile(`[^.\s]`), "must be an id or a name") // Dots alone would change a URL's path.
	validTag        = matching(regexp.MustCompile(`^[\w .:-]{1,128}$`), "must hold tags of 1 to 128 letters, digits, spaces and _ . : -")
	validCRN        = matching(regexp.MustCompile(`^crn:v\d+(:[^:]*){8}$`), "must be a CRN, as in crn:v1:bluemix:public:iam-identity::a/...")
	validProfileID  = matching(regexp.MustCompile(`^Profile-[-0-9a-z_]+$`), "must be the id of a trusted profile, which starts with Profile-")
	validSAPProfile = matching(regexp.MustCompile(`^[A-Za-z][A-Za-z0-9-]{3,}$`), "must be the id of an SAP profile, such as ush1-4x128")
	validVPMEMName  = matching(regexp.MustCompile(`^[A-Za-z0-9][\w-]{0,19}$`), "must be 1 to 20 letters, digits, _ and -, and start with a letter or a digit")
)

func matching(form *regexp.Regexp, problem string) func(string) error {
	return func(written string) error {
		if !form.MatchString(written) {
			return errors.New(problem)
		}
		return nil
	}
}

func validAddress(written string) error {
	if address, err := netip.ParseAddr(written); err != nil || !address.Is4() {
		return errors.New("must be an IPv4 address, such as 10.1.0.5")
	}
	return nil
}

// userData returns the bytes that the guest will get.
func userData(written string) []byte {
	if decoded, err := base64.StdEncoding.DecodeString(written); err == nil {
		return decoded
	}
	return []byte(written)
}

func validUserData(written string) error {
	if size := len(userData(written)); size > largestUserData {
		return fmt.Errorf("has %d bytes; shorten it to %d", size, largestUserData)
	}
	return nil
}

func checkAutolink(op *op) error {
	if values.From(values.From(op.New.Profile).Autolink) && op.New.profileTarget() == (profileTarget{}) {
		return errors.New("needs a target with an id, a CRN or a name; set one, or remove autolink")
	}
	return nil
}

func checkReplicationSites(op *op) error {
	if len(op.New.ReplicationSites) > 0 && !op.New.ReplicateBootVolume {
		return errors.New("needs pi_boot_volume_replication_enabled = true; set that, or remove the sites")
	}
	return nil
}

func checkRunning(_ context.Context, op *op) error {
	if op.Old.Status == stopped {
		return errors.New("IBM i licences can be changed only while the instance runs; start it, then plan again")
	}
	return nil
}

// checkPlan refuses what the cloud would refuse or ignore. It is no part of
// validation, because upstream let such configurations through and adopting
// them must plan nothing: only a create or a change that is at fault fails.
func checkPlan(ctx context.Context, op *op) error {
	if len(op.ReplacedBy()) > 0 {
		return checkReplacement(ctx, op) // Terraform plans the create next.
	}
	problems := []error{checkReplicants(op), checkProfile(op), checkImage(ctx, op)}
	if op.Old == nil {
		problems = append(problems, checkSAP(op), checkAffinity(op))
	}
	return errors.Join(problems...)
}

// checkReplacement looks for what would let the delete succeed and the create fail.
func checkReplacement(ctx context.Context, op *op) error {
	if op.Old.Serial != nil && !op.Old.RetainSerial {
		op.Warn("the replacement releases serial number "+op.Old.Serial.Serial, "The new instance cannot have it. "+
			"To keep it reserved, set pi_retain_virtual_serial_number = true and apply that alone first: a delete goes by the stored value.")
	}
	// The plan keeps the stored spelling of an image, which another workspace may not know.
	if op.Unknown("pi_cloud_instance_id", "pi_image_id") || op.Changed("pi_cloud_instance_id") && !op.Changed("pi_image_id") {
		return nil
	}
	image, err := op.Client.workspace(op.New.Workspace).image(ctx, op.New.Image)
	if err == nil && image == nil {
		err = fmt.Errorf("changing %s replaces the instance, but image %s does not exist, so the new one could not be created. "+
			"Set pi_image_id to one that does; if this apply creates the image, refer to its id", strings.Join(op.ReplacedBy(), ", "), op.New.Image)
	}
	return err
}

// sends reports whether the plan creates the instance or changes an argument.
func sends(op *op, names ...string) bool { return op.Old == nil || op.Changed(names...) }

func checkReplicants(op *op) error {
	m := op.New
	fixesAddress := func(n network) bool { return n.MAC == "" && n.Address != "" }
	switch serial := values.From(m.Serial).Serial; {
	case m.Replicants <= 1:
		return nil
	case op.Old == nil && groupID(m.PlacementGroup) != "":
		return errors.New("pi_placement_group_id cannot be set when replicants are created; use pi_replication_policy instead")
	case slices.ContainsFunc(m.Networks, fixesAddress):
		return errors.New("replicants cannot share pi_network.ip_address; remove it")
	case sends(op, "pi_virtual_serial_number.serial") && serial != "" && serial != autoAssign:
		return errors.New("replicants cannot share pi_virtual_serial_number.serial; set it to auto-assign")
	}
	return nil
}

func checkProfile(op *op) error {
	const profile, metadata = "pi_default_trusted_profile", "pi_metadata_service"
	if sends(op, profile, metadata) && !op.Unknown(profile, metadata) &&
		op.New.profileTarget() != (profileTarget{}) && !values.From(op.New.Metadata).Enabled {
		return errors.New("pi_default_trusted_profile needs pi_metadata_service.enabled = true; set that, or give the profile an empty target")
	}
	return nil
}

// checkImage holds the arguments that only some images take against the image.
func checkImage(ctx context.Context, op *op) error {
	m := op.New
	licenses := m.hasLicenses() && sends(op, "pi_ibmi_css", "pi_ibmi_pha", "pi_ibmi_rds_users")
	capacity := m.RepositoryCapacity > 0 && sends(op, "pi_license_repository_capacity")
	pool := m.StoragePool != "" && op.Old == nil
	if !licenses && !capacity && !pool || op.Unknown("pi_cloud_instance_id", "pi_image_id") {
		return nil
	}
	image, err := op.Client.workspace(m.Workspace).image(ctx, m.Image)
	if image == nil || image.Specifications == nil {
		return err
	}
	switch kind := image.Specifications; {
	case licenses && kind.OperatingSystem != "ibmi":
		return fmt.Errorf("pi_ibmi_css, pi_ibmi_pha and pi_ibmi_rds_users are for IBM i, but image %s is %s; remove them", m.Image, kind.OperatingSystem)
	case capacity && kind.ImageType != "stock-vtl":
		return fmt.Errorf("pi_license_repository_capacity is for virtual tape libraries, and image %s is none; remove it", m.Image)
	case pool && !isStock(image):
		op.Warn("pi_storage_pool has no effect", fmt.Sprintf("Image %s is a custom image, so the boot volume goes to the image's own pool.", m.Image))
	}
	return nil
}

func checkSAP(op *op) error {
	m := op.New
	if m.SAPProfile == "" {
		if m.SAPDeploymentType != "" && !op.Unknown(sapProfile) {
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

func checkAffinity(op *op) error {
	m := op.New
	switch {
	case op.Unknown("pi_affinity_policy", "pi_affinity_instance", "pi_affinity_volume", "pi_anti_affinity_instances", "pi_anti_affinity_volumes"):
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
