package lifecycle

import (
	"cmp"
	"encoding/json"
	"html"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// Terraform never tells a provider which values are sensitive, and clouds repeat
// what they refuse. So every text of the configuration is taken out of an error.

// plainWord matches a text that could as well be part of our own wording.
var plainWord = regexp.MustCompile(`^\pL{0,8}$`)

// shortestSecret is the length below which a text is too common to be looked for.
const shortestSecret = 4

// redact puts the attribute's name in place of each configured text. In our own
// wording a plain word goes only where it stands in quotes or brackets.
func (r *Request) redact(message string, isOurs bool) string {
	paths := r.configuredTexts()
	var patterns []string
	for _, text := range slices.SortedFunc(maps.Keys(paths), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		switch plain := plainWord.MatchString(text); {
		case !strings.Contains(message, text):
		case len(text) < shortestSecret, plain && isOurs:
			patterns = append(patterns, `["'\[]`+regexp.QuoteMeta(text)+`["'\]]`)
		case plain && len(text) == utf8.RuneCountInString(text):
			patterns = append(patterns, `\b`+text+`\b`)
		default:
			patterns = append(patterns, regexp.QuoteMeta(text))
		}
	}
	if patterns == nil {
		return message
	}
	return regexp.MustCompile(strings.Join(patterns, "|")).ReplaceAllStringFunc(message, func(found string) string {
		if paths[found] == "" {
			found = found[1 : len(found)-1]
		}
		return "<" + paths[found] + ">"
	})
}

// configuredTexts maps each text that a user may have written, as a message could
// spell it, to its attribute's path. What the cloud itself reports is left out.
func (r *Request) configuredTexts() map[string]string {
	paths, reported := map[string]string{}, []string{r.id}
	collect := func(resource value.Value, wasWritten func(*table.Pair) bool) {
		r.pair(value.Value{}, resource).Walk(table.AsSpelled, func(at *table.Pair) {
			switch {
			case at.Attr.Kind != table.Text || at.Attr.Choices:
			case !at.Attr.IsArgument() && at.Attr.Shape == table.One:
				reported = append(reported, at.New.Text)
			case at.Attr.IsArgument() && wasWritten(at):
				for _, text := range textsOf(at.New) {
					for _, spelling := range spellingsOf(text) {
						paths[spelling] = at.Attr.Path()
					}
				}
			}
		})
	}
	collect(r.stored, func(at *table.Pair) bool { return !at.Attr.Computed || r.Private.WasConfigured(at.Address()) })
	collect(r.config, func(*table.Pair) bool { return true })
	maps.DeleteFunc(paths, func(text, _ string) bool {
		return slices.Contains(reported, text) || strings.Contains("/"+r.id+"/", "/"+text+"/") || text == ""
	})
	return paths
}

func spellingsOf(text string) []string {
	quoted := strconv.Quote(text)
	inJSON, _ := json.Marshal(text) // A string always encodes.
	return []string{
		text, quoted[1 : len(quoted)-1], string(inJSON[1 : len(inJSON)-1]), strings.Join(strings.Fields(text), " "),
		html.EscapeString(text), url.QueryEscape(text), url.PathEscape(text),
	}
}

func textsOf(v value.Value) []string {
	texts := append(slices.Collect(maps.Keys(v.Fields)), v.Text)
	for _, part := range v.Parts() {
		texts = append(texts, part.Text)
	}
	return texts
}

// redactQuoted is for a text that comes from the cloud.
func (r *Request) redactQuoted(text string) string { return r.redact(text, false) }
