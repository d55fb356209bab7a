package engine_test

import (
	"context"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

func TestBind_refusesATableThatCouldLie(t *testing.T) {
	t.Parallel()
	type model struct {
		Name string `tf:"name"`
	}
	type rows = []engine.Row[model, *client]
	type steps = []*engine.Step[model, *client]
	var table engine.Table[model, *client]
	name := table.String("name", "A name.")
	idle := func(context.Context, *engine.Op[model, *client]) error { return nil }
	rename, restart := table.Step("renaming", idle), table.Step("restarting", idle).NeedsStop()

	for _, test := range []struct {
		want  string
		rows  rows
		steps steps
	}{
		{"needs exactly one effect", rows{name.Optional()}, nil},
		{"needs exactly one effect", rows{name.Optional().Replaces().Local()}, nil},
		{"must be Required, Optional", rows{name.Replaces()}, nil},
		{"not among the resource's Steps", rows{name.Optional().Updates(rename)}, nil},
		{"no row names the step", rows{name.Optional().Replaces()}, steps{rename}},
		{"has no Power.Stop", rows{name.Optional().Updates(restart)}, steps{restart}},
		{"every change would be ignored", rows{name.Optional().Recorded()}, nil},
		{`tagged "name" has no row`, nil, nil},
		{"no field of", rows{name.Computed(), table.String("other", "Another.").Computed()}, nil},
		{"does not fit the row", rows{table.Bool("name", "A name.").Computed()}, nil},
		{"default's type", rows{name.Optional().Default(1).Local()}, nil},
		{`names "title"`, rows{name.Computed().Follows("title")}, nil},
		{"no description", rows{table.String("name", "").Computed()}, nil},
	} {
		cloud := example
		cloud.Resources = []engine.ResourceOf[*client]{engine.Resource[model, *client]{Type: "broken", Rows: test.rows, Steps: test.steps}}
		var response resource.SchemaResponse
		cloud.Serve(engine.Process{}, nil).Resources()[0].Schema(t.Context(), resource.SchemaRequest{}, &response)
		if !response.Diagnostics.HasError() || !strings.Contains(response.Diagnostics[0].Detail(), test.want) {
			t.Errorf("got %v, want an error with %q", response.Diagnostics, test.want)
		}
	}
}

func TestArguments_sayWhatAChangeDoes(t *testing.T) {
	t.Parallel()
	got := map[string]string{}
	for _, argument := range example.Serve(engine.Process{}, nil).Arguments()["example_server"] {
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
