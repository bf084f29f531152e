// Package shapes says what attributes will look like before they exist.
//
// Heat's schemas give an attribute's outer type at most, and for some it is
// wrong: Heat only logs a mismatch. The shapes here are what the services return.
package shapes

import (
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// Attribute returns the type of a node's attribute. exact is false where it is
// only the catalog's word, on which no path can be judged.
func Attribute(n *ir.Node, declared *ir.Field) (t *ir.Type, exact bool) {
	text := ir.StringType.Plain()
	switch catalog.Base(n.Type) + " " + declared.Name {
	case "OS::Neutron::Port fixed_ips":
		return listOf(object("ip_address", "subnet_id")), true
	case "OS::Neutron::Port allowed_address_pairs":
		return listOf(object("ip_address", "mac_address")), true
	case "OS::Neutron::Port dns_assignment":
		return listOf(object("fqdn", "hostname", "ip_address")), true
	case "OS::Neutron::Subnet allocation_pools":
		return listOf(object("end", "start")), true
	case "OS::Neutron::Subnet host_routes":
		return listOf(object("destination", "nexthop")), true
	case "OS::Neutron::Port security_groups", "OS::Neutron::Net subnets", "OS::Neutron::Subnet dns_nameservers":
		return listOf(text), true
	case "OS::Neutron::Port subnets":
		return listOf(ir.MapType.Plain()), true
	case "OS::Nova::Server networks":
		return mapOf(listOf(text)), true
	case "OS::Nova::Server addresses":
		return mapOf(listOf(serverAddress())), true
	case "OS::Neutron::Subnet ip_version":
		return ir.IntegerType.Plain(), true
	case "OS::Neutron::Subnet enable_dhcp", "OS::Neutron::Port admin_state_up",
		"OS::Neutron::Net admin_state_up", "OS::Neutron::Router admin_state_up":
		return ir.BooleanType.Plain(), true
	case "OS::Heat::WaitCondition data", "OS::Heat::SwiftSignal data", "AWS::CloudFormation::WaitCondition Data",
		"OS::Nova::Server first_address", "OS::Neutron::FloatingIP floating_ip_address":
		return text, true
	case "OS::Heat::RandomString value":
		return randomString(n.Properties.Get("length")), true
	}
	return declared.Type, false
}

// IsSecret reports whether an attribute is a generated password or key. The
// name "" stands for the node's reference.
func IsSecret(n *ir.Node, name string) bool {
	if name == "" {
		return n.Type == "OS::Heat::RandomString"
	}
	return name == catalog.SecretAttribute(n.Type)
}

func randomString(length ir.Value) *ir.Type {
	if length.Kind() != ir.IntKind {
		return ir.StringType.Plain()
	}
	exactly := ir.Constraint{Kind: ir.Length, Min: length, Max: length, Span: length.Origin()}
	return &ir.Type{Kind: ir.StringType, Constraints: []ir.Constraint{exactly}}
}

func listOf(item *ir.Type) *ir.Type { return &ir.Type{Kind: ir.ListType, Elem: item} }

func mapOf(value *ir.Type) *ir.Type { return &ir.Type{Kind: ir.MapType, Elem: value} }

// serverAddress is Nova's record of an address, with what Heat adds from its port.
func serverAddress() *ir.Type {
	t := object("OS-EXT-IPS-MAC:mac_addr", "OS-EXT-IPS:type", "addr", "port")
	for _, name := range []string{"network", "subnets", "version"} {
		t.Fields = append(t.Fields, &ir.Field{Name: name, Type: ir.AnyType.Plain()})
	}
	return t
}

func object(names ...string) *ir.Type {
	t := &ir.Type{Kind: ir.MapType}
	for _, name := range names {
		t.Fields = append(t.Fields, &ir.Field{Name: name, Type: ir.StringType.Plain()})
	}
	return t
}
