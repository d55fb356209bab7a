package orchestration_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/opcsim"
)

const (
	deletesInstances = "deletes instances"
	removedButStays  = "was removed, but stays"
)

// A plan keeps the stored values in blocks that were reordered.
const reordered = `\.instance\[\d\]\S*: planned value`

func TestAccOPCOrchestratedInstance_matrix(t *testing.T) {
	t.Parallel()
	resource.Matrix(t, acctest.Matrix{Cases: matrixCases()})
}

func matrixCases() []acctest.Case {
	return slices.Concat(orchestrationCases(), instanceCases(), networkCases())
}

func stages(argument string, stages ...stage) acctest.Case {
	return acctest.Case{Arguments: []string{argument}, Stages: stages}
}

func same(config string) stage { return stage{Config: config, Want: acctest.NoChange} }

// reorders is a new order, which only the state takes.
func reorders(config string) stage { return stage{Config: config, Want: acctest.StateOnly} }

func replaces(config string, cloud facts) stage {
	return stage{Config: config, Want: acctest.Replace, Cloud: cloud, Writes: []string{opcsim.DeleteOrchestration, opcsim.CreateOrchestration}}
}

func updates(config, write string, cloud facts) stage {
	return stage{Config: config, Want: acctest.Update, Cloud: cloud, Writes: []string{write}}
}

func warned(s stage) stage {
	s.Warning = deletesInstances
	return s
}

func orchestrationCases() []acctest.Case {
	return []acctest.Case{
		stages("name",
			stage{Cloud: facts{"name": own + "{name}"}, Writes: []string{opcsim.CreateOrchestration}},
			same(`name = "`+own+`{name}"`),
			replaces(`name = "team/{name}"`, facts{"name": own + "team/{name}"}),
			replaces(`name = "`+theirs+`team/{name}"`, facts{"name": theirs + "team/{name}"}),
		),
		stages("description",
			stage{},
			updates(`description = "one"`, putOrchestration, facts{"description": "one"}),
			updates(`description = "two"`, putOrchestration, facts{"description": "two"}),
			updates("", putOrchestration, facts{"description": ""}),
		),
		stages("tags",
			stage{},
			updates(`tags = ["b", "a"]`, putOrchestration, facts{"tags": "a b"}),
			reorders(`tags = ["a", "b"]`),
			updates(`tags = ["c"]`, putOrchestration, facts{"tags": "c"}),
			updates("", putOrchestration, facts{"tags": ""}),
		),
		stages("desired_state",
			stage{Config: desired("ACTIVE"), Cloud: facts{"status": "active", "vm.exists": "true"}},
			same(desired("active")),
			warned(updates(desired("Suspend"), putOrchestration, facts{"status": "suspended", "vm.exists": "false"})),
			updates(desired("inactive"), putOrchestration, facts{"status": "inactive"}),
			updates(desired("active"), putOrchestration, facts{"status": "active", "vm.exists": "true"}),
		),
		{Arguments: []string{"instance"}, Tolerates: reordered, Stages: []stage{
			{},
			replaces(vm()+instance("db", `shape = "oc4"`), facts{"objects": "2", "db.live.shape": "oc4"}),
			reorders(instance("db", `shape = "oc4"`) + vm()),
			replaces(vm(), facts{"objects": "1"}),
		}},
		acctest.TimeoutsCase("create", "update", "delete"),
	}
}

// pair is a value in HCL, and the fact that it leaves in the cloud's record.
type pair = [2]string

// optional sets, changes and removes an argument, which replaces each time.
func optional(argument string, place func(line string) string, path string, first, second pair) acctest.Case {
	name := argument[strings.LastIndex(argument, ".")+1:]
	return stages(argument,
		stage{Config: place(""), Cloud: facts{path: ""}},
		replaces(place(name+" = "+first[0]), facts{path: first[1]}),
		replaces(place(name+" = "+second[0]), facts{path: second[1]}),
		replaces(place(""), facts{path: ""}),
	)
}

// chosenByCloud is optional for an argument whose removal changes nothing.
func chosenByCloud(argument string, place func(line string) string, path string, first, second pair) acctest.Case {
	c := optional(argument, place, path, first, second)
	c.Stages[3] = stage{Config: place(""), Want: acctest.NoChange, Cloud: facts{path: second[1]}, Warning: removedButStays}
	return c
}

// respelled adds a stage after the first value, which must change nothing.
func respelled(c acctest.Case, config string) acctest.Case {
	c.Stages = slices.Insert(c.Stages, 2, same(config))
	return c
}

// inNewOrder is respelled for a list whose order changes too.
func inNewOrder(c acctest.Case, config string) acctest.Case {
	// The plan has the stored spellings, in the new order.
	c.Tolerates = `\S+: planned value cty.ListVal.* does not match config value`
	c.Stages = slices.Insert(c.Stages, 2, reorders(config))
	return c
}

func inVM(line string) string { return vm(line) }

func instanceCases() []acctest.Case {
	return []acctest.Case{
		stages("instance.name",
			stage{},
			same(instance(own+"vm")),
			replaces(instance("team/web-1"), facts{"team/web-1.exists": "true", "team/web-1.label": "web-1"}),
			replaces(instance(theirs+"vm"), facts{theirs + "vm.exists": "true"}),
		),
		stages("instance.shape", stage{}, replaces(vm(`shape = "oc5"`), facts{"vm.live.shape": "oc5"})),
		stages("instance.persistent",
			stage{Cloud: facts{"vm.persistent": "false"}},
			same(vm("persistent = false")),
			updates(vm("persistent = true"), putObject, facts{"vm.persistent": "true"}),
			updates(desired("Suspend")+vm("persistent = true"), putOrchestration, facts{"vm.exists": "true"}),
			warned(updates(desired("Suspend"), putObject, facts{"vm.persistent": "false", "vm.exists": "false"})),
		),
		respelled(chosenByCloud("instance.instance_attributes", inVM, "vm.sent.attributes.n",
			pair{`"{\"n\": 1, \"m\": []}"`, "1"}, pair{`"{\"n\": 9007199254740993}"`, "9007199254740993"},
		), vm(`instance_attributes = "{ \"m\":[ ],\n\"n\":1 }"`)),
		optional("instance.boot_order", func(line string) string { return vm(line, disk(1, "disk-a"), disk(2, "disk-b")) },
			"vm.live.boot_order.0", pair{"[1]", "1"}, pair{"[2]", "2"}),
		chosenByCloud("instance.hostname", inVM, "vm.sent.hostname", pair{`"web"`, "web"}, pair{`"web.example.com"`, "web.example.com"}),
		stages("instance.image_list",
			stage{Config: vm("image_list = null", "boot_order = [1]", disk(1, "disk-c"))},
			replaces(vm(`image_list = "golden"`), facts{"vm.live.imagelist": own + "golden"}),
			same(vm(`image_list = "`+own+`golden"`)),
			replaces(vm(), facts{"vm.live.imagelist": opcsim.Image}),
			replaces(vm("image_list = null", "boot_order = [1]", disk(1, "disk-c")), facts{"vm.sent.imagelist": ""}),
		),
		chosenByCloud("instance.label", inVM, "vm.sent.label", pair{`"One"`, "One"}, pair{`"Two"`, "Two"}),
		stages("instance.reverse_dns",
			stage{Cloud: facts{"vm.sent.reverse_dns": "true"}},
			same(vm("reverse_dns = true")),
			replaces(vm("reverse_dns = false"), facts{"vm.live.reverse_dns": "false"}),
			replaces(vm(), facts{"vm.live.reverse_dns": "true"}),
		),
		inNewOrder(optional("instance.ssh_keys", inVM, "vm.keys",
			pair{`["deploy-key", "admin-key"]`, own + "admin-key " + own + "deploy-key"}, pair{`["` + theirs + `admin-key"]`, theirs + "admin-key"},
		), vm(`ssh_keys = ["`+own+`admin-key", "deploy-key"]`)),
		inNewOrder(optional("instance.tags", inVM, "vm.live.tags.0", pair{`["b", "a"]`, "b"}, pair{`["c"]`, "c"}), vm(`tags = ["a", "b"]`)),
		{Arguments: []string{"instance.storage"}, Tolerates: reordered, Stages: []stage{
			{},
			replaces(vm(disk(1, "disk-d"), disk(2, "disk-e")), facts{"vm.disks.1": own + "disk-d", "vm.disks.2": own + "disk-e"}),
			reorders(vm(disk(2, "disk-e"), disk(1, "disk-d"))),
			replaces(vm(disk(2, "disk-e")), facts{"vm.live.storage_attachments.#": "1"}),
			replaces(vm(), facts{"vm.disks.2": ""}),
		}},
		{Arguments: []string{"instance.storage.volume", "instance.storage.index"}, Stages: []stage{
			{Config: vm(disk(1, "disk-f"))},
			same(vm(disk(1, own+"disk-f"))),
			replaces(vm(disk(1, "disk-g")), facts{"vm.disks.1": own + "disk-g"}),
			replaces(vm(disk(10, "disk-g")), facts{"vm.disks.1": "", "vm.disks.10": own + "disk-g"}),
		}},
	}
}

func networkCases() []acctest.Case {
	const (
		nic  = "instance.networking_info"
		eth0 = "vm.sent.networking.eth0."
	)
	onShared := func(line string) string { return vm(sharedNIC(0, line)) }
	onIP := func(line string) string { return vm(ipNIC(0, "backend", line)) }
	return []acctest.Case{
		{Arguments: []string{nic}, Tolerates: reordered, Stages: []stage{
			{Cloud: facts{"vm.live.networking.eth0.seclists.0": "/Compute-acme/default/default"}},
			same(vm(sharedNIC(0))),
			replaces(vm(sharedNIC(0), ipNIC(1, "backend")), facts{"vm.live.networking.eth1.ipnetwork": own + "backend"}),
			reorders(vm(ipNIC(1, "backend"), sharedNIC(0))),
			replaces(vm(sharedNIC(0)), facts{"vm.live.networking.eth1.ipnetwork": "", eth0 + "model": "e1000"}),
		}},
		stages(nic+".index",
			stage{Config: onIP("")},
			replaces(vm(ipNIC(9, "backend")), facts{eth0 + "ipnetwork": "", "vm.live.networking.eth9.ipnetwork": own + "backend"}),
			stage{Config: vm(), Want: acctest.NoChange, Warning: removedButStays},
		),
		{Arguments: []string{nic + ".ip_network", nic + ".shared_network"}, Stages: []stage{
			{Config: onShared("")},
			replaces(onIP(""), facts{eth0 + "ipnetwork": own + "backend", eth0 + "model": ""}),
			same(vm(ipNIC(0, own+"backend"))),
			replaces(vm(ipNIC(0, theirs+"backend", "shared_network = false")), facts{eth0 + "ipnetwork": theirs + "backend"}),
			replaces(onShared(""), facts{eth0 + "ipnetwork": "", eth0 + "model": "e1000"}),
		}},
		inNewOrder(chosenByCloud(nic+".sec_lists", onShared, eth0+"seclists.0",
			pair{`["web-seclist", "admin-seclist"]`, own + "web-seclist"}, pair{`["` + theirs + `web-seclist"]`, theirs + "web-seclist"},
		), onShared(`sec_lists = ["admin-seclist", "`+own+`web-seclist"]`)),
		respelled(optional(nic+".nat", onShared, eth0+"nat",
			pair{`["web-ip"]`, "ipreservation:" + own + "web-ip"}, pair{`["ippool:/oracle/public/ippool"]`, "ippool:/oracle/public/ippool"},
		), onShared(`nat = ["`+own+`web-ip"]`)),
		optional(nic+".nat", onIP, eth0+"nat",
			pair{`["backend-ip"]`, "network/v1/ipreservation:" + own + "backend-ip"},
			pair{`["` + theirs + `backend-ip"]`, "network/v1/ipreservation:" + theirs + "backend-ip"}),
		chosenByCloud(nic+".dns", onShared, eth0+"dns.0", pair{`["web"]`, "web"}, pair{`["www", "web"]`, "www"}),
		optional(nic+".name_servers", onShared, eth0+"name_servers.0",
			pair{`["10.0.0.2", "10.0.0.3"]`, "10.0.0.2"}, pair{`["10.0.0.3", "10.0.0.2"]`, "10.0.0.3"}),
		optional(nic+".search_domains", onIP, eth0+"search_domains.0",
			pair{`["a.example", "b.example"]`, "a.example"}, pair{`["b.example", "a.example"]`, "b.example"}),
		optional(nic+".ip_address", onIP, eth0+"ip", pair{`"192.168.4.2"`, "192.168.4.2"}, pair{`"192.168.4.3"`, "192.168.4.3"}),
		respelled(chosenByCloud(nic+".mac_address", onIP, eth0+"address",
			pair{`"02:00:00:00:00:0a"`, "02:00:00:00:00:0a"}, pair{`"02:00:00:00:00:0b"`, "02:00:00:00:00:0b"},
		), onIP(`mac_address = "02:00:00:00:00:0A"`)),
		stages(nic+".is_default_gateway",
			stage{Config: onIP("")},
			same(onIP("is_default_gateway = false")),
			replaces(onIP("is_default_gateway = true"), facts{eth0 + "is_default_gateway": "true"}),
			replaces(onIP(""), facts{eth0 + "is_default_gateway": ""}),
		),
		respelled(optional(nic+".vnic", onIP, eth0+"vnic", pair{`"nic-a"`, own + "nic-a"}, pair{`"nic-b"`, own + "nic-b"}),
			onIP(`vnic = "`+own+`nic-a"`)),
		inNewOrder(optional(nic+".vnic_sets", onIP, eth0+"vnicsets.0",
			pair{`["web-nics", "admin-nics"]`, own + "web-nics"}, pair{`["admin-nics"]`, own + "admin-nics"},
		), onIP(`vnic_sets = ["`+own+`admin-nics", "web-nics"]`)),
	}
}
