// Package opc is the client for Oracle Compute Classic, and its rules for names.
// The service has no maintained SDK.
package opc

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/go-cleanhttp"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

const (
	// Upstream's max_retries counts attempts, so its default of 1 allows no
	// retry. Here it adds to these.
	baseRetries = 2
	// A refresh has no timeout of its own.
	longestSilence = 2 * time.Minute
)

type settings struct {
	User           string `tf:"user"`
	Password       string `tf:"password"`
	IdentityDomain string `tf:"identity_domain"`
	Endpoint       string `tf:"endpoint"`
	MaxRetries     int    `tf:"max_retries"`
	Insecure       bool   `tf:"insecure"`
}

var s engine.Table[settings, engine.NoClient]

// Cloud is the provider's opc block.
var Cloud = engine.Cloud[settings, *Client]{
	Name:        "opc",
	Description: "Settings for Oracle Compute Classic.",
	Settings: s.Rows(
		s.String("user", "The user to sign in as. Short names refer to this user's container.").
			Optional().Env("OPC_USERNAME").Valid(checkNamePart),
		s.String("password", "The user's password.").Optional().Sensitive().Env("OPC_PASSWORD"),
		s.String("identity_domain", "The identity domain, or the service instance id for an account that signs in through IDCS.").
			Optional().Env("OPC_IDENTITY_DOMAIN").Valid(checkNamePart),
		s.String("endpoint", "The URL of the site's REST API. A path in it is ignored.").
			Optional().Env("OPC_ENDPOINT").Valid(checkEndpoint),
		s.Number("max_retries", "How often to repeat a call after a passing fault, beyond the two repeats that are always made.").
			Optional().Default(1).Env("OPC_MAX_RETRIES").AtLeast(0),
		s.Bool("insecure", "Accept any TLS certificate from the endpoint.").Optional().Env("OPC_INSECURE"),
	),
	Connect: connect,
}

func checkNamePart(part string) error {
	if strings.Contains(part, "/") {
		return errors.New(`must be the bare name, without "/Compute-" or any other "/"`)
	}
	return nil
}

func checkEndpoint(endpoint string) error {
	if parsed, err := url.Parse(endpoint); err != nil || parsed.Host == "" || parsed.Scheme != "https" && parsed.Scheme != "http" {
		return errors.New(`must be a URL that starts with "https://" or "http://"`)
	}
	return nil
}

func connect(_ context.Context, given *settings, process engine.Process) (*Client, error) {
	need := func(value, name, variable string) error {
		if value == "" {
			return engine.MissingSetting(name, variable)
		}
		return nil
	}
	endpoint, err := url.Parse(given.Endpoint)
	if err := errors.Join(err,
		need(given.User, "user", "OPC_USERNAME"),
		need(given.Password, "password", "OPC_PASSWORD"),
		need(given.IdentityDomain, "identity_domain", "OPC_IDENTITY_DOMAIN"),
		need(given.Endpoint, "endpoint", "OPC_ENDPOINT"),
	); err != nil {
		return nil, err
	}

	transport := cleanhttp.DefaultPooledTransport()
	transport.ResponseHeaderTimeout = longestSilence
	transport.TLSClientConfig = &tls.Config{InsecureSkipVerify: given.Insecure}
	retries := baseRetries + given.MaxRetries
	return &Client{
		http:      &http.Client{Transport: cloudapi.Retrying(cloudapi.Logged{Next: transport}, retries)},
		endpoint:  *endpoint,
		userAgent: process.UserAgent,
		Own:       ContainerOf(given.IdentityDomain, given.User),
		password:  given.Password,
		Retries:   retries,
		now:       time.Now,
		signingIn: make(chan struct{}, 1),
	}, nil
}
