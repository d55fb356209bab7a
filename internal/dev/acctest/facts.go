package acctest

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// Facts are a nested value made flat: "disks.0.size" is "20", and "disks.#" is
// the number of disks. What is null or missing reads as "".
type Facts map[string]string

// Unknown is the fact of a value that is not known until apply.
const Unknown = "(known after apply)"

func factsOf(v cty.Value) Facts {
	if v.IsNull() {
		return nil
	}
	facts := Facts{}
	facts.add("", v)
	return facts
}

func factsOfJSON(t TB, encoded []byte) Facts {
	t.Helper()
	var decoded ctyjson.SimpleJSONValue
	must(t, decoded.UnmarshalJSON(encoded))
	return factsOf(decoded.Value)
}

func (f Facts) add(path string, v cty.Value) {
	below := func(key string) string { return strings.TrimPrefix(path+"."+key, ".") }
	switch t := v.Type(); {
	case !v.IsKnown():
		f[path] = Unknown
	case v.IsNull():
	case t == cty.String:
		f[path] = v.AsString()
	case t == cty.Bool:
		f[path] = strconv.FormatBool(v.True())
	case t == cty.Number:
		f[path] = v.AsBigFloat().Text('f', -1)
	case t.IsObjectType() || t.IsMapType():
		for key, field := range v.AsValueMap() {
			f.add(below(key), field)
		}
	default:
		items := v.AsValueSlice()
		f[below("#")] = strconv.Itoa(len(items))
		for i, item := range items {
			f.add(below(strconv.Itoa(i)), item)
		}
	}
}

// Check fails the test for each wanted fact that f does not have.
func (f Facts) Check(t TB, wanted Facts) {
	t.Helper()
	for _, path := range slices.Sorted(maps.Keys(wanted)) {
		if f[path] != wanted[path] {
			t.Errorf("%s is %q, want %q", path, f[path], wanted[path])
		}
	}
}

func (f Facts) named(name string) Facts {
	named := Facts{}
	for path, fact := range f {
		named[strings.ReplaceAll(path, namePlaceholder, name)] = strings.ReplaceAll(fact, namePlaceholder, name)
	}
	return named
}

// differences returns the paths at which two sets of facts differ.
func (f Facts) differences(other Facts) []string {
	paths := slices.Concat(slices.Collect(maps.Keys(f)), slices.Collect(maps.Keys(other)))
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return f[path] == other[path] })
}
