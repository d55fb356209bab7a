package aws

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/batch"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

// session is what all regions share.
type session struct {
	settings *settings
	config   aws.Config
	Tags     TagPolicy
	accounts batch.Cache[struct{}, string]
	regions  batch.Cache[string, *Client]
}

// Client reaches one region.
type Client struct {
	*session
	Region string
	EC2    ec2Calls

	describeKey operation[kms.DescribeKeyInput, kms.DescribeKeyOutput, kms.Options]

	// These three are keyed by instance id.
	instances *batch.Coalescer[string, *Instance]
	volumes   *batch.Coalescer[string, []types.Volume]
	credits   *batch.Coalescer[string, string]

	spotRequests  *batch.Coalescer[string, types.SpotInstanceRequest]
	instanceTypes batch.Cache[string, types.InstanceTypeInfo]
	images        batch.Cache[string, types.Image]
	templates     batch.Cache[string, types.LaunchTemplate]
	keys          batch.Cache[string, string]
	defaultVPCs   batch.Cache[struct{}, string]
	encryption    batch.Cache[struct{}, bool]
	// found is keyed by operation and name.
	found batch.Cache[[2]string, struct{}]
}

func connect(ctx context.Context, s *settings, process engine.Process) (*Client, error) {
	config, err := loadConfig(ctx, s, process)
	if err != nil {
		return nil, err
	}
	shared := &session{settings: s, config: config, Tags: newTagPolicy(s, process)}
	home, err := shared.in(ctx, config.Region)
	if err != nil {
		return nil, err
	}
	return home, shared.guardAccount(ctx)
}

func (s *session) in(ctx context.Context, region string) (*Client, error) {
	return s.regions.Get(ctx, region, func(context.Context) (*Client, error) {
		if !s.settings.SkipRegionValidation && !regionForm.MatchString(region) {
			return nil, errors.New("region is not the name of a region, such as eu-west-1. Correct it, or set skip_region_validation")
		}
		config := s.config
		config.Region = region
		c := &Client{session: s, Region: region, EC2: callsOf(ec2.NewFromConfig(config)), describeKey: kms.NewFromConfig(config).DescribeKey}
		c.instances = batch.NewCoalescer(mostFilterValues, c.fetchInstances)
		c.volumes = batch.NewCoalescer(mostFilterValues, c.fetchVolumes)
		c.credits = batch.NewCoalescer(mostFilterValues, c.fetchCredits)
		c.spotRequests = batch.NewCoalescer(mostFilterValues, c.fetchSpotRequests)
		return c, nil
	})
}

// account returns the credentials' account, or "" if the settings forbid asking.
func (s *session) account(ctx context.Context) (string, error) {
	if s.settings.SkipCredentialsValidation && s.settings.SkipRequestingAccountID {
		return "", nil
	}
	return s.accounts.Get(ctx, struct{}{}, func(ctx context.Context) (account string, err error) {
		caller, err := Call(ctx, stsClient(s.config, s.settings).GetCallerIdentity, &sts.GetCallerIdentityInput{})
		return values.From(values.From(caller).Account), err
	})
}

// ValidatedAccount returns the account that the start has looked up, or "" if it has not.
func (c *Client) ValidatedAccount(ctx context.Context) (string, error) {
	if c.settings.SkipCredentialsValidation {
		return "", nil
	}
	return c.account(ctx)
}

func (s *session) guardAccount(ctx context.Context) error {
	allowed, forbidden := s.settings.AllowedAccounts, s.settings.ForbiddenAccounts
	guarded := len(allowed)+len(forbidden) > 0
	if s.settings.SkipCredentialsValidation && !guarded {
		return nil
	}
	account, err := s.account(ctx)
	switch {
	case err != nil:
		return fmt.Errorf("checking the credentials: %w", err)
	case guarded && account == "":
		return errors.New("allowed_account_ids and forbidden_account_ids need the account id; remove skip_requesting_account_id")
	case len(allowed) > 0 && !slices.Contains(allowed, account):
		return fmt.Errorf("the credentials are for account %s, which is not in allowed_account_ids; use other credentials", account)
	case slices.Contains(forbidden, account):
		return fmt.Errorf("the credentials are for account %s, which is in forbidden_account_ids; use other credentials", account)
	}
	return nil
}

// For returns the client for a resource's region, unless the credentials are for
// another account than its own. Either may be "" if it is not known.
func (c *Client) For(ctx context.Context, account, region string) (*Client, error) {
	if !c.settings.SkipCredentialsValidation {
		if err := c.checkAccount(ctx, account); err != nil {
			return nil, err
		}
	}
	return c.in(ctx, cmp.Or(region, c.ProviderRegion()))
}

// ProviderRegion returns the region of resources that set none of their own.
func (c *Client) ProviderRegion() string { return c.config.Region }

// checkAccount refuses credentials that cannot see the stored account's resources.
func (s *session) checkAccount(ctx context.Context, stored string) error {
	account, err := s.account(ctx)
	if err == nil && stored != "" && account != "" && stored != account {
		return engine.WrongScope("account", stored, account, "profile, assume_role or the keys in the aws block")
	}
	return err
}
