// Package implicit finds the dependencies that Heat adds by itself.
//
// Heat compares property values before anything exists (add_dependencies in its
// Neutron, Nova and EC2 resources). At that time get_resource of any Neutron
// resource is empty, so all such references within a stack compare equal: a port
// on one new network waits for the subnets of every new network. The edges are
// reproduced as they are, because they order real stacks and can close a cycle.
package implicit

import (
	"slices"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

const (
	subnet          = "OS::Neutron::Subnet"
	port            = "OS::Neutron::Port"
	router          = "OS::Neutron::Router"
	routerInterface = "OS::Neutron::RouterInterface"
	routerGateway   = "OS::Neutron::RouterGateway"
)

// A Resource is a node with its properties as they are before anything exists.
type Resource struct {
	Node *ir.Node
	// Interface is the type that Heat takes the node for: its catalog type, or
	// for a provider template the name that was mapped to it.
	Interface  string
	Properties ir.Value
}

// A rule makes resources of one type wait for those of another.
type rule struct {
	to      string
	applies func(s stack, from, to Resource) bool
	why     string
}

func rulesFor(typeName string) []rule {
	network, floating := field("network", "network_id"), field("floating_network", "floating_network_id")
	ownRouter := field("router", "router_id")
	interfaces := rule{routerInterface, same(ownRouter, ownRouter), "Heat waits for the interfaces of the router"}
	switch catalog.Base(typeName) {
	case port:
		return []rule{{subnet, same(network, network), "Heat makes a port wait for the subnets of its network"}}
	case "OS::Nova::Server":
		return []rule{{subnet, serverOnSubnet, "Heat makes a server wait for the subnets of its networks"}}
	case router:
		return []rule{{subnet, routerOnSubnet, "Heat makes a router wait for the subnets of its external network"}}
	case routerGateway:
		return []rule{interfaces, {subnet, same(network, network), "Heat makes a gateway wait for the subnets of its network"}}
	case "OS::Neutron::ExtraRoute":
		return []rule{interfaces, {routerGateway, same(ownRouter, ownRouter), "Heat makes a route wait for the gateway of its router"}}
	case "OS::Neutron::ExtraRouteSet":
		return []rule{interfaces}
	case "OS::Neutron::FloatingIP":
		return []rule{
			{routerGateway, same(floating, network), "Heat makes a floating IP wait for the gateways on its network"},
			{router, floatingOnRouter(floating), "Heat makes a floating IP wait for the routers on its network"},
			{routerInterface, viaPort(onAnySubnet), "Heat makes a floating IP wait for the router interfaces on its port's subnets"},
		}
	case "OS::Neutron::FloatingIPAssociation", "OS::Neutron::FloatingIPPortForward":
		return []rule{{routerInterface, viaPort(onFirstSubnet), "Heat waits for the router interfaces on the port's subnet"}}
	case "AWS::EC2::VPCGatewayAttachment":
		return []rule{{"AWS::EC2::RouteTable", same(field("VpcId"), field("VpcId")), "Heat waits for the route tables of the VPC"}}
	}
	return nil
}

type stack struct {
	byType map[string][]Resource
	ports  map[*ir.Node]Resource
}

// AddEdges adds the implicit edges among the resources of one stack, whose
// explicit edges are already there.
func AddEdges(resources []Resource) {
	s := stack{map[string][]Resource{}, map[*ir.Node]Resource{}}
	for _, r := range resources {
		s.byType[r.Interface] = append(s.byType[r.Interface], r)
		if r.Interface == port {
			s.ports[r.Node] = r
		}
	}
	for typeName, group := range s.byType {
		for _, rule := range rulesFor(typeName) {
			candidates := s.candidates(len(group), s.byType[rule.to])
			for _, from := range group {
				s.apply(rule, from, candidates(from))
			}
		}
	}
}

func (s stack) apply(rule rule, from Resource, candidates []Resource) {
	if from.Node.Type == "" { // a provider template has only the interface
		return
	}
	for _, to := range candidates {
		if rule.applies(s, from, to) {
			edge := ir.Edge{To: to.Node, Reason: ir.Implicit, Span: from.Node.Resource.TypeSpan, Detail: rule.why}
			from.Node.Edges = append(from.Node.Edges, edge)
		}
	}
}

// field reads the first of a property's names, new and old, that has a value.
func field(names ...string) func(ir.Value) ir.Value {
	return func(properties ir.Value) ir.Value {
		for _, name := range names {
			if v := properties.Get(name); isSet(v) {
				return v
			}
		}
		return ir.Null()
	}
}

func isSet(v ir.Value) bool { return v.IsHole() || v.Truthy() }

// equal also holds for two reads of one unknown, such as a parameter with no value.
func equal(a, b ir.Value) bool {
	if a.Kind() == ir.UnknownKind && b.Kind() == ir.UnknownKind {
		return a.Origin().IsValid() && a.Origin() == b.Origin() && slices.Equal(a.Sources(), b.Sources())
	}
	return ir.Equal(a, b)
}

func same(ofFrom, ofTo func(ir.Value) ir.Value) func(stack, Resource, Resource) bool {
	return func(_ stack, from, to Resource) bool { return equal(ofFrom(from.Properties), ofTo(to.Properties)) }
}

func serverOnSubnet(_ stack, server, subnet Resource) bool {
	network := field("network", "network_id")(subnet.Properties)
	return slices.ContainsFunc(server.Properties.Get("networks").Items(), func(entry ir.Value) bool {
		own := field("network", "uuid")(entry)
		return !isSet(network) || !isSet(own) || equal(own, network)
	})
}

// gatewayIs reports whether a router has an external gateway on the network.
func gatewayIs(router Resource, network ir.Value) bool {
	gateway := router.Properties.Get("external_gateway_info")
	return gateway.Truthy() && equal(field("network")(gateway), network)
}

func routerOnSubnet(_ stack, router, subnet Resource) bool {
	return gatewayIs(router, field("network", "network_id")(subnet.Properties))
}

func floatingOnRouter(network func(ir.Value) ir.Value) func(stack, Resource, Resource) bool {
	return func(_ stack, floating, router Resource) bool { return gatewayIs(router, network(floating.Properties)) }
}

// viaPort holds when from waits for a port that is on the interface's subnet.
func viaPort(on func(fixedIPs, subnet ir.Value) bool) func(stack, Resource, Resource) bool {
	return func(s stack, from, routerInterface Resource) bool {
		subnet := field("subnet", "subnet_id")(routerInterface.Properties)
		return slices.ContainsFunc(from.Node.Edges, func(e ir.Edge) bool {
			port, ok := s.ports[e.To]
			return ok && on(port.Properties.Get("fixed_ips"), subnet)
		})
	}
}

func onAnySubnet(fixedIPs, subnet ir.Value) bool {
	if !isSet(fixedIPs) {
		return !isSet(subnet)
	}
	return slices.ContainsFunc(fixedIPs.Items(), func(ip ir.Value) bool { return onSubnet(ip, subnet) })
}

func onFirstSubnet(fixedIPs, subnet ir.Value) bool {
	return fixedIPs.Len() > 0 && fixedIPs.Kind() == ir.ListKind && onSubnet(fixedIPs.Items()[0], subnet)
}

func onSubnet(fixedIP, subnet ir.Value) bool {
	return equal(field("subnet", "subnet_id")(fixedIP), subnet)
}
