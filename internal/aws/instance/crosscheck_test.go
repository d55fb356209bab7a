//go:build crosscheck

package instance

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/awssim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/tfcli"
)

// need ends the test on an error, as in need(os.ReadFile(name))(t).
func need[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// The real hashicorp/aws makes the instances, we take them over and change them,
// and it takes them back, with one that we made.
func TestCrosscheck_upstream(t *testing.T) {
	t.Parallel()
	folder, cloud := instances.Folder(t, need(tfcli.Find(t.Context(), tfcli.Chosen()[0]))(t))
	folder.Overrides["hashicorp/aws"] = need(tfcli.Upstream(t.Context(), "aws"))(t)
	defaults := block("default_tags", `tags = { Team = "platform" }`)
	folder.Provider = awsBlock(defaults)

	on := func(overlay ...string) string { return need(acctest.Overlay(instances.Base, lines(overlay...)))(t) }
	rich := acctest.FixtureBody(t, "testdata/rich/main.tf")
	bodies := map[string]string{
		"minimal":  acctest.FixtureBody(t, "testdata/minimal/main.tf"),
		"rich":     rich,
		"template": on(fromTemplate, template(set("name", "web")), "lifecycle { ignore_changes = [user_data] }"),
		"spot": on(block("instance_market_options", `market_type = "spot"`, block("spot_options", persistent, `max_price = "0.1"`)),
			`volume_tags = { Backup = "daily" }`, `user_data_base64 = "H4v/AA=="`),
		"default_vpc": on("subnet_id = null", `security_groups = ["ssh"]`, block("ephemeral_block_device", `device_name = "/dev/sdb"`, `virtual_name = "ephemeral0"`)),
		"interface":   on("subnet_id = null", block("network_interface", set("network_interface_id", spareInterface(0)), "device_index = 0")),
		"options": on(`instance_type = "m5.xlarge"`, "associate_public_ip_address = true", `secondary_private_ips = ["10.20.1.9"]`, "ipv6_address_count = 2",
			`placement_group = "racks"`, "monitoring = true", block("cpu_options", "core_count = 1", "threads_per_core = 2"),
			block("credit_specification", "cpu_credits = null"), block("maintenance_options", `auto_recovery = "disabled"`),
			block("private_dns_name_options", `hostname_type = "resource-name"`),
			block("capacity_reservation_specification", `capacity_reservation_preference = "none"`),
			block("secondary_network_interface", `secondary_subnet_id = "ss-01"`, "network_card_index = 1")),
	}
	configure := func(provider string) {
		resources := block(`provider "aws"`, defaults) + "\n"
		for name, body := range bodies {
			resources += block(fmt.Sprintf("resource %q %q", typeName, name), provider, body) + "\n"
		}
		folder.Configure(resources)
	}
	const ours = "provider = patched"

	configure("")
	folder.Must("apply")
	configure(ours)
	folder.WantEmptyPlan()
	folder.WantEmptyPlan("-refresh=false")

	bodies["minimal"] = on(`tags = { Name = "web" }`, `user_data = "echo 1"`)
	bodies["rich"] = strings.NewReplacer("t3.small", "t3.large", "= 50", "= 60", "nat-logs", "logs").Replace(rich)
	bodies["ours"] = rich
	configure(ours)
	if actions := folder.Apply().Actions; len(actions) != 3 || actions["aws_instance.minimal"] != "update" || actions["aws_instance.rich"] != "update" {
		t.Errorf("the edits planned %v, want two updates and a create", actions)
	}

	configure("")
	folder.WantEmptyPlan()
	folder.Must("destroy")
	if live := cloud.Live(); len(live) > 0 {
		t.Errorf("upstream's destroy left %v", live)
	}
}

// startMoto returns the URL of a moto server that ends with the test.
func startMoto(t *testing.T) string {
	t.Helper()
	dir := need(tfcli.Conda(t.Context(), "moto=5.1.22", "flask", "flask-cors"))(t)
	free := need(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))(t)
	address := free.Addr().String()
	_ = free.Close()
	host, port, _ := net.SplitHostPort(address)

	server := exec.CommandContext(t.Context(), filepath.Join(dir, "bin", "moto_server"), "-H", host, "-p", port)
	server.Env = list("PATH="+os.Getenv("PATH"), "HOME="+t.TempDir(), "AWS_EC2_METADATA_DISABLED=true")
	need(server, server.Start())(t)
	t.Cleanup(func() { _ = server.Wait() }) // The test's context has killed it.
	need(server, wait.AtMost(t.Context(), 3*time.Minute, "moto", func(ctx context.Context) (string, error) {
		connection, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		if err != nil {
			return err.Error(), nil //nolint:nilerr // It is not listening yet.
		}
		return wait.Done, connection.Close()
	}))(t)
	return "http://" + address
}

// moto is an EC2 that shares no code with the simulator, but models less of it.
func TestCrosscheck_moto(t *testing.T) {
	t.Parallel()
	ctx, url := t.Context(), startMoto(t)
	moto := &awssim.Cloud{Server: &sim.Server{URL: url}} // only for its Env
	api := ec2.New(ec2.Options{
		Region: awssim.Region, BaseEndpoint: &url, Credentials: credentials.NewStaticCredentialsProvider(awssim.AccessKey, awssim.SecretKey, ""),
	})
	vpc := need(api.CreateVpc(ctx, &ec2.CreateVpcInput{CidrBlock: new("10.20.0.0/16")}))(t).Vpc.VpcId
	subnet := need(api.CreateSubnet(ctx, &ec2.CreateSubnetInput{VpcId: vpc, CidrBlock: new("10.20.1.0/24")}))(t).Subnet.SubnetId
	group := need(api.CreateSecurityGroup(ctx, &ec2.CreateSecurityGroupInput{VpcId: vpc, GroupName: new("web"), Description: new("web")}))(t).GroupId
	need(api.CreateKeyPair(ctx, &ec2.CreateKeyPairInput{KeyName: new("deploy")}))(t)
	request := need(http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader("Action=CreateInstanceProfile&Version=2010-05-08&InstanceProfileName=app")))(t)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential="+awssim.AccessKey+"/20200101/us-east-1/iam/aws4_request") // moto routes by it.
	_ = need(http.DefaultClient.Do(request))(t).Body.Close()                                                                    //nolint:bodyclose // It is closed here.

	folder := acctest.NewFolder(t, need(tfcli.Find(ctx, tfcli.Chosen()[0]))(t), moto.Env())
	folder.Provider = awsBlock("max_retries = 1", block("default_tags", `tags = { Team = "platform" }`))
	const address = "aws_instance.web"
	configure := func(size int, body ...string) {
		folder.Configure(acctest.Block(typeName, "web", lines(append(body,
			set("ami", awssim.Image), set("subnet_id", *subnet), set("vpc_security_group_ids", list(*group)), `key_name = "deploy"`, `user_data = "echo 1"`,
			block("root_block_device", set("volume_size", size), `volume_type = "gp3"`, set("tags", tags{"Size": strconv.Itoa(size)})),
			disk("sdf", set("volume_size", size+1), set("delete_on_termination", size > 10)),
			block("metadata_options", `http_tokens = "required"`, set("http_put_response_hop_limit", size/10)),
		)...)))
	}
	describe := func() *aws.Instance {
		found := need(api.DescribeInstances(ctx, &ec2.DescribeInstancesInput{}))(t).Reservations
		if len(found) != 1 {
			t.Fatalf("moto has %d instances, want 1", len(found))
		}
		return &aws.Instance{Instance: found[0].Instances[0]}
	}

	configure(10, `instance_type = "t3.micro"`, "source_dest_check = false", `iam_instance_profile = "app"`, `tags = { Name = "a" }`)
	folder.Apply()
	if live := describe(); values.From(live.Primary().SourceDestCheck) || live.IamInstanceProfile == nil {
		t.Errorf("after the create, moto has the check %v and the profile %v", values.From(live.Primary().SourceDestCheck), live.IamInstanceProfile)
	}

	configure(20, `instance_type = "m5.large"`, "ebs_optimized = true", `iam_instance_profile = ""`, `tags = { Role = "b" }`, "disable_api_termination = true",
		"force_destroy = true", `secondary_private_ips = ["10.20.1.200"]`, `instance_initiated_shutdown_behavior = "terminate"`)
	if action := folder.Apply().Actions[address]; action != "update" {
		t.Errorf("the edits planned %q", action)
	}
	live := describe()
	root := need(api.DescribeVolumes(ctx, &ec2.DescribeVolumesInput{VolumeIds: list(folder.State()[address]["root_block_device.0.volume_id"])}))(t).Volumes[0]
	if got, want := fmt.Sprintln(live.InstanceType, live.StateName(), values.From(live.EbsOptimized), live.IamInstanceProfile, secondaryIPs(live.Primary()), values.From(root.Size)),
		"m5.large running true <nil> [10.20.1.200] 20\n"; got != want {
		t.Errorf("after the update, moto has %s, want %s", got, want)
	}

	need(folder.Run(ctx, "state", "rm", address))(t)
	need(folder.Run(ctx, "import", address, *live.InstanceId))(t)
	folder.Apply() // An import cannot know force_destroy.
	if imported := folder.State()[address]; imported["id"] != *live.InstanceId || imported["user_data"] != "echo 1" {
		t.Errorf("the import holds %v", imported)
	}
	folder.Must("destroy")
	if state := describe().StateName(); state != types.InstanceStateNameTerminated {
		t.Errorf("after the destroy, the instance is %s", state)
	}
}
