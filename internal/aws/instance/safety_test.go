package instance

import (
	"slices"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/awssim"
)

func TestSafety(t *testing.T) {
	t.Parallel()
	resource := instances
	resource.Provider = func(*awssim.Cloud) string { return awsBlock("max_retries = 0") } // The SDK's pauses take real time.
	resource.Safety(t, acctest.Safety{
		Cases: slices.Concat(matrixCases(), sideBySideCases()),
		Protective: list(
			"root_block_device.encrypted", "root_block_device.kms_key_id", "ebs_block_device.encrypted", "ebs_block_device.kms_key_id",
			"metadata_options.http_tokens", "cpu_options.amd_sev_snp", "security_groups", "vpc_security_group_ids", "associate_public_ip_address",
		),
		Exceptions: []acctest.Exception{
			{Failure: `^rewritten/region#.*: the next plan is "create"`, Reason: "A region's endpoint launches nowhere else, and cannot see another's instance."},
			{Failure: `^rewritten/ephemeral_block_device.*: no warning`, Reason: "EC2 does not report instance store mappings."},
			{Failure: `^rewritten/launch_template.version#[13]: .* "replace" by \[launch_template.0.version\]`, Reason: "Another version than an alias stands for looks the same as an alias that has moved on."},
			{Failure: `^rewritten/(primary_)?network_interface#1: .*subnet_id: no warning`, Reason: "The other interface is in the configured subnet, so every configured value holds."},
			{Failure: `^rewritten/ipv6_addresses#[23]: .*no warning`, Reason: "The configured address is corrected and the added one stays. The next plan only puts it last in the state."},
			{Failure: `^rewritten/secondary_private_ips#1: .*no warning`, Reason: "None is configured, and the one that the cloud added stays."},
			{Failure: `^absent/user_data#\d: DescribeInstanceAttribute omits userData.value`, Reason: "That is how EC2 reports no user data, and the configuration asks for a replacement on any change."},
			{Failure: `^import/region#1: (?s:.*)does not exist`, Reason: "An instance in another region is imported as id@region, and the sweep gives the id alone."},
			{Failure: `^late/security_groups#\d: .*ipv6.*(address range|no IPv6 range)`, Reason: "The default VPC has no IPv6, so EC2 refuses the two edits together."},
			{Failure: `^late/ipv6_addresses#1: .*ipv6_address_count#1: .*writes nothing`, Reason: "The outside change has given the interface the planned number of addresses."},
			{Failure: `^late/ipv6_address_count#1: .*ipv6_addresses#1: Primary.IPv6.# is "4"`, Reason: "The outside addresses stay, and the planned ones join them."},
			{Failure: `^late/cpu_options\.\w+#\d: .*instance_type#1: (\w+\.)*CPU\.`, Reason: "EC2 resets the processor's layout with the type, and the smaller type cannot have the outside one."},
			{Failure: `^late/instance_type#\d: .*cpu_options.*does not support \d cores`, Reason: "EC2 refuses the planned layout on the smaller type, which stays."},
			{Failure: `^late/volume_tags#1: .*\.tags#1: .*writes nothing`, Reason: "The outside change has set the planned tag."},
			{Failure: `^late/user_data(_base64)?#1: .*user_data(_base64)?#1: .*writes nothing`, Reason: "The outside change has set the planned bytes."},
			{Failure: `^secret/.*: the state repeats \S*tags at \S*tags_all\.`, Reason: "Upstream's schema has tags_all to repeat them."},
			{Failure: `^unknown/network_interface.delete_on_termination#1: .* would delete the network interface`, Reason: "Terraform would replace the instance, and the interface goes with it whatever the value proves to be."},
		},
	})
}

// sideBySideCases put related arguments, and spellings of one value, together.
func sideBySideCases() []acctest.Case {
	kept := disk("sdf", "volume_size = 10", "delete_on_termination = false")
	root := func(body ...string) string { return block("root_block_device", body...) }
	volumeTags := func(own tags) string { return lines(kept, root("volume_size = 9"), set("volume_tags", own)) }
	groups := func(name, id string) string {
		return lines(set("security_groups", list(name)), set("vpc_security_group_ids", list(id)))
	}
	return []acctest.Case{
		story("volume_tags", start(volumeTags(tags{"a": "1"}), nil),
			update(volumeTags(tags{"b": "2"}), facts{"Root.Tags.a": "", "Root.Tags.b": "2", "Disks.sdf.Tags.a": "", "Disks.sdf.Tags.b": "2"}),
			update(lines(kept, root("volume_size = 9", `tags = { b = "3" }`)), facts{"Root.Tags.b": "3", "Disks.sdf.Tags.b": ""})),
		story("user_data_base64", start(set("user_data_base64", encoded("echo one")), nil),
			local(set("user_data", "echo one")),
			same(set("user_data", encoded("echo one"))),
			update(lines(set("user_data_base64", encoded("echo one")), `tags = { a = "1" }`), facts{"UserData": "echo one", "Tags.a": "1"})),
		story("security_groups", start(groups("web", awssim.WebGroup), nil),
			update(groups("admin", awssim.AdminGroup), facts{"Groups": awssim.AdminGroup})),
		story("ebs_block_device.volume_size", start(disk("sda1", "volume_size = 10", "encrypted = true"), nil),
			update(disk("sda1", "volume_size = 12", "encrypted = true"), facts{"Root.Size": "12"}),
			local(root("volume_size = 12"))),
	}
}
