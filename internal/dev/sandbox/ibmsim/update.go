package ibmsim

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/IBM-Cloud/power-go-client/power/models"
)

const (
	leastMemory     = 2
	leastProcessors = 0.25
	resizeFactor    = 8
)

var (
	errProfileNeedsMetadata = errors.New("a default trusted profile needs the metadata service")
	errOneTarget            = errors.New("the trusted profile target takes exactly one of id, crn and name")
)

func (c *Cloud) updateInstance(r *request, body *models.PVMInstanceUpdate) answer {
	instance := r.instance
	from, _ := findImage(*instance.ImageID)
	if err := errors.Join(checkFeatures(r.workspace, from, *body), c.checkUpdate(instance, body), instance.checkPower(body)); err != nil {
		return badRequest(err)
	}
	instance.StoragePoolAffinity = cmp.Or(body.StoragePoolAffinity, instance.StoragePoolAffinity)
	if status := instance.Status; resizes(body) {
		c.work(instance, func() { instance.Status = new(resizing) }, func() {
			instance.Status = status
			instance.resize(body)
			instance.reconfigure(body)
		})
	} else {
		c.work(instance, func() { instance.reconfigure(body) })
	}
	response := convert[models.PVMInstanceUpdateResponse](body)
	response.StatusURL = r.URL.Path
	return reply(http.StatusAccepted, &response)
}

func resizes(body *models.PVMInstanceUpdate) bool {
	return body.Memory != 0 || body.Processors != 0 || body.VirtualCores != nil || body.ProcType != "" || body.SapProfileID != ""
}

func checkSize(memory, processors float64) error {
	if memory < leastMemory || processors < leastProcessors {
		return errors.New("an instance needs at least 2 GiB of memory and 0.25 processors")
	}
	return nil
}

// checkFeatures holds the rules that a create and an update share.
func checkFeatures(workspace string, from image, body models.PVMInstanceUpdate) error {
	mode, licenses := body.PreferredProcessorCompatibilityMode, body.SoftwareLicenses
	switch {
	case body.VirtualCores != nil && workspace == PlainWorkspace:
		return errors.New("the workspace lacks the capability custom-virtualcores")
	case licenses != nil && from.osType != "ibmi":
		return errors.New("software licenses are for IBM i only")
	case licenses != nil && value(licenses.IbmiRDS) != (licenses.IbmiRDSUsers > 0):
		return errors.New("ibmiRDS and ibmiRDSUsers go together")
	case body.LicenseRepositoryCapacity != 0 && from.kind != "stock-vtl":
		return errors.New("licenseRepositoryCapacity is for VTL images only")
	case mode != "" && !slices.Contains(processorModes, mode):
		return fmt.Errorf("processor compatibility mode %s is not supported", mode)
	}
	return nil
}

func (c *Cloud) checkUpdate(i *Instance, body *models.PVMInstanceUpdate) error {
	_, profileExists := sapProfiles[body.SapProfileID]
	metadata, profile := enabled(i.MetadataService), i.DefaultTrustedProfile != nil
	if body.MetadataService != nil {
		metadata = *body.MetadataService.Enabled
	}
	if wanted := body.DefaultTrustedProfile; wanted != nil && wanted.Target != nil {
		fields := targetFields(wanted.Target)
		if len(fields) != 1 {
			return errOneTarget
		}
		if profile = *fields[0] != ""; !profile && wanted.Autolink != nil {
			return errors.New("autolink cannot be set while the target is cleared")
		}
	}
	switch {
	case string(encode(body)) == "{}":
		return errors.New("the request changes nothing")
	case body.ServerName != "" && body.CloudInitialization != nil:
		return errors.New("serverName and cloudInitialization cannot be changed together")
	case body.ServerName != "" && c.named(i.Workspace, body.ServerName) != nil:
		return errNameTaken
	case body.SapProfileID != "" && (i.SapProfile == nil || !profileExists):
		return fmt.Errorf("SAP profile %s is not available for this pvm-instance", body.SapProfileID)
	case i.SapProfile != nil && (body.Memory != 0 || body.Processors != 0 || body.ProcType != ""):
		return errors.New("an SAP pvm-instance is sized by its profile")
	case profile && !metadata:
		return errProfileNeedsMetadata
	case value(body.StoragePoolAffinity) && slices.ContainsFunc(i.VolumeIDs, func(id string) bool { return c.volumes[id].Pool != i.StoragePool }):
		return errors.New("storagePoolAffinity needs all volumes in one pool")
	}
	return checkSize(cmp.Or(body.Memory, *i.Memory), cmp.Or(body.Processors, *i.Processors))
}

// checkPower refuses what the instance's power state or health rules out.
func (i *Instance) checkPower(body *models.PVMInstanceUpdate) error {
	if i.is(stopped) {
		if body.SoftwareLicenses != nil {
			return errors.New("the pvm-instance must be ACTIVE to change software licenses")
		}
		return nil
	}
	memory, processors := cmp.Or(body.Memory, *i.Memory), cmp.Or(body.Processors, *i.Processors)
	cores := *cmp.Or(body.VirtualCores, i.VirtualCores).Assigned
	switch metadata := body.MetadataService; {
	case !i.is(running):
		return fmt.Errorf("cannot update a pvm-instance that is %s", *i.Status)
	case body.ProcType != "" || body.SapProfileID != "":
		return errNotStopped("change its processor type or SAP profile")
	case memory < i.Minmem || memory > i.Maxmem || processors < i.Minproc || processors > i.Maxproc,
		cores < i.VirtualCores.Min || cores > i.VirtualCores.Max:
		return errNotStopped("resize beyond its minimum or maximum")
	case resizes(body) && i.Health.Status != healthy:
		return errNotStopped("resize while its health is not OK")
	case metadata != nil && *metadata.Enabled != enabled(i.MetadataService):
		forced := *metadata.Enabled && metadata.ForceEnable || !*metadata.Enabled && metadata.ForceDisable
		if !forced || *i.OsType == "aix" {
			return errNotStopped("change its metadata service")
		}
	}
	return nil
}

func errNotStopped(change string) error {
	return fmt.Errorf("the pvm-instance must be SHUTOFF to %s", change)
}

func (i *Instance) resize(body *models.PVMInstanceUpdate) {
	memory := cmp.Or(body.Memory, *i.Memory)
	if i.is(running) && i.MemoryCeiling > 0 {
		memory = min(memory, i.MemoryCeiling)
	}
	i.Memory, i.ProcType = &memory, new(cmp.Or(body.ProcType, *i.ProcType))
	if body.Processors != 0 {
		i.Processors, i.VirtualCores.Assigned = &body.Processors, coresFor(body.Processors).Assigned
	}
	if body.SapProfileID != "" {
		i.setSAPProfile(body.SapProfileID)
	}
	i.VirtualCores.Assigned = cmp.Or(body.VirtualCores, i.VirtualCores).Assigned
	if i.is(stopped) {
		i.moveResizeRange()
	}
}

func (i *Instance) setSAPProfile(id string) {
	profile := sapProfiles[id]
	i.SapProfile = &models.SAPProfileReference{ProfileID: &id, Href: new("/pcloud/v1/cloud-instances/" + i.Workspace + "/sap/" + id)}
	i.Processors, i.VirtualCores.Assigned = &profile.cores, coresFor(profile.cores).Assigned
	i.carveSAPMemory()
}

func (i *Instance) moveResizeRange() {
	i.Minmem, i.Maxmem = max(leastMemory, *i.Memory/resizeFactor), *i.Memory*resizeFactor
	i.Minproc, i.Maxproc = max(leastProcessors, *i.Processors/resizeFactor), *i.Processors*resizeFactor
	cores := i.VirtualCores
	cores.Min, cores.Max = max(1, *cores.Assigned/resizeFactor), *cores.Assigned*resizeFactor
}

func (i *Instance) reconfigure(body *models.PVMInstanceUpdate) {
	i.ServerName = new(cmp.Or(body.ServerName, *i.ServerName))
	i.PinPolicy = cmp.Or(string(body.PinPolicy), i.PinPolicy)
	i.AllowRemoteRestart = cmp.Or(body.AllowRemoteRestart, i.AllowRemoteRestart)
	i.LicenseRepositoryCapacity = cmp.Or(body.LicenseRepositoryCapacity, i.LicenseRepositoryCapacity)
	i.PreferredProcessorCompatibilityMode = cmp.Or(body.PreferredProcessorCompatibilityMode, i.PreferredProcessorCompatibilityMode)
	if body.CloudInitialization != nil {
		i.OpticalDevice = body.CloudInitialization.VirtualOpticalDevice
	}
	if body.MetadataService != nil {
		i.MetadataService = &models.MetadataService{Enabled: body.MetadataService.Enabled}
	}
	if body.SoftwareLicenses != nil {
		i.setLicenses(body.SoftwareLicenses)
	}
	if wanted := body.DefaultTrustedProfile; wanted != nil {
		old := value(i.DefaultTrustedProfile)
		i.DefaultTrustedProfile = &models.TrustedProfile{Target: cmp.Or(wanted.Target, old.Target), Autolink: cmp.Or(wanted.Autolink, old.Autolink)}
		if fields := targetFields(i.DefaultTrustedProfile.Target); len(fields) == 0 || *fields[0] == "" {
			i.DefaultTrustedProfile = nil
		}
	}
}

// setLicenses takes the licences as a whole: one that is left out is dropped.
func (i *Instance) setLicenses(wanted *models.SoftwareLicenses) {
	i.SoftwareLicenses = wanted
	wanted.IbmiCSS, wanted.IbmiPHA, wanted.IbmiRDS = new(value(wanted.IbmiCSS)), new(value(wanted.IbmiPHA)), new(value(wanted.IbmiRDS))
}

func enabled(service *models.MetadataService) bool {
	return service != nil && *service.Enabled
}

// targetFields returns those of a target's fields that are present.
func targetFields(target *models.TargetTrustedProfile) []*string {
	t := value(target)
	return slices.DeleteFunc([]*string{t.Crn, t.ID, t.Name}, func(field *string) bool { return field == nil })
}
