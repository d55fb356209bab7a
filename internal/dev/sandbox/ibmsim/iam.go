package ibmsim

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/IBM/go-sdk-core/v5/core"
)

// The credentials that IAM accepts.
const (
	APIKey       = "sandbox-api-key"
	RefreshToken = "sandbox-refresh-token"
	// OtherAPIKey belongs to OtherAccount, which has no workspace but may assume
	// the trusted profile of Account.
	OtherAPIKey  = "sandbox-other-api-key"
	OtherAccount = "fedcba9876543210fedcba9876543210"
	ProfileID    = "Profile-12222222-0000-4000-8000-000000000021"
	ProfileName  = "deployer"
)

const tokenLifetime = time.Hour

type token struct {
	account string
	expires time.Time
}

// IssueToken returns an access token for Account, as if from an earlier sign-in.
func (c *Cloud) IssueToken() (issued string) {
	c.Do(func() { issued = c.issue(Account) })
	return issued
}

func (c *Cloud) issue(account string) string {
	expires := time.Now().Add(tokenLifetime)
	part := base64.RawURLEncoding.EncodeToString
	claims := map[string]any{"account": map[string]string{"bss": account}, "exp": expires.Unix(), "jti": c.newID()}
	issued := part([]byte(`{"alg":"RS256"}`)) + "." + part(encode(claims)) + "." + part([]byte("sandbox-signature"))
	c.tokens[issued] = token{account, expires}
	return issued
}

// authenticate returns the caller's account, or "".
func (c *Cloud) authenticate(r *request) string {
	presented, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if known := c.tokens[presented]; ok && time.Now().Before(known.expires) {
		return known.account
	}
	return ""
}

func (c *Cloud) signIn(r *request) answer {
	form, err := url.ParseQuery(string(r.Payload))
	if err != nil {
		return badRequest(err)
	}
	account := c.grant(r, form)
	if account == "" {
		return refuse(http.StatusBadRequest, "The provided credentials could not be found.")
	}
	issued := c.issue(account)
	return reply(http.StatusOK, &core.IamTokenServerResponse{
		AccessToken:  issued,
		RefreshToken: RefreshToken,
		TokenType:    "Bearer",
		ExpiresIn:    int64(tokenLifetime.Seconds()),
		Expiration:   c.tokens[issued].expires.Unix(),
	})
}

// grant returns the account that a token request proves access to, or "".
func (c *Cloud) grant(r *request, form url.Values) string {
	switch form.Get("grant_type") {
	case "urn:ibm:params:oauth:grant-type:apikey":
		return map[string]string{APIKey: Account, OtherAPIKey: OtherAccount}[form.Get("apikey")]
	case "refresh_token":
		if id, secret, _ := r.BasicAuth(); id == "bx" && secret == "bx" && form.Get("refresh_token") == RefreshToken {
			return Account
		}
	case "urn:ibm:params:oauth:grant-type:assume":
		_, signedIn := c.tokens[form.Get("access_token")]
		byName := form.Get("profile_name") == ProfileName && form.Get("account") == Account
		if signedIn && (byName || form.Get("profile_id") == ProfileID) {
			return Account
		}
	}
	return ""
}
