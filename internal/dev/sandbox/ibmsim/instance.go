package ibmsim

import (
	"errors"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/IBM-Cloud/power-go-client/power/models"
	"github.com/go-openapi/strfmt"
)

const (
	building = "BUILD"
	running  = "ACTIVE"
	stopped  = "SHUTOFF"
	resizing = "RESIZE"
	failed   = "ERROR"

	healthy  = "OK"
	linkDown = "WARNING"
)

var errNameTaken = errors.New("server name already exists")

func now() strfmt.DateTime { return strfmt.DateTime(time.Now().UTC()) }

func (i *Instance) is(status string) bool { return *i.Status == status }

func (i *Instance) setStatus(status, health string) {
	if i.LinkDown && health == healthy {
		health = linkDown
	}
	i.Status, i.Health = &status, &models.PVMInstanceHealth{Status: health}
}

// work runs the stages of an accepted change, one transition apart. Until the
// first, the instance looks as if nothing had been asked of it.
func (c *Cloud) work(instance *Instance, stages ...func()) {
	instance.busy = len(stages) > 0
	if instance.busy {
		c.Later(func() {
			stages[0]()
			c.work(instance, stages[1:]...)
		})
	}
}

// boot starts the guest. Its management link comes up some time after.
func (c *Cloud) boot(instance *Instance) {
	instance.activateProcessorMode()
	instance.setStatus(running, linkDown)
	c.Later(func() { instance.setStatus(*instance.Status, healthy) })
}

func (i *Instance) activateProcessorMode() {
	i.EffectiveProcessorCompatibilityMode = i.PreferredProcessorCompatibilityMode
	if i.PreferredProcessorCompatibilityMode == "default" {
		i.EffectiveProcessorCompatibilityMode = "POWER9"
	}
}

func (c *Cloud) named(workspace, name string) *Instance {
	for _, instance := range c.instances {
		if instance.Workspace == workspace && *instance.ServerName == name {
			return instance
		}
	}
	return nil
}

func getInstance(r *request) answer {
	return reply(http.StatusOK, &r.instance.PVMInstance)
}

func (c *Cloud) listInstances(r *request) answer {
	list := models.PVMInstances{PvmInstances: []*models.PVMInstanceReference{}}
	for _, id := range slices.Sorted(maps.Keys(c.instances)) {
		if instance := c.instances[id]; instance.Workspace == r.workspace {
			listed := convert[models.PVMInstanceReference](instance.PVMInstance)
			listed.Href = new(r.URL.Path + "/" + id)
			list.PvmInstances = append(list.PvmInstances, &listed)
		}
	}
	return reply(http.StatusOK, &list)
}

func (c *Cloud) instanceAction(r *request, body *models.PVMInstanceAction) answer {
	instance, action := r.instance, *body.Action
	switch {
	case action == "start" && instance.is(stopped):
		c.work(instance, func() { instance.TaskState = "powering-on" }, func() {
			instance.TaskState = ""
			c.boot(instance)
		})
	case (action == "stop" || action == "immediate-shutdown") && instance.is(running):
		c.work(instance, func() { instance.TaskState = "powering-off" }, func() {
			instance.TaskState = ""
			instance.setStatus(stopped, healthy)
		})
	default:
		return refuse(http.StatusBadRequest, "cannot %s a pvm-instance that is %s", action, *instance.Status)
	}
	return empty(http.StatusOK)
}

func (c *Cloud) deleteInstance(r *request, body *models.PVMInstanceDelete) answer {
	instance := r.instance
	if r.URL.Query().Get("delete_data_volumes") == "true" {
		for _, id := range instance.VolumeIDs {
			delete(c.volumes, id)
		}
	}
	c.work(instance, func() { instance.TaskState = "deleting" }, func() { c.remove(instance, value(body.RetainVSN)) })
	return empty(http.StatusOK)
}

func (c *Cloud) remove(instance *Instance, retainSerial bool) {
	id := *instance.PvmInstanceID
	maps.DeleteFunc(c.volumes, func(_ string, volume *disk) bool {
		return volume.BootOf == id || volume.DeleteOnTermination && slices.Contains(volume.Instances, id)
	})
	for _, volume := range c.volumes {
		volume.Instances = without(volume.Instances, id)
	}
	c.releaseSerial(instance, retainSerial)
	delete(c.tags, string(instance.Crn))
	delete(c.instances, id)
}
