package instance

import (
	"maps"
	"net/url"
	"slices"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/awssim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

func parameters(t *testing.T, calls sim.Calls, operation string) url.Values {
	t.Helper()
	values, err := url.ParseQuery(lists.First(calls.Named(operation)).Body)
	if err != nil || len(values) == 0 {
		t.Fatalf("no %s was sent: %v", operation, err)
	}
	return values
}

func TestAccAWSInstance_createWithoutModifyInstanceAttribute(t *testing.T) {
	t.Parallel()
	session := instances.Session(t)
	session.Cloud.Deny(attrCall)
	session.Apply("").WantWrites("RunInstances")
	session.Destroy().WantWrites("TerminateInstances")

	session.Apply(lines(
		"source_dest_check = true", "monitoring = true", "ebs_optimized = true", "disable_api_stop = true", "disable_api_termination = true",
		set("instance_initiated_shutdown_behavior", "terminate"), set("tags", tags{"a": "1"}), set("volume_tags", tags{"b": "2"}),
		set("private_ip", "10.20.1.7"), set("secondary_private_ips", list("10.20.1.8")), "associate_public_ip_address = true",
		"ipv6_address_count = 1", "enable_primary_ipv6 = true", set("vpc_security_group_ids", list(awssim.WebGroup)),
		disk("sdf", "volume_size = 5", "delete_on_termination = false"), set("instance_type", "t3.xlarge"), block("cpu_options", "threads_per_core = 1"),
	)).WantWrites("RunInstances")
	session.Record().Check(t, facts{
		"Monitored": "true", "EBSOptimized": "true", "StopProtection": "true", "TerminationProtection": "true", "ShutdownBehavior": "terminate",
		"Tags.a": "1", "Disks.sdf.Tags.b": "2", "Primary.PrivateIP": "10.20.1.7", "SecondaryIPs": "10.20.1.8", "HasPublicIP": "true",
		"HasPrimaryIPv6": "true", "Groups": awssim.WebGroup, "Disks.sdf.DeleteOnTermination": "false", "CPU.Cores": "2", "CPU.Threads": "1",
	})
}

func TestAccAWSInstance_sourceDestCheckAtCreate(t *testing.T) {
	t.Parallel()
	const off = "source_dest_check = false"
	for denied, writes := range map[string][]string{attrCall: {"RunInstances", eniCall}, eniCall: {"RunInstances", eniCall, attrCall}} {
		session := instances.Session(t)
		session.Cloud.Deny(denied)
		session.Apply(off).WantWrites(writes...)
		session.Record().Check(t, facts{"Primary.SourceDestCheck": "false"})
	}

	session := instances.Session(t)
	session.Cloud.Deny(attrCall, eniCall)
	session.TryApply(lines(off, set("subnet_id", awssim.PublicSubnet))).WantError("ec2:"+eniCall, "ec2:"+attrCall)
	session.Cloud.Edit(lists.First(session.Cloud.Live()), func(i *awssim.Instance) {
		session.State().Check(t, facts{"id": i.ID, "private_ip": i.Primary().PrivateIP, "public_ip": i.Primary().PublicIP()})
	})
	session.State().Check(t, facts{"source_dest_check": "true", "instance_state": "running"})
}

func TestAccAWSInstance_nothingUnsetOverTemplate(t *testing.T) {
	t.Parallel()
	session := instances.Session(t)
	outcome := session.Apply(fromTemplate + lines("subnet_id = null", template(set("name", "web"))))
	sent := slices.Sorted(maps.Keys(parameters(t, outcome.Calls, "RunInstances")))
	if want := list("Action", "ClientToken", "LaunchTemplate.LaunchTemplateName", "LaunchTemplate.Version", "MaxCount", "MinCount", "Version"); !slices.Equal(sent, want) {
		t.Errorf("RunInstances carried %v, want %v", sent, want)
	}

	session.Destroy()
	session.Apply(fromTemplate + lines("monitoring = false", template(set("name", "web")), block("root_block_device", "volume_size = 9")))
	session.Record().Check(t, facts{"Monitored": "false", "EBSOptimized": "true", "Root.Size": "9", "Root.Tags.Origin": "template"})
}

func TestAccAWSInstance_destroy(t *testing.T) {
	t.Parallel()
	const force, protect, terminate = "force_destroy = true", "disable_api_termination = true", "TerminateInstances"
	created(t, force).Destroy().WantWrites(terminate)
	created(t, force, protect).Destroy().WantWrites(terminate, attrCall, terminate)
	created(t, force, protect, "disable_api_stop = true").Destroy().WantWrites(terminate, attrCall, attrCall, terminate)
	created(t, protect).TryDestroy().WantError("disableApiTermination", "force_destroy").WantWrites(terminate)
	created(t, spot(persistent)).Destroy().WantWrites("CancelSpotInstanceRequests", terminate)
}

func TestAccAWSInstance_oneStop(t *testing.T) {
	t.Parallel()
	public := set("subnet_id", awssim.PublicSubnet)
	both := func(size string) string {
		return lines(public, set("instance_type", size), set("user_data", "echo "+size))
	}
	session := created(t, public)
	address := session.State()["public_ip"]

	session.Provider = "allow_disruptive_updates = false"
	session.Plan(both("t3.large")).WantError("allow_disruptive_updates")
	session.Provider = ""
	session.Apply(both("t3.large")).WantWrites(stopCall, attrCall, attrCall, startCall).
		WantWarning(session.ID(), "instance_type, user_data", stopWarning).
		WantPlanned(facts{"public_ip": acctest.Unknown, "public_dns": acctest.Unknown, "instance_state": "running", "private_ip": session.State()["private_ip"]})
	if now := session.State()["public_ip"]; now == "" || now == address {
		t.Errorf("public_ip is %q after the restart, and was %q", now, address)
	}

	outside(t, session, stopCall)
	session.Apply(both("t3.small")).WantWrites(attrCall, attrCall).WantNoWarning()
	session.Record().Check(t, facts{"State": "stopped", "Type": "t3.small", "UserData": "echo t3.small"})
}

func TestAccAWSInstance_startedSinceThePlan(t *testing.T) {
	t.Parallel()
	session := created(t)
	outside(t, session, stopCall)
	session.Refresh()
	outside(t, session, startCall)
	session.NoRefresh = true
	session.TryApply(set("instance_type", "t3.large")).WantError("Plan again").WantWrites()
	session.NoRefresh = false
	session.Apply(set("instance_type", "t3.large")).WantWarning(stopWarning)
}

func TestAccAWSInstance_volumeLosesEveryTag(t *testing.T) {
	t.Parallel()
	config := lines(`volume_tags = { Backup = "daily" }`, disk("sdf", "volume_size = 10"))
	session := created(t, config)
	session.Cloud.Edit(session.ID(), func(i *awssim.Instance) { clear(i.Volume("/dev/sdf").Tags) })
	session.Apply(config).WantWrites("CreateTags")
	session.Record().Check(t, facts{"Disks.sdf.Tags.Backup": "daily"})
}

func TestAccAWSInstance_refusedWhileStopped(t *testing.T) {
	t.Parallel()
	session := created(t)
	session.Cloud.Deny(attrCall)
	session.TryApply(set("instance_type", "t3.large")).WantError("changing the type", "Allow ec2:"+attrCall).WantWrites(stopCall, attrCall, startCall)
	session.State().Check(t, facts{"instance_type": "t3.micro", "instance_state": "running"})
}

func TestAccAWSInstance_stopProtectionAroundStop(t *testing.T) {
	t.Parallel()
	session := created(t)
	session.Apply(lines("disable_api_stop = true", set("instance_type", "t3.large"))).WantWrites(stopCall, attrCall, startCall, attrCall)
	session.Apply("disable_api_stop = false").WantWrites(attrCall, stopCall, attrCall, startCall)
}

func TestAccAWSInstance_newTypeKeepsCPUOptions(t *testing.T) {
	t.Parallel()
	oneThread := block("cpu_options", "threads_per_core = 1")
	session := created(t, oneThread, set("instance_type", "m5.xlarge"))
	session.Apply(lines(oneThread, set("instance_type", "m5.2xlarge"))).
		WantPlanned(facts{"cpu_options.0.core_count": acctest.Unknown}).WantWrites(duringStop(attrCall, "ModifyInstanceCpuOptions")...)
	session.Record().Check(t, facts{"CPU.Cores": "4", "CPU.Threads": "1"})
}

func TestAccAWSInstance_profile(t *testing.T) {
	t.Parallel()
	session := takenOver(t, "rich", 2, nil)
	session.Plan("iam_instance_profile = null").Want(acctest.NoChange)
	session.Apply(`iam_instance_profile = ""`).WantWrites("DisassociateIamInstanceProfile").WantWarning("ignore_changes")

	session.Apply("")
	outside(t, session, stopCall)
	session.Apply(`iam_instance_profile = "batch"`).WantWrites("DisassociateIamInstanceProfile", "AssociateIamInstanceProfile")
	session.Record().Check(t, facts{"Profile": "batch", "State": "stopped"})
}

func TestAccAWSInstance_hiddenVolumeEdits(t *testing.T) {
	t.Parallel()
	session := takenOver(t, "rich", 2, nil)
	session.Apply(disk("sdf", "volume_size = 60", `volume_type = "gp3"`, "iops = 4000", "delete_on_termination = false", `tags = { Name = "logs" }`)).
		WantWrites("CreateTags", "ModifyVolume").WantWarning("ebs_block_device.volume_size", "ignore_changes")
	session.Record().Check(t, facts{"Disks.sdf.Size": "60", "Disks.sdf.Type": "gp3", "Disks.sdf.IOPS": "4000", "Disks.sdf.Tags.Name": "logs"})
}

func TestAccAWSInstance_attachedByOthers(t *testing.T) {
	t.Parallel()
	config := lines(set("ami", awssim.DataImage), disk("sdf", "volume_size = 10"))
	session := instances.Session(t)
	session.TryApply(config).Want(acctest.Create) // The image's own volume joins the state at the next refresh.
	session.Cloud.AttachVolume(session.ID(), "/dev/sdx")
	session.Cloud.AttachInterface(session.ID(), 1)
	session.Apply(config).Want(acctest.NoChange)
	session.State().Check(t, facts{"ebs_block_device.#": "3", "network_interface.#": "0"})

	session.Provider = awsBlock(block("default_tags", set("tags", tags{"Team": "a"})))
	session.Apply(lines(config, `volume_tags = { Backup = "daily" }`, "source_dest_check = false", set("vpc_security_group_ids", list(awssim.WebGroup)))).Want(acctest.Update)
	session.Record().Check(t, facts{
		"Root.Tags.Backup": "daily", "Disks.sdb.Tags.Backup": "daily", "Disks.sdf.Tags.Team": "a", "Disks.sdx.Tags.Backup": "", "Disks.sdx.Tags.Team": "",
		"Primary.SourceDestCheck": "false", "Interfaces.1.SourceDestCheck": "true",
	})
}

func TestAccAWSInstance_rootAsEBSBlock(t *testing.T) {
	t.Parallel()
	session := created(t, disk("sda1", "volume_size = 10"))
	session.TryApply(disk("sda1", "volume_size = 12")).Want(acctest.Update).WantWrites("ModifyVolume")
	session.Plan(disk("sda1", "volume_size = 12")).Want(acctest.NoChange)
	session.Record().Check(t, facts{"Root.Size": "12"})
}

func TestAccAWSInstance_defaultTags(t *testing.T) {
	t.Parallel()
	defaults := func(all tags) string { return awsBlock(block("default_tags", set("tags", all))) }
	config := lines(`tags = { Team = "own" }`, disk("sdf", "volume_size = 10"))
	session := instances.Session(t)
	session.Provider = defaults(tags{"Team": "a", "Old": "1"})
	session.Apply(config).WantWrites("RunInstances").WantPlanned(facts{"tags_all.Team": "own", "tags_all.Old": "1"})

	session.Provider = defaults(tags{"Team": "b", "New": "2"})
	session.Apply(config).Want(acctest.Update)
	session.Record().Check(t, facts{
		"Tags.Team": "own", "Tags.New": "2", "Tags.Old": "", "Root.Tags.Team": "b", "Root.Tags.Old": "", "Disks.sdf.Tags.New": "2", "Disks.sdf.Tags.Old": "",
	})
}

func TestAccAWSInstance_ignoreTags(t *testing.T) {
	t.Parallel()
	session := instances.Session(t)
	session.Provider = awsBlock(block("ignore_tags", set("keys", list("Owner")), set("key_prefixes", list("k8s/"))))
	session.Env["TF_AWS_IGNORE_TAGS_KEYS"], session.Env["TF_AWS_IGNORE_TAGS_KEY_PREFIXES"] = "Cost, Patch", "scan:"
	session.Apply(`tags = { Owner = "me" }`)
	session.Cloud.Edit(session.ID(), func(i *awssim.Instance) {
		maps.Copy(i.Tags, tags{"Owner": "you", "k8s/role": "1", "Patch": "1", "scan:last": "1"})
	})
	session.Plan(`tags = { Owner = "me" }`).Want(acctest.NoChange)

	session.Cloud.Edit(session.ID(), func(i *awssim.Instance) { i.Tags["Stray"] = "1" })
	session.Apply(`tags = { Owner = "us" }`).WantWrites("DeleteTags", "CreateTags")
	session.Record().Check(t, facts{"Tags.Owner": "us", "Tags.k8s/role": "1", "Tags.Patch": "1", "Tags.scan:last": "1", "Tags.Stray": ""})
}

func TestAccAWSInstance_ignoreChanges(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		folder, cloud := instances.Folder(t, cli)
		configure := func(body ...string) {
			folder.Configure(acctest.Block(typeName, "web", instances.Base+lines(body...)+block("lifecycle", `ignore_changes = [tags["Patched"], user_data]`)))
		}
		configure(`tags = { Name = "a" }`, `user_data = "echo 1"`)
		folder.Must("apply")
		id := lists.First(cloud.Live())
		cloud.Edit(id, func(i *awssim.Instance) { i.Tags["Patched"] = "yes" })
		configure(`tags = { Name = "b" }`, `user_data = "echo 2"`)
		folder.Apply()
		cloud.Edit(id, func(i *awssim.Instance) {
			if want := (awssim.Tags{"Name": "b", "Patched": "yes"}); !maps.Equal(i.Tags, want) || i.UserData != "echo 1" {
				t.Errorf("the tags are %v and the user data %q", i.Tags, i.UserData)
			}
		})
	})
}

func TestAccAWSInstance_oddText(t *testing.T) {
	t.Parallel()
	const odd = `a "b" <c> &Action=x %2F+/ \ é 日本`
	session := created(t, set("tags", tags{odd: odd, "empty": ""}), set("user_data", odd), set("volume_tags", tags{odd: odd}))
	session.Record().Check(t, facts{"Tags." + odd: odd, "UserData": odd, "Root.Tags." + odd: odd})
	session.Apply(set("user_data_base64", "H4v/AA=="))
	session.Cloud.Edit(session.ID(), func(i *awssim.Instance) {
		if i.UserData != "\x1f\x8b\xff\x00" || len(i.Tags) > 0 {
			t.Errorf("the user data is %q and the tags are %v", i.UserData, i.Tags)
		}
	})
	outcome := session.TryApply(lines(set("user_data_base64", "H4v/AA=="), set("security_groups", list("w*")))).WantError("one of the named security groups").WantWrites()
	if sent := parameters(t, outcome.Calls, "DescribeSecurityGroups").Get("Filter.2.Value.1"); sent != `w\*` {
		t.Errorf("the name was searched for as %q", sent)
	}
}

func TestAccAWSInstance_passwordData(t *testing.T) {
	t.Parallel()
	windows := set("ami", awssim.WindowsImage)
	session := created(t, windows, "get_password_data = true")
	session.State().Check(t, facts{"password_data": awssim.PasswordData})
	session.Apply(windows).Want(acctest.StateOnly)
	session.State().Check(t, facts{"password_data": ""})

	created(t).TryApply(lines("get_password_data = true", block("timeouts", `read = "100ms"`))).WantError("password data", "Windows")
}
