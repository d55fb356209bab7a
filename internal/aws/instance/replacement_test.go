package instance

import (
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/awssim"
)

var otherImage = set("ami", awssim.OtherImage)

func TestAccAWSInstance_replacementNamesSomethingMissing(t *testing.T) {
	t.Parallel()
	const missing, noSubnet = "-0dead0000000000ff", "subnet_id = null\n"
	target := func(id string) string {
		return block("capacity_reservation_specification", block("capacity_reservation_target", set("capacity_reservation_id", id)))
	}
	session := created(t).Hurry()
	session.ForceReplace = true
	for _, c := range []struct{ argument, config string }{
		{"ami", set("ami", "ami"+missing)},
		{"subnet_id", set("subnet_id", "subnet"+missing)},
		{"availability_zone", set("availability_zone", "us-east-1z")},
		{"vpc_security_group_ids", set("vpc_security_group_ids", list(awssim.WebGroup, "sg"+missing))},
		{"security_groups", set("security_groups", list("sg"+missing))},
		{"launch_template.id", template(set("id", "lt"+missing))},
		{"placement_group_id", set("placement_group_id", "pg"+missing)},
		{"host_id", set("host_id", "h"+missing)},
		{"capacity_reservation_id", target("cr" + missing)},
		{"snapshot_id", disk("sdf", set("snapshot_id", "snap"+missing))},
		{"kms_key_id", block("root_block_device", set("kms_key_id", "33333333-3333-4333-8333-333333333333"))},
		{"network_interface_id", noSubnet + block("primary_network_interface", set("network_interface_id", "eni"+missing))},
		{"network_interface_id", noSubnet + block("network_interface", `network_interface_id = ""`, "device_index = 0")},
		{"instance_type", lines(otherImage, set("instance_type", "t3.enormous"))},
	} {
		outcome := session.TryApply(c.config).WantError(c.argument).WantWrites()
		if text := strings.Join(outcome.Errors, ""); strings.Contains(text, "taint") || strings.Contains(text, missing) {
			t.Errorf("the refusal suggests a taint or quotes the value: %s", text)
		}
	}

	for argument, config := range map[string]string{
		"key_name":                `key_name = "new"`,
		"placement_group":         `placement_group = "new"`,
		"security_groups":         `security_groups = ["new"]`,
		"launch_template.name":    template(`name = "new"`),
		"launch_template.version": template(`name = "web"`, `version = "3"`),
		"kms_key_id":              block("root_block_device", `kms_key_id = "alias/new"`),
	} {
		session.Plan(lines(otherImage, config)).Want(acctest.Replace).WantWarning(argument + " names something that does not exist")
	}

	session.Plan(`ami = unknown("ami` + missing + `")`).Want(acctest.Replace)
	session.Plan(lines(`region = unknown("eu-west-1")`, set("ami", "ami"+missing))).Want(acctest.Replace)
	session.Cloud.Deny("DescribeImages")
	session.Plan(set("ami", "ami"+missing)).Want(acctest.Replace).WantWarning("ami could not be checked", "ec2:DescribeImages")
}

func TestAccAWSInstance_replacementNamesTheVolumesThatGo(t *testing.T) {
	t.Parallel()
	disks := lines(disk("sdf", "volume_size = 1"), disk("sdg", "volume_size = 1", "delete_on_termination = false"))
	session := created(t, disks)
	record := session.Record()
	outcome := session.Plan(disks+otherImage).Want(acctest.Replace).WantWarning("deletes", record["Root.ID"], record["Disks.sdf.ID"])
	if strings.Contains(strings.Join(outcome.Warnings, ""), record["Disks.sdg.ID"]) {
		t.Errorf("a volume that stays is named: %q", outcome.Warnings)
	}

	_, apply := session.SavePlan(disks + otherImage)
	session.Cloud.Edit(session.ID(), func(i *awssim.Instance) { i.Volume("/dev/sdg").DeleteOnTermination = true })
	apply().WantError(record["Disks.sdg.ID"], "Plan again").WantWrites()
}

func TestAccAWSInstance_replacementObeysTheOldFlags(t *testing.T) {
	t.Parallel()
	session := created(t, disk("sdf", "volume_size = 1"))
	record := session.Record()
	for _, flag := range list("false", "unknown(false)") {
		keep := "delete_on_termination = " + flag
		session.Plan(lines(otherImage, disk("sdf", "volume_size = 1", keep))).WantError(record["Disks.sdf.ID"], "by itself first")
		session.Plan(lines(otherImage, disk("sdf", "volume_size = 1"), block("root_block_device", keep))).WantError(record["Root.ID"], "by itself first")
	}

	session = created(t, borrowedInterface(true))
	session.Plan(lines(otherImage, borrowedInterface(true))).WantError(spareInterface(0), "which the new instance needs")
	session.Plan(lines(otherImage, borrowedInterface(false))).WantError(spareInterface(0), "by itself first")
	session.Apply(borrowedInterface(false))
	session.Apply(lines(otherImage, borrowedInterface(false))).Want(acctest.Replace)
}

func TestAccAWSInstance_savedReplacementInAnotherRegion(t *testing.T) {
	t.Parallel()
	session := created(t)
	session.ForceReplace = true
	_, apply := session.SavePlan("")
	session.Env["AWS_REGION"] = "eu-west-1"
	apply().WantError("planned with the provider in region us-east-1").WantWrites()

	// The resource's own region holds wherever the provider is.
	_, apply = session.SavePlan(set("region", awssim.Region))
	session.Env["AWS_REGION"] = "eu-west-2"
	apply().Want(acctest.Replace).WantWrites("TerminateInstances", "RunInstances")

	session = created(t)
	_, apply = session.SavePlan(otherImage)
	session.Env["AWS_REGION"] = "eu-west-1"
	apply().WantError("planned with the provider")
	session.Destroy()
}

func TestAccAWSInstance_savedReplacementInAnotherAccount(t *testing.T) {
	t.Parallel()
	session := takenOver(t, "minimal", 2, map[string]any{"arn": instanceARN(awssim.Region, "", awssim.MinimalInstance)})
	_, apply := session.SavePlan(otherImage)
	session.Env["AWS_ACCESS_KEY_ID"], session.Env["AWS_SECRET_ACCESS_KEY"] = awssim.OtherAccessKey, awssim.OtherSecretKey
	apply().WantError(awssim.Account, awssim.OtherAccount).WantWrites()
}
