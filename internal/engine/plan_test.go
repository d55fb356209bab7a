package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
)

type facts = acctest.Facts

func diskBlock(name string, size int) string {
	return fmt.Sprintf("disk {\nname = %q\nsize = %d\n}\n", name, size)
}

func portBlock(network, ip string) string {
	return fmt.Sprintf("port {\nnetwork = %q\nip = %q\n}\n", network, ip)
}

// created returns a session whose server has the given configuration.
func created(t *testing.T, config string) *acctest.Session[*exampleCloud] {
	t.Helper()
	t.Parallel()
	session := servers.Session(t)
	session.Apply(config).Want(acctest.Create)
	return session
}

func TestPlan_equalSpellingsAreNoChange(t *testing.T) {
	session := created(t, `groups = ["b", "a"]`+"\n"+portBlock("y", "")+portBlock("x", ""))
	session.State().Check(t, facts{"size": "small", "groups.0": "b", "port.0.network": "y"})
	session.Plan(`
		size   = "Small"
		groups = ["b", "a"]
		tags   = {}
		script = ""
		keep   = true
	` + portBlock("y", "") + portBlock("x", "")).Want(acctest.NoChange)
}

// Terraform marks a sensitive value by its position in the configuration.
func TestPlan_newOrderReachesOnlyTheState(t *testing.T) {
	session := created(t, `groups = ["b", "a"]`+"\n"+portBlock("y", "ip-y")+portBlock("x", "ip-x"))
	session.Apply(`groups = ["a", "b"]` + "\n" + portBlock("x", "ip-x") + portBlock("y", "ip-y")).Want(acctest.StateOnly).WantNoWarning()
	session.State().Check(t, facts{"groups.0": "a", "port.0.ip": "ip-x"})
}

func TestPlan_unknownValues(t *testing.T) {
	session := created(t, "")
	session.Plan(`image = unknown("one")`).Want(acctest.Replace)
	session.Apply(`label = unknown("")`).Want(acctest.Update).WantWrites()
	session.Apply(`tags = { a = unknown("b") }`).WantPlanned(facts{"tags_all": acctest.Unknown}).WantWrites("Describe")
	session.Apply(`size = unknown("large")`).Want(acctest.Update).
		WantWarning("size is not known yet").WantPlanned(facts{"address": acctest.Unknown})
	session.TryApply(`size = unknown("metal")`).WantError("inconsistent final plan").WantWrites()
}

func TestPlan_conditionalReplacement(t *testing.T) {
	session := created(t, "")
	session.Apply(`size = "large"`).Want(acctest.Update)
	session.Apply(`size = "metal"`).Want(acctest.Replace).WantNoWarning()
}

func TestPlan_showsARestart(t *testing.T) {
	session := created(t, "")
	edit := "size = \"large\"\nboot { mode = \"uefi\" }"
	session.Plan(edit).WantWarning(session.ID(), "size, boot.mode stops the instance").WantPlanned(facts{"address": acctest.Unknown})
	session.Plan(`label = "x"`).WantNoWarning().WantPlanned(facts{"address": session.State()["address"]})

	session.Provider = "allow_disruptive_updates = false"
	session.TryApply(edit).WantError("allow_disruptive_updates", "size").WantWrites()

	session.Cloud.edit(session.ID(), func(m *machine) { m.Running, m.Address = false, "" })
	session.Apply(edit).WantNoWarning().WantWrites("Resize", "SetBoot")
}

func TestPlan_refusalYieldsToReplacement(t *testing.T) {
	session := created(t, diskBlock("data", 20))
	session.Plan(diskBlock("data", 10)).WantError("disk.size", "cannot shrink", "revert the edit")
	session.Apply("image = \"two\"\n" + diskBlock("data", 10)).Want(acctest.Replace)
}

func TestPlan_followsWithinItsOwnBlock(t *testing.T) {
	session := created(t, diskBlock("a", 10)+diskBlock("b", 20))
	session.Apply(diskBlock("a", 10) + diskBlock("b", 30)).WantWrites("SetDisks").
		WantPlanned(facts{"disk.0.speed": "30", "disk.1.speed": acctest.Unknown})
	session.State().Check(t, facts{"disk.1.speed": "90"})
}

func TestPlan_sharedBlocks(t *testing.T) {
	session := created(t, diskBlock("own", 10))
	session.Cloud.edit(session.ID(), func(m *machine) { m.Disks = append(m.Disks, disk{Name: "theirs", Size: 5}) })
	session.Apply(diskBlock("own", 10)).Want(acctest.NoChange)
	session.State().Check(t, facts{"disk.#": "2"})
	session.Plan("").Want(acctest.Replace)
	session.Plan(diskBlock("own", 10) + diskBlock("new", 10)).Want(acctest.Replace)
}

func TestPlan_trackedBlocks(t *testing.T) {
	session := created(t, portBlock("x", ""))
	first := session.State()["port.0.ip"]
	session.Cloud.edit(session.ID(), func(m *machine) { m.Ports = append(m.Ports, port{"theirs", "ip-0"}) })
	session.Apply(portBlock("x", "")).Want(acctest.NoChange)

	// The block that names the address keeps the port, though the other comes first.
	session.Apply(portBlock("x", "") + portBlock("x", first)).WantNoWarning().
		WantPlanned(facts{"port.0.ip": acctest.Unknown, "port.1.ip": first})
	session.Apply("").WantWarning("drops connections")
	session.Record().Check(t, facts{"Ports.#": "1", "Ports.0.Network": "theirs"})
}

func TestPlan_reorderedBlocksWithAnUnknownValue(t *testing.T) {
	session := created(t, portBlock("x", "ip-a")+portBlock("y", "ip-b"))
	reordered := func(ip string) string {
		return portBlock("y", "ip-b") + fmt.Sprintf("port {\nnetwork = \"x\"\nip = unknown(%q)\n}", ip)
	}
	session.Apply(reordered("ip-a")).WantWrites()
	session.Apply(reordered("ip-c")).WantWrites("SetPorts")
}

func TestPlan_computedBlockStays(t *testing.T) {
	t.Parallel()
	session := servers.Session(t)
	session.Apply("").WantPlanned(facts{"boot": acctest.Unknown})
	session.State().Check(t, facts{"boot.0.mode": "bios"})
	session.Plan(`boot { mode = "bios" }`).Want(acctest.NoChange)
}

func TestPlan_clearsOnlyWhatWasSeenConfigured(t *testing.T) {
	session := created(t, "")
	session.Cloud.edit(session.ID(), func(m *machine) { m.Label = "theirs" })
	session.Plan("").Want(acctest.NoChange)
	session.Plan(`label = ""`).Want(acctest.Update)

	session.Apply(`label = "ours"`)
	session.Cloud.Deny("Describe")
	session.TryApply("").WantError("Describe")
	session.Cloud.LiftFaults()
	session.Apply("").WantWrites("Describe")
	session.Record().Check(t, facts{"Label": ""})
}

func TestPlan_derivedValueFollowsTheSettings(t *testing.T) {
	session := created(t, `tags = { own = "1" }`)
	session.Provider = `example { default_tags = { team = "a" } }`
	session.Apply(`tags = { own = "1" }`).WantPlanned(facts{"tags_all.team": "a", "tags_all.own": "1"}).WantWrites("Describe")
}

func TestPlan_warnsOfWhatUpstreamHid(t *testing.T) {
	session := created(t, "")
	session.Plan(`image = "two"`).WantNoWarning()
	session.DropPrivateState()
	session.Plan(`image = "two"`).Want(acctest.Replace).WantWarning("image", "ignore_changes")
}

func TestValidate(t *testing.T) {
	t.Parallel()
	for config, phrases := range map[string][]string{
		`boot { mode = "efi" }`:                     {"boot.mode must be `bios` or `uefi`"},
		"boot {}\nboot {}":                          {"boot appears 2 times"},
		"script = \"a\"\ndisc = \"b\"":              {"script cannot be set together with disc"},
		`script = "123456789012345678901"`:          {"script has 21 characters", "20"},
		diskBlock("a", 101):                         {"disk.size must be from 1 to 100"},
		"disk {\nname = \"a\"\nsize = 1.5\n}":       {"disk.size must be a whole number"},
		"disk {\nname = \"a\"\nsize = 1e12\n}":      {"disk.size is too large"},
		diskBlock("a", 1) + diskBlock("a", 2):       {"two blocks with the same `name`"},
		`image = null`:                              {"image is null"},
		`address = "here"`:                          {"address is set by the cloud"},
		`groups = ["a", null]`:                      {"groups holds a null"},
		`timeouts { create = "soon" }`:              {"timeouts.create must be a positive duration"},
		"script = unknown(\"a\")\ndisc = \"b\"":     {"script cannot be set together with disc"},
		portBlock("x", "ip") + portBlock("x", "ip"): {"two blocks with the same `network` and `ip`"},
	} {
		servers.Session(t).TryApply(config).WantError(phrases...).WantWrites()
	}
}

func TestPlan_reorderOfBlocksThatLackANestedBlock(t *testing.T) {
	session := rackWith(t, `[{"name": "a", "boot": []}, {"name": "b", "boot": []}]`)
	session.Plan("shelf { name = \"b\" }\nshelf { name = \"a\" }").Want(acctest.Update)
}

// Terraform would drop a flag on shelf[0].kind, which is "x" before and after.
func TestPlan_replacingChangeInAMovedBlock(t *testing.T) {
	session := rackWith(t, `[{"name": "a", "kind": "x"}, {"name": "b", "kind": "y"}]`)
	session.Plan("shelf {\nname = \"b\"\nkind = \"x\"\n}\nshelf {\nname = \"a\"\nkind = \"x\"\n}").Want(acctest.Replace)
}

func TestPlan_unknownInputReplacesWithoutAskingTheRule(t *testing.T) {
	session := variant(t, withRow("size",
		rows.String("size", "The size.").Required().SameText(strings.EqualFold).Updates(resize).ReplacesIf("it moves to or from metal", crossesMetal)))
	session.Apply("")
	session.Apply(`size = unknown("metal")`).Want(acctest.Replace)
}

func TestPlan_dynamicBlocksOfUnknownContentChangeAllThatTheyCould(t *testing.T) {
	session := created(t, "")
	dynamic := func(block, content string) string {
		return fmt.Sprintf("dynamic %q {\nfor_each = unknown([1])\ncontent {\n%s\n}\n}", block, content)
	}
	session.Plan(dynamic("boot", `mode = "uefi"`)).WantWarning("boot.mode stops the instance").WantPlanned(facts{"address": acctest.Unknown})
	session.Apply(dynamic("disk", "name = \"a\"\nsize = 1")).Want(acctest.Replace)
}

func TestValid_allowsAnEmptyOptionalString(t *testing.T) {
	session := created(t, "")
	session.Plan(`disc = ""`).Want(acctest.NoChange)
	session.Plan(`disc = " "`).WantError("disc must not be blank")
}

// The final plan holds the stored spelling, so the first must not promise another.
func TestPlan_respelledElementBesideAnUnknownOne(t *testing.T) {
	session := variant(t, withRow("groups", rows.Strings("groups", "Groups.").Optional().SameText(strings.EqualFold).Updates(describe)))
	session.Apply(`groups = ["a", "b"]`)
	session.Apply(`groups = ["A", unknown("b")]`).WantWrites()
	session.Apply(`groups = ["A", unknown("c")]`).WantWrites("Describe")
}

func TestPlan_changeThatOnlyMovesAValueReachesOnlyTheState(t *testing.T) {
	session := variant(t, withRow("disc", rows.String("disc", "The disc.").Optional().Updates(insert).NeverReturned().
		StateOnlyIf(func(c change) bool { return strings.EqualFold(c.Old.Disc, c.New.Disc) })))
	session.Apply(`disc = "tools"`)
	session.Apply(`disc = "TOOLS"`).Want(acctest.StateOnly)
	session.Apply(`disc = "games"`).WantWrites("Insert")
}
