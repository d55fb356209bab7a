package instance

import (
	"crypto/sha1"
	"encoding/json"
	"fmt"
	"maps"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/awssim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

const richUserData = "#!/bin/sh\nsysctl -w net.ipv4.ip_forward=1\n"

// sampleProviders are the settings with which upstream wrote the sample states.
var sampleProviders = map[string]string{
	"minimal": "",
	"rich":    awsBlock(block("default_tags", set("tags", tags{"Environment": "staging", "Team": "platform"}))),
}

// takenOver returns a session with a state of upstream's, in which the given
// attributes are replaced, and with the configuration that goes with it.
func takenOver(t *testing.T, sample string, version int64, replaced map[string]any) *testSession {
	t.Helper()
	session := instances.Session(t)
	session.Cloud.SeedAdopted()
	session.Provider, session.Base = sampleProviders[sample], acctest.FixtureBody(t, "testdata/"+sample+"/main.tf")
	stored := acctest.OnlyInstance(t, "testdata/"+sample+"/terraform.tfstate")
	var attributes map[string]any
	if err := json.Unmarshal(stored.Attributes, &attributes); err != nil {
		t.Fatal(err)
	}
	maps.Copy(attributes, replaced)
	stored.Attributes, _ = json.Marshal(attributes)
	stored.SchemaVersion = version
	if errors := session.Load(stored).Errors; errors != nil {
		t.Fatal(errors)
	}
	return session
}

func wantNoChange(t *testing.T, session *testSession, config string) {
	t.Helper()
	for _, session.NoRefresh = range []bool{true, false} {
		session.Plan(config).Want(acctest.NoChange).WantNoWarning()
	}
}

func TestAccAWSInstance_takeover(t *testing.T) {
	t.Parallel()
	for sample := range sampleProviders {
		t.Run(sample, func(t *testing.T) {
			wantNoChange(t, takenOver(t, sample, 2, nil), "")
			acctest.EachCLI(t, func(t *testing.T, cli string) {
				folder, cloud := instances.Folder(t, cli)
				cloud.SeedAdopted()
				folder.Provider = sampleProviders[sample]
				name := map[string]string{"minimal": "web", "rich": "nat"}[sample]
				folder.Configure(acctest.Block(typeName, name, acctest.FixtureBody(t, "testdata/"+sample+"/main.tf")))
				folder.LoadState("testdata/" + sample + "/terraform.tfstate")
				folder.WantEmptyPlan("-refresh=false")
				folder.WantEmptyPlan()
			})
		})
	}
}

func TestAccAWSInstance_version1(t *testing.T) {
	t.Parallel()
	older := func(userData string) map[string]any {
		return map[string]any{
			"region": nil, "force_destroy": nil, "cpu_core_count": 1, "cpu_threads_per_core": 2,
			"user_data": fmt.Sprintf("%x", sha1.Sum([]byte(userData))), "user_data_replace_on_change": true,
		}
	}
	const replacing = "user_data_replace_on_change = true\n"

	session := takenOver(t, "rich", 1, older(richUserData))
	session.State().Check(t, facts{"cpu_options.0.core_count": "1", "cpu_options.0.threads_per_core": "2"})
	wantNoChange(t, session, replacing)
	wantNoChange(t, session, replacing+set("region", awssim.Region))
	session.NoRefresh = true
	session.Plan(replacing + set("user_data", "echo other")).Want(acctest.Replace)
	session.Refresh()
	session.State().Check(t, facts{"user_data": richUserData, "region": awssim.Region})

	wantNoChange(t, takenOver(t, "minimal", 1, older("")), replacing)
}

func TestAccAWSInstance_version0(t *testing.T) {
	t.Parallel()
	stored := acctest.OnlyInstance(t, "testdata/minimal/terraform.tfstate")
	stored.SchemaVersion = 0
	instances.Session(t).Load(stored).WantError("version 0", "too old", "import it")
}

func TestAccAWSInstance_import(t *testing.T) {
	t.Parallel()
	session := takenOver(t, "rich", 2, nil)
	for _, imported := range []func() *acctest.Outcome{
		func() *acctest.Outcome { return session.Import(awssim.RichInstance) },
		func() *acctest.Outcome { return session.Import(awssim.RichInstance + "@us-east-1") },
		func() *acctest.Outcome {
			return session.ImportIdentity(`{"id":"` + awssim.RichInstance + `","region":null,"account_id":"` + awssim.Account + `"}`)
		},
	} {
		imported().WantWrites().WantNoWarning()
		session.State().Check(t, facts{"id": awssim.RichInstance, "user_data": richUserData, "network_interface.#": "0"})
		wantNoChange(t, session, "")
	}

	session.ImportIdentity(`{"id":"`+awssim.RichInstance+`","region":null,"account_id":"`+awssim.OtherAccount+`"}`).
		WantError(awssim.Account, awssim.OtherAccount)
	session.Import(awssim.RichInstance+"@eu-west-1").WantError("does not exist", "region")
	for _, malformed := range []string{"web", "i-12", awssim.RichInstance + "@", "*", awssim.RichInstance + "@evil.example/"} {
		session.Import(malformed).WantError("i-0123456789abcdef0@eu-west-1")
	}
}

func TestAccAWSInstance_importMatches(t *testing.T) {
	t.Parallel()
	for name, config := range map[string]string{
		"another region":  lines("subnet_id = null", set("region", "eu-west-1"), set("security_groups", list("ssh"))),
		"launch template": fromTemplate + template(set("name", "web")),
		"version number":  fromTemplate + template(set("name", "web"), set("version", "1")),
		"spot":            spot(persistent, set("max_price", "0.1")),
		"binary data":     set("user_data_base64", "H4v/AA=="),
		"interface":       "subnet_id = null\n" + block("network_interface", set("network_interface_id", spareInterface(0)), "device_index = 0"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			session := created(t, config)
			session.Import(session.ID() + "@" + session.State()["region"])
			session.Plan(config).Want(acctest.NoChange)
		})
	}
}

func TestAccAWSInstance_importRecordsVolumeTags(t *testing.T) {
	t.Parallel()
	config := lines(`volume_tags = { a = "1" }`, disk("sdf", "volume_size = 1"))
	session := created(t, config)
	session.Import(session.ID())
	session.TryApply(config).WantWrites()
	session.Plan(config).Want(acctest.NoChange)
}

func TestAccAWSInstance_importRecordsEphemeralDevices(t *testing.T) {
	t.Parallel()
	config := block("ephemeral_block_device", `device_name = "/dev/sdb"`, `virtual_name = "ephemeral0"`)
	session := created(t, config)
	session.Import(session.ID())
	session.Apply(config).Want(acctest.StateOnly).WantWarning("recorded, not sent")
}

func TestAccAWSInstance_importBlocks(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		folder, cloud := instances.Folder(t, cli)
		cloud.SeedAdopted()
		folder.Provider = sampleProviders["rich"]
		folder.Configure(lines(
			acctest.Block(typeName, "nat", acctest.FixtureBody(t, "testdata/rich/main.tf")),
			block("import", "provider = patched", "to = aws_instance.nat", set("id", awssim.RichInstance)),
			block(`output "root"`, "value = aws_instance.nat.root_block_device[0].volume_id"),
		))
		if action := folder.Apply().Actions["aws_instance.nat"]; action != "import" || len(cloud.Calls().Writes()) > 0 {
			t.Errorf("the action is %q and the writes are %v, want an import alone", action, cloud.Calls().Writes().Operations())
		}
	})
}

func TestAccAWSInstance_disappears(t *testing.T) {
	t.Parallel()
	for _, forgotten := range []bool{false, true} {
		session := created(t)
		outside(t, session, "TerminateInstances")
		if forgotten {
			session.Cloud.Forget(session.ID())
		}
		session.Plan("").Want(acctest.Create)
		session.NoRefresh = true
		session.Destroy()
	}
}

func TestAccAWSInstance_goneNeedsProof(t *testing.T) {
	t.Parallel()
	session := created(t)
	session.Cloud.Inject(sim.Fault{Kind: sim.NotFound, Operation: "DescribeInstances"})
	session.Plan("").WantError("does not list " + session.ID())

	session.Cloud.LiftFaults()
	session.Cloud.Inject(sim.Fault{Kind: sim.NotFound, Operation: "TerminateInstances"})
	session.TryDestroy().WantError(aws.CodeNoInstance)
	if session.ID() == "" {
		t.Error("an instance that still runs has left the state")
	}
}

func TestAccAWSInstance_wrongAccountOrRegion(t *testing.T) {
	t.Parallel()
	session := created(t)
	other := lines(set("access_key", awssim.OtherAccessKey), set("secret_key", awssim.OtherSecretKey))
	for _, session.Provider = range list(awsBlock(other), awsBlock(other, "skip_credentials_validation = true")) {
		session.Plan("").WantError(awssim.Account, awssim.OtherAccount, "profile")
		session.TryDestroy().WantError(awssim.Account, awssim.OtherAccount)
	}

	session.Provider = awsBlock(set("region", "eu-west-1"))
	session.Plan("").WantError("us-east-1", "eu-west-1")
	session.Plan(set("region", awssim.Region)).Want(acctest.NoChange)
}
