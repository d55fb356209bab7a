package instance

import (
	"context"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
)

func profileName(nameOrARN string) string { return nameOrARN[strings.LastIndex(nameOrARN, "/")+1:] }

func sameProfile(a, b string) bool { return profileName(a) == profileName(b) }

func profileSpec(profile string) *types.IamInstanceProfileSpecification {
	switch {
	case profile == "":
		return nil
	case arn.IsARN(profile):
		return &types.IamInstanceProfileSpecification{Arn: &profile}
	}
	return &types.IamInstanceProfileSpecification{Name: &profile}
}

// isProfileTooNew matches what EC2 says until IAM has told it of a profile.
func isProfileTooNew(err error) bool {
	return aws.Mentions(err, "InvalidParameterValue", "Invalid IAM Instance Profile") || aws.Mentions(err, "InvalidParameterValue", "has no associated IAM Roles")
}

var setProfile = newStep("changing the instance profile", func(ctx context.Context, update *updatePhase) error {
	return wait.AtMost(ctx, aws.ConsistencyTimeout, "the instance profile to change", func(ctx context.Context) (string, error) {
		pending, err := advanceProfile(ctx, update.Client, update.Old.ID, update.New.Profile)
		// IncorrectState answers a call that has already been carried out.
		if isProfileTooNew(err) || cloudapi.HasCode(err, "IncorrectState") {
			return err.Error(), nil
		}
		return pending, err
	})
}, "ec2:DescribeIamInstanceProfileAssociations", "ec2:AssociateIamInstanceProfile", "ec2:ReplaceIamInstanceProfileAssociation",
	"ec2:DisassociateIamInstanceProfile", "iam:PassRole")

// advanceProfile makes the next call towards the wanted profile, if one is due.
func advanceProfile(ctx context.Context, c *aws.Client, id, wanted string) (pending string, err error) {
	const sent = "EC2 has not shown the change yet"
	live, err := c.Describe(ctx, id)
	if err != nil {
		return "", err
	}
	out, err := aws.Call(ctx, c.EC2.DescribeIamInstanceProfileAssociations, &ec2.DescribeIamInstanceProfileAssociationsInput{
		Filters: []types.Filter{aws.Filter("instance-id", id)},
	})
	current, associated := lists.Find(values.From(out).IamInstanceProfileAssociations, func(a types.IamInstanceProfileAssociation) bool {
		return a.State != types.IamInstanceProfileAssociationStateDisassociated
	})
	switch {
	case err != nil:
		return "", err
	case !associated && live.IamInstanceProfile != nil:
		return "the instance has a profile, but EC2 lists no association", nil
	case !associated && wanted == "":
		return wait.Done, nil
	case !associated:
		return sent, aws.Send(ctx, c.EC2.AssociateIamInstanceProfile, &ec2.AssociateIamInstanceProfileInput{InstanceId: &id, IamInstanceProfile: profileSpec(wanted)})
	case current.State != types.IamInstanceProfileAssociationStateAssociated:
		return fmt.Sprintf("the association is %s", current.State), nil
	case sameProfile(values.From(values.From(current.IamInstanceProfile).Arn), wanted):
		return wait.Done, nil
	case wanted == "" || live.StateName() != running: // EC2 replaces a profile only on a running instance.
		return sent, aws.Send(ctx, c.EC2.DisassociateIamInstanceProfile, &ec2.DisassociateIamInstanceProfileInput{AssociationId: current.AssociationId})
	}
	return sent, aws.Send(ctx, c.EC2.ReplaceIamInstanceProfileAssociation, &ec2.ReplaceIamInstanceProfileAssociationInput{
		AssociationId: current.AssociationId, IamInstanceProfile: profileSpec(wanted),
	})
}
