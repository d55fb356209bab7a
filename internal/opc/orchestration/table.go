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
	t.String("shape", "The shape, which gives the CPUs and the memory, such as `oc3`.").Required().Valid(checkShape).Replaces(),
	t.Bool("persistent", "Keep the instance while `desired_state` is `suspend`.").
		Optional().Default(false).Updates(changePersistenceFirst, changePersistenceLast).HiddenUpstream(),
	t.String("instance_attributes", "A JSON object that the instance gets at launch, such as its `userdata`. Use `\"{}\"` for none.").
		Optional().Computed().Valid(checkAttributes).SameText(sameAttributes).Replaces().HiddenUpstream(),
	t.Numbers("boot_order", "The `index` of the `storage` block to boot from, as in `[1]`.").
		Optional().Checked(checkBootOrder, "storage.index").Replaces(),
	launched(t.String("hostname", "The host name, to which the service adds the domain.")).Optional().Replaces(),
	named(t.String("image_list", "The image list to boot from.")).
		Optional().Valid(opc.CheckName).RequiredUnless("boot_order").Replaces(),
	launched(t.String("label", "A label for the instance.")).Optional().Replaces(),
	t.Bool("reverse_dns", "Give the instance reverse DNS records.").Optional().Default(true).Replaces(),
	names("ssh_keys", "The SSH keys that may log in.").Optional().Replaces(),
	t.Strings("tags", "Tags of the instance.").Optional().AnyOrder().Replaces(),
	t.Blocks("networking_info", "A network interface. With no block, the instance gets `eth0` on the shared network.", nicRows...).
		Optional().Computed().KeyedBy("index").Replaces(),
	t.Blocks("storage", "A storage volume to attach.", storageRows...).Optional().KeyedBy("index").Replaces(),

	launched(t.String("id", "The instance's id. Like the other computed values, it is empty while there is no instance.")),
	launched(t.String("attributes", "What the instance was given at launch, as JSON: `instance_attributes` and the service's additions.")),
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
		Optional().Default(false).SameIf(onNoIPNetwork).Checked(checkNetwork, networkArguments...).Replaces(),
	launched(names("sec_lists", "The security lists to join. Shared network only.")).Optional().Replaces(),
	t.Strings("nat", "The public addresses: IP reservations, or `ippool:/oracle/public/ippool` on the shared network.").
		Optional().AnyOrder().SameIf(sameNames).Valid(opc.CheckNAT).Replaces(),
	launched(t.Strings("dns", "The interface's DNS names.")).Optional().Replaces(),
	t.Strings("name_servers", "The name servers that DHCP offers, in order.").Optional().Replaces(),
	t.Strings("search_domains", "The search domains that DHCP offers, in order.").Optional().Replaces(),
	named(t.String("ip_network", "The IP network to join. Required unless `shared_network` is true.")).
		Optional().Valid(opc.CheckName).Replaces(),
	t.String("ip_address", "A fixed private address. IP network only.").Optional().Valid(checkIPv4).Replaces(),
	launched(t.String("mac_address", "The MAC address. IP network only.")).
		Optional().Valid(checkMAC).SameText(strings.EqualFold).Replaces(),
	t.Bool("is_default_gateway", "Route through this interface by default. IP network only.").Optional().Replaces(),
	named(t.String("vnic", "A name for the interface's virtual NIC. IP network only.")).Optional().Valid(opc.CheckName).Replaces(),
	names("vnic_sets", "The virtual NIC sets to join. IP network only.").Optional().Replaces(),
)

var storageRows = t.Rows(
	t.Number("index", "The disk's number in the instance.").Required().Between(1, 10).Replaces(),
	named(t.String("volume", "The storage volume's name, short or qualified.")).Required().Valid(opc.CheckName).Replaces(),
	launched(t.String("name", "The attachment's qualified name.")),
)

// named makes the short and the qualified spelling of a name one value.
func named(r row) row { return r.SameIf(sameName) }

// names declares a list of names whose order means nothing.
func names(name, doc string) row {
	return t.Strings(name, doc).AnyOrder().SameIf(sameNames).Valid(opc.CheckName)
}

// launched marks a value that the service chooses anew for each instance.
func launched(r row) row { return r.Computed().ChangesIf(instanceComesOrGoes) }
