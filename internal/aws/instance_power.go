package aws

import (
	"context"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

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
func (c *client) await(ctx context.Context, id, goal string, pending func(*described) string) (live *described, err error) {
	err = wait.Until(ctx, goal, func(ctx context.Context) (string, error) {
		err := persist(ctx, forNewThing, func() (err error) {
			live, err = c.describe(ctx, id)
			return err
		})
		switch {
		case err != nil:
			return "", err
		case live.isGone():
			return "", errors.New(live.status())
		}
		return pending(live), nil
	})
	return live, err
}

func (c *client) awaitState(ctx context.Context, id, goal string, states ...types.InstanceStateName) (*described, error) {
	return c.await(ctx, id, goal, func(live *described) string {
		if slices.Contains(states, live.state()) {
			return wait.Done
		}
		return live.status()
	})
}

func isRunning(op *op) bool {
	return op.Old.State != string(stopped) && op.Old.State != string(types.InstanceStateNameStopping)
}

func checkStoppable(_ context.Context, op *op) error {
	lifted := op.Unknown("disable_api_stop") || !values.From(op.New.StopProtection)
	switch {
	case !isRunning(op):
		return nil
	case values.From(values.From(op.Old.Market).Spot).Type == string(types.SpotInstanceTypeOneTime):
		return errors.New("this change needs a stop, and EC2 cannot stop an instance of a one-time spot request")
	case values.From(op.Old.StopProtection) && !lifted:
		return errors.New("this change needs a stop, which disable_api_stop forbids. Set disable_api_stop = false in the same apply")
	}
	return nil
}

func stop(ctx context.Context, op *op) (restore func(context.Context) error, err error) {
	c, id := op.Client, op.Old.ID
	live, err := c.awaitState(ctx, id, "the instance to finish starting or stopping", running, stopped)
	if err != nil || live.state() == stopped {
		return nil, err
	}
	if !isRunning(op) {
		return nil, errors.New("it has been started since the plan, which therefore did not warn of a stop. Plan again, with a refresh")
	}
	restore = func(ctx context.Context) error { return c.start(ctx, id) }
	err = persist(ctx, briefly, func() error {
		return send(ctx, c.ec2.StopInstances, &ec2.StopInstancesInput{InstanceIds: []string{id}})
	})
	switch {
	case err == nil:
		_, err = c.awaitState(ctx, id, "the instance to stop", stopped)
	case !cloudapi.MayHaveHappened(err):
		restore = nil
	}
	return restore, err
}

// start needs no read before its call, so that it works when reads are failing.
func (c *client) start(ctx context.Context, id string) error {
	tooEarly := func(err error) bool {
		// Still stopping, or a new type has not reached every server yet.
		return cloudapi.HasCode(err, "IncorrectInstanceState", "IncorrectSpotRequestState") || mentions(err, "InvalidParameterValue", "LaunchPlan")
	}
	err := repeatWhile(ctx, forNewThing, tooEarly, func() error {
		return persist(ctx, briefly, func() error {
			return send(ctx, c.ec2.StartInstances, &ec2.StartInstancesInput{InstanceIds: []string{id}})
		})
	})
	if err != nil {
		return err
	}
	// A stale answer says stopped too, so only a return to that state is a failure.
	began := false
	live, err := c.await(ctx, id, "the instance to run", func(live *described) string {
		if live.state() == running || began && live.state() == stopped {
			return wait.Done
		}
		began = began || live.state() == types.InstanceStateNamePending
		return live.status()
	})
	if err == nil && live.state() != running {
		err = errors.New(live.status())
	}
	return err
}

func destroy(ctx context.Context, op *op) error {
	c, m := op.Client, op.Old
	if m.SpotRequest != "" {
		// A persistent request would launch another instance.
		err := persist(ctx, briefly, func() error {
			return send(ctx, c.ec2.CancelSpotInstanceRequests, &ec2.CancelSpotInstanceRequestsInput{SpotInstanceRequestIds: []string{m.SpotRequest}})
		})
		if err != nil && !isNotFound(err) {
			return err
		}
	}
	if err := persist(ctx, briefly, func() error { return c.terminate(ctx, m) }); err != nil {
		return err
	}
	return wait.Until(ctx, "the instance to terminate", func(ctx context.Context) (string, error) {
		live, err := c.locate(ctx, m)
		switch {
		case isNotFound(err):
			return err.Error(), nil
		case err != nil || live.state() == types.InstanceStateNameTerminated:
			return wait.Done, err
		}
		return live.status(), nil
	})
}

func (c *client) terminate(ctx context.Context, m *instance) error {
	terminate := func() error {
		return send(ctx, c.ec2.TerminateInstances, &ec2.TerminateInstancesInput{InstanceIds: []string{m.ID}})
	}
	isProtected := func(err error) bool { return cloudapi.HasCode(err, "OperationNotPermitted") }
	err := terminate()
	switch {
	case isProtected(err) && m.ForceDestroy:
		if err := c.liftProtections(ctx, m.ID); err != nil {
			return err
		}
		return repeatWhile(ctx, briefly, isProtected, terminate)
	case isNotFound(err):
		if _, located := c.locate(ctx, m); errors.Is(located, engine.ErrGone) {
			return located
		}
	}
	return err
}

// liftProtections asks which are on, since state may be stale.
func (c *client) liftProtections(ctx context.Context, id string) error {
	for _, name := range []types.InstanceAttributeName{types.InstanceAttributeNameDisableApiTermination, types.InstanceAttributeNameDisableApiStop} {
		live, err := c.attribute(ctx, id, name)
		switch {
		case err != nil:
		case values.From(values.From(live.DisableApiTermination).Value):
			err = c.modify(ctx, id, ec2.ModifyInstanceAttributeInput{DisableApiTermination: flag(false)})
		case values.From(values.From(live.DisableApiStop).Value):
			err = c.modify(ctx, id, ec2.ModifyInstanceAttributeInput{DisableApiStop: flag(false)})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
