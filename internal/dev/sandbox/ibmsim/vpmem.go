package ibmsim

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/IBM-Cloud/power-go-client/power/models"
)

// AddVPMEM gives an instance a vPMEM volume from outside.
func (c *Cloud) AddVPMEM(id, name string, size int64) {
	c.Do(func() {
		c.addVPMEM(c.instances[id], &models.VPMemVolumeCreate{Name: &name, Size: &size}, nil).Status = new("active")
	})
}

func checkVPMEM(existing []*models.VPMemVolumeReference, wanted []*models.VPMemVolumeCreate) error {
	var names []string
	for _, volume := range existing {
		names = append(names, *volume.Name)
	}
	for _, volume := range wanted {
		if slices.Contains(names, *volume.Name) {
			return fmt.Errorf("a vPMEM volume named %s already exists", *volume.Name)
		}
		names = append(names, *volume.Name)
	}
	return nil
}

func (c *Cloud) addVPMEM(instance *Instance, wanted *models.VPMemVolumeCreate, tags []string) *models.VPMemVolumeReference {
	id := c.newID()
	volume := &models.VPMemVolumeReference{
		UUID: &id, Name: wanted.Name, Size: new(float64(*wanted.Size)), Status: new("configuring"),
		Crn:           models.CRN(crn(instance.Workspace, "vpmem-volume", id)),
		Href:          new(fmt.Sprintf("/pcloud/v1/cloud-instances/%s/pvm-instances/%s/vpmem-volumes/%s", instance.Workspace, *instance.PvmInstanceID, id)),
		PvmInstanceID: instance.PvmInstanceID, CreationDate: &epoch,
	}
	instance.VpmemVolumes = slices.Insert(instance.VpmemVolumes, 0, volume) // The API keeps no order.
	instance.carveSAPMemory()
	c.retag(string(volume.Crn), tags)
	return volume
}

// carveSAPMemory takes an SAP instance's vPMEM out of its profile's memory.
func (i *Instance) carveSAPMemory() {
	if i.SapProfile == nil {
		return
	}
	memory := sapProfiles[*i.SapProfile.ProfileID].memory
	for _, volume := range i.VpmemVolumes {
		memory -= *volume.Size
	}
	i.Memory = &memory
}

func (c *Cloud) createVPMEM(r *request, body *models.VPMemVolumeAttach) answer {
	if !r.instance.is(stopped) {
		return badRequest(errNotStopped("add vPMEM"))
	}
	if err := errors.Join(checkVPMEM(r.instance.VpmemVolumes, body.VpmemVolumes), checkTags(body.UserTags)); err != nil {
		return badRequest(err)
	}
	var created models.VPMemVolumes
	for _, wanted := range body.VpmemVolumes {
		created.Volumes = append(created.Volumes, c.addVPMEM(r.instance, wanted, body.UserTags))
	}
	c.work(r.instance, func() {
		for _, volume := range created.Volumes {
			volume.Status = new("active")
		}
	})
	return reply(http.StatusAccepted, &created)
}

func (c *Cloud) renameVPMEM(r *request, body *models.VPMemVolumeUpdate) answer {
	return onVPMEM(r, func(volume *models.VPMemVolumeReference) answer {
		if err := checkVPMEM(r.instance.VpmemVolumes, []*models.VPMemVolumeCreate{{Name: body.Name}}); err != nil {
			return badRequest(err)
		}
		volume.Name, volume.UpdatedDate = body.Name, new(now())
		return reply(http.StatusOK, volume)
	})
}

func (c *Cloud) deleteVPMEM(r *request) answer {
	return onVPMEM(r, func(volume *models.VPMemVolumeReference) answer {
		instance := r.instance
		if !instance.is(stopped) {
			return badRequest(errNotStopped("delete vPMEM"))
		}
		c.work(instance, func() {
			instance.VpmemVolumes = slices.DeleteFunc(instance.VpmemVolumes, func(other *models.VPMemVolumeReference) bool { return other == volume })
			instance.carveSAPMemory()
		})
		return empty(http.StatusAccepted)
	})
}

func onVPMEM(r *request, serve func(*models.VPMemVolumeReference) answer) answer {
	id := r.PathValue("volume")
	volume, found := find(r.instance.VpmemVolumes, func(volume *models.VPMemVolumeReference) bool { return *volume.UUID == id })
	if !found {
		return refuse(http.StatusNotFound, "vPMEM volume does not exist. ID: %s", id)
	}
	return serve(volume)
}
