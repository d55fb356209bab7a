package ibmsim

import "github.com/IBM-Cloud/power-go-client/power/models"

// WorkerID is the id of the instance that SeedWorker makes.
const WorkerID = "1bbbbbbb-0000-4000-8000-00000000000b"

// SeedWorker adds the running instance that upstream's sample state describes.
func (c *Cloud) SeedWorker() {
	c.Do(func() {
		worker := c.seed(WorkerID, "worker")
		private, public := worker.Networks[0], worker.Networks[1]
		private.IPAddress, private.MacAddress = "10.1.0.21", "fa:16:3e:00:01:20"
		private.NetworkInterfaceID = "18888888-0000-4000-8000-000000000008"
		public.IPAddress, public.MacAddress, public.ExternalIP = "192.168.0.22", "fa:16:3e:00:01:21", "203.0.113.22"
		public.NetworkInterfaceID = "19999999-0000-4000-8000-000000000009"
	})
}

// SeedInstance adds a running instance like SeedWorker's, and returns its id.
func (c *Cloud) SeedInstance(name string) (id string) {
	c.Do(func() { id = *c.seed(c.newID(), name).PvmInstanceID })
	return id
}

func (c *Cloud) seed(id, name string) *Instance {
	instance := c.newInstance(Workspace, id, name, &models.PVMInstanceCreate{
		ImageID:     new(RHELImage),
		KeyPairName: "deploy-key",
		Memory:      new(4.0),
		Processors:  new(2.0),
		ProcType:    new("shared"),
		SysType:     "s922",
		Networks:    []*models.PVMInstanceAddNetwork{{NetworkID: new(PrivateNetwork)}, {NetworkID: new(PublicNetwork)}},
	})
	instance.CreationDate = epoch
	instance.setStatus(running, healthy)
	c.searchIndex[string(instance.Crn)] = nil
	return instance
}
