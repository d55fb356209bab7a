package oci

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/oracle/oci-go-sdk/v65/common"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

// Client is what the resources share within one run.
type Client struct {
	api
	Listings Listings
	// IgnoredTags is the setting ignore_defined_tags.
	IgnoredTags []string

	tenancy string
	region  common.Region
}

func connect(_ context.Context, s *settings, process engine.Process) (*Client, error) {
	credentials, err := s.credentials(process.Getenv)
	if err != nil {
		return nil, err
	}
	if s.Region != "" {
		credentials = inRegion{credentials, s.Region}
	}
	retry := retryPolicy{disabled: s.DisableAutoRetries}
	if s.RetryDurationSeconds != nil {
		retry.patience = new(time.Duration(*s.RetryDurationSeconds) * time.Second)
	}
	if s.RetriesConfigFile != "" {
		if retry.byStatus, err = readRetryRules(environment(process.Getenv).expandHome(s.RetriesConfigFile)); err != nil {
			return nil, err
		}
	}

	tenancy, tenancyErr := credentials.TenancyOCID()
	region, regionErr := credentials.Region()
	calls, err := s.api(credentials, retry, process)
	if err = cmp.Or(err, tenancyErr, regionErr); err != nil {
		return nil, fmt.Errorf("signing in with auth = %q: %w", cmp.Or(s.Auth, authAPIKey), err)
	}
	region, _, _ = strings.Cut(region, ".") // A region may carry its realm's domain.
	c := &Client{api: calls, tenancy: tenancy, region: common.StringToRegion(region), IgnoredTags: s.IgnoreDefinedTags}
	c.Listings = c.newListings()
	return c, nil
}

// CheckRegion refuses an OCID of another region. Compartments span regions, so
// a list there would succeed and make the resource look gone.
func (c *Client) CheckRegion(ocid string) error {
	parts := strings.Split(ocid, ".")
	if len(parts) < 5 || parts[3] == "" || parts[3] == string(c.region) {
		return nil
	}
	region := common.StringToRegion(parts[3])
	// A key that the SDK does not know may be the client's own region.
	if _, err := region.RealmID(); err == nil && region != c.region {
		return engine.WrongScope("region", string(region), string(c.region), "region")
	}
	return nil
}

// Unconfirmed is the error for a not-found that no list could confirm.
func (c *Client) Unconfirmed(holder string, notFound, listErr error) error {
	return fmt.Errorf("%w. That does not prove it gone, because credentials of tenancy %s cannot list %s: %w. "+
		"If that is in another tenancy, set tenancy_ocid or config_file_profile as for the provider that created it. "+
		"If it was deleted, drop the resource with `terraform state rm`", notFound, c.tenancy, holder, listErr)
}
