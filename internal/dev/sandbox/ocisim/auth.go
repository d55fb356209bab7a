package ocisim

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

// Fingerprint names the user's API key.
const Fingerprint = "5a:4d:b0:c5:00:00:00:00:00:00:00:00:00:00:00:01"

// Key returns the user's API key, which is made anew in every process. It
// guards nothing, and is short because every request of every test is signed.
var Key = sync.OnceValue(func() *rsa.PrivateKey {
	key, err := rsa.GenerateKey(rand.Reader, 1024)
	if err != nil {
		panic(err)
	}
	return key
})

// KeyPEM returns Key as the text of a key file.
func KeyPEM() string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(Key())}))
}

// sessions holds the public key of each security token.
type sessions map[string]*rsa.PublicKey

// AcceptToken lets the holder of the key sign requests with a security token.
func (c *Cloud) AcceptToken(token string, key *rsa.PublicKey) {
	c.Do(func() { c.sessions[token] = key })
}

var (
	signatureField   = regexp.MustCompile(`(\w+)="([^"]*)"`)
	notAuthenticated = &refusal{
		http.StatusUnauthorized, "NotAuthenticated",
		"The required information to complete authentication was not provided or was incorrect.",
	}
)

func (c *Cloud) authenticate(request *sim.Request) *refusal {
	fields := map[string]string{}
	for _, field := range signatureField.FindAllStringSubmatch(request.Header.Get("Authorization"), -1) {
		fields[field[1]] = field[2]
	}
	tenancy, key := c.signer(fields["keyId"])
	if key == nil || !signed(request, strings.Fields(fields["headers"]), fields["signature"], key) {
		return notAuthenticated
	}
	return unless(tenancy == Tenancy, notFound)
}

func (c *Cloud) signer(keyID string) (tenancy string, key *rsa.PublicKey) {
	if token, ok := strings.CutPrefix(keyID, "ST$"); ok {
		return Tenancy, c.sessions[token]
	}
	tenancy, ok := strings.CutSuffix(keyID, "/"+User+"/"+Fingerprint)
	if !ok || tenancy != Tenancy && tenancy != OtherTenancy {
		return "", nil
	}
	return tenancy, &Key().PublicKey
}

func signed(request *sim.Request, headers []string, signature string, key *rsa.PublicKey) bool {
	required := []string{"date", "(request-target)", "host"}
	if request.Method == http.MethodPost || request.Method == http.MethodPut {
		required = append(required, "content-length", "content-type", "x-content-sha256")
		sum := sha256.Sum256(request.Payload)
		if request.Header.Get("x-content-sha256") != base64.StdEncoding.EncodeToString(sum[:]) {
			return false
		}
	}
	if slices.ContainsFunc(required, func(name string) bool { return !slices.Contains(headers, name) }) {
		return false
	}

	values := request.Header.Clone()
	values.Set("host", request.Host)
	values.Set("(request-target)", strings.ToLower(request.Method)+" "+request.URL.RequestURI())
	lines := make([]string, len(headers))
	for i, name := range headers {
		lines[i] = name + ": " + values.Get(name)
	}
	digest := sha256.Sum256([]byte(strings.Join(lines, "\n")))
	raw, err := base64.StdEncoding.DecodeString(signature)
	return err == nil && rsa.VerifyPKCS1v15(key, crypto.SHA256, digest[:], raw) == nil
}
