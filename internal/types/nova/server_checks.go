package nova

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/internal/types/glance"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var _ = accept.Define("Nova", Server,
	accept.Schema(withoutImageDisk(), facts, "server"), checkZone, checkMetadataCount, checkTags, accept.Stored("metadata", "tags"),
	accept.LookedUp("flavor", "image"), checkGroupsDiffer, checkImage, checkKeyExists, checkPlugIn, checkPortsHaveAddresses,
	checkDisks, checkBootOrder, checkRootBoots, checkLocalDisks, checkDeviceNames, checkOwnVolumes,
)

// withoutImageDisk gives the request whose disks are in the places that the template has them in.
func withoutImageDisk() *trait.Request {
	request := *ServerRequest
	request.Amend = nil
	return &request
}

func checkZone(c *accept.Check) {
	if zone := c.Key("availability_zone"); strings.Count(zone.Text(), ":") > 2 {
		c.Refuse(zone, "availability_zone %s has more than two colons", zone).Helpf("write ZONE, ZONE:HOST or ZONE:HOST:NODE")
	}
}

func checkMetadataCount(c *accept.Check) {
	const stockQuota = 128
	if metadata := c.Key("metadata"); metadata.Len() > stockQuota {
		c.Doubt(metadata, "metadata has %d keys, and Nova's quota metadata_items is %d by default", metadata.Len(), stockQuota).
			Helpf("pass the data in user_data")
	}
}

func checkTags(c *accept.Check) {
	folded := func(tag accept.Field) accept.Key { return accept.Key(strings.ToLower(tag.Text())) }
	for again, first := range accept.Repeats(c.Key("tags").Elements(), folded) {
		if again.Text() != first.Text() {
			c.Doubt(again, "the tags %s and %s differ only in case, and MySQL takes them for one", first, again).Helpf("keep one")
		}
	}
}

func makesPort(nic ir.Value) bool {
	return isFilled(nic.Get("subnet")) && !trait.IsSet(nic.Get("port"))
}

// checkGroupsDiffer is for the port that Heat makes on a subnet. Nova drops a repeat from the list, and Heat does not.
func checkGroupsDiffer(c *accept.Check) {
	if !slices.ContainsFunc(c.Get("networks").Items(), makesPort) {
		return
	}
	for again, first := range accept.Repeats(c.Key("security_groups").Elements(), accept.ValueKey) {
		c.Object(c.ByHeat, again, "%s lists a security group twice", c.Name(c.Resource)).Also(first, "it is listed here too").
			Causes("Neutron refuses the server's port").Helpf("list each group once")
	}
}

// checkImage is for an image that the stack makes. The rule image-too-large has those of the target.
func checkImage(c *accept.Check) {
	image, made := glance.Usable(c, c.Key("image"))
	if !made {
		return
	}
	for _, need := range [][2]string{{"min_ram", "ram"}, {"min_disk", "disk"}} {
		// A flavor with no disk takes the image's size.
		if has, flavor := flavorSize(c, need[1]); has > 0 {
			glance.CheckFits(c, image.Key(need[0]), c.Key("flavor"), has).Also(flavor, "the flavor gives %d", has)
		}
	}
}

// flavorSize returns a size of a server's flavor, or -1 if neither the stack nor the target tells it, and where it is from.
func flavorSize(c *accept.Check, size string) (int64, accept.Field) {
	name := c.Key("flavor")
	if flavor, made := c.Linked(name, Flavor); made && flavor.Get(size).Kind() == ir.IntKind {
		return flavor.Get(size).Int(), flavor.Key(size)
	}
	for _, item := range c.Flavors {
		if name.Truthy() && (item.Name == name.Text() || item.ID == name.Text()) {
			if stated := map[string]*int{"ram": &item.RAM, "disk": item.Disk, "swap": item.Swap, "ephemeral": item.Ephemeral}[size]; stated != nil {
				return int64(*stated), name
			}
		}
	}
	return -1, name
}

// checkPortsHaveAddresses is for a port that could be made without one, since its network has no subnet.
func checkPortsHaveAddresses(c *accept.Check) {
	for _, nic := range c.Key("networks").Elements() {
		port, _ := c.Linked(nic.Key("port"), neutron.Port)
		network := port.Key("network")
		if port.Get("fixed_ips").IsNull() && !trait.IsSet(port.FirstOf("no_fixed_ips", "value_specs").Value) && neutron.HasNoSubnet(c.Stack, network) {
			c.Refuse(nic.Key("port"), "the port %s gets no address, since its network has no subnet", c.Name(port.Resource)).
				Also(network, "the port's network").Helpf("add a subnet, or give the port no_fixed_ips: true")
		}
	}
}

var keyPairsByName = accept.By(KeyPair, "name")

// checkKeyExists knows that Heat looks a name up when it validates the template, before it makes anything in it.
func checkKeyExists(c *accept.Check) {
	name := c.Key("key_name")
	if c.ByHeat == ir.No || name.IsNull() || name.Referent() != "" || accept.ValueKey(name) == "" {
		return
	}
	for pair := range c.Filed(keyPairsByName, accept.ValueKey(name)) {
		if pair.Resource.Address.Parent() == c.Resource.Address.Parent() && c.Together(pair.Resource, c.Resource) == ir.Yes {
			c.Doubt(name, "key_name names the key pair that %s makes, and does not refer to it", c.Name(pair.Resource)).
				Also(pair, "the key pair gets the name here").
				Causes("Heat looks for the key pair before it makes it, and refuses a new stack").
				Helpf("write {get_resource: %s}", pair.Resource.Address.Name())
		}
		return
	}
}

// checkPlugIn finds what fails only on the way through Heat.
func checkPlugIn(c *accept.Check) {
	if c.ByHeat == ir.No {
		return
	}
	if files := c.Key("personality"); files.Truthy() {
		needsOldNova(c, files, "2.57", c.Name(c.Resource)+" has personality files").Helpf("write the files from user_data")
	}
	if id := c.Key("reservation_id"); id.Truthy() {
		c.Refuse(id, "Heat sends reservation_id as return_reservation_id, which is no id").
			Causes("the stack fails, whatever the value").Helpf("remove reservation_id")
	}
	// The openstack backend runs a server with no networks, so this waits until Heat is chosen.
	if !trait.IsSet(c.Get("networks")) && c.ByHeat == ir.Yes {
		needsOldNova(c, c.Field, "2.37", c.Name(c.Resource)+" has no networks").Helpf("name a network, or write networks: [{allocate_network: auto}]")
	}
	for _, nic := range c.Key("networks").Elements() {
		c.LooksUp(nic, "network")
		checkPortOptions(c, nic)
	}
}

// PortOptionsRule is the analyzer's rule for port_extra_properties that reach no port.
const PortOptionsRule = "ignored-port-options"

func checkPortOptions(c *accept.Check, nic accept.Field) {
	const help = "make the port as an OS::Neutron::Port, and give it these properties"
	ignored := func(when ir.Truth, why string) {
		c.Object(min(when, ir.Maybe), nic.Key("port_extra_properties"), "port_extra_properties has no effect %s", why).
			Under(PortOptionsRule).Causes("the port keeps its own settings").Helpf(help)
	}
	switch extra := nic.Key("port_extra_properties"); {
	case !extra.Truthy():
	case isFilled(nic.Get("port")):
		ignored(ir.Yes, "on a port that is made already")
	case !trait.IsSet(nic.FirstOf("port", "subnet").Value):
		ignored(c.Since("2026.2").Not(), "without subnet before Heat 2026.2, since Nova makes the port")
	case makesPort(nic.Value):
		// Heat runs this from 2025.1 on, so the warning waits until Heat or an older release is named.
		if older := c.Since("2025.1").Not(); older == ir.Yes || older == ir.Maybe && c.ByHeat == ir.Yes {
			c.Doubt(extra, "with port_extra_properties, Heat before 2025.1 sends no_fixed_ips to Neutron").
				Causes("Neutron does not know that field, and refuses the port").Helpf(help)
		}
	}
}

// needsOldNova objects to what Nova dropped at a microversion. Heat asks for the newest, unless its operator has set a limit.
func needsOldNova(c *accept.Check, at accept.Field, version, what string) *accept.Objection {
	return c.Doubt(at, "%s, which Nova refuses from microversion %s on", what, version).
		Causes("the stack fails, unless Heat's max_nova_api_microversion is lower")
}
