package ocisim_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/oracle/oci-go-sdk/v65/common"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ocisim"
)

const (
	instance = "/20160918/instances/" + ocisim.SeedInstance
	volume   = "/20160918/bootVolumes/ocid1.bootvolume.oc1.phx.s6isc62yrecnc3gxsy5nflzqzru2vxszdtl6i2mb"
	addon    = "/20180222/" + ocisim.SeedAddon
)

func seeded(t *testing.T) *ocisim.Cloud {
	t.Helper()
	cloud := ocisim.Start()
	t.Cleanup(cloud.Close)
	cloud.Seed()
	return cloud
}

// send signs a request as the SDK does, lets tamper edit it, and returns the status.
func send(t *testing.T, cloud *ocisim.Cloud, method, path, body string, tamper func(*http.Request)) int {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, cloud.URL+path, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Date", time.Now().UTC().Format(http.TimeFormat))
	request.Header.Set("Content-Type", "application/json")
	key := common.NewRawConfigurationProvider(ocisim.Tenancy, ocisim.User, ocisim.Region, ocisim.Fingerprint, ocisim.KeyPEM(), nil)
	if err := common.DefaultRequestSigner(key).Sign(request); err != nil {
		t.Fatal(err)
	}
	if tamper != nil {
		tamper(request)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	if err := response.Body.Close(); err != nil {
		t.Fatal(err)
	}
	return response.StatusCode
}

// The provider's tests rely on these refusals: it never makes such calls.
func TestCloud_refusesWhatTheAPIForbids(t *testing.T) {
	t.Parallel()
	cloud := seeded(t)
	for _, call := range []struct{ method, path, body string }{
		{"PUT", instance, `{"sourceDetails": {"sourceType": "image", "kmsKeyId": ""}}`},
		{"PUT", instance, `{"metadata": {"a": "b"}}`},
		{"PUT", instance, `{"extendedMetadata": {"ssh_authorized_keys": "a"}}`},
		{"PUT", instance, `{"shape": "BM.Standard3.64"}`},
		{"PUT", instance, `{"shape": "VM.Standard3.Flex"}`},
		{"PUT", instance, `{"shapeConfig": {"ocpus": 2, "vcpus": 4}}`},
		{"PUT", instance, `{"shapeConfig": {"ocpus": 2, "nvmes": 0}}`},
		{"PUT", instance, `{"launchOptions": {"networkType": "E1000"}}`},
		{"PUT", instance, `{"dedicatedVmHostId": "ocid1.dedicatedvmhost.oc1.phx.one"}`},
		{"PUT", volume, `{"sizeInGBs": 49}`},
		{"PUT", volume + "/kmsKey", `{"kmsKeyId": ""}`},
		{"PUT", addon, `{"version": ""}`},
		{"DELETE", addon, ""},
	} {
		if status := send(t, cloud, call.method, call.path, call.body, nil); status != http.StatusBadRequest {
			t.Errorf("%s %s %s gave %d, want 400", call.method, call.path, call.body, status)
		}
	}
}

func TestCloud_checksSignaturesAndPendingWork(t *testing.T) {
	t.Parallel()
	cloud := seeded(t)
	cloud.SetTransitionTime(time.Hour)
	for i, call := range []struct {
		tamper func(*http.Request)
		want   int
	}{
		{func(r *http.Request) { r.Header.Del("Authorization") }, http.StatusUnauthorized},
		{func(r *http.Request) { r.URL.RawQuery = "a=b" }, http.StatusUnauthorized},
		{func(r *http.Request) { r.Header.Set("If-Match", "stale") }, http.StatusPreconditionFailed},
		{nil, http.StatusOK},
		{nil, http.StatusConflict},
	} {
		if status := send(t, cloud, "PUT", instance, `{"displayName": "new"}`, call.tamper); status != call.want {
			t.Errorf("call %d gave %d, want %d", i, status, call.want)
		}
	}
}
