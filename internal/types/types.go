// Package types says what each resource type means on a cloud. Heat's schemas are
// generated, in the catalog. What they do not say is here, in one file for each
// type or small family, under its service. Other code asks for a trait, and never
// compares a type's name.
package types

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	_ "github.com/hotc-project/hotc/internal/types/aodh" // each service defines its types
	"github.com/hotc-project/hotc/internal/types/aws"
	_ "github.com/hotc-project/hotc/internal/types/barbican"
	"github.com/hotc-project/hotc/internal/types/cinder"
	_ "github.com/hotc-project/hotc/internal/types/designate"
	_ "github.com/hotc-project/hotc/internal/types/glance"
	_ "github.com/hotc-project/hotc/internal/types/heat"
	_ "github.com/hotc-project/hotc/internal/types/manila"
	_ "github.com/hotc-project/hotc/internal/types/neutron"
	_ "github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/internal/types/octavia"
	_ "github.com/hotc-project/hotc/internal/types/other"
	_ "github.com/hotc-project/hotc/internal/types/swift"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// All returns the types that have traits, by name, with CloudFormation's last. The list must not be changed.
var All = sync.OnceValue(func() []*trait.Type {
	return slices.SortedFunc(maps.Values(trait.Defined()), func(a, b *trait.Type) int {
		return cmp.Or(cmp.Compare(b.Name[0], a.Name[0]), cmp.Compare(a.Name, b.Name))
	})
})

// Where returns the names of the types that have some trait, in that order.
func Where(has func(*trait.Type) bool) (names []string) {
	for _, t := range All() {
		if has(t) {
			names = append(names, t.Name)
		}
	}
	return names
}

// Playing returns the names of the types that have one of the parts.
func Playing(parts ...trait.Part) []string {
	return Where(func(t *trait.Type) bool { return slices.Contains(parts, t.Part) })
}

// IsStock reports whether a name is in one of Heat's own namespaces.
func IsStock(name string) bool {
	return strings.HasPrefix(name, "OS::") || strings.HasPrefix(name, "AWS::")
}

var plain trait.Type

// Of returns the traits of a type, which may be none. They must not be changed.
func Of(name string) *trait.Type {
	if t := trait.Defined()[name]; t != nil {
		return t
	}
	return &plain
}

// mirroring lists the services that give a property back as the attribute of the same name.
var mirroring = []string{"OS::Nova::", "OS::Neutron::", "OS::Cinder::"}

// Survives reports whether a node's attribute keeps its value through an update
// of these properties. Without it, resizing a server would seem to threaten all
// that uses the server's address.
func Survives(n *ir.Node, attribute string, changed []string) bool {
	spares := func(causes ...string) bool {
		return !slices.ContainsFunc(causes, func(name string) bool { return slices.Contains(changed, name) })
	}
	for _, a := range Of(n.Type).Attributes {
		if a.Name == attribute {
			return spares(a.ChangedBy...)
		}
	}
	mirrors := slices.ContainsFunc(mirroring, func(service string) bool { return strings.HasPrefix(n.Type, service) })
	return mirrors && n.Schema.Field(attribute) != nil && spares(attribute, "value_specs")
}

// Restored returns [trait.Attribute.Restored] if it applies when the drift of these properties is undone, or nil.
func Restored(name, attribute string, undone []string) func(old, now ir.Value) ir.Value {
	for _, a := range Of(name).Attributes {
		if a.Name == attribute && slices.ContainsFunc(a.ChangedBy, func(cause string) bool { return slices.Contains(undone, cause) }) {
			return a.Restored
		}
	}
	return nil
}

// HeatSpares reports whether Heat keeps a failed resource that the cloud has sound. It does for all of Neutron's.
func HeatSpares(name string) bool {
	return Of(name).Heat.Spares || strings.HasPrefix(name, "OS::Neutron::")
}

// EarlyID says what get_resource gives in Heat before a resource exists. It is null for all of Neutron's.
func EarlyID(name string) trait.EarlyID {
	if strings.HasPrefix(name, "OS::Neutron::") {
		return trait.NullID
	}
	return Of(name).EarlyID
}

// HasOwnID says whether a type's reference is an id that nothing else has.
// CloudFormation's types stand for Neutron's, and a cloud's own may too.
func HasOwnID(name string) ir.Truth {
	switch t := Of(name); {
	case t.AnyID || !strings.HasPrefix(name, "OS::"):
		return ir.No
	case t.OwnID || t.Kind != "" && t.As == "" && (t.Identity == nil || !t.Identity.Named):
		return ir.Yes
	}
	return ir.Maybe
}

// usualShapes has the attributes that mean the same in every service.
var usualShapes = map[string]*ir.Type{
	"name": trait.ObjectName, "status": trait.Fact, "created_at": trait.Fact, "size": trait.Fact, "serial": trait.Fact, "tenant_id": projectID, "project_id": projectID,
}

var projectID = &ir.Type{Kind: ir.StringType, Identifies: "keystone.project", Constraints: []ir.Constraint{{Kind: ir.Custom, Text: trait.IDForm}}}

// Shape returns the type of an attribute as its service gives it, or nil if only Heat's schema tells.
// ofService is set for a stock type that has a service behind it.
func Shape(name, attribute string, properties ir.Value, ofService bool) *ir.Type {
	if own := Of(name).Shape; own != nil {
		if t := own(attribute, properties); t != nil {
			return t
		}
	}
	if ofService {
		return usualShapes[attribute]
	}
	return nil
}

// withUUIDs lists the services, and the one type of Nova's, whose ids are all generated.
var withUUIDs = []string{"OS::Neutron::", "OS::Cinder::", "OS::Glance::", "OS::Octavia::", "OS::Nova::Server"}

var ids = sync.OnceValue(func() map[string]*ir.Type {
	all := map[string]*ir.Type{}
	for name, t := range trait.Defined() {
		generates := slices.ContainsFunc(withUUIDs, func(start string) bool { return strings.HasPrefix(cmp.Or(t.Like, name), start) })
		if generates && t.Kind != "" && HasOwnID(name) == ir.Yes {
			all[name] = trait.IDOf(t.Kind)
		}
	}
	return all
})

// ID returns the type of a resource's reference, or nil if that is not sure to be a generated id.
func ID(name string) *ir.Type { return ids()[name] }

// ImpliedKind says what a key names, at any depth of a type's properties, where Heat's schema does not.
func ImpliedKind(name, key string) string {
	switch {
	case key == "instance_uuid" && name == cinder.VolumeAttachment:
		return "nova.server"
	case key == "provider" && name == octavia.LoadBalancer:
		return "octavia.provider"
	case key == "availability_zone" && name == octavia.LoadBalancer:
		return "octavia.availabilityzone"
	case !strings.HasPrefix(name, "OS::Neutron::") && !strings.HasPrefix(name, "OS::Nova::"):
	case key == "security_groups", key == "remote_group_id":
		return "neutron.security_group"
	case key == "floatingip_id", key == "floating_ip":
		return "neutron.floatingip"
	case key == "router_id":
		return "neutron.router"
	}
	return ""
}

// IsSecret reports whether an attribute is a generated password or key. The name ""
// stands for what get_resource gives.
func IsSecret(name, attribute string) bool {
	t := Of(name)
	return t.SecretAttribute != "" && cmp.Or(attribute, t.Heat.Reference) == t.SecretAttribute
}

// WithSecret returns a type's properties with the password or the key among them marked. An empty one is no secret.
func WithSecret(name string, properties ir.Value) ir.Value {
	t := Of(name)
	if t.SecretProperty == "" {
		return properties
	}
	return markedAt(properties, t.SecretProperty, t.SecretKey)
}

// markedAt marks what a map, or each map of a list, has under a key, or with a second key within that.
func markedAt(v ir.Value, key, within string) ir.Value {
	switch inner := v.Get(key); {
	case v.Kind() == ir.ListKind:
		return v.MapChildren(func(item ir.Value) ir.Value { return markedAt(item, key, within) })
	case v.Kind() != ir.MapKind || !inner.IsHole() && !inner.Truthy():
		return v
	case within != "":
		return v.With(key, markedAt(inner, within, ""))
	default:
		return v.With(key, inner.Secret())
	}
}

// Show is the attribute that every type has: the whole object, as its service shows it.
const Show = "show"

// Lasts reports whether a key of that object keeps its value through every update.
func Lasts(key string) bool {
	return slices.Contains([]string{
		"id", "project_id", "tenant_id", "user_id", "created", "created_at", "availability_zone", "OS-EXT-AZ:availability_zone", "network_id",
	}, key)
}

// HidesParts reports whether a resource of the type may make networks, routers and the like that no check can see.
// One that has been expanded to a nested stack hides nothing.
func HidesParts(name string) bool {
	t := Of(name)
	return t.Heat.Template != "" || t.Heat.Fetches || name == aws.Subnet || name != "" && !IsStock(name)
}
