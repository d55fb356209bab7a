package opcsim

import (
	"fmt"
	"maps"
	"net/http"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

func (c *Cloud) createOrchestration(request *sim.Request, name string) sim.Response {
	sent, err := decodeOrchestration(request)
	if err != nil {
		return refusal(request, http.StatusBadRequest, "%v", err)
	}
	if c.orchestrations[name] != nil {
		return refusal(request, http.StatusConflict, "Conflict: orchestration %s already exists", name)
	}
	c.created++
	record := &Orchestration{ID: fmt.Sprintf("0c000000-0000-4000-8000-%012d", c.created), Name: name, Account: "/Compute-" + domainOf(name) + "/default"}
	c.orchestrations[name] = record
	c.store(record, sent)
	return answer(http.StatusCreated, c.view(record))
}

func (c *Cloud) getOrchestration(request *sim.Request, name string) sim.Response {
	record := c.orchestrations[name]
	if record == nil {
		return notFound(request, name)
	}
	return answer(http.StatusOK, c.view(record))
}

func (c *Cloud) listOrchestrations(_ *sim.Request, container string) sim.Response {
	result := []Orchestration{}
	for _, name := range slices.Sorted(maps.Keys(c.orchestrations)) {
		if strings.HasPrefix(name, container) {
			result = append(result, c.view(c.orchestrations[name]))
		}
	}
	return answer(http.StatusOK, map[string][]Orchestration{"result": result})
}

func (c *Cloud) updateOrchestration(request *sim.Request, name string) sim.Response {
	record := c.orchestrations[name]
	sent, err := decodeOrchestration(request)
	switch {
	case record == nil:
		return notFound(request, name)
	case err != nil:
		return refusal(request, http.StatusBadRequest, "%v", err)
	case sent.Name != name:
		return refusal(request, http.StatusBadRequest, "an orchestration cannot be renamed")
	case record.busy():
		return refusal(request, http.StatusConflict, "Conflict: %s is %s", name, record.Status)
	case sent.Version != record.Version:
		return refusal(request, http.StatusConflict, "Conflict: version %d is not the latest", sent.Version)
	}
	c.store(record, sent)
	return answer(http.StatusOK, c.view(record))
}

func (c *Cloud) deleteOrchestration(request *sim.Request, name string) sim.Response {
	record := c.orchestrations[name]
	switch {
	case record == nil:
		return notFound(request, name)
	case record.Status != inactive && request.URL.Query().Get("terminate") != "True":
		return refusal(request, http.StatusConflict, "Conflict: %s is %s; terminate it first", name, record.Status)
	}
	record.Status = terminating
	c.Later(func() {
		if c.orchestrations[name] == record {
			delete(c.orchestrations, name)
		}
	})
	return sim.Response{Status: http.StatusNoContent, Header: http.Header{}}
}

func (c *Cloud) updateObject(request *sim.Request, name string) sim.Response {
	record := c.orchestrations[path.Dir(name)]
	if record == nil || record.objectNamed(name) == nil {
		return notFound(request, name)
	}
	object := record.objectNamed(name)
	sent := &Object{}
	err := decodeBody(request, sent)
	if err == nil {
		err = checkObject(sent, record.Name)
	}
	switch {
	case err != nil:
		return refusal(request, http.StatusBadRequest, "%v", err)
	case record.busy():
		return refusal(request, http.StatusConflict, "Conflict: %s is %s", record.Name, record.Status)
	case sent.Version != object.Version:
		return refusal(request, http.StatusConflict, "Conflict: version %d is not the latest", sent.Version)
	}
	object.take(sent)
	record.Version++
	// Nothing promises that the orchestration's status shows an object's work.
	c.Later(func() { c.converge(record) })
	return answer(http.StatusOK, object)
}

func (c *Cloud) listInstances(_ *sim.Request, container string) sim.Response {
	result := []Instance{}
	for _, name := range slices.Sorted(maps.Keys(c.orchestrations)) {
		for _, object := range c.orchestrations[name].Objects {
			if object.Health.Instance == nil || !strings.HasPrefix(object.Health.Instance.Name, container) {
				continue
			}
			listed := *object.Health.Instance
			listed.Storage = slices.Clone(listed.Storage)
			for i, attached := range listed.Storage {
				listed.Storage[i] = Attachment{Index: attached.Index, Name: attached.Name, StorageVolumeName: attached.Volume}
			}
			result = append(result, listed)
		}
	}
	return answer(http.StatusOK, map[string][]Instance{"result": result})
}

// store takes a whole orchestration. An object that it leaves out is deleted.
func (c *Cloud) store(record, sent *Orchestration) {
	var objects []*Object
	for _, wanted := range sent.Objects {
		object := record.objectNamed(wanted.Name)
		if object == nil {
			object = &Object{Name: record.Name + "/" + c.newUUID(), Type: wanted.Type, Orchestration: record.Name}
			object.Health.Status = inactive
		}
		object.take(wanted)
		objects = append(objects, object)
	}
	record.Description, record.Tags, record.DesiredState = sent.Description, sent.Tags, sent.DesiredState
	record.Objects = objects
	record.Version++
	record.Status = phases[record.DesiredState].during
	c.Later(func() { c.converge(record) })
}

// take copies the fields that an update may change.
func (o *Object) take(sent *Object) {
	before := *o
	o.Label, o.Description, o.Persistent, o.RawTemplate = sent.Label, sent.Description, sent.Persistent, sent.RawTemplate
	if !reflect.DeepEqual(before, *o) {
		o.Version++
	}
}

func (o *Orchestration) objectNamed(name string) *Object {
	for _, object := range o.Objects {
		if object.Name == name {
			return object
		}
	}
	return nil
}

// view gives the objects in another order each time.
func (c *Cloud) view(record *Orchestration) Orchestration {
	c.answers++
	view := *record
	view.Objects = nil
	for i := range record.Objects {
		object := *record.Objects[(i+c.answers)%len(record.Objects)]
		if c.hideInstances {
			object.Health.Instance = nil
		}
		view.Objects = append(view.Objects, &object)
	}
	return view
}

func notFound(request *sim.Request, name string) sim.Response {
	return refusal(request, http.StatusNotFound, "%s does not exist", name)
}
