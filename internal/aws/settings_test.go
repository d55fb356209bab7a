package aws

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/awssim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

// These settings choose among AWS's own hosts, so the test makes no call.
func TestLoadConfig(t *testing.T) {
	t.Parallel()
	cfg, err := loadConfig(t.Context(), &settings{
		Region: awssim.Region, AccessKey: "a", SecretKey: "b", RetryMode: "adaptive", UseFIPS: true, UseDualStack: true, SkipMetadataAPICheck: true,
	}, engine.Process{Getenv: func(name string) string { return map[string]string{"AWS_CONFIG_FILE": os.DevNull}[name] }})
	if err != nil {
		t.Fatal(err)
	}
	options := ec2.NewFromConfig(cfg).Options()
	if _, adaptive := options.Retryer.(*retry.AdaptiveMode); !adaptive || options.Retryer.MaxAttempts() != 26 {
		t.Errorf("the retryer is a %T with %d attempts", options.Retryer, options.Retryer.MaxAttempts())
	}
	if hosts := options.EndpointOptions; hosts.UseFIPSEndpoint != aws.FIPSEndpointStateEnabled || hosts.UseDualStackEndpoint != aws.DualStackEndpointStateEnabled {
		t.Errorf("the endpoint options are %+v", hosts)
	}
}

func TestHTTPClient_proxies(t *testing.T) {
	t.Setenv("HTTPS_PROXY", "")
	t.Setenv("https_proxy", "")
	const plain, secure = "http://plain.test:1", "http://secure.test:2"
	for _, c := range []struct {
		settings settings
		want     string
	}{
		{settings{HTTPProxy: plain}, plain},
		{settings{HTTPProxy: plain, HTTPSProxy: secure}, secure},
		{settings{HTTPSProxy: secure, NoProxy: ".example"}, "<nil>"},
	} {
		proxy, err := httpClient(&c.settings).GetTransport().Proxy(httptest.NewRequestWithContext(t.Context(), http.MethodPost, "https://ec2.example", nil))
		if got := fmt.Sprint(proxy); got != c.want || err != nil {
			t.Errorf("the proxy is %s, want %s: %v", got, c.want, err)
		}
	}
}
