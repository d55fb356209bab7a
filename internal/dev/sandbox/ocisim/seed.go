package ocisim

import "time"

// The objects that Seed makes.
const (
	SeedInstance = "ocid1.instance.oc1.phx.rzmzsvqi6fha46qtui2nogbhvqfiwqedilkm4j5a"
	SeedAddon    = "clusters/" + seedCluster + "/addons/ClusterAutoscaler"

	seedCluster = "ocid1.cluster.oc1.phx.seed"
	seedLaunch  = `{
		"availabilityDomain": "Uocm:PHX-AD-1",
		"compartmentId": "ocid1.compartment.oc1..gateways",
		"displayName": "gateway-0",
		"definedTags": {"Operations": {"Team": "network"}, "Oracle-Tags": {"CreatedOn": "2026-12-25T11:29:55.791Z"}},
		"shape": "VM.Standard.E4.Flex",
		"shapeConfig": {"ocpus": 1, "memoryInGBs": 4},
		"sourceDetails": {"sourceType": "image", "imageId": "ocid1.image.oc1.phx.imageone", "bootVolumeSizeInGBs": 50},
		"metadata": {"user_data": "IyEvYmluL3NoCmVjaG8gZ2F0ZXdheQo="},
		"createVnicDetails": {
			"subnetId": "ocid1.subnet.oc1.phx.public",
			"displayName": "gateway-vnic-0",
			"hostnameLabel": "gateway-0",
			"privateIp": "10.0.0.3",
			"skipSourceDestCheck": true,
			"nsgIds": ["ocid1.networksecuritygroup.oc1.phx.gateways"],
			"definedTags": {"Oracle-Tags": {"CreatedOn": "2026-12-25T11:29:55.791Z"}}
		}
	}`
)

// Seed makes the instance and the add-on that the states in
// internal/oci/instance/testdata and internal/oci/addon/testdata describe.
func (c *Cloud) Seed() {
	c.Do(func() {
		instance := c.mustLaunch(seedLaunch)
		vnic, volume := instance.vnics[0], instance.bootVolume
		delete(c.instances, instance.ID)
		delete(c.bootVolumes, volume.ID)
		instance.ID, vnic.instanceID, volume.instanceID = SeedInstance, SeedInstance, SeedInstance
		volume.ID = "ocid1.bootvolume.oc1.phx.s6isc62yrecnc3gxsy5nflzqzru2vxszdtl6i2mb"
		c.instances[instance.ID], c.bootVolumes[volume.ID] = instance, volume
		instance.TimeCreated = time.Date(2026, time.December, 25, 11, 29, 55, 791e6, time.UTC)
		c.publicIPOf(vnic).Address, vnic.PublicIP = "198.18.0.4", "198.18.0.4"

		c.addonsOf(seedCluster)["ClusterAutoscaler"] = &Addon{
			Name: "ClusterAutoscaler", State: active, InstalledVersion: addonVersions[0],
			TimeCreated:    time.Date(2026, time.December, 25, 11, 30, 8, 571e6, time.UTC),
			Configurations: []Configuration{{"nodes", "1:2:ocid1.nodepool.oc1.phx.poolone,1:5:ocid1.nodepool.oc1.phx.pooltwo"}},
		}
	})
}

// AddInstances makes running instances that no Terraform state knows, and returns their ids.
func (c *Cloud) AddInstances(compartment string, count int) (ids []string) {
	c.Do(func() {
		for range count {
			ids = append(ids, c.mustLaunch(`{
				"availabilityDomain": "Uocm:PHX-AD-1", "compartmentId": "`+compartment+`", "shape": "VM.Standard2.1",
				"imageId": "ocid1.image.oc1.phx.imageone", "subnetId": "ocid1.subnet.oc1.phx.private"
			}`).ID)
		}
	})
	return ids
}

func (c *Cloud) mustLaunch(body string) *Instance {
	instance, refused := c.launch([]byte(body))
	if refused != nil {
		panic(refused.Message)
	}
	instance.State = running
	return instance
}
