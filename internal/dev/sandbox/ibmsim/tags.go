package ibmsim

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/IBM/platform-services-go-sdk/globalsearchv2"
	"github.com/IBM/platform-services-go-sdk/globaltaggingv1"
)

const largestPage = 1000

var (
	validTag   = regexp.MustCompile(`^[A-Za-z0-9 _.:-]{1,128}$`)
	searchTerm = regexp.MustCompile(`^crn:"([^"\\]+)"$`)
)

// SetTags replaces an instance's tags from outside.
func (c *Cloud) SetTags(id string, tags ...string) {
	c.Do(func() { c.retag(string(c.instances[id].Crn), tags) })
}

// retag stores tags, which are not case-sensitive. Search learns of them later.
func (c *Cloud) retag(crn string, tags []string) {
	stored := []string{}
	for _, tag := range tags {
		stored = append(stored, strings.ToLower(tag))
	}
	slices.Sort(stored)
	stored = slices.Compact(stored)
	c.tags[crn] = stored
	c.Later(func() { c.searchIndex[crn] = c.tags[crn] })
}

func checkTags(tags []string) error {
	if tag, found := find(tags, func(tag string) bool { return !validTag.MatchString(tag) }); found {
		return fmt.Errorf("tag %q is too long or has a character that is not permitted", tag)
	}
	return nil
}

func (c *Cloud) attachTags(r *request, body *globaltaggingv1.AttachTagOptions) answer {
	return c.editTags(r, body.Resources, body.TagNames, func(tags []string) []string {
		return append(tags, body.TagNames...)
	})
}

func (c *Cloud) detachTags(r *request, body *globaltaggingv1.DetachTagOptions) answer {
	return c.editTags(r, body.Resources, body.TagNames, func(tags []string) []string {
		for _, name := range body.TagNames {
			tags = without(tags, strings.ToLower(name))
		}
		return tags
	})
}

// editTags answers 200 even if it fails for every resource.
func (c *Cloud) editTags(r *request, resources []globaltaggingv1.Resource, names []string, edit func([]string) []string) answer {
	if len(resources) == 0 || len(names) == 0 {
		return refuse(http.StatusBadRequest, "resources and tag_names are required")
	}
	if err := checkTags(names); err != nil {
		return badRequest(err)
	}
	var results globaltaggingv1.TagResults
	for _, resource := range resources {
		result := globaltaggingv1.TagResultsItem{ResourceID: resource.ResourceID, IsError: new(false)}
		if tags, ok := c.tags[value(resource.ResourceID)]; ok && r.account == Account {
			c.retag(*resource.ResourceID, edit(slices.Clone(tags)))
		} else {
			result.IsError, result.Message = new(true), new("The resource was not found.")
		}
		results.Results = append(results.Results, result)
	}
	return reply(http.StatusOK, &results)
}

func (c *Cloud) listTags(r *request) answer {
	var tags []string
	if r.account == Account {
		tags = c.tags[r.URL.Query().Get("attached_to")]
	}
	offset, limit := r.number("offset", 0), r.number("limit", 100)
	if offset < 0 || limit < 1 || limit > largestPage {
		return refuse(http.StatusBadRequest, "offset or limit is out of range")
	}
	list := globaltaggingv1.TagList{TotalCount: new(int64(len(tags))), Offset: new(int64(offset)), Limit: new(int64(limit))}
	for _, tag := range tags[min(offset, len(tags)):min(offset+limit, len(tags))] {
		list.Items = append(list.Items, globaltaggingv1.Tag{Name: &tag})
	}
	return reply(http.StatusOK, &list)
}

// search knows one form of query: CRNs joined with OR. Its cursor is the query
// for the CRNs that remain.
func (c *Cloud) search(r *request, body *globalsearchv2.SearchOptions) answer {
	query, limit := value(body.Query), r.number("limit", 10)
	if body.SearchCursor != nil {
		query = *body.SearchCursor
	}
	if limit < 1 || limit > largestPage {
		return refuse(http.StatusBadRequest, "limit is out of range")
	}
	result := globalsearchv2.ScanResult{Limit: new(int64(limit)), Items: []globalsearchv2.ResultItem{}}
	terms := strings.Split(query, " OR ")
	for i, term := range terms {
		match := searchTerm.FindStringSubmatch(term)
		if match == nil {
			return refuse(http.StatusBadRequest, "the query cannot be parsed at %s", term)
		}
		if len(result.Items) == limit {
			result.SearchCursor = new(strings.Join(terms[i:], " OR "))
			break
		}
		tags, indexed := c.searchIndex[match[1]]
		if !indexed || r.account != Account {
			continue
		}
		item := globalsearchv2.ResultItem{CRN: &match[1]}
		if len(tags) > 0 && (body.SearchCursor != nil || slices.Contains(body.Fields, "tags")) {
			item.SetProperty("tags", tags)
		}
		result.Items = append(result.Items, item)
	}
	return reply(http.StatusOK, &result)
}

// number reads a query parameter. One that is no number counts as -1.
func (r *request) number(name string, fallback int) int {
	if !r.URL.Query().Has(name) {
		return fallback
	}
	n, err := strconv.Atoi(r.URL.Query().Get(name))
	if err != nil {
		return -1
	}
	return n
}
