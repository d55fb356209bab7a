// Package protocol speaks Terraform's plugin protocol for the engine. Each
// request about a resource has one entry point. Those of a plan (validate,
// upgrade, import, read and plan) are answered here, and the schemas and the
// applies by terraform-plugin-framework. DESIGN.md says why.
package protocol

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/lifecycle"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
)

// Wrap returns the framework's server with the engine answering a plan's requests.
func Wrap(framework tfprotov6.ProviderServer, clouds []*Cloud) tfprotov6.ProviderServer {
	s := server{ProviderServer: framework, resources: map[string]served{}}
	for _, cloud := range clouds {
		for _, res := range cloud.served() {
			s.resources[res.Type] = res
		}
	}
	return s
}

type server struct {
	tfprotov6.ProviderServer
	resources map[string]served
}

// served is a resource type within one provider instance.
type served struct {
	*table.Resource
	connection *lifecycle.Connection
}

// handle runs a request, and returns its diagnostics.
func (s server) handle(typeName string, verb lifecycle.Verb, work func(served, *lifecycle.Request) error) []*tfprotov6.Diagnostic {
	res, ok := s.resources[typeName]
	if !ok {
		return protocolDiagnostics([]lifecycle.Diagnostic{{
			IsError: true, Summary: "Unknown resource type", Detail: fmt.Sprintf("This provider has no resource %q.", typeName),
		}})
	}
	r := res.connection.Request(res.Resource, verb)
	r.Do(func() error { return work(res, r) })
	return protocolDiagnostics(r.Diagnostics())
}
