package provider

import (
	"errors"
	"os"
	"runtime/debug"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
)

const address = "registry.terraform.io/terraformproviderpatched/patched"

// gcPercent trades a few megabytes for time: the heap is small, and nearly all
// of it is the garbage of decoding requests.
const gcPercent = 300

// Serve serves a provider to the CLI that started this process. With attach, it
// waits for a CLI to attach instead.
func Serve(server tfprotov6.ProviderServer, attach bool) error {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	var options []tf6server.ServeOpt
	if attach {
		options = append(options, tf6server.WithManagedDebug())
	} else if err := silenceUnreadLogs(); err != nil {
		return err
	}
	return tf6server.Serve(address, func() tfprotov6.ProviderServer { return server }, options...)
}

// silenceUnreadLogs turns the logs off unless the user asked
// for a log. They default to the trace level, and the CLI would then parse and
// discard every line.
func silenceUnreadLogs() error {
	const sdkLog, providerLog = "TF_LOG_SDK", "TF_LOG_PROVIDER_PATCHED"
	asked := func(variable string) bool { return os.Getenv(variable) != "" }
	if slices.ContainsFunc([]string{"TF_LOG", "TF_LOG_PROVIDER", sdkLog, providerLog}, asked) {
		return nil
	}
	return errors.Join(os.Setenv(sdkLog, "off"), os.Setenv(providerLog, "off"))
}
