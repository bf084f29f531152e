package resource

import (
	"fmt"
	"iter"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/aws"
	"github.com/hotc-project/hotc/internal/types/cinder"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "shared-resource",
	Summary:  "a port, a volume, a floating IP or a unique name that more than one resource uses",
	Severity: ir.Error,
	Run: func(pass *rule.Pass) {
		findSharedPorts(pass)
		findSharedVolumes(pass)
		findSharedFloatingIPs(pass)
		findSharedNames(pass)
	},
})

// claims returns the claims on one kind of object. Servers come first, since the rest is attached to them later.
func claims(pass *rule.Pass, kind string) []property.Claim {
	var first, rest []property.Claim
	for _, t := range types.All() {
		list := &rest
		if t.Part == trait.Server {
			list = &first
		}
		for _, claim := range t.Claims {
			if claim.Kind == kind {
				*list = appendClaims(*list, property.Made(pass, t.Name), claim)
			}
		}
	}
	return append(first, rest...)
}

func appendClaims(all []property.Claim, made iter.Seq[property.Field], claim trait.Claim) []property.Claim {
	for p := range made {
		holders := []property.Field{p}
		if claim.List != "" {
			holders = p.Key(claim.List).Elements()
		}
		for _, holder := range holders {
			if f := holder.Key(claim.Key); !f.IsNull() {
				all = append(all, property.Claim{Field: f, Thing: f.Identity()})
			}
		}
	}
	return all
}

func findSharedPorts(pass *rule.Pass) {
	for _, c := range property.Clashes(claims(pass, "neutron.port")) {
		property.ReportClash(pass, c, "the port "+property.Describe(pass.Graph, c.Field),
			"a port belongs to one device, so the second fails", "give each its own port; for a group, put the port and the server in one template")
	}
}

func findSharedVolumes(pass *rule.Pass) {
	for _, c := range property.Clashes(claims(pass, "cinder.volume")) {
		switch volume := c.Target(pass.Graph, cinder.Volume, aws.Volume); {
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
	for p := range property.Made(pass, neutron.FloatingIP) {
		if port := p.Key("port_id"); port.Filled() == ir.Yes {
			all = append(all, property.Claim{Field: port, Thing: inspect.Identity{Node: p.Node.Address}})
		}
	}
	own := len(all)
	all = append(all, claims(pass, "neutron.floatingip")...)
	if len(all) == own {
		return
	}
	for _, c := range property.Clashes(all) {
		if c.Earlier.Node != nil && samePort(c.Earlier.Node, c.Node) {
			continue
		}
		c.Sure = ir.Maybe // Neutron moves the address without complaint
		help := "give each its own floating IP"
		if c.Earlier.Node != nil && c.Earlier.Node.Type == neutron.FloatingIP {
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
	for _, unique := range types.All() {
		if !unique.Unique {
			continue
		}
		var all []property.Claim
		for p := range property.Made(pass, unique.Name) {
			name, owner := p.Key("name"), p.Key(unique.Within)
			// An owner that the stack makes may be made once for each member of a group.
			if owner.IsKnown() {
				all = append(all, property.Claim{Field: name, Of: owner.Text(), Thing: name.Identity()})
			}
		}
		for _, c := range property.Clashes(all) {
			property.ReportClash(pass, c, fmt.Sprintf("the %s name %s", unique.Noun, property.Describe(pass.Graph, c.Field)),
				"the name must be unique, so the second fails", "make it once and pass it on, or give each its own name")
		}
	}
}
