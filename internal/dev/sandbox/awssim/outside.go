package awssim

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
)

// Edit runs change on an instance's record, under the server's lock. It is how
// a test looks at an instance or alters it. It reports whether the id is known.
func (c *Cloud) Edit(id string, change func(*Instance)) (known bool) {
	c.Do(func() {
		if known = c.instances[id] != nil; known {
			change(c.instances[id])
		}
	})
	return known
}

// Live returns the ids of the instances that are not terminated, oldest first.
func (c *Cloud) Live() []string {
	var ids []string
	c.Do(func() {
		for id, instance := range c.instances {
			if instance.State != "terminated" && instance.State != "shutting-down" {
				ids = append(ids, id)
			}
		}
	})
	slices.Sort(ids)
	return ids
}

// Forget drops a terminated instance from all answers, as EC2 does in time.
func (c *Cloud) Forget(id string) {
	c.Do(func() { delete(c.instances, id) })
}

// Outside makes an EC2 call as someone else in Account would: unrecorded, past
// all faults, and to its end. It returns the id of the instance concerned.
func (c *Cloud) Outside(action string, parameters map[string]string) (id string, err error) {
	c.Do(func() {
		call := outsideCall(action, parameters)
		call.subject = c.subjectOf(call.params)
		if _, refused := ec2Handlers[action](c, call); refused != nil {
			err = fmt.Errorf("%s: %s: %s", action, refused.code, refused.message)
		}
		id = call.subject
	})
	c.Settle()
	return id, err
}

func outsideCall(action string, parameters map[string]string) *request {
	call := &request{params: params{"Action": action, "MinCount": "1", "MaxCount": "1"}, account: Account, region: Region}
	maps.Copy(call.params, parameters)
	return call
}

// AttachVolume attaches a new volume, as aws_volume_attachment would.
func (c *Cloud) AttachVolume(instanceID, device string) {
	c.Edit(instanceID, func(i *Instance) {
		i.Volumes = append(i.Volumes, &Volume{owner: i.owner, ID: c.newID("vol"), Size: 5, Type: "gp2", IOPS: 100, Tags: Tags{}, Device: device})
		c.admit(i)
	})
}

// AddInterface creates a detached network interface in Subnet.
func (c *Cloud) AddInterface(id string) {
	c.Do(func() {
		created, _ := c.interfaceFor(&Instance{owner: owner{Account, Region}}, params{"SubnetId": Subnet, "DeleteOnTermination": "false"}, nil)
		created.ID, c.interfaces[id] = id, created
		c.reserve(created.addresses(), true)
	})
}

// AttachInterface attaches a new network interface, as another resource would.
func (c *Cloud) AttachInterface(instanceID string, deviceIndex int) {
	id := fmt.Sprintf("eni-%s%d", instanceID[3:], deviceIndex)
	c.AddInterface(id)
	c.Edit(instanceID, func(i *Instance) {
		c.interfaces[id].DeviceIndex, c.interfaces[id].AttachmentID = deviceIndex, c.newID("eni-attach")
		i.Interfaces = append(i.Interfaces, c.interfaces[id])
		c.admit(i)
	})
}

// The instances that SeedAdopted creates.
const (
	MinimalInstance = "i-89cc7e2c52a861ee4"
	RichInstance    = "i-7e4184a427f36ad74"
)

// SeedAdopted creates the two instances that the sample states of the
// hashicorp/aws provider describe.
func (c *Cloud) SeedAdopted() {
	c.seed(params{"InstanceType": "t3.micro", "PrivateIpAddress": "10.20.1.5"}, func(i *Instance) {
		i.ID, i.Primary().ID, i.Root().ID = MinimalInstance, "eni-e9a06ac2b6dbfcb5a", "vol-cd76fe405423479d6"
	})
	c.seed(params{
		"InstanceType": "t3.small", "PrivateIpAddress": "10.20.1.13", "KeyName": "deploy", "IamInstanceProfile.Name": "app",
		"SecurityGroupId.1": WebGroup, "SecurityGroupId.2": AdminGroup,
		"UserData":                   base64.StdEncoding.EncodeToString([]byte("#!/bin/sh\nsysctl -w net.ipv4.ip_forward=1\n")),
		"MetadataOptions.HttpTokens": "required", "MetadataOptions.HttpPutResponseHopLimit": "2",
		"BlockDeviceMapping.1.DeviceName": "/dev/sda1", "BlockDeviceMapping.1.Ebs.Encrypted": "true",
		"BlockDeviceMapping.1.Ebs.VolumeSize": "20", "BlockDeviceMapping.1.Ebs.VolumeType": "gp3",
		"BlockDeviceMapping.2.DeviceName": "/dev/sdf", "BlockDeviceMapping.2.Ebs.Encrypted": "true",
		"BlockDeviceMapping.2.Ebs.VolumeSize": "50", "BlockDeviceMapping.2.Ebs.DeleteOnTermination": "false",
	}, func(i *Instance) {
		logs := i.Volume("/dev/sdf")
		i.ID, i.Primary().ID, i.Root().ID, logs.ID = RichInstance, "eni-ab919c440e2a59a14", "vol-3cc117ca8b068f442", "vol-9fbd08020312c3266"
		i.Primary().SourceDestCheck = false
		i.Tags = Tags{"Environment": "staging", "Name": "nat", "Team": "network"}
		i.Root().Tags = Tags{"Environment": "staging", "Name": "nat-root", "Team": "platform"}
		logs.Tags = Tags{"Environment": "staging", "Name": "nat-logs", "Team": "platform"}
	})
	c.Settle()
}

// seed launches an instance, and files it under the ids that rename gives it.
func (c *Cloud) seed(launch params, rename func(*Instance)) {
	maps.Copy(launch, params{"ImageId": Image, "SubnetId": Subnet, "CreditSpecification.CpuCredits": "standard"})
	c.Do(func() {
		i, refused := c.launch(outsideCall("RunInstances", launch))
		if refused != nil {
			panic("seeding twice, or over an address in use: " + refused.message)
		}
		delete(c.instances, i.ID)
		delete(c.interfaces, i.Primary().ID)
		maps.DeleteFunc(c.volumes, func(_ string, v *Volume) bool { return v.InstanceID == i.ID })
		rename(i)
		c.admit(i)
	})
}
