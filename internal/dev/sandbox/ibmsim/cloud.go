// Package ibmsim simulates the parts of IBM Cloud that a Power virtual server
// needs: IAM, the Power API, global tagging and global search. Every body that
// it takes or gives is checked against the SDK's models.
package ibmsim

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

// Cloud is a running simulator.
type Cloud struct {
	*sim.Server

	mux    *http.ServeMux
	routes map[string]route

	tokens      map[string]token
	instances   map[string]*Instance
	volumes     map[string]*disk
	tags        map[string][]string // by CRN
	searchIndex map[string][]string // what search knows of tags, which lags
	serials     map[string]string   // the descriptions of reserved serial numbers
	deleted     map[string]string   // the last status of each deleted workspace
	buildFault  string
	counter     int
}

// Instance is the record of one virtual server.
type Instance struct {
	models.PVMInstance
	Workspace string
	// Launch is the create request, which holds what the API never returns.
	// An SAP request is stored in the same form.
	Launch            models.PVMInstanceCreate
	SAPDeploymentType string
	OpticalDevice     string
	// LinkDown keeps the health at WARNING, like a guest without RMC.
	LinkDown bool
	// MemoryCeiling, if set, is where a live memory resize stalls.
	MemoryCeiling float64
	// Tags and BootTier are filled in on the copies that tests get.
	Tags     []string
	BootTier string

	busy bool
}

// Start serves an account with two empty workspaces.
func Start() *Cloud {
	c := &Cloud{
		tokens:      map[string]token{},
		instances:   map[string]*Instance{},
		deleted:     map[string]string{},
		volumes:     dataVolumes(),
		tags:        map[string][]string{},
		searchIndex: map[string][]string{},
		serials:     map[string]string{ReservedSerial: "", OtherSerial: "kept from a test"},
	}
	c.addRoutes()
	c.Server = sim.Start(c)
	return c
}

// Env returns the environment that points the provider at the simulator.
func (c *Cloud) Env() map[string]string {
	return map[string]string{
		"IC_API_KEY":                APIKey,
		"IC_REGION":                 Region,
		"IC_ZONE":                   Zone,
		"IBMCLOUD_PI_API_ENDPOINT":  c.URL,
		"IBMCLOUD_IAM_API_ENDPOINT": c.URL,
		"IBMCLOUD_GT_API_ENDPOINT":  c.URL,
		"IBMCLOUD_GS_API_ENDPOINT":  c.URL,
	}
}

// Instance returns a copy of an instance's record.
func (c *Cloud) Instance(id string) (record Instance, found bool) {
	c.Do(func() {
		var live *Instance
		if live, found = c.instances[id]; found {
			record = convert[Instance](live)
			record.Tags = slices.Clone(c.tags[string(live.Crn)])
			if boot := c.bootVolume(id); boot != nil {
				record.BootTier = boot.Tier
			}
		}
	})
	return record, found
}

// InstanceIDs lists every instance that exists, oldest first.
func (c *Cloud) InstanceIDs() (ids []string) {
	c.Do(func() { ids = slices.Sorted(maps.Keys(c.instances)) })
	return ids
}

// Edit changes an instance's record from outside.
func (c *Cloud) Edit(id string, change func(*Instance)) {
	c.Do(func() { change(c.instances[id]) })
}

// Remove deletes an instance from outside.
func (c *Cloud) Remove(id string) {
	c.Do(c.Removal(id))
}

// Removal is Remove for a fault's Before, which runs under the server's lock.
func (c *Cloud) Removal(id string) func() {
	return func() { c.remove(c.instances[id], false) }
}

// FailBuilds ends every later build in ERROR with the message, until it is
// called with "".
func (c *Cloud) FailBuilds(message string) {
	c.Do(func() { c.buildFault = message })
}

func (c *Cloud) newID() string {
	c.counter++
	return fmt.Sprintf("2%07x-0000-4000-8000-%012x", c.counter, c.counter)
}

func crn(workspace, kind, id string) string {
	return fmt.Sprintf("crn:v1:bluemix:public:power-iaas:%s:a/%s:%s:%s:%s", Zone, Account, workspace, kind, id)
}

// convert makes a deep copy of the fields that two of the API's models share.
func convert[To, From any](from From) (to To) {
	if err := json.Unmarshal(encode(from), &to); err != nil {
		panic(err)
	}
	return to
}

func encode[T any](value T) []byte {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return encoded
}

func value[T any](pointer *T) (v T) {
	if pointer != nil {
		v = *pointer
	}
	return v
}

func without(items []string, item string) []string {
	return slices.DeleteFunc(items, func(other string) bool { return other == item })
}
