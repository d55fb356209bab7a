package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/provider"
)

// sample has a field of each shape. A case replaces the row of one of them.
type sample struct {
	ID    string            `tf:"id"`
	Name  string            `tf:"name"`
	Count int               `tf:"count"`
	Flag  bool              `tf:"flag"`
	List  []string          `tf:"list"`
	Map   map[string]string `tf:"map"`
	One   *boot             `tf:"one"`
	Many  []boot            `tf:"many"`
}

type (
	sampleRow      = engine.Row[sample, *client]
	sampleSteps    = []*engine.Step[sample, *client]
	sampleResource = engine.Resource[sample, *client]
	samplePlan     = engine.Plan[sample, *client]
)

var (
	samples engine.Table[sample, *client]

	nameRow  = samples.String("name", "A name.")
	countRow = samples.Number("count", "A count.")
	flagRow  = samples.Bool("flag", "A flag.")
	listRow  = samples.Strings("list", "A list.")
	mapRow   = samples.Map("map", "A map.")
	modeRow  = samples.String("mode", "A mode.").Optional().Replaces()
	oneRow   = samples.Block("one", "A block.", modeRow)
	manyRow  = samples.Blocks("many", "Some blocks.", modeRow)
)

func argument(row sampleRow) sampleRow { return row.Optional().Replaces() }

func idle(context.Context, *engine.Update[sample, *client]) error { return nil }

// sampleWith returns a sound resource, but for the given row of a field.
func sampleWith(field string, row sampleRow, steps ...*engine.Step[sample, *client]) sampleResource {
	all := map[string]sampleRow{
		"id": samples.String("id", "The id.").Computed(), "name": argument(nameRow), "count": argument(countRow),
		"flag": argument(flagRow),
		"list": argument(listRow), "map": argument(mapRow), "one": argument(oneRow), "many": argument(manyRow),
	}
	all[field] = row
	res := unused(sampleResource{Type: "sample", Version: 1, Steps: steps})
	for _, row := range all {
		res.Rows = append(res.Rows, row)
	}
	return res
}

func wantRefusal(t *testing.T, res sampleResource, want string) {
	t.Helper()
	if err := example.Load(res).Err; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

// option is one method of Row, with a row on which it is sound and one on which it means nothing.
type option struct {
	apply         func(sampleRow) sampleRow
	field         string
	sound         sampleRow
	misfitField   string
	misfit        sampleRow
	misfitRefusal string
}

func options(rename *engine.Step[sample, *client]) map[string]option {
	var (
		name, count, list = argument(nameRow), argument(countRow), argument(listRow)
		one, many         = argument(oneRow), argument(manyRow)
		computedName      = nameRow.Computed()
		updated           = nameRow.Optional().Updates(rename)

		holds  = func(context.Context, *samplePlan) (bool, error) { return true, nil }
		lookup = func(context.Context, *engine.Comparison[sample, *client]) (bool, error) { return true, nil }
		derive = func(*engine.Draft[sample, *client]) string { return "" }
		refuse = func(context.Context, *samplePlan) error { return nil }
		find   = func(context.Context, *engine.Replacement[sample, *client], string) (engine.Presence, error) {
			return engine.Present, nil
		}
		anyText = func(string) error { return nil }
	)
	type row = sampleRow
	return map[string]option{
		"Required":  {row.Required, "name", nameRow.Replaces(), "name", name, "it must be Required, Optional"},
		"Optional":  {row.Optional, "name", nameRow.Replaces(), "name", nameRow.Required().Replaces(), "it must be Required, Optional"},
		"Computed":  {row.Computed, "name", name, "name", nameRow.Required().Replaces(), "it must be Required, Optional"},
		"Default":   {func(r row) row { return r.Default("a") }, "name", name, "name", name.Computed(), "only for a row that is Optional alone"},
		"ClearedBy": {func(r row) row { return r.ClearedBy(engine.EmptyValue) }, "name", name.Computed(), "name", name, "only for an Optional, Computed"},

		"NeverReturned": {row.NeverReturned, "name", name, "name", nameRow.Optional().StateOnly(), "only for a row that the cloud takes"},
		"Sensitive":     {row.Sensitive, "name", name, "one", one, "only for a row that is not a block"},
		"Deprecated":    {func(r row) row { return r.Deprecated("Do not.") }, "name", name, "name", computedName, "only for an argument"},
		"AsSet":         {row.AsSet, "list", list, "name", name, "only for a list or a block"},
		"KeyedBy":       {func(r row) row { return r.KeyedBy("mode") }, "many", many, "one", one, "only for Blocks"},
		"Shared":        {row.Shared, "many", many.Computed().KeyedBy("mode"), "list", list.Computed(), "only for a Block, Blocks with KeyedBy"},
		"TrackedOnly":   {row.TrackedOnly, "list", list.AsSet(), "name", name, "only for Blocks with KeyedBy, or a set"},

		"EmptyIsReported": {row.EmptyIsReported, "name", name, "name", updated, "only for a row that can replace"},
		"WarnsOnRemoval":  {row.WarnsOnRemoval, "name", name.Computed(), "name", name, "only for an Optional, Computed"},
		"Protective": {
			func(r row) row { return r.Protective(func(*engine.Comparison[sample, *client]) bool { return true }) },
			"name", name, "name", name.NeverReturned(), "only for a row that the cloud reports",
		},
		"MustExist": {func(r row) row { return r.MustExist(find) }, "name", name, "count", count, "only for strings"},
		"ObeyedByDelete": {
			func(r row) row { return r.ObeyedByDelete(func(*samplePlan) string { return "" }) },
			"flag", flagRow.Optional().StateOnly(), "name", name, "only for a bool",
		},
		"StateOnlyIf": {
			func(r row) row { return r.StateOnlyIf(func(engine.Change[sample]) bool { return true }) },
			"name", name, "one", one, "only for a row that is not a block",
		},

		"Updates":             {func(r row) row { return r.Updates(rename) }, "name", nameRow.Optional(), "name", computedName, "only for an argument or a Derived row"},
		"Replaces":            {row.Replaces, "name", nameRow.Optional(), "name", updated, "needs exactly one effect"},
		"StateOnly":           {row.StateOnly, "name", nameRow.Optional(), "name", nameRow.Optional().Computed(), "not Computed, unless it has ReplacesIf"},
		"ByFields":            {row.ByFields, "one", oneRow.Optional(), "many", manyRow.Optional(), "only for a Block"},
		"ReplacesIf":          {func(r row) row { return r.ReplacesIf("so", holds) }, "name", updated, "name", name, "only for a row with Updates or StateOnly"},
		"UpdatesWhileUnknown": {row.UpdatesWhileUnknown, "name", updated.ReplacesIf("so", holds), "name", updated, "only for a row with ReplacesIf"},
		"RefusedIf":           {func(r row) row { return r.RefusedIf("so", refuse) }, "name", updated, "name", name, "only for a row with Updates or StateOnly"},
		"HiddenUpstream":      {row.HiddenUpstream, "name", name, "name", computedName, "only for a row that the cloud takes"},

		"ChangesWith": {func(r row) row { return r.ChangesWith(engine.AnyWrite) }, "name", computedName, "name", name, "only for a Computed row"},
		"ChangesIf": {
			func(r row) row { return r.ChangesIf(func(*samplePlan) bool { return true }) },
			"name", computedName, "name", name.Computed().NeverReturned(), "only for a row that the cloud reports",
		},
		"Derived": {func(r row) row { return engine.Derived(r, derive) }, "name", computedName, "name", name, "only for a Computed row"},

		"SameText": {func(r row) row { return r.SameText(strings.EqualFold) }, "list", list, "count", count, "only for strings"},
		"AnyOrder": {row.AnyOrder, "list", list, "many", many, "only for a list of strings or numbers"},
		"SameIf": {
			func(r row) row { return r.SameIf(func(*engine.Comparison[sample, *client]) bool { return true }) },
			"name", name, "one", one, "only for a row that is not a block",
		},
		"SameAfterLookup": {func(r row) row { return r.SameAfterLookup(lookup) }, "name", name, "one", one, "only for a row that is not a block"},
		"OwnsKeys": {
			func(r row) row { return r.OwnsKeys(func(*client, string, []string) bool { return true }) },
			"map", argument(mapRow).Shared(), "map", argument(mapRow), "only for a Shared row",
		},
		"KeepsEntries": {
			func(r row) row { return r.KeepsEntries(func(*client, string, []string) bool { return true }) },
			"map", argument(mapRow), "list", list, "only for a Map",
		},

		"Valid":          {func(r row) row { return r.Valid(anyText) }, "name", name, "count", count, "only for strings"},
		"OneOf":          {func(r row) row { return r.OneOf("a") }, "name", name, "name", computedName, "only for an argument"},
		"Between":        {func(r row) row { return r.Between(1, 2) }, "count", count, "name", name, "only for numbers"},
		"AtLeast":        {func(r row) row { return r.AtLeast(1) }, "count", count, "name", name, "only for numbers"},
		"MaxLength":      {func(r row) row { return r.MaxLength(1) }, "name", name, "count", count, "only for strings"},
		"MaxItems":       {func(r row) row { return r.MaxItems(1) }, "many", many, "one", one, "only for a list, a set, a map or Blocks"},
		"ConflictsWith":  {func(r row) row { return r.ConflictsWith("count") }, "name", name, "name", nameRow.Required().Replaces(), "only for an Optional argument"},
		"AlsoRequires":   {func(r row) row { return r.AlsoRequires("count") }, "name", name, "name", computedName, "only for an Optional argument"},
		"RequiredUnless": {func(r row) row { return r.RequiredUnless("count") }, "name", name, "name", nameRow.Required().Replaces(), "only for an Optional argument"},
		"Checked": {
			func(r row) row { return r.Checked(func(*engine.Config[sample]) error { return nil }) },
			"name", name, "name", computedName, "only for an argument",
		},
	}
}

func TestLoad_refusesAnOptionThatIsRepeatedOrCannotApply(t *testing.T) {
	t.Parallel()
	rename := samples.Step("renaming", idle)
	cases := options(rename)
	for method := range reflect.TypeFor[sampleRow]().Methods() {
		if _, covered := cases[method.Name]; !covered && method.Name != "Env" { // It has the test of settings.
			t.Errorf("the option %s has no case", method.Name)
		}
	}
	for name, option := range cases {
		t.Run(name, func(t *testing.T) {
			with := func(field string, row sampleRow) sampleResource {
				res := sampleWith(field, row)
				if err := example.Load(res).Err; err != nil && strings.Contains(err.Error(), "not among the resource's Steps") {
					res.Steps = sampleSteps{rename}
				}
				return res
			}
			once := option.apply(option.sound)
			if err := example.Load(with(option.field, once)).Err; err != nil {
				t.Errorf("the sound table does not load: %v", err)
			}
			wantRefusal(t, with(option.field, option.apply(once)), "it has "+name+" twice")
			wantRefusal(t, with(option.misfitField, option.apply(option.misfit)), option.misfitRefusal)
		})
	}
}

func TestLoad_refusesATableThatCouldLie(t *testing.T) {
	t.Parallel()
	var (
		rename  = samples.Step("renaming", idle)
		restart = samples.Step("restarting", idle).NeedsStop()
		torn    = samples.Step("restarting twice", idle).Reboots().Reboots()
		always  = func(engine.Change[sample]) bool { return true }
		lossy   = samples.Step("losing", idle).DisruptsIf("loses", "a", always).DisruptsIf("loses", "b", always)
		hollow  = samples.Step("hollow", nil)
		lost    = samples.Step("losing", idle).DisruptsIf("loses", "a", always, "title")
		name    = argument(nameRow)
		shared  = argument(manyRow).Computed().KeyedBy("mode").Shared()
	)
	edited := func(edit func(*sampleResource)) sampleResource {
		res := sampleWith("name", name)
		edit(&res)
		return res
	}
	for _, test := range []struct {
		want string
		res  sampleResource
	}{
		{"needs exactly one effect", sampleWith("name", nameRow.Optional())},
		{"needs exactly one effect", sampleWith("name", name.StateOnly())},
		{"must be Required, Optional", sampleWith("name", nameRow.Replaces())},
		{"not among the resource's Steps", sampleWith("name", nameRow.Optional().Updates(rename))},
		{"no row names the step", sampleWith("name", name, rename)},
		{"among the Steps twice", sampleWith("name", nameRow.Optional().Updates(rename), rename, rename)},
		{"has no Power.Stop", sampleWith("name", nameRow.Optional().Updates(restart), restart)},
		{"two restarts", sampleWith("name", nameRow.Optional().Updates(torn), torn)},
		{"one outcome twice", sampleWith("name", nameRow.Optional().Updates(lossy), lossy)},
		{`tagged "name" has no row`, edited(func(res *sampleResource) { res.Rows = nil })},
		{"no field of", sampleWith("other", samples.String("other", "Another.").Computed())},
		{"or it has two rows", sampleWith("again", name)},
		{"does not fit the row", sampleWith("name", samples.Bool("name", "A name.").Computed())},
		{"default's type", sampleWith("name", nameRow.Optional().Default(1).StateOnly())},
		{"derived as a int", sampleWith("name", engine.Derived(nameRow.Computed(), func(*engine.Draft[sample, *client]) int { return 0 }))},
		{`names "title"`, sampleWith("name", nameRow.Computed().ChangesWith("title"))},
		{`names "one.title"`, sampleWith("name", name.ConflictsWith("one.title"))},
		{`"title" to be keyed by`, sampleWith("many", argument(manyRow).KeyedBy("title"))},
		{"no description", sampleWith("name", samples.String("name", "").Computed())},
		{"a set of blocks needs KeyedBy", sampleWith("many", argument(manyRow).AsSet())},
		{"can hold no argument", sampleWith("many", manyRow.Computed())},
		{"one or more names", sampleWith("name", name.ConflictsWith())},
		{"each given once", sampleWith("name", name.OneOf("a", "a"))},
		{"a range that holds a number", sampleWith("count", argument(countRow).Between(2, 1))},
		{"TrackedOnly is only for a row that is not Shared", sampleWith("many", shared.TrackedOnly())},
		{"ClearedBy is only for a row that is not Shared", sampleWith("many", shared.ClearedBy(engine.EmptyValue))},
		{"a row that is not ByFields", sampleWith("one", oneRow.Optional().ByFields().HiddenUpstream())},
		{"Env is only for a top-level setting", sampleWith("name", name.Env("NAME"))},
		{"which no update changes", sampleWith("name", nameRow.Computed().ChangesWith("count"))},
		{"no step restarts", sampleWith("name", nameRow.Computed().ChangesWith(engine.AnyRestart))},
		{"no step restarts", edited(func(res *sampleResource) { res.Power.Running = always })},
		{`the step "renaming" twice`, sampleWith("name", nameRow.Optional().Updates(rename, rename), rename)},
		{"has no function", sampleWith("name", nameRow.Optional().Updates(hollow), hollow)},
		{"an input that is no attribute", sampleWith("name", nameRow.Optional().Updates(lost), lost)},
		{"one of the two ways", sampleWith("name", name.Computed().ClearedBy(0))},
		{"not another argument", sampleWith("name", name.ConflictsWith("name"))},
		{"not another argument", sampleWith("name", name.AlsoRequires("id"))},
		{"its default must be `b`", sampleWith("name", name.Default("a").OneOf("b"))},
		{"a function that is not nil", sampleWith("name", name.SameAfterLookup(nil))},
		{"needs Of and Parse", edited(func(res *sampleResource) { res.Identity = &engine.Identity[sample]{} })},
		{`needs a string "id"`, sampleWith("id", argument(samples.String("id", "The id.")))},
		{"needs Create, Read, Delete and ParseID", edited(func(res *sampleResource) { res.ParseID = nil })},
		{"no step needs a stop", edited(func(res *sampleResource) {
			res.Power.Stop = func(context.Context, *engine.Update[sample, *client]) (func(context.Context) error, error) {
				return nil, nil
			}
		})},
		{"not an older one", edited(func(res *sampleResource) {
			res.Upgrades = map[int64]func(map[string]json.RawMessage) error{1: nil}
		})},
	} {
		wantRefusal(t, test.res, test.want)
	}
}

func TestLoad_refusesSettingsThatMeanNothing(t *testing.T) {
	t.Parallel()
	url := setting.String("url", "The API.")
	for want, row := range map[string]engine.Row[settings, engine.NoClient]{
		"Replaces is only for an argument or a Derived row of a resource": url.Optional().Replaces(),
		"Computed is only for a resource":                                 url.Optional().Computed(),
		"a top-level setting must be Optional":                            url.Required(),
		"it has Env twice":                                                url.Optional().Env("A").Env("B"),
	} {
		cloud := example
		cloud.Settings = slices.Concat(setting.Rows(row), cloud.Settings[1:])
		if err := cloud.Load().Err; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestLoad_aRefusedTableFailsTheProvider(t *testing.T) {
	t.Parallel()
	broken := example.Load(sampleWith("name", nameRow.Optional()))
	resp, err := provider.NewServer("test", nil, broken).GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	if err != nil || len(resp.Diagnostics) != 1 || !strings.Contains(resp.Diagnostics[0].Detail, "the table of sample is wrong") {
		t.Errorf("got %v and %v", err, resp.Diagnostics)
	}
}

func TestPath_panicsOnAMistypedName(t *testing.T) {
	t.Parallel()
	samples.Path("many.mode")
	for _, mistyped := range []string{"title", "mode", "many.title", "name.mode", "map.key", ""} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, fmt.Sprintf("has no attribute %q", mistyped)) {
					t.Errorf("the path %q gave %s", mistyped, got)
				}
			}()
			samples.Path(mistyped)
		}()
	}
}

func TestArguments_sayWhatAChangeDoes(t *testing.T) {
	t.Parallel()
	got := map[string]string{}
	for _, argument := range servers.Arguments() {
		got[argument.Path] = strings.TrimSpace(argument.OnChange + " " + strings.Join(argument.Calls, " "))
	}
	facts(got).Check(t, facts{
		"image":     "Replaces the resource.",
		"keep":      "Changes the state only.",
		"disk.size": "Updates in place; refused if it shrinks. SetDisks",
		"port":      "Adding or removing one updates in place; drops connections if a port goes. SetPorts",
		"size": "Replaces the resource if it moves to or from metal; otherwise updates in place; " +
			"stops the instance and starts it again. Resize Start Stop",
	})
}
