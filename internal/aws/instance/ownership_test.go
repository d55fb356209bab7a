package instance

import (
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/awssim"
)

func TestAccAWSInstance_importLeavesATemplatesTags(t *testing.T) {
	t.Parallel()
	for name, fact := range map[string]string{"batch": "Tags.Origin", "web": "Root.Tags.Origin"} {
		config := func(value string) string {
			own := set("tags", tags{"origin": value})
			return fromTemplate + lines(template(set("name", name)), own, block("root_block_device", own))
		}
		session := created(t, config("1"))
		session.Import(session.ID())
		session.Apply(config("1")).Want(acctest.NoChange).WantWarning("has more than the configuration")
		session.Apply(config("2")).WantWrites("CreateTags", "CreateTags")
		session.Apply(config("3")).WantWrites("CreateTags", "CreateTags").WantNoWarning()
		session.Record().Check(t, facts{fact: "template", "Tags.origin": "3"})
	}
}

func TestAccAWSInstance_defaultTagsWinOverImportedOnes(t *testing.T) {
	t.Parallel()
	session := created(t, `tags = { Team = "old", Other = "1" }`)
	session.Import(session.ID())
	session.Provider = awsBlock(block("default_tags", `tags = { Team = "new" }`))
	session.Apply("").Want(acctest.Update)
	session.Record().Check(t, facts{"Tags.Team": "new", "Tags.Other": "1"})
}

func TestAccAWSInstance_importLeavesWhatTheConfigurationLacks(t *testing.T) {
	t.Parallel()
	attach := func(n int) string {
		return block("network_interface", set("network_interface_id", spareInterface(n)), set("device_index", n))
	}
	secondary := func(card int) string {
		return block("secondary_network_interface", `secondary_subnet_id = "ss-01"`, set("network_card_index", card))
	}
	for name, c := range map[string]struct{ launched, imported string }{
		"template with user data":   {template(`name = "web"`), ""},
		"template with hibernation": {template(`name = "batch"`), ""},
		"addresses":                 {`secondary_private_ips = ["10.20.1.1", "10.20.1.2"]`, `secondary_private_ips = ["10.20.1.1"]`},
		"IPv6 addresses":            {`ipv6_addresses = ["2001:db8:1::1", "2001:db8:1::2"]`, `ipv6_addresses = ["2001:db8:1::1"]`},
		"interfaces":                {lines("subnet_id = null", attach(0), attach(1)), lines("subnet_id = null", attach(0))},
		"secondary interfaces":      {lines(secondary(1), secondary(2)), secondary(1)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			session := created(t, c.launched)
			session.Import(session.ID())
			session.Apply(c.imported).Want(acctest.NoChange).WantWarning("has more than the configuration")
			session.Apply(lines(c.imported, `tags = { a = "1" }`)).Want(acctest.Update).WantWrites("CreateTags")
		})
	}
}

func TestAccAWSInstance_importOfRootAsEBSBlock(t *testing.T) {
	t.Parallel()
	config := disk("sda1", "volume_size = 10", `kms_key_id = "alias/data"`, "encrypted = true", `tags = { a = "1" }`)
	session := created(t, config)
	session.Cloud.Edit(session.ID(), func(i *awssim.Instance) { i.Root().Tags["Backup"] = "theirs" })
	session.Import(session.ID())
	session.Plan(disk("sda1", set("kms_key_id", awssim.OtherKey))).Want(acctest.Replace)
	session.Plan(disk("sda1", set("snapshot_id", awssim.Snapshot))).Want(acctest.Replace)
	session.Plan(disk("sda1", `kms_key_id = unknown("alias/other")`)).Want(acctest.Replace)
	session.Plan(disk("sda1", "volume_size = 9")).WantError("cannot shrink")
	session.Apply(config).Want(acctest.StateOnly)
	session.Record().Check(t, facts{"Root.Tags.Backup": "theirs"})

	session.Import(session.ID())
	session.TryApply(disk("sda1", "volume_size = 12")).Want(acctest.Update).WantWrites("ModifyVolume")
	session.Plan(disk("sda1", "volume_size = 12")).Want(acctest.NoChange)
}

func TestAccAWSInstance_tagEditsBesideIgnoreChanges(t *testing.T) {
	t.Parallel()
	disks := lines(disk("sdf", "volume_size = 1"), disk("sdg", "volume_size = 1", "delete_on_termination = false"))
	session := instances.Session(t)
	session.Provider = awsBlock(block("default_tags", `tags = { Team = "default" }`))
	session.Apply(disks + `tags = { a = "1", Team = "own" }`)
	session.Cloud.AttachVolume(session.ID(), "/dev/sdx")
	session.Ignore = list("tags_all", "ebs_block_device", "root_block_device")

	for _, key := range list("b", "c") {
		config := lines(disks, set("tags", tags{key: "1"}), set("volume_tags", tags{key: "1"}))
		session.TryApply(config).Want(acctest.Update)
		session.Plan(config).Want(acctest.NoChange)
	}
	session.Record().Check(t, facts{
		"Tags.a": "", "Tags.b": "", "Tags.c": "1", "Tags.Team": "default", "Root.Tags.b": "", "Root.Tags.c": "1",
		"Disks.sdf.Tags.b": "", "Disks.sdf.Tags.c": "1", "Disks.sdg.Tags.b": "", "Disks.sdg.Tags.c": "1", "Disks.sdx.Tags.c": "",
	})
}

func TestAccAWSInstance_tagsChangedAfterThePlan(t *testing.T) {
	t.Parallel()
	config := func(value string) string {
		own := set("tags", tags{"a": value, "b": "1"})
		return lines(own, block("root_block_device", own))
	}
	session := created(t, config("1"))
	retag := func(key string) {
		session.Cloud.Edit(session.ID(), func(i *awssim.Instance) { i.Tags[key], i.Root().Tags[key] = "theirs", "theirs" })
	}
	_, apply := session.SavePlan(config("2"))
	retag("b")
	retag("c")
	apply().Want(acctest.Update).WantWrites("CreateTags", "CreateTags")
	session.Record().Check(t, facts{"Tags.a": "2", "Tags.b": "theirs", "Tags.c": "theirs", "Root.Tags.a": "2", "Root.Tags.b": "theirs", "Root.Tags.c": "theirs"})

	_, apply = session.SavePlan(config("3"))
	retag("a")
	apply().WantError("tags", "Plan again").WantWrites()
}

func TestAccAWSInstance_userDataSetAfterThePlan(t *testing.T) {
	t.Parallel()
	for config, theirs := range map[string]string{set("user_data", "echo ours"): "\x1f\x8b\xff", set("user_data_base64", encoded("echo ours")): "echo theirs"} {
		session := created(t)
		_, apply := session.SavePlan(config)
		session.Cloud.Edit(session.ID(), func(i *awssim.Instance) { i.UserData = theirs })
		apply().WantError("user_data", "Plan again").WantWrites()
		session.Apply(config).WantWrites(duringStop(attrCall)...)
	}
}
