package orchestration_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/opcsim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/opc"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/opc/orchestration"
)

type (
	facts   = acctest.Facts
	stage   = acctest.Stage
	session = acctest.Session[*opcsim.Cloud]
)

const (
	own    = opcsim.Own
	theirs = opcsim.Theirs

	putOrchestration = opcsim.UpdateOrchestration
	putObject        = opcsim.UpdateObject
)

var resource = acctest.Resource[*opcsim.Cloud]{
	Cloud: opc.Cloud.Load(orchestration.Resource),
	Type:  "opc_compute_orchestrated_instance",
	Start: func() *opcsim.Cloud {
		cloud := opcsim.Start()
		for _, letter := range "abcdefgh" {
			cloud.Provide(opcsim.Volume, own+"disk-"+string(letter))
		}
		return cloud
	},
	Base:    "name = \"{name}\"\ndesired_state = \"active\"\n" + vm(),
	Inspect: inspect,
	Live:    (*opcsim.Cloud).Live,
}

// inspect keys each instance by its name, short in the user's own container.
// "vm.sent" is its template, and "vm.live" the machine.
func inspect(cloud *opcsim.Cloud, id string) any {
	record := cloud.Orchestration(id)
	if record == nil {
		return nil
	}
	view := map[string]any{
		"name": record.Name, "description": record.Description, "status": record.Status,
		"tags": sorted(record.Tags), "objects": len(record.Objects),
	}
	for _, object := range record.Objects {
		if object.Type != "Instance" {
			continue
		}
		sent := object.Template()
		disks := map[int]string{}
		for _, disk := range sent.Storage {
			disks[disk.Index] = disk.Volume
		}
		view[strings.TrimPrefix(sent.Name, own)] = map[string]any{
			"label": object.Label, "persistent": object.Persistent, "exists": object.Health.Instance != nil,
			"sent": sent, "live": object.Health.Instance, "disks": disks, "keys": sorted(sent.SSHKeys),
		}
	}
	return view
}

func sorted(words []string) string { return strings.Join(slices.Sorted(slices.Values(words)), " ") }

// instance writes an instance block that boots from an image, with the given lines on top.
func instance(name string, lines ...string) string {
	body, err := acctest.Overlay(fmt.Sprintf("name = %q\nshape = \"oc3\"\nimage_list = %q", name, opcsim.Image), strings.Join(lines, "\n"))
	if err != nil {
		panic(err)
	}
	return block("instance", body)
}

func vm(lines ...string) string { return instance("vm", lines...) }

func sharedNIC(index int, lines ...string) string {
	return block("networking_info", fmt.Sprintf("index = %d\nshared_network = true", index), strings.Join(lines, "\n"))
}

func ipNIC(index int, network string, lines ...string) string {
	return block("networking_info", fmt.Sprintf("index = %d\nip_network = %q", index, network), strings.Join(lines, "\n"))
}

func disk(index int, volume string) string {
	return block("storage", fmt.Sprintf("index = %d\nvolume = %q", index, volume))
}

func block(name string, lines ...string) string {
	return name + " {\n" + strings.Join(lines, "\n") + "\n}\n"
}

func desired(state string) string { return fmt.Sprintf("desired_state = %q\n", state) }

// rich sets every argument. Its own names are behind the prefix: "" or own.
func rich(prefix string) string {
	return strings.ReplaceAll(`name = "~{name}"
		description = "all of it"
		tags = ["b", "a"]
		`+instance("~app",
		`image_list = "~golden"
		boot_order = [1]
		hostname = "app.example.com"
		label = "App"
		reverse_dns = false
		persistent = true
		ssh_keys = ["~deploy-key", "~admin-key", "`+theirs+`admin-key"]
		tags = ["z", "y"]
		instance_attributes = "{\"userdata\": {\"role\": \"app\"}}"`,
		disk(2, "~disk-b"), disk(1, "~disk-a"),
		ipNIC(1, "~backend", `ip_address = "192.168.4.2"
			mac_address = "02:00:00:00:00:0a"
			is_default_gateway = true
			vnic = "~app-nic"
			vnic_sets = ["~web-nics", "~admin-nics"]
			nat = ["~backend-ip"]`),
		sharedNIC(0, `sec_lists = ["~web-seclist", "~admin-seclist"]
			nat = ["~web-ip"]
			dns = ["app"]
			name_servers = ["10.0.0.3", "10.0.0.2"]
			search_domains = ["example.com"]`),
	)+instance("~app-db", `shape = "oc4"`), "~", prefix)
}

// start runs the test in parallel, on a resource that it has created.
func start(t *testing.T, config string) *session {
	t.Helper()
	t.Parallel()
	s := resource.Session(t)
	s.Apply(config).Want(acctest.Create)
	return s
}
