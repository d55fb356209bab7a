package e2e

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/awssim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ibmsim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ocisim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/opcsim"
)

func TestAccLog_showsEveryCallAndNoSecret(t *testing.T) {
	const userData = "#!/bin/sh export TOKEN=hunter2"
	encoded := base64.StdEncoding.EncodeToString([]byte(userData))
	resources := allResources(t, map[string]string{
		"aws_instance":      `user_data = "` + userData + `"`,
		"oci_core_instance": `metadata = { user_data = "` + encoded + `" }`,
		"ibm_pi_instance":   `pi_user_data = "` + userData + `"`,
	})
	secrets := []string{
		"hunter2", encoded, awssim.SecretKey, "Signature=", strings.Split(ocisim.KeyPEM(), "\n")[2], `signature=`,
		ibmsim.APIKey, "Bearer ", opcsim.Password, opcsim.TokenMark,
	}

	acctest.EachCLI(t, func(t *testing.T, cli string) {
		folder, box := start(t, cli)
		folder.Configure(resources)
		path := filepath.Join(t.TempDir(), "trace.log")
		folder.Env["TF_LOG"], folder.Env["TF_LOG_PATH"] = "trace", path
		for _, command := range []string{"apply", "destroy"} {
			if _, err := folder.Run(t.Context(), command, "-auto-approve", "-no-color"); err != nil {
				t.Fatal(err)
			}
		}
		written, err := os.ReadFile(path)
		must(t, err)

		log := string(written)
		for _, secret := range secrets {
			if at := strings.Index(log, secret); at >= 0 {
				t.Errorf("the log holds a secret: %s", log[max(at-200, 0):at+len(secret)])
			}
		}
		calls := 0
		for cloud, server := range box.Servers() {
			for _, call := range server.Calls() {
				// Compute Classic gives no request id.
				if calls++; cloud != "opc" && !strings.Contains(log, call.RequestID) {
					t.Errorf("the log lacks the request id of %s", call.Operation)
				}
			}
		}
		if logged := strings.Count(log, ": cloud call: "); logged != calls {
			t.Errorf("the log shows %d calls, but the clouds got %d", logged, calls)
		}
	})
}
