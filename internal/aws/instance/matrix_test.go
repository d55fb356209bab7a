package instance

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/awssim"
)

func TestAccAWSInstance_matrix(t *testing.T) {
	t.Parallel()
	instances.Matrix(t, acctest.Matrix{
		Cases:        matrixCases(),
		Unchangeable: list("secondary_network_interface.delete_on_termination", "secondary_network_interface.interface_type"),
	})
}

func matrixCases() []acctest.Case {
	return slices.Concat(machineCases(), userDataCases(), tagCases(), placementCases(), optionCases(),
		networkCases(), interfaceCases(), volumeCases(), ephemeralCases())
}

// walk is the usual case: an argument is unset, then set to one value, then to
// another, then removed.
type walk struct {
	// argument is a dotted name. Its blocks are written around it.
	argument string
	// beside is written next to the argument at every stage, and around outside its blocks.
	beside, around string
	values         [2]any
	// fact is where the record shows the value, and shown how, if not as written.
	fact  string
	shown [2]string
	// writes is nil for a change that replaces.
	writes []string
	// reverts is what the record shows after the removal. If it is empty, the
	// removal must plan nothing.
	reverts string
}

func (w walk) config(value any) string {
	path := strings.Split(w.argument, ".")
	body := lines(w.beside)
	if value != nil {
		body += set(path[len(path)-1], value)
	}
	if value == nil && w.beside == "" {
		return w.around
	}
	for _, name := range slices.Backward(path[:len(path)-1]) {
		body = block(name, body)
	}
	return lines(w.around, body)
}

func (w walk) to(value any, shown string) stage {
	s := stage{Config: w.config(value), Want: acctest.Replace, Cloud: facts{w.fact: shown}}
	if w.writes != nil {
		s.Want, s.Writes = acctest.Update, w.writes
	}
	if slices.Contains(w.writes, stopCall) {
		s.Warning, s.Cloud["State"] = stopWarning, "running"
	}
	return s
}

func (w walk) build() acctest.Case {
	shown := func(i int) string { return cmp.Or(w.shown[i], fmt.Sprint(w.values[i])) }
	removal := stage{Config: w.config(nil), Want: acctest.NoChange, Cloud: facts{w.fact: shown(1)}}
	if w.reverts != "" {
		removal = w.to(nil, w.reverts)
	}
	arguments := list(w.argument)
	for i, char := range w.argument {
		if char == '.' {
			arguments = append(arguments, w.argument[:i])
		}
	}
	return acctest.Case{Arguments: arguments, Stages: []stage{{Config: w.config(nil)}, w.to(w.values[0], shown(0)), w.to(w.values[1], shown(1)), removal}}
}

func walks(all ...walk) []acctest.Case { return lists.Map(all, walk.build) }

func two(a, b any) [2]any { return [2]any{a, b} }

func story(arguments string, stages ...stage) acctest.Case {
	return acctest.Case{Arguments: strings.Fields(arguments), Stages: stages}
}

func start(config string, cloud facts) stage { return stage{Config: config, Cloud: cloud} }

func update(config string, cloud facts, writes ...string) stage {
	s := stage{Config: config, Want: acctest.Update, Cloud: cloud, Writes: writes}
	if slices.Contains(writes, stopCall) {
		s.Warning = stopWarning
	}
	return s
}

func replace(config string, cloud facts) stage {
	return stage{Config: config, Want: acctest.Replace, Cloud: cloud}
}

func same(config string) stage { return stage{Config: config, Want: acctest.NoChange} }

func local(config string) stage { return stage{Config: config, Want: acctest.StateOnly} }

func localFlag(name, around string) acctest.Case {
	return story(name, start(around, nil), local(lines(around, set(name, true))), local(lines(around, set(name, false))), same(around))
}

func template(body ...string) string { return block("launch_template", body...) }

const fromTemplate = "ami = null\ninstance_type = null\n"

func machineCases() []acctest.Case {
	web := template(set("id", awssim.Template))
	version := func(v string) string { return fromTemplate + template(set("id", awssim.Template), set("version", v)) }
	noSubnet := "subnet_id = null"
	return append(walks(
		walk{argument: "key_name", values: two("deploy", "ops"), fact: "KeyName"},
		walk{argument: "ebs_optimized", values: two(true, false), fact: "EBSOptimized", writes: duringStop(attrCall)},
		walk{argument: "instance_initiated_shutdown_behavior", values: two("terminate", "stop"), fact: "ShutdownBehavior", writes: list(attrCall)},
		walk{argument: "disable_api_stop", values: two(true, false), fact: "StopProtection", writes: list(attrCall)},
		walk{argument: "disable_api_termination", values: two(true, false), fact: "TerminationProtection", writes: list(attrCall)},
	),
		story("region", start(noSubnet, nil),
			replace(lines(noSubnet, set("region", "eu-west-1")), facts{"Placement.Zone": "eu-west-1a"}),
			replace(lines(noSubnet, set("region", awssim.Region)), facts{"Placement.Zone": "us-east-1a"}),
			same(noSubnet)),
		story("ami", start(fromTemplate+web, facts{"Image": awssim.Image, "Monitoring": "enabled", "EBSOptimized": "true", "UserData": awssim.TemplateUserData}),
			replace(lines(web, set("ami", awssim.OtherImage)), facts{"Image": awssim.OtherImage}),
			replace(lines(web, set("ami", awssim.DataImage)), facts{"Image": awssim.DataImage, "Disks.sdb.Size": "20"}),
			same(fromTemplate+web)),
		story("instance_type", start(fromTemplate+web, nil),
			update(lines(web, set("instance_type", "t3.large")), facts{"Type": "t3.large", "State": "running"}, duringStop(attrCall)...),
			update(lines(web, set("instance_type", "m5.xlarge")), facts{"Type": "m5.xlarge", "CPU.Cores": "2"}, duringStop(attrCall)...),
			same(fromTemplate+web)),
		story("launch_template launch_template.id launch_template.name", start("", nil),
			replace(web, facts{"Tags.aws:ec2launchtemplate:id": awssim.Template}),
			same(template(set("name", "web"))),
			replace(template(set("name", "batch")), facts{"Tags.aws:ec2launchtemplate:id": awssim.OtherTemplate, "Hibernation": "true", "Tags.Origin": "template"})),
		story("launch_template launch_template.id launch_template.name", start(template(set("name", "web")), nil),
			same(web),
			replace(template(set("id", awssim.OtherTemplate)), facts{"Tags.aws:ec2launchtemplate:id": awssim.OtherTemplate}),
			replace("", facts{"Tags.aws:ec2launchtemplate:id": ""})),
		story("launch_template.version", start(fromTemplate+web, facts{"Type": "t3.micro"}),
			replace(version("2"), facts{"Type": "t3.small"}),
			local(version("$Latest")),
			replace(fromTemplate+web, facts{"Type": "t3.micro"})),
		story("iam_instance_profile", start("", nil),
			update(set("iam_instance_profile", "app"), facts{"Profile": "app"}, "AssociateIamInstanceProfile"),
			update(set("iam_instance_profile", "batch"), facts{"Profile": "batch"}, "ReplaceIamInstanceProfileAssociation"),
			update("", facts{"Profile": ""}, "DisassociateIamInstanceProfile")),
		story("monitoring", start("", nil),
			update("monitoring = true", facts{"Monitored": "true"}, "MonitorInstances"),
			update("monitoring = false", facts{"Monitored": "false"}, "UnmonitorInstances"),
			same("")),
		story("hibernation", start("", nil), same("hibernation = false"),
			replace("hibernation = true", facts{"Hibernation": "true"}),
			replace("", facts{"Hibernation": "false"})),
		localFlag("force_destroy", ""),
		localFlag("get_password_data", set("ami", awssim.WindowsImage)),
		localFlag("user_data_replace_on_change", ""),
		acctest.TimeoutsCase("create", "read", "update", "delete"),
	)
}

func userDataCases() []acctest.Case {
	data := func(bytes string) facts { return facts{"UserData": bytes, "State": "running"} }
	write := duringStop(attrCall)
	const replacing = "user_data_replace_on_change = true"
	return []acctest.Case{
		story("user_data", start("", nil),
			update(set("user_data", "echo one"), data("echo one"), write...),
			update(set("user_data", "echo two"), data("echo two"), write...),
			update("", data(""), write...)),
		story("user_data_base64", start("", nil),
			update(set("user_data_base64", encoded("echo one")), data("echo one"), write...),
			update(set("user_data_base64", encoded("\x1f\x00two")), data("\x1f\x00two"), write...),
			update("", data(""), write...)),
		story("user_data user_data_base64",
			start(lines(replacing, set("user_data", "echo one")), data("echo one")),
			local(lines(replacing, set("user_data_base64", encoded("echo one")))),
			replace(lines(replacing, set("user_data_base64", encoded("echo two"))), data("echo two")),
			replace(lines(replacing, set("user_data", "echo three")), data("echo three"))),
	}
}

func tagCases() []acctest.Case {
	retagged := func(argument string, write func(string) string, places ...string) acctest.Case {
		show := func(a, b string) facts {
			shown := facts{}
			for _, fact := range places {
				shown[fact+".a"], shown[fact+".b"] = a, b
			}
			return shown
		}
		name := argument[strings.LastIndex(argument, ".")+1:]
		create, remove := slices.Repeat(list("CreateTags"), len(places)), slices.Repeat(list("DeleteTags"), len(places))
		return story(argument, start(write(""), nil),
			update(write(set(name, tags{"a": "1"})), show("1", ""), create...),
			update(write(set(name, tags{"b": "2"})), show("", "2"), slices.Repeat(list("DeleteTags", "CreateTags"), len(places))...),
			update(write(""), show("", ""), remove...))
	}
	// A tags_all that is set, as in generated code, only repeats tags.
	repeated := func(argument string, write func(string) string, fact string) acctest.Case {
		one, other := tags{"a": "1"}, tags{"a": "2"}
		return story(argument, start(write(set("tags", one)), facts{fact: "1"}),
			same(write(lines(set("tags", one), set("tags_all", one)))),
			update(write(lines(set("tags", other), set("tags_all", other))), facts{fact: "2"}, "CreateTags"),
			same(write(set("tags", other))))
	}
	top := func(body string) string { return body }
	root := func(body string) string { return block("root_block_device", body) }
	data := func(body string) string { return disk("sdf", "volume_size = 10", body) }
	return []acctest.Case{
		retagged("tags", top, "Tags"),
		retagged("volume_tags", func(body string) string { return lines(body, data("")) }, "Root.Tags", "Disks.sdf.Tags"),
		retagged("root_block_device.tags", root, "Root.Tags"),
		retagged("ebs_block_device.tags", data, "Disks.sdf.Tags"),
		repeated("tags_all", top, "Tags.a"),
		repeated("root_block_device.tags_all", root, "Root.Tags.a"),
		repeated("ebs_block_device.tags_all", data, "Disks.sdf.Tags.a"),
	}
}

const (
	groupARN   = "arn:aws:resource-groups:us-east-1:123456789012:group/"
	persistent = "spot_instance_type = \"persistent\"\ninstance_interruption_behavior = \"stop\""
)

func spot(body ...string) string {
	return block("instance_market_options", block("spot_options", body...))
}

func placementCases() []acctest.Case {
	const (
		reservations = "capacity_reservation_specification"
		target       = reservations + ".capacity_reservation_target"
		spotOptions  = "instance_market_options.spot_options"
	)
	reserve := duringStop("ModifyInstanceCapacityReservationAttributes")
	return append(walks(
		walk{argument: "availability_zone", around: "subnet_id = null", values: two("us-east-1b", "us-east-1a"), fact: "Placement.Zone"},
		walk{argument: "tenancy", values: two("dedicated", "host"), fact: "Placement.Tenancy"},
		walk{argument: "host_id", values: two("h-01", "h-02"), fact: "Placement.Host"},
		walk{argument: "host_resource_group_arn", values: two(groupARN+"a", groupARN+"b"), fact: "Placement.HostGroup", writes: duringStop("ModifyInstancePlacement")},
		walk{argument: "placement_group", values: two("racks", "rows"), fact: "Placement.Group"},
		walk{argument: "placement_group_id", values: two(awssim.RackGroup, awssim.RowGroup), fact: "Placement.GroupID"},
		walk{argument: "placement_partition_number", around: set("placement_group", "racks"), values: two(2, 3), fact: "Placement.Partition"},
		walk{argument: reservations + ".capacity_reservation_preference", values: two("none", "open"), fact: "Reservation.Preference", writes: reserve},
		walk{argument: target + ".capacity_reservation_id", values: two("cr-01", "cr-02"), fact: "Reservation.Target.ID", writes: reserve},
		walk{argument: target + ".capacity_reservation_resource_group_arn", values: two(groupARN+"a", groupARN+"b"), fact: "Reservation.Target.Group", writes: reserve},
		walk{argument: "instance_market_options.market_type", values: two("spot", "capacity-block"), fact: "Lifecycle"},
		walk{argument: spotOptions + ".max_price", values: two("0.1", "0.25"), fact: "Spot.Price", shown: [2]string{"0.100000", "0.250000"}},
		walk{argument: spotOptions + ".valid_until", beside: persistent, values: two("2040-01-01T01:00:00+01:00", "2041-01-01T00:00:00Z"),
			fact: "Spot.ValidUntil", shown: [2]string{"2040-01-01T00:00:00Z"}},
	),
		story(spotOptions+".spot_instance_type "+spotOptions+".instance_interruption_behavior", start(spot(), facts{"Spot.Type": "one-time"}),
			replace(spot(persistent), facts{"Spot.Type": "persistent", "Spot.Interruption": "stop"}),
			replace(spot(set("spot_instance_type", "one-time"), set("instance_interruption_behavior", "terminate")), facts{"Spot.Type": "one-time", "Spot.Interruption": "terminate"}),
			same(spot())),
	)
}

func optionCases() []acctest.Case {
	large := set("instance_type", "m5.2xlarge")
	cpu, metadata, dns := duringStop("ModifyInstanceCpuOptions"), list("ModifyInstanceMetadataOptions"), "ModifyPrivateDnsNameOptions"
	const hops = "http_put_response_hop_limit = 1"
	return walks(
		walk{argument: "cpu_options.amd_sev_snp", around: set("instance_type", "m6a.xlarge"), values: two("enabled", "disabled"), fact: "CPU.SEVSNP"},
		walk{argument: "cpu_options.core_count", around: large, values: two(2, 3), fact: "CPU.Cores", writes: cpu},
		walk{argument: "cpu_options.threads_per_core", around: large, values: two(1, 2), fact: "CPU.Threads", writes: cpu},
		walk{argument: "cpu_options.nested_virtualization", around: set("instance_type", "m8i.xlarge"), values: two("enabled", "disabled"), fact: "CPU.Nested", writes: cpu},
		walk{argument: "credit_specification.cpu_credits", values: two("standard", "unlimited"), fact: "Credits", writes: list("ModifyInstanceCreditSpecification")},
		walk{argument: "enclave_options.enabled", around: large, values: two(true, false), fact: "Enclave"},
		walk{argument: "maintenance_options.auto_recovery", values: two("disabled", "default"), fact: "AutoRecovery", writes: list("ModifyInstanceMaintenanceOptions")},
		walk{argument: "metadata_options.http_endpoint", values: two("disabled", "enabled"), fact: "Metadata.Endpoint", writes: metadata},
		walk{argument: "metadata_options.http_protocol_ipv6", beside: hops, values: two("enabled", "disabled"), fact: "Metadata.IPv6", writes: metadata},
		walk{argument: "metadata_options.http_put_response_hop_limit", values: two(2, 3), fact: "Metadata.HopLimit", writes: metadata},
		walk{argument: "metadata_options.http_tokens", values: two("required", "optional"), fact: "Metadata.Tokens", writes: metadata},
		walk{argument: "metadata_options.instance_metadata_tags", values: two("enabled", "disabled"), fact: "Metadata.Tags", writes: metadata},
		walk{argument: "private_dns_name_options.hostname_type", values: two("resource-name", "ip-name"), fact: "DNS.HostnameType", writes: duringStop(dns)},
		walk{argument: "private_dns_name_options.enable_resource_name_dns_a_record", values: two(true, false), fact: "DNS.A", writes: list(dns)},
		walk{argument: "private_dns_name_options.enable_resource_name_dns_aaaa_record", values: two(true, false), fact: "DNS.AAAA", writes: list(dns)},
	)
}
