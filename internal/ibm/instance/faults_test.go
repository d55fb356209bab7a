package instance_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ibmsim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

func TestInstance_sweep(t *testing.T) {
	t.Parallel()
	const mixedPools = "pi_storage_pool_affinity = false\n"
	resource.Sweep(t, acctest.Sweep[*ibmsim.Cloud]{
		Created: stage{
			Config: ibmi + list("pi_user_tags", "old") + list("pi_volume_ids", ibmsim.DataVolume) + vpmem("old", 1) + serial("auto-assign") +
				set("pi_placement_group_id", ibmsim.PlacementGroup) + nic("private", inGroup(ibmsim.WebSecurityGroup)) + public,
			Cloud: facts{"Tags.0": "old", "networks.#": "2"},
		},
		Updated: stage{
			Config: ibmi + list("pi_user_tags", "new") + list("pi_volume_ids", ibmsim.LogVolume) + vpmem("new", 2) + serial(ibmsim.ReservedSerial) +
				set("pi_placement_group_id", ibmsim.OtherPlacementGroup) + nic("private", inGroup(ibmsim.DatabaseSecurityGroup)) + backup +
				capped + set("pi_storage_type", "tier1") + set("pi_pin_policy", "hard") + set("pi_virtual_optical_device", "attach") +
				metadataOn + profile(`name = "one"`) + mixedPools + "pi_memory = 8\npi_ibmi_css = true",
			Cloud: facts{
				"Tags.#": "1", "Tags.0": "new", "volumeIDs.#": "2", "volumeIDs.1": ibmsim.LogVolume, "vpmemVolumes.#": "1", "vpmemVolumes.0.size": "2",
				"virtualSerialNumber.serial": ibmsim.ReservedSerial, "placementGroup": ibmsim.OtherPlacementGroup, "procType": "capped", "BootTier": "tier1",
				"networks.#": "2", "networks.0.networkName": "backup", "networks.1.networkSecurityGroupIDs.0": ibmsim.DatabaseSecurityGroup,
				"pinPolicy": "hard", "OpticalDevice": "attach", "metadataService.enabled": "true", "defaultTrustedProfile.target.name": "one",
				"storagePoolAffinity": "false", "memory": "8", "softwareLicenses.ibmiCSS": "true",
			},
		},
		// These two steps write only when the update goes the other way.
		MoreUpdates: []acctest.Transition{{
			From: stage{Config: metadataOn + profile(`name = "one"`) + mixedPools},
			To:   stage{Config: metadataOn, Cloud: facts{"defaultTrustedProfile.target.name": "", "storagePoolAffinity": "true"}},
		}},
		Replaced: stage{
			Config: sap(ibmsim.SmallSAPProfile) + set("pi_virtual_optical_device", "attach"),
			Cloud:  facts{"sapProfile.profileID": ibmsim.SmallSAPProfile, "OpticalDevice": "attach"},
		},
	})
}

func spelled(cloud facts, spellings ...string) acctest.Value {
	return acctest.Value{Spellings: spellings, Cloud: cloud}
}

func outside(change func(*ibmsim.Instance)) func(*ibmsim.Cloud, string) {
	return func(cloud *ibmsim.Cloud, id string) { cloud.Edit(first(id), change) }
}

func TestInstance_randomEdits(t *testing.T) {
	t.Parallel()
	type values = []acctest.Value
	resource.RandomEdits(t, acctest.Edits[*ibmsim.Cloud]{Aspects: []acctest.Aspect[*ibmsim.Cloud]{
		{Name: "image", Effect: acctest.Replace, Values: values{
			spelled(facts{"imageID": ibmsim.RHELImage}, "", set("pi_image_id", "RHEL9-SP2")),
			spelled(facts{"imageID": ibmsim.SLESImage}, set("pi_image_id", ibmsim.SLESImage), set("pi_image_id", "SLES15-SP5")),
		}},
		{Name: "memory", Effect: acctest.Update, Drift: outside(func(i *ibmsim.Instance) { i.Memory = new(6.0) }), Values: values{
			spelled(facts{"memory": "4"}, "", `pi_memory = "4.0"`),
			spelled(facts{"memory": "64"}, "pi_memory = 64"),
		}},
		{Name: "pin", Effect: acctest.Update, Drift: outside(func(i *ibmsim.Instance) { i.PinPolicy = "soft" }), Values: values{
			spelled(facts{"pinPolicy": "none"}, "", set("pi_pin_policy", "none")),
			spelled(facts{"pinPolicy": "hard"}, set("pi_pin_policy", "hard")),
		}},
		{Name: "tier", Effect: acctest.Update, Drift: func(cloud *ibmsim.Cloud, id string) { cloud.SetBootTier(first(id), "tier0") }, Values: values{
			spelled(facts{"BootTier": "tier3"}, set("pi_storage_type", "tier3")),
			spelled(facts{"BootTier": "tier1"}, set("pi_storage_type", "tier1")),
		}},
		{Name: "tags", Effect: acctest.Update, Drift: func(cloud *ibmsim.Cloud, id string) { cloud.SetTags(first(id), "other") }, Values: values{
			spelled(facts{"Tags.0": ""}, "pi_user_tags = []"),
			spelled(facts{"Tags.#": "2", "Tags.0": "a:b"}, list("pi_user_tags", "a:b", "web"), list("pi_user_tags", "Web", "A:b")),
		}},
		{Name: "networks", Effect: acctest.Update, Values: values{
			spelled(facts{"networks.#": "1", "networks.0.networkName": "private"}, "", nic("private")),
			spelled(facts{"networks.#": "2", "networks.0.networkName": "backup"}, backup+public, nic("public")+nic("backup")).InOtherPlaces(),
		}},
		{Name: "vpmem", Effect: acctest.Update, Values: values{
			spelled(facts{"vpmemVolumes.#": ""}, ""),
			spelled(facts{"vpmemVolumes.#": "1", "vpmemVolumes.0.name": "c"}, vpmem("c", 1)),
			spelled(facts{"vpmemVolumes.#": "2"}, vpmem("a", 1)+vpmem("b", 2), vpmem("b", 2)+vpmem("a", 1)).InOtherPlaces(),
		}},
	}})
}

func TestFaults_driftInAttachmentsIsUndone(t *testing.T) {
	config := private + public + list("pi_volume_ids", ibmsim.DataVolume) + metadataOn + profile(`name = "one"`)
	s := created(t, config)
	s.Cloud.Detach(first(s.ID()), ibmsim.DataVolume)
	edit(s, func(instance *ibmsim.Instance) {
		instance.Networks, instance.DefaultTrustedProfile = instance.Networks[:1], nil
		instance.ServerName, instance.PlacementGroup = new("other"), new(ibmsim.PlacementGroup)
	})
	s.Apply(config).WantWrites(put, ibmsim.LeavePlacementGroup, ibmsim.AddNetwork, ibmsim.AttachVolume, put)
}

func TestFaults_aFailedBuildKeepsTheID(t *testing.T) {
	s := start(t)
	s.Cloud.FailBuilds("No valid host was found")
	s.TryApply("").WantError("ERROR", "No valid host was found")
	s.State().Check(t, facts{"instance_id": s.Cloud.InstanceIDs()[0], "status": "ERROR", "fault.code": "500", "fault.message": "No valid host was found"})
	s.Cloud.FailBuilds("")
	s.Apply("").Want(acctest.Replace)
}

func TestFaults_aTimeoutNamesWhatIsPending(t *testing.T) {
	for pending, test := range map[string]struct {
		config     string
		transition time.Duration
	}{
		`the status is "BUILD"`:        {"", time.Hour},
		`pi_health_status = "WARNING"`: {set("pi_image_id", ibmsim.CoreOSImage), 0},
	} {
		t.Run(pending, func(t *testing.T) {
			s := start(t)
			s.Cloud.SetTransitionTime(test.transition)
			s.TryApply(test.config+block("timeouts", `create = "3s"`)).WantError("timed out", pending)
			s.State().Check(t, facts{"instance_id": s.Cloud.InstanceIDs()[0]})
		})
	}
}

func TestFaults_anotherInstanceOfTheSameNameIsNeverTaken(t *testing.T) {
	s := start(t)
	other := s.Cloud.SeedInstance("test")
	s.Cloud.Inject(sim.Fault{Kind: sim.ServerError, Operation: ibmsim.CreateInstance})
	s.TryApply("").WantError(other, "already has that name", "create_before_destroy").WantWrites()
	if s.ID() != "" {
		t.Errorf("state holds %s", s.ID())
	}
}

func TestFaults_aBusyInstanceIsAskedAgain(t *testing.T) {
	s := created(t, "")
	s.Cloud.Inject(sim.Fault{Kind: sim.Denied, Operation: put, Times: 3, Rewrite: func(response sim.Response) sim.Response {
		response.Status = 409
		return response
	}})
	s.Apply("pi_memory = 8").WantWrites(put, put, put, put)
}

func TestFaults_onlyAConfirmedNotFoundDropsTheInstance(t *testing.T) {
	s := created(t, "")
	s.Cloud.Inject(sim.Fault{Kind: sim.NotFound, Operation: ibmsim.GetInstance})
	s.Plan("").Want(acctest.NoChange)

	s.Cloud.Inject(sim.Fault{Kind: sim.NotFound, Operation: ibmsim.ListInstances})
	s.Plan("").WantError("cannot confirm", ibmsim.Workspace, "terraform state rm")
}

func TestFaults_anErrorDuringADeleteIsNotGone(t *testing.T) {
	s := created(t, "")
	s.NoRefresh = true
	s.Cloud.Inject(sim.Fault{Kind: sim.ErrorPage, Operation: ibmsim.GetInstance, Skip: 1})
	s.TryDestroy().WantError("HTTP 502", "Bad Gateway")
	if s.ID() == "" {
		t.Error("the instance left the state")
	}
}

// rewriting returns a fault that replaces a text in an operation's answers.
func rewriting(operation, from, to string) sim.Fault {
	return sim.Fault{Operation: operation, Rewrite: func(response sim.Response) sim.Response {
		response.Body = bytes.ReplaceAll(response.Body, []byte(from), []byte(to))
		return response
	}}
}

func TestFaults_aFailedVPMEMVolumeIsReported(t *testing.T) {
	s := created(t, "")
	s.Cloud.Inject(rewriting(ibmsim.GetInstance, `"status":"active"`, `"status":"error","reason":"no memory"`))
	s.TryApply(vpmem("cache", 8)).WantError("a new vPMEM volume", "no memory")
	s.Record().Check(t, facts{"status": "ACTIVE"})
}

func TestFaults_anUnknownStatusIsPending(t *testing.T) {
	s := start(t)
	s.Cloud.SetTransitionTime(0)
	odd := rewriting(ibmsim.GetInstance, `"status":"ACTIVE"`, `"status":"migrating"`)
	odd.Times = 3
	s.Cloud.Inject(odd)
	s.Cloud.Inject(rewriting(ibmsim.GetInstance, `"status":"ACTIVE"`, `"status":"Active"`))
	s.Apply("")
	s.State().Check(t, facts{"status": "ACTIVE"})
}

func TestFaults_oddAnswersNeitherPanicNorReplace(t *testing.T) {
	config := ibmi + set("pi_shared_processor_pool", "batch") + set("pi_storage_connection", "vSCSI") + serial("auto-assign") +
		vpmem("cache", 1) + metadataOn + profile(`name = "one"`) + list("pi_user_tags", "web")
	s := created(t, config)
	answer := func(operation, body string) *acctest.Outcome {
		s.Cloud.LiftFaults()
		s.Cloud.Inject(sim.Fault{Operation: operation, Rewrite: func(response sim.Response) sim.Response {
			response.Body = []byte(body)
			return response
		}})
		return s.Plan(config)
	}

	onlyID := `{"pvmInstanceID":"` + first(s.ID()) + `"`
	answer(ibmsim.GetInstance, onlyID+`}`).Want(acctest.Update)
	answer(ibmsim.GetInstance, onlyID+`,"status":"ACTIVE","health":null,"networks":[null,{}],"vpmemVolumes":[null,{}],"virtualCores":{},`+
		`"sapProfile":{},"fault":{},"softwareLicenses":{},"virtualSerialNumber":{},"metadataService":{},"defaultTrustedProfile":{}}`).Want(acctest.Update)
	answer(ibmsim.ListInstanceVolumes, `{"volumes":[null,{}]}`).Want(acctest.NoChange)
	for _, body := range []string{"", "null", "{}", "<html>", `{"items":[{}]}`} {
		answer(ibmsim.GetInstance, body).WantError("Cannot read")
		answer(ibmsim.ListInstanceVolumes, body).WantError("Cannot read")
		answer(ibmsim.SignIn, body).WantError("iam.get_token")
		answer(ibmsim.Search, body).Want(acctest.NoChange)
	}

	// An empty answer is no list that lacks the instance.
	s.Cloud.Remove(first(s.ID()))
	answer(ibmsim.ListInstances, "{}").WantError("cannot confirm")
}

func TestFaults_secretsReachNoLogAndNoError(t *testing.T) {
	s := start(t)
	var log bytes.Buffer
	s.LogTo(&log)
	config := set("pi_user_data", "#secret-data")
	calls := s.Apply(config).Calls
	s.Cloud.Deny(ibmsim.GetInstance)
	errors := s.Plan(config).WantError("HTTP 403").Errors
	s.Env["IC_API_KEY"] = "wrong-secret-key"
	errors = append(errors, s.Plan(config).WantError("ibmcloud_api_key").Errors...)

	create := calls.Named(ibmsim.CreateInstance)[0]
	var sent struct{ UserData string }
	if err := json.Unmarshal([]byte(create.Body), &sent); err != nil {
		t.Fatal(err)
	}
	token := strings.TrimPrefix(create.Header.Get("Authorization"), "Bearer ")
	for _, secret := range []string{ibmsim.APIKey, ibmsim.RefreshToken, token, sent.UserData, "secret-data", "secret-key"} {
		if strings.Contains(log.String()+strings.Join(errors, ""), secret) {
			t.Errorf("%q was shown", secret)
		}
	}
	for _, call := range calls {
		if !strings.Contains(log.String(), call.RequestID) {
			t.Errorf("the log lacks a call of %s", call.Operation)
		}
	}
}
