package provider

import (
	"os"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
)

const address = "registry.terraform.io/terraformproviderpatched/patched"

// Serve serves a provider to the CLI that started this process. With debug, it
// waits for a CLI to attach instead.
func Serve(server tfprotov6.ProviderServer, debug bool) error {
	var options []tf6server.ServeOpt
	if debug {
		options = append(options, tf6server.WithManagedDebug())
	} else if err := silenceUnreadLogs(); err != nil {
		return err
	}
	return tf6server.Serve(address, func() tfprotov6.ProviderServer { return server }, options...)
}

// silenceUnreadLogs turns the plugin libraries' logs off unless the user asked
// for a log. They default to the trace level, and the CLI would then parse and
// discard thousands of lines for each resource.
func silenceUnreadLogs() error {
	asked := func(variable string) bool { return os.Getenv(variable) != "" }
	if slices.ContainsFunc([]string{"TF_LOG", "TF_LOG_PROVIDER", "TF_LOG_SDK"}, asked) {
		return nil
	}
	return os.Setenv("TF_LOG_SDK", "off")
}
