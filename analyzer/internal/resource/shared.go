package resource

import (
	"fmt"

	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
)

var shared = &rule.Rule{
	Name:     "shared-resource",
	Summary:  "a port, a volume, a floating IP or a unique name that more than one resource uses",
	Severity: ir.Error,
	Run: func(pass *rule.Pass) {
		findSharedPorts(pass)
		findSharedVolumes(pass)
		findSharedFloatingIPs(pass)
		findSharedNames(pass)
	},
}

const server = "OS::Nova::Server"

// A use is a property that takes a thing for its node alone.
type use struct{ typeName, list, key string }

func claims(pass *rule.Pass, uses ...use) (all []property.Claim) {
	for _, u := range uses {
		for p := range property.Made(pass, u.typeName) {
			holders := []property.Field{p}
			if u.list != "" {
				holders = p.Key(u.list).Elements()
			}
			for _, holder := range holders {
				if f := holder.Key(u.key); !f.IsNull() {
					all = append(all, property.Claim{Field: f, Thing: f.Identity()})
				}
			}
		}
	}
	return all
}

func findSharedPorts(pass *rule.Pass) {
	all := claims(pass, use{server, "networks", "port"}, use{"OS::Neutron::RouterInterface", "", "port"},
		use{"OS::Trove::Instance", "networks", "port"}, use{"OS::Zun::Container", "networks", "port"})
	for _, c := range property.Clashes(all) {
		property.ReportClash(pass, c, "the port "+property.Describe(pass.Graph, c.Field),
			"a port belongs to one device, so the second fails", "give each its own port; for a group, put the port and the server in one template")
	}
}

func findSharedVolumes(pass *rule.Pass) {
	all := claims(pass, use{server, "block_device_mapping", "volume_id"}, use{server, "block_device_mapping_v2", "volume_id"},
		use{"OS::Cinder::VolumeAttachment", "", "volume_id"}, use{"AWS::EC2::VolumeAttachment", "", "VolumeId"})
	for _, c := range property.Clashes(all) {
		switch volume := c.Target(pass.Graph, "OS::Cinder::Volume", "AWS::EC2::Volume"); {
		case volume == nil:
			c.Sure = ir.Maybe
		case mayMultiattach(property.Of(volume)):
			continue
		}
		property.ReportClash(pass, c, "the volume "+property.Describe(pass.Graph, c.Field),
			"unless the volume is multiattach, the second attachment fails", "give each its own volume, or use a multiattach volume_type")
	}
}

// mayMultiattach reports whether a volume has a type, or inherits one.
func mayMultiattach(volume property.Field) bool {
	return max(volume.Key("multiattach").Filled(), volume.Key("volume_type").Filled(),
		volume.Key("source_volid").Filled(), volume.Key("snapshot_id").Filled()) != ir.No
}

func findSharedFloatingIPs(pass *rule.Pass) {
	var all []property.Claim
	for p := range property.Made(pass, "OS::Neutron::FloatingIP") {
		if port := p.Key("port_id"); port.Filled() == ir.Yes {
			all = append(all, property.Claim{Field: port, Thing: property.Identity{Node: p.Node.Address}})
		}
	}
	own := len(all)
	all = append(all, claims(pass, use{server, "networks", "floating_ip"},
		use{"OS::Neutron::FloatingIPAssociation", "", "floatingip_id"}, use{"OS::Nova::FloatingIPAssociation", "", "floating_ip"})...)
	if len(all) == own {
		return
	}
	for _, c := range property.Clashes(all) {
		if c.Earlier.Node != nil && samePort(c.Earlier.Node, c.Node) {
			continue
		}
		c.Sure = ir.Maybe // Neutron moves the address without complaint
		help := "give each its own floating IP"
		if c.Earlier.Node != nil && c.Earlier.Node.Type == "OS::Neutron::FloatingIP" {
			help = "port_id already binds the floating IP to a port: keep either that or this"
		}
		property.ReportClash(pass, c, "the floating IP "+property.Describe(pass.Graph, c.Field), "the address goes to whichever comes last", help)
	}
}

func samePort(a, b *ir.Node) bool {
	first, second := a.Properties.Get("port_id"), b.Properties.Get("port_id")
	return !first.IsNull() && ir.Compare(first, second) == ir.Yes
}

func findSharedNames(pass *rule.Pass) {
	for _, unique := range []struct{ typeName, within, noun string }{
		{"OS::Nova::KeyPair", "user", "key pair name"},
		{"OS::Nova::Flavor", "", "flavor name"},
		{"OS::Nova::HostAggregate", "", "aggregate name"},
		{"OS::Cinder::VolumeType", "", "volume type name"},
		{"OS::Designate::Zone", "", "zone name"},
		{"OS::Keystone::Domain", "", "domain name"},
		{"OS::Keystone::Group", "domain", "group name"},
		{"OS::Keystone::Project", "domain", "project name"},
		{"OS::Keystone::Role", "domain", "role name"},
		{"OS::Keystone::User", "domain", "user name"},
		{"OS::Manila::ShareType", "", "share type name"},
	} {
		var all []property.Claim
		for p := range property.Made(pass, unique.typeName) {
			name, owner := p.Key("name"), p.Key(unique.within)
			// An owner that the stack makes may be made once for each member of a group.
			if owner.IsKnown() {
				all = append(all, property.Claim{Field: name, Of: owner.Text(), Thing: name.Identity()})
			}
		}
		for _, c := range property.Clashes(all) {
			property.ReportClash(pass, c, fmt.Sprintf("the %s %s", unique.noun, property.Describe(pass.Graph, c.Field)),
				"the name must be unique, so the second fails", "make it once and pass it on, or give each its own name")
		}
	}
}
