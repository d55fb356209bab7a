package ocisim

import (
	"strings"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

// workRequest has the same form in Compute and Container Engine.
type workRequest struct {
	ID            string         `json:"id"`
	OperationType string         `json:"operationType"`
	Status        string         `json:"status"`
	CompartmentID string         `json:"compartmentId"`
	Resources     []workResource `json:"resources"`
	TimeAccepted  time.Time      `json:"timeAccepted"`
	TimeFinished  time.Time      `json:"timeFinished,omitzero"`

	service string
	errors  []workError
}

type workResource struct {
	EntityType string `json:"entityType"`
	ActionType string `json:"actionType"`
	Identifier string `json:"identifier"`
	EntityURI  string `json:"entityUri"`
}

type workError struct {
	Code      string    `json:"code"`
	Message   string    `json:"message"`
	Timestamp time.Time `json:"timestamp"`
}

// job is what a work request does. Its finish gets the reason if it is to fail.
type job struct {
	operation, compartment string
	resource               workResource
	finish                 func(failure string)
}

// startWork begins a work request and names it in the response.
func (c *Cloud) startWork(in call, response sim.Response, j job) (sim.Response, *refusal) {
	work := &workRequest{
		ID: c.newID("workrequest"), OperationType: j.operation, Status: "IN_PROGRESS",
		CompartmentID: j.compartment, Resources: []workResource{j.resource}, TimeAccepted: now(),
		service: in.URL.Path[:len(corePath)],
	}
	work.Resources[0].ActionType = "IN_PROGRESS"
	c.work[work.ID] = work
	failure := c.nextFailure
	c.nextFailure = ""
	c.Later(func() {
		work.Status, work.Resources[0], work.TimeFinished = "SUCCEEDED", j.resource, now()
		if failure != "" {
			work.Status, work.Resources[0].ActionType = "FAILED", "FAILED"
			work.errors = []workError{{"InternalError", failure, now()}}
		}
		j.finish(failure)
	})
	response.Header.Set("opc-work-request-id", work.ID)
	return response, nil
}

// findWork knows a work request only in the service that began it.
func (c *Cloud) findWork(in call) (*workRequest, *refusal) {
	work := c.work[in.ids[0]]
	return work, unless(work != nil && strings.HasPrefix(in.URL.Path, work.service), notFound)
}

func (c *Cloud) getWorkRequest(in call) (sim.Response, *refusal) {
	work, refused := c.findWork(in)
	return answer(work), refused
}

func (c *Cloud) listWorkRequestErrors(in call) (sim.Response, *refusal) {
	work, refused := c.findWork(in)
	if refused != nil || work.service == enginePath && in.query("compartmentId") != work.CompartmentID {
		return refuse(notFound)
	}
	return page(in, work.errors)
}
