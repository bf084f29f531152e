package engine

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime/internal/provider"
)

// This file has what is true of Heat's types on every backend and is not in the catalog.

const (
	serverType = "OS::Nova::Server"
	portType   = "OS::Neutron::Port"
)

func isServer(typeName string) bool { return catalog.Base(typeName) == serverType }

// replacedByPolicy names the properties that another property says to replace for.
func replacedByPolicy(n *ir.Node, c provider.Change) (names []string) {
	says := func(policy, word string) bool {
		v := n.Properties.Get(policy)
		return v.IsHole() || v.Text() == word
	}
	switch catalog.Base(n.Type) {
	case serverType, "OS::Heat::DeployedServer":
		for _, name := range []string{"flavor", "image", "user_data"} {
			if c.Has(name) && differs(c.Before.Get(name), n.Properties.Get(name)) != ir.No && says(name+"_update_policy", "REPLACE") {
				names = append(names, name)
			}
		}
	case portType:
		if says("replacement_policy", "REPLACE_ALWAYS") {
			names = append(names, "replacement_policy")
		}
	}
	return names
}

// survives reports whether an attribute keeps its value through an update of
// these properties. Without it, resizing a server would seem to threaten all
// that uses the server's address.
func survives(t *ir.Type, typeName, attribute string, changed []string) bool {
	var causes []string
	typeName = catalog.Base(typeName)
	switch typeName + " " + attribute {
	case serverType + " addresses", serverType + " networks", serverType + " first_address",
		serverType + " accessIPv4", serverType + " accessIPv6":
		causes = []string{"networks"}
	case portType + " fixed_ips", portType + " subnets":
		causes = []string{"fixed_ips", "no_fixed_ips"}
	case portType + " security_groups":
		causes = []string{"security_groups", "port_security_enabled"}
	case "OS::Neutron::FloatingIP fixed_ip_address":
		causes = []string{"fixed_ip_address", "port_id"}
	case "OS::Cinder::Volume display_name":
		causes = []string{"name"}
	case serverType + " instance_name", "OS::Neutron::FloatingIP floating_network_id", "OS::Neutron::Net subnets":
	default:
		// These services give a property back as the attribute of the same name.
		service := strings.TrimPrefix(typeName[:max(strings.LastIndex(typeName, "::"), 0)], "OS::")
		if !slices.Contains([]string{"Nova", "Neutron", "Cinder"}, service) || t.Field(attribute) == nil {
			return false
		}
		causes = []string{attribute, "value_specs"}
	}
	return !slices.ContainsFunc(causes, func(name string) bool { return slices.Contains(changed, name) })
}
