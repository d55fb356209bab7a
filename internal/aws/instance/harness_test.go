package instance

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest/awstest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/awssim"
)

type (
	facts       = acctest.Facts
	stage       = acctest.Stage
	testSession = acctest.Session[*awssim.Cloud]
)

const (
	stopWarning = "stops the instance"
	stopCall    = "StopInstances"
	startCall   = "StartInstances"
	attrCall    = "ModifyInstanceAttribute"
	eniCall     = "ModifyNetworkInterfaceAttribute"
)

var instances = acctest.Resource[*awssim.Cloud]{
	Cloud: aws.Cloud.Load(Resource),
	Type:  typeName,
	Start: func() *awssim.Cloud {
		cloud := awssim.Start()
		for n := range 20 {
			cloud.AddInterface(spareInterface(n))
		}
		return cloud
	},
	Base:    lines(set("ami", awssim.Image), set("instance_type", "t3.micro"), set("subnet_id", awssim.Subnet)),
	Inspect: inspect,
	Live:    (*awssim.Cloud).Live,
	Running: func(cloud *awssim.Cloud, id string) (running bool) {
		cloud.Edit(id, func(i *awssim.Instance) { running = i.State == "running" })
		return running
	},
}

func TestMain(m *testing.M) { awstest.Main(m) }

func spareInterface(n int) string { return fmt.Sprintf("eni-0aaaaaaaaaaaaaa%02d", n) }

// inspect returns the simulator's record, with its parts under handy names.
func inspect(cloud *awssim.Cloud, id string) any {
	var record json.RawMessage
	cloud.Edit(id, func(i *awssim.Instance) {
		if i.State == "terminated" {
			return
		}
		disks := map[string]*awssim.Volume{}
		for _, volume := range i.Volumes {
			disks[strings.TrimPrefix(volume.Device, "/dev/")] = volume
		}
		primary := i.Primary()
		record, _ = json.Marshal(struct {
			*awssim.Instance
			Root                                   *awssim.Volume
			Disks                                  map[string]*awssim.Volume
			Primary                                *awssim.Interface
			Profile, Groups, IPv6s, SecondaryIPs   string
			HasPublicIP, HasPrimaryIPv6, Monitored bool
		}{
			i, i.Root(), disks, primary,
			i.ProfileName(), joined(primary.GroupIDs()...), joined(primary.IPv6...), joined(primary.SecondaryIPs...),
			primary.PublicIP() != "", primary.PrimaryIPv6 != "", i.Monitoring == "enabled" || i.Monitoring == "pending",
		})
	})
	return record
}

func joined(items ...string) string { return strings.Join(slices.Sorted(slices.Values(items)), " ") }

// created returns a session whose instance exists.
func created(t *testing.T, config ...string) *testSession {
	t.Helper()
	session := instances.Session(t)
	session.Apply(lines(config...))
	return session
}

func outside(t *testing.T, session *testSession, action string) {
	t.Helper()
	if _, err := session.Cloud.Outside(action, map[string]string{"InstanceId": session.ID()}); err != nil {
		t.Fatal(err)
	}
}

func lines(pieces ...string) string { return strings.Join(pieces, "\n") + "\n" }

// set writes an argument. JSON is HCL too.
func set(name string, value any) string {
	encoded, _ := json.Marshal(value)
	return name + " = " + string(encoded)
}

func block(name string, body ...string) string { return name + " {\n" + lines(body...) + "}" }

func list(items ...string) []string { return append([]string{}, items...) }

func duringStop(writes ...string) []string {
	return slices.Concat(list(stopCall), writes, list(startCall))
}

func awsBlock(body ...string) string { return block("aws", body...) }

func disk(device string, body ...string) string {
	return block("ebs_block_device", append(body, set("device_name", "/dev/"+device))...)
}

func borrowedInterface(deleted bool) string {
	return "subnet_id = null\n" + block("network_interface", set("network_interface_id", spareInterface(0)), "device_index = 0", set("delete_on_termination", deleted))
}
