package opcsim

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

const (
	web      = orchestrationRoot + Own + "web"
	validWeb = `{"name": "~web", "desired_state": "active", "version": 1, "objects": [{
		"label": "web", "type": "Instance", "orchestration": "~web", "template": {
			"name": "~web", "shape": "oc3", "boot_order": [1], "storage_attachments": [{"index": 1, "volume": "~web-boot"}],
			"networking": {"eth0": {"model": "e1000", "seclists": ["~web-seclist"], "nat": "ipreservation:~web-ip"}}}}]}`
)

// signIn returns a function that checks the status of a call. "~" in a body stands for Own.
func signIn(t *testing.T) (*Cloud, func(want int, method, path, body string)) {
	cloud := Start()
	t.Cleanup(cloud.Close)
	cookie := ""
	expect := func(want int, method, path, body string) {
		t.Helper()
		request, _ := http.NewRequestWithContext(t.Context(), method, cloud.URL+path, strings.NewReader(strings.ReplaceAll(body, "~", Own)))
		request.Header = http.Header{"Accept": {mediaType}, "Content-Type": {mediaType}, "Cookie": {cookie}}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = response.Body.Close() }()
		if pair, _, found := strings.Cut(response.Header.Get("Set-Cookie"), ";"); found {
			cookie = pair
		}
		if said, _ := io.ReadAll(response.Body); response.StatusCode != want {
			t.Errorf("%s %s gave %d, want %d: %s\n%s", method, path, response.StatusCode, want, said, body)
		}
	}
	expect(http.StatusUnauthorized, http.MethodGet, web, "")
	expect(http.StatusNoContent, http.MethodPost, "/authenticate/", `{"user": "`+strings.TrimSuffix(Own, "/")+`", "password": "`+Password+`"}`)
	return cloud, expect
}

func TestCloud_refusesForbiddenDocuments(t *testing.T) {
	_, expect := signIn(t)
	for valid, forbidden := range map[string]string{
		`"active"`:                `"ACTIVE"`,
		`"label": "web"`:          `"label": "w.b"`,
		`"orchestration": "~web"`: `"orchestration": "~other"`,
		`"shape": "oc3"`:          `"shape": ""`,
		`"boot_order": [1]`:       `"boot_order": []`,
		`"index": 1`:              `"index": 11`,
		`"~web-seclist"`:          `"web-seclist"`,
		`"eth0"`:                  `"eth10"`,
		`"model": "e1000"`:        `"vnic": "~nic"`,
		`"e1000"`:                 `"", "ipnetwork": "~backend"`,
		`"ipreservation:`:         `"network/v1/ipreservation:`,
	} {
		expect(http.StatusBadRequest, http.MethodPost, orchestrationRoot+"/", strings.Replace(validWeb, valid, forbidden, 1))
	}
	expect(http.StatusCreated, http.MethodPost, orchestrationRoot+"/", validWeb)
}

func TestCloud_refusesUntimelyWrites(t *testing.T) {
	cloud, expect := signIn(t)
	cloud.SetTransitionTime(time.Hour)
	expect(http.StatusCreated, http.MethodPost, orchestrationRoot+"/", validWeb)
	expect(http.StatusConflict, http.MethodPost, orchestrationRoot+"/", validWeb)
	expect(http.StatusConflict, http.MethodPut, web, validWeb) // while it activates
	cloud.Settle()
	expect(http.StatusOK, http.MethodPut, web, validWeb)
	cloud.Settle()
	expect(http.StatusConflict, http.MethodPut, web, validWeb) // with a stale version
	expect(http.StatusConflict, http.MethodDelete, web, "")
	expect(http.StatusNoContent, http.MethodDelete, web+"?terminate=True", "")
	cloud.Settle()
	expect(http.StatusNotFound, http.MethodGet, web, "")
}
