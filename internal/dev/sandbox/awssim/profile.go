package awssim

import (
	"path"
	"slices"
	"strings"
)

// Profile is the IAM instance profile of an instance.
type Profile struct {
	ARN   string `xml:"arn"`
	state string
}

// ProfileName returns the name of the instance's profile, or "".
func (i *Instance) ProfileName() string {
	if i.Profile == nil {
		return ""
	}
	return path.Base(i.Profile.ARN)
}

func (i *Instance) setProfile(p params) *refusal {
	if len(p) == 0 {
		return nil
	}
	name := path.Base(p.get("Name", "Arn"))
	return refuseIf(!slices.Contains(profiles, name), "InvalidParameterValue",
		"Value (%s) for parameter iamInstanceProfile.name is invalid. Invalid IAM Instance Profile name", name,
	).otherwise(func() {
		i.Profile = &Profile{"arn:aws:iam::" + i.account + ":instance-profile/servers/" + name, "associated"}
	})
}

type association struct {
	ID       string   `xml:"associationId"`
	Instance string   `xml:"instanceId"`
	Profile  *Profile `xml:"iamInstanceProfile"`
	State    string   `xml:"state"`
}

func (i *Instance) association() association {
	return association{"iip-assoc-" + strings.TrimPrefix(i.ID, "i-"), i.ID, i.Profile, i.Profile.state}
}

func (c *Cloud) describeProfileAssociations(r *request) (any, *refusal) {
	var all []association
	for _, instance := range visible(r, c.instances, "", "instance-id") {
		if instance.Profile != nil {
			all = append(all, instance.association())
		}
	}
	page, next, refused := describe(r.params, all, "AssociationId", func(a association) string { return a.ID }, fields[association]{
		"instance-id": func(a association) string { return a.Instance },
		"state":       func(a association) string { return a.State },
	})
	return struct {
		Items []association `xml:"iamInstanceProfileAssociationSet>item"`
		Next  string        `xml:"nextToken,omitempty"`
	}{page, next}, refused
}

type associationAnswer struct {
	Association association `xml:"iamInstanceProfileAssociation"`
}

func (c *Cloud) attachProfile(i *Instance, r *request, rule *refusal) (any, *refusal) {
	if refused := first(rule, refuseIf(!r.has("IamInstanceProfile"), "MissingParameter", "The request must contain a profile.")); refused != nil {
		return nil, refused
	}
	if refused := i.setProfile(r.in("IamInstanceProfile")); refused != nil {
		return nil, refused
	}
	profile := i.Profile
	profile.state = "associating"
	c.Later(func() { profile.state = "associated" })
	return associationAnswer{i.association()}, nil
}

func (c *Cloud) associateProfile(r *request) (any, *refusal) {
	i, refused := c.instance(r, r.get("InstanceId"))
	if refused != nil {
		return nil, refused
	}
	return c.attachProfile(i, r, first(
		i.mustBe("stopped", "running"),
		refuseIf(i.Profile != nil, "IncorrectState", "There is an existing association for instance %s", i.ID),
	))
}

func (c *Cloud) associated(r *request) (*Instance, *refusal) {
	i, refused := c.instance(r, c.subjectOf(r.params))
	if refused != nil || i.Profile == nil {
		return nil, notFound(r.get("AssociationId"))
	}
	return i, nil
}

func (c *Cloud) replaceProfile(r *request) (any, *refusal) {
	i, refused := c.associated(r)
	if refused != nil {
		return nil, refused
	}
	return c.attachProfile(i, r, refuseIf(i.State != "running", "IncorrectState", "The instance %s is not running.", i.ID))
}

func (c *Cloud) disassociateProfile(r *request) (any, *refusal) {
	i, refused := c.associated(r)
	if refused != nil {
		return nil, refused
	}
	profile := i.Profile
	profile.state = "disassociating"
	c.Later(func() {
		if i.Profile == profile {
			i.Profile = nil
		}
	})
	return associationAnswer{i.association()}, nil
}
