package orchestration

import (
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/opc"
)

const mostInstances = 100

var orchestrationRows = t.Rows(
	t.String("id", "The orchestration's name: short if it is in the user's own container, or else qualified.").Computed(),
	named(t.String("name", "The orchestration's name, short or qualified.")).Required().Valid(opc.CheckName).Replaces(),
	t.String("description", "A description of the orchestration.").Optional().Updates(describe),
	t.String("desired_state", "Which instances exist: all for `active`, the persistent ones for `suspend`, none for `inactive`.").
		Required().SameText(strings.EqualFold).OneOf(active, inactive, suspend).Updates(changeState),
	t.Strings("tags", "Tags of the orchestration.").Optional().AnyOrder().Updates(describe),
	t.Number("version", "The orchestration's version, which the service raises on a write.").Computed().ChangesWith(engine.AnyWrite),
	t.Blocks("instance", "An instance to launch.", instanceRows...).Required().KeyedBy("name").MaxItems(mostInstances).Replaces(),
)

var instanceRows = t.Rows(
	named(t.String("name", "The instance's name, short or qualified.")).Required().Valid(opc.CheckName).Replaces(),
	t.String("shape", "The shape, which gives the CPUs and the memory, such as `oc3`.").Required().Valid(checkShape).MustExist(shapeExists).Replaces(),
	t.Bool("persistent", "Keep the instance while `desired_state` is `suspend`.").
		Optional().Default(false).Updates(changePersistenceFirst, changePersistenceLast).HiddenUpstream(),
	t.String("instance_attributes", "A JSON object that the instance gets at launch, such as its `userdata`. Use `\"{}\"` for none.").
		Optional().Computed().Valid(checkAttributes).SameText(sameAttributes).WarnsOnRemoval().EmptyIsReported().Replaces().HiddenUpstream(),
	t.Numbers("boot_order", "The `index` of the `storage` block to boot from, as in `[1]`.").
		Optional().Checked(checkBootOrder, "storage.index").EmptyIsReported().Replaces(),
	launched(t.String("hostname", "The host name, to which the service adds the domain.")).Optional().WarnsOnRemoval().Replaces(),
	named(t.String("image_list", "The image list to boot from.")).
		Optional().Valid(opc.CheckName).RequiredUnless("boot_order").MustExist(in(opc.ImageLists)).EmptyIsReported().Replaces(),
	launched(t.String("label", "A label for the instance.")).Optional().WarnsOnRemoval().Replaces(),
	t.Bool("reverse_dns", "Give the instance reverse DNS records.").Optional().Default(true).EmptyIsReported().Replaces(),
	names("ssh_keys", "The SSH keys that may log in.").Optional().SameIf(sameNames).MustExist(in(opc.SSHKeys)).EmptyIsReported().Replaces(),
	t.Strings("tags", "Tags of the instance.").Optional().AnyOrder().EmptyIsReported().Replaces(),
	t.Blocks("networking_info", "A network interface. With no block, the instance gets `eth0` on the shared network.", nicRows...).
		Optional().Computed().KeyedBy("index").WarnsOnRemoval().Replaces(),
	t.Blocks("storage", "A storage volume to attach.", storageRows...).Optional().KeyedBy("index").EmptyIsReported().Replaces(),

	launched(t.String("id", "The instance's id. Like the other computed values, it is empty while there is no instance.")),
	launched(t.String("attributes", "What the service added to `instance_attributes` at launch, as JSON. The configured keys are left out.")),
	launched(t.String("availability_domain", "The availability domain that the instance runs in.")),
	launched(t.String("domain", "The DNS domain of the host name.")),
	launched(t.Number("entry", "The entry of the image list that was booted, or 0.")),
	launched(t.String("fingerprint", "The fingerprint of the instance's SSH host key.")),
	launched(t.String("fqdn", "The host name with its domain.")),
	launched(t.String("image_format", "The format of the booted image.")),
	launched(t.String("ip_address", "The instance's private address.")),
	launched(t.Strings("placement_requirements", "What the service required of the host.")),
	launched(t.String("platform", "The kind of operating system.")),
	launched(t.String("priority", "The priority that the instance runs at.")),
	launched(t.String("quota_reservation", "The quota reservation that the instance uses.")),
	launched(t.Strings("relationships", "The instance's placement relative to others.")),
	launched(t.Strings("resolvers", "The DNS resolvers that replace the default ones.")),
	launched(t.String("site", "The site that the instance runs at.")),
	launched(t.String("start_time", "When the instance started.")),
	launched(t.String("state", "The instance's state, such as `running`.")),
	launched(t.String("vcable", "The virtual cable that links the instance to the shared network.")),
	launched(t.Bool("virtio", "Whether the instance has virtio devices.")),
	launched(t.String("vnc_address", "The address and port of the VNC console.")),
)

var nicRows = t.Rows(
	t.Number("index", "The interface's number: 0 is `eth0`.").Required().Between(0, 9).Replaces(),
	t.Bool("shared_network", "Put the interface on the shared network instead of an IP network.").
		Optional().Default(false).SameIf(onNoIPNetwork, "ip_network").Checked(checkNetwork, networkArguments...).EmptyIsReported().Replaces(),
	onlyOn(sharedNetwork, launched(names("sec_lists", "The security lists to join. Shared network only.")).Optional(),
		func(n *nicBlock) bool { return len(n.SecLists) > 0 }, sameNames).
		WarnsOnRemoval().Protective(inOtherLists).MustExist(in(opc.SecurityLists)).Replaces(),
	t.Strings("nat", "The public addresses: IP reservations, or `ippool:/oracle/public/ippool` on the shared network.").
		Optional().AnyOrder().SameIf(sameNames).Valid(opc.CheckNAT).
		Protective(hasMoreAddresses).MustExist(reservationExists).EmptyIsReported().Replaces(),
	launched(t.Strings("dns", "The interface's DNS names.")).Optional().SameIf(sameHosts).WarnsOnRemoval().Replaces(),
	t.Strings("name_servers", "The name servers that DHCP offers, in order.").Optional().EmptyIsReported().Replaces(),
	t.Strings("search_domains", "The search domains that DHCP offers, in order.").Optional().EmptyIsReported().Replaces(),
	named(t.String("ip_network", "The IP network to join. Required unless `shared_network` is true.")).
		Optional().Valid(opc.CheckName).MustExist(in(opc.IPNetworks)).EmptyIsReported().Replaces(),
	t.String("ip_address", "A fixed private address. IP network only.").Optional().Valid(checkIPv4).EmptyIsReported().Replaces(),
	launched(t.String("mac_address", "The MAC address. IP network only.")).
		Optional().Valid(checkMAC).SameText(strings.EqualFold).WarnsOnRemoval().Replaces(),
	onlyOn(ipNetwork, t.Bool("is_default_gateway", "Route through this interface by default. IP network only.").Optional(),
		func(n *nicBlock) bool { return n.IsDefaultGateway }, nil).EmptyIsReported().Replaces(),
	named(t.String("vnic", "A name for the interface's virtual NIC. IP network only.")).
		Optional().Valid(opc.CheckName).EmptyIsReported().Replaces(),
	onlyOn(ipNetwork, names("vnic_sets", "The virtual NIC sets to join. IP network only.").Optional(),
		func(n *nicBlock) bool { return len(n.VNICSets) > 0 }, sameNames).MustExist(in(opc.VNICSets)).EmptyIsReported().Replaces(),
)

var storageRows = t.Rows(
	t.Number("index", "The disk's number in the instance.").Required().Between(1, 10).Replaces(),
	named(t.String("volume", "The storage volume's name, short or qualified.")).
		Required().Valid(opc.CheckName).MustExist(in(opc.Volumes)).Replaces(),
	launched(t.String("name", "The attachment's qualified name.")),
)

// named makes the short and the qualified spelling of a name one value.
func named(r row) row { return r.SameIf(sameName) }

// names declares a list of names whose order means nothing.
func names(name, doc string) row {
	return t.Strings(name, doc).AnyOrder().Valid(opc.CheckName)
}

// launched marks a value that the service chooses anew for each instance.
func launched(r row) row { return r.Computed().ChangesIf(instanceComesOrGoes) }
