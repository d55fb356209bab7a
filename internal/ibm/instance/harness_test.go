package instance_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ibmsim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/ibm"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/ibm/instance"
)

type (
	facts   = acctest.Facts
	session = acctest.Session[*ibmsim.Cloud]
)

const (
	put    = ibmsim.UpdateInstance
	action = ibmsim.InstanceAction

	stops     = "stops the instance"
	hidden    = "ignore_changes"
	unplugs   = "removes a network interface"
	mayAppear = "names something that does not exist"
	missing   = "names something that the cloud does not have"
)

var (
	base = set("pi_cloud_instance_id", ibmsim.Workspace) + set("pi_instance_name", "{name}") + set("pi_image_id", ibmsim.RHELImage) + `
		pi_sys_type   = "s922"
		pi_memory     = 4
		pi_processors = 2
		pi_proc_type  = "shared"
	` + private

	private = nic(ibmsim.PrivateNetwork)
	public  = nic(ibmsim.PublicNetwork)
	backup  = nic(ibmsim.BackupNetwork)
	ibmi    = set("pi_image_id", ibmsim.IBMiImage)

	metadataOn = block("pi_metadata_service", "enabled = true")
	replicants = "pi_replicants = 3\n"
)

var resource = acctest.Resource[*ibmsim.Cloud]{
	Cloud:    ibm.Cloud.Load(instance.Resource),
	Type:     "ibm_pi_instance",
	Start:    ibmsim.Start,
	Provider: func(*ibmsim.Cloud) string { return settings("max_retries = 1") },
	Base:     base,
	Inspect: func(cloud *ibmsim.Cloud, id string) any {
		if record, ok := cloud.Instance(first(id)); ok {
			return record
		}
		return nil
	},
	Live:     live,
	Subjects: members,
	Running: func(cloud *ibmsim.Cloud, id string) bool {
		return !slices.ContainsFunc(records(cloud, id), func(record ibmsim.Instance) bool { return *record.Status != "ACTIVE" })
	},
	// A refresh puts the assigned serial in place of auto-assign, and fills in a
	// metadata block that was removed.
	Unsteady: []string{"pi_virtual_serial_number.0.serial", "pi_metadata_service"},
}

// live gives the replicants of one create a single id, as the state does.
func live(cloud *ibmsim.Cloud) (ids []string) {
	places := map[string]int{}
	for _, id := range cloud.InstanceIDs() {
		record, _ := cloud.Instance(id)
		if place, seen := places[*record.Launch.ServerName]; seen && *record.Launch.Replicants > 1 {
			ids[place] += "/" + id
			continue
		}
		places[*record.Launch.ServerName] = len(ids)
		ids = append(ids, record.Workspace+"/"+id)
	}
	return ids
}

func members(id string) []string { return strings.Split(id, "/")[1:] }

func first(id string) string { return append(members(id), "")[0] }

func records(cloud *ibmsim.Cloud, id string) (found []ibmsim.Instance) {
	for _, member := range members(id) {
		if record, ok := cloud.Instance(member); ok {
			found = append(found, record)
		}
	}
	return found
}

// start returns the session of a parallel test.
func start(t *testing.T) *session {
	t.Helper()
	t.Parallel()
	return resource.Session(t)
}

// created is start with an instance.
func created(t *testing.T, config string) *session {
	t.Helper()
	s := start(t)
	s.Apply(config).Want(acctest.Create)
	return s
}

// edit changes the first replicant from outside.
func edit(s *session, change func(*ibmsim.Instance)) { s.Cloud.Edit(first(s.ID()), change) }

func switchOff(record *ibmsim.Instance) { record.Status = new("SHUTOFF") }

func set(name, value string) string { return fmt.Sprintf("%s = %q\n", name, value) }

func list(name string, values ...string) string {
	return fmt.Sprintf("%s = [\"%s\"]\n", name, strings.Join(values, `", "`))
}

func block(name string, lines ...string) string {
	return name + " {\n" + strings.Join(lines, "\n") + "\n}\n"
}

func settings(lines ...string) string { return block("ibm", lines...) }

func nic(network string, lines ...string) string {
	return block("pi_network", append(lines, set("network_id", network))...)
}

func inGroup(id string) string { return list("network_security_group_ids", id) }

func sap(profile string) string {
	return set("pi_sap_profile_id", profile) + "pi_memory = null\npi_processors = null\npi_proc_type = null\n"
}

func serial(number string, lines ...string) string {
	return block("pi_virtual_serial_number", append(lines, set("serial", number))...)
}

func vpmem(name string, size int) string {
	return block("pi_vpmem_volumes", set("name", name), fmt.Sprint("size = ", size))
}

func profile(target string, lines ...string) string {
	return block("pi_default_trusted_profile", append(lines, block("target", target))...)
}

// stopped wraps writes in a stop and a start.
func stopped(writes ...string) []string {
	return slices.Concat([]string{action}, writes, []string{action})
}

func wantBody(t *testing.T, call sim.Call, part string) {
	t.Helper()
	if !strings.Contains(call.Body, part) {
		t.Errorf("the body of %s is %s, want %s in it", call.Operation, call.Body, part)
	}
}
