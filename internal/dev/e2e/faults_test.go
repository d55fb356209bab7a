package e2e

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/fixes"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

// The fault sweep runs in-process. These are its sample through the real CLIs.

// allResources returns the five reported configurations, with overlays by type.
func allResources(t *testing.T, overlays map[string]string) string {
	t.Helper()
	var resources strings.Builder
	for _, fix := range fixes.All {
		body, err := acctest.Overlay(acctest.FixtureBody(t, "../fixes/configs/"+fix.Type+".tf"), overlays[fix.Type])
		must(t, err)
		resources.WriteString(`resource "` + fix.Type + `" "reported" {` + "\n" + body + "}\n")
	}
	return resources.String()
}

func TestAccFaults_lostAnswersCreateNothingTwice(t *testing.T) {
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		folder, box := start(t, cli)
		folder.Configure(allResources(t, nil))
		for _, server := range box.Servers() {
			for _, create := range []string{"RunInstances", "LaunchInstance", "InstallAddon", "pcloud.pvminstances.post", "CreateOrchestration"} {
				server.Inject(sim.Fault{Kind: sim.AnswerLost, Operation: create, Times: 1})
			}
		}
		folder.Apply()

		lost := 0
		for _, server := range box.Servers() {
			for _, call := range server.Calls() {
				if call.Status == 0 {
					lost++
				}
			}
		}
		if live := box.Live(); lost != len(fixes.All) || len(live) != len(fixes.All) {
			t.Errorf("after %d lost answers the clouds have %v", lost, live)
		}
	})
}

func TestAccFaults_interruptKeepsTheID(t *testing.T) {
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		folder, box := start(t, cli)
		folder.Configure(instance(t, "web", ""))
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		box.AWS.SetTransitionTime(time.Hour)
		box.AWS.Inject(sim.Fault{Operation: "DescribeInstances", Before: interrupt})
		if _, err := folder.Run(ctx, "apply", "-auto-approve", "-no-color"); err == nil {
			t.Fatal("the interrupted apply succeeded")
		}
		if live, id := box.Live(), folder.State()["aws_instance.web"]["id"]; len(live) != 1 || live[0] != id {
			t.Fatalf("the cloud has %v, but state has %q", live, id)
		}

		box.AWS.SetTransitionTime(0)
		wantActions(t, folder.Apply(), map[string]string{"aws_instance.web": "replace"})
	})
}
