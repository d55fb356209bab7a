package fixes

import (
	"io"
	"maps"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/awssim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/tfcli"
)

func newRunner(t *testing.T, cli string) Runner {
	t.Helper()
	binary, err := tfcli.BuildProvider(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	box := sandbox.Start()
	t.Cleanup(func() {
		if live := box.Live(); len(live) > 0 {
			t.Errorf("the run left %v behind", live)
		}
		box.Close()
	})
	return Runner{CLI: cli, Provider: binary, Env: box.Env(), Sandbox: box, Out: io.Discard}
}

func TestAccFixes_demo(t *testing.T) {
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		runner := newRunner(t, cli)
		for _, fix := range All {
			if err := runner.Run(t.Context(), fix); err != nil {
				t.Errorf("%s: %v", fix.Type, err)
			}
		}
	})
}

// The sandbox plays the user's account here: the runner knows only variables.
func TestAccFixes_onAnAccount(t *testing.T) {
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		runner := newRunner(t, cli)
		box := runner.Sandbox
		runner.Sandbox, runner.Env[OptIn] = nil, OptInValue
		for _, fix := range All {
			maps.Copy(runner.Env, fix.Inputs)
		}
		runner.Env["TESTACC_AWS_IMAGE"] = awssim.OtherImage

		chosen, err := ForAccount(runner.Env)
		if err != nil || len(chosen) != len(All) {
			t.Fatalf("it chose %d fixes: %v", len(chosen), err)
		}
		for _, fix := range chosen {
			if err := runner.Run(t.Context(), fix); err != nil {
				t.Errorf("%s: %v", fix.Type, err)
			}
		}
		if launches := box.AWS.Calls().Named("RunInstances"); len(launches) != 1 || !strings.Contains(launches[0].Body, awssim.OtherImage) {
			t.Errorf("the launches are %v, want one of the given image", launches)
		}
	})
}

func TestAccFixes_failureIsReportedAndCleanedUp(t *testing.T) {
	acctest.EachCLI(t, func(t *testing.T, cli string) {
		runner := newRunner(t, cli)
		runner.Sandbox.AWS.Deny("ModifyNetworkInterfaceAttribute")
		if err := runner.Run(t.Context(), All[len(All)-1]); err == nil || !strings.Contains(err.Error(), "ModifyNetworkInterfaceAttribute") {
			t.Errorf("got %v, want the refused call", err)
		}
	})
}

func TestForAccount_refuses(t *testing.T) {
	for want, env := range map[string]map[string]string{
		"set TESTACC=":                  {"TESTACC_AWS_IMAGE": "a", "TESTACC_AWS_SUBNET": "b"},
		"at least one resource":         {OptIn: OptInValue},
		"also needs TESTACC_AWS_SUBNET": {OptIn: OptInValue, "TESTACC_AWS_IMAGE": "a"},
	} {
		if _, err := ForAccount(env); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
