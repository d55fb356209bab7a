// Package oci is the client of Oracle Cloud Infrastructure: its settings, credentials,
// retries and calls. The resources are in the packages below it.
package oci

import (
	"errors"
	"net/url"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

// Cloud is the provider's oci block.
var Cloud = engine.Cloud[settings, *Client]{
	Name:        "oci",
	Description: "Settings for Oracle Cloud Infrastructure.",
	Settings:    settingRows(),
	Connect:     connect,
	Unhonoured:  map[string]string{"OCI_use_obo_token": actsForAnother, "TF_VAR_use_obo_token": actsForAnother, "use_obo_token": actsForAnother},
}

const actsForAnother = "makes every call on behalf of the user of a delegation token, with that user's permissions"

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
	var t engine.Table[settings, engine.NoClient]
	text := func(name, doc string) engine.Row[settings, engine.NoClient] {
		return t.String(name, doc).Optional().Env(variables(name)...)
	}
	return t.Rows(
		text("auth", "How to sign in, in any case. The default is `ApiKey`.").SameText(strings.EqualFold).OneOf(append([]string{""}, authModes...)...),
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
		t.String("endpoint", "A URL that takes every OCI call. It outranks `CLIENT_HOST_OVERRIDES`.").Optional().Valid(validEndpoint),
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
