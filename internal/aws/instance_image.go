package aws

import (
	"context"
	"errors"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

var imageRow = t.String("ami", "The image to boot, or `resolve:ssm:` and a Systems Manager parameter that names it. "+
	"EC2 reads a parameter only at the launch, so a new value in it is no change.").
	Optional().Computed().RequiredUnless("launch_template").SameWhen(sameImage).
	Recorded().ReplacesIf("it is an image's id, or this provider has applied an earlier value", changesImage)

func isImageParameter(ami string) bool { return strings.HasPrefix(ami, "resolve:ssm:") }

// sameImage lets a stored parameter stand for the image that was launched, which
// is all that EC2 reports.
func sameImage(ctx context.Context, op *op) (bool, error) {
	if !op.Configured("ami") {
		return isImageParameter(op.New.AMI), nil // In a read.
	}
	if !isImageParameter(op.Old.AMI) {
		return false, nil
	}
	live, err := op.Client.describeSoon(ctx, op.Old.ID)
	return err == nil && values.From(live.ImageId) == op.New.AMI, err
}

func changesImage(_ context.Context, op *op) (bool, error) {
	if !isImageParameter(op.New.AMI) || isImageParameter(op.Old.AMI) || op.WasConfigured("ami") {
		return true, nil
	}
	op.Warn("ami is recorded, not sent", "EC2 does not say whether "+op.Old.AMI+" came from this parameter, so the instance is kept. "+
		"To launch from the parameter, apply with -replace.")
	return false, nil
}

func checkRootHasImage(m *instance) error {
	if m.Root != nil && isImageParameter(m.AMI) {
		return errors.New("root_block_device needs the image's root device, which EC2 does not tell for a parameter. " +
			"Set ami to the image's id, such as from the aws_ssm_parameter data source")
	}
	return nil
}
