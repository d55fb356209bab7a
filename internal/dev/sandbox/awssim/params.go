package awssim

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const (
	mostFilterValues = 200
	// pageSize is small, as the API may end a page anywhere.
	pageSize = 50
)

// params are a call's parameters, whose names spell out their nesting, as in
// BlockDeviceMapping.1.Ebs.VolumeSize.
type params map[string]string

func parseParams(body string) params {
	values, _ := url.ParseQuery(body) // What cannot be parsed is missing, and refused as such.
	p := params{}
	for name := range values {
		p[name] = values.Get(name)
	}
	return p
}

// get returns the first of the parameters that has a value.
func (p params) get(names ...string) string {
	for _, name := range names {
		if p[name] != "" {
			return p[name]
		}
	}
	return ""
}

// has reports whether the parameter, or anything nested in it, was sent.
func (p params) has(name string) bool {
	_, ok := p[name]
	return ok || len(p.in(name)) > 0
}

func (p params) or(name, fallback string) string { return cmp.Or(p[name], fallback) }

func (p params) flag(name string, fallback bool) bool {
	if p[name] == "" {
		return fallback
	}
	return p[name] == "true"
}

func (p params) number(name string, fallback int) int {
	if number, err := strconv.Atoi(p[name]); err == nil {
		return number
	}
	return fallback
}

// in returns the parameters nested in one.
func (p params) in(name string) params {
	nested, prefix := params{}, name+"."
	for key, value := range p {
		if rest, ok := strings.CutPrefix(key, prefix); ok {
			nested[rest] = value
		}
	}
	return nested
}

// items returns a list of structures.
func (p params) items(name string) []params {
	var items []params
	for list := p.in(name); ; {
		item := list.in(strconv.Itoa(len(items) + 1))
		if len(item) == 0 {
			return items
		}
		items = append(items, item)
	}
}

// list returns a list of strings.
func (p params) list(name string) []string {
	var values []string
	for {
		value, ok := p[name+"."+strconv.Itoa(len(values)+1)]
		if !ok {
			return values
		}
		values = append(values, value)
	}
}

// column returns one field of each structure in a list.
func (p params) column(name, field string) []string {
	var values []string
	for _, item := range p.items(name) {
		values = append(values, item[field])
	}
	return values
}

// fields gives the value of each filter that a describe call knows.
type fields[T any] map[string]func(T) string

// describe answers a describe call from the records. Each id in the parameter
// idParam must exist, whereas a filter leaves out what does not.
func describe[T any](p params, records []T, idParam string, id func(T) string, known fields[T]) (page []T, next string, _ *refusal) {
	if ids := p.list(idParam); len(ids) > 0 {
		if p.has("MaxResults") {
			return nil, "", refuse("InvalidParameterCombination", "The parameter %s cannot be used with the parameter maxResults", idParam)
		}
		records = matching(records, id, ids)
		for _, wanted := range ids {
			if !slices.ContainsFunc(records, func(record T) bool { return id(record) == wanted }) {
				return nil, "", notFound(wanted)
			}
		}
	}
	for _, filter := range p.items("Filter") {
		field, values := known[filter["Name"]], filter.list("Value")
		if refused := first(
			refuseIf(field == nil, "InvalidParameterValue", "The filter '%s' is invalid", filter["Name"]),
			refuseIf(len(values) > mostFilterValues, "FilterLimitExceeded", "The maximum number of filter values specified on a single call is 200"),
		); refused != nil {
			return nil, "", refused
		}
		records = matching(records, field, values)
	}
	slices.SortStableFunc(records, func(a, b T) int { return cmp.Compare(id(a), id(b)) })
	start := min(p.number("NextToken", 0), len(records))
	end := min(start+p.number("MaxResults", pageSize), len(records))
	if end < len(records) {
		next = strconv.Itoa(end)
	}
	return records[start:end], next, nil
}

func matching[T any](records []T, field func(T) string, values []string) []T {
	var matches []T
	for _, record := range records {
		if slices.Contains(values, field(record)) {
			matches = append(matches, record)
		}
	}
	return matches
}
