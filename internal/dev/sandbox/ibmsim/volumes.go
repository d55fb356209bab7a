package ibmsim

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/IBM-Cloud/power-go-client/power/models"
)

// disk is the record of a volume.
type disk struct {
	Pool      string
	Tier      string
	Shareable bool
	Bootable  bool
	// DeleteOnTermination makes it go with an instance that holds it.
	DeleteOnTermination bool
	// BootOf is the instance that boots from it.
	BootOf    string
	Instances []string
}

func dataVolumes() map[string]*disk {
	return map[string]*disk{
		DataVolume:   {Pool: DefaultPool, Tier: "tier3", Shareable: true},
		LogVolume:    {Pool: DefaultPool, Tier: "tier1", Shareable: true},
		RescueVolume: {Pool: OtherPool, Tier: "tier0", Bootable: true},
	}
}

// HasVolume reports whether a volume exists.
func (c *Cloud) HasVolume(id string) (exists bool) {
	c.Do(func() { _, exists = c.volumes[id] })
	return exists
}

// Attach gives an instance a volume from outside.
func (c *Cloud) Attach(instance, volume string) {
	c.Do(func() { c.attach(c.instances[instance], volume) })
}

// Detach takes a volume from an instance from outside.
func (c *Cloud) Detach(instance, volume string) {
	c.Do(func() { c.detach(c.instances[instance], volume) })
}

// DeleteOnTermination sets that flag of a volume from outside.
func (c *Cloud) DeleteOnTermination(volume string) {
	c.Do(func() { c.volumes[volume].DeleteOnTermination = true })
}

// SetBootTier moves an instance's boot volume to a tier from outside.
func (c *Cloud) SetBootTier(instance, tier string) {
	c.Do(func() { c.bootVolume(instance).Tier = tier })
}

func (c *Cloud) attach(instance *Instance, id string) {
	instance.VolumeIDs = append(instance.VolumeIDs, id)
	c.volumes[id].Instances = append(c.volumes[id].Instances, *instance.PvmInstanceID)
}

func (c *Cloud) detach(instance *Instance, id string) {
	instance.VolumeIDs = without(instance.VolumeIDs, id)
	c.volumes[id].Instances = without(c.volumes[id].Instances, *instance.PvmInstanceID)
}

func (c *Cloud) bootVolume(instance string) *disk {
	for _, id := range c.instances[instance].VolumeIDs {
		if c.volumes[id].BootOf == instance {
			return c.volumes[id]
		}
	}
	return nil
}

func (c *Cloud) checkLaunchStorage(body *models.PVMInstanceCreate, many bool) error {
	affinity := value(body.StorageAffinity)
	near := affinity.AffinityPVMInstance != nil || affinity.AffinityVolume != nil
	apart := len(affinity.AntiAffinityPVMInstances)+len(affinity.AntiAffinityVolumes) > 0
	switch policy := value(affinity.AffinityPolicy); {
	case body.StorageType != "" && !slices.Contains(storageTiers, body.StorageType):
		return fmt.Errorf("storage type %s does not exist", body.StorageType)
	case !slices.Contains([]string{"", DefaultPool, OtherPool}, body.StoragePool):
		return fmt.Errorf("storage pool %s does not exist", body.StoragePool)
	case len(body.ReplicationSites) > 0 && !value(body.BootVolumeReplicationEnabled):
		return errors.New("replicationSites needs bootVolumeReplicationEnabled")
	case body.StoragePool == "" && (near != (policy == "affinity") || apart != (policy == "anti-affinity")):
		return errors.New("the storage affinity policy and its volumes or pvm-instances do not go together")
	}
	from, _ := findImage(*body.ImageID)
	for _, id := range body.VolumeIDs {
		if err := c.checkAttach(id, poolFor(from, body), cmp.Or(body.StoragePoolAffinity, new(true)), many); err != nil {
			return err
		}
	}
	return nil
}

func (c *Cloud) checkAttach(id, pool string, poolAffinity *bool, many bool) error {
	switch volume := c.volumes[id]; {
	case volume == nil:
		return fmt.Errorf("volume %s does not exist", id)
	case !volume.Shareable && (many || len(volume.Instances) > 0):
		return fmt.Errorf("volume %s is not shareable", id)
	case *poolAffinity && volume.Pool != pool:
		return fmt.Errorf("volume %s is not in storage pool %s", id, pool)
	}
	return nil
}

// poolFor ignores the requested pool for a custom image, as the API does.
func poolFor(from image, body *models.PVMInstanceCreate) string {
	if from.custom() {
		return OtherPool
	}
	return cmp.Or(body.StoragePool, DefaultPool)
}

func (c *Cloud) provisionStorage(instance *Instance, from image) {
	id, tier := *instance.PvmInstanceID, ""
	if instance.DeploymentType != "VMNoStorage" {
		tier, instance.StoragePool = cmp.Or(instance.Launch.StorageType, "tier3"), poolFor(from, &instance.Launch)
		boot := c.newID()
		c.volumes[boot] = &disk{Pool: instance.StoragePool, Tier: tier, Bootable: true, BootOf: id}
		c.attach(instance, boot)
	}
	instance.StorageType = &tier
	for _, volume := range instance.Launch.VolumeIDs {
		c.attach(instance, volume)
	}
}

// listVolumes lists a workspace's volumes or an instance's. Only the latter
// list tells which is the boot volume.
func (c *Cloud) listVolumes(r *request) answer {
	list := models.Volumes{Volumes: []*models.VolumeReference{}}
	var ids []string
	if r.instance != nil {
		ids = r.instance.VolumeIDs
	} else {
		ids = slices.Sorted(maps.Keys(c.volumes))
	}
	for _, id := range ids {
		volume, state := c.volumes[id], "available"
		if len(volume.Instances) > 0 {
			state = "in-use"
		}
		listed := &models.VolumeReference{
			VolumeID: &id, Name: &id, Wwn: &id, Href: new(r.URL.Path + "/" + id),
			CreationDate: &epoch, LastUpdateDate: &epoch, Size: new(100.0), State: &state,
			DiskType: &volume.Tier, VolumePool: volume.Pool, PvmInstanceIDs: volume.Instances,
			Bootable: &volume.Bootable, Shareable: &volume.Shareable,
		}
		if r.instance != nil {
			listed.BootVolume = new(volume.BootOf == *r.instance.PvmInstanceID)
			listed.DeleteOnTermination = new(volume.DeleteOnTermination || *listed.BootVolume)
		}
		list.Volumes = append(list.Volumes, listed)
	}
	return reply(http.StatusOK, &list)
}

func (c *Cloud) attachVolume(r *request) answer {
	id := r.PathValue("volume")
	if slices.Contains(r.instance.VolumeIDs, id) {
		return refuse(http.StatusBadRequest, "volume %s is already attached", id)
	}
	if err := c.checkAttach(id, r.instance.StoragePool, r.instance.StoragePoolAffinity, false); err != nil {
		return badRequest(err)
	}
	c.work(r.instance, func() { c.attach(r.instance, id) })
	return empty(http.StatusOK)
}

func (c *Cloud) detachVolume(r *request) answer {
	id := r.PathValue("volume")
	if !slices.Contains(r.instance.VolumeIDs, id) || c.volumes[id].BootOf != "" {
		return refuse(http.StatusBadRequest, "volume %s is not a data volume of this pvm-instance", id)
	}
	c.work(r.instance, func() { c.detach(r.instance, id) })
	return empty(http.StatusAccepted)
}

// volumeAction leaves the instance's storageType as it was. The API does not
// promise that it follows the boot volume.
func (c *Cloud) volumeAction(r *request, body *models.VolumeAction) answer {
	volume, tier := c.volumes[r.PathValue("volume")], value(body.TargetStorageTier)
	switch {
	case volume == nil:
		return refuse(http.StatusNotFound, "volume does not exist. ID: %s", r.PathValue("volume"))
	case !slices.Contains(storageTiers, tier) || tier == volume.Tier:
		return refuse(http.StatusBadRequest, "the volume cannot move to storage tier %q", tier)
	}
	c.Later(func() { volume.Tier = tier })
	return empty(http.StatusAccepted)
}
