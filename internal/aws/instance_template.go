package aws

import (
	"cmp"
	"context"
	"regexp"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

const (
	defaultVersion = "$Default"
	latestVersion  = "$Latest"
)

var versionForm = regexp.MustCompile(`^([1-9]\d*|\$Default|\$Latest)$`)

var templateRows = t.Rows(
	t.Block("launch_template", "A launch template that supplies the arguments that are unset.",
		t.String("id", "The template's id.").Optional().Computed().RequiredUnless("name").ConflictsWith("name").Replaces(),
		t.String("name", "The template's name.").Optional().Computed().Replaces(),
		t.String("version", "A version number, `$Default` or `$Latest`. An alias that moves on to another version is a change.").
			Optional().Default(defaultVersion).ValidOrEmpty(unless("must be a number, $Default or $Latest", versionForm.MatchString)).
			SameWhen(sameVersion).Recorded().ReplacesIf("it stands for another version than the instance was launched from", changesVersion),
	).Optional().Replaces(),
)

func isVersionAlias(version string) bool {
	return version == defaultVersion || version == latestVersion
}

func (c *client) template(ctx context.Context, id string) (types.LaunchTemplate, error) {
	return c.templates.Get(ctx, id, func(ctx context.Context) (types.LaunchTemplate, error) {
		out, err := call(ctx, c.ec2.DescribeLaunchTemplates, &ec2.DescribeLaunchTemplatesInput{LaunchTemplateIds: []string{id}})
		if err == nil && len(out.LaunchTemplates) == 0 {
			err = unseen("ec2:DescribeLaunchTemplates", id)
		}
		return firstOf(values.From(out).LaunchTemplates), err
	})
}

func versionNumber(template types.LaunchTemplate, version string) string {
	switch version {
	case defaultVersion:
		return strconv.FormatInt(values.From(template.DefaultVersionNumber), 10)
	case latestVersion:
		return strconv.FormatInt(values.From(template.LatestVersionNumber), 10)
	}
	return version
}

func changesVersion(ctx context.Context, op *op) (bool, error) {
	old, wanted := op.Old.LaunchTemplate, op.New.LaunchTemplate
	if !isVersionAlias(old.Version) && !isVersionAlias(wanted.Version) {
		return true, nil
	}
	template, err := op.Client.template(ctx, old.ID)
	if isNotFound(err) && op.Changed("id", "name") {
		return true, nil
	}
	return versionNumber(template, old.Version) != versionNumber(template, wanted.Version), err
}

// sameVersion lets a stored alias stand for a configured number. A configured
// alias is recorded instead: were it resolved in every plan, a template that
// changes in the same apply would make that plan false.
func sameVersion(ctx context.Context, op *op) (bool, error) {
	if !op.Configured("version") || isVersionAlias(op.New.LaunchTemplate.Version) {
		return false, nil
	}
	changes, err := changesVersion(ctx, op)
	return !changes && err == nil, nil
}

// readTemplate reports a stored alias for as long as it stands for the version
// that was launched.
func readTemplate(ctx context.Context, op *op, live *described) (*launchTemplate, error) {
	tag := func(key string) string {
		found, _ := find(live.Tags, func(tag types.Tag) bool { return values.From(tag.Key) == key })
		return values.From(found.Value)
	}
	launched := &launchTemplate{ID: tag("aws:ec2launchtemplate:id"), Version: tag("aws:ec2launchtemplate:version")}
	if launched.ID == "" {
		return op.Old.LaunchTemplate, nil // It cannot change, so tags that are missing are late.
	}
	stored := values.From(op.Old.LaunchTemplate)
	template, err := op.Client.template(ctx, launched.ID)
	if isNotFound(err) { // An instance outlives its template.
		return &launchTemplate{launched.ID, stored.Name, cmp.Or(stored.Version, launched.Version)}, nil
	}
	launched.Name = values.From(template.LaunchTemplateName)
	aliases := []string{stored.Version}
	if op.Importing() {
		aliases = []string{defaultVersion, latestVersion}
	}
	// After a write the cached template may be older than the launch.
	if alias, ok := find(aliases, func(alias string) bool {
		return isVersionAlias(alias) && (followsWrite(op) || versionNumber(template, alias) == launched.Version)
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
func (c *client) launchBasis(ctx context.Context, m *instance) (image, instanceType string, err error) {
	if m.AMI != "" && m.Type != "" {
		return m.AMI, m.Type, nil
	}
	spec := m.LaunchTemplate.spec()
	out, err := call(ctx, c.ec2.DescribeLaunchTemplateVersions, &ec2.DescribeLaunchTemplateVersionsInput{
		LaunchTemplateId: spec.LaunchTemplateId, LaunchTemplateName: spec.LaunchTemplateName, Versions: []string{*spec.Version},
		ResolveAlias: new(true), // The image may be a Systems Manager parameter.
	})
	data := values.From(firstOf(values.From(out).LaunchTemplateVersions).LaunchTemplateData)
	return cmp.Or(m.AMI, values.From(data.ImageId)), cmp.Or(m.Type, string(data.InstanceType)), err
}
