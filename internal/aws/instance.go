package aws

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

const instanceTypeName = "aws_instance"

type (
	op   = engine.Op[instance, *client]
	row  = engine.Row[instance, *client]
	step = engine.Step[instance, *client]
)

var t engine.Table[instance, *client]

var instanceResource = engine.Resource[instance, *client]{
	Type:        instanceTypeName,
	Version:     2,
	Description: "An EC2 instance, with the volumes and network interfaces that it is launched with.",
	Rows:        slices.Concat(machineRows, templateRows, userDataRows, tagRows, placementRows, optionRows, networkRows, volumeRows),
	Steps: t.Steps(
		// What can be refused without an outage comes before the stop.
		retag, retagVolumes, setProfile, setMonitoring, setShutdownBehavior, setTerminationProtection, setMaintenance, setMetadata,
		setGroups, setGroupIDs, setSourceDestCheck, setSecondaryIPs, setIPv6, choosePrimaryIPv6, setPublicIP, setInterfaceDeletion,
		reshapeVolumes, setVolumeDeletion, liftStopProtection,
		resize, setCPU, setEBSOptimized, setUserData, setHostGroup, setReservation, setDNS,
		setDNSRecords, setCredits, addStopProtection,
	),
	Power:    engine.Power[instance, *client]{Running: isRunning, Stop: stop, Calls: []string{"ec2:StopInstances", "ec2:StartInstances"}},
	Timeouts: engine.Timeouts{Create: 10 * time.Minute, Read: 15 * time.Minute, Update: 10 * time.Minute, Delete: 20 * time.Minute},
	Lag:      forNewThing,

	Scope:  scope,
	Plan:   checkPlan,
	Create: create,
	Read:   read,
	Delete: destroy,

	ParseID:  parseID,
	Identity: identity,
	Upgrades: map[int64]engine.Upgrade{0: refuseFlatState, 1: moveCPUOptions},
}

var machineRows = t.Rows(
	t.String("id", "The instance's id.").Computed(),
	t.String("arn", "The instance's ARN.").Computed(),
	t.String("instance_state", "The power state, such as `running` or `stopped`. An update ends in the state that it began in.").Computed(),
	t.String("region", "The instance's region. A new instance that sets none takes the provider's.").
		Optional().Computed().Derived(engine.From(plannedRegion)).SameWhen(sameRegion).Replaces(),
	imageRow,
	stopping(t.String("instance_type", "The instance type."), resize, setCPU, setCredits).Optional().Computed().RequiredUnless("launch_template").
		ReplacesIf("the two types share no processor architecture", changesArchitecture).UpdatesWhileUnknown(),
	t.String("key_name", "The key pair whose public key the instance gets.").Optional().Computed().Replaces(),
	t.String("iam_instance_profile", "The name or ARN of the IAM instance profile.").
		Optional().Computed().ClearedOnRemoval().SameIf(sameProfile).Updates(setProfile).HiddenUpstream(),
	t.Bool("monitoring", "Whether CloudWatch gets metrics every minute.").Optional().Computed().Updates(setMonitoring),
	stopping(t.Bool("ebs_optimized", "Whether EBS traffic has bandwidth of its own."), setEBSOptimized).Optional().Computed(),
	t.Bool("hibernation", "Whether the instance can hibernate. If unset, it is off unless a launch template turns it on.").
		Optional().SameWhen(sameHibernation).Replaces(),
	t.String("instance_initiated_shutdown_behavior", "What a shutdown from inside the instance does.").
		Optional().Computed().OneOf(choices[types.ShutdownBehavior]()...).Updates(setShutdownBehavior),
	t.Bool("disable_api_stop", "Protects the instance from being stopped or terminated.").
		Optional().Computed().Updates(liftStopProtection, addStopProtection),
	t.Bool("disable_api_termination", "Protects the instance from being terminated.").Optional().Computed().Updates(setTerminationProtection),
	t.Bool("force_destroy", "Lets a destroy turn off the two protections. It must have been applied before the destroy.").Optional().Default(false).Local(),
	t.Bool("get_password_data", "Waits for a Windows instance's `password_data`.").Optional().Default(false).Local(),
	t.String("password_data", "The administrator's password, encrypted with the key pair and in base64, if `get_password_data` is set.").
		Computed().Follows("get_password_data"),
)

// choices returns the values of one of the SDK's enums, and "" for unset.
func choices[T interface {
	~string
	Values() []T
}]() []string {
	return append(each(T("").Values(), func(value T) string { return string(value) }), "")
}

// stopping gives a row steps that need a stop, which not every instance allows.
func stopping(r row, first *step, more ...*step) row {
	return r.Updates(first, more...).RefusedIf("the instance runs and cannot be stopped", checkStoppable)
}

// newStep declares a step that is safe to repeat, as each here is.
func newStep(name string, run func(context.Context, *op) error, calls ...string) *step {
	return t.Step(name, func(ctx context.Context, op *op) error {
		return persist(ctx, briefly, func() error { return run(ctx, op) })
	}).Calls(calls...)
}

func plannedRegion(op *op) string {
	if op.Old == nil {
		return op.Client.region
	}
	return op.New.Region
}

func sameRegion(_ context.Context, op *op) (bool, error) {
	return op.New.Region == op.Old.region(), nil
}

func changesArchitecture(ctx context.Context, op *op) (bool, error) {
	before, err := op.Client.typeInfo(ctx, op.Old.Type)
	if err != nil {
		return false, err
	}
	after, err := op.Client.typeInfo(ctx, op.New.Type)
	return !slices.ContainsFunc(values.From(after.ProcessorInfo).SupportedArchitectures, func(a types.ArchitectureType) bool {
		return slices.Contains(before.ProcessorInfo.SupportedArchitectures, a)
	}), err
}

func sameHibernation(ctx context.Context, op *op) (bool, error) {
	if op.Old.Hibernation == nil && op.Old.LaunchTemplate != nil { // State does not say what the template chose.
		live, err := op.Client.describeSoon(ctx, op.Old.ID)
		return err == nil && values.From(op.New.Hibernation) == values.From(values.From(live.HibernationOptions).Configured), err
	}
	inherited := op.New.Hibernation == nil && op.New.LaunchTemplate != nil && !op.WasConfigured("hibernation")
	return inherited || values.From(op.New.Hibernation) == values.From(op.Old.Hibernation), nil
}

func checkPlan(_ context.Context, op *op) error {
	warnOfEncodedUserData(op)
	warnOfUnusedCredits(op)
	if count := len(op.New.TagsAll); count > mostTags {
		return fmt.Errorf("tags and default_tags make %d tags; keep at most %d", count, mostTags)
	}
	if op.Old == nil {
		return errors.Join(append(each(op.New.volumes(), checkSpeed), checkRootHasImage(op.New))...)
	}
	if protected := values.From(op.Old.TerminationProtection) || values.From(op.Old.StopProtection); protected && !op.Old.ForceDestroy && op.ReplacedBy() != nil {
		op.Warn("EC2 will refuse to terminate it for this replacement",
			"disable_api_termination or disable_api_stop is on. First apply a change that turns it off, or that sets force_destroy = true.")
	}
	// Only the resource's own region can move it. A provider block that names
	// another is more likely a slip than a wish for a new server.
	if stored, current := op.Old.region(), op.Client.config.Region; !op.Configured("region") && stored != "" && stored != current {
		return engine.WrongScope("region", stored, current, "region, in the aws block or on the resource,")
	}
	return nil
}
