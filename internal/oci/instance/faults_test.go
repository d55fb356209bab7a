package instance_test

import (
	"testing"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest/ocitest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ocisim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

const forever = time.Hour

func TestAccOCICoreInstance_sweep(t *testing.T) {
	t.Parallel()
	const reservation = "ocid1.capacityreservation.oc1.phx.one"
	private := vnic("assign_public_ip = false")
	instances.Sweep(t, acctest.Sweep[*ocisim.Cloud]{
		Provider: ocitest.BriefRetries,

		Created: stage{Cloud: facts{"Instance.lifecycleState": "RUNNING", "PublicIP.lifetime": "EPHEMERAL"}},
		Updated: stage{
			Config: lines(
				`compartment_id = "ocid1.compartment.oc1..other"`, `shape = "VM.Standard2.2"`, `state = "STOPPED"`,
				`defined_tags = { "Operations.Team" = "web" }`, `security_attributes = { "zpr.level.value" = "low", "zpr.level.mode" = "enforce" }`,
				fromImage(imageOne, "boot_volume_size_in_gbs = 60", quoted("kms_key_id", keyOne)),
				vnic("assign_public_ip = false", `defined_tags = { "Operations.Team" = "web" }`),
			),
			Cloud: facts{
				"Instance.compartmentId": "ocid1.compartment.oc1..other", "Instance.shape": "VM.Standard2.2", "Instance.lifecycleState": "STOPPED",
				"Instance.definedTags.Operations.Team": "web", "Instance.securityAttributes.zpr.level.value": "low",
				"BootVolume.sizeInGBs": "60", "BootVolume.kmsKeyId": keyOne, "VNIC.publicIp": "", "VNIC.definedTags.Operations.Team": "web", "Reboots": "1",
			},
		},
		Replaced: stage{Config: fromImage(imageTwo) + private, Cloud: facts{"Instance.imageId": imageTwo}},
		// A start excludes the stop, and a reservation has a call of its own only while the shape stays.
		MoreUpdates: []acctest.Transition{{
			From: stage{Config: `state = "STOPPED"`},
			To: stage{
				Config: lines(`state = "RUNNING"`, quoted("capacity_reservation_id", reservation)),
				Cloud:  facts{"Instance.lifecycleState": "RUNNING", "Instance.capacityReservationId": reservation},
			},
		}},
	})
}

// The sweep's update takes the public IP away. This is the other direction.
func TestAccOCICoreInstance_publicIPIsCreatedOnce(t *testing.T) {
	t.Parallel()
	s := instances.Session(t)
	s.Apply(vnic("assign_public_ip = false"))
	s.Cloud.Inject(sim.Fault{Kind: sim.AnswerLost, Operation: "CreatePublicIp", Times: 1})
	s.Apply("").WantWrites("CreatePublicIp", "CreatePublicIp")
}

type aspect = acctest.Aspect[*ocisim.Cloud]

func drifting(change func(ocisim.Machine)) func(*ocisim.Cloud, string) {
	return func(cloud *ocisim.Cloud, id string) { cloud.Edit(id, change) }
}

func TestAccOCICoreInstance_randomEdits(t *testing.T) {
	t.Parallel()
	instances.RandomEdits(t, acctest.Edits[*ocisim.Cloud]{
		Aspects: []aspect{
			{Name: "state", Effect: acctest.Update, Values: []acctest.Value{
				spelled("Instance.lifecycleState", "RUNNING", `state = "RUNNING"`, `state = "running"`),
				spelled("Instance.lifecycleState", "STOPPED", `state = "STOPPED"`, `state = "Stopped"`),
			}},
			{Name: "tags", Effect: acctest.Update, Values: []acctest.Value{
				spelled("Instance.definedTags.Operations.Team", "a", `defined_tags = { "operations.TEAM" = "a" }`),
				spelled("Instance.definedTags.Operations.Team", "", "defined_tags = {}"),
			}, Drift: drifting(func(m ocisim.Machine) { m.Instance.Defined["Operations"] = map[string]string{"Team": "drift"} })},
			{Name: "json", Effect: acctest.Update, Values: []acctest.Value{
				spelled("Instance.extendedMetadata.app.a", "1", `extended_metadata = { app = "{\"a\":1,\"b\":2}" }`, `extended_metadata = { app = "{ \"b\": 2, \"a\": 1 }" }`),
				spelled("Instance.extendedMetadata.app", "text", `extended_metadata = { app = "text" }`, `extended_metadata = { app = "\"text\"" }`),
			}, Drift: drifting(func(m ocisim.Machine) { m.Instance.ExtendedMetadata["app"] = []byte("7") })},
			{Name: "size", Effect: acctest.Update, Values: []acctest.Value{
				spelled("Instance.shapeConfig.ocpus", "1", flex("ocpus = 1", "memory_in_gbs = 16"), flex("vcpus = 2", "memory_in_gbs = 16")),
				spelled("Instance.shapeConfig.ocpus", "2", flex("ocpus = 2", "memory_in_gbs = 16"), flex("ocpus = 2", "vcpus = 4", "memory_in_gbs = 16")),
			}, Drift: drifting(func(m ocisim.Machine) { m.Instance.ShapeConfig.MemoryInGBs = 12 })},
			{Name: "image", Effect: acctest.Replace, Values: []acctest.Value{
				spelled("Instance.imageId", imageOne, quoted("source_id", imageOne)),
				spelled("Instance.imageId", imageTwo, quoted("source_id", imageTwo)),
			}},
			{Name: "vpus", Effect: acctest.Update, Values: []acctest.Value{
				spelled("BootVolume.vpusPerGB", "10", "boot_volume_vpus_per_gb = 10", `boot_volume_vpus_per_gb = "010"`),
				spelled("BootVolume.vpusPerGB", "20", "boot_volume_vpus_per_gb = 20"),
			}, Drift: drifting(func(m ocisim.Machine) { m.BootVolume.VPUsPerGB = 30 })},
			{Name: "address", Effect: acctest.Update, Values: []acctest.Value{
				spelled("PublicIP.lifetime", "EPHEMERAL", "", `assign_public_ip = "1"`, "assign_public_ip = true"),
				spelled("PublicIP.lifetime", "", "assign_public_ip = false", `assign_public_ip = "F"`),
			}},
			{Name: "host", Effect: acctest.Update, Values: []acctest.Value{
				spelled("VNIC.hostnameLabel", "one", `hostname_label = "one"`, `hostname_label = "ONE"`),
				spelled("VNIC.hostnameLabel", "two", `hostname_label = "Two"`),
			}, Drift: drifting(func(m ocisim.Machine) { m.VNIC.HostnameLabel = "drift" })},
		},
		Render: func(p map[string]string) string {
			return lines(p["state"], p["tags"], p["json"], p["size"],
				block("source_details", `source_type = "image"`, p["image"], p["vpus"]), vnic(p["address"], p["host"]))
		},
	})
}
