package ibm

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/IBM/go-sdk-core/v5/core"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/guard"
)

const signIn = "iam.get_token"

// authenticator picks one of IBM's authenticators, which cache and renew the
// token. They take no context, so ctx lends them its logger.
func (s *settings) authenticator(ctx context.Context, iamURL string, next http.RoundTripper) (core.Authenticator, error) {
	ctx = cloudapi.Repeatable(context.WithValue(context.WithoutCancel(ctx), operationKey{}, signIn))
	client := &http.Client{Transport: roundTripper(func(request *http.Request) (*http.Response, error) {
		response, err := next.RoundTrip(request.WithContext(ctx))
		if refusal, ok := errors.AsType[*cloudapi.Error](err); ok && refusal.Status == http.StatusBadRequest {
			refusal.Remedy = "Check ibmcloud_api_key or iam_refresh_token, and the trusted profile, in the ibm block and the environment."
		}
		return response, err
	})}

	apiKey := cmp.Or(s.OldAPIKey, s.APIKey)
	switch profile := s.ProfileID != "" || s.ProfileName != ""; {
	case s.ProfileID != "" && s.ProfileName != "":
		return nil, errors.New("iam_profile_id and iam_profile_name are both set: remove one from the ibm block or the environment")
	case s.ProfileName != "" && s.AccountID == "":
		return nil, errors.New("iam_profile_name needs the profile's account: set ibmcloud_account_id in the ibm block, or IC_ACCOUNT_ID")
	case profile && apiKey == "":
		return nil, errors.New("assuming a trusted profile needs an API key: set ibmcloud_api_key in the ibm block, or IC_API_KEY; " +
			"if iam_token is the profile's own, remove iam_profile_id and iam_profile_name")
	case profile:
		builder := core.NewIamAssumeAuthenticatorBuilder().SetApiKey(apiKey).SetURL(iamURL).SetClient(client)
		if s.ProfileName != "" {
			return builder.SetIAMProfileName(s.ProfileName).SetIAMAccountID(s.AccountID).Build()
		}
		return builder.SetIAMProfileID(s.ProfileID).Build()
	case apiKey != "":
		return core.NewIamAuthenticatorBuilder().SetApiKey(apiKey).SetURL(iamURL).SetClient(client).Build()
	case s.RefreshToken != "":
		return core.NewIamAuthenticatorBuilder().SetRefreshToken(s.RefreshToken).SetClientIDSecret("bx", "bx").SetURL(iamURL).SetClient(client).Build()
	case s.Token != "":
		return core.NewBearerTokenAuthenticator(strings.TrimPrefix(s.Token, "Bearer "))
	}
	return nil, errors.New("no IBM Cloud credentials: set ibmcloud_api_key or iam_token in the ibm block, or IC_API_KEY in the environment")
}

// authorization returns the Authorization header, and signs in if it must.
func authorization(ctx context.Context, authenticator core.Authenticator) (string, error) {
	return call(ctx, signIn, func(ctx context.Context) (string, error) {
		done := make(chan struct{})
		header := guard.Start(func() (string, error) {
			defer close(done)
			request := &http.Request{Header: http.Header{}}
			err := authenticator.Authenticate(request)
			return request.Header.Get("Authorization"), err
		})
		select {
		case <-done:
			return header()
		case <-ctx.Done():
			return "", ctx.Err()
		}
	})
}

func authenticated(authenticator core.Authenticator, next http.RoundTripper) *http.Client {
	return &http.Client{
		// The header is added below the client, which so cannot hold it back from another host.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: roundTripper(func(request *http.Request) (*http.Response, error) {
			header, err := authorization(request.Context(), authenticator)
			if err != nil {
				return nil, err
			}
			request = request.Clone(request.Context())
			request.Header.Set("Authorization", header)
			return next.RoundTrip(request)
		}),
	}
}

// accountOf reads the account from a token's claims. The cloud checks the signature.
func accountOf(token string) (string, error) {
	var claims struct{ Account struct{ BSS string } }
	_, rest, _ := strings.Cut(token, ".")
	encoded, _, _ := strings.Cut(rest, ".")
	payload, err := base64.RawURLEncoding.DecodeString(encoded)
	if err != nil || json.Unmarshal(payload, &claims) != nil || claims.Account.BSS == "" {
		return "", errors.New("the IAM token names no account: set iam_token to an access token of the account, or use ibmcloud_api_key")
	}
	return claims.Account.BSS, nil
}
