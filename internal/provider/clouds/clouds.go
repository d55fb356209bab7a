// Package clouds lists the clouds and resources that the released provider
// serves. It stands apart from package provider so that a resource's tests link
// its own cloud alone.
package clouds

import (
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	awsinstance "github.com/terraformproviderpatched/terraform-provider-patched/internal/aws/instance"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/ibm"
	ibminstance "github.com/terraformproviderpatched/terraform-provider-patched/internal/ibm/instance"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/oci"
	ociaddon "github.com/terraformproviderpatched/terraform-provider-patched/internal/oci/addon"
	ociinstance "github.com/terraformproviderpatched/terraform-provider-patched/internal/oci/instance"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/opc"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/opc/orchestration"
)

// All returns every cloud.
func All() []*table.Cloud {
	return []*table.Cloud{
		aws.Cloud.Load(awsinstance.Resource),
		ibm.Cloud.Load(ibminstance.Resource),
		oci.Cloud.Load(ociinstance.Resource, ociaddon.Resource),
		opc.Cloud.Load(orchestration.Resource),
	}
}
