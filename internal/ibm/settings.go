// Package ibm is the client for IBM Cloud: the sign-in, the Power API, and tags.
package ibm

import (
	"errors"
	"regexp"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

// Cloud is the provider's ibm block.
var Cloud = engine.Cloud[settings, *Client]{
	Name:        "ibm",
	Description: "Settings for IBM Cloud. An API key is used before a refresh token, and that before a bare token.",
	Settings:    settingRows(),
	Connect:     connect,
}

type settings struct {
	APIKey        string `tf:"ibmcloud_api_key"`
	OldAPIKey     string `tf:"bluemix_api_key"`
	Token         string `tf:"iam_token"`
	RefreshToken  string `tf:"iam_refresh_token"`
	ProfileID     string `tf:"iam_profile_id"`
	ProfileName   string `tf:"iam_profile_name"`
	AccountID     string `tf:"ibmcloud_account_id"`
	Region        string `tf:"region"`
	Zone          string `tf:"zone"`
	Retries       int    `tf:"max_retries"`
	Timeout       int    `tf:"ibmcloud_timeout"`
	OldTimeout    int    `tf:"bluemix_timeout"`
	Visibility    string `tf:"visibility"`
	EndpointsFile string `tf:"endpoints_file_path"`
}

// A region becomes part of a host name, and a zone part of a header.
var locationForm = regexp.MustCompile(`^[A-Za-z0-9_-]*$`)

func validLocation(written string) error {
	if !locationForm.MatchString(written) {
		return errors.New("must hold only letters, digits and hyphens, as in dal10")
	}
	return nil
}

func settingRows() []engine.Row[settings, engine.NoClient] {
	var t engine.Table[settings, engine.NoClient]
	return t.Rows(
		t.String("ibmcloud_api_key", "The API key to sign in with.").Optional().Sensitive().Env("IC_API_KEY", "IBMCLOUD_API_KEY"),
		t.String("bluemix_api_key", "The old name of `ibmcloud_api_key`.").Optional().Sensitive().
			ConflictsWith("ibmcloud_api_key").Deprecated("Use ibmcloud_api_key."),
		t.String("iam_token", "An access token, with or without `Bearer `. It is not renewed.").Optional().Sensitive().
			Env("IC_IAM_TOKEN", "IBMCLOUD_IAM_TOKEN"),
		t.String("iam_refresh_token", "A refresh token to get access tokens with.").Optional().Sensitive().
			Env("IC_IAM_REFRESH_TOKEN", "IBMCLOUD_IAM_REFRESH_TOKEN"),
		t.String("iam_profile_id", "The id of a trusted profile for the API key to assume.").Optional().
			ConflictsWith("iam_profile_name").Env("IC_IAM_PROFILE_ID", "IBMCLOUD_IAM_PROFILE_ID"),
		t.String("iam_profile_name", "The name of a trusted profile for the API key to assume.").Optional().
			Env("IC_IAM_PROFILE_NAME", "IBMCLOUD_IAM_PROFILE_NAME"),
		t.String("ibmcloud_account_id", "The account that holds the profile of `iam_profile_name`.").Optional().
			Env("IC_ACCOUNT_ID", "IBMCLOUD_ACCOUNT_ID"),
		t.String("region", "The region whose Power API to call, such as `dal`.").Optional().Default("us-south").
			Valid(validLocation).Env("IC_REGION", "IBMCLOUD_REGION", "BM_REGION", "BLUEMIX_REGION"),
		t.String("zone", "The zone of the workspaces, such as `dal10`. It must be set here or in the environment.").Optional().
			Valid(validLocation).Env("IC_ZONE", "IBMCLOUD_ZONE"),
		t.Number("max_retries", "How often to repeat a call that was throttled or that failed on the cloud's side.").Optional().
			Default(10).AtLeast(0).Env("MAX_RETRIES"),
		t.Number("ibmcloud_timeout", "Seconds to wait for IAM, tagging or search to answer. The Power API gets five minutes.").Optional().
			Default(60).AtLeast(1).Env("IC_TIMEOUT", "IBMCLOUD_TIMEOUT"),
		t.Number("bluemix_timeout", "The old name of `ibmcloud_timeout`.").Optional().AtLeast(1).
			ConflictsWith("ibmcloud_timeout").Deprecated("Use ibmcloud_timeout."),
		t.String("visibility", "Which endpoints of IAM, tagging and search to use. The Power API has only a public one.").Optional().
			Default(public).OneOf(public, private, publicAndPrivate).Env("IC_VISIBILITY", "IBMCLOUD_VISIBILITY"),
		t.String("endpoints_file_path", "A JSON file of URLs for IAM, tagging and search, by variable name, visibility and region.").Optional().
			Env("IC_ENDPOINTS_FILE_PATH", "IBMCLOUD_ENDPOINTS_FILE_PATH"),
	)
}
