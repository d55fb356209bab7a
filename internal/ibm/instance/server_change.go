package instance

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/guard"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
)

// conflictLimit is how long a write is repeated while the cloud answers 409. It
// does so while an operation runs that the instance's status does not show.
const conflictLimit = 10 * time.Minute

// write is a call that is sent until the cloud accepts it. The API has no
// idempotency tokens, so its owner looks for the effect before every attempt.
type write struct {
	send    func() error
	retries int

	accepted bool
	doubts   int
	failure  error
	began    time.Time
}

// attempt has the form of a wait.Check that is never done.
func (w *write) attempt() (pending string, err error) {
	if w.doubts > w.retries {
		return "", w.failure
	}
	if !w.accepted {
		w.began = cmp.Or(w.began, time.Now())
		w.failure = w.send()
	}
	switch err := w.failure; {
	case err == nil:
		w.accepted = true
		return "the cloud has accepted the request, but does not show its effect", nil
	case cloudapi.HasStatus(err, http.StatusConflict) && time.Since(w.began) < conflictLimit:
	case w.doubts > 0, cloudapi.MayHaveHappened(err), cloudapi.HasStatus(err, http.StatusNotFound, http.StatusGone):
		// Once an attempt may have worked, a refusal may be its doing.
		w.doubts++
	default:
		return "", err
	}
	return w.failure.Error(), nil
}

// await reads the server until it is steady and check is done, starting from the
// last read. The first read after a change can show a steady status, so a status
// alone proves nothing.
func (s *server) await(ctx context.Context, goal string, check func() (pending string, err error)) error {
	stale := false
	return wait.Until(ctx, goal+" of instance "+s.id, func(ctx context.Context) (string, error) {
		if stale {
			if err := s.read(ctx); err != nil {
				return "", err
			}
		}
		stale = true
		switch status := s.status(); {
		case status == failed:
			return "", fmt.Errorf("the status is ERROR: %w", cloudapi.Report(cmp.Or(values.From(s.live.Fault).Message, "the cloud gives no reason")))
		case status != running && status != stopped:
			return fmt.Sprintf("the status is %q", status), nil
		case s.live.TaskState != "":
			return "the instance is " + s.live.TaskState, nil
		}
		return check()
	})
}

// ensure sends a write unless its effect is there, and waits until it is.
func (s *server) ensure(ctx context.Context, goal string, done func() (bool, error), send func() error) error {
	w := write{send: send, retries: s.Retries}
	return s.await(ctx, goal, func() (string, error) {
		if finished, err := done(); finished || err != nil {
			return wait.Done, err
		}
		return w.attempt()
	})
}

// onEach makes an update step of a change to one server. The first replicant
// goes last: state describes it, so after a failure the next plan still holds
// the change.
func onEach(send func(context.Context, *update, *server) error) func(context.Context, *update) error {
	return func(ctx context.Context, update *update) error {
		servers, err := survivors(ctx, update.Client, update.Old, (*server).read)
		if err != nil {
			return err
		}
		rememberWanted(update)
		if err := guard.Each(servers[1:], func(s *server) error { return send(ctx, update, s) }); err != nil {
			return err
		}
		return send(ctx, update, servers[0])
	}
}
