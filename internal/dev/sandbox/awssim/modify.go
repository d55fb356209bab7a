package awssim

import "slices"

// modifier makes a handler of a change to the one instance that a call names.
func modifier(change func(*Cloud, *Instance, params) *refusal) handler {
	return func(c *Cloud, r *request) (any, *refusal) {
		instance, refused := c.instance(r, r.get("InstanceId", "InstanceId.1"))
		if refused != nil {
			return nil, refused
		}
		if r.get("Action") != "TerminateInstances" {
			refused = instance.mustBe("pending", "running", "stopping", "stopped")
		}
		if refused != nil {
			return nil, refused
		}
		return acknowledged, change(c, instance, r.params)
	}
}

func (i *Instance) mustBe(states ...string) *refusal {
	return refuseIf(!slices.Contains(states, i.State), "IncorrectInstanceState", "The instance '%s' is not in the '%s' state.", i.ID, states[len(states)-1])
}

func (i *Instance) whenStopped(change func() *refusal) *refusal {
	if refused := i.mustBe("stopped"); refused != nil {
		return refused
	}
	return change()
}

// pass takes an instance through a pending state, unless another overtakes it.
func (c *Cloud) pass(i *Instance, pending, final string, arrive func()) {
	i.State = pending
	c.Later(func() {
		if i.State == pending {
			i.State = final
			arrive()
		}
	})
}

func (c *Cloud) boot(i *Instance) {
	c.pass(i, "pending", "running", func() {
		c.leasePublicIP(i)
		if i.Monitoring == "pending" {
			i.Monitoring = "enabled"
		}
		if i.Image == WindowsImage {
			c.Later(func() { i.hasPassword = true })
		}
	})
}

func (c *Cloud) start(i *Instance, _ params) *refusal {
	return i.mustBe("pending", "running", "stopped").otherwise(func() {
		if i.State == "stopped" {
			c.boot(i)
		}
	})
}

func (c *Cloud) stop(i *Instance, _ params) *refusal {
	return first(
		i.mustBe("stopping", "stopped", "running"),
		refuseIf(i.StopProtection, "OperationNotPermitted", "The instance '%s' may not be stopped. Modify its 'disableApiStop' instance attribute and try again.", i.ID),
		refuseIf(i.Spot != nil && i.Spot.Type == "one-time", "UnsupportedOperation", "You can't stop the Spot Instance '%s' because it is associated with a one-time Spot Instance request.", i.ID),
	).otherwise(func() {
		if i.State == "running" {
			c.pass(i, "stopping", "stopped", func() { c.leasePublicIP(i) })
		}
	})
}

func (c *Cloud) terminate(i *Instance, _ params) *refusal {
	const protected = "The instance '%s' may not be terminated. Modify its '%s' instance attribute and try again."
	return first(
		refuseIf(i.TerminationProtection, "OperationNotPermitted", protected, i.ID, "disableApiTermination"),
		refuseIf(i.StopProtection, "OperationNotPermitted", protected, i.ID, "disableApiStop"),
	).otherwise(func() {
		if i.State != "terminated" && i.State != "shutting-down" {
			c.pass(i, "shutting-down", "terminated", func() { c.release(i) })
		}
	})
}

// release deletes or detaches the parts of a terminated instance.
func (c *Cloud) release(i *Instance) {
	for _, volume := range i.Volumes {
		if volume.InstanceID = ""; volume.DeleteOnTermination {
			delete(c.volumes, volume.ID)
		}
	}
	for _, attached := range i.Interfaces {
		if attached.instanceID = ""; attached.DeleteOnTermination {
			delete(c.interfaces, attached.ID)
			c.reserve(attached.addresses(), false)
		}
	}
	i.Volumes, i.Interfaces, i.Secondary, i.Profile = nil, nil, nil, nil
}

func (c *Cloud) monitor(i *Instance, _ params) *refusal {
	i.Monitoring = "pending"
	c.Later(func() { i.Monitoring = "enabled" })
	return nil
}

func (c *Cloud) unmonitor(i *Instance, _ params) *refusal {
	i.Monitoring = "disabling"
	c.Later(func() { i.Monitoring = "disabled" })
	return nil
}

func (c *Cloud) modifyAttribute(i *Instance, p params) *refusal {
	if p["Attribute"] == "instanceInitiatedShutdownBehavior" {
		return i.setShutdownBehavior(p, "Value")
	}
	changes := map[string]func() *refusal{
		"InstanceType": func() *refusal { return i.whenStopped(func() *refusal { return i.setType(p["InstanceType.Value"]) }) },
		"UserData":     func() *refusal { return i.whenStopped(func() *refusal { return i.setUserData(p["UserData.Value"]) }) },
		"EbsOptimized": func() *refusal {
			return i.mustBe("stopped").otherwise(func() { i.EBSOptimized = p.flag("EbsOptimized.Value", false) })
		},
		"InstanceInitiatedShutdownBehavior": func() *refusal { return i.setShutdownBehavior(p, "InstanceInitiatedShutdownBehavior.Value") },
		"DisableApiStop": func() *refusal {
			return refuseIf(i.Spot != nil, "UnsupportedOperation", "Stop protection is not supported for spot instances.").
				otherwise(func() { i.StopProtection = p.flag("DisableApiStop.Value", false) })
		},
		"DisableApiTermination": func() *refusal {
			return refuseIf(i.Spot != nil, "UnsupportedOperation", "Modifying 'disableApiTermination' is not supported for spot instances.").
				otherwise(func() { i.TerminationProtection = p.flag("DisableApiTermination.Value", false) })
		},
		"SourceDestCheck": func() *refusal {
			return i.hasOneInterface().otherwise(func() { i.Primary().SourceDestCheck = p.flag("SourceDestCheck.Value", true) })
		},
		"GroupId": func() *refusal {
			chosen, refused := groupsIn(i.Primary().VPC, p.list("GroupId"), nil)
			return first(i.hasOneInterface(), refused).otherwise(func() { i.Primary().Groups = chosen })
		},
		"BlockDeviceMapping": func() *refusal { return i.modifyDevices(p.items("BlockDeviceMapping")) },
	}
	var asked []string
	for name := range changes {
		if p.has(name) {
			asked = append(asked, name)
		}
	}
	if len(asked) != 1 {
		return refuse("InvalidParameterCombination", "Exactly one attribute must be specified, but %d were.", len(asked))
	}
	return changes[asked[0]]()
}

func (i *Instance) hasOneInterface() *refusal {
	return refuseIf(len(i.Interfaces) > 1, "InvalidInstanceID",
		"There are multiple interfaces attached to instance '%s'. Please specify an interface ID for the operation instead.", i.ID)
}

func (i *Instance) modifyDevices(mappings []params) *refusal {
	for _, mapping := range mappings {
		volume := i.Volume(mapping["DeviceName"])
		if volume == nil {
			return refuse("InvalidInstanceAttributeValue", "No device is currently mapped at %s", mapping["DeviceName"])
		}
		volume.DeleteOnTermination = mapping.flag("Ebs.DeleteOnTermination", volume.DeleteOnTermination)
	}
	return nil
}

func (c *Cloud) modifyCPU(i *Instance, p params) *refusal {
	return i.whenStopped(func() *refusal { return i.setCPU(p) })
}

func (c *Cloud) modifyReservation(i *Instance, p params) *refusal {
	return i.whenStopped(func() *refusal { return i.setReservation(p.in("CapacityReservationSpecification")) })
}

func (c *Cloud) modifyPlacement(i *Instance, p params) *refusal {
	return first(
		i.mustBe("stopped"),
		refuseIf(p.get("Affinity", "HostId", "Tenancy", "GroupName") == "", "MissingParameter", "Specify an affinity, a host, a tenancy or a placement group."),
		refuseIf(p.has("HostResourceGroupArn") && p.or("Tenancy", i.Placement.Tenancy) != "host", "InvalidParameterCombination", "A host resource group needs the tenancy host."),
	).otherwise(func() {
		i.Placement.Tenancy = p.or("Tenancy", i.Placement.Tenancy)
		i.Placement.HostGroup = p.or("HostResourceGroupArn", i.Placement.HostGroup)
	})
}

func (c *Cloud) modifyMaintenance(i *Instance, p params) *refusal { return i.setMaintenance(p) }

func (c *Cloud) modifyMetadata(i *Instance, p params) *refusal {
	return i.setMetadata(p).otherwise(func() {
		i.Metadata.State = "pending"
		c.Later(func() { i.Metadata.State = "applied" })
	})
}

func (c *Cloud) modifyDNS(i *Instance, p params) *refusal {
	change := func() *refusal { return i.setDNS(p, "PrivateDnsHostnameType") }
	if p.has("PrivateDnsHostnameType") {
		return i.whenStopped(change)
	}
	return change()
}

// modifyCredits reports a refusal inside a successful answer, as the API does.
func (c *Cloud) modifyCredits(r *request) (any, *refusal) {
	type outcome struct {
		ID      string `xml:"instanceId"`
		Code    string `xml:"error>code,omitempty"`
		Message string `xml:"error>message,omitempty"`
	}
	var answer struct {
		Done   []outcome `xml:"successfulInstanceCreditSpecificationSet>item"`
		Failed []outcome `xml:"unsuccessfulInstanceCreditSpecificationSet>item"`
	}
	for _, item := range r.items("InstanceCreditSpecification") {
		instance, refused := c.instance(r, item["InstanceId"])
		if refused == nil {
			refused = instance.setCredits(item)
		}
		if refused != nil {
			answer.Failed = append(answer.Failed, outcome{item["InstanceId"], refused.code, refused.message})
		} else {
			answer.Done = append(answer.Done, outcome{ID: instance.ID})
		}
	}
	return answer, nil
}
