// Package awstest holds what the tests of the AWS client and of its resources share.
package awstest

import (
	"os"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/awssim"
)

// Main runs a package's tests without the user's own settings, which the SDK
// reads from the process.
func Main(m *testing.M) {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "AWS_") || strings.HasPrefix(name, "TF_AWS_") {
			_ = os.Unsetenv(name)
		}
	}
	_ = os.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	debug.SetGCPercent(400) // The SDK makes much garbage in each call.
	m.Run()
}

// Launch makes instances outside Terraform, and returns their ids.
func Launch(t *testing.T, cloud *awssim.Cloud, count int) (ids []string) {
	t.Helper()
	for range count {
		id, err := cloud.Outside("RunInstances", map[string]string{"ImageId": awssim.Image, "InstanceType": "t3.micro"})
		if err != nil {
			t.Fatal(err)
		}
		ids = append(ids, id)
	}
	return ids
}
