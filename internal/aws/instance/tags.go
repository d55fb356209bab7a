package instance

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

const (
	mostTags      = 50
	longestTagKey = 128
)

type tags = map[string]string

func overlay(layers ...tags) tags {
	merged := tags{}
	for _, layer := range layers {
		maps.Copy(merged, layer)
	}
	return merged
}

// allTags returns a tags_all.
func allTags(p aws.TagPolicy, own ...tags) tags {
	merged := overlay(p.Defaults, overlay(own...))
	maps.DeleteFunc(merged, func(key, _ string) bool { return p.Ignores(key) })
	return merged
}

// splitTags turns an object's live tags into its tags and its tags_all. A tag is the
// object's own unless it is known to be inherited. With onlyKnown, one that the
// configuration knows nothing of is left out.
func splitTags(p aws.TagPolicy, live []types.Tag, storedOwn, storedAll, inherited tags, onlyKnown bool) (own, all tags) {
	own, all = tags{}, tags{}
	known := overlay(p.Defaults, inherited, storedAll, storedOwn)
	for _, tag := range live {
		key, value := values.From(tag.Key), values.From(tag.Value)
		if key == "" || p.Ignores(key) || onlyKnown && !has(known, key) {
			continue
		}
		all[key] = value
		if !has(inherited, key) && (has(storedOwn, key) || !holds(p.Defaults, key, value) && !holds(storedAll, key, value)) {
			own[key] = value
		}
	}
	for key, value := range storedOwn {
		if p.Ignores(key) {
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

func withKeysOf(set, other tags) tags {
	kept := overlay(set)
	maps.DeleteFunc(kept, func(key, _ string) bool { return !has(other, key) })
	return kept
}

// tagging is an object's tags as its arguments give them, and its tags_all.
type tagging struct{ own, all tags }

// changeTags sends what differs in either. tags_all alone would not do: it lacks the
// keys of ignore_tags, and ignore_changes may have put the stored one back.
func changeTags(ctx context.Context, c *aws.Client, id string, before, after tagging) error {
	ignored := overlay(before.own)
	maps.DeleteFunc(ignored, func(key, _ string) bool { return !c.Tags.Ignores(key) })
	wanted := overlay(after.all, ignored)
	for key := range before.own {
		if !has(after.own, key) {
			if delete(wanted, key); isDefaultTag(c, key) {
				wanted[key] = c.Tags.Defaults[key]
			}
		}
	}
	for key, value := range after.own {
		if !holds(before.own, key, value) {
			wanted[key] = value
		}
	}
	return retag(ctx, c, id, overlay(before.all, ignored), wanted)
}

func tagList(set tags) []types.Tag {
	return lists.Map(slices.Sorted(maps.Keys(set)), func(key string) types.Tag { return types.Tag{Key: &key, Value: new(set[key])} })
}

// retag deletes first, so that an object at the limit can trade a tag.
func retag(ctx context.Context, c *aws.Client, id string, old, wanted tags) error {
	var removed []types.Tag
	for _, key := range slices.Sorted(maps.Keys(old)) {
		if !has(wanted, key) {
			removed = append(removed, types.Tag{Key: &key})
		}
	}
	if len(removed) > 0 {
		if err := aws.Send(ctx, c.EC2.DeleteTags, &ec2.DeleteTagsInput{Resources: []string{id}, Tags: removed}); err != nil {
			return err
		}
	}
	added := maps.Clone(wanted)
	maps.DeleteFunc(added, func(key, value string) bool { return holds(old, key, value) })
	if len(added) == 0 {
		return nil
	}
	return aws.Send(ctx, c.EC2.CreateTags, &ec2.CreateTagsInput{Resources: []string{id}, Tags: tagList(added)})
}

var (
	tagsAllPath    = t.Path("tags_all")
	volumeTagsPath = t.Path("volume_tags")
)

var tagRows = t.Rows(
	ownTagsRow("tags", "The instance's tags.").Shared().OwnsKeys(ownsTag).Updates(setTags),
	allTagsRow(tagsAllPath, "The provider's `default_tags` overlaid with `tags`.", plannedTags, "tags").Updates(setTags),
	ownTagsRow("volume_tags", "Tags for the root volume, each configured volume, and any other that is deleted with the instance.").
		ConflictsWith("root_block_device.tags", "ebs_block_device.tags").Updates(retagVolumes),
)

func ownTagsRow(name, doc string) row {
	return t.Map(name, doc).Optional().MaxItems(mostTags).MaxLength(aws.LongestTagValue).Checked(checkTagKeys)
}

// allTagsRow can be set only because upstream's can, so generated code sets it.
func allTagsRow(self attributePath, doc string, derive func(*draftPhase) tags, inputs ...string) row {
	r := t.Map("tags_all", doc+" Setting it changes nothing, and another value gets a warning.").Optional().Computed()
	return engine.Derived(r, func(draft *draftPhase) tags {
		derived := derive(draft)
		if stored, written := engine.Values[tags](draft); draft.Configured(self) && !maps.Equal(written, derived) && !maps.Equal(written, stored) {
			draft.Warn("tags_all cannot be chosen", "It follows from default_tags and tags. Remove it from the configuration, and put its tags in tags.")
		}
		return derived
	}, inputs...)
}

func isDefaultTag(c *aws.Client, key string) bool {
	return has(c.Tags.Defaults, key) && !c.Tags.Ignores(key)
}

// ownsTag keeps a tag that an import found from overriding default_tags. To EC2 a key's case matters.
func ownsTag(c *aws.Client, key string, configured []string) bool {
	return slices.Contains(configured, key) || isDefaultTag(c, key)
}

func plannedTags(draft *draftPhase) tags { return allTags(draft.Client.Tags, draft.New.Tags) }

func checkTagKeys(config *configPhase) error {
	_, written := engine.Values[tags](config)
	for _, key := range slices.Sorted(maps.Keys(written)) {
		if key == "" || utf8.RuneCountInString(key) > longestTagKey || strings.HasPrefix(key, aws.ReservedTagPrefix) {
			return fmt.Errorf("has a key that EC2 refuses; use 1 to %d characters that do not begin with %s", longestTagKey, aws.ReservedTagPrefix)
		}
	}
	return nil
}

var setTags = newStep("changing the tags", func(ctx context.Context, update *updatePhase) error {
	return changeTags(ctx, update.Client, update.Old.ID, tagging{update.Old.Tags, update.Old.TagsAll}, tagging{update.New.Tags, update.New.TagsAll})
}, "ec2:CreateTags", "ec2:DeleteTags")
