package instance_test

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ibmsim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

var web = list("pi_user_tags", "web")

func TestTags_aLaggingSearchShowsNoDiff(t *testing.T) {
	s := created(t, web)
	s.Cloud.SetTransitionTime(time.Hour)
	s.Apply(list("pi_user_tags", "db")).WantWrites(ibmsim.DetachTags, ibmsim.AttachTags)
}

func TestTags_aFailureWithStatus200FailsTheWrite(t *testing.T) {
	s := created(t, "")
	s.Cloud.Inject(rewriting(ibmsim.AttachTags, `"is_error":false`, `"is_error":true,"message":"quota reached"`))
	s.TryApply(web).WantError(ibmsim.AttachTags, "quota reached")
}

func TestTags_aFailedReadKeepsThem(t *testing.T) {
	s := created(t, web)
	s.Cloud.Deny(ibmsim.Search)
	s.Plan(web).Want(acctest.NoChange).WantNoWarning()

	s.Cloud.Deny(ibmsim.ListTags)
	s.Apply("").Want(acctest.NoChange).WantWarning("Cannot read pi_user_tags")
	s.State().Check(t, facts{"pi_user_tags.0": "web"})
}

func TestTags_thoseThatACreateDropsAreAttached(t *testing.T) {
	s := start(t).Hurry()
	var attached atomic.Bool
	s.Cloud.Inject(sim.Fault{Operation: ibmsim.AttachTags, Before: func() { attached.Store(true) }})
	s.Cloud.Inject(sim.Fault{Operation: ibmsim.ListTags, Rewrite: func(response sim.Response) sim.Response {
		if attached.Load() {
			return response
		}
		return rewriting("", `{"name":"web"}`, "").Rewrite(response)
	}})
	s.Apply(web).WantWrites(ibmsim.CreateInstance, ibmsim.AttachTags)
}

func TestTags_ofTheEnvironmentAreAttachedButNoDiff(t *testing.T) {
	s := start(t)
	s.Env["IC_ENV_TAGS"] = "schematics:one, Owner"
	s.Apply(web)
	s.Record().Check(t, facts{"Tags.#": "3"})
	s.Apply(list("pi_user_tags", "owner"))
	s.Apply("pi_user_tags = []")
	s.Record().Check(t, facts{"Tags.#": "2", "Tags.0": "owner", "Tags.1": "schematics:one"})
}

func TestTags_ofTheEnvironmentAreNoDiffInUpstreamsState(t *testing.T) {
	s := created(t, list("pi_user_tags", "web", "schematics:one"))
	s.DropPrivateState()
	s.Env["IC_ENV_TAGS"] = "schematics:one,absent"
	wantEmptyPlans(s, web)
	s.Apply(list("pi_user_tags", "web", "absent")).WantWrites(ibmsim.AttachTags)
}
