package engine_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/tfcli"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

var portPath = rows.Path("port")

// variant returns the session of a parallel test of an edited example resource.
func variant(t *testing.T, edits ...func(*definition)) *acctest.Session[*exampleCloud] {
	t.Helper()
	t.Parallel()
	res, edited := serverResource, servers
	res.Rows, res.Steps = slices.Clone(res.Rows), slices.Clone(res.Steps)
	for _, edit := range edits {
		edit(&res)
	}
	edited.Cloud = example.Load(res)
	return edited.Session(t)
}

func withRow(name string, row engine.Row[server, *client]) func(*definition) {
	return func(res *definition) {
		root := servers.Cloud.Resources[0].Root
		res.Rows[slices.Index(root.Children, root.Child(name))] = row
	}
}

func withStep(old, step *engine.Step[server, *client]) func(*definition) {
	return func(res *definition) { res.Steps[slices.Index(res.Steps, old)] = step }
}

// unused completes a resource whose test never gets as far as the cloud.
func unused[M any](res engine.Resource[M, *client]) engine.Resource[M, *client] {
	err := errors.New("the test was not meant to get here")
	res.Create = func(context.Context, *engine.Create[M, *client]) error { return err }
	res.Read = func(context.Context, *engine.Read[M, *client]) (*M, error) { return nil, err }
	res.Delete = func(context.Context, *engine.Delete[M, *client]) error { return err }
	res.ParseID = func(string) (*M, error) { return nil, err }
	return res
}

// rackWith returns a session with nested blocks in its state. Its read tells the
// shelves' names and nothing else.
func rackWith(t *testing.T, shelves string) *acctest.Session[*exampleCloud] {
	t.Helper()
	t.Parallel()
	type shelf struct {
		Name   string `tf:"name"`
		Kind   string `tf:"kind"`
		Locked *bool  `tf:"locked"`
		Boot   *boot  `tf:"boot"`
	}
	type rack struct {
		ID      string  `tf:"id"`
		Shelves []shelf `tf:"shelf"`
	}
	var rows engine.Table[rack, *client]
	res := unused(engine.Resource[rack, *client]{Type: "example_rack", Rows: rows.Rows(
		rows.String("id", "The id.").Computed(),
		rows.Blocks("shelf", "A shelf.",
			rows.String("name", "Its name.").Required().Replaces(),
			rows.String("kind", "Its kind.").Optional().Replaces(),
			rows.Bool("locked", "Whether it is locked.").Optional().Replaces(),
			rows.Block("boot", "How it boots.", rows.String("mode", "The firmware.").Optional().Replaces()).Optional().Replaces(),
		).Optional().KeyedBy("name").Replaces(),
	)})
	res.Read = func(_ context.Context, read *engine.Read[rack, *client]) (*rack, error) {
		live := &rack{ID: read.Stored.ID}
		for _, stored := range read.Stored.Shelves {
			live.Shelves = append(live.Shelves, shelf{Name: stored.Name})
		}
		return live, nil
	}
	racks := servers
	racks.Cloud, racks.Type, racks.Base = example.Load(res), res.Type, ""

	session := racks.Session(t)
	session.NoRefresh = true
	session.Load(tfcli.Instance{Attributes: []byte(`{"id": "r", "shelf": ` + shelves + `}`)})
	return session
}
