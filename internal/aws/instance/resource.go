// Package instance is the resource aws_instance.
package instance

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

const typeName = "aws_instance"

type (
	row           = engine.Row[model, *aws.Client]
	step          = engine.Step[model, *aws.Client]
	attributePath = engine.Path[model]

	configPhase = engine.Config[model]
	comparison  = engine.Comparison[model, *aws.Client]
	draftPhase  = engine.Draft[model, *aws.Client]
	planPhase   = engine.Plan[model, *aws.Client]
	replacement = engine.Replacement[model, *aws.Client]
	createPhase = engine.Create[model, *aws.Client]
	updatePhase = engine.Update[model, *aws.Client]
	readPhase   = engine.Read[model, *aws.Client]
	deletePhase = engine.Delete[model, *aws.Client]
)

var t engine.Table[model, *aws.Client]

// Resource is aws_instance.
var Resource = engine.Resource[model, *aws.Client]{
	Type:        typeName,
	Version:     2,
	Description: "An EC2 instance, with the volumes and network interfaces that it is launched with.",
	Rows:        slices.Concat(machineRows, templateRows, userDataRows, tagRows, placementRows, optionRows, networkRows, volumeRows),
	Steps: []*step{
		// What can be refused without an outage comes before the stop.
		setTags, retagVolumes, setProfile, setMonitoring, setShutdownBehavior, setTerminationProtection, setMaintenance, setMetadata,
		setGroups, setGroupIDs, setSourceDestCheck, setSecondaryIPs, setIPv6, choosePrimaryIPv6, setPublicIP, setInterfaceDeletion,
		reshapeVolumes, setVolumeDeletion, liftStopProtection,
		resize, setCPU, setEBSOptimized, setUserData, setHostGroup, setReservation, setDNS,
		setDNSRecords, setCredits, addStopProtection,
	},
	Power:              engine.Power[model, *aws.Client]{Running: staysRunning, Stop: stop, Calls: []string{"ec2:StopInstances", "ec2:StartInstances"}},
	Timeouts:           engine.Timeouts{Create: 10 * time.Minute, Read: 15 * time.Minute, Update: 10 * time.Minute, Delete: 20 * time.Minute},
	ConsistencyTimeout: aws.ConsistencyTimeout,

	Scope:       scope,
	PlanCreate:  checkCreate,
	PlanUpdate:  checkUpdate,
	PlanReplace: checkReplace,
	Deletes:     deletedVolumes,

	CallsNotInCreate: []string{modifyAttributeCall},

	Create: createInstance,
	Read:   readInstance,
	Delete: deleteInstance,

	ParseID:  parseID,
	Identity: identity,
	Upgrades: map[int64]func(map[string]json.RawMessage) error{0: refuseFlatState, 1: moveCPUOptions},
}

var (
	regionPath                = t.Path("region")
	typePath                  = t.Path("instance_type")
	monitoringPath            = t.Path("monitoring")
	ebsOptimizedPath          = t.Path("ebs_optimized")
	hibernationPath           = t.Path("hibernation")
	shutdownBehaviorPath      = t.Path("instance_initiated_shutdown_behavior")
	stopProtectionPath        = t.Path("disable_api_stop")
	terminationProtectionPath = t.Path("disable_api_termination")
	passwordPath              = t.Path("password_data")
)

var machineRows = t.Rows(
	t.String("id", "The instance's id.").Computed(),
	t.String("arn", "The instance's ARN.").Computed(),
	t.String("instance_state", "The power state, such as `running` or `stopped`. An update ends in the state that it began in.").Computed(),
	engine.Derived(t.String("region", "The instance's region. A new instance that sets none takes the provider's."), plannedRegion).
		Optional().Computed().SameIf(sameRegion).Replaces(),
	imageRow,
	stopping(t.String("instance_type", "The instance type."), resize, setCPU, setCredits).Optional().Computed().RequiredUnless("launch_template").
		ReplacesIf("the two types share no processor architecture", changesArchitecture).UpdatesWhileUnknown().MustExist(byID((*aws.Client).FindType)),
	t.String("key_name", "The key pair whose public key the instance gets.").Optional().Computed().Replaces().MustExist(byName((*aws.Client).FindKeyPair)),
	t.String("iam_instance_profile", "The name or ARN of the IAM instance profile.").
		Optional().Computed().ClearedBy(engine.EmptyValueOrRemoval).SameText(sameProfile).Updates(setProfile).HiddenUpstream(),
	t.Bool("monitoring", "Whether CloudWatch gets metrics every minute.").Optional().Computed().Updates(setMonitoring),
	stopping(t.Bool("ebs_optimized", "Whether EBS traffic has bandwidth of its own."), setEBSOptimized).Optional().Computed(),
	t.Bool("hibernation", "Whether the instance can hibernate. If unset, it is off unless a launch template turns it on.").
		Optional().SameIf(sameHibernation).SameAfterLookup(hibernatesAsWanted).Replaces(),
	t.String("instance_initiated_shutdown_behavior", "What a shutdown from inside the instance does.").
		Optional().Computed().OneOf(choices[types.ShutdownBehavior]()...).Updates(setShutdownBehavior),
	t.Bool("disable_api_stop", "Protects the instance from being stopped or terminated.").
		Optional().Computed().Updates(liftStopProtection, addStopProtection),
	t.Bool("disable_api_termination", "Protects the instance from being terminated.").Optional().Computed().Updates(setTerminationProtection),
	t.Bool("force_destroy", "Lets a destroy turn off the two protections. It must have been applied before the destroy.").Optional().Default(false).StateOnly(),
	t.Bool("get_password_data", "Waits for a Windows instance's `password_data`.").Optional().Default(false).StateOnly(),
	t.String("password_data", "The administrator's password, encrypted with the key pair and in base64, if `get_password_data` is set.").
		Computed().ChangesWith("get_password_data"),
)

// choices returns the values of one of the SDK's enums, and "" for unset.
func choices[T interface {
	~string
	Values() []T
}]() []string {
	return append(lists.Map(T("").Values(), func(value T) string { return string(value) }), "")
}

// stopping gives a row steps that need a stop, which not every instance allows.
func stopping(r row, first *step, more ...*step) row {
	return r.Updates(first, more...).RefusedIf("the instance runs and cannot be stopped", checkStoppable)
}

// newStep declares a step that is safe to repeat, as each here is.
func newStep(name string, run func(context.Context, *updatePhase) error, calls ...string) *step {
	return t.Step(name, func(ctx context.Context, update *updatePhase) error {
		return aws.RetryNotFound(ctx, aws.ShortRetry, func() error { return run(ctx, update) })
	}, calls...)
}

func scope(ctx context.Context, c *aws.Client, m *model) (*aws.Client, error) {
	return c.For(ctx, m.account(), m.region())
}

func plannedRegion(draft *draftPhase) string {
	if draft.Old == nil {
		return draft.Client.Region
	}
	return draft.New.Region
}

func sameRegion(c *comparison) bool { return c.Wanted.Region == c.Actual.region() }

func changesArchitecture(ctx context.Context, plan *planPhase) (bool, error) {
	const question = "whether the two types share a processor architecture, so the plan assumes that they do"
	after, err := plan.Client.TypeInfo(ctx, plan.New.Type)
	if err != nil {
		return false, inDoubt(err, question)
	}
	before, err := plan.Client.TypeInfo(ctx, plan.Old.Type)
	if aws.NamesNothing(err) { // EC2 has retired the type.
		err = aws.NotListed("ec2:DescribeInstanceTypes", "the present type")
	}
	return !slices.ContainsFunc(after.ProcessorInfo.SupportedArchitectures, func(a types.ArchitectureType) bool {
		return slices.Contains(values.From(before.ProcessorInfo).SupportedArchitectures, a)
	}), inDoubt(err, question)
}

// templateChoseHibernation reports whether the value was left to a launch template,
// in which case only EC2 knows it.
func templateChoseHibernation(m *model) bool { return m.Hibernation == nil && m.LaunchTemplate != nil }

func sameHibernation(c *comparison) bool {
	if templateChoseHibernation(c.Actual) {
		return false
	}
	inherited := c.Wanted.Hibernation == nil && hasTemplate(c) && !c.WasConfigured(hibernationPath)
	return inherited || values.From(c.Wanted.Hibernation) == values.From(c.Actual.Hibernation)
}

func hibernatesAsWanted(ctx context.Context, c *comparison) (bool, error) {
	if c.During != engine.InPlan || !templateChoseHibernation(c.Actual) {
		return false, nil
	}
	live, err := c.Client.DescribeWithRetry(ctx, c.Actual.ID)
	if err != nil {
		return false, err
	}
	configured := values.From(live.HibernationOptions).Configured
	if configured == nil {
		return false, engine.CannotTell("EC2 has not reported whether the instance can hibernate.")
	}
	return values.From(c.Wanted.Hibernation) == *configured, nil
}
