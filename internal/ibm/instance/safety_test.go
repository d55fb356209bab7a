package instance_test

import (
	"slices"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ibmsim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

func TestSafety(t *testing.T) {
	t.Parallel()
	fixed := nic("private", set("ip_address", "10.1.0.5"), inGroup(ibmsim.WebSecurityGroup))
	resource.Safety(t, acctest.Safety{
		Cases: append(slices.Clone(matrixCases),
			of("pi_network")(from(fixed+nic("private")+public), local(nic("public")+private+fixed), updates(fixed+nic("public"), facts{"networks.#": "2"})),
			of("pi_vpmem_volumes")(from(vpmem("a", 1)+vpmem("b", 2)), updates(vpmem("b", 2)+vpmem("c", 1), facts{"vpmemVolumes.#": "2"})),
		),
		Protective: []string{"pi_network.network_security_group_ids"},
		Exceptions: []acctest.Exception{
			{Failure: `^rewritten/pi_user_tags#4: .* no warning`, Reason: "Tags that the cloud adds to a create with none are another's, and no surprise."},
			{Failure: `^rewritten/pi_virtual_serial_number#3: .* no warning`,
				Reason: "Any serial satisfies auto-assign, and the create, which the sweep leaves out, clears its old description."},
			{Failure: `^rewritten/pi_storage_type#1: .* no warning`, Reason: "With VMNoStorage there is no boot volume to report a tier."},
			{Failure: `^unknown/pi_virtual_serial_number#\d: \S+ is unknown: the plan fails: .*release the virtual serial number`,
				Reason: "Terraform replaces for the unknown value, and that would release the number that the create asks for."},
			{Failure: `^secret/.*: the state repeats pi_vpmem_volumes\.name at vpmem_volumes\.name$`,
				Reason: "Upstream's vpmem_volumes is there to list every volume."},
			{Failure: `^late/pi_virtual_cores_assigned#1: after the saved plan of pi_proc_type#1: virtualCores\.assigned`,
				Reason: "The cloud chooses the cores anew for other processors, and the plan shows them as unknown."},
		},
	})
}

const newUserData = "pi_user_data = \"#new\"\n"

func TestCreate_survivesWhatTheCloudRewritesOrWithholds(t *testing.T) {
	t.Run("system type", func(t *testing.T) {
		s := start(t).Hurry()
		s.Cloud.Inject(rewriting(ibmsim.GetInstance, `"s922"`, `"s1022"`))
		s.TryApply("").Want(acctest.Create).WantWarning("did not keep pi_sys_type")
		s.Plan("").Want(acctest.NoChange).WantWarning("did not keep pi_sys_type")
	})
	t.Run("pool affinity", func(t *testing.T) {
		s := start(t).Hurry()
		s.Cloud.Inject(rewriting(ibmsim.GetInstance, `"storagePoolAffinity":false`, `"storagePoolAffinity":true`))
		s.Cloud.Deny(put)
		s.TryApply("pi_storage_pool_affinity = false").Want(acctest.Create).WantWarning("did not keep pi_storage_pool_affinity", "HTTP 403")
	})
	t.Run("old description", func(t *testing.T) {
		s := start(t).Hurry()
		s.Cloud.Deny(ibmsim.UpdateSerial)
		s.TryApply(serial(ibmsim.OtherSerial)).Want(acctest.Create).WantWarning("description could not be cleared")
	})
	t.Run("security group", func(t *testing.T) {
		s := start(t).Hurry()
		s.Cloud.Inject(rewriting(ibmsim.GetInstance, `"networkSecurityGroupIDs"`, `"other"`))
		s.TryApply(nic("private", inGroup(ibmsim.WebSecurityGroup))).Want(acctest.Create).WantWarning("does not report", "network_security_group_ids")
	})
}

func TestRead_aDeletedWorkspaceCountsOnlyIfTheAPISaysSo(t *testing.T) {
	for status, gone := range map[string]bool{"removed": true, "pending_reclamation": false, ibmsim.Forgotten: false} {
		t.Run(status, func(t *testing.T) {
			s := created(t, "")
			s.Cloud.DeleteWorkspace(ibmsim.Workspace, status)
			if !gone {
				s.Plan("").WantError("cannot confirm", "terraform state rm")
				return
			}
			s.Plan("").Want(acctest.Create)
			s.NoRefresh = true
			s.TryDestroy().Want(acctest.Delete).WantWrites()
		})
	}
}

func TestRead_aListWithoutNetworkIDsKeepsTheInterfaces(t *testing.T) {
	s := start(t)
	s.PlanFleet(6, private+public, func() { s.Cloud.Inject(rewriting(ibmsim.ListInstances, `"networkID"`, `"other"`)) })
}

func TestOwnership_whatAnImportOrAnAdoptionFindsStays(t *testing.T) {
	for name, takeOver := range map[string]func(*session){
		"import":   func(s *session) { s.Import(s.ID()) },
		"adoption": (*session).DropPrivateState,
	} {
		t.Run(name, func(t *testing.T) {
			s := created(t, web+private+public+vpmem("theirs", 1))
			s.Cloud.Attach(first(s.ID()), ibmsim.DataVolume)
			s.Cloud.SetTags(first(s.ID()), "web", "theirs")
			s.Cloud.Settle()
			takeOver(s)
			s.Plan(web).Want(acctest.NoChange).WantWarning("pi_network has more").WantWarning("pi_vpmem_volumes has more").WantWarning("pi_user_tags has more")
			s.Apply(list("pi_user_tags", "web", "db")).WantWrites(ibmsim.AttachTags)
			s.Apply(web).WantWrites(ibmsim.DetachTags)
			s.Record().Check(t, facts{"networks.#": "2", "vpmemVolumes.#": "1", "volumeIDs.1": ibmsim.DataVolume, "Tags.#": "2", "Tags.0": "theirs"})
		})
	}
}

func TestNetworks_aNewAddressIsDisruptiveAndKeepsTheGroup(t *testing.T) {
	s := created(t, nic("private", inGroup(ibmsim.WebSecurityGroup)))
	config, mac := nic("private", set("ip_address", "10.1.0.5")), s.State()["pi_network.0.mac_address"]
	s.Provider = "allow_disruptive_updates = false"
	s.TryApply(config).WantError(unplugs).WantWrites()
	s.TryApply(backup).WantError(unplugs).WantWrites()
	s.Plan(private + backup).Want(acctest.Update)

	s.Provider = ""
	s.Apply(config).WantWarning(unplugs).WantWarning("removes the interface", mac)
	s.Record().Check(t, facts{"networks.#": "1", "networks.0.ipAddress": "10.1.0.5", "networks.0.networkSecurityGroupIDs.0": ibmsim.WebSecurityGroup})
}

func TestHandover_waitsForTheOtherInstanceToLetGo(t *testing.T) {
	const mixedPools = "pi_storage_pool_affinity = false\n"
	for name, test := range map[string]struct{ config, write string }{
		"volume":  {mixedPools + list("pi_volume_ids", ibmsim.RescueVolume), ibmsim.AttachVolume},
		"address": {mixedPools + private + nic("backup", set("ip_address", "10.2.0.5")), ibmsim.AddNetwork},
	} {
		for _, exists := range []bool{true, false} {
			t.Run(name+map[bool]string{true: "/update", false: "/create"}[exists], func(t *testing.T) {
				taker := start(t).Hurry()
				giver := *taker
				giver.Name = "giver"
				giver.Apply(test.config)
				write := ibmsim.CreateInstance
				if exists {
					write = test.write
					taker.Apply(mixedPools)
				}
				taker.TryApply(test.config).WantError("HTTP 400", "instance "+first(giver.ID())+" holds")

				taker.Cloud.Inject(sim.Fault{Operation: write, Skip: 2, Times: 1, Before: taker.Cloud.Removal(first(giver.ID()))})
				if writes := taker.Apply(test.config).Calls.Named(write); len(writes) != 3 {
					t.Errorf("%s was sent %d times, want 3", write, len(writes))
				}
			})
		}
	}
}

func TestUpdate_keepsWhatChangedAfterItsPlan(t *testing.T) {
	s := created(t, ibmi+web)
	_, apply := s.SavePlan(ibmi + list("pi_user_tags", "db") + "pi_ibmi_css = true")
	s.Cloud.SetTags(first(s.ID()), "web", "theirs")
	s.Cloud.Settle()
	edit(s, func(instance *ibmsim.Instance) { instance.SoftwareLicenses.IbmiPHA = new(true) })
	apply().Want(acctest.Update)
	s.Record().Check(t, facts{"Tags.0": "db", "Tags.1": "theirs", "softwareLicenses.ibmiCSS": "true", "softwareLicenses.ibmiPHA": "true"})
}
