package engine_test

import (
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
)

func TestUpdate_keepsWhatChangedAfterItsPlan(t *testing.T) {
	session := created(t, `tags = { a = "1" }`)
	_, apply := session.SavePlan(`tags = { a = "2" }`)
	session.Cloud.edit(session.ID(), func(m *machine) { m.Label, m.Tags = "theirs", map[string]string{"a": "1", "b": "theirs"} })
	apply().WantWrites("Describe")
	session.Record().Check(t, facts{"Label": "theirs", "Tags.a": "2", "Tags.b": "theirs"})
}

func TestUpdate_doesNotOverwriteWhatChangedAfterItsPlan(t *testing.T) {
	session := created(t, `label = "first"`)
	_, apply := session.SavePlan(`label = "second"`)
	session.Cloud.edit(session.ID(), relabel)
	apply().WantError("label was changed outside Terraform after the plan", "Plan again").WantWrites()
}

func TestUpdate_doesNotStopAMachineThatWasStartedAfterItsPlan(t *testing.T) {
	session := created(t, "")
	session.Cloud.edit(session.ID(), func(m *machine) { m.Running = false })
	planned, apply := session.SavePlan(`size = "large"`)
	planned.WantNoWarning()
	session.Cloud.edit(session.ID(), func(m *machine) { m.Running = true })
	apply().WantError("now stops the instance", "Plan again").WantWrites()
}

func TestDelete_doesNotDestroyWhatWasAttachedAfterItsPlan(t *testing.T) {
	session := created(t, "keep = false")
	_, apply := session.SavePlan("keep = false\nimage = \"two\"")
	session.Cloud.edit(session.ID(), func(m *machine) { m.Disks = []disk{{Name: "late", Size: 1}} })
	apply().WantError("would now also destroy disk late", "Plan again").WantWrites()
	session.Destroy()
}

func TestImport_leavesAloneWhatTheConfigurationNeverSet(t *testing.T) {
	const ours = `tags = { ours = "1" }`
	session := created(t, ours)
	session.Cloud.edit(session.ID(), func(m *machine) { m.Tags["theirs"], m.Ports = "1", []port{{"theirs", "ip-0"}} })
	session.Import(session.ID())
	session.Plan(ours).Want(acctest.NoChange).WantWarning("tags has more than the configuration", "theirs").WantWarning("port has more")

	session.Apply(`tags = { ours = "2" }`).WantWrites("Describe")
	session.Apply("").WantNoWarning()
	session.Record().Check(t, facts{"Tags.ours": "", "Tags.theirs": "1", "Ports.#": "1"})

	session.Apply(`tags = { theirs = "2" }`)
	session.Apply("")
	session.Record().Check(t, facts{"Tags.theirs": ""})
}

func TestPlan_warnsOfARemovalThatChangesNothing(t *testing.T) {
	session := variant(t, withRow("label", rows.String("label", "A label.").Optional().Computed().WarnsOnRemoval().Updates(describe)))
	session.Apply(`label = "x"`)
	session.Plan("").Want(acctest.NoChange).WantWarning("label was removed, but stays")
	session.DropPrivateState()
	session.Plan("").WantNoWarning()
}

func TestImport_tellsKeysApartByCase(t *testing.T) {
	session := created(t, `tags = { name = "1" }`)
	session.Cloud.edit(session.ID(), func(m *machine) { m.Tags["NAME"] = "2" })
	session.Import(session.ID())
	session.Plan(`tags = { name = "1" }`).Want(acctest.NoChange)
}

func TestAdoption_removesOnlyWhatItsStateHad(t *testing.T) {
	session := created(t, `tags = { kept = "1", removed = "1" }`)
	session.DropPrivateState()
	session.Cloud.edit(session.ID(), func(m *machine) { m.Tags["theirs"] = "1" })
	session.Apply(`tags = { kept = "1" }`).WantWarning("tags has more than the configuration")
	session.Record().Check(t, facts{"Tags.removed": "", "Tags.theirs": "1"})

	session.Cloud.edit(session.ID(), func(m *machine) { m.Tags["drift"] = "1" })
	session.Apply(`tags = { kept = "1" }`).Want(acctest.Update)
	session.Record().Check(t, facts{"Tags.drift": "", "Tags.theirs": "1"})
}

func TestAdoption_warnsOfABlockThatMayHaveBeenRemoved(t *testing.T) {
	session := created(t, diskBlock("a", 1)+diskBlock("b", 1))
	session.DropPrivateState()
	session.Plan(diskBlock("a", 1)).Want(acctest.NoChange).WantWarning("disk has more than the configuration")
}

func TestCreate_leavesAloneWhatAPolicyAdds(t *testing.T) {
	session := overruled(t, func(m *machine) { m.Label, m.Tags["policy"] = "theirs", "1" })
	const config = "label = \"ours\"\ntags = { ours = \"1\" }"
	session.TryApply(config).Want(acctest.Create).WantNoWarning().WantWrites("Launch", "Describe")
	session.Plan(config).Want(acctest.NoChange).WantNoWarning()
	session.Record().Check(t, facts{"Tags.policy": "1", "Label": "ours"})
}

func TestUpdate_ofABlockThatWentAfterItsPlan(t *testing.T) {
	session := created(t, diskBlock("a", 1)+diskBlock("b", 1))
	_, apply := session.SavePlan(diskBlock("a", 1) + diskBlock("b", 5))
	session.Cloud.edit(session.ID(), func(m *machine) { m.Disks = m.Disks[:1] })
	apply().WantError("disk was changed outside Terraform").WantWrites()
}

func TestPlan_blockThatWasIgnoredIsNotOwned(t *testing.T) {
	session := created(t, "")
	session.Ignore = []string{"disk"}
	session.Apply(diskBlock("a", 1) + `label = "x"`)
	session.Cloud.edit(session.ID(), func(m *machine) { m.Disks = []disk{{Name: "a", Size: 1}} })
	session.Ignore = nil
	session.Plan(`label = "x"`).Want(acctest.NoChange)
}
