package engine_test

import (
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
)

var serverCases = []acctest.Case{
	{Arguments: []string{"image"}, Stages: []acctest.Stage{{}, {Config: `image = "two"`, Want: acctest.Replace}}},
	{Arguments: []string{"size"}, Stages: []acctest.Stage{
		{},
		{Config: `size = "large"`, Want: acctest.Update, Cloud: facts{"Size": "LARGE"}},
		{Config: `size = "Large"`, Want: acctest.NoChange},
		{Config: `size = "metal"`, Want: acctest.Replace},
	}},
	{Arguments: []string{"script"}, Stages: []acctest.Stage{{Config: `script = "first"`}, {Config: `script = "second"`, Want: acctest.Replace}}},
	{Arguments: []string{"disc"}, Stages: []acctest.Stage{
		{Config: `disc = "tools"`},
		{Config: `disc = "games"`, Want: acctest.Update, Cloud: facts{"Disc": "games"}},
	}},
	{Arguments: []string{"label"}, Stages: []acctest.Stage{
		{Config: `label = "old"`},
		{Config: `label = "new"`, Want: acctest.Update, Cloud: facts{"Label": "new"}},
	}},
	{Arguments: []string{"tags"}, Stages: []acctest.Stage{
		{Config: `tags = { a = "1" }`},
		{Config: `tags = { a = "2", b = "3" }`, Want: acctest.Update, Cloud: facts{"Tags.a": "2", "Tags.b": "3"}},
	}},
	{Arguments: []string{"groups"}, Stages: []acctest.Stage{
		{Config: `groups = ["web", "db"]`},
		{Config: `groups = ["web", "all"]`, Want: acctest.Update, Cloud: facts{"Groups.0": "all"}},
	}},
	{Arguments: []string{"disk", "disk.size"}, Stages: []acctest.Stage{
		{Config: diskBlock("a", 10)},
		{Config: diskBlock("a", 20), Want: acctest.Update, Cloud: facts{"Disks.0.Size": "20"}},
		{Config: diskBlock("a", 20) + diskBlock("b", 5), Want: acctest.Replace},
	}},
	{Arguments: []string{"port", "port.network", "port.ip"}, Stages: []acctest.Stage{
		{Config: portBlock("y", "ip-y")},
		{Config: portBlock("y", "ip-y") + portBlock("x", ""), Want: acctest.Update, Cloud: facts{"Ports.#": "2"}},
		{Config: portBlock("x", ""), Want: acctest.Update, Cloud: facts{"Ports.#": "1"}},
	}},
	{Arguments: []string{"boot.mode"}, Stages: []acctest.Stage{
		{Config: `boot { mode = "bios" }`},
		{Config: `boot { mode = "uefi" }`, Want: acctest.Update, Cloud: facts{"Boot.Mode": "uefi"}},
	}},
}

func TestSafety(t *testing.T) {
	t.Parallel()
	servers.Safety(t, acctest.Safety{Cases: serverCases, Protective: []string{"groups"}, Exceptions: []acctest.Exception{
		{Failure: `^absent/.*: Get answers false not-found: the plan is "create"`, Reason: "A lasting not-found for the server itself means that it is gone."},
		{Failure: `^secret/.*: the state repeats tags at tags_all`, Reason: "tags_all is there to repeat them."},
	}})
}
