package instance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

// A saved plan may be applied with other settings. These facts tell its delete
// where the plan meant to launch.
const (
	plannedRegionFact  = "successor_region"
	plannedAccountFact = "successor_account"
)

func checkReplace(ctx context.Context, plan *replacement) error {
	if old := plan.Old; (values.From(old.TerminationProtection) || values.From(old.StopProtection)) && !old.ForceDestroy {
		plan.Warn("EC2 will refuse to terminate it for this replacement",
			"disable_api_termination or disable_api_stop is on. First apply a change that turns it off, or that sets force_destroy = true.")
	}
	if plan.Remember(plannedRegionFact, ""); !plan.Configured(regionPath) {
		plan.Remember(plannedRegionFact, plan.Client.ProviderRegion())
	}
	account, err := plan.Client.ValidatedAccount(ctx)
	plan.Remember(plannedAccountFact, account)
	return cmp.Or(err, checkRegion(&plan.Draft), checkInterfacesOutlive(plan), checkImageFitsType(ctx, plan))
}

// checkSuccessorsScope stops a delete after which the launch would fail or go elsewhere.
func checkSuccessorsScope(ctx context.Context, del *deletePhase) error {
	if planned, current := del.Remembered(plannedRegionFact), del.Client.ProviderRegion(); planned != "" && planned != current {
		return fmt.Errorf("the replacement was planned with the provider in region %s, which is now in another. Nothing was written. "+
			"Apply with the plan's region, or plan again", planned)
	}
	_, err := del.Client.For(ctx, del.Remembered(plannedAccountFact), del.Client.Region)
	return err
}

// forgetSuccessor is for a replacement whose delete failed: Terraform keeps the plan's facts then.
func forgetSuccessor(read *readPhase) {
	for _, fact := range []string{plannedRegionFact, plannedAccountFact} {
		if read.During == engine.InRefresh && read.Remembered(fact) != "" {
			read.Remember(fact, "")
		}
	}
}

func checkInterfacesOutlive(plan *replacement) error {
	for _, old := range slices.Concat(plan.Old.Interfaces, plan.Old.PrimaryInterface.asList()) {
		isReused := slices.ContainsFunc(plan.New.existingInterfaces(), func(n networkInterface) bool { return n.ID == old.ID })
		if old.DeleteOnTermination && isReused {
			return fmt.Errorf("the destroy would delete the network interface %s, which the new instance needs. "+
				"First turn its delete_on_termination off: in EC2, or by an apply of that alone if it has a network_interface block", old.ID)
		}
	}
	return nil
}

func checkImageFitsType(ctx context.Context, plan *replacement) error {
	m := plan.New
	if m.AMI == "" || m.Type == "" || isImageParameter(m.AMI) || plan.Unknown(regionPath) {
		return nil
	}
	// The lookups of the two rows have told of any failure.
	image, _ := plan.Client.Image(ctx, m.AMI)
	info, _ := plan.Client.TypeInfo(ctx, m.Type)
	supported := values.From(info.ProcessorInfo).SupportedArchitectures
	if image.Architecture != "" && len(supported) > 0 && !slices.Contains(supported, types.ArchitectureType(image.Architecture)) {
		return errors.New("ami is for another processor architecture than instance_type, so the replacement would destroy the instance " +
			"and then fail to launch. Change both together")
	}
	return nil
}

// deletedVolumes lists the root volume once, even if two blocks describe it.
func deletedVolumes(m *model) []engine.Part {
	const advice = "To keep an EBS volume, first apply delete_on_termination = false for it, by itself."
	var parts []engine.Part
	root := values.From(m.Root)
	if root.DeleteOnTermination {
		parts = append(parts, engine.Part{Kind: "root volume", ID: root.ID, Advice: advice})
	}
	for _, v := range m.EBS {
		if v.DeleteOnTermination && v.ID != root.ID {
			parts = append(parts, engine.Part{Kind: "data volume", ID: v.ID, Advice: advice})
		}
	}
	if slices.ContainsFunc(m.Ephemeral, func(d ephemeralDevice) bool { return !d.NoDevice }) {
		parts = append(parts, engine.Part{Kind: "instance store"})
	}
	return parts
}

func volumeLostByDelete[B volumeBlock](plan *planPhase) string {
	if old, _ := asVolumes(engine.Enclosing[B](plan)); old.DeleteOnTermination {
		return "volume " + old.ID
	}
	return ""
}

func interfaceLostByDelete(plan *planPhase) string {
	if old, _ := engine.Enclosing[networkInterface](plan); old != nil && old.DeleteOnTermination {
		return "network interface " + old.ID
	}
	return ""
}

type (
	lookup = func(context.Context, *replacement, string) (engine.Presence, error)
	finder = func(*aws.Client, context.Context, string) error
)

// byID is for what EC2 names, and byName for what the user does.
func byID(find finder) lookup   { return lookUp(find, engine.Missing) }
func byName(find finder) lookup { return lookUp(find, engine.MayAppear) }

func byNameIf(isName func(string) bool, find finder) lookup {
	return func(ctx context.Context, plan *replacement, name string) (engine.Presence, error) {
		if isName(name) {
			return byName(find)(ctx, plan, name)
		}
		return byID(find)(ctx, plan, name)
	}
}

func lookUp(find finder, ifAbsent engine.Presence) lookup {
	return func(ctx context.Context, plan *replacement, name string) (engine.Presence, error) {
		if plan.Unknown(regionPath) {
			return engine.NotKnown, nil
		}
		err := aws.RetryNotFound(ctx, aws.ShortRetry, func() error { return find(plan.Client, ctx, name) })
		if aws.NamesNothing(err) {
			return ifAbsent, nil
		}
		return engine.Present, err
	}
}
