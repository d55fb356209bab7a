package ibm

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// The test only builds URLs. It makes no call.
func TestFindEndpoints(t *testing.T) {
	file := filepath.Join(t.TempDir(), "endpoints.json")
	if err := os.WriteFile(file, []byte(`{
		"IBMCLOUD_IAM_API_ENDPOINT": {"private": {"eu-de": "https://iam.example"}},
		"IBMCLOUD_GT_API_ENDPOINT":  {"private": {"eu-de": "https://tags.example"}},
		"IBMCLOUD_PI_API_ENDPOINT":  {"private": {"eu-de": "https://unused.example"}}
	}`), 0o600); err != nil {
		t.Fatal(err)
	}
	const power, tagging = ".power-iaas.cloud.ibm.com", ".global-search-tagging.cloud.ibm.com"
	for _, test := range []struct {
		region, visibility, file string
		env                      map[string]string
		want                     [4]string
	}{
		{"dal", public, "", nil, [4]string{"dal" + power, "iam.cloud.ibm.com", "tags" + tagging, "api" + tagging}},
		{"lon", private, "", nil, [4]string{"lon" + power, "private.iam.cloud.ibm.com", "tags.private.us-south" + tagging, "api.private.us-south" + tagging}},
		{"us-east", publicAndPrivate, "", nil,
			[4]string{"us-east" + power, "private.us-east.iam.cloud.ibm.com", "tags.private.us-south" + tagging, "api.private.us-south" + tagging}},
		{"eu-de", private, file, map[string]string{"IBMCLOUD_GT_API_ENDPOINT": "own.example:8443/"},
			[4]string{"eu-de" + power, "iam.example", "own.example:8443", "api.private.eu-de" + tagging}},
	} {
		found, err := findEndpoints(test.region, test.visibility, test.file, func(name string) string { return test.env[name] })
		if err != nil {
			t.Fatal(err)
		}
		for i, got := range []fmt.Stringer{found.power, found.iam, found.tagging, found.search} {
			if want := "https://" + test.want[i]; got.String() != want {
				t.Errorf("%s, %s: got %s, want %s", test.region, test.visibility, got, want)
			}
		}
	}
}
