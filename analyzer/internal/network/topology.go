package network

import (
	"net/netip"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/aws"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/internal/types/octavia"
	"github.com/hotc-project/hotc/ir"
)

// A topology is what the stack says of its networks.
type topology struct {
	graph         *ir.Graph
	subnets       []*subnet
	subnetAt      map[ir.Address]*subnet
	onNetwork     map[inspect.Identity][]*subnet
	attachments   []attachment
	attachmentsOf map[ir.Address][]attachment
	interfaces    map[inspect.Identity][]routerInterface // by network

	// A network that the stack makes has only what the stack puts there. These
	// are false when some of that cannot be seen.
	allSubnets, allInterfaces bool
}

type subnet struct {
	property.Field
	network inspect.Identity
	prefix  netip.Prefix // not valid when it is not known
}

// An attachment is a request for an address on a network. Any of its fields may be left out.
type attachment struct {
	node                     *ir.Node
	network, subnet, address property.Field
}

// A routerInterface joins a subnet to a router.
type routerInterface struct {
	property.Field
	subnet *subnet // nil when a port leaves the choice open
}

var layout = rule.Fact[*topology]{Compute: func(pass *rule.Pass) *topology {
	t := &topology{
		graph: pass.Graph, subnetAt: map[ir.Address]*subnet{}, onNetwork: map[inspect.Identity][]*subnet{},
		attachmentsOf: map[ir.Address][]attachment{}, interfaces: map[inspect.Identity][]routerInterface{},
	}
	t.allSubnets = !hasHiddenParts(pass)
	t.allInterfaces = t.allSubnets
	t.addSubnets(pass)
	t.addAttachments(pass)
	t.addInterfaces(pass)
	return t
}}

// hasHiddenParts reports whether something may make subnets or routers that the graph lacks.
func hasHiddenParts(pass *rule.Pass) bool {
	for n := range pass.Graph.Nodes() {
		switch nests := types.Of(n.Type).Heat; {
		case n.Type == "" && (n.Child == nil || n.Provider.Broken || n.Provider.Partial),
			nests.Template != "", nests.Fetches, n.Type == aws.Subnet, n.Type != "" && !types.IsStock(n.Type):
			return true
		}
	}
	return pass.Graph.Root.Module != nil && pass.Graph.Root.Module.Partial
}

func (t *topology) addSubnets(pass *rule.Pass) {
	for p := range property.Made(pass, neutron.Subnet) {
		s := &subnet{Field: p, network: p.Key("network").Identity()}
		if prefix, err := netip.ParsePrefix(p.Get("cidr").Text()); err == nil && hasNoValueSpecs(p) {
			s.prefix = prefix.Masked()
		}
		t.subnets, t.subnetAt[p.Node.Address] = append(t.subnets, s), s
		if !s.network.IsZero() {
			t.onNetwork[s.network] = append(t.onNetwork[s.network], s)
		}
		t.allSubnets = t.allSubnets && t.newNetwork(s.network) != nil
	}
}

// hasNoValueSpecs reports whether the properties are all that Neutron is told. The keys
// of value_specs replace them.
func hasNoValueSpecs(p property.Field) bool { return p.Key("value_specs").Filled() == ir.No }

func (t *topology) addAttachments(pass *rule.Pass) {
	add := func(n *ir.Node, network, subnet, address property.Field) {
		p := attachment{n, network, subnet, address}
		t.attachments, t.attachmentsOf[n.Address] = append(t.attachments, p), append(t.attachmentsOf[n.Address], p)
	}
	addList := func(network, list property.Field) {
		for _, ip := range list.Elements() {
			add(list.Node, network, ip.Key("subnet"), ip.Key("ip_address"))
		}
	}
	for p := range property.Made(pass, neutron.Port) {
		if list := p.Key("fixed_ips"); list.Len() > 0 {
			addList(p.Key("network"), list)
		} else if p.Key("no_fixed_ips").Filled() == ir.No {
			add(p.Node, p.Key("network"), list.Key("subnet"), list.Key("ip_address"))
		}
		t.allInterfaces = t.allInterfaces && !strings.Contains(p.Get("device_owner").Text(), "router")
	}
	for p := range property.Made(pass, nova.Server) {
		for _, nic := range p.Key("networks").Elements() {
			if nic.Key("port").Filled() == ir.No {
				add(p.Node, nic.Key("network"), nic.Key("subnet"), nic.Key("fixed_ip"))
			}
		}
	}
	for p := range property.Made(pass, neutron.Router) {
		gateway := p.Key("external_gateway_info")
		addList(gateway.Key("network"), gateway.Key("external_fixed_ips"))
	}
	for p := range property.Made(pass, neutron.FloatingIP) {
		add(p.Node, p.Key("floating_network"), p.Key("floating_subnet"), p.Key("floating_ip_address"))
	}
	for p := range property.Made(pass, octavia.LoadBalancer, octavia.LBaaSLoadBalancer) {
		add(p.Node, property.Field{}, p.Key("vip_subnet"), p.Key("vip_address"))
	}
}

func (t *topology) addInterfaces(pass *rule.Pass) {
	for p := range property.Made(pass, neutron.RouterInterface) {
		attachments := t.attachmentsOf[p.Get("port").Referent()]
		if p.Key("port").Filled() == ir.No {
			attachments = []attachment{{node: p.Node, subnet: p.Key("subnet")}}
		}
		t.allInterfaces = t.allInterfaces && len(attachments) > 0
		for _, end := range attachments {
			network := t.networkOf(end)
			t.interfaces[network] = append(t.interfaces[network], routerInterface{p, t.subnetOf(end)})
			t.allInterfaces = t.allInterfaces && network.Node != ""
		}
	}
}

// subnetOf returns the subnet that an attachment names, if the stack makes it.
func (t *topology) subnetOf(p attachment) *subnet { return t.subnetAt[p.subnet.Referent()] }

// networkOf returns the network of an attachment, which may name only its subnet.
func (t *topology) networkOf(p attachment) inspect.Identity {
	if s := t.subnetOf(p); s != nil && !s.network.IsZero() {
		return s.network
	}
	return p.network.Identity()
}

// newNetwork returns the node of a network that the stack makes, or nil.
func (t *topology) newNetwork(id inspect.Identity) *ir.Node {
	return property.Field{Value: ir.Reference(id.Node)}.Target(t.graph, neutron.Net, neutron.ProviderNet)
}

// address returns a field's IP address, which is not valid unless it is known.
func address(f property.Field) netip.Addr {
	ip, err := netip.ParseAddr(f.Text())
	if err != nil || ip.Zone() != "" {
		return netip.Addr{}
	}
	return ip
}

// gateway returns the subnet's gateway, which is not valid if there is none or it is not known.
func (s *subnet) gateway() netip.Addr {
	switch given := s.Key("gateway_ip"); {
	case !s.prefix.IsValid():
		return netip.Addr{}
	case !given.IsNull():
		return address(given)
	case s.prefix.Addr().Is4():
		return s.prefix.Addr().Next()
	}
	return s.prefix.Addr()
}

// isHost reports whether Neutron lets a port of the subnet have the address. In
// IPv4 it keeps back the first and the last, unless there are no others.
func (s *subnet) isHost(ip netip.Addr) bool {
	const pointToPoint = 31
	if !s.prefix.Contains(ip) {
		return false
	}
	return ip.Is6() || s.prefix.Bits() >= pointToPoint || ip != s.prefix.Addr() && s.prefix.Contains(ip.Next())
}

// refused records a finding that Neutron will act on.
func refused(pass *rule.Pass, n *ir.Node, d ir.Diagnostic, help string) {
	d.Effect, d.Help = "Heat accepts the stack, and it fails when Neutron refuses this", help
	pass.Report(n, d)
}
