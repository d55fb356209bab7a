// Package clouds lists the clouds that the released provider serves. It stands
// apart from package provider so that a cloud's tests link that cloud alone.
package clouds

import (
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/ibm"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/opc"
)

// All returns every cloud.
func All() []engine.AnyCloud {
	return []engine.AnyCloud{
		aws.Cloud,
		ibm.Cloud,
		oci.Cloud,
		opc.Cloud,
	}
}
