package ibm

import (
	"cmp"
	"context"
	"net/url"
	"strings"
	"time"

	"github.com/IBM-Cloud/power-go-client/power/models"
	"github.com/IBM/go-sdk-core/v5/core"
	"github.com/IBM/platform-services-go-sdk/globalsearchv2"
	"github.com/IBM/platform-services-go-sdk/globaltaggingv1"
	openapi "github.com/go-openapi/runtime/client"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/batch"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

// powerTimeout is how long the Power API may take to answer. A create takes minutes.
const powerTimeout = 5 * time.Minute

// Client is a signed-in account in one zone.
type Client struct {
	Account, Zone string
	// Retries is how often a failed call is repeated.
	Retries int
	// Spellings holds, by resource id, an instance that was read for the ids and
	// names of what it uses.
	Spellings batch.Cache[string, *models.PVMInstance]

	environmentTags []string

	power   *openapi.Runtime
	tagging *globaltaggingv1.GlobalTaggingV1
	search  *globalsearchv2.GlobalSearchV2

	searches    *batch.Coalescer[string, []string]
	listing     *batch.Listing[string, string, Listed]
	knownImages batch.Cache[imageKey, *models.Image]
}

// connect signs in, since every Power call must name the token's account.
func connect(ctx context.Context, s *settings, process engine.Process) (*Client, error) {
	if s.Zone == "" {
		return nil, engine.MissingSetting("zone", "IC_ZONE")
	}
	urls, err := findEndpoints(s.Region, s.Visibility, s.EndpointsFile, process.Getenv)
	if err != nil {
		return nil, err
	}
	transport := newTransport(process.UserAgent, s.Retries, time.Duration(cmp.Or(s.OldTimeout, s.Timeout))*time.Second)
	authenticator, err := s.authenticator(ctx, urls.iam.String(), transport)
	if err != nil {
		return nil, err
	}
	token, err := authorization(ctx, authenticator)
	if err != nil {
		return nil, err
	}
	c := &Client{Zone: s.Zone, Retries: s.Retries}
	if c.Account, err = accountOf(token); err != nil {
		return nil, err
	}
	for tag := range strings.SplitSeq(process.Getenv("IC_ENV_TAGS"), ",") {
		if tag = strings.TrimSpace(tag); tag != "" {
			c.environmentTags = append(c.environmentTags, tag)
		}
	}

	c.power = openapi.NewWithClient(urls.power.Host, urls.power.Path, []string{urls.power.Scheme},
		authenticated(authenticator, newTransport(process.UserAgent, s.Retries, powerTimeout)))
	c.power.Debug = false // The variable DEBUG would have it print whole requests.

	platform := func(endpoint *url.URL) *core.BaseService {
		return &core.BaseService{
			Options: &core.ServiceOptions{URL: endpoint.String(), Authenticator: &core.NoAuthAuthenticator{}},
			Client:  authenticated(authenticator, transport),
		}
	}
	c.tagging = &globaltaggingv1.GlobalTaggingV1{Service: platform(urls.tagging)}
	c.search = &globalsearchv2.GlobalSearchV2{Service: platform(urls.search)}
	c.searches = batch.NewCoalescer(crnsPerSearch, c.searchTags)
	c.listing = batch.NewListing(c.listWorkspace)
	return c, nil
}
