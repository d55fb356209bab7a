package awssim

import (
	"encoding/base64"
	"maps"
	"strconv"
)

// TemplateUserData is the user data that Template gives its instances.
const TemplateUserData = "#!/bin/sh\necho from the template\n"

type template struct {
	ID      string `xml:"launchTemplateId"`
	Name    string `xml:"launchTemplateName"`
	Default int    `xml:"defaultVersionNumber"`
	Latest  int    `xml:"latestVersionNumber"`
	// Each version is the RunInstances parameters that it supplies.
	versions []params
}

func seedTemplates() []*template {
	web := func(instanceType string) params {
		return params{
			"ImageId": Image, "InstanceType": instanceType, "Monitoring.Enabled": "true", "EbsOptimized": "true",
			"UserData":                        base64.StdEncoding.EncodeToString([]byte(TemplateUserData)),
			"MetadataOptions.HttpTokens":      "required",
			"TagSpecification.1.ResourceType": "volume", "TagSpecification.1.Tag.1.Key": "Origin", "TagSpecification.1.Tag.1.Value": "template",
		}
	}
	batch := params{
		"ImageId": OtherImage, "InstanceType": "m5.large", "HibernationOptions.Configured": "true",
		"TagSpecification.1.ResourceType": "instance", "TagSpecification.1.Tag.1.Key": "Origin", "TagSpecification.1.Tag.1.Value": "template",
	}
	return []*template{
		{Template, "web", 1, 2, []params{web("t3.micro"), web("t3.small")}},
		{OtherTemplate, "batch", 1, 1, []params{batch}},
	}
}

// SetDefaultVersion moves the $Default of Template.
func (c *Cloud) SetDefaultVersion(version int) {
	c.Do(func() { c.templates[0].Default = version })
}

func (c *Cloud) template(id, name string) (*template, *refusal) {
	found, ok := find(c.templates, func(t *template) bool { return t.ID == id || t.Name == name })
	return found, first(
		refuseIf(id != "" && name != "", "InvalidParameterCombination", "Specify a launch template ID or a name, but not both."),
		refuseIf(!ok && id != "", "InvalidLaunchTemplateId.NotFound", "The launch template %s does not exist.", id),
		refuseIf(!ok, "InvalidLaunchTemplateName.NotFoundException", "The launch template %s does not exist.", name),
	)
}

func (t *template) resolve(version string) (int, *refusal) {
	switch version {
	case "", "$Default":
		return t.Default, nil
	case "$Latest":
		return t.Latest, nil
	}
	number, err := strconv.Atoi(version)
	return number, refuseIf(err != nil || number < 1 || number > t.Latest,
		"InvalidLaunchTemplateId.VersionNotFound", "Could not find launch template version %s.", version)
}

// overTemplate lays a launch's parameters over those of its template, and
// returns the template's tags by resource type, with those that name it.
func (c *Cloud) overTemplate(launch params) (params, map[string]Tags, *refusal) {
	if !launch.has("LaunchTemplate") {
		return launch, tagSpecifications(nil), nil
	}
	spec := launch.in("LaunchTemplate")
	found, refused := c.template(spec["LaunchTemplateId"], spec["LaunchTemplateName"])
	if refused != nil {
		return nil, nil, refused
	}
	version, refused := found.resolve(spec["Version"])
	if refused != nil {
		return nil, nil, refused
	}
	merged := maps.Clone(found.versions[version-1])
	tags := tagSpecifications(merged)
	tags["instance"]["aws:ec2launchtemplate:id"] = found.ID
	tags["instance"]["aws:ec2launchtemplate:version"] = strconv.Itoa(version)
	maps.Copy(merged, launch)
	return merged, tags, nil
}

func (c *Cloud) describeTemplates(r *request) (any, *refusal) {
	found, refused := c.template(r.get("LaunchTemplateId.1"), r.get("LaunchTemplateName.1"))
	return struct {
		Template *template `xml:"launchTemplates>item"`
	}{found}, refused
}

func (c *Cloud) describeTemplateVersions(r *request) (any, *refusal) {
	found, refused := c.template(r.get("LaunchTemplateId"), r.get("LaunchTemplateName"))
	if refused != nil {
		return nil, refused
	}
	number, refused := found.resolve(r.get("LaunchTemplateVersion.1"))
	if refused != nil {
		return nil, refused
	}
	type version struct {
		ID      string `xml:"launchTemplateId"`
		Name    string `xml:"launchTemplateName"`
		Number  int    `xml:"versionNumber"`
		Default bool   `xml:"defaultVersion"`
		Image   string `xml:"launchTemplateData>imageId"`
		Type    string `xml:"launchTemplateData>instanceType"`
	}
	data := found.versions[number-1]
	return struct {
		Version version `xml:"launchTemplateVersionSet>item"`
	}{version{found.ID, found.Name, number, number == found.Default, data["ImageId"], data["InstanceType"]}}, nil
}
