package oci_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"math/big"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest/ocitest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ocisim"
)

// withoutCredentials returns a session whose environment holds only the
// simulator's address and an empty home.
func withoutCredentials(t *testing.T) (s *session, home string) {
	t.Helper()
	s, home = addons.Session(t), t.TempDir()
	s.Env = map[string]string{"CLIENT_HOST_OVERRIDES": s.Env["CLIENT_HOST_OVERRIDES"], "HOME": home}
	return s, home
}

func encryptedKey(t *testing.T, password string) string {
	t.Helper()
	//nolint:staticcheck // OCI's own instructions make keys in this form.
	encrypted, err := x509.EncryptPEMBlock(rand.Reader, "RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(ocisim.Key()), []byte(password), x509.PEMCipherAES256)
	if err != nil {
		t.Fatal(err)
	}
	return string(pem.EncodeToMemory(encrypted))
}

func TestAccOCI_apiKeyInTheBlock(t *testing.T) {
	t.Parallel()
	s, home := withoutCredentials(t)
	write(t, filepath.Join(home, "key.pem"), encryptedKey(t, "sesame"))
	identity := ocitest.Lines(quoted("region", ocisim.Region), quoted("tenancy_ocid", ocisim.Tenancy), quoted("user_ocid", ocisim.User), quoted("fingerprint", ocisim.Fingerprint))

	s.Provider = block("oci", identity, `auth = "apikey"`, `private_key_path = "~/key.pem"`, `private_key_password = "sesame"`)
	s.Apply("")
	s.Provider = block("oci", identity, `private_key_path = "~/missing.pem"`, quoted("private_key", ocisim.KeyPEM()))
	s.Plan("").Want(acctest.NoChange)

	for setting, phrase := range map[string]string{
		`private_key_path = "~/key.pem"`:            "private_key_password",
		`private_key = "not a key"`:                 "private_key must give an RSA key",
		quoted("private_key_path", ocisim.KeyPEM()): "private_key_path must name a readable key file",
	} {
		s.Provider = block("oci", identity, setting)
		if failure := s.Plan("").WantError(phrase).Errors[0]; strings.Contains(failure, "PRIVATE KEY") {
			t.Errorf("the error shows the key: %s", failure)
		}
	}
}

func TestAccOCI_badSettings(t *testing.T) {
	t.Parallel()
	s, home := withoutCredentials(t)
	s.TryApply("").WantError("OCI_TENANCY_OCID", "OCI_USER_OCID", "OCI_FINGERPRINT", "OCI_REGION", "OCI_PRIVATE_KEY_PATH").WantWrites()

	s.Env = s.Cloud.Env()
	write(t, filepath.Join(home, "retries.json"), `{"429": {"max": 1}}`)
	for setting, phrase := range map[string]string{
		`auth = "Password"`:                     "`ApiKey`",
		`auth = "SecurityToken"`:                "config_file_profile is missing",
		`config_file_profile = "absent"`:        `config_file_profile "absent" must name a profile`,
		`fingerprint = "00"`:                    "HTTP 401",
		`endpoint = "` + s.Cloud.URL + `/path"`: "no path",
		quoted("retries_config_file", filepath.Join(home, "retries.json")): "retries_config_file must name a JSON file",
	} {
		s.Provider = block("oci", setting)
		s.TryApply("").WantError(phrase)
	}
}

func TestAccOCI_environmentPrecedence(t *testing.T) {
	t.Parallel()
	s := addons.Session(t)
	s.Env["TF_VAR_fingerprint"], s.Env["OCI_FINGERPRINT"] = ocisim.Fingerprint, "00"
	s.Env["TF_VAR_user_ocid"], s.Provider = "ocid1.user.oc1..wrong", block("oci", quoted("user_ocid", ocisim.User))
	s.Apply("")
}

func TestAccOCI_profiles(t *testing.T) {
	t.Parallel()
	s, home := withoutCredentials(t)
	key, token := filepath.Join(home, "key.pem"), filepath.Join(home, "token")
	write(t, key, ocisim.KeyPEM())
	write(t, token, "session")
	s.Cloud.AcceptToken("session", &ocisim.Key().PublicKey)
	write(t, filepath.Join(home, ".oci", "config"), ocitest.Lines(
		"[DEFAULT]", "tenancy="+ocisim.Tenancy, "user="+ocisim.User, "fingerprint="+ocisim.Fingerprint, "region="+ocisim.Region, "key_file="+key,
		"[other]", "tenancy="+ocisim.OtherTenancy,
		"[session]", "tenancy="+ocisim.Tenancy, "fingerprint=00", "key_file="+key, "security_token_file="+token,
	))
	s.Apply("")

	s.Provider = block("oci", `config_file_profile = "other"`)
	s.Plan("").WantError(ocisim.OtherTenancy)
	s.Provider = block("oci", `config_file_profile = "other"`, quoted("tenancy_ocid", ocisim.Tenancy))
	s.Plan("").Want(acctest.NoChange)
	s.Provider = block("oci", `auth = "SecurityToken"`, `config_file_profile = "session"`, quoted("region", ocisim.Region))
	wantSignedWith(t, s.Plan("").Want(acctest.NoChange), "session")

	s.Provider, s.Env["HOME"], s.Env["OCI_CONFIG_FILE"] = "", t.TempDir(), filepath.Join(home, ".oci", "config")
	s.Plan("").Want(acctest.NoChange)
}

func wantSignedWith(t *testing.T, outcome *acctest.Outcome, token string) {
	t.Helper()
	if header := outcome.Calls[0].Header.Get("Authorization"); !strings.Contains(header, `keyId="ST$`+token+`"`) {
		t.Errorf("the call was signed with %s", header)
	}
}

func TestAccOCI_endpointOutranksOverrides(t *testing.T) {
	t.Parallel()
	s, other := instances.Session(t), instances.Session(t)
	s.Env, s.Provider = other.Env, block("oci", quoted("endpoint", s.Cloud.URL+"/"))
	s.Apply("")
	s.Apply(`shape = "VM.Standard2.2"`)
	if calls := other.Cloud.Calls(); len(calls) > 0 {
		t.Errorf("CLIENT_HOST_OVERRIDES got %v", calls.Operations())
	}
}

func TestAccOCI_dualStack(t *testing.T) {
	t.Parallel()
	s, other := instances.Session(t), instances.Session(t)
	// The SDK's template chooses between two ports here, as it would between two domains.
	const loopback = "http://127.0.0.1:"
	template := fmt.Sprintf("%s{dualStack?%s:%s}", loopback, strings.TrimPrefix(s.Cloud.URL, loopback), strings.TrimPrefix(other.Cloud.URL, loopback))
	s.Env["CLIENT_HOST_OVERRIDES"] = strings.ReplaceAll(s.Env["CLIENT_HOST_OVERRIDES"], s.Cloud.URL, template)
	s.Provider = block("oci", "dual_stack_endpoint_enabled = true")
	s.Apply("")
	s.Provider = ""
	s.Plan("").Want(acctest.Create)
}

// securityToken is an unsigned token of the form that the SDK parses.
func securityToken() string {
	part := func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }
	return part(`{"alg":"none"}`) + "." + part(`{"exp":4102444800,"res_tenant":"`+ocisim.Tenancy+`"}`) + ".x"
}

// serveIdentity stands in for the metadata and auth services, and points the
// SDK's variables for them at itself. It returns the instance's certificate.
func serveIdentity(t *testing.T, cloud *ocisim.Cloud) string {
	t.Helper()
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour),
		Subject: pkix.Name{OrganizationalUnit: []string{"opc-tenant:" + ocisim.Tenancy}},
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, &ocisim.Key().PublicKey, ocisim.Key())
	if err != nil {
		t.Fatal(err)
	}
	certificate := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}))

	mux := http.NewServeMux()
	for path, body := range map[string]string{
		"/instance/region": "phx", "/identity/cert.pem": certificate, "/identity/intermediate.pem": certificate, "/identity/key.pem": ocisim.KeyPEM(),
	} {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, body) })
	}
	mux.HandleFunc("POST /v1/x509", func(w http.ResponseWriter, r *http.Request) {
		var request struct{ PublicKey []byte }
		decodeErr := json.NewDecoder(r.Body).Decode(&request)
		parsed, err := x509.ParsePKIXPublicKey(request.PublicKey)
		key, ok := parsed.(*rsa.PublicKey)
		if !ok {
			http.Error(w, fmt.Sprint(decodeErr, err), http.StatusBadRequest)
			return
		}
		cloud.AcceptToken(securityToken(), key)
		_, _ = fmt.Fprintf(w, `{"token": %q}`, securityToken())
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	t.Setenv("OCI_METADATA_BASE_URL", server.URL)
	t.Setenv("OCI_SDK_AUTH_CLIENT_REGION_URL", server.URL)
	return certificate
}

// The SDK reads these modes' variables from the process, so this test cannot be parallel.
func TestAccOCI_principals(t *testing.T) {
	s, home := withoutCredentials(t)
	certificate := serveIdentity(t, s.Cloud)
	signIn := func(mode string) *acctest.Outcome {
		s.Provider = block("oci", quoted("auth", mode), quoted("region", ocisim.Region))
		return s.Import(ocitest.CoreDNS)
	}
	wantSuccess := func(mode string) {
		t.Helper()
		if outcome := signIn(mode); s.ID() != ocitest.CoreDNS {
			t.Errorf("%s failed: %v", mode, outcome.Errors)
		} else {
			wantSignedWith(t, outcome, securityToken())
		}
	}
	wantSuccess("InstancePrincipal")

	s.Env["test_certificates_location"] = home
	signIn("InstancePrincipalWithCerts").WantError("ip_cert.pem")
	write(t, filepath.Join(home, "ip_cert.pem"), certificate)
	write(t, filepath.Join(home, "intermediate.pem"), certificate)
	write(t, filepath.Join(home, "ip_key.pem"), ocisim.KeyPEM())
	wantSuccess("InstancePrincipalWithCerts")

	// Version 2.2 takes its token from the environment and calls no service.
	t.Setenv("OCI_RESOURCE_PRINCIPAL_VERSION", "2.2")
	t.Setenv("OCI_RESOURCE_PRINCIPAL_RPST", securityToken())
	t.Setenv("OCI_RESOURCE_PRINCIPAL_PRIVATE_PEM", ocisim.KeyPEM())
	s.Cloud.AcceptToken(securityToken(), &ocisim.Key().PublicKey)
	wantSuccess("ResourcePrincipal")

	// A whole sign-in needs a pod's token at a fixed path, so only the refusal before it is tested.
	t.Setenv("OCI_KUBERNETES_SERVICE_ACCOUNT_CERT_PATH", filepath.Join(home, "missing.crt"))
	signIn("OKEWorkloadIdentity").WantError("Kubernetes Service Account", "missing.crt")
}
