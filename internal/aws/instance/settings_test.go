package instance

import (
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/credentials/ssocreds"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/awssim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

func role(account string) string { return "arn:aws:iam::" + account + ":role/deploy" }

func file(t *testing.T, content ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(strings.Join(content, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func planWith(session *testSession, settings ...string) *acctest.Outcome {
	session.Provider = awsBlock(settings...)
	return session.Plan("")
}

func only(account string) string { return set("allowed_account_ids", list(account)) }

func TestSettings_credentials(t *testing.T) {
	t.Parallel()
	const third = "333333333333"
	keys := file(t, "[other]", "aws_access_key_id = "+awssim.OtherAccessKey, "aws_secret_access_key = "+awssim.OtherSecretKey)
	profiles := file(t, "[profile chained]", "source_profile = other", "role_arn = "+role(third), "region = eu-west-1")
	shared := lines(set("shared_credentials_files", list(keys)), set("shared_config_files", list(profiles)))

	session := instances.Session(t)
	planWith(session, only(awssim.Account)).Want(acctest.Create).WantPlanned(facts{"region": awssim.Region})
	planWith(session, only(awssim.OtherAccount), set("access_key", awssim.OtherAccessKey), set("secret_key", awssim.OtherSecretKey)).Want(acctest.Create)
	planWith(session, only(awssim.OtherAccount), shared, set("profile", "other")).Want(acctest.Create)
	planWith(session, only(third), block("assume_role_with_web_identity",
		set("role_arn", role(third)), set("web_identity_token_file", file(t, awssim.WebIdentityToken)))).Want(acctest.Create)
	planWith(session, only(awssim.Account), block("assume_role", `role_arn = ""`)).Want(acctest.Create)

	delete(session.Env, "AWS_REGION")
	planWith(session, only(third), shared, set("profile", "chained")).Want(acctest.Create).WantPlanned(facts{"region": "eu-west-1"})
	planWith(session).WantError("region is missing", "AWS_REGION")
	session.Env["AWS_DEFAULT_REGION"] = "eu-north-1"
	planWith(session).WantPlanned(facts{"region": "eu-north-1"})

	delete(session.Env, "AWS_ACCESS_KEY_ID")
	planWith(session).WantError("no usable credentials", "AWS_PROFILE")
}

// The SDK reads these variables from the process, so this cannot run in parallel.
func TestSettings_processEnvironment(t *testing.T) {
	session := instances.Session(t)
	delete(session.Env, "AWS_ACCESS_KEY_ID")
	session.Env["AWS_SHARED_CREDENTIALS_FILE"] = file(t, "[other]", "aws_access_key_id = "+awssim.OtherAccessKey, "aws_secret_access_key = "+awssim.OtherSecretKey)
	t.Setenv("AWS_PROFILE", "other")
	t.Setenv("TF_AWS_DEFAULT_TAGS_Team", "variable")
	t.Setenv("TF_AWS_DEFAULT_TAGS_Site", "variable")
	planWith(session, only(awssim.OtherAccount), block("default_tags", `tags = { Team = "block" }`)).
		Want(acctest.Create).WantPlanned(facts{"tags_all.Team": "block", "tags_all.Site": "variable"})

	t.Setenv("AWS_ROLE_ARN", role(awssim.Account))
	t.Setenv("AWS_WEB_IDENTITY_TOKEN_FILE", file(t, awssim.WebIdentityToken))
	planWith(session, only(awssim.Account)).Want(acctest.Create)
}

func TestSettings_sso(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	cache, err := ssocreds.StandardCachedTokenFilepath("work")
	if err == nil {
		err = errors.Join(os.MkdirAll(filepath.Dir(cache), 0o700), os.WriteFile(cache, []byte(`{"accessToken":"sso-token","expiresAt":"2999-01-01T00:00:00Z"}`), 0o600))
	}
	if err != nil {
		t.Fatal(err)
	}
	portal := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Amz-Sso_bearer_token") == "sso-token" {
			_, _ = fmt.Fprintf(w, `{"roleCredentials":{"accessKeyId":%q,"secretAccessKey":%q,"expiration":32000000000000}}`, awssim.OtherAccessKey, awssim.OtherSecretKey)
		}
	}))
	defer portal.Close()
	profiles := file(t, "[profile sso]", "sso_session = work", "sso_account_id = "+awssim.OtherAccount, "sso_role_name = deploy",
		"[sso-session work]", "sso_region = us-east-1", "sso_start_url = "+portal.URL)
	planWith(instances.Session(t), only(awssim.OtherAccount), set("profile", "sso"), set("shared_config_files", list(profiles)),
		block("endpoints", set("sso", portal.URL))).Want(acctest.Create)
}

func TestSettings_roleChain(t *testing.T) {
	t.Parallel()
	calls := planWith(instances.Session(t), only(awssim.OtherAccount), set("sts_region", "us-west-2"),
		block("assume_role", set("role_arn", role("333333333333")), `session_name = "ci"`, `duration = "20m"`, `external_id = "x"`, `policy = "{}"`,
			`policy_arns = ["arn:aws:iam::aws:policy/p"]`, `source_identity = "me"`, `tags = { a = "1" }`, `transitive_tag_keys = ["a"]`),
		block("assume_role", set("role_arn", role(awssim.OtherAccount))),
	).Want(acctest.Create).Calls
	sent := parameters(t, calls, "AssumeRole")
	for name, want := range map[string]string{
		"RoleSessionName": "ci", "DurationSeconds": "1200", "ExternalId": "x", "Policy": "{}", "PolicyArns.member.1.arn": "arn:aws:iam::aws:policy/p",
		"SourceIdentity": "me", "Tags.member.1.Value": "1", "TransitiveTagKeys.member.1": "a",
	} {
		if sent.Get(name) != want {
			t.Errorf("%s is %q, want %q", name, sent.Get(name), want)
		}
	}
	if second := calls.Named("AssumeRole")[1].Header.Get("Authorization"); !strings.Contains(second, "Credential=ASIA") || !strings.Contains(second, "/us-west-2/sts/") {
		t.Errorf("the second role was assumed with %s", second)
	}
}

func TestSettings_refusals(t *testing.T) {
	t.Parallel()
	session := instances.Session(t)
	const skipBoth = "skip_credentials_validation = true\nskip_requesting_account_id = true"
	for settings, want := range map[string]string{
		only(awssim.OtherAccount):                                              "not in allowed_account_ids",
		set("forbidden_account_ids", list(awssim.Account)):                     "is in forbidden_account_ids",
		lines(only(awssim.OtherAccount), "skip_credentials_validation = true"): "not in allowed_account_ids",
		lines(only(awssim.Account), skipBoth):                                  "remove skip_requesting_account_id",
		lines(set("access_key", awssim.AccessKey), `secret_key = "no"`):        "Check the credentials",
		`access_key = "a"`:                      "needs secret_key",
		`profile = "missing"`:                   "missing",
		`region = "moon"`:                       "skip_region_validation",
		`retry_mode = "eager"`:                  "`standard` or `adaptive`",
		`custom_ca_bundle = "/missing.pem"`:     "reading custom_ca_bundle",
		block("assume_role", `duration = "1m"`): `from "15m" to "12h"`,
		block("assume_role_with_web_identity"):  "needs role_arn",
		block("endpoints", `ec2 = "ec2"`):       "must be a URL",
	} {
		planWith(session, settings).WantError(want)
	}
	if calls := planWith(session, skipBoth, `region = "moon"`, "skip_region_validation = true").Want(acctest.Create).Calls; len(calls) > 0 {
		t.Errorf("with every check skipped, the plan called %v", calls.Operations())
	}
}

func TestSettings_endpointsAndTLS(t *testing.T) {
	t.Parallel()
	session := instances.Session(t)
	secure := httptest.NewUnstartedServer(session.Cloud.Server)
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	defer secure.Close()
	settings := lines("max_retries = 0", block("endpoints", set("sts", secure.URL)))
	bundle := file(t, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})))

	planWith(session, settings).WantError("sts:GetCallerIdentity", "certificate")
	planWith(session, settings, "insecure = true").Want(acctest.Create)
	planWith(session, settings, set("custom_ca_bundle", bundle)).Want(acctest.Create)

	session.Provider = awsBlock("max_retries = 0", block("endpoints", set("ec2", secure.URL)))
	session.TryApply(block("root_block_device")).WantError("ec2:DescribeImages", "certificate")
}

func TestSettings_metadataService(t *testing.T) {
	t.Setenv("AWS_EC2_METADATA_DISABLED", "false")
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Aws-Ec2-Metadata-Token-Ttl-Seconds", "60")
		answer := "name"
		if strings.HasSuffix(r.URL.Path, "/name") {
			answer = fmt.Sprintf(`{"Code":"Success","AccessKeyId":%q,"SecretAccessKey":%q,"Expiration":"2999-01-01T00:00:00Z"}`, awssim.OtherAccessKey, awssim.OtherSecretKey)
		}
		_, _ = io.WriteString(w, answer)
	}))
	defer service.Close()
	empty := httptest.NewServer(http.NotFoundHandler()) // Should the setting be ignored, calls end here.
	defer empty.Close()
	t.Setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", empty.URL)
	session := instances.Session(t)
	delete(session.Env, "AWS_ACCESS_KEY_ID")
	delete(session.Env, "AWS_EC2_METADATA_DISABLED")
	settings := lines(only(awssim.OtherAccount), set("ec2_metadata_service_endpoint", service.URL))
	planWith(session, settings).Want(acctest.Create)
	planWith(session, settings, "skip_metadata_api_check = true").WantError("no usable credentials")
}

func TestSettings_retries(t *testing.T) {
	t.Parallel()
	session := instances.Session(t)
	session.Cloud.Inject(sim.Fault{Kind: sim.ServerError})
	if calls := planWith(session, "max_retries = 2").WantError("HTTP 500").Calls; len(calls) != 3 {
		t.Errorf("two retries made %d calls", len(calls))
	}
}
