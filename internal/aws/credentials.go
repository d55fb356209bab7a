package aws

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	ststypes "github.com/aws/aws-sdk-go-v2/service/sts/types"
	"github.com/aws/smithy-go/logging"
	"github.com/aws/smithy-go/middleware"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

// loadConfig lays the settings over the SDK's own chain. The SDK reads the
// process's environment by itself; the variables that decide where calls go, and
// as whom, are also passed on from getenv.
func loadConfig(ctx context.Context, s *settings, process engine.Process) (aws.Config, error) {
	getenv := process.Getenv
	product, version, _ := strings.Cut(process.UserAgent, "/")
	options := []func(*config.LoadOptions) error{
		config.WithRegion(s.Region),
		config.WithSharedConfigProfile(s.Profile),
		config.WithSharedConfigFiles(files(s.SharedConfigFiles, getenv("AWS_CONFIG_FILE"))),
		config.WithSharedCredentialsFiles(files(s.SharedCredentialsFiles, getenv("AWS_SHARED_CREDENTIALS_FILE"))),
		config.WithEndpointResolverWithOptions(endpoints(s, getenv)), //nolint:staticcheck // See endpoints.
		config.WithRetryMode(aws.RetryMode(s.RetryMode)),
		config.WithHTTPClient(httpClient(s)),
		config.WithAPIOptions([]func(*middleware.Stack) error{logAttempts, awsmiddleware.AddUserAgentKeyValue(product, version)}),
		config.WithLogger(logging.Nop{}),
		config.WithEC2IMDSEndpoint(s.MetadataEndpoint),
	}
	add := func(wanted bool, option config.LoadOptionsFunc) {
		if wanted {
			options = append(options, option)
		}
	}
	keys := credentials.NewStaticCredentialsProvider(s.AccessKey, s.SecretKey, s.Token)
	if s.AccessKey == "" && s.Profile == "" {
		keys = credentials.NewStaticCredentialsProvider(getenv("AWS_ACCESS_KEY_ID"), getenv("AWS_SECRET_ACCESS_KEY"), getenv("AWS_SESSION_TOKEN"))
	}
	add(keys.Value.HasKeys(), config.WithCredentialsProvider(keys))
	add(s.SkipMetadataAPICheck, config.WithEC2IMDSClientEnableState(imds.ClientDisabled))
	add(s.MetadataEndpointMode == "IPv4", config.WithEC2IMDSEndpointMode(imds.EndpointModeStateIPv4))
	add(s.MetadataEndpointMode == "IPv6", config.WithEC2IMDSEndpointMode(imds.EndpointModeStateIPv6))
	add(s.UseFIPS, config.WithUseFIPSEndpoint(aws.FIPSEndpointStateEnabled))
	add(s.UseDualStack, config.WithUseDualStackEndpoint(aws.DualStackEndpointStateEnabled))
	if s.CustomCABundle != "" {
		bundle, err := os.ReadFile(expandHome(s.CustomCABundle))
		if err != nil {
			return aws.Config{}, fmt.Errorf("reading custom_ca_bundle: %w", err)
		}
		options = append(options, config.WithCustomCABundle(bytes.NewReader(bundle)))
	}

	cfg, err := config.LoadDefaultConfig(ctx, options...)
	if err != nil {
		return cfg, fmt.Errorf("loading the AWS configuration: %w", err)
	}
	if cfg.Region == "" {
		return cfg, engine.MissingSetting("region", "AWS_REGION")
	}
	attempts := cmp.Or(cfg.RetryMaxAttempts, defaultRetries+1)
	if s.MaxRetries != nil {
		attempts = *s.MaxRetries + 1
	}
	cfg.Retryer, cfg.RetryMaxAttempts = retryer(cfg.RetryMode, attempts), 0

	if s.WebIdentity != nil {
		if cfg.Credentials, err = s.WebIdentity.credentials(stsClient(cfg, s), getenv); err != nil {
			return cfg, err
		}
	}
	for _, role := range s.AssumeRole {
		if role.RoleARN != "" { // Modules turn a block off with an empty role.
			cfg.Credentials = role.credentials(stsClient(cfg, s))
		}
	}
	if _, err := cfg.Credentials.Retrieve(ctx); err != nil {
		return cfg, fmt.Errorf("no usable credentials; set profile or access_key in the block, or AWS_PROFILE or AWS_ACCESS_KEY_ID in the environment, and check any role to assume: %w", convert(err))
	}
	return cfg, nil
}

// endpoints uses the SDK's older resolver, as no other reaches the STS and SSO
// clients that a profile builds for itself.
//
//nolint:staticcheck // Deprecated, with no successor for this use.
func endpoints(s *settings, getenv func(string) string) aws.EndpointResolverWithOptionsFunc {
	configured := map[string]string{}
	for _, block := range s.Endpoints {
		for service, url := range map[string]string{"EC2": block.EC2, "STS": block.STS, "SSO": block.SSO, "KMS": block.KMS} {
			configured[service] = cmp.Or(url, configured[service])
		}
	}
	return func(service, region string, _ ...any) (aws.Endpoint, error) {
		url := configured[service]
		if getenv("AWS_IGNORE_CONFIGURED_ENDPOINT_URLS") != "true" {
			url = cmp.Or(url, getenv("AWS_ENDPOINT_URL_"+strings.ReplaceAll(service, " ", "_")), getenv("AWS_ENDPOINT_URL"))
		}
		if url == "" {
			return aws.Endpoint{}, &aws.EndpointNotFoundError{}
		}
		return aws.Endpoint{URL: url, SigningRegion: region, Source: aws.EndpointSourceCustom}, nil
	}
}

func stsClient(cfg aws.Config, s *settings) *sts.Client {
	cfg.Region = cmp.Or(s.STSRegion, cfg.Region)
	return sts.NewFromConfig(cfg)
}

func (r assumedRole) credentials(client *sts.Client) aws.CredentialsProvider {
	return aws.NewCredentialsCache(stscreds.NewAssumeRoleProvider(client, r.RoleARN, func(options *stscreds.AssumeRoleOptions) {
		options.RoleSessionName = r.SessionName
		options.Duration, _ = time.ParseDuration(r.Duration) // The schema has checked it.
		options.ExternalID = values.IfSet(r.ExternalID)
		options.SourceIdentity = values.IfSet(r.SourceIdentity)
		options.Policy, options.PolicyARNs = values.IfSet(r.Policy), policies(r.PolicyARNs)
		options.TransitiveTagKeys = r.TransitiveTagKeys
		for key, value := range r.Tags {
			options.Tags = append(options.Tags, ststypes.Tag{Key: &key, Value: &value})
		}
	}))
}

func (r *webIdentity) credentials(client *sts.Client, getenv func(string) string) (aws.CredentialsProvider, error) {
	role, file := cmp.Or(r.RoleARN, getenv("AWS_ROLE_ARN")), cmp.Or(r.TokenFile, getenv("AWS_WEB_IDENTITY_TOKEN_FILE"))
	if role == "" || r.Token == "" && file == "" {
		return nil, errors.New("assume_role_with_web_identity needs role_arn, and web_identity_token or web_identity_token_file")
	}
	var token stscreds.IdentityTokenRetriever = literalToken(r.Token)
	if r.Token == "" {
		token = stscreds.IdentityTokenFile(expandHome(file))
	}
	return aws.NewCredentialsCache(stscreds.NewWebIdentityRoleProvider(client, role, token, func(options *stscreds.WebIdentityRoleOptions) {
		options.RoleSessionName = cmp.Or(r.SessionName, getenv("AWS_ROLE_SESSION_NAME"))
		options.Duration, _ = time.ParseDuration(r.Duration) // The schema has checked it.
		options.Policy, options.PolicyARNs = values.IfSet(r.Policy), policies(r.PolicyARNs)
	})), nil
}

type literalToken string

func (t literalToken) GetIdentityToken() ([]byte, error) { return []byte(t), nil }

func policies(arns []string) []ststypes.PolicyDescriptorType {
	return lists.Map(arns, func(arn string) ststypes.PolicyDescriptorType { return ststypes.PolicyDescriptorType{Arn: &arn} })
}

// files returns nil, which leaves the choice to the SDK, if nothing names a file.
func files(configured []string, variable string) []string {
	if len(configured) == 0 && variable != "" {
		configured = []string{variable}
	}
	return lists.Map(configured, expandHome)
}

func expandHome(path string) string {
	rest, ok := strings.CutPrefix(path, "~/")
	if home, err := os.UserHomeDir(); ok && err == nil {
		return filepath.Join(home, rest)
	}
	return path
}
