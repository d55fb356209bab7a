package instance

import (
	"context"
	"errors"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

var imagePath = t.Path("ami")

var imageRow = t.String("ami", "The image to boot, or `resolve:ssm:` and a Systems Manager parameter that names it. "+
	"EC2 reads a parameter only at the launch, so a new value in it is no change.").
	Optional().Computed().RequiredUnless("launch_template").SameIf(parameterStandsForImage).SameAfterLookup(wasLaunchedFromImage).
	StateOnly().ReplacesIf("it is an image's id, or this provider has applied an earlier value", changesImage).MustExist(imageExists)

func isImageParameter(ami string) bool { return strings.HasPrefix(ami, "resolve:ssm:") }

// parameterStandsForImage keeps a stored parameter in a read, as EC2 reports only
// the image that was launched.
func parameterStandsForImage(c *comparison) bool {
	return c.During != engine.InPlan && isImageParameter(c.Wanted.AMI)
}

// wasLaunchedFromImage lets a configuration go from a parameter to its image.
func wasLaunchedFromImage(ctx context.Context, c *comparison) (bool, error) {
	if !isImageParameter(c.Actual.AMI) {
		return false, nil
	}
	live, err := c.Client.DescribeWithRetry(ctx, c.Actual.ID)
	if err == nil && live.ImageId == nil {
		err = engine.CannotTell("EC2 has not reported which image the parameter named.")
	}
	return err == nil && *live.ImageId == c.Wanted.AMI, err
}

func imageExists(ctx context.Context, plan *replacement, ami string) (engine.Presence, error) {
	if isImageParameter(ami) {
		return engine.NotKnown, nil
	}
	return byID((*aws.Client).FindImage)(ctx, plan, ami)
}

func changesImage(_ context.Context, plan *planPhase) (bool, error) {
	if !isImageParameter(plan.New.AMI) || isImageParameter(plan.Old.AMI) || plan.WasConfigured(imagePath) {
		return true, nil
	}
	plan.Warn("ami is recorded, not sent", "EC2 does not say whether the instance's image came from this parameter, so the instance is kept. "+
		"To launch from the parameter, apply with -replace.")
	return false, nil
}

func checkRootHasImage(m *model) error {
	if m.Root != nil && isImageParameter(m.AMI) {
		return errors.New("root_block_device needs the image's root device, which EC2 does not tell for a parameter. " +
			"Set ami to the image's id, such as from the aws_ssm_parameter data source")
	}
	return nil
}
