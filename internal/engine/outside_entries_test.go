package engine_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

func TestEntryAddedDuringAnUpdateFailsNothing(t *testing.T) {
	s := variant(t).Hurry()
	s.Apply(`tags = { a = "1" }`)
	s.Cloud.Inject(sim.Fault{Operation: "Describe", Rewrite: func(response sim.Response) sim.Response {
		s.Cloud.machines[s.ID()].Tags["theirs"] = "x"
		return response
	}})
	s.TryApply(`tags = { a = "2" }`).Want(acctest.Update)
}

func TestValueThatFollowsARewrittenOneIsSparedToo(t *testing.T) {
	s := variant(t, withRow("size", rows.String("size", "The size.").Required().SameText(strings.EqualFold).Updates(resize).
		RefusedIf("the image stays", func(_ context.Context, p *plan) error {
			if p.Old.Image == p.New.Image {
				return errors.New("follows from the image")
			}
			return nil
		}))).Hurry()
	s.Cloud.Do(func() { s.Cloud.policy = func(m *machine) { m.Image, m.Size = "two", "LARGE" } })
	s.TryApply("").Want(acctest.Create)
	s.Plan("").Want(acctest.NoChange).WantWarning("did not keep size")
}
