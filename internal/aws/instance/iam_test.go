package instance

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/awssim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
)

const reading = "Reading an instance"

// documentedActions returns the rows of the IAM table on the resource's page.
func documentedActions(t *testing.T) map[string][]string {
	t.Helper()
	page, err := os.ReadFile("../../../templates/resources/aws_instance.md.tmpl")
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string][]string{}
	for _, row := range regexp.MustCompile("(?m)^\\| (.+) \\| `(.+)` \\|$").FindAllStringSubmatch(string(page), -1) {
		rows[row[1]] = strings.Split(row[2], "`, `")
	}
	return rows
}

// asRole runs commands with only the allowed actions, and checks that they
// succeed, that nothing was denied, and that each needed action was used.
func asRole(t *testing.T, session *testSession, allowed, needed []string, commands func() []*acctest.Outcome) {
	t.Helper()
	session.Cloud.Allow(allowed...)
	var used []string
	for _, outcome := range commands() {
		used = append(used, awssim.Actions(outcome.Calls)...)
		if outcome.Errors != nil {
			t.Errorf("with %v: %s", allowed, outcome.Errors)
		}
	}
	if extra := values.Without(used, allowed); len(extra) > 0 {
		t.Errorf("the docs lack %v", extra)
	}
	if unused := values.Without(needed, used); len(unused) > 0 {
		t.Errorf("the docs name %v, which no call needed", unused)
	}
}

func TestAccAWSInstance_documentedActions(t *testing.T) {
	t.Parallel()
	rows := documentedActions(t)
	basic := slices.Concat(rows[reading], rows["A create"], rows["A destroy"])
	root := func(body ...string) string { return block("root_block_device", body...) }
	// Each is a configuration to create, then perhaps one to plan.
	configs := map[string][]string{
		reading:                      {""},
		"A create":                   {""},
		"A destroy":                  {""},
		"A create with tags":         {lines(`tags = { a = "1" }`, disk("sdf", "volume_size = 1", `tags = { b = "1" }`))},
		"A create with a profile":    {`iam_instance_profile = "app"`},
		"A create with a root block": {root("volume_size = 9")},
		"A create with only one":     {block("cpu_options", "threads_per_core = 1")},
		"A create with group names":  {lines("subnet_id = null", `security_groups = ["ssh"]`, "associate_public_ip_address = false")},
		"A create that turns":        {"source_dest_check = false"},
		"A launch template":          {fromTemplate + lines(template(`name = "web"`), block("credit_specification", `cpu_credits = "standard"`))},
		"A spot instance":            {spot()},
		"Password data":              {lines(set("ami", awssim.WindowsImage), "get_password_data = true")},
		"A forced destroy":           {"force_destroy = true\ndisable_api_termination = true"},
		"A replacement": {"", lines(set("ami", awssim.OtherImage), set("availability_zone", "us-east-1a"), set("key_name", "ops"), set("host_id", "h-01"),
			set("placement_group", "racks"), set("vpc_security_group_ids", list(awssim.WebGroup)), template(`name = "web"`, `version = "2"`),
			disk("sdf", set("snapshot_id", awssim.Snapshot), set("kms_key_id", awssim.Key)),
			block("capacity_reservation_specification", block("capacity_reservation_target", `capacity_reservation_id = "cr-01"`)))},
		"A replacement that names an existing": {"", borrowedInterface(false) + "\n" + set("ami", awssim.OtherImage)},
		"A create or a plan that compares":     {disk("sdf", "volume_size = 1", set("kms_key_id", awssim.Key)), disk("sdf", `kms_key_id = "alias/data"`)},
		"A plan in which":                      {disk("sdf", "volume_size = 1", "encrypted = true"), disk("sdf", "encrypted = false")},
	}
	if len(rows) != len(configs) {
		t.Errorf("the page has %d rows, and there are %d cases", len(rows), len(configs))
	}
	for purpose, actions := range rows {
		var config []string
		longest := ""
		for beginning := range configs {
			if strings.HasPrefix(purpose, beginning) && len(beginning) > len(longest) {
				longest, config = beginning, configs[beginning]
			}
		}
		t.Run(purpose, func(t *testing.T) {
			t.Parallel()
			if config == nil {
				t.Fatal("the row has no case")
			}
			session, allowed := instances.Session(t), slices.Concat(basic, actions)
			if len(config) > 1 && longest != "A create or a plan that compares" { // Its plan replaces.
				allowed = append(allowed, rows["A replacement, to look up what the configuration names"]...)
			}
			asRole(t, session, allowed, actions, func() []*acctest.Outcome {
				return []*acctest.Outcome{session.TryApply(config[0]), session.Plan(config[len(config)-1]), session.TryDestroy()}
			})
		})
	}
}

// The table's actions for an argument must suffice for its edits, and each must
// be used by one. The matrix checks the writes of every argument against them;
// this adds the reads and PassRole, for one argument of each step.
func TestAccAWSInstance_documentedActionsOfUpdates(t *testing.T) {
	t.Parallel()
	type edits struct {
		argument string
		// configs begin with the create.
		configs []string
	}
	once := func(argument string, value any) edits {
		return edits{argument, list("", walk{argument: argument}.config(value))}
	}
	sized := lines(block("cpu_options", "threads_per_core = 1"), block("credit_specification", `cpu_credits = "standard"`))
	cases := []edits{
		{"instance_type", list(sized+`instance_type = "m5.large"`, sized+`instance_type = "t3.large"`)},
		{"iam_instance_profile", list("", `iam_instance_profile = "app"`, `iam_instance_profile = "batch"`, "")},
		{"monitoring", list("", "monitoring = true", "monitoring = false")},
		{"tags", list(`tags = { a = "1" }`, `tags = { b = "1" }`)},
		{"volume_tags", list(`volume_tags = { a = "1" }`, `volume_tags = { b = "1" }`)},
		{"secondary_private_ips", list(`secondary_private_ips = ["10.20.1.1"]`, `secondary_private_ips = ["10.20.1.2"]`)},
		{"ipv6_addresses", list(`ipv6_addresses = ["2001:db8:1::1"]`, `ipv6_addresses = ["2001:db8:1::2"]`)},
		{"enable_primary_ipv6", list("ipv6_address_count = 1", "enable_primary_ipv6 = true")},
		{"network_interface.delete_on_termination", list(borrowedInterface(false), borrowedInterface(true))},
		{"ebs_block_device", list("", disk("sda1", "volume_size = 9", "delete_on_termination = false", `tags = { a = "1" }`), disk("sda1", `tags = { b = "1" }`))},
		once("security_groups", list("web")),
		once("vpc_security_group_ids", list(awssim.WebGroup)),
		once("source_dest_check", false),
		once("associate_public_ip_address", true),
		once("user_data", "echo 1"),
		once("ebs_optimized", true),
		once("disable_api_stop", true),
		once("disable_api_termination", true),
		once("instance_initiated_shutdown_behavior", "terminate"),
		once("host_resource_group_arn", groupARN),
		once("capacity_reservation_specification.capacity_reservation_preference", "none"),
		once("cpu_options.threads_per_core", 1),
		once("credit_specification.cpu_credits", "standard"),
		once("maintenance_options.auto_recovery", "disabled"),
		once("metadata_options.http_tokens", "required"),
		once("private_dns_name_options.hostname_type", "resource-name"),
		once("private_dns_name_options.enable_resource_name_dns_a_record", true),
		once("root_block_device.volume_size", 9),
		once("root_block_device.delete_on_termination", false),
	}

	reads, arguments := documentedActions(t)[reading], instances.Arguments()
	actionsOf := func(name string) []string {
		argument, _ := lists.Find(arguments, func(a table.Argument) bool { return a.Path == name })
		return argument.Calls
	}
	for _, argument := range arguments {
		if argument.Calls != nil && !slices.ContainsFunc(cases, func(c edits) bool { return slices.Equal(actionsOf(c.argument), argument.Calls) }) {
			t.Errorf("no case has the actions of %s", argument.Path)
		}
	}
	for _, c := range cases {
		t.Run(c.argument, func(t *testing.T) {
			t.Parallel()
			session := instances.Session(t)
			session.TryApply(c.configs[0]).Want(acctest.Create)
			asRole(t, session, slices.Concat(reads, actionsOf(c.argument)), actionsOf(c.argument), func() []*acctest.Outcome {
				return lists.Map(c.configs[1:], session.TryApply)
			})
		})
	}
}
