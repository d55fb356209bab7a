package instance

import (
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/awssim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

func TestAccAWSInstance_tenancyOfTheVPC(t *testing.T) {
	t.Parallel()
	config := lines(set("subnet_id", awssim.DedicatedSubnet), `tenancy = "default"`)
	session := instances.Session(t).Hurry()
	session.TryApply(config).Want(acctest.Create).WantWarning("did not keep tenancy")
	session.Apply(config).Want(acctest.NoChange).WantWarning("did not keep tenancy")
	session.State().Check(t, facts{"tenancy": "dedicated"})
	session.Plan(lines(set("subnet_id", awssim.DedicatedSubnet), `tenancy = "host"`)).Want(acctest.Replace)
}

func TestAccAWSInstance_noCorrectionModifiesAnAttribute(t *testing.T) {
	t.Parallel()
	session := instances.Session(t).Hurry()
	rewrite(session, "<value>terminate</value>", "<value>stop</value>")
	session.TryApply(`instance_initiated_shutdown_behavior = "terminate"`).Want(acctest.Create).
		WantWrites("RunInstances").WantWarning("did not keep instance_initiated_shutdown_behavior")
}

func TestAccAWSInstance_readsOfACreateMayFail(t *testing.T) {
	t.Parallel()
	config := lines(set("user_data", "echo 1"), block("root_block_device", "encrypted = true", `tags = { a = "1" }`))
	for _, operation := range list("DescribeInstanceAttribute", "DescribeVolumes", "DescribeInstanceCreditSpecifications", "DescribeVpcs") {
		for _, kind := range []sim.FaultKind{sim.Denied, sim.Unsupported} {
			session := instances.Session(t).Hurry()
			session.Cloud.Inject(sim.Fault{Operation: operation, Kind: kind})
			session.TryApply(config).Want(acctest.Create).WantWarning("Cannot read", operation)
			session.Plan(config).Want(acctest.NoChange)
		}
	}

	session := instances.Session(t).Hurry()
	session.TryApply("get_password_data = true").Want(acctest.Create).WantWarning("Cannot read password_data")
}

func TestAccAWSInstance_whatEC2EmptiesIsDrift(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		config string
		empty  func(*awssim.Instance)
		want   acctest.Action
	}{
		"user data": {set("user_data", "echo 1"), func(i *awssim.Instance) { i.UserData = "" }, acctest.Update},
		"IPv6":      {`ipv6_addresses = ["2001:db8:1::1"]`, func(i *awssim.Instance) { i.Primary().IPv6 = nil }, acctest.Update},
		"volume": {disk("sdf", "volume_size = 1"), func(i *awssim.Instance) {
			i.Volume("/dev/sdf").InstanceID, i.Volumes = "", []*awssim.Volume{i.Root()}
		}, acctest.Replace},
		"placement group": {`placement_group = "racks"`, func(i *awssim.Instance) {
			i.Placement = awssim.Placement{Zone: i.Placement.Zone, Tenancy: "default"}
		}, acctest.Replace},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			session := created(t, c.config)
			session.Cloud.Edit(session.ID(), c.empty)
			session.Plan(c.config).Want(c.want)
		})
	}
}

func TestAccAWSInstance_deletedAliasIsNoCause(t *testing.T) {
	t.Parallel()
	session := created(t, block("root_block_device", set("kms_key_id", awssim.Key)))
	session.Plan(block("root_block_device", `kms_key_id = "alias/deleted"`)).Want(acctest.NoChange).WantWarning("kms_key_id", "kms:DescribeKey")
}

func TestAccAWSInstance_movedUserDataLeavesItsAttribute(t *testing.T) {
	t.Parallel()
	const replacing, secret = "user_data_replace_on_change = true\n", "echo secret"
	session := created(t, replacing, set("user_data", secret))
	session.Apply(replacing + set("user_data_base64", encoded(secret))).Want(acctest.StateOnly).WantNoWarning()
	session.State().Check(t, facts{"user_data": "", "user_data_base64": encoded(secret)})
	session.Apply(replacing + set("user_data", secret)).Want(acctest.StateOnly).WantNoWarning()
	session.State().Check(t, facts{"user_data": secret, "user_data_base64": ""})
}

func TestAccAWSInstance_tagPolicyIsNotHonoured(t *testing.T) {
	t.Parallel()
	session := instances.Session(t)
	session.Env["TF_AWS_TAG_POLICY_COMPLIANCE"] = "error"
	session.Plan("").Want(acctest.Create).WantWarning("TF_AWS_TAG_POLICY_COMPLIANCE is not honoured")
}

func TestAccAWSInstance_whatArrivesWithTheLaunchStays(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		config, set, item string
		next              acctest.Action
	}{
		{`tags = { a = "1" }`, "tagSet", "<key>Policy</key><value>1</value>", acctest.NoChange},
		{`ipv6_addresses = ["2001:db8:1::b"]`, "ipv6AddressesSet", "<ipv6Address>2001:db8:1::a</ipv6Address>", acctest.StateOnly},
	} {
		session := instances.Session(t).Hurry()
		rewrite(session, "<"+c.set+"><item>", "<"+c.set+"><item>"+c.item+"</item><item>")
		session.TryApply(c.config).Want(acctest.Create).WantWrites("RunInstances")
		session.Apply(c.config).Want(c.next)
	}
}
