package acctest

import (
	"fmt"
	"sync"
)

// parallelism is Terraform's default.
const parallelism = 10

// PlanFleet creates so many resources, runs between if it is not nil, and then
// plans them all with one provider instance, ten at a time. It checks that the
// plan is empty. The outcome's calls are those of that plan.
func (s *Session[S]) PlanFleet(size int, overlay string, between func()) *Outcome {
	s.t.Helper()
	sources, states := make([]configuration, size), make([]stored, size)
	for i := range sources {
		sources[i] = s.schemas.resource.configuration(body(s.t, s.Base, overlay, fmt.Sprintf("%s-%d", s.Name, i)))
	}
	s.observe(func(shared *command) {
		inParallel(shared, size, func(i int, c *command) {
			if planned, ok := c.plan(s.ctx, c.none(), sources[i], true); ok {
				states[i], _ = c.write(s.ctx, c.none(), planned)
			}
		})
	}).wantSuccess()
	if between != nil {
		between()
	}

	return s.observe(func(shared *command) {
		inParallel(shared, size, func(i int, c *command) { states[i], _ = c.refresh(s.ctx, states[i]) })
		inParallel(shared, size, func(i int, c *command) {
			if planned, ok := c.plan(s.ctx, states[i], sources[i], false); ok && planned.action != NoChange {
				s.t.Errorf("resource %d of the fleet plans %s", i, planned.action)
			}
		})
	}).wantSuccess()
}

// inParallel works in waves, so that the number of calls does not depend on how
// busy the machine is. The benchmark counts them under a real CLI.
func inParallel(shared *command, count int, work func(int, *command)) {
	outcomes := make([]Outcome, count)
	var wave sync.WaitGroup
	for i := range count {
		own := *shared
		own.outcome = &outcomes[i]
		wave.Go(func() { work(i, &own) })
		if (i+1)%parallelism == 0 {
			wave.Wait()
		}
	}
	wave.Wait()
	for _, outcome := range outcomes {
		shared.outcome.Errors = append(shared.outcome.Errors, outcome.Errors...)
		shared.outcome.Warnings = append(shared.outcome.Warnings, outcome.Warnings...)
	}
}
