// Package aws is the provider's aws block and the client that it gives: credentials,
// retries, errors, and the lookups that resources share in batches and caches.
package aws

import (
	"encoding/json"
	"errors"
	"net/url"
	"regexp"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

// Cloud is the aws block.
var Cloud = engine.Cloud[settings, *Client]{
	Name:        "aws",
	Description: "Settings for `aws_instance`. What is unset comes from the AWS SDK's usual chain: variables, shared files, SSO, and container or instance credentials.",
	Settings:    settingRows(),
	Unhonoured:  map[string]string{"TF_AWS_TAG_POLICY_COMPLIANCE": "checks that resources have the tags that the organization's tag policy requires"},
	Connect:     connect,
}

type settings struct {
	Region                 string        `tf:"region"`
	Profile                string        `tf:"profile"`
	AccessKey              string        `tf:"access_key"`
	SecretKey              string        `tf:"secret_key"`
	Token                  string        `tf:"token"`
	SharedConfigFiles      []string      `tf:"shared_config_files"`
	SharedCredentialsFiles []string      `tf:"shared_credentials_files"`
	AssumeRole             []assumedRole `tf:"assume_role"`
	WebIdentity            *webIdentity  `tf:"assume_role_with_web_identity"`
	STSRegion              string        `tf:"sts_region"`

	AllowedAccounts           []string `tf:"allowed_account_ids"`
	ForbiddenAccounts         []string `tf:"forbidden_account_ids"`
	SkipCredentialsValidation bool     `tf:"skip_credentials_validation"`
	SkipRequestingAccountID   bool     `tf:"skip_requesting_account_id"`
	SkipRegionValidation      bool     `tf:"skip_region_validation"`
	SkipMetadataAPICheck      bool     `tf:"skip_metadata_api_check"`
	MetadataEndpoint          string   `tf:"ec2_metadata_service_endpoint"`
	MetadataEndpointMode      string   `tf:"ec2_metadata_service_endpoint_mode"`

	DefaultTags *defaultTags `tf:"default_tags"`
	IgnoreTags  *ignoreTags  `tf:"ignore_tags"`

	Endpoints      []serviceURLs `tf:"endpoints"`
	UseFIPS        bool          `tf:"use_fips_endpoint"`
	UseDualStack   bool          `tf:"use_dualstack_endpoint"`
	MaxRetries     *int          `tf:"max_retries"`
	RetryMode      string        `tf:"retry_mode"`
	HTTPProxy      string        `tf:"http_proxy"`
	HTTPSProxy     string        `tf:"https_proxy"`
	NoProxy        string        `tf:"no_proxy"`
	CustomCABundle string        `tf:"custom_ca_bundle"`
	Insecure       bool          `tf:"insecure"`
}

type roleSession struct {
	RoleARN     string   `tf:"role_arn"`
	SessionName string   `tf:"session_name"`
	Duration    string   `tf:"duration"`
	Policy      string   `tf:"policy"`
	PolicyARNs  []string `tf:"policy_arns"`
}

type assumedRole struct {
	roleSession
	ExternalID        string            `tf:"external_id"`
	SourceIdentity    string            `tf:"source_identity"`
	Tags              map[string]string `tf:"tags"`
	TransitiveTagKeys []string          `tf:"transitive_tag_keys"`
}

type webIdentity struct {
	roleSession
	Token     string `tf:"web_identity_token"`
	TokenFile string `tf:"web_identity_token_file"`
}

type defaultTags struct {
	Tags map[string]string `tf:"tags"`
}

type ignoreTags struct {
	Keys     []string `tf:"keys"`
	Prefixes []string `tf:"key_prefixes"`
}

type serviceURLs struct {
	EC2 string `tf:"ec2"`
	STS string `tf:"sts"`
	SSO string `tf:"sso"`
	KMS string `tf:"kms"`
}

func settingRows() []engine.Row[settings, engine.NoClient] {
	var s engine.Table[settings, engine.NoClient]
	session := s.Rows(
		s.String("role_arn", "The role to assume.").Optional().Valid(ValidARN),
		s.String("session_name", "The name of the session, as CloudTrail shows it.").Optional(),
		s.String("duration", "How long a session lasts, from `15m` to `12h`.").Optional().Valid(validSessionLength),
		s.String("policy", "A JSON policy that narrows the session's permissions.").Optional().Valid(validJSON),
		s.Strings("policy_arns", "Managed policies that narrow the session's permissions.").AsSet().Optional().Valid(validPolicyARN),
	)
	return s.Rows(
		s.String("region", "The region of resources that set none of their own.").Optional().Env("AWS_REGION", "AWS_DEFAULT_REGION"),
		s.String("profile", "A profile of the shared files, which may use SSO, a role or a credential process. Unlike `AWS_PROFILE`, it wins over keys in the environment.").Optional(),
		s.String("access_key", "An access key id. Without it or `profile`, `AWS_ACCESS_KEY_ID` applies.").Optional().AlsoRequires("secret_key"),
		s.String("secret_key", "The secret of `access_key`.").Optional().Sensitive().AlsoRequires("access_key"),
		s.String("token", "The session token of a temporary `access_key`.").Optional().Sensitive().AlsoRequires("access_key"),
		s.Strings("shared_config_files", "The files to read in place of `AWS_CONFIG_FILE` or `~/.aws/config`.").Optional(),
		s.Strings("shared_credentials_files", "The files to read in place of `AWS_SHARED_CREDENTIALS_FILE` or `~/.aws/credentials`.").Optional(),
		s.Blocks("assume_role", "A role to assume. Several blocks form a chain, in order. A block without `role_arn` is skipped.", append(s.Rows(
			s.String("external_id", "The external id that the role's trust policy asks for.").Optional(),
			s.String("source_identity", "The identity to record for the session.").Optional(),
			s.Map("tags", "Session tags.").Optional(),
			s.Strings("transitive_tag_keys", "The session tags that pass on to later roles.").AsSet().Optional(),
		), session...)...).Optional(),
		s.Block("assume_role_with_web_identity", "A role to assume with an OpenID Connect token, before any `assume_role`. "+
			"`AWS_ROLE_ARN`, `AWS_ROLE_SESSION_NAME` and `AWS_WEB_IDENTITY_TOKEN_FILE` fill in what it leaves out.", append(s.Rows(
			s.String("web_identity_token", "The token.").Optional().Sensitive().ConflictsWith("web_identity_token_file"),
			s.String("web_identity_token_file", "A file that holds the token.").Optional(),
		), session...)...).Optional(),
		s.String("sts_region", "The region for the provider's STS calls, if not `region`.").Optional(),

		s.Strings("allowed_account_ids", "Refuses credentials of any other account.").AsSet().Optional().ConflictsWith("forbidden_account_ids"),
		s.Strings("forbidden_account_ids", "Refuses credentials of these accounts.").AsSet().Optional(),
		s.Bool("skip_credentials_validation", "Skips the STS call at the start. The account is then looked up only for an account guard, or when an instance seems to be gone.").Optional(),
		s.Bool("skip_requesting_account_id", "With `skip_credentials_validation`, never looks the account up. An instance in another account then seems to be gone.").Optional(),
		s.Bool("skip_region_validation", "Accepts a region that is not named as AWS names them.").Optional(),
		s.Bool("skip_metadata_api_check", "Takes no credentials from the instance metadata service.").Optional().Env("AWS_EC2_METADATA_DISABLED"),
		s.String("ec2_metadata_service_endpoint", "The URL of the instance metadata service.").Optional().Valid(validURL),
		s.String("ec2_metadata_service_endpoint_mode", "Which standard address of the instance metadata service to use.").Optional().OneOf("", "IPv4", "IPv6"),

		s.Block("default_tags", "Tags for every instance and its volumes. Each variable `TF_AWS_DEFAULT_TAGS_<key>` adds one. The block wins over a variable, and a resource over both.",
			s.Map("tags", "The tags.").Optional().MaxLength(LongestTagValue),
		).Optional(),
		s.Block("ignore_tags", "Tags that others manage, which never show as drift. `TF_AWS_IGNORE_TAGS_KEYS` and `TF_AWS_IGNORE_TAGS_KEY_PREFIXES` add comma-separated lists.",
			s.Strings("keys", "Whole keys.").AsSet().Optional(),
			s.Strings("key_prefixes", "Beginnings of keys.").AsSet().Optional(),
		).Optional(),

		s.Blocks("endpoints", "URLs to use in place of AWS's. They win over `AWS_ENDPOINT_URL` and its forms for one service.",
			s.String("ec2", "The URL of EC2.").Optional().Valid(validURL),
			s.String("sts", "The URL of STS.").Optional().Valid(validURL),
			s.String("sso", "The URL of IAM Identity Center's portal.").Optional().Valid(validURL),
			s.String("kms", "The URL of KMS, which is asked only what key an alias names, and before a replacement whether a key exists.").Optional().Valid(validURL),
		).Optional(),
		s.Bool("use_fips_endpoint", "Uses AWS's FIPS endpoints.").Optional(),
		s.Bool("use_dualstack_endpoint", "Uses AWS's endpoints for both IPv4 and IPv6.").Optional(),
		s.Number("max_retries", "How often a throttled or failed call is repeated. If unset, `AWS_MAX_ATTEMPTS` or the profile decides, or else it is 25.").Optional().AtLeast(0),
		s.String("retry_mode", "Whether throttling also slows later calls down, as `adaptive` does.").Optional().OneOf("", "standard", "adaptive").Env("AWS_RETRY_MODE"),
		s.String("http_proxy", "The proxy for HTTP, in place of `HTTP_PROXY`. It serves HTTPS too if nothing else names a proxy for that.").Optional().Valid(validProxy),
		s.String("https_proxy", "The proxy for HTTPS, in place of `HTTPS_PROXY`.").Optional().Valid(validProxy),
		s.String("no_proxy", "The comma-separated hosts to reach without a proxy, in place of `NO_PROXY`.").Optional(),
		s.String("custom_ca_bundle", "A PEM file of the certificate authorities to trust.").Optional().Env("AWS_CA_BUNDLE"),
		s.Bool("insecure", "Accepts any TLS certificate.").Optional(),
	)
}

var regionForm = regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+)+-\d+$`)

// unless makes a check of a predicate.
func unless(remedy string, valid func(string) bool) func(string) error {
	return func(text string) error {
		if valid(text) {
			return nil
		}
		return errors.New(remedy)
	}
}

const mustBeARN = "must be an ARN, which begins with arn:"

var (
	// ValidARN checks that a string is an ARN.
	ValidARN       = unless(mustBeARN, arn.IsARN)
	validPolicyARN = unless(mustBeARN, func(text string) bool { return text == "" || arn.IsARN(text) })
	validJSON      = unless("must be JSON", func(text string) bool { return json.Valid([]byte(text)) })
	validURL       = unless("must be a URL that begins with https:// or http://", func(text string) bool {
		parsed, err := url.Parse(text)
		return err == nil && parsed.Host != "" && (parsed.Scheme == "https" || parsed.Scheme == "http")
	})
	validProxy = unless("must be a URL, such as http://proxy.example:3128", func(text string) bool {
		parsed, err := url.Parse(text)
		return err == nil && parsed.Host != ""
	})
	validSessionLength = unless(`must be a duration from "15m" to "12h"`, func(text string) bool {
		length, err := time.ParseDuration(text)
		return err == nil && length >= 15*time.Minute && length <= 12*time.Hour
	})
)
