package nova

import (
	"slices"

	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var server = trait.Type{
	Name:       "OS::Nova::Server",
	Heat:       trait.Heat{Spares: true, Prepares: trait.Unplugged, Unshown: []string{"addresses", "console_urls"}},
	Holds:      trait.Disk,
	TakesAlong: doomedVolumes,
	Includes:   associations,
	Names:      []trait.Name{{Property: "security_groups", Kind: "neutron.security_group"}},
	Update:     updateServer,
	Handover:   &trait.Handover{Property: "networks", Needed: sharesWiring},
	Attributes: []trait.Attribute{
		{Name: "addresses", ChangedBy: []string{"networks"}},
		{Name: "networks", ChangedBy: []string{"networks"}},
		{Name: "first_address", ChangedBy: []string{"networks"}},
		{Name: "accessIPv4", ChangedBy: []string{"networks"}},
		{Name: "accessIPv6", ChangedBy: []string{"networks"}},
		{Name: "name", ChangedBy: []string{"name"}},
		{Name: "tags", ChangedBy: []string{"tags"}},
		{Name: "instance_name"},
	},
}

// temporaryServer is hotc's own type, which no Heat has.
var temporaryServer = func() trait.Type {
	t := server
	t.Name, t.Temporary, t.Holds = "OS::Heat::TemporaryServer", true, trait.Nothing
	return t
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
