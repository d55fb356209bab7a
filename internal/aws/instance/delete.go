package instance

import (
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

func deleteInstance(ctx context.Context, del *deletePhase) error {
	c, m := del.Client, del.Stored
	if err := checkSuccessorsScope(ctx, del); err != nil {
		return err
	}
	if m.SpotRequest != "" {
		// A persistent request would launch another instance.
		err := aws.RetryNotFound(ctx, aws.ShortRetry, func() error {
			return aws.Send(ctx, c.EC2.CancelSpotInstanceRequests, &ec2.CancelSpotInstanceRequestsInput{SpotInstanceRequestIds: []string{m.SpotRequest}})
		})
		if err != nil && !aws.IsNotFound(err) {
			return err
		}
	}
	if err := aws.RetryNotFound(ctx, aws.ShortRetry, func() error { return terminate(ctx, c, m) }); err != nil {
		return err
	}
	return wait.Until(ctx, "the instance to terminate", func(ctx context.Context) (string, error) {
		live, err := c.Locate(ctx, m.ID, m.account())
		switch {
		case aws.IsNotFound(err):
			return err.Error(), nil
		case err != nil || live.StateName() == types.InstanceStateNameTerminated:
			return wait.Done, err
		}
		return live.Status(), nil
	})
}

func terminate(ctx context.Context, c *aws.Client, m *model) error {
	request := func() error {
		return aws.Send(ctx, c.EC2.TerminateInstances, &ec2.TerminateInstancesInput{InstanceIds: []string{m.ID}})
	}
	isProtected := func(err error) bool { return cloudapi.HasCode(err, "OperationNotPermitted") }
	err := request()
	switch {
	case isProtected(err) && m.ForceDestroy:
		if err := liftProtections(ctx, c, m.ID); err != nil {
			return err
		}
		return aws.RetryWhile(ctx, aws.ShortRetry, isProtected, request)
	case aws.IsNotFound(err):
		if _, located := c.Locate(ctx, m.ID, m.account()); errors.Is(located, engine.ErrGone) {
			return located
		}
	}
	return err
}

// liftProtections asks which are on, since state may be stale.
func liftProtections(ctx context.Context, c *aws.Client, id string) error {
	for _, name := range []types.InstanceAttributeName{types.InstanceAttributeNameDisableApiTermination, types.InstanceAttributeNameDisableApiStop} {
		live, err := c.Attribute(ctx, id, name)
		switch {
		case err != nil:
		case values.From(values.From(live.DisableApiTermination).Value):
			err = modify(ctx, c, id, ec2.ModifyInstanceAttributeInput{DisableApiTermination: flag(false)})
		case values.From(values.From(live.DisableApiStop).Value):
			err = modify(ctx, c, id, ec2.ModifyInstanceAttributeInput{DisableApiStop: flag(false)})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
