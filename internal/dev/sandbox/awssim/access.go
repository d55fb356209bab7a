package awssim

import (
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

type credential struct{ account, secret, token string }

var authorization = regexp.MustCompile(`^AWS4-HMAC-SHA256 Credential=([^/]+)/\d+/([^/]+)/([^/]+)/aws4_request, ?SignedHeaders=([^,]+),`)

// authenticate checks the signature, which also tells the account and region.
func (c *Cloud) authenticate(raw *sim.Request, call *request) *refusal {
	action := call.get("Action")
	if action == "AssumeRoleWithWebIdentity" {
		return nil
	}
	failure := &refusal{http.StatusUnauthorized, "AuthFailure", "AWS was not able to validate the provided access credentials"}
	if _, isSTS := stsHandlers[action]; isSTS {
		failure = &refusal{http.StatusForbidden, "InvalidClientTokenId", "The security token included in the request is invalid."}
	}
	parts := authorization.FindStringSubmatch(raw.Header.Get("Authorization"))
	signedAt, err := time.Parse("20060102T150405Z", raw.Header.Get("X-Amz-Date"))
	if parts == nil || err != nil {
		return failure
	}
	keyID, region, service, headers := parts[1], parts[2], parts[3], parts[4]
	key, known := c.keys[keyID]

	again := raw.Clone(raw.Context())
	again.Header = http.Header{}
	for name := range strings.SplitSeq(headers, ";") {
		again.Header[http.CanonicalHeaderKey(name)] = raw.Header.Values(name)
	}
	digest := sha256.Sum256(raw.Payload)
	err = v4.NewSigner().SignHTTP(raw.Context(), aws.Credentials{AccessKeyID: keyID, SecretAccessKey: key.secret, SessionToken: key.token},
		again, hex.EncodeToString(digest[:]), service, region, signedAt)
	if !known || err != nil || again.Header.Get("Authorization") != raw.Header.Get("Authorization") {
		return failure
	}
	call.account, call.region = key.account, region
	return nil
}

// Allow refuses every EC2 or KMS call that needs an IAM action outside the list, such
// as "ec2:RunInstances". With no action it allows everything again.
func (c *Cloud) Allow(actions ...string) {
	c.Do(func() { c.allowed = actions })
}

func (c *Cloud) allows(action string) bool {
	return len(c.allowed) == 0 || slices.Contains(c.allowed, action)
}

func (c *Cloud) authorize(call *request) *refusal {
	for _, action := range call.actions() {
		if !c.allows(action) {
			return unauthorized(action)
		}
	}
	return nil
}

// Actions returns the IAM actions that recorded calls needed, sorted. Those of
// STS, which get the credentials, are left out.
func Actions(calls sim.Calls) []string {
	var actions []string
	for _, call := range calls {
		if _, isEC2 := ec2Handlers[call.Operation]; isEC2 {
			actions = append(actions, parseParams(call.Body).actions()...)
		} else if call.Operation == describeKey {
			actions = append(actions, "kms:"+describeKey)
		}
	}
	slices.Sort(actions)
	return slices.Compact(actions)
}

func (p params) actions() []string {
	actions := []string{"ec2:" + p.get("Action")}
	if p.has("TagSpecification") {
		actions = append(actions, "ec2:CreateTags")
	}
	if p.has("IamInstanceProfile") {
		actions = append(actions, "iam:PassRole")
	}
	return actions
}

// bucket is the request allowance of one action, in one account and region.
type bucket struct {
	tokens   float64
	refilled time.Time
}

// EnforceRateLimits turns on EC2's default request token buckets.
func (c *Cloud) EnforceRateLimits() {
	c.Do(func() { c.buckets = map[string]*bucket{} })
}

// allowance gives the size of a call's bucket and its refill each second.
func allowance(call *request) (size, refill float64) {
	switch action := call.get("Action"); {
	case action == "RunInstances", action == "StartInstances":
		return 5, 2
	case action == "CreateTags", action == "DeleteTags":
		return 100, 10
	case action == "TerminateInstances":
		return 100, 5
	case strings.HasPrefix(action, "Describe"), strings.HasPrefix(action, "Get"):
		return 100, 20
	}
	return 50, 5
}

func (c *Cloud) throttle(call *request) *refusal {
	if c.buckets == nil {
		return nil
	}
	size, refill := allowance(call)
	if c.BucketsFrozen {
		refill = 0
	}
	key := call.account + call.region + call.get("Action")
	if c.buckets[key] == nil {
		c.buckets[key] = &bucket{tokens: size, refilled: time.Now()}
	}
	b := c.buckets[key]
	b.tokens, b.refilled = min(size, b.tokens+refill*time.Since(b.refilled).Seconds()), time.Now()
	if b.tokens < 1 {
		return limitExceeded
	}
	b.tokens--
	return nil
}
