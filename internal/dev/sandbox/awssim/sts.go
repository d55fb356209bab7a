package awssim

import (
	"fmt"
	"regexp"
	"time"
)

// WebIdentityToken is the one token that AssumeRoleWithWebIdentity accepts.
const WebIdentityToken = "sandbox-web-identity-token"

var stsHandlers = map[string]handler{
	"AssumeRole":                (*Cloud).assumeRole,
	"AssumeRoleWithWebIdentity": (*Cloud).assumeRoleWithWebIdentity,
	"GetCallerIdentity":         (*Cloud).getCallerIdentity,
}

var roleARN = regexp.MustCompile(`^arn:aws:iam::(\d{12}):role/.+`)

func (c *Cloud) getCallerIdentity(r *request) (any, *refusal) {
	return struct{ Account, Arn string }{r.account, "arn:aws:iam::" + r.account + ":user/sandbox"}, nil
}

// assumeRole grants any role, in the account that its ARN names.
func (c *Cloud) assumeRole(r *request) (any, *refusal) {
	role, seconds := roleARN.FindStringSubmatch(r.get("RoleArn")), r.number("DurationSeconds", 3600)
	if role == nil || r.get("RoleSessionName") == "" || seconds < 900 || seconds > 43200 {
		return nil, refuse("ValidationError", "RoleArn, RoleSessionName or DurationSeconds fails its constraint")
	}
	c.serial++
	keyID := fmt.Sprintf("ASIASANDBOX%09d", c.serial)
	key := credential{account: role[1], secret: c.newID("session-secret"), token: c.newID("session-token")}
	c.keys[keyID] = key
	return struct {
		KeyID      string    `xml:"Credentials>AccessKeyId"`
		Secret     string    `xml:"Credentials>SecretAccessKey"`
		Token      string    `xml:"Credentials>SessionToken"`
		Expiration time.Time `xml:"Credentials>Expiration"`
		Role       string    `xml:"AssumedRoleUser>Arn"`
	}{keyID, key.secret, key.token, time.Now().UTC().Add(time.Duration(seconds) * time.Second), role[0]}, nil
}

func (c *Cloud) assumeRoleWithWebIdentity(r *request) (any, *refusal) {
	if r.get("WebIdentityToken") != WebIdentityToken {
		return nil, refuse("AccessDenied", "Not authorized to perform sts:AssumeRoleWithWebIdentity")
	}
	return c.assumeRole(r)
}
