// Terraform-provider-patched stands in for five resources of other providers,
// with plans that say what apply will do.
package main

import (
	"flag"
	"log"
	"os"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/provider"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/provider/clouds"
)

// version is set by the release build.
var version = "0.0.1-dev"

func main() {
	debug := flag.Bool("debug", false, "wait for Terraform to attach, for use with a debugger")
	flag.Parse()

	if err := provider.Serve(provider.NewServer(version, os.Getenv, clouds.All()...), *debug); err != nil {
		log.Fatal(err)
	}
}
