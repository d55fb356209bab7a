package instance

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/netip"
	"regexp"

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

func checkAutolink(c *config) error {
	if values.From(values.From(c.Model.Profile).Autolink) && c.Model.profileTarget() == (profileTarget{}) {
		return errors.New("needs a target with an id, a CRN or a name; set one, or remove autolink")
	}
	return nil
}

func checkReplicationSites(c *config) error {
	if len(c.Model.ReplicationSites) > 0 && !c.Model.ReplicateBootVolume {
		return errors.New("needs pi_boot_volume_replication_enabled = true; set that, or remove the sites")
	}
	return nil
}
