// Package nova has the traits of the OS::Nova types.
package nova

import (
	"slices"

	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// Server is the type of which any other server is a variant.
var Server = trait.Define(&server)

var server = trait.Type{
	Name:    "OS::Nova::Server",
	Request: ServerRequest,
	Kind:    "nova.server", Noun: "server", NameLimit: 53, Part: trait.Server,
	Quota: "instances", Flavor: "flavor", Takes: portsAndVolumes,
	Claims: []trait.Claim{
		{Kind: "neutron.port", List: "networks", Key: "port"},
		{Kind: "neutron.floatingip", List: "networks", Key: "floating_ip"},
		{Kind: "cinder.volume", List: "block_device_mapping", Key: "volume_id"},
		{Kind: "cinder.volume", List: "block_device_mapping_v2", Key: "volume_id"},
	},
	Policies: map[string]string{"flavor": "resizes", "image": "rebuilds", "user_data": "replaces"},
	Evaluation: trait.Evaluation{
		SecretProperty: "admin_pass", Selectable: true, CloudDefaults: []string{"software_config_transport", "user_data_format"},
		Waits: []trait.Wait{{For: neutron.Subnet, Own: networksOfServer, Theirs: networksOfSubnet, Why: "Heat makes a server wait for the subnets of its networks"}},
		Shape: trait.Shapes(map[string]*ir.Type{
			"networks":      trait.MapOf(trait.ListOf(trait.Address)),
			"addresses":     trait.MapOf(trait.ListOf(address())),
			"first_address": trait.Address,
			"console_urls":  trait.MapOf(trait.Text),
			"tags":          trait.ListOf(trait.Text),
		}),
		Misses: missesNetwork,
		Wants: trait.Shapes(map[string]*ir.Type{
			"availability_zone": trait.ObjectName, "volume_id": trait.IDOf("cinder.volume"), "floating_ip": neutron.FloatingIPID,
			"scheduler_hints": trait.Fields(map[string]*ir.Type{"group": trait.IDOf(groupKind)}),
		}),
	},
	Heat:       trait.Heat{Spares: true, SetsMetadata: true, Prepares: trait.Unplugged, Unshown: []string{"addresses", "console_urls"}},
	Holds:      trait.Disk,
	Figure:     trait.Figure{Shape: trait.Machine, Detail: "flavor", To: []string{"networks.port", "networks.network", "networks.subnet", "networks.floating_ip"}},
	TakesAlong: doomedVolumes,
	Includes:   associations,
	Names:      []trait.Name{{Property: "security_groups", Kind: "neutron.security_group"}},
	Update:     updateServer,
	Restores:   map[string]bool{"security_groups": true},
	Handover:   &trait.Handover{Property: "networks", Needed: sharesWiring},
	Occupies:   fixedAddresses,
	Attributes: []trait.Attribute{
		{Name: "addresses", ChangedBy: []string{"networks"}, Restored: withNewPorts},
		{Name: "networks", ChangedBy: []string{"networks"}},
		{Name: "first_address", ChangedBy: []string{"networks"}},
		{Name: "accessIPv4", ChangedBy: []string{"networks"}},
		{Name: "accessIPv6", ChangedBy: []string{"networks"}},
		{Name: "name", ChangedBy: []string{"name"}},
		{Name: "tags", ChangedBy: []string{"tags"}},
		{Name: "instance_name"},
	},
}

// TemporaryServer is hotc's own type, which no Heat has.
var TemporaryServer = func() string {
	t := server
	t.Name, t.Like, t.Temporary, t.Holds = "OS::Heat::TemporaryServer", Server, true, trait.Nothing
	return trait.Define(&t)
}()

// updateServer follows the three update policies. A rebuild gives the server a fresh root disk.
func updateServer(c trait.Change) (e trait.Effect) {
	for _, name := range []string{"flavor", "image", "user_data"} {
		switch policy := name + "_update_policy"; {
		case !c.Has(name):
		case c.Says(policy, "REPLACE"):
			e.Replaces = append(e.Replaces, name)
		case c.Says(policy, "REBUILD", "REBUILD_PRESERVE_EPHEMERAL"):
			e.Erases = append(e.Erases, name)
		}
	}
	if image := c.After.Get("image"); len(e.Erases) > 0 && image.IsKnown() && !image.Truthy() {
		e.Refusals = []trait.Refusal{{Property: e.Erases[0], Reason: "a server needs an image to be rebuilt from"}}
	}
	return e
}

// sharesWiring reports whether the new server wants a port that the old one has,
// or an address that it may have. Otherwise the old one stays on the network until it is deleted.
func sharesWiring(before, after ir.Value) bool {
	held, wanted := before.Get("networks"), after.Get("networks")
	return wanted.IsHole() || slices.ContainsFunc(wanted.Items(), func(nic ir.Value) bool {
		port, extra := nic.Get("port"), nic.Get("port_extra_properties")
		return nic.IsHole() || !nic.Get("fixed_ip").IsNull() || !nic.Get("floating_ip").IsNull() || !extra.Get("mac_address").IsNull() ||
			!port.IsNull() && slices.ContainsFunc(held.Items(), func(old ir.Value) bool { return ir.Compare(old.Get("port"), port) != ir.No })
	})
}

// portsAndVolumes tells those that are made for the server.
func portsAndVolumes(properties ir.Value, take func(quota string, amount int64)) {
	for _, nic := range properties.Get("networks").Items() {
		if !trait.IsSet(nic.Get("port")) && max(python.Truth(nic.Get("network")), python.Truth(nic.Get("subnet"))) == ir.Yes {
			take("port", 1)
		}
	}
	for _, disk := range properties.Get("block_device_mapping_v2").Items() {
		if max(python.Truth(disk.Get("image")), python.Truth(disk.Get("snapshot_id"))) == ir.Yes {
			take("volumes", 1)
			take("gigabytes", disk.Get("volume_size").Int())
		}
	}
}

func fixedAddresses(properties ir.Value) (all []trait.Seat) {
	for _, nic := range properties.Get("networks").Items() {
		all = append(all, neutron.AddressSeat("networks", nic.Get("fixed_ip"), nic.Get("network"), nic.Get("subnet")))
	}
	return all
}

// doomedVolumes returns the volumes that Nova deletes with the server.
func doomedVolumes(properties ir.Value) (ids []ir.Value) {
	for _, disk := range slices.Concat(properties.Get("block_device_mapping").Items(), properties.Get("block_device_mapping_v2").Items()) {
		if id := disk.Get("volume_id"); id.Truthy() && disk.Get("delete_on_termination").Bool() {
			ids = append(ids, id)
		}
	}
	return ids
}

func associations(_, properties ir.Value) (objects []trait.Object) {
	for _, nic := range properties.Get("networks").Items() {
		if id := nic.Get("floating_ip"); !id.IsNull() {
			objects = append(objects, trait.Object{Kind: neutron.Association, Values: []ir.Value{id}})
		}
	}
	return objects
}

func networksOfServer(server ir.Value) (networks []ir.Value) {
	for _, nic := range server.Get("networks").Items() {
		own := trait.Field{"network", "uuid"}.In(nic)
		if own.IsNull() {
			own = anyNetwork()
		}
		networks = append(networks, own, ir.Null())
	}
	return networks
}

func networksOfSubnet(subnet ir.Value) []ir.Value {
	return []ir.Value{neutron.NetworkField.In(subnet), anyNetwork()}
}

// anyNetwork is a value that no property that is set can have.
func anyNetwork() ir.Value { return ir.Bool(false) }

// withNewPorts gives addresses the ids of the ports that have them now. A port that was deleted comes back with another.
func withNewPorts(old, now ir.Value) ir.Value {
	hasPort := func(a ir.Value) bool { return !a.Get("port").IsNull() }
	for _, network := range old.Entries() {
		current := slices.DeleteFunc(slices.Clone(now.Get(network.Key).Items()), func(a ir.Value) bool { return !hasPort(a) })
		old = old.With(network.Key, network.Value.MapChildren(func(a ir.Value) ir.Value {
			switch i := slices.IndexFunc(current, func(b ir.Value) bool { return ir.Equal(a.Get("addr"), b.Get("addr")) }); {
			case hasPort(a) && now.IsHole():
				return a.With("port", now)
			case hasPort(a) && len(current) > 0:
				return a.With("port", current[max(i, 0)].Get("port"))
			}
			return a
		}))
	}
	return old
}

// address is Nova's record of an address, with what Heat adds from its port.
func address() *ir.Type {
	anything := ir.AnyType.Plain()
	return trait.Fields(map[string]*ir.Type{
		"addr": trait.Address, "OS-EXT-IPS-MAC:mac_addr": trait.MAC, "OS-EXT-IPS:type": trait.Text, "port": trait.IDOf("neutron.port"),
		"network": anything, "subnets": anything, "version": anything,
	})
}
