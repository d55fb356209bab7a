package aws

import (
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

// EC2's limits on a tag.
const (
	LongestTagValue   = 256
	ReservedTagPrefix = "aws:"
)

// TagPolicy is default_tags and ignore_tags.
type TagPolicy struct {
	Defaults map[string]string
	ignore   ignoreTags
}

func newTagPolicy(s *settings, process engine.Process) TagPolicy {
	list := func(variable string) []string {
		return strings.FieldsFunc(process.Getenv(variable), func(r rune) bool { return r == ',' })
	}
	policy := TagPolicy{Defaults: map[string]string{}, ignore: ignoreTags{
		Keys:     append(lists.Map(list("TF_AWS_IGNORE_TAGS_KEYS"), strings.TrimSpace), values.From(s.IgnoreTags).Keys...),
		Prefixes: append(lists.Map(list("TF_AWS_IGNORE_TAGS_KEY_PREFIXES"), strings.TrimSpace), values.From(s.IgnoreTags).Prefixes...),
	}}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if key, ok := strings.CutPrefix(name, "TF_AWS_DEFAULT_TAGS_"); ok {
			policy.Defaults[key] = value
		}
	}
	maps.Copy(policy.Defaults, values.From(s.DefaultTags).Tags)
	return policy
}

// Ignores reports whether a tag is AWS's own, or one that others manage.
func (p TagPolicy) Ignores(key string) bool {
	hasPrefix := func(prefix string) bool { return prefix != "" && strings.HasPrefix(key, prefix) }
	return hasPrefix(ReservedTagPrefix) || slices.Contains(p.ignore.Keys, key) || slices.ContainsFunc(p.ignore.Prefixes, hasPrefix)
}
