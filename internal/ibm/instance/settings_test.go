package instance_test

import (
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ibmsim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

type env = map[string]string

func TestSettings_waysToSignIn(t *testing.T) {
	const token = "{token}"
	otherKey := set("ibmcloud_api_key", ibmsim.OtherAPIKey)
	for name, test := range map[string]struct {
		block   string
		env     env
		signIns int
	}{
		"block beats variable": {set("ibmcloud_api_key", ibmsim.APIKey), env{"IC_API_KEY": "wrong"}, 1},
		"old name":             {set("bluemix_api_key", ibmsim.APIKey), env{"IC_API_KEY": "wrong"}, 1},
		"long variable":        {"", env{"IBMCLOUD_API_KEY": ibmsim.APIKey}, 1},
		"refresh token":        {set("iam_token", "expired"), env{"IC_IAM_REFRESH_TOKEN": ibmsim.RefreshToken}, 1},
		"token":                {set("iam_token", token), nil, 0},
		"bearer token":         {set("iam_token", "Bearer "+token), nil, 0},
		"profile id":           {otherKey + set("ibmcloud_account_id", ibmsim.Account), env{"IC_IAM_PROFILE_ID": ibmsim.ProfileID}, 2},
		"profile name":         {otherKey + set("iam_profile_name", ibmsim.ProfileName), env{"IC_ACCOUNT_ID": ibmsim.Account}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			s := adopted(t)
			delete(s.Env, "IC_API_KEY")
			maps.Copy(s.Env, test.env)
			s.Provider = settings(strings.ReplaceAll(test.block, token, s.Cloud.IssueToken()))
			if calls := s.Plan("").Want(acctest.NoChange).Calls; len(calls.Named(ibmsim.SignIn)) != test.signIns {
				t.Errorf("the calls are %v, want %d to sign in", calls.Operations(), test.signIns)
			}
		})
	}
}

func TestSettings_mistakesNameTheSettingAndPlanNoServer(t *testing.T) {
	const noKey = "IC_API_KEY"
	for phrase, test := range map[string]struct {
		block string
		env   env
	}{
		"set ibmcloud_api_key or iam_token":  {"", env{noKey: ""}},
		"Check ibmcloud_api_key":             {set("ibmcloud_api_key", "wrong"), nil},
		"the IAM token names no account":     {set("iam_token", "wrong"), env{noKey: ""}},
		"zone is missing":                    {"", env{"IC_ZONE": ""}},
		"region must hold only letters":      {set("region", "dal/x"), nil},
		"IC_VISIBILITY, which sets":          {"", env{"IC_VISIBILITY": "secret"}},
		"set ibmcloud_account_id":            {set("iam_profile_name", "a"), nil},
		"are both set":                       {"", env{"IC_IAM_PROFILE_NAME": "a", "IC_IAM_PROFILE_ID": "b"}},
		"a trusted profile needs an API key": {set("iam_profile_id", "a") + set("iam_token", "b"), env{noKey: ""}},
		"endpoints_file_path must name":      {set("endpoints_file_path", fixtureConfig), nil},
		"IBMCLOUD_GT_API_ENDPOINT must be":   {"", env{"IBMCLOUD_GT_API_ENDPOINT": "ftp://127.0.0.1"}},

		"is in zone dal10, but the provider is set up for zone lon04":                                         {set("zone", "lon04"), nil},
		"is in account " + ibmsim.Account + ", but the provider is set up for account " + ibmsim.OtherAccount: {"", env{noKey: ibmsim.OtherAPIKey}},
	} {
		t.Run(phrase, func(t *testing.T) {
			s := adopted(t)
			maps.Copy(s.Env, test.env)
			s.Provider = settings(test.block)
			s.TryApply("").WantError(phrase).WantWrites()
			s.State().Check(t, facts{"id": workerID})
		})
	}
}

func TestSettings_theWrongAccountWithAStateThatHasNoCRN(t *testing.T) {
	s := adopted(t, func(attributes map[string]any) { delete(attributes, "crn") })
	s.Env["IC_API_KEY"] = ibmsim.OtherAPIKey
	s.Plan("").WantError(ibmsim.Workspace, ibmsim.OtherAccount)
}

func TestSettings_maxRetries(t *testing.T) {
	s := adopted(t)
	s.Provider, s.Env["MAX_RETRIES"] = "", "2"
	s.Cloud.Inject(sim.Fault{Kind: sim.Throttled, Operation: ibmsim.GetInstance})
	if calls := s.Plan("").WantError("HTTP 429").Calls; len(calls.Named(ibmsim.GetInstance)) != 3 {
		t.Errorf("the calls are %v", calls.Operations())
	}
}

func TestSettings_timeout(t *testing.T) {
	s := adopted(t)
	s.Provider = settings("max_retries = 0", "ibmcloud_timeout = 1")
	s.Cloud.SetLatency(time.Hour)
	s.Plan("").WantError(ibmsim.SignIn, "timeout")
}
