package ibmsim

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"

	"github.com/IBM-Cloud/power-go-client/power/models"
)

const largestUserData = 63 << 10

func (c *Cloud) createInstance(r *request, body *models.PVMInstanceCreate) answer {
	return c.launch(r, body, func(*Instance) {})
}

func (c *Cloud) createSAPInstance(r *request, body *models.SAPCreate) answer {
	profile, ok := sapProfiles[*body.ProfileID]
	if !ok {
		return refuse(http.StatusBadRequest, "SAP profile %s does not exist", *body.ProfileID)
	}
	launch := convert[models.PVMInstanceCreate](body)
	launch.ServerName, launch.KeyPairName, launch.DeploymentType = body.Name, body.SSHKeyName, ""
	launch.Memory, launch.Processors, launch.ProcType = &profile.memory, &profile.cores, new("dedicated")
	launch.SysType = cmp.Or(body.SysType, "e980")
	if many := body.Instances; many != nil {
		launch.Replicants = new(float64(many.Count))
		launch.ReplicantAffinityPolicy, launch.ReplicantNamingScheme = many.AffinityPolicy, many.Numerical
	}
	return c.launch(r, &launch, func(instance *Instance) {
		instance.SAPDeploymentType = body.DeploymentType
		instance.setSAPProfile(*body.ProfileID)
	})
}

func (c *Cloud) launch(r *request, body *models.PVMInstanceCreate, finish func(*Instance)) answer {
	names := replicantNames(body)
	if err := c.checkLaunch(r.workspace, body, names); err != nil {
		return badRequest(err)
	}
	group := cmp.Or(body.PlacementGroup, noGroup)
	if len(names) > 1 && cmp.Or(value(body.ReplicantAffinityPolicy), "none") != "none" {
		group = c.newID()
	}
	var created models.PVMInstanceList
	for _, name := range names {
		instance := c.newInstance(r.workspace, c.newID(), name, body)
		instance.PlacementGroup = new(group)
		finish(instance)
		c.build(instance)
		created = append(created, &instance.PVMInstance)
	}
	r.Subject = *created[0].PvmInstanceID
	return reply(http.StatusCreated, &created)
}

func replicantNames(body *models.PVMInstanceCreate) []string {
	count := int(value(body.Replicants))
	if count <= 1 {
		return []string{*body.ServerName}
	}
	format := "%[1]s-%[2]d"
	if value(body.ReplicantNamingScheme) == "prefix" {
		format = "%[2]d-%[1]s"
	}
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprintf(format, *body.ServerName, i+1)
	}
	return names
}

func (c *Cloud) checkLaunch(workspace string, body *models.PVMInstanceCreate, names []string) error {
	from, imageExists := findImage(*body.ImageID)
	userData, notBase64 := base64.StdEncoding.DecodeString(body.UserData)
	many := len(names) > 1
	switch {
	case !imageExists:
		return fmt.Errorf("image %s does not exist", *body.ImageID)
	case slices.ContainsFunc(names, func(name string) bool { return c.named(workspace, name) != nil }):
		return errNameTaken
	case !slices.Contains(systemTypes, body.SysType):
		return fmt.Errorf("system type %q is not available", body.SysType)
	case body.KeyPairName != "" && !slices.Contains(keyPairs, body.KeyPairName):
		return fmt.Errorf("ssh key %s does not exist", body.KeyPairName)
	case notBase64 != nil || len(userData) > largestUserData:
		return errors.New("userData must be base64 and at most 63K")
	case !slices.Contains([]string{"", "EPIC", "VMNoStorage"}, body.DeploymentType):
		return fmt.Errorf("deployment type %s is not supported", body.DeploymentType)
	case body.DeploymentTarget != nil && hostOf(body.DeploymentTarget) == "":
		return fmt.Errorf("%s %s does not exist", *body.DeploymentTarget.Type, *body.DeploymentTarget.ID)
	case body.SharedProcessorPool != "" && processorPoolID(body.SharedProcessorPool) == "":
		return fmt.Errorf("shared processor pool %s does not exist", body.SharedProcessorPool)
	case body.PlacementGroup != "" && many:
		return errors.New("a placement group cannot be combined with replicants")
	case body.PlacementGroup != "" && !slices.Contains(placementGroups, body.PlacementGroup):
		return fmt.Errorf("placement-group %s does not exist", body.PlacementGroup)
	case body.DefaultTrustedProfile != nil && !enabled(body.MetadataService):
		return errProfileNeedsMetadata
	case body.DefaultTrustedProfile != nil && len(targetFields(body.DefaultTrustedProfile.Target)) != 1:
		return errOneTarget
	}
	return errors.Join(
		checkSize(*body.Memory, *body.Processors),
		checkFeatures(workspace, from, convert[models.PVMInstanceUpdate](body)),
		checkTags(body.UserTags),
		checkVPMEM(nil, body.VpmemVolumes),
		c.checkLaunchNetworks(body.Networks, many),
		c.checkLaunchStorage(body, many),
		c.checkLaunchSerial(body.VirtualSerialNumber, many),
	)
}

func hostOf(target *models.DeploymentTarget) string {
	if target == nil {
		return ""
	}
	return hostsOfTargets[*target.Type+" "+*target.ID]
}

func processorPoolID(idOrName string) string {
	for id, name := range processorPools {
		if idOrName == id || idOrName == name {
			return id
		}
	}
	return ""
}

// newInstance records an instance for a request that passed checkLaunch.
func (c *Cloud) newInstance(workspace, id, name string, request *models.PVMInstanceCreate) *Instance {
	body := convert[models.PVMInstanceCreate](request) // Replicants share no pointer.
	from, _ := findImage(*body.ImageID)
	pool := processorPoolID(body.SharedProcessorPool)
	instance := &Instance{
		Workspace: workspace,
		Launch:    convert[models.PVMInstanceCreate](request),
		LinkDown:  from.osType == "rhcos",
		PVMInstance: models.PVMInstance{
			PvmInstanceID:             &id,
			Crn:                       models.CRN(crn(workspace, "pvm-instance", id)),
			ServerName:                &name,
			CreationDate:              now(),
			ImageID:                   &from.id,
			OsType:                    &from.osType,
			OperatingSystem:           from.system,
			SysType:                   body.SysType,
			ProcType:                  body.ProcType,
			Memory:                    body.Memory,
			Processors:                body.Processors,
			VirtualCores:              cmp.Or(body.VirtualCores, coresFor(*body.Processors)),
			DiskSize:                  new(100.0),
			DeploymentType:            body.DeploymentType,
			DedicatedHostID:           hostOf(body.DeploymentTarget),
			SharedProcessorPoolID:     pool,
			SharedProcessorPool:       processorPools[pool],
			PlacementGroup:            new(noGroup),
			PinPolicy:                 cmp.Or(string(body.PinPolicy), "none"),
			AllowRemoteRestart:        cmp.Or(body.AllowRemoteRestart, new(true)),
			MetadataService:           cmp.Or(body.MetadataService, &models.MetadataService{Enabled: new(false)}),
			DefaultTrustedProfile:     body.DefaultTrustedProfile,
			LicenseRepositoryCapacity: body.LicenseRepositoryCapacity,
			StorageConnection:         body.StorageConnection,
			StoragePoolAffinity:       cmp.Or(body.StoragePoolAffinity, new(true)),
			UserTags:                  body.UserTags,
			NetworkIDs:                []string{},
			VolumeIDs:                 []string{},

			PreferredProcessorCompatibilityMode: cmp.Or(body.PreferredProcessorCompatibilityMode, "default"),
		},
	}
	c.instances[id] = instance
	instance.moveResizeRange()
	instance.activateProcessorMode()
	if from.osType == "ibmi" {
		instance.setLicenses(cmp.Or(body.SoftwareLicenses, &models.SoftwareLicenses{}))
	}
	for _, wanted := range body.Networks {
		instance.plug(c.newInterface(wanted))
	}
	c.provisionStorage(instance, from)
	if serial := body.VirtualSerialNumber; serial != nil {
		instance.VirtualSerialNumber = c.takeSerial(*serial.Serial, serial.Description)
		instance.VirtualSerialNumber.SoftwareTier = cmp.Or(serial.SoftwareTier, defaultSoftwareTier)
	}
	for _, wanted := range body.VpmemVolumes {
		c.addVPMEM(instance, wanted, body.UserTags).Status = new("active")
	}
	c.retag(string(instance.Crn), body.UserTags)
	return instance
}

func (c *Cloud) build(instance *Instance) {
	fault := c.buildFault
	instance.setStatus(building, "PENDING")
	c.work(instance, func() {
		switch {
		case fault != "":
			instance.setStatus(failed, "CRITICAL")
			instance.Fault = &models.PVMInstanceFault{Code: http.StatusInternalServerError, Created: epoch, Message: fault}
		case instance.DeploymentType == "VMNoStorage":
			instance.setStatus(stopped, healthy)
		default:
			c.boot(instance)
		}
	})
}

func coresFor(processors float64) *models.VirtualCores {
	return &models.VirtualCores{Assigned: new(int64(math.Ceil(processors)))}
}
