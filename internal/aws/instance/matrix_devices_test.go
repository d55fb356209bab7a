package instance

import (
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/awssim"
)

func networkCases() []acctest.Case {
	const noSubnet, oneIPv6 = "subnet_id = null", "ipv6_address_count = 1"
	ips := func(items ...string) string { return set("secondary_private_ips", list(items...)) }
	ipv6 := func(items ...string) string { return set("ipv6_addresses", items) }
	return append(walks(
		walk{argument: "private_ip", values: two("10.20.2.1", "10.20.2.2"), fact: "Primary.PrivateIP"},
		walk{argument: "associate_public_ip_address", values: two(true, false), fact: "HasPublicIP", writes: list(eniCall)},
		walk{argument: "security_groups", around: noSubnet, values: two(list("ssh"), list("http", awssim.SSHGroup)),
			fact: "Groups", shown: [2]string{awssim.SSHGroup, joined(awssim.SSHGroup, awssim.HTTPGroup)}, writes: list(eniCall)},
		walk{argument: "vpc_security_group_ids", values: two(list(awssim.WebGroup), list(awssim.AdminGroup)),
			fact: "Groups", shown: [2]string{awssim.WebGroup, awssim.AdminGroup}, writes: list(eniCall)},
	),
		story("subnet_id", start(noSubnet, nil),
			replace("", facts{"Primary.Subnet": awssim.Subnet}),
			replace(set("subnet_id", awssim.PublicSubnet), facts{"Primary.Subnet": awssim.PublicSubnet}),
			same(noSubnet)),
		story("source_dest_check", start("source_dest_check = true", nil),
			update("source_dest_check = false", facts{"Primary.SourceDestCheck": "false"}, eniCall),
			update("", facts{"Primary.SourceDestCheck": "true"}, eniCall),
			same("source_dest_check = true")),
		story("secondary_private_ips", start("", nil),
			update(ips("10.20.3.1", "10.20.3.2"), facts{"SecondaryIPs": "10.20.3.1 10.20.3.2"}, "AssignPrivateIpAddresses"),
			update(ips("10.20.3.2", "10.20.3.3"), facts{"SecondaryIPs": "10.20.3.2 10.20.3.3"}, "UnassignPrivateIpAddresses", "AssignPrivateIpAddresses"),
			same("")),
		story("secondary_private_ips", stage{Config: ips("10.20.4.1"), Cloud: facts{"SecondaryIPs": "10.20.4.1"}, Writes: list("RunInstances")},
			update(ips(), facts{"SecondaryIPs": ""}, "UnassignPrivateIpAddresses")),
		story("ipv6_address_count", start("", nil),
			update("ipv6_address_count = 2", facts{"Primary.IPv6.#": "2"}, "AssignIpv6Addresses"),
			update("ipv6_address_count = 0", facts{"Primary.IPv6.#": "0"}, "UnassignIpv6Addresses"),
			same("")),
		story("ipv6_addresses", start("", nil),
			update(ipv6("2001:db8:1::b", "2001:DB8:1:0::a"), facts{"IPv6s": "2001:db8:1::a 2001:db8:1::b"}, "AssignIpv6Addresses"),
			update(ipv6("2001:db8:1::c", "2001:db8:1::a"), facts{"IPv6s": "2001:db8:1::a 2001:db8:1::c"}, "UnassignIpv6Addresses", "AssignIpv6Addresses"),
			same("")),
		story("ipv6_addresses", start(lines(ipv6("2001:db8:1::1", "2001:db8:1::2"), "enable_primary_ipv6 = true"), facts{"Primary.PrimaryIPv6": "2001:db8:1::1"}),
			local(ipv6("2001:db8:1::2", "2001:db8:1::1")),
			update(ipv6("2001:db8:1::1"), facts{"IPv6s": "2001:db8:1::1"}, "UnassignIpv6Addresses"),
			replace(ipv6("2001:db8:1::3"), facts{"IPv6s": "2001:db8:1::3"})),
		story("enable_primary_ipv6", start(oneIPv6, nil),
			update(lines(oneIPv6, "enable_primary_ipv6 = true"), facts{"HasPrimaryIPv6": "true"}, eniCall),
			replace(lines(oneIPv6, "enable_primary_ipv6 = false"), facts{"HasPrimaryIPv6": "false"}),
			same(oneIPv6)),
	)
}

func interfaceCases() []acctest.Case {
	const noSubnet = "subnet_id = null\n"
	primary := func(n int) string {
		return noSubnet + block("primary_network_interface", set("network_interface_id", spareInterface(n)))
	}
	attach := func(n, index int, body ...string) string {
		return block("network_interface", append(body, set("network_interface_id", spareInterface(n)), set("device_index", index))...) + "\n"
	}
	secondary := func(subnet string, card int, body ...string) string {
		return block("secondary_network_interface", append(body, set("secondary_subnet_id", subnet), set("network_card_index", card))...)
	}
	const (
		network = "network_interface."
		second  = "secondary_network_interface."
		beside  = "secondary_subnet_id = \"ss-01\"\nnetwork_card_index = 1"
	)
	onCard := func(body ...string) string { return noSubnet + attach(6, 0) + attach(7, 1, body...) }
	return append(walks(
		walk{argument: second + "device_index", beside: beside, values: two(1, 2), fact: "Secondary.0.DeviceIndex", reverts: "0"},
		walk{argument: second + "private_ip_address_count", beside: beside, values: two(2, 3), fact: "Secondary.0.Addresses.#", reverts: "1"},
	),
		story("primary_network_interface primary_network_interface.network_interface_id", start("", nil),
			replace(primary(0), facts{"Primary.ID": spareInterface(0)}),
			replace(primary(1), facts{"Primary.ID": spareInterface(1)}),
			same("")),
		story("network_interface "+network+"network_interface_id", start("", nil),
			replace(noSubnet+attach(2, 0), facts{"Primary.ID": spareInterface(2)}),
			replace(noSubnet+attach(3, 0), facts{"Primary.ID": spareInterface(3)}),
			same(primary(3))),
		story(network+"device_index", start(noSubnet+attach(4, 0)+attach(5, 1), facts{"Interfaces.1.DeviceIndex": "1"}),
			replace(noSubnet+attach(4, 0)+attach(5, 2), facts{"Interfaces.1.DeviceIndex": "2"})),
		story(network+"network_card_index", start(onCard(), nil),
			replace(onCard("network_card_index = 1"), facts{"Interfaces.1.CardIndex": "1"}),
			replace(onCard("network_card_index = 2"), facts{"Interfaces.1.CardIndex": "2"}),
			replace(onCard(), facts{"Interfaces.1.CardIndex": "0"})),
		story(network+"delete_on_termination",
			stage{Config: noSubnet + attach(8, 0, "delete_on_termination = true"), Cloud: facts{"Primary.DeleteOnTermination": "true"}, Writes: list("RunInstances", eniCall)},
			update(noSubnet+attach(8, 0), facts{"Primary.DeleteOnTermination": "false"}, eniCall),
			same(noSubnet+attach(8, 0, "delete_on_termination = false")),
			update(noSubnet+attach(8, 0, "delete_on_termination = true"), facts{"Primary.DeleteOnTermination": "true"}, eniCall)),
		story("secondary_network_interface "+second+"secondary_subnet_id", start("", nil),
			replace(secondary("ss-01", 1), facts{"Secondary.0.Subnet": "ss-01"}),
			replace(secondary("ss-02", 1), facts{"Secondary.0.Subnet": "ss-02"}),
			same("")),
		story(second+"network_card_index "+second+"interface_type "+second+"delete_on_termination", start(secondary("ss-01", 1), nil),
			same(secondary("ss-01", 1, `interface_type = "secondary"`, "delete_on_termination = true")),
			replace(secondary("ss-01", 2), facts{"Secondary.0.CardIndex": "2"})),
	)
}

func volumeCases() []acctest.Case {
	modify := list("ModifyVolume")
	var all []walk
	for _, v := range []struct{ block, fact, key, size string }{
		{"root_block_device.", "Root.", "", ""},
		{"ebs_block_device.", "Disks.sdf.", `device_name = "/dev/sdf"`, "volume_size = 10"},
	} {
		sized := strings.TrimSpace(lines(v.key, v.size))
		gp3 := lines(sized, `volume_type = "gp3"`)
		all = append(all,
			walk{argument: v.block + "volume_type", beside: sized, values: two("gp3", "standard"), fact: v.fact + "Type", writes: modify},
			walk{argument: v.block + "iops", beside: gp3, values: two(4000, 3500), fact: v.fact + "IOPS", writes: modify},
			walk{argument: v.block + "throughput", beside: gp3, values: two(200, 150), fact: v.fact + "Throughput", writes: modify},
			walk{argument: v.block + "encrypted", beside: sized, values: two(true, false), fact: v.fact + "Encrypted"},
			walk{argument: v.block + "kms_key_id", beside: sized, values: two("alias/data", awssim.OtherKey), fact: v.fact + "Key", shown: [2]string{awssim.Key}},
			walk{argument: v.block + "delete_on_termination", beside: sized, values: two(false, true), fact: v.fact + "DeleteOnTermination", writes: list(attrCall)},
		)
	}
	fromSnapshot := lines(`device_name = "/dev/sdf"`, set("snapshot_id", awssim.Snapshot))
	return append(walks(append(all,
		walk{argument: "root_block_device.volume_size", values: two(10, 12), fact: "Root.Size", writes: modify},
		walk{argument: "ebs_block_device.volume_size", beside: fromSnapshot, values: two(20, 30), fact: "Disks.sdf.Size", writes: modify},
		walk{argument: "ebs_block_device.snapshot_id", beside: "device_name = \"/dev/sdf\"\nvolume_size = 10",
			values: two(awssim.Snapshot, awssim.OtherSnapshot), fact: "Disks.sdf.Snapshot"},
	)...),
		story("ebs_block_device ebs_block_device.device_name", start("", nil),
			replace(disk("sdf", "volume_size = 10"), facts{"Disks.sdf.Size": "10"}),
			replace(disk("sdg", "volume_size = 10"), facts{"Disks.sdf.Size": "", "Disks.sdg.Size": "10"}),
			replace("", facts{"Disks.sdg.Size": ""})),
	)
}

func ephemeralCases() []acctest.Case {
	store := func(device string, body ...string) string {
		return lines(set("ami", awssim.DataImage), block("ephemeral_block_device", append(body, set("device_name", device))...))
	}
	const (
		name   = "ephemeral_block_device"
		first  = `virtual_name = "ephemeral0"`
		second = `virtual_name = "ephemeral1"`
	)
	return []acctest.Case{
		story(name+" "+name+".device_name "+name+".virtual_name", start("", nil),
			replace(store("/dev/sdc", first), facts{"Ephemeral./dev/sdc": "ephemeral0"}),
			replace(store("/dev/sdd", second), facts{"Ephemeral./dev/sdc": "", "Ephemeral./dev/sdd": "ephemeral1"}),
			replace(set("ami", awssim.DataImage), facts{"Ephemeral./dev/sdd": ""})),
		story(name+".no_device", start(store("/dev/sdc", first), facts{"Disks.sdb.Size": "20"}),
			same(store("/dev/sdc", first, "no_device = false")),
			replace(store("/dev/sdb", "no_device = true"), facts{"Ephemeral./dev/sdb": "", "Disks.sdb.Size": ""}),
			replace(store("/dev/sdb", second), facts{"Ephemeral./dev/sdb": "ephemeral1"})),
	}
}
