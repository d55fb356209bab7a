package orchestration_test

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/opcsim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

func TestOrchestratedInstance_badInput(t *testing.T) {
	t.Parallel()
	var tooMany strings.Builder
	for i := range 101 {
		tooMany.WriteString(instance(fmt.Sprint("vm", i)))
	}
	for name, c := range map[string][]string{
		"name":                       {`name = "my web"`, "name must be a name like"},
		"name that climbs":           {`name = "../other@example.com/web"`, "name must be a name like"},
		"desired state":              {desired("suspended"), "desired_state must be", "`suspend`"},
		"too many instances":         {tooMany.String(), "instance has 101", "100"},
		"repeated instance":          {vm() + vm(), "two blocks", "`name`"},
		"instance spelled twice":     {vm() + instance(own+"vm"), "same name", "instance[0] and instance[1]"},
		"no shape":                   {vm(`shape = ""`), "shape is empty"},
		"nothing to boot":            {vm("image_list = null"), "image_list is missing", "boot_order"},
		"boot disk missing":          {vm("boot_order = [1]", disk(2, "disk-a")), "boot_order names a disk"},
		"attributes as a list":       {vm(`instance_attributes = "[]"`), "instance_attributes must be a JSON object"},
		"attributes as null":         {vm(`instance_attributes = "null"`), "instance_attributes must be a JSON object"},
		"attributes with a tail":     {vm(`instance_attributes = "{} {}"`), "instance_attributes must be a JSON object"},
		"empty key":                  {vm(`ssh_keys = [""]`), "ssh_keys must be a name"},
		"disk index":                 {vm(disk(0, "disk-a")), "index must be from 1 to 10"},
		"repeated disk":              {vm(disk(1, "disk-a"), disk(1, "disk-b")), "two blocks", "instance.storage"},
		"interface index":            {vm(sharedNIC(10)), "index must be from 0 to 9"},
		"repeated interface":         {vm(sharedNIC(0), ipNIC(0, "backend")), "two blocks", "instance.networking_info"},
		"no network":                 {vm(block("networking_info", "index = 0")), "ip_network is missing"},
		"shared with a network":      {vm(sharedNIC(0, `ip_network = "backend"`)), "rules out ip_network"},
		"shared with an address":     {vm(sharedNIC(0, `ip_address = "10.0.0.1"`)), "rules out ip_address"},
		"shared with a MAC":          {vm(sharedNIC(0, `mac_address = "02:00:00:00:00:01"`)), "rules out mac_address"},
		"shared with a vNIC":         {vm(sharedNIC(0, `vnic = "a"`, `vnic_sets = ["b"]`)), "rules out vnic"},
		"IP network with a pool":     {vm(ipNIC(0, "backend", `nat = ["ippool:/oracle/public/ippool"]`)), "rules out the pool in nat"},
		"nat with the wire's prefix": {vm(sharedNIC(0, `nat = ["ipreservation:web-ip"]`)), "nat must be a name"},
		"address":                    {vm(ipNIC(0, "backend", `ip_address = "10.0.0"`)), "ip_address must be an IPv4 address"},
		"MAC":                        {vm(ipNIC(0, "backend", `mac_address = "02:00"`)), "mac_address must be a MAC address"},
	} {
		t.Run(name, func(t *testing.T) {
			if calls := resource.Session(t).TryApply(c[0]).WantError(c[1:]...).Calls; len(calls) > 0 {
				t.Errorf("the cloud was called: %v", calls.Operations())
			}
		})
	}
}

func TestOrchestratedInstance_emptyValuesAreUnset(t *testing.T) {
	empty := vm(`instance_attributes = ""`, "ssh_keys = []", "boot_order = []", `hostname = ""`,
		sharedNIC(0, `ip_network = ""`, `ip_address = ""`, `mac_address = ""`, `vnic = ""`, "vnic_sets = []", "is_default_gateway = false"),
		ipNIC(1, "backend", "sec_lists = []"))
	s := start(t, empty)
	s.Plan(vm(sharedNIC(0), ipNIC(1, "backend"))).Want(acctest.NoChange)
}

func TestOrchestratedInstance_mostInstances(t *testing.T) {
	var config strings.Builder
	for i := range 100 {
		config.WriteString(instance(fmt.Sprint("vm", i)))
	}
	start(t, config.String()).Record().Check(t, facts{"objects": "100", "vm99.exists": "true"})
}

func TestSettings_missingOrMalformed(t *testing.T) {
	t.Parallel()
	for _, c := range [][]string{
		{"OPC_USERNAME", "", "user is missing"},
		{"OPC_PASSWORD", "", "password is missing"},
		{"OPC_IDENTITY_DOMAIN", "", "identity_domain is missing"},
		{"OPC_ENDPOINT", "", "endpoint is missing"},
		{"OPC_ENDPOINT", "127.0.0.1", "https://"},
		{"OPC_USERNAME", own, "bare name"},
		{"OPC_MAX_RETRIES", "-1", "at least 0"},
		{"OPC_INSECURE", "maybe", "true or false"},
	} {
		s := resource.Session(t)
		s.Env[c[0]] = c[1]
		s.TryApply("").WantError(c[0], c[2]).WantWrites()
	}
}

func TestSettings_blockOutranksEnvironment(t *testing.T) {
	t.Parallel()
	s := resource.Session(t)
	s.Env["OPC_PASSWORD"], s.Env["OPC_IDENTITY_DOMAIN"], s.Env["OPC_ENDPOINT"] = "stale", opcsim.OtherDomain, ""
	s.Provider = block("opc", fmt.Sprintf("user = %q\npassword = %q\nidentity_domain = %q\nendpoint = %q",
		opcsim.Colleague, opcsim.Password, opcsim.Domain, s.Cloud.URL+"/some/path/"))
	s.Apply("")
	if s.Cloud.Orchestration(theirs+"test") == nil {
		t.Errorf("the cloud has %v", s.Cloud.Live())
	}
}

func TestSettings_insecure(t *testing.T) {
	t.Parallel()
	s := resource.Session(t)
	selfSigned := httptest.NewTLSServer(s.Cloud)
	defer selfSigned.Close()
	s.Env["OPC_ENDPOINT"] = selfSigned.URL
	s.TryApply("").WantError("certificate")
	s.Env["OPC_INSECURE"] = "true"
	s.Apply("").Want(acctest.Create)
}

func TestSettings_maxRetries(t *testing.T) {
	s := start(t, "")
	s.Cloud.Inject(sim.Fault{Kind: sim.ServerError, Operation: opcsim.GetOrchestration})
	for setting, want := range map[string]int{"0": 3, "": 4} {
		s.Env["OPC_MAX_RETRIES"] = setting
		if reads := s.Plan("").WantError("HTTP 500").Calls.Named(opcsim.GetOrchestration); len(reads) != want {
			t.Errorf("max_retries = %q made %d attempts, want %d", setting, len(reads), want)
		}
	}
}
