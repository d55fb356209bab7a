package instance

import (
	"path"
	"strconv"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/awssim"
)

func TestAccAWSInstance_equalSpellings(t *testing.T) {
	t.Parallel()
	key := func(name string) string { return block("root_block_device", set("kms_key_id", name)) }
	for name, spellings := range map[string][]string{
		"group ids": {set("vpc_security_group_ids", list(awssim.WebGroup)), set("security_groups", list(awssim.WebGroup)), set("security_groups", list("web"))},
		"group names": lists.Map(list(`["ssh", "http"]`, `["`+awssim.SSHGroup+`", "http"]`, `["`+awssim.SSHGroup+`", "`+awssim.HTTPGroup+`"]`), func(groups string) string {
			return "subnet_id = null\nassociate_public_ip_address = true\nsecurity_groups = " + groups
		}),
		"key":     {key("alias/data"), key(awssim.Key), key(path.Base(awssim.Key)), key("arn:aws:kms:us-east-1:123456789012:alias/data")},
		"key ARN": {key(awssim.Key), key("alias/data")},
		"profile": {set("iam_instance_profile", "arn:aws:iam::123456789012:instance-profile/servers/app"), set("iam_instance_profile", "app")},
		"spot": {
			spot(persistent, `max_price = "0.10"`, `valid_until = "2040-01-01T01:00:00+01:00"`),
			spot(persistent, `max_price = "0.100000"`, `valid_until = "2040-01-01T00:00:00Z"`),
		},
		"user data": {set("user_data", "echo 1"), set("user_data", encoded("echo 1"))},
		"unset": {"", lines(`key_name = ""`, `private_ip = ""`, "security_groups = []", "vpc_security_group_ids = []", "tags = {}", "enable_primary_ipv6 = false",
			block("root_block_device", "iops = 0", "throughput = 0"), block("cpu_options", `amd_sev_snp = "disabled"`), block("enclave_options", "enabled = false"))},
		"disk order": {lines(disk("sdf", "volume_size = 1"), disk("sdg", "volume_size = 2")), lines(disk("sdg", "volume_size = 2"), disk("sdf", "volume_size = 1"))},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			session := created(t, spellings[0])
			for _, spelling := range spellings[1:] {
				session.Plan(spelling).Want(acctest.NoChange).WantNoWarning()
			}
		})
	}
}

// Each case is a state as upstream writes it, beside the configuration for it.
func TestAccAWSInstance_upstreamsSpellings(t *testing.T) {
	t.Parallel()
	t.Run("group ids in security_groups", func(t *testing.T) {
		wantNoChange(t, takenOver(t, "rich", 2, nil), lines("vpc_security_group_ids = null", set("security_groups", list(awssim.WebGroup, awssim.AdminGroup))))
	})
	t.Run("stopped instance", func(t *testing.T) {
		session := takenOver(t, "minimal", 2, map[string]any{"associate_public_ip_address": false, "instance_state": "stopped"})
		outside(t, session, stopCall)
		wantNoChange(t, session, "associate_public_ip_address = true")
	})
	t.Run("elastic IP", func(t *testing.T) {
		session := takenOver(t, "minimal", 2, nil)
		session.Cloud.Edit(session.ID(), func(i *awssim.Instance) { i.Primary().ElasticIP = "203.0.113.9" })
		wantNoChange(t, session, "associate_public_ip_address = false")
	})
	t.Run("user data that looks like base64", func(t *testing.T) {
		session := takenOver(t, "minimal", 2, map[string]any{"user_data": "test"})
		session.Cloud.Edit(session.ID(), func(i *awssim.Instance) { i.UserData = "test" })
		wantNoChange(t, session, set("user_data", encoded("test")))
	})
	t.Run("user data of a template", func(t *testing.T) {
		session := takenOver(t, "minimal", 2, map[string]any{
			"user_data": awssim.TemplateUserData, "launch_template": []tags{{"id": awssim.Template, "name": "web", "version": "$Default"}},
		})
		session.Cloud.Edit(session.ID(), func(i *awssim.Instance) {
			i.UserData, i.Tags = awssim.TemplateUserData, awssim.Tags{"aws:ec2launchtemplate:id": awssim.Template, "aws:ec2launchtemplate:version": "1"}
		})
		wantNoChange(t, session, template(set("id", awssim.Template)))
	})
	t.Run("volume_tags", func(t *testing.T) {
		session := takenOver(t, "minimal", 2, map[string]any{"volume_tags": tags{"a": "1"}})
		session.Cloud.Edit(session.ID(), func(i *awssim.Instance) { i.Root().Tags["a"] = "1" })
		wantNoChange(t, session, set("volume_tags", tags{"a": "1"}))
	})
}

func TestAccAWSInstance_maskedPublicIP(t *testing.T) {
	t.Parallel()
	session := created(t, "associate_public_ip_address = true")
	outside(t, session, stopCall)
	session.Plan("associate_public_ip_address = true").Want(acctest.NoChange)
	session.Apply("associate_public_ip_address = false").WantWrites(eniCall)
	outside(t, session, startCall)
	session.Cloud.Edit(session.ID(), func(i *awssim.Instance) { i.Primary().ElasticIP = "203.0.113.9" })
	session.Plan("associate_public_ip_address = false").Want(acctest.NoChange)
	session.Record().Check(t, facts{"Primary.WantsPublicIP": "false"})
}

func TestAccAWSInstance_maskedPublicIPOutlastsAnApply(t *testing.T) {
	t.Parallel()
	session := takenOver(t, "minimal", 2, nil)
	session.Cloud.Edit(session.ID(), func(i *awssim.Instance) { i.Primary().ElasticIP = "203.0.113.9" })
	session.Apply(lines("associate_public_ip_address = false", `tags = { a = "1" }`)).WantWrites("CreateTags")

	session = created(t)
	outside(t, session, stopCall)
	session.Apply("associate_public_ip_address = true").WantWrites(eniCall)
}

func TestAccAWSInstance_hibernationOfTemplate(t *testing.T) {
	t.Parallel()
	config := fromTemplate + template(set("name", "batch"))
	session := created(t, config)
	session.Plan(lines(config, "hibernation = true")).Want(acctest.NoChange)
	session.Plan(lines(config, "hibernation = false")).Want(acctest.Replace)
}

func TestAccAWSInstance_imageFromParameter(t *testing.T) {
	t.Parallel()
	config := set("ami", awssim.ImageParameter)
	session := created(t, config)
	session.Record().Check(t, facts{"Image": awssim.OtherImage})
	session.Plan(set("ami", awssim.ImageParameter+":2")).Want(acctest.Replace)
	session.Plan(set("ami", awssim.OtherImage)).Want(acctest.NoChange)
	session.Plan(set("ami", awssim.Image)).Want(acctest.Replace)
	session.Import(session.ID())
	session.Apply(config).Want(acctest.StateOnly).WantWarning("recorded, not sent")

	created(t).Plan(config).Want(acctest.Replace)
	instances.Session(t).Plan(lines(config, block("root_block_device", "volume_size = 9"))).WantError("root_block_device", "aws_ssm_parameter")
}

func TestAccAWSInstance_encryptedBySnapshot(t *testing.T) {
	t.Parallel()
	config := disk("sdf", set("snapshot_id", awssim.EncryptedSnapshot), "encrypted = false")
	session := instances.Session(t)
	session.TryApply(config).Want(acctest.Create)
	session.Record().Check(t, facts{"Disks.sdf.Encrypted": "true"})
	session.Plan(config).Want(acctest.NoChange).WantWarning("snapshot_id")
}

func TestAccAWSInstance_encryptedByAccount(t *testing.T) {
	t.Parallel()
	config := block("root_block_device", "encrypted = false")
	session := instances.Session(t)
	session.Cloud.Do(func() { session.Cloud.EncryptByDefault = true })
	session.TryApply(config).Want(acctest.Create)
	session.Record().Check(t, facts{"Root.Encrypted": "true"})
	session.Plan(config).Want(acctest.NoChange).WantNoWarning()
	session.Plan(block("root_block_device", "encrypted = true")).Want(acctest.NoChange)
	session.Cloud.Deny("GetEbsEncryptionByDefault")
	session.Plan(config).Want(acctest.NoChange).WantWarning("ec2:GetEbsEncryptionByDefault")
}

func TestAccAWSInstance_keyAlias(t *testing.T) {
	t.Parallel()
	key := func(name string) string { return block("root_block_device", set("kms_key_id", name)) }
	session := created(t, key(awssim.Key))
	session.Plan(key("alias/other")).Want(acctest.Replace)
	session.Cloud.Deny("DescribeKey")
	session.Plan(key("alias/data")).Want(acctest.NoChange).WantWarning("kms:DescribeKey")
}

func TestAccAWSInstance_templateAliasMovesOn(t *testing.T) {
	t.Parallel()
	config := fromTemplate + template(set("name", "web"))
	session := created(t, config)
	session.Cloud.SetDefaultVersion(2)
	session.Plan(fromTemplate + template(set("name", "web"), set("version", "1"))).Want(acctest.NoChange)
	session.Apply(config).Want(acctest.Replace)
	session.Record().Check(t, facts{"Type": "t3.small"})
}

func TestAccAWSInstance_refusedAtPlan(t *testing.T) {
	t.Parallel()
	root := func(body ...string) string { return block("root_block_device", body...) }
	bigger := set("instance_type", "t3.large")
	for name, c := range map[string]struct{ before, after, want string }{
		"smaller root":    {root("volume_size = 20"), root("volume_size = 10"), "cannot shrink. Set volume_size to 20 or more"},
		"smaller disk":    {disk("sdf", "volume_size = 20"), disk("sdf", "volume_size = 10"), "cannot shrink. Set volume_size to 20 or more"},
		"iops on gp2":     {"", root("iops = 500"), "takes no iops"},
		"no group":        {set("vpc_security_group_ids", list(awssim.WebGroup)), "vpc_security_group_ids = []", "at least one security group"},
		"stop protection": {"disable_api_stop = true", lines(bigger, "disable_api_stop = true"), "Set disable_api_stop = false"},
		"one-time spot":   {spot(), lines(bigger, spot()), "one-time spot"},
		"unknown type":    {"", set("instance_type", "t3.enormous"), "InvalidInstanceType"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			created(t, c.before).Plan(c.after).WantError(c.want).WantWrites()
		})
	}
}

func TestAccAWSInstance_badInput(t *testing.T) {
	t.Parallel()
	session := instances.Session(t)
	eni := set("network_interface_id", spareInterface(0))
	for config, want := range map[string]string{
		"ami = null":           "ami is missing",
		"instance_type = null": "instance_type is missing",
		`tenancy = "shared"`:   "tenancy must be",
		`instance_initiated_shutdown_behavior = "halt"`:                          "`stop` or `terminate`",
		`private_ip = "10.20"`:                                                   "private_ip must be an IPv4 address",
		`ipv6_addresses = ["10.0.0.1"]`:                                          "ipv6_addresses must hold IPv6",
		`user_data_base64 = "not base64"`:                                        "must be base64",
		`region = "example.com/x"`:                                               "not the name of a region",
		`tags = { "aws:x" = "1" }`:                                               "tags has a key",
		set("tags", tags{"a": strings.Repeat("é", 257)}):                         "257 characters",
		set("user_data", strings.Repeat("é", 8193)):                              "16386 bytes",
		"user_data = \"a b\"\nuser_data_base64 = \"YQ==\"":                       "user_data cannot be set together with user_data_base64",
		"ipv6_address_count = 1\nipv6_addresses = [\"::1\"]":                     "cannot be set together with ipv6_addresses",
		"placement_group = \"a\"\nplacement_group_id = \"b\"":                    "cannot be set together with placement_group_id",
		lines(`tenancy = "default"`, set("host_resource_group_arn", groupARN)):   `needs tenancy = "host"`,
		lines(`security_groups = ["sg-1"]`, `vpc_security_group_ids = ["sg-2"]`): "but they differ",
		lines(`volume_tags = { a = "1" }`, disk("sdf", `tags = { a = "1" }`)):    "volume_tags cannot be set together",
		lines(disk("sdf", "volume_size = 1"), disk("sdf", "volume_size = 2")):    "two blocks with the same `device_name`",
		disk("sdf", `volume_type = "gp2"`, "throughput = 200"):                   "takes no throughput",
		disk("sdf", "encrypted = false", `kms_key_id = "alias/data"`):            "needs encrypted = true",
		block("primary_network_interface", eni):                                  "cannot be set together with subnet_id",
		block("network_interface", eni, "device_index = 0"):                      "cannot be set together with subnet_id",
		block("ephemeral_block_device", `device_name = "/dev/sdb"`):              "virtual_name is missing",
		block("metadata_options", "http_put_response_hop_limit = 65"):            "from 1 to 64",
		block("capacity_reservation_specification"):                              "capacity_reservation_preference is missing",
		block("secondary_network_interface", `secondary_subnet_id = "ss-1"`, "network_card_index = 1", "delete_on_termination = false"): "must be true",
		template():                                    "id is missing",
		template(`id = "lt-1"`, `name = "web"`):       "cannot be set together with name",
		template(`id = "lt-1"`, `version = "newest"`): "must be a number, $Default or $Latest",
		spot(`valid_until = "tomorrow"`):              "valid_until must be a time",
		spot(`max_price = "cheap"`):                   "max_price must be a number",
	} {
		session.TryApply(config).WantError(want).WantWrites()
	}

	full := tags{}
	for n := range 50 {
		full[strconv.Itoa(n)] = "x"
	}
	session.Provider = awsBlock(block("default_tags", `tags = { a = "1" }`))
	session.Plan(set("tags", full)).WantError("make 51 tags")
}

func TestAccAWSInstance_warnings(t *testing.T) {
	t.Parallel()
	session := instances.Session(t)
	session.Plan(set("user_data", "test")).WantWarning("taken as base64")
	session.Plan(set("tags_all", tags{"a": "1"})).WantWarning("tags_all cannot be chosen")

	created(t, "disable_api_termination = true").Plan(set("ami", awssim.OtherImage)).Want(acctest.Replace).WantWarning("refuse to terminate")

	credits := block("credit_specification", `cpu_credits = "standard"`)
	session.Apply(lines(credits, set("instance_type", "m5.large"))).WantWarning("instance_type is not a burstable type")
	session.Apply(credits).WantWrites(stopCall, attrCall, startCall, "ModifyInstanceCreditSpecification")
	session.Record().Check(t, facts{"Credits": "standard"})
}

func TestAccAWSInstance_unknownValues(t *testing.T) {
	t.Parallel()
	session := created(t)
	session.Plan(lines(set("ami", awssim.ArmImage), set("instance_type", "t4g.micro"))).Want(acctest.Replace)
	session.Plan(set("instance_type", "t4g.micro")).WantError("another processor architecture")
	session.Cloud.Deny("DescribeImages")
	if by := session.Plan(set("instance_type", "t4g.micro")).Want(acctest.Replace).ReplacedBy; len(by) != 1 || by[0] != "instance_type" {
		t.Errorf("another architecture is replaced by %v", by)
	}
	session.TryApply(`instance_type = unknown("t4g.micro")`).WantError("inconsistent final plan").WantWrites()
	session.Apply(lines(`instance_type = unknown("t3.large")`, `user_data = unknown("echo 1")`, `tags = { a = unknown("1") }`,
		`volume_tags = unknown({ b = "2" })`, `vpc_security_group_ids = [unknown("`+awssim.WebGroup+`")]`, block("root_block_device", "volume_size = unknown(20)"),
	)).Want(acctest.Update).WantWarning("instance_type is not known yet")
	session.Record().Check(t, facts{"Type": "t3.large", "UserData": "echo 1", "Tags.a": "1", "Root.Tags.b": "2", "Groups": awssim.WebGroup, "Root.Size": "20"})
}
