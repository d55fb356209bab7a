package acctest

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// dottedPath spells a path as Facts do. An element of a set is "*".
func dottedPath(path cty.Path) string {
	segments := make([]string, len(path))
	for i, step := range path {
		switch step := step.(type) {
		case cty.GetAttrStep:
			segments[i] = step.Name
		case cty.IndexStep:
			segments[i] = keyText(step.Key)
		}
	}
	return strings.Join(segments, ".")
}

func keyText(key cty.Value) string {
	switch {
	case !key.IsKnown() || key.IsNull() || !key.Type().IsPrimitiveType():
		return "*"
	case key.Type() == cty.String:
		return key.AsString()
	}
	return factsOf(key)[""]
}

// argumentAt returns the path of the row that a path leads into.
func argumentAt(path cty.Path) string {
	return dottedPath(slices.DeleteFunc(slices.Clone(path), func(step cty.PathStep) bool { _, is := step.(cty.IndexStep); return is }))
}

// position is a value within a configuration.
type position struct {
	path  cty.Path
	value cty.Value
	inSet bool
}

func positionsOf(config cty.Value) (all []position) {
	var sets []cty.Path
	_ = cty.Walk(config, func(path cty.Path, v cty.Value) (bool, error) {
		all = append(all, position{path.Copy(), v, slices.ContainsFunc(sets, path.HasPrefix)})
		if v.Type().IsSetType() {
			sets = append(sets, path.Copy())
		}
		return true, nil
	})
	return all[1:]
}

func (p position) isText() bool {
	return p.value.Type() == cty.String && p.value.IsKnown() && !p.value.IsNull() && p.value.AsString() != ""
}

// in returns a configuration with another value at the position.
func (p position) in(config, v cty.Value) cty.Value {
	edited, _ := cty.Transform(config, func(path cty.Path, old cty.Value) (cty.Value, error) {
		if path.Equals(p.path) {
			return v, nil
		}
		return old, nil
	})
	return edited
}

// withEdit makes in a configuration the edit that leads from one other to another.
func withEdit(config, from, to cty.Value) cty.Value {
	isOneBlock := func(v cty.Value) bool {
		return !v.IsNull() && v.Type().IsListType() && v.Type().ElementType().IsObjectType() && v.LengthInt() == 1
	}
	switch {
	case from.RawEquals(to):
		return config
	case isOneBlock(config) && isOneBlock(from) && isOneBlock(to):
		return cty.ListVal([]cty.Value{withEdit(config.AsValueSlice()[0], from.AsValueSlice()[0], to.AsValueSlice()[0])})
	case !config.Type().IsObjectType() || config.IsNull() || from.IsNull() || to.IsNull():
		return to
	}
	attrs := config.AsValueMap()
	for name, v := range attrs {
		attrs[name] = withEdit(v, from.GetAttr(name), to.GetAttr(name))
	}
	return cty.ObjectVal(attrs)
}
