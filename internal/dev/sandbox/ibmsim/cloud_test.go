package ibmsim

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

const (
	instances = "/pcloud/v1/cloud-instances/" + Workspace + "/pvm-instances"
	worker    = instances + "/" + WorkerID
	validBody = `{"serverName": "web", "imageID": "RHEL9-SP2", "sysType": "s922", "memory": 4, "processors": 1, "procType": "shared",
		"networks": [{"networkID": "private"}]}`
)

type caller struct {
	*Cloud
	t      *testing.T
	header http.Header
}

func newCaller(t *testing.T) caller {
	cloud := Start()
	t.Cleanup(cloud.Close)
	cloud.SeedWorker()
	cloud.SetTransitionTime(time.Hour)
	header := http.Header{}
	header.Set("Authorization", "Bearer "+cloud.IssueToken())
	header.Set("CRN", crn(Workspace, "", ""))
	return caller{cloud, t, header}
}

// expect checks a call's status, and that its answer holds a phrase.
func (c caller) expect(status int, phrase, method, path, body string) {
	c.t.Helper()
	request, _ := http.NewRequestWithContext(c.t.Context(), method, c.URL+path, strings.NewReader(body))
	request.Header = c.header
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		c.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if said, _ := io.ReadAll(response.Body); response.StatusCode != status || !strings.Contains(string(said), phrase) {
		c.t.Errorf("%s %s %s gave %d %s, want %d and %q", method, path, body, response.StatusCode, said, status, phrase)
	}
}

func TestCloud_checksTheCaller(t *testing.T) {
	c := newCaller(t)
	c.expect(http.StatusOK, "worker", http.MethodGet, worker, "")
	c.header.Set("CRN", strings.Replace(crn(Workspace, "", ""), Zone, "lon04", 1))
	c.expect(http.StatusNotFound, "cloud-instance does not exist", http.MethodGet, worker, "")
	c.header.Set("CRN", crn(PlainWorkspace, "", ""))
	c.expect(http.StatusForbidden, "does not match", http.MethodGet, worker, "")
	c.header.Del("Authorization")
	c.expect(http.StatusUnauthorized, "token", http.MethodGet, worker, "")
}

func TestCloud_holdsBodiesToTheModels(t *testing.T) {
	c := newCaller(t)
	c.expect(http.StatusBadRequest, "procType in body should be one of", http.MethodPut, worker, `{"procType": "half"}`)
	c.expect(http.StatusBadRequest, "unknown field", http.MethodPut, worker, `{"sysType": "e980"}`)
	c.expect(http.StatusBadRequest, "imageID in body is required", http.MethodPost, instances, `{"serverName": "web"}`)

	c.Edit(WorkerID, func(instance *Instance) { instance.Memory = nil })
	c.expect(http.StatusNotImplemented, "memory in body is required", http.MethodGet, worker, "")
	c.expect(http.StatusNotImplemented, "memory in body is required", http.MethodGet, instances, "")
}

func TestCloud_refusesForbiddenCreates(t *testing.T) {
	c := newCaller(t)
	for addition, phrase := range map[string]string{
		`"serverName": "worker"`:                                       "server name already exists",
		`"userData": "#not base64"`:                                    "must be base64",
		`"softwareLicenses": {"ibmiCSS": true}`:                        "IBM i only",
		`"licenseRepositoryCapacity": 1`:                               "VTL images only",
		`"replicants": 2, "placementGroup": "` + PlacementGroup + `"`:  "cannot be combined",
		`"replicationSites": ["wdc07"]`:                                "needs bootVolumeReplicationEnabled",
		`"storageAffinity": {"affinityPolicy": "affinity"}`:            "do not go together",
		`"defaultTrustedProfile": {"target": {"name": "a"}}`:           "needs the metadata service",
		`"volumeIDs": ["` + RescueVolume + `"]`:                        "not in storage pool",
		`"networks": [{"networkID": "private", "ipAddress": "1.1.1"}]`: "not in network",
	} {
		c.expect(http.StatusBadRequest, phrase, http.MethodPost, instances, strings.TrimSuffix(validBody, "}")+", "+addition+"}")
	}
	c.expect(http.StatusCreated, "BUILD", http.MethodPost, instances, validBody)
}

func TestCloud_refusesWhatNeedsAStop(t *testing.T) {
	c := newCaller(t)
	needStop := [][3]string{
		{http.MethodPut, "", `{"procType": "capped"}`},
		{http.MethodPut, "", `{"memory": 33}`},
		{http.MethodPut, "", `{"metadataService": {"enabled": true}}`},
		{http.MethodPost, "/virtual-serial-number", `{"serial": "auto-assign"}`},
		{http.MethodPost, "/vpmem-volumes", `{"vpmemVolumes": [{"name": "a", "size": 1}]}`},
	}
	for _, call := range needStop {
		c.expect(http.StatusBadRequest, "must be SHUTOFF", call[0], worker+call[1], call[2])
	}
	c.expect(http.StatusBadRequest, "cannot start", http.MethodPost, worker+"/action", `{"action": "start"}`)
	c.expect(http.StatusOK, "", http.MethodPost, worker+"/action", `{"action": "stop"}`)
	for _, call := range needStop {
		c.Settle()
		c.expect(http.StatusAccepted, "", call[0], worker+call[1], call[2])
	}
}

func TestCloud_aChangeTakesTime(t *testing.T) {
	c := newCaller(t)
	c.expect(http.StatusAccepted, "", http.MethodPut, worker, `{"memory": 8}`)
	c.expect(http.StatusOK, `"memory":4`, http.MethodGet, worker, "")
	c.expect(http.StatusConflict, "in progress", http.MethodPut, worker, `{"memory": 16}`)
	c.Settle()
	c.expect(http.StatusOK, `"memory":8`, http.MethodGet, worker, "")
}

func TestCloud_searchLagsAndPages(t *testing.T) {
	c := newCaller(t)
	other := c.SeedInstance("other")
	term := func(id string) string { return `crn:\"` + crn(Workspace, "pvm-instance", id) + `\"` }
	query := `{"fields": ["tags"], "query": "` + term(WorkerID) + ` OR ` + term(other) + `"}`
	c.SetTags(WorkerID, "Web")
	c.expect(http.StatusOK, WorkerID+`"}`, http.MethodPost, "/v3/resources/search", query)
	c.Settle()
	c.expect(http.StatusOK, `"tags":["web"]`, http.MethodPost, "/v3/resources/search", query)
	c.expect(http.StatusOK, `"search_cursor"`, http.MethodPost, "/v3/resources/search?limit=1", query)
	c.expect(http.StatusOK, other, http.MethodPost, "/v3/resources/search", `{"search_cursor": "`+term(other)+`"}`)
}
