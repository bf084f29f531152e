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

	_ "github.com/hotc-project/hotc/internal/types/aws" // each service defines its types
	_ "github.com/hotc-project/hotc/internal/types/barbican"
	_ "github.com/hotc-project/hotc/internal/types/cinder"
	_ "github.com/hotc-project/hotc/internal/types/designate"
	_ "github.com/hotc-project/hotc/internal/types/glance"
	_ "github.com/hotc-project/hotc/internal/types/heat"
	_ "github.com/hotc-project/hotc/internal/types/manila"
	_ "github.com/hotc-project/hotc/internal/types/neutron"
	_ "github.com/hotc-project/hotc/internal/types/nova"
	_ "github.com/hotc-project/hotc/internal/types/swift"
	"github.com/hotc-project/hotc/internal/types/trait"
	_ "github.com/hotc-project/hotc/internal/types/trove"
	"github.com/hotc-project/hotc/ir"
)

// All returns the types that have traits, by name.
var All = sync.OnceValue(func() []*trait.Type {
	return slices.SortedFunc(maps.Values(trait.Defined()), func(a, b *trait.Type) int { return cmp.Compare(a.Name, b.Name) })
})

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

// IsSecret reports whether an attribute is a generated password or key. The name ""
// stands for what get_resource gives.
func IsSecret(name, attribute string) bool {
	t := Of(name)
	return t.SecretAttribute != "" && cmp.Or(attribute, t.Heat.Reference) == t.SecretAttribute
}

// Show is the attribute that every type has: the whole object, as its service shows it.
const Show = "show"

// Lasts reports whether a key of that object keeps its value through every update.
func Lasts(key string) bool {
	return slices.Contains([]string{
		"id", "project_id", "tenant_id", "user_id", "created", "created_at", "availability_zone", "OS-EXT-AZ:availability_zone", "network_id",
	}, key)
}
