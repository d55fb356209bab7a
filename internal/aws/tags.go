package aws

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

const (
	mostTags        = 50
	longestTagKey   = 128
	longestTagValue = 256
	reservedPrefix  = "aws:"
)

type tags = map[string]string

// tagPolicy is default_tags and ignore_tags.
type tagPolicy struct {
	defaults tags
	ignore   ignoreTags
}

func newTagPolicy(s *settings, process engine.Process) tagPolicy {
	list := func(variable string) []string {
		return strings.FieldsFunc(process.Getenv(variable), func(r rune) bool { return r == ',' })
	}
	policy := tagPolicy{defaults: tags{}, ignore: ignoreTags{
		Keys:     append(each(list("TF_AWS_IGNORE_TAGS_KEYS"), strings.TrimSpace), values.From(s.IgnoreTags).Keys...),
		Prefixes: append(each(list("TF_AWS_IGNORE_TAGS_KEY_PREFIXES"), strings.TrimSpace), values.From(s.IgnoreTags).Prefixes...),
	}}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if key, ok := strings.CutPrefix(name, "TF_AWS_DEFAULT_TAGS_"); ok {
			policy.defaults[key] = value
		}
	}
	maps.Copy(policy.defaults, values.From(s.DefaultTags).Tags)
	return policy
}

func (p tagPolicy) ignores(key string) bool {
	hasPrefix := func(prefix string) bool { return prefix != "" && strings.HasPrefix(key, prefix) }
	return hasPrefix(reservedPrefix) || slices.Contains(p.ignore.Keys, key) || slices.ContainsFunc(p.ignore.Prefixes, hasPrefix)
}

func overlay(layers ...tags) tags {
	merged := tags{}
	for _, layer := range layers {
		maps.Copy(merged, layer)
	}
	return merged
}

// all returns a tags_all.
func (p tagPolicy) all(own ...tags) tags {
	merged := overlay(p.defaults, overlay(own...))
	maps.DeleteFunc(merged, func(key, _ string) bool { return p.ignores(key) })
	return merged
}

// split turns an object's live tags into its tags and its tags_all. A tag is the
// object's own unless it is known to be inherited. With onlyKnown, one that the
// configuration knows nothing of is left out.
func (p tagPolicy) split(live []types.Tag, storedOwn, storedAll, inherited tags, onlyKnown bool) (own, all tags) {
	own, all = tags{}, tags{}
	known := overlay(p.defaults, inherited, storedAll, storedOwn)
	for _, tag := range live {
		key, value := values.From(tag.Key), values.From(tag.Value)
		if p.ignores(key) || onlyKnown && !has(known, key) {
			continue
		}
		all[key] = value
		if !has(inherited, key) && (has(storedOwn, key) || !holds(p.defaults, key, value) && !holds(storedAll, key, value)) {
			own[key] = value
		}
	}
	for key, value := range storedOwn {
		if p.ignores(key) {
			own[key] = value
		}
	}
	return own, all
}

func has(set tags, key string) bool {
	_, ok := set[key]
	return ok
}

func holds(set tags, key, value string) bool { return has(set, key) && set[key] == value }

func tagList(set tags) []types.Tag {
	return each(slices.Sorted(maps.Keys(set)), func(key string) types.Tag { return types.Tag{Key: &key, Value: new(set[key])} })
}

// retag deletes first, so that an object at the limit can trade a tag.
func (c *client) retag(ctx context.Context, id string, old, wanted tags) error {
	var removed []types.Tag
	for _, key := range slices.Sorted(maps.Keys(old)) {
		if !has(wanted, key) {
			removed = append(removed, types.Tag{Key: &key})
		}
	}
	if len(removed) > 0 {
		if err := send(ctx, c.ec2.DeleteTags, &ec2.DeleteTagsInput{Resources: []string{id}, Tags: removed}); err != nil {
			return err
		}
	}
	added := maps.Clone(wanted)
	maps.DeleteFunc(added, func(key, value string) bool { return holds(old, key, value) })
	if len(added) == 0 {
		return nil
	}
	return send(ctx, c.ec2.CreateTags, &ec2.CreateTagsInput{Resources: []string{id}, Tags: tagList(added)})
}

var tagRows = t.Rows(
	ownTagsRow("tags", "The instance's tags.").Updates(retag),
	allTagsRow("The provider's `default_tags` overlaid with `tags`.", func(op *op) tags { return op.Client.tags.all(op.New.Tags) }, "tags").Updates(retag),
	ownTagsRow("volume_tags", "Tags for the root volume, each configured volume, and any other that is deleted with the instance.").
		ConflictsWith("root_block_device.tags", "ebs_block_device.tags").Updates(retagVolumes),
)

func ownTagsRow(name, doc string) row {
	return t.Map(name, doc).Optional().MaxItems(mostTags).MaxLength(longestTagValue).Checked(checkTagKeys)
}

// allTagsRow can be set only because upstream's can, so generated code sets it.
func allTagsRow(doc string, derive func(*op) tags, inputs ...string) row {
	return t.Map("tags_all", doc+" Setting it changes nothing, and another value gets a warning.").Optional().Computed().
		Derived(engine.From(func(op *op) tags {
			derived := derive(op)
			if stored, written := engine.Values[tags](op); op.Configured("tags_all") && !maps.Equal(written, derived) && !maps.Equal(written, stored) {
				op.Warn("tags_all cannot be chosen", "It follows from default_tags and tags. Remove it from the configuration, and put its tags in tags.")
			}
			return derived
		}, inputs...))
}

func checkTagKeys(op *op) error {
	_, written := engine.Values[tags](op)
	for _, key := range slices.Sorted(maps.Keys(written)) {
		if key == "" || utf8.RuneCountInString(key) > longestTagKey || strings.HasPrefix(key, reservedPrefix) {
			return fmt.Errorf("has the key %q; use 1 to %d characters that do not begin with %s", key, longestTagKey, reservedPrefix)
		}
	}
	return nil
}

var retag = newStep("changing the tags", func(ctx context.Context, op *op) error {
	return op.Client.retag(ctx, op.Old.ID, overlay(op.Old.Tags, op.Old.TagsAll), overlay(op.New.TagsAll, op.New.Tags))
}, "ec2:CreateTags", "ec2:DeleteTags")
