package instance

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

const (
	defaultVersion = "$Default"
	latestVersion  = "$Latest"
)

var versionForm = regexp.MustCompile(`^([1-9]\d*|\$Default|\$Latest)$`)

var (
	templatePath     = t.Path("launch_template")
	templateIDPath   = t.Path("launch_template.id")
	templateNamePath = t.Path("launch_template.name")
)

var templateRows = t.Rows(
	t.Block("launch_template", "A launch template that supplies the arguments that are unset.",
		t.String("id", "The template's id.").Optional().Computed().RequiredUnless("name").ConflictsWith("name").Replaces().MustExist(byID((*aws.Client).FindTemplate)),
		t.String("name", "The template's name.").Optional().Computed().Replaces().MustExist(byName((*aws.Client).FindTemplateNamed)),
		t.String("version", "A version number, `$Default` or `$Latest`. An alias that moves on to another version is a change.").
			Optional().Default(defaultVersion).Valid(validVersion).MustExist(versionExists).
			SameAfterLookup(sameVersion).StateOnly().ReplacesIf("it stands for another version than the instance was launched from", changesVersion),
	).Optional().Shared().Replaces(),
)

// hasTemplate holds too for a template that only an import has found.
func hasTemplate(c *comparison) bool {
	return c.Wanted.LaunchTemplate != nil || c.Actual.LaunchTemplate != nil
}

// versionExists only warns, as the same apply may add a version.
func versionExists(ctx context.Context, plan *replacement, version string) (engine.Presence, error) {
	if isVersionAlias(version) || plan.Unknown(templatePath) {
		return engine.NotKnown, nil
	}
	return byName(func(c *aws.Client, ctx context.Context, version string) error {
		return c.FindTemplateVersion(ctx, plan.New.LaunchTemplate.ID, plan.New.LaunchTemplate.Name, version)
	})(ctx, plan, version)
}

func validVersion(text string) error {
	if !versionForm.MatchString(text) {
		return errors.New("must be a number, $Default or $Latest")
	}
	return nil
}

func isVersionAlias(version string) bool {
	return version == defaultVersion || version == latestVersion
}

// versionNumber returns "" for an alias whose number EC2 has left out.
func versionNumber(template types.LaunchTemplate, version string) string {
	number, isAlias := map[string]*int64{defaultVersion: template.DefaultVersionNumber, latestVersion: template.LatestVersionNumber}[version]
	switch {
	case !isAlias:
		return version
	case number == nil:
		return ""
	}
	return strconv.FormatInt(*number, 10)
}

// versionsDiffer resolves aliases by the template that the instance was launched from.
func versionsDiffer(ctx context.Context, c *aws.Client, old, wanted *launchTemplate) (bool, error) {
	if !isVersionAlias(old.Version) && !isVersionAlias(wanted.Version) {
		return true, nil
	}
	template, err := c.LaunchTemplate(ctx, old.ID)
	before, after := versionNumber(template, old.Version), versionNumber(template, wanted.Version)
	if err == nil && (before == "" || after == "") {
		err = aws.NotListed("ec2:DescribeLaunchTemplates", "the number of that version")
	}
	return before != after, err
}

func changesVersion(ctx context.Context, plan *planPhase) (bool, error) {
	differ, err := versionsDiffer(ctx, plan.Client, plan.Old.LaunchTemplate, plan.New.LaunchTemplate)
	if aws.IsUnanswered(err) && plan.Changed(templateIDPath, templateNamePath) {
		return true, nil
	}
	return differ, inDoubt(err, "which version the alias stands for, so the instance is kept")
}

// sameVersion lets a stored alias stand for a configured number. A configured
// alias is recorded instead: were it resolved in every plan, a template that
// changes in the same apply would make that plan false.
func sameVersion(ctx context.Context, c *comparison) (bool, error) {
	if c.During != engine.InPlan || isVersionAlias(c.Wanted.LaunchTemplate.Version) {
		return false, nil
	}
	differ, err := versionsDiffer(ctx, c.Client, c.Actual.LaunchTemplate, c.Wanted.LaunchTemplate)
	return !differ && err == nil, nil // changesVersion meets the error again, and reports it.
}

// readTemplate reports a stored alias for as long as it stands for the version
// that was launched.
func readTemplate(ctx context.Context, read *readPhase, live *aws.Instance) (*launchTemplate, error) {
	tag := func(key string) string {
		found, _ := lists.Find(live.Tags, func(tag types.Tag) bool { return values.From(tag.Key) == key })
		return values.From(found.Value)
	}
	launched := &launchTemplate{ID: tag("aws:ec2launchtemplate:id"), Version: tag("aws:ec2launchtemplate:version")}
	if launched.ID == "" {
		return nil, nil
	}
	stored := values.From(read.Stored.LaunchTemplate)
	template, err := read.Client.LaunchTemplate(ctx, launched.ID)
	if aws.IsNotFound(err) { // An instance outlives its template.
		return &launchTemplate{launched.ID, stored.Name, cmp.Or(stored.Version, launched.Version)}, nil
	}
	launched.Name = values.From(template.LaunchTemplateName)
	aliases := []string{stored.Version}
	if read.During == engine.InImport {
		aliases = []string{defaultVersion, latestVersion}
	}
	// In an apply the cached template may be older than the launch, or newer than the plan.
	inApply := followsWrite(read) || read.During == engine.BeforeWrite
	if alias, ok := lists.Find(aliases, func(alias string) bool {
		number := versionNumber(template, alias)
		return isVersionAlias(alias) && (inApply || number == "" || number == launched.Version)
	}); ok {
		launched.Version = alias
	}
	return launched, err
}

func (l *launchTemplate) spec() *types.LaunchTemplateSpecification {
	if l == nil {
		return nil
	}
	return &types.LaunchTemplateSpecification{LaunchTemplateId: values.IfSet(l.ID), LaunchTemplateName: values.IfSet(l.Name), Version: &l.Version}
}

// launchBasis returns the image and the type that a launch will have.
func launchBasis(ctx context.Context, c *aws.Client, m *model) (image, instanceType string, err error) {
	if m.AMI != "" && m.Type != "" {
		return m.AMI, m.Type, nil
	}
	spec := m.LaunchTemplate.spec()
	out, err := aws.Call(ctx, c.EC2.DescribeLaunchTemplateVersions, &ec2.DescribeLaunchTemplateVersionsInput{
		LaunchTemplateId: spec.LaunchTemplateId, LaunchTemplateName: spec.LaunchTemplateName, Versions: []string{*spec.Version},
		ResolveAlias: new(true), // The image may be a Systems Manager parameter.
	})
	data := values.From(lists.First(values.From(out).LaunchTemplateVersions).LaunchTemplateData)
	return cmp.Or(m.AMI, values.From(data.ImageId)), cmp.Or(m.Type, string(data.InstanceType)), err
}
