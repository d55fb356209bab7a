package instance

import (
	"context"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

const (
	running = types.InstanceStateNameRunning
	stopped = types.InstanceStateNameStopped
)

// await waits until pending has nothing to say of the instance.
func await(ctx context.Context, c *aws.Client, id, goal string, pending func(*aws.Instance) string) (live *aws.Instance, err error) {
	err = wait.Until(ctx, goal, func(ctx context.Context) (string, error) {
		err := aws.RetryNotFound(ctx, aws.ConsistencyTimeout, func() (err error) {
			live, err = c.Describe(ctx, id)
			return err
		})
		switch {
		case err != nil:
			return "", err
		case live.IsGone():
			return "", errors.New(live.Status())
		}
		return pending(live), nil
	})
	return live, err
}

func awaitState(ctx context.Context, c *aws.Client, id, goal string, states ...types.InstanceStateName) (*aws.Instance, error) {
	return await(ctx, c, id, goal, func(live *aws.Instance) string {
		if slices.Contains(states, live.StateName()) {
			return wait.Done
		}
		return live.Status()
	})
}

func (m *model) isRunning() bool {
	return m.State != string(stopped) && m.State != string(types.InstanceStateNameStopping)
}

// staysRunning needs only the state, as an update ends in the state that it began in.
func staysRunning(change engine.Change[model]) bool { return change.Old.isRunning() }

func checkStoppable(_ context.Context, plan *planPhase) error {
	lifted := plan.Unknown(stopProtectionPath) || !values.From(plan.New.StopProtection)
	switch {
	case !plan.Old.isRunning():
		return nil
	case values.From(values.From(plan.Old.Market).Spot).Type == string(types.SpotInstanceTypeOneTime):
		return errors.New("this change needs a stop, and EC2 cannot stop an instance of a one-time spot request")
	case values.From(plan.Old.StopProtection) && !lifted:
		return errors.New("this change needs a stop, which disable_api_stop forbids. Set disable_api_stop = false in the same apply")
	}
	return nil
}

func stop(ctx context.Context, update *updatePhase) (restore func(context.Context) error, err error) {
	c, id := update.Client, update.Old.ID
	live, err := awaitState(ctx, c, id, "the instance to finish starting or stopping", running, stopped)
	if err != nil || live.StateName() == stopped {
		return nil, err
	}
	if !update.Old.isRunning() { // The steps before the stop can take hours.
		return nil, errors.New("it has been started since the plan, which therefore did not warn of a stop. Plan again, with a refresh")
	}
	restore = func(ctx context.Context) error { return restart(ctx, c, id) }
	err = aws.RetryNotFound(ctx, aws.ShortRetry, func() error {
		return aws.Send(ctx, c.EC2.StopInstances, &ec2.StopInstancesInput{InstanceIds: []string{id}})
	})
	switch {
	case err == nil:
		_, err = awaitState(ctx, c, id, "the instance to stop", stopped)
	case !cloudapi.MayHaveHappened(err):
		restore = nil
	}
	return restore, err
}

// restart needs no read before its call, so that it works when reads are failing.
func restart(ctx context.Context, c *aws.Client, id string) error {
	tooEarly := func(err error) bool {
		// Still stopping, or a new type has not reached every server yet.
		return cloudapi.HasCode(err, "IncorrectInstanceState", "IncorrectSpotRequestState") || aws.Mentions(err, "InvalidParameterValue", "LaunchPlan")
	}
	err := aws.RetryWhile(ctx, aws.ConsistencyTimeout, tooEarly, func() error {
		return aws.RetryNotFound(ctx, aws.ShortRetry, func() error {
			return aws.Send(ctx, c.EC2.StartInstances, &ec2.StartInstancesInput{InstanceIds: []string{id}})
		})
	})
	if err != nil {
		return err
	}
	// A stale answer says stopped too, so only a return to that state is a failure.
	began := false
	live, err := await(ctx, c, id, "the instance to run", func(live *aws.Instance) string {
		if live.StateName() == running || began && live.StateName() == stopped {
			return wait.Done
		}
		began = began || live.StateName() == types.InstanceStateNamePending
		return live.Status()
	})
	if err == nil && live.StateName() != running {
		err = errors.New(live.Status())
	}
	return err
}
