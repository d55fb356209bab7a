package instance

import (
	"context"
	"errors"
	"fmt"
	"time"

	instances "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_p_vm_instances"
	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/guard"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
)

// stopConsistencyTimeout is how long an instance may look untouched after a stop was sent.
const stopConsistencyTimeout = 10 * time.Second

// mayBeRunning is true of all replicants, since state shows only the first.
func (m *model) mayBeRunning() bool { return m.replicated() || m.Status != stopped }

// shutdown is the stop of one server, and what it takes to undo it.
type shutdown struct {
	*server
	// wantedHealth is "" unless the server was running.
	wantedHealth string
	// underWay is true if the wait for the stop ended before the stop did.
	underWay bool
}

func stop(ctx context.Context, update *update) (func(context.Context) error, error) {
	servers, err := survivors(ctx, update.Client, update.Old, (*server).read)
	if err != nil {
		return nil, err
	}
	shutdowns := make([]*shutdown, len(servers))
	for i, s := range servers {
		shutdowns[i] = &shutdown{server: s}
	}
	restore := func(grace context.Context) error {
		return guard.Each(shutdowns, func(s *shutdown) error { return s.undo(grace, ctx.Err() != nil) })
	}
	return restore, guard.Each(shutdowns, func(s *shutdown) error { return s.begin(ctx, update) })
}

func (s *shutdown) begin(ctx context.Context, update *update) error {
	accepted := false
	err := s.ensure(ctx, "the stop", func() (bool, error) {
		if s.status() == running && !update.Old.mayBeRunning() {
			return false, errors.New("the instance was started after the plan, which therefore did not warn of a stop; plan again")
		}
		return s.status() == stopped, nil
	}, func() error {
		// An orderly stop needs the guest's management link. A guest without one
		// will not be any healthier after the start.
		action, health := "stop", update.New.WantedHealth
		if s.health() != healthy {
			action, health = "immediate-shutdown", linkDown
		}
		err := s.act(ctx, action)
		s.wantedHealth, accepted = health, err == nil
		return err
	})
	s.underWay = err != nil && (accepted || ctx.Err() != nil)
	return err
}

func (s *shutdown) undo(ctx context.Context, hurry bool) error {
	if s.wantedHealth == "" {
		return nil
	}
	err := wait.AtMost(ctx, stopConsistencyTimeout, "the stop of instance "+s.id, func(ctx context.Context) (string, error) {
		if err := s.read(ctx); err != nil || !s.underWay || s.status() != running || s.live.TaskState != "" {
			return wait.Done, err
		}
		return "it has not begun", nil
	})
	if err != nil {
		return err
	}
	err = s.ensure(ctx, "the start", func() (bool, error) { return s.status() == running, nil }, func() error { return s.act(ctx, "start") })
	if err != nil || hurry {
		return err
	}
	return s.await(ctx, "the health", func() (string, error) { return s.unhealthy(s.wantedHealth), nil })
}

func (s *server) act(ctx context.Context, action string) error {
	_, err := s.Instances.PcloudPvminstancesActionPost(&instances.PcloudPvminstancesActionPostParams{
		Context: ctx, PvmInstanceID: s.id, Body: &models.PVMInstanceAction{Action: &action},
	}, nil)
	return err
}

// unhealthy says what a wait for the given health still lacks.
func (s *server) unhealthy(wanted string) string {
	switch health := s.health(); health {
	case healthy, wanted:
		return wait.Done
	case linkDown:
		return `the health is WARNING, which pi_health_status = "WARNING" would accept`
	default:
		return fmt.Sprintf("the health is %q", health)
	}
}
