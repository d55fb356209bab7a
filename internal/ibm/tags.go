package ibm

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/IBM/platform-services-go-sdk/globalsearchv2"
	"github.com/IBM/platform-services-go-sdk/globaltaggingv1"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
)

const (
	crnsPerSearch = 50
	// MostTags is both the most that a resource can have and the largest page.
	MostTags = 1000
)

// RefreshTags reads a resource's tags by a search that it shares with others.
// Search lags behind writes, so the tagging service settles any difference
// from the tags that are known.
func (c *Client) RefreshTags(ctx context.Context, crn string, known []string) ([]string, error) {
	found, indexed, err := c.searches.Get(ctx, crn)
	if err == nil && indexed && SameTags(c.OwnTags(found, known), known) {
		return known, nil
	}
	return c.ReadTags(ctx, crn, known)
}

func (c *Client) searchTags(ctx context.Context, crns []string) (map[string][]string, error) {
	terms := make([]string, len(crns))
	for i, crn := range crns {
		terms[i] = "crn:" + strconv.Quote(crn)
	}
	result, err := call(cloudapi.Repeatable(ctx), "global_search.search", func(ctx context.Context) (*globalsearchv2.ScanResult, error) {
		result, _, err := c.search.SearchWithContext(ctx, &globalsearchv2.SearchOptions{
			Query:  new(strings.Join(terms, " OR ")),
			Fields: []string{"tags"},
			Limit:  new(int64(crnsPerSearch)),
		})
		return result, err
	})
	found := map[string][]string{}
	for _, item := range values.From(result).Items {
		listed, _ := item.GetProperty("tags").([]any)
		tags := make([]string, len(listed))
		for i, tag := range listed {
			tags[i] = fmt.Sprint(tag)
		}
		found[values.From(item.CRN)] = tags
	}
	return found, err
}

// ReadTags asks the tagging service, which does not lag.
func (c *Client) ReadTags(ctx context.Context, crn string, known []string) ([]string, error) {
	list, err := call(ctx, "global_tagging.list_tags", func(ctx context.Context) (*globaltaggingv1.TagList, error) {
		list, _, err := c.tagging.ListTagsWithContext(ctx, &globaltaggingv1.ListTagsOptions{
			AttachedTo: &crn, TagType: new("user"), Providers: []string{"ghost"}, Limit: new(int64(MostTags)),
		})
		return list, err
	})
	if err != nil {
		return nil, err
	}
	var tags []string
	for _, tag := range values.From(list).Items {
		tags = append(tags, values.From(tag.Name))
	}
	return c.OwnTags(tags, known), nil
}

// OwnTags leaves out the tags of IC_ENV_TAGS, unless they are known as the
// resource's own too.
func (c *Client) OwnTags(tags, known []string) []string {
	return TagsNotIn(tags, TagsNotIn(c.environmentTags, known))
}

// Retag takes a resource from one set of tags to another.
func (c *Client) Retag(ctx context.Context, crn string, from, to []string) error {
	ctx = cloudapi.Repeatable(ctx)
	resources := []globaltaggingv1.Resource{{ResourceID: &crn}}
	to = c.WithEnvironmentTags(to)
	if removed := TagsNotIn(from, to); len(removed) > 0 {
		if err := writeTags(ctx, "global_tagging.detach_tag", func(ctx context.Context) (*globaltaggingv1.TagResults, error) {
			results, _, err := c.tagging.DetachTagWithContext(ctx, &globaltaggingv1.DetachTagOptions{Resources: resources, TagNames: removed, TagType: new("user")})
			return results, err
		}); err != nil {
			return err
		}
	}
	added := TagsNotIn(to, from)
	if len(added) == 0 {
		return nil
	}
	return writeTags(ctx, "global_tagging.attach_tag", func(ctx context.Context) (*globaltaggingv1.TagResults, error) {
		results, _, err := c.tagging.AttachTagWithContext(ctx, &globaltaggingv1.AttachTagOptions{Resources: resources, TagNames: added, TagType: new("user")})
		return results, err
	})
}

// writeTags also finds the failures that come with a status of 200.
func writeTags(ctx context.Context, operation string, send func(context.Context) (*globaltaggingv1.TagResults, error)) error {
	results, err := call(ctx, operation, send)
	for _, result := range values.From(results).Results {
		if values.From(result.IsError) {
			return fmt.Errorf("%s failed for %s: %w", operation, values.From(result.ResourceID), cloudapi.Report(values.From(result.Message)))
		}
	}
	return err
}

// WithEnvironmentTags adds the tags of IC_ENV_TAGS.
func (c *Client) WithEnvironmentTags(tags []string) []string {
	return slices.Concat(tags, TagsNotIn(c.environmentTags, tags))
}

// TagsNotIn returns those of tags that others lacks. Tags have no case.
func TagsNotIn(tags, others []string) []string {
	return slices.DeleteFunc(slices.Clone(tags), func(tag string) bool {
		return slices.ContainsFunc(others, func(other string) bool { return strings.EqualFold(tag, other) })
	})
}

// SameTags ignores order and case.
func SameTags(a, b []string) bool {
	return len(TagsNotIn(a, b))+len(TagsNotIn(b, a)) == 0
}
