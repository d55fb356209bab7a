// Terraform-provider-patched stands in for five resources of other providers,
// with plans that say what apply will do.
package main

import (
	"flag"
	"log"
	"os"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/provider"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/provider/clouds"
)

// version is set by the release build.
var version = "0.0.1-dev"

func main() {
	debug := flag.Bool("debug", false, "wait for Terraform to attach, for use with a debugger")
	flag.Parse()

	var options []tf6server.ServeOpt
	if *debug {
		options = append(options, tf6server.WithManagedDebug())
	}
	newServer := func() tfprotov6.ProviderServer { return provider.NewServer(version, os.Getenv, clouds.All()...) }
	if err := tf6server.Serve(provider.Address, newServer, options...); err != nil {
		log.Fatal(err)
	}
}
