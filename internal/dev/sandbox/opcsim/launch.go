package opcsim

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
)

const (
	active        = "active"
	inactive      = "inactive"
	suspend       = "suspend"
	terminating   = "terminating"
	terminalError = "terminal_error"
)

// phases gives the statuses on the way to each desired state.
var phases = map[string]struct{ during, after string }{
	active:   {"activating", active},
	suspend:  {"suspending", "suspended"},
	inactive: {"deactivating", inactive},
}

var shapes = []string{"oc3", "oc4", "oc5", "oc6", "oc7", "oc1m", "oc2m", "oc3m", "oc4m", "oc5m"}

func (o *Orchestration) busy() bool {
	return o.Status == terminating || o.Status == phases[o.DesiredState].during
}

// converge launches and deletes instances until the desired state holds.
func (c *Cloud) converge(record *Orchestration) {
	if record.Status == terminating {
		return
	}
	record.Status = phases[record.DesiredState].after
	for _, object := range record.Objects {
		switch {
		case record.DesiredState == inactive, record.DesiredState == suspend && !object.Persistent:
			object.Health = Health{Status: inactive}
		case object.Type != instanceType:
			object.Health = Health{Status: active}
		case object.Health.Instance == nil:
			object.Health = c.launch(object)
		}
		if object.Health.Status == terminalError {
			record.Status = terminalError
		}
	}
}

// obstacle says why a template cannot launch, or returns "".
func (c *Cloud) obstacle(template Template) string {
	if !slices.Contains(shapes, template.Shape) {
		return fmt.Sprintf("shape %s does not exist", template.Shape)
	}
	for _, needed := range template.references() {
		if !c.catalog[needed] {
			return fmt.Sprintf("%s %s does not exist", needed.kind, needed.name)
		}
		if needed.kind == Volume && c.attached(needed.name) {
			return fmt.Sprintf("%s %s is attached to another instance", needed.kind, needed.name)
		}
	}
	return ""
}

func (c *Cloud) attached(volume string) bool {
	for _, record := range c.orchestrations {
		for _, object := range record.Objects {
			live := object.Health.Instance
			if live != nil && slices.ContainsFunc(live.Storage, func(a Attachment) bool { return a.Volume == volume }) {
				return true
			}
		}
	}
	return false
}

func (c *Cloud) launch(object *Object) Health {
	template := object.Template()
	if obstacle := c.obstacle(template); obstacle != "" {
		return Health{Status: terminalError, Cause: "launch failed", Detail: obstacle, Error: "invalid_reference"}
	}
	id := c.newUUID()
	host := fmt.Sprintf("%d.%d", c.serial/250, c.serial%250+1)
	domain := "compute-" + domainOf(template.Name) + ".oraclecloud.internal."
	instance := &Instance{
		Name:                  template.Name + "/" + id,
		State:                 "running",
		IP:                    "10.20." + host,
		Hostname:              inDomain(cmp.Or(template.Hostname, id[:6]), domain),
		Domain:                domain,
		Label:                 cmp.Or(template.Label, id[:6]),
		Shape:                 template.Shape,
		BootOrder:             template.BootOrder,
		SSHKeys:               template.SSHKeys,
		Tags:                  template.Tags,
		ReverseDNS:            template.ReverseDNS == nil || *template.ReverseDNS,
		AvailabilityDomain:    "/ad1",
		Fingerprint:           strings.ReplaceAll(fmt.Sprintf("% x", id[:16]), " ", ":"),
		ImageFormat:           "raw",
		PlacementRequirements: []string{"/system/compute/placement/default", "/system/compute/allow_instances"},
		Platform:              "linux",
		Priority:              "/oracle/public/default",
		StartTime:             time.Now().UTC().Format(time.RFC3339),
		VCableID:              path.Dir(object.Orchestration) + "/" + c.newUUID(),
		VNC:                   "10.21." + host + ":5900",
	}
	if len(template.BootOrder) == 0 {
		instance.ImageList, instance.Entry = &template.ImageList, new(1)
	}
	for _, attachment := range slices.Backward(template.Storage) {
		attachment.Name = instance.Name + "/" + c.newUUID()
		instance.Storage = append(instance.Storage, attachment)
	}
	instance.Networking = c.connect(template, instance)
	instance.Attributes = launchAttributes(object, instance)
	return Health{Status: active, Instance: instance}
}

// connect fills in what the service chooses for each interface.
func (c *Cloud) connect(template Template, instance *Instance) map[string]Interface {
	networking := template.Networking
	if len(networking) == 0 {
		networking = map[string]Interface{"eth0": {}}
	}
	for name, nic := range networking {
		if nic.IPNetwork != "" {
			c.serial++
			nic.IP = cmp.Or(nic.IP, fmt.Sprintf("192.168.%d.%d", c.serial/250, c.serial%250+2))
			nic.Address = cmp.Or(nic.Address, fmt.Sprintf("c6:b0:00:00:%02x:%02x", c.serial/256%256, c.serial%256))
		} else {
			if len(nic.SecLists) == 0 {
				nic.SecLists = []string{defaultSecurityList(template.Name)}
			}
			if len(nic.DNS) == 0 {
				nic.DNS = []string{instance.Hostname}
			}
			for i, host := range nic.DNS {
				nic.DNS[i] = inDomain(host, instance.Domain)
			}
		}
		networking[name] = nic
	}
	return networking
}

// launchAttributes adds the service's own keys to the template's attributes.
func launchAttributes(object *Object, instance *Instance) map[string]json.RawMessage {
	type fields = map[string]any
	attributes := map[string]json.RawMessage{
		"dns":                   mustEncode(fields{"domain": instance.Domain, "hostname": instance.Hostname}),
		"network":               mustEncode(fields{"nimbula_vcable-eth0": fields{"address": []string{"c6:b0:00:00:03:00", instance.IP}, "id": instance.VCableID}}),
		"nimbula_orchestration": mustEncode(object.Orchestration),
		"oracle_metadata":       mustEncode(fields{"v1": fields{"object": object.Name, "orchestration": object.Orchestration}}),
	}
	keys := []string{}
	for _, key := range instance.SSHKeys {
		keys = append(keys, "ssh-rsa AAAA "+path.Base(key))
	}
	attributes["sshkeys"] = mustEncode(keys)
	maps.Copy(attributes, object.Template().Attributes)
	return attributes
}

func inDomain(host, domain string) string {
	if strings.HasSuffix(host, ".") {
		return host
	}
	return host + "." + domain
}
