package awssim

import (
	"encoding/xml"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// Tags are the tags of an instance or a volume.
type Tags map[string]string

type tag struct {
	Key      string `xml:"key"`
	Value    string `xml:"value"`
	Resource string `xml:"resourceId,omitempty"`
}

func (t Tags) sorted(resource string) []tag {
	var list []tag
	for _, key := range slices.Sorted(maps.Keys(t)) {
		list = append(list, tag{key, t[key], resource})
	}
	return list
}

// MarshalXML implements xml.Marshaler.
func (t Tags) MarshalXML(encoder *xml.Encoder, start xml.StartElement) error {
	return encoder.EncodeElement(struct {
		Items []tag `xml:"item"`
	}{t.sorted("")}, start)
}

func tagsIn(p params) Tags {
	tags := Tags{}
	for _, item := range p.items("Tag") {
		tags[item["Key"]] = item["Value"]
	}
	return tags
}

func tagSpecifications(p params) map[string]Tags {
	byType := map[string]Tags{"instance": {}, "volume": {}}
	for _, spec := range p.items("TagSpecification") {
		byType[spec["ResourceType"]] = tagsIn(spec)
	}
	return byType
}

// add refuses tags that break a limit, and then changes nothing.
func (t Tags) add(added Tags) *refusal {
	count := len(added)
	for key := range t {
		if _, replaced := added[key]; !replaced && !strings.HasPrefix(key, "aws:") {
			count++
		}
	}
	refused := refuseIf(count > 50, "TagLimitExceeded", "The maximum number of Tags for a resource has been reached.")
	for key, value := range added {
		refused = first(refused,
			refuseIf(strings.HasPrefix(key, "aws:"), "InvalidParameterValue", "Tag keys starting with 'aws:' are reserved for internal use"),
			refuseIf(key == "" || utf8.RuneCountInString(key) > 128 || utf8.RuneCountInString(value) > 256,
				"InvalidParameterValue", "Tag key or value has an invalid length"))
	}
	if refused == nil {
		maps.Copy(t, added)
	}
	return refused
}

func (c *Cloud) tagsOf(r *request, id string) (Tags, *refusal) {
	if instance := c.instances[id]; instance != nil && instance.visibleTo(r) {
		return instance.Tags, nil
	}
	if volume := c.volumes[id]; volume != nil && volume.visibleTo(r) {
		return volume.Tags, nil
	}
	return nil, notFound(id)
}

func (c *Cloud) retag(r *request, change func(Tags) *refusal) (any, *refusal) {
	if !r.has("ResourceId") {
		return nil, refuse("MissingParameter", "The request must contain the parameter resourceIdSet")
	}
	for _, id := range r.list("ResourceId") {
		tags, refused := c.tagsOf(r, id)
		if refused == nil {
			refused = change(tags)
		}
		if refused != nil {
			return nil, refused
		}
	}
	return acknowledged, nil
}

func (c *Cloud) createTags(r *request) (any, *refusal) {
	return c.retag(r, func(tags Tags) *refusal {
		return first(refuseIf(!r.has("Tag"), "MissingParameter", "The request must contain the parameter tagSet"), tags.add(tagsIn(r.params)))
	})
}

// deleteTags removes all of the user's tags if the call names none.
func (c *Cloud) deleteTags(r *request) (any, *refusal) {
	return c.retag(r, func(tags Tags) *refusal {
		if !r.has("Tag") {
			maps.DeleteFunc(tags, func(key, _ string) bool { return !strings.HasPrefix(key, "aws:") })
		}
		for _, item := range r.items("Tag") {
			if !item.has("Value") || item["Value"] == tags[item["Key"]] {
				delete(tags, item["Key"])
			}
		}
		return nil
	})
}

func (c *Cloud) describeTags(r *request) (any, *refusal) {
	var all []tag
	for _, filter := range r.items("Filter") {
		if filter["Name"] != "resource-id" {
			continue
		}
		for _, id := range filter.list("Value") {
			tags, _ := c.tagsOf(r, id)
			all = append(all, tags.sorted(id)...)
		}
	}
	resource := func(t tag) string { return t.Resource }
	page, next, refused := describe(r.params, all, "", resource, fields[tag]{"resource-id": resource, "key": func(t tag) string { return t.Key }})
	return struct {
		Tags []tag  `xml:"tagSet>item"`
		Next string `xml:"nextToken,omitempty"`
	}{page, next}, refused
}
