package opcsim

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

const (
	instanceType = "Instance"
	mostObjects  = 100
)

var (
	qualifiedName = regexp.MustCompile(`^/(Compute-[^/]+|oracle)/[^/]+(/[\w.-]+)+$`)
	objectLabel   = regexp.MustCompile(`^[\w-]{1,256}$`)
	interfaceName = regexp.MustCompile(`^eth\d$`)
)

func decodeOrchestration(request *sim.Request) (*Orchestration, error) {
	sent := &Orchestration{}
	if err := decodeBody(request, sent); err != nil {
		return nil, err
	}
	if _, known := phases[sent.DesiredState]; !known {
		return nil, fmt.Errorf("desired_state %q is not one of active, inactive, suspend", sent.DesiredState)
	}
	if len(sent.Objects) == 0 || len(sent.Objects) > mostObjects {
		return nil, fmt.Errorf("an orchestration holds 1 to %d objects", mostObjects)
	}
	labels := map[string]bool{}
	for _, object := range sent.Objects {
		if err := checkObject(object, sent.Name); err != nil {
			return nil, err
		}
		if labels[object.Label] {
			return nil, fmt.Errorf("label %q is not unique", object.Label)
		}
		labels[object.Label] = true
	}
	return sent, checkName(sent.Name)
}

func checkName(name string) error {
	if !qualifiedName.MatchString(name) {
		return fmt.Errorf("%q is not a three-part name", name)
	}
	return nil
}

func checkObject(object *Object, orchestration string) error {
	switch {
	case object == nil || object.Type == "" || object.RawTemplate == nil:
		return errors.New("an object needs a type and a template")
	case !objectLabel.MatchString(object.Label):
		return fmt.Errorf("label %q is not 1 to 256 letters, digits, hyphens and underscores", object.Label)
	case object.Orchestration != orchestration:
		return fmt.Errorf("object %s belongs to %q, not to %s", object.Label, object.Orchestration, orchestration)
	case object.Type != instanceType:
		return nil
	}
	var template Template
	if err := json.Unmarshal(object.RawTemplate, &template); err != nil {
		return err
	}
	return template.check()
}

func (t Template) check() error {
	problems := []error{checkName(t.Name)}
	refuse := func(format string, args ...any) { problems = append(problems, fmt.Errorf(format, args...)) }
	if t.Shape == "" {
		refuse("shape is required")
	}
	if t.ImageList == "" && len(t.BootOrder) == 0 {
		refuse("imagelist or boot_order is required")
	}
	var indexes []int
	for _, attachment := range t.Storage {
		if attachment.Index < 1 || attachment.Index > 10 || slices.Contains(indexes, attachment.Index) {
			refuse("storage index %d is repeated, or outside 1 to 10", attachment.Index)
		}
		indexes = append(indexes, attachment.Index)
	}
	for _, index := range t.BootOrder {
		if !slices.Contains(indexes, index) {
			refuse("boot_order names index %d, where no volume is attached", index)
		}
	}
	for name, nic := range t.Networking {
		if !interfaceName.MatchString(name) {
			refuse("%q is not one of eth0 to eth9", name)
		}
		problems = append(problems, nic.check())
	}
	for _, needed := range t.references() {
		problems = append(problems, checkName(needed.name))
	}
	return errors.Join(problems...)
}

func (i Interface) check() error {
	_, badMAC := net.ParseMAC(i.Address)
	switch {
	case i.IPNetwork == "" && (i.IP != "" || i.Address != "" || i.VNIC != "" || len(i.VNICSets) > 0 || i.IsDefaultGateway):
		return errors.New("ip, address, vnic, vnicsets and is_default_gateway need an ipnetwork")
	case i.IPNetwork != "" && (i.Model != "" || len(i.SecLists) > 0):
		return errors.New("model and seclists are for the shared network")
	case i.Model != "" && i.Model != "e1000":
		return errors.New("the only model is e1000")
	case i.IP != "" && net.ParseIP(i.IP).To4() == nil:
		return fmt.Errorf("%q is not an IPv4 address", i.IP)
	case i.Address != "" && badMAC != nil:
		return badMAC
	case i.VNIC != "" && checkName(i.VNIC) != nil:
		return checkName(i.VNIC)
	}
	for _, entry := range i.NAT {
		if i.natReference(entry).kind == "" {
			return fmt.Errorf("nat entry %q does not suit this network", entry)
		}
	}
	return nil
}

func (i Interface) natReference(entry string) reference {
	kinds := map[string]Kind{"ippool": IPPool, "ipreservation": IPReservation}
	if i.IPNetwork != "" {
		kinds = map[string]Kind{"network/v1/ipreservation": IPNetworkReservation}
	}
	prefix, name, _ := strings.Cut(entry, ":")
	return reference{kinds[prefix], name}
}

// references lists what must exist for the template to launch.
func (t Template) references() (all []reference) {
	add := func(kind Kind, names ...string) {
		for _, name := range names {
			all = append(all, reference{kind, name})
		}
	}
	if t.ImageList != "" {
		add(ImageList, t.ImageList)
	}
	add(SSHKey, t.SSHKeys...)
	for _, attachment := range t.Storage {
		add(Volume, attachment.Volume)
	}
	for _, nic := range t.Networking {
		if nic.IPNetwork != "" {
			add(IPNetwork, nic.IPNetwork)
		}
		add(SecurityList, nic.SecLists...)
		add(VNICSet, nic.VNICSets...)
		for _, entry := range nic.NAT {
			all = append(all, nic.natReference(entry))
		}
	}
	return all
}
