package ibmsim

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"

	"github.com/IBM-Cloud/power-go-client/power/models"
)

const (
	autoAssign          = "auto-assign"
	defaultSoftwareTier = models.SoftwareTierP10
)

// IsReserved reports whether the account holds a serial number that is not in use.
func (c *Cloud) IsReserved(serial string) (reserved bool) {
	c.Do(func() { _, reserved = c.serials[serial] })
	return reserved
}

func (c *Cloud) checkLaunchSerial(wanted *models.CreateServerVirtualSerialNumber, many bool) error {
	switch {
	case wanted == nil:
		return nil
	case many && *wanted.Serial != autoAssign:
		return errors.New("replicants cannot share a virtual serial number")
	}
	return c.checkSerial(*wanted.Serial)
}

func (c *Cloud) checkSerial(serial string) error {
	if _, reserved := c.serials[serial]; !reserved && serial != autoAssign {
		return fmt.Errorf("virtual serial number %s is not reserved", serial)
	}
	return nil
}

func (c *Cloud) takeSerial(serial, description string) *models.GetServerVirtualSerialNumber {
	if serial == autoAssign {
		c.counter++
		serial = fmt.Sprintf("VS%05d", c.counter)
	}
	description = cmp.Or(description, c.serials[serial])
	delete(c.serials, serial)
	return &models.GetServerVirtualSerialNumber{Serial: &serial, Description: &description, SoftwareTier: defaultSoftwareTier}
}

func (c *Cloud) releaseSerial(instance *Instance, retain bool) {
	if held := instance.VirtualSerialNumber; held != nil && retain {
		c.serials[*held.Serial] = *held.Description
	}
	instance.VirtualSerialNumber = nil
}

func (c *Cloud) assignSerial(r *request, body *models.AddServerVirtualSerialNumber) answer {
	switch err := c.checkSerial(*body.Serial); {
	case err != nil:
		return badRequest(err)
	case r.instance.VirtualSerialNumber != nil:
		return refuse(http.StatusBadRequest, "the pvm-instance already has a virtual serial number")
	case !r.instance.is(stopped):
		return badRequest(errNotStopped("take a virtual serial number"))
	}
	return c.setSerial(r.instance, c.takeSerial(*body.Serial, body.Description))
}

func (c *Cloud) updateSerial(r *request, body *models.UpdateServerVirtualSerialNumber) answer {
	held := r.instance.VirtualSerialNumber
	switch {
	case held == nil:
		return noSerial()
	case (body.Description == nil) == (body.SoftwareTier == ""):
		return refuse(http.StatusBadRequest, "change either description or softwareTier")
	case body.SoftwareTier != "" && !r.instance.is(stopped):
		return badRequest(errNotStopped("change its software tier"))
	}
	return c.setSerial(r.instance, &models.GetServerVirtualSerialNumber{
		Serial:       held.Serial,
		Description:  cmp.Or(body.Description, held.Description),
		SoftwareTier: cmp.Or(body.SoftwareTier, held.SoftwareTier),
	})
}

func (c *Cloud) setSerial(instance *Instance, serial *models.GetServerVirtualSerialNumber) answer {
	c.work(instance, func() { instance.VirtualSerialNumber = serial })
	response := convert[models.VirtualSerialNumber](serial)
	response.PvmInstanceID = instance.PvmInstanceID
	return reply(http.StatusAccepted, &response)
}

func (c *Cloud) removeSerial(r *request, body *models.DeleteServerVirtualSerialNumber) answer {
	switch {
	case r.instance.VirtualSerialNumber == nil:
		return noSerial()
	case !r.instance.is(stopped):
		return badRequest(errNotStopped("give up its virtual serial number"))
	}
	c.work(r.instance, func() { c.releaseSerial(r.instance, body.RetainVSN) })
	return empty(http.StatusAccepted)
}

func noSerial() answer {
	return refuse(http.StatusNotFound, "the pvm-instance has no virtual serial number")
}
