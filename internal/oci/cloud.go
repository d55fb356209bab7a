// Package oci serves oci_core_instance and oci_containerengine_addon.
package oci

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/oracle/oci-go-sdk/v65/common"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

// Cloud is the provider's oci block and its resources.
var Cloud = engine.Cloud[settings, *client]{
	Name:        "oci",
	Description: "Settings for Oracle Cloud Infrastructure.",
	Settings:    settingRows(),
	Connect:     connect,
	Resources:   []engine.ResourceOf[*client]{instanceResource(), addonResource()},
}

type settings struct {
	Auth                 string   `tf:"auth"`
	Region               string   `tf:"region"`
	TenancyOCID          string   `tf:"tenancy_ocid"`
	UserOCID             string   `tf:"user_ocid"`
	Fingerprint          string   `tf:"fingerprint"`
	PrivateKey           string   `tf:"private_key"`
	PrivateKeyPath       string   `tf:"private_key_path"`
	PrivateKeyPassword   string   `tf:"private_key_password"`
	ConfigFileProfile    string   `tf:"config_file_profile"`
	DisableAutoRetries   bool     `tf:"disable_auto_retries"`
	RetryDurationSeconds *int32   `tf:"retry_duration_seconds"`
	RetriesConfigFile    string   `tf:"retries_config_file"`
	IgnoreDefinedTags    []string `tf:"ignore_defined_tags"`
	DualStack            bool     `tf:"dual_stack_endpoint_enabled"`
	Endpoint             string   `tf:"endpoint"`
}

func settingRows() []engine.Row[settings, engine.NoClient] {
	var t engine.SettingsTable[settings]
	text := func(name, doc string) engine.Row[settings, engine.NoClient] {
		return t.String(name, doc).Optional().Env(variables(name)...)
	}
	return t.Rows(
		text("auth", "How to sign in, in any case. The default is `ApiKey`.").SameIf(strings.EqualFold).OneOf(orEmpty(authModes...)...),
		text("region", "The region, such as `us-phoenix-1`."),
		text("tenancy_ocid", "The tenancy of the API key."),
		text("user_ocid", "The user of the API key."),
		text("fingerprint", "The fingerprint of the API key."),
		text("private_key", "The API key in PEM form. It outranks `private_key_path`.").Sensitive(),
		text("private_key_path", "A file that holds the API key. It may start with `~`."),
		text("private_key_password", "The password of an encrypted key.").Sensitive(),
		text("config_file_profile", "The profile in `~/.oci/config` that supplies what the other settings leave out."),
		t.Bool("disable_auto_retries", "Whether a failed call fails at once.").Optional().Env(variables("disable_auto_retries")...),
		t.Number("retry_duration_seconds", "How long to retry a throttled call, a 5xx or a broken connection. "+
			"The default is 600 for the first and 120 for the others.").Optional().AtLeast(0).Env(variables("retry_duration_seconds")...),
		t.String("retries_config_file", "A JSON file that maps an HTTP status to `retry_max_duration` and `first_retry_sleep_duration`, "+
			"in seconds. It outranks the other two retry settings.").Optional(),
		t.Strings("ignore_defined_tags", "Defined tags, as `Namespace.key`, that stay on an instance and its VNIC "+
			"unless the configuration names them. `Oracle-Tags.*` always do.").Optional().MaxItems(100),
		t.Bool("dual_stack_endpoint_enabled", "Whether to use the endpoints that also speak IPv6, where a service has one.").Optional(),
		t.String("endpoint", "A URL that takes every OCI call. It outranks `CLIENT_HOST_OVERRIDES`.").Optional().ValidOrEmpty(validEndpoint),
	)
}

// variables names the environment variables of a setting.
func variables(setting string) []string {
	return []string{"TF_VAR_" + setting, "OCI_" + strings.ToUpper(setting)}
}

func validEndpoint(endpoint string) error {
	parsed, err := url.Parse(strings.TrimSuffix(endpoint, "/"))
	if err == nil && parsed.Host != "" && (parsed.Scheme == "http" || parsed.Scheme == "https") &&
		*parsed == (url.URL{Scheme: parsed.Scheme, Host: parsed.Host}) {
		return nil
	}
	return errors.New("must be a URL with a host and no path, such as https://oci.example.com:8443")
}

// client is what the resources share within one run.
type client struct {
	api
	listings
	tenancy     string
	region      common.Region
	ignoredTags []string
}

func connect(_ context.Context, s *settings, process engine.Process) (*client, error) {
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
	c := &client{api: calls, tenancy: tenancy, region: common.StringToRegion(region), ignoredTags: s.IgnoreDefinedTags}
	c.listings = c.newListings()
	return c, nil
}

// checkRegion refuses an OCID of another region. Compartments span regions, so
// a list there would succeed and make the resource look gone.
func (c *client) checkRegion(ocid string) error {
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

// unconfirmed is the error for a not-found that no list could confirm.
func (c *client) unconfirmed(holder string, notFound, listErr error) error {
	return fmt.Errorf("%w. That does not prove it gone, because credentials of tenancy %s cannot list %s: %w. "+
		"If that is in another tenancy, set tenancy_ocid or config_file_profile as for the provider that created it. "+
		"If it was deleted, drop the resource with `terraform state rm`", notFound, c.tenancy, holder, listErr)
}

// environment reads the provider's environment variables.
type environment func(name string) string

func (env environment) expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~"); ok {
		return filepath.Join(cmp.Or(env("HOME"), env("USERPROFILE")), rest)
	}
	return path
}

// configFile finds the file of profiles as the SDK does.
func (env environment) configFile() string {
	usual := env.expandHome("~/.oci/config")
	if _, err := os.Stat(usual); err != nil {
		return cmp.Or(env("OCI_CONFIG_FILE"), usual)
	}
	return usual
}
