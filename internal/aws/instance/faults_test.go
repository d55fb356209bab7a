package instance

import (
	"bytes"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/awssim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

var oneRetry = awsBlock("max_retries = 1")

func TestAccAWSInstance_sweep(t *testing.T) {
	t.Parallel()
	first := lines("source_dest_check = false", set("iam_instance_profile", "app"), set("tags", tags{"a": "1"}), "disable_api_stop = true", "force_destroy = true",
		set("secondary_private_ips", list("10.20.1.1")), block("root_block_device", `tags = { b = "1" }`))
	second := lines(set("instance_type", "t3.large"), set("user_data", "echo 1"), set("iam_instance_profile", "batch"), set("tags", tags{"c": "1"}),
		"disable_api_stop = false", "disable_api_termination = true", "monitoring = true", "ebs_optimized = true",
		set("instance_initiated_shutdown_behavior", "terminate"), set("host_resource_group_arn", groupARN+"a"),
		set("secondary_private_ips", list("10.20.1.2")), "ipv6_address_count = 1", "enable_primary_ipv6 = true",
		set("security_groups", list("web")), "associate_public_ip_address = true",
		block("root_block_device", `tags = { b = "2" }`, "volume_size = 9", "delete_on_termination = false"),
		block("cpu_options", "threads_per_core = 1"), block("credit_specification", `cpu_credits = "standard"`),
		block("maintenance_options", `auto_recovery = "disabled"`), block("metadata_options", `http_tokens = "required"`),
		block("capacity_reservation_specification", `capacity_reservation_preference = "none"`),
		block("private_dns_name_options", `hostname_type = "resource-name"`, "enable_resource_name_dns_a_record = true"))
	instances.Sweep(t, acctest.Sweep[*awssim.Cloud]{
		Provider: func(*awssim.Cloud) string { return oneRetry },
		Created:  start(first, facts{"Primary.SourceDestCheck": "false", "Profile": "app", "Root.Tags.b": "1"}),
		Updated: start(second, facts{
			"Type": "t3.large", "UserData": "echo 1", "Profile": "batch", "Tags.a": "", "Tags.c": "1", "Primary.SourceDestCheck": "true",
			"StopProtection": "false", "TerminationProtection": "true", "Monitored": "true", "EBSOptimized": "true", "ShutdownBehavior": "terminate",
			"SecondaryIPs": "10.20.1.2", "Primary.IPv6.#": "1", "HasPrimaryIPv6": "true", "Groups": awssim.WebGroup, "Primary.WantsPublicIP": "true",
			"Root.Size": "9", "Root.Tags.b": "2", "Root.DeleteOnTermination": "false", "Placement.HostGroup": groupARN + "a",
			"CPU.Threads": "1", "Credits": "standard", "AutoRecovery": "disabled", "Metadata.Tokens": "required",
			"Reservation.Preference": "none", "DNS.HostnameType": "resource-name", "DNS.A": "true",
		}),
		Replaced: start(set("ami", awssim.OtherImage), facts{"Image": awssim.OtherImage}),
		MoreUpdates: []acctest.Transition{
			{From: start("", nil), To: start(set("vpc_security_group_ids", list(awssim.WebGroup)), facts{"Groups": awssim.WebGroup})},
			{From: start(borrowedInterface(false), nil), To: start(borrowedInterface(true), facts{"Primary.DeleteOnTermination": "true"})},
		},
	})
}

func TestAccAWSInstance_randomEdits(t *testing.T) {
	t.Parallel()
	type aspect = acctest.Aspect[*awssim.Cloud]
	value := func(fact, shown string, spellings ...string) acctest.Value {
		return acctest.Value{Spellings: spellings, Cloud: facts{fact: shown}}
	}
	drift := func(change func(*awssim.Instance)) func(*awssim.Cloud, string) {
		return func(cloud *awssim.Cloud, id string) { cloud.Edit(id, change) }
	}
	values := func(all ...acctest.Value) []acctest.Value { return all }
	groups := func(id string) acctest.Value {
		return value("Groups", id, set("vpc_security_group_ids", list(id)), set("security_groups", list(id)))
	}
	instances.RandomEdits(t, acctest.Edits[*awssim.Cloud]{Aspects: []aspect{
		{Name: "key", Effect: acctest.Replace, Values: values(value("KeyName", "deploy", `key_name = "deploy"`), value("KeyName", "ops", `key_name = "ops"`))},
		{
			Name: "type", Effect: acctest.Update, Drift: drift(func(i *awssim.Instance) { i.Type = "t3.medium" }),
			Values: values(value("Type", "t3.micro", ""), value("Type", "t3.large", `instance_type = "t3.large"`)),
		},
		{
			Name: "user data", Effect: acctest.Update, Drift: drift(func(i *awssim.Instance) { i.UserData = "echo drift" }),
			Values: values(
				value("UserData", "", "", `user_data = ""`),
				value("UserData", "echo 1", `user_data = "echo 1"`, set("user_data_base64", encoded("echo 1"))).InOtherPlaces(),
				value("UserData", "test", set("user_data", encoded("test")), set("user_data_base64", encoded("test"))).InOtherPlaces()),
		},
		{
			Name: "tags", Effect: acctest.Update, Drift: drift(func(i *awssim.Instance) { i.Tags["a"] = "drift" }),
			Values: values(value("Tags.a", "", "", "tags = {}"), value("Tags.a", "1", `tags = { a = "1" }`), value("Tags.a", "2", `tags = { a = 2 }`)),
		},
		{
			Name: "volume tags", Effect: acctest.Update,
			Values: values(value("Root.Tags.a", "", ""), value("Root.Tags.a", "1", `volume_tags = { a = "1" }`), value("Root.Tags.a", "2", `volume_tags = { a = "2" }`)),
		},
		{
			Name: "groups", Effect: acctest.Update, Values: values(groups(awssim.WebGroup), groups(awssim.AdminGroup)),
			Drift: drift(func(i *awssim.Instance) { i.Primary().Groups = []awssim.Group{{ID: "sg-drift", Name: "drift"}} }),
		},
		{
			Name: "profile", Effect: acctest.Update,
			Values: values(value("Profile", "", `iam_instance_profile = ""`), value("Profile", "app", `iam_instance_profile = "app"`), value("Profile", "batch", `iam_instance_profile = "batch"`)),
		},
		{
			Name: "check", Effect: acctest.Update,
			Values: values(value("Primary.SourceDestCheck", "true", "", "source_dest_check = true"), value("Primary.SourceDestCheck", "false", "source_dest_check = false")),
		},
		{
			Name: "hops", Effect: acctest.Update, Drift: drift(func(i *awssim.Instance) { i.Metadata.HopLimit = 9 }),
			Values: values(value("Metadata.HopLimit", "1", block("metadata_options", "http_put_response_hop_limit = 1")),
				value("Metadata.HopLimit", "2", block("metadata_options", "http_put_response_hop_limit = 2"))),
		},
	}})
}

func TestAccAWSInstance_deniedReads(t *testing.T) {
	t.Parallel()
	config := lines("subnet_id = null", set("security_groups", list("ssh")))
	session := created(t, config)
	before := session.State()
	session.Cloud.Deny("DescribeInstanceAttribute", "DescribeVolumes", "DescribeInstanceCreditSpecifications", "DescribeVpcs")
	session.Apply(config).Want(acctest.NoChange).
		WantWarning("user_data", "ec2:DescribeInstanceAttribute").WantWarning("root_block_device", "ec2:DescribeVolumes").
		WantWarning("credit_specification", "ec2:DescribeInstanceCreditSpecifications")
	session.State().Check(t, before)
	session.Plan(lines(config, "disable_api_stop = false")).Want(acctest.NoChange).WantWarning("disable_api_stop", "ec2:DescribeInstanceAttribute")

	session.Destroy()
	session.TryApply("").Want(acctest.Create).WantWarning("ec2:DescribeVpcs")
	session.Plan("").Want(acctest.NoChange)
	session.Destroy()
	session.TryApply(block("root_block_device", "volume_size = 9")).Want(acctest.Create).WantWarning("ec2:DescribeVolumes")
}

func TestAccAWSInstance_launchFailures(t *testing.T) {
	t.Parallel()
	t.Run("no capacity", func(t *testing.T) {
		instances.Session(t).TryApply(set("instance_type", awssim.ScarceType)).WantError(aws.CodeNoCapacity, "another instance_type").WantWrites("RunInstances")
	})
	t.Run("terminated at once", func(t *testing.T) {
		instances.Session(t).TryApply(block("root_block_device", `kms_key_id = "alias/missing"`)).WantError("terminated", "InvalidKMSKey")
	})
	t.Run("every answer lost", func(t *testing.T) {
		session := instances.Session(t)
		session.Provider = oneRetry
		session.Cloud.Inject(sim.Fault{Kind: sim.AnswerLost, Operation: "RunInstances"})
		session.Apply("")
		if live := session.Cloud.Live(); len(live) != 1 || live[0] != session.ID() {
			t.Errorf("the cloud has %v, and state has %q", live, session.ID())
		}
	})
	t.Run("timeout", func(t *testing.T) {
		session := instances.Session(t)
		session.Cloud.SetTransitionTime(time.Hour)
		session.TryApply(block("timeouts", `create = "3s"`)).WantError("timed out", "the instance is pending", "raise create")
		session.State().Check(t, facts{"id": lists.First(session.Cloud.Live()), "instance_state": "pending"})
	})
}

// refuse answers the first calls of an operation with an error of EC2's.
func refuse(operation string, times int, code, message string) sim.Fault {
	body := fmt.Sprintf("<Response><Errors><Error><Code>%s</Code><Message>%s</Message></Error></Errors></Response>", code, message)
	return sim.Fault{Kind: sim.Denied, Operation: operation, Times: times, Rewrite: func(sim.Response) sim.Response {
		return sim.Response{Status: http.StatusBadRequest, Body: []byte(body)}
	}}
}

func TestAccAWSInstance_eventualConsistency(t *testing.T) {
	t.Parallel()
	session := instances.Session(t)
	session.Cloud.Inject(refuse("RunInstances", 2, "InvalidParameterValue", "Invalid IAM Instance Profile name"))
	session.Cloud.Inject(refuse("ReplaceIamInstanceProfileAssociation", 2, "InvalidParameterValue", "The profile has no associated IAM Roles"))
	session.Cloud.Inject(refuse(startCall, 2, "InvalidParameterValue", "LaunchPlan instance type does not match attribute value"))
	for _, operation := range list("DescribeInstances", "DescribeVolumes", "DescribeInstanceAttribute", eniCall, "CreateTags") {
		session.Cloud.Inject(sim.Fault{Kind: sim.NotFound, Operation: operation, Times: 3})
	}
	config := lines("source_dest_check = false", block("root_block_device", `tags = { a = "1" }`))
	session.Apply(config + set("iam_instance_profile", "app"))
	session.Apply(config + lines(set("iam_instance_profile", "batch"), set("instance_type", "t3.large")))
	session.Record().Check(t, facts{"Profile": "batch", "State": "running", "Primary.SourceDestCheck": "false", "Root.Tags.a": "1"})
}

// The time that a call takes must not use up the retries that follow it.
func TestAccAWSInstance_slowFalseNotFound(t *testing.T) {
	t.Parallel()
	session := created(t)
	session.Cloud.Inject(sim.Fault{Kind: sim.NotFound, Operation: "TerminateInstances", Times: 1, Before: func() { time.Sleep(2 * aws.ShortRetry) }})
	session.Apply(set("ami", awssim.OtherImage)).Want(acctest.Replace).WantWrites("TerminateInstances", "TerminateInstances", "RunInstances")
}

// rewrite edits every answer from now on, in place of any other fault.
func rewrite(session *testSession, pattern, replacement string) {
	session.Cloud.LiftFaults()
	session.Cloud.Inject(sim.Fault{Rewrite: func(answer sim.Response) sim.Response {
		answer.Body = regexp.MustCompile(pattern).ReplaceAll(answer.Body, []byte(replacement))
		return answer
	}})
}

func omit(session *testSession, element string) {
	rewrite(session, "<"+element+">.*?</"+element+">", "")
}

func TestAccAWSInstance_omittedIsNotFalse(t *testing.T) {
	t.Parallel()
	enclave := block("enclave_options", "enabled = true")
	for name, c := range map[string]struct{ config, element string }{
		"root volume":         {block("root_block_device", "encrypted = true"), "encrypted"},
		"other volume":        {disk("sdf", "volume_size = 1", "encrypted = true"), "encrypted"},
		"hibernation":         {"hibernation = true", "configured"},
		"hibernation options": {"hibernation = true", "hibernationOptions"},
		"enclave":             {enclave, "enabled"},
		"enclave options":     {enclave, "enclaveOptions"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			session := created(t, c.config)
			before := session.State()
			omit(session, c.element)
			session.Apply(c.config).Want(acctest.NoChange).WantWarning("the cloud does not report")
			session.State().Check(t, before)
		})
	}
}

func TestAccAWSInstance_encryptionNeverReported(t *testing.T) {
	t.Parallel()
	encrypted := block("root_block_device", "encrypted = true")
	session := created(t, encrypted)
	omit(session, "encrypted")
	session.Import(session.ID())
	session.Plan(encrypted).Want(acctest.NoChange).WantWarning("has not reported whether the volume is encrypted")
	session.Plan(block("root_block_device", "encrypted = false")).Want(acctest.NoChange).WantNoWarning()
}

func TestAccAWSInstance_oddAnswers(t *testing.T) {
	t.Parallel()
	session := created(t, disk("sdf", "volume_size = 1"), spot())
	session.Provider = awsBlock("max_retries = 0")
	for _, element := range list("instanceState", "placement", "monitoring", "cpuOptions", "metadataOptions", "ebs", "attachment", "value", "size",
		"enclaveOptions", "hibernationOptions", "capacityReservationSpecification", "groupSet", "spotInstanceRequestSet", "Account") {
		omit(session, element)
		if outcome := session.Plan(lines(disk("sdf", "volume_size = 1"), spot())); outcome.Action == acctest.Create {
			t.Errorf("an answer without %s dropped the instance", element)
		}
	}
	rewrite(session, "<name>running</name>", "<name>pondering</name>")
	session.Refresh()
	session.State().Check(t, facts{"instance_state": "pondering"})

	session.Cloud.LiftFaults()
	session.Cloud.Inject(sim.Fault{Kind: sim.ErrorPage, Operation: "DescribeInstances"})
	session.Plan("").WantError("ec2:DescribeInstances", "HTTP 502")
}

// lockedBuffer takes log lines from calls that run side by side.
type lockedBuffer struct {
	sync.Mutex
	bytes.Buffer
}

func (b *lockedBuffer) Write(line []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.Buffer.Write(line)
}

func TestAccAWSInstance_logHoldsNoSecret(t *testing.T) {
	t.Parallel()
	const userData = "export PASSWORD=hunter2"
	var log lockedBuffer
	session := instances.Session(t)
	session.LogTo(&log)
	session.Provider = awsBlock(block("assume_role_with_web_identity", set("role_arn", role(awssim.Account)), set("web_identity_token", awssim.WebIdentityToken)))
	calls := session.Apply(lines(set("user_data", userData), set("ami", awssim.WindowsImage), "get_password_data = true")).Calls
	session.Cloud.Deny(attrCall)
	failed := session.TryApply(lines(set("user_data", userData+"!"), set("ami", awssim.WindowsImage))).WantError(attrCall)

	logged := log.String()
	for _, secret := range list("hunter2", encoded(userData)[:24], awssim.SecretKey, awssim.WebIdentityToken, awssim.PasswordData, "session-secret", "session-token", "Signature") {
		if strings.Contains(logged+strings.Join(failed.Errors, ""), secret) {
			t.Errorf("the log or an error holds %q", secret)
		}
	}
	for _, call := range append(calls, failed.Calls...) {
		if !regexp.MustCompile(fmt.Sprintf(`"operation":"\w+:%s","request_id":"%s","status":%d`, call.Operation, call.RequestID, call.Status)).MatchString(logged) {
			t.Errorf("the log lacks %s with its request id and status", call.Operation)
		}
	}
}
