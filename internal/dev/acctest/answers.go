package acctest

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

// answerField is a field in the JSON or XML answer to a read. Its path has no indexes.
type answerField struct{ operation, path, text string }

func fieldsOf(calls sim.Calls) (fields []answerField) {
	for _, call := range calls {
		if !call.Write {
			filterFields([]byte(call.Answer), func(path, text string) bool {
				fields = append(fields, answerField{call.Operation, path, text})
				return true
			})
		}
	}
	return fields
}

func without(answer []byte, omitted string) []byte {
	return filterFields(answer, func(path, _ string) bool { return path != omitted })
}

// filterFields returns an answer with only the fields that keep accepts. It is
// given each field's path, and its text if it holds no others.
func filterFields(answer []byte, keep func(path, text string) bool) []byte {
	var (
		document any
		root     xmlElement
		filtered []byte
		err      error
	)
	decoder := json.NewDecoder(bytes.NewReader(answer))
	decoder.UseNumber()
	switch {
	case decoder.Decode(&document) == nil:
		filterJSON(document, "", keep)
		filtered, err = json.Marshal(document)
	case xml.Unmarshal(answer, &root) == nil:
		root.filter("", keep)
		filtered, err = xml.Marshal(root)
	}
	if filtered == nil || err != nil {
		return answer
	}
	return filtered
}

func filterJSON(node any, path string, keep func(path, text string) bool) {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			filterJSON(item, path, keep)
		}
	case map[string]any:
		for name, field := range node {
			inner, text := strings.TrimPrefix(path+"."+name, "."), ""
			if _, holdsOthers := field.(map[string]any); !holdsOthers {
				text = fmt.Sprint(field)
			}
			if filterJSON(field, inner, keep); !keep(inner, text) {
				delete(node, name)
			}
		}
	}
}

type xmlElement struct {
	XMLName  xml.Name
	Text     string       `xml:",chardata"`
	Children []xmlElement `xml:",any"`
}

func (e *xmlElement) filter(path string, keep func(path, text string) bool) {
	var kept []xmlElement
	for _, child := range e.Children {
		inner := strings.TrimPrefix(path+"."+child.XMLName.Local, ".")
		// An item of a list is no field: a list without it is a positive report.
		if child.filter(inner, keep); child.XMLName.Local == "item" || keep(inner, child.Text) {
			kept = append(kept, child)
		}
	}
	e.Children = kept
}
