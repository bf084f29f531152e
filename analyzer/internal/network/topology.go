package network

import (
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/types/neutron"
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
	joining       map[joint][]routerInterface            // the same, by their subnets too

	// A network that the stack makes has only what the stack puts there. These
	// are false when some of that cannot be seen.
	allSubnets, allInterfaces bool
}

type joint struct {
	network inspect.Identity
	subnet  *subnet
}

type subnet struct {
	property.Field
	network inspect.Identity
	layout  neutron.Range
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
		attachmentsOf: map[ir.Address][]attachment{}, interfaces: map[inspect.Identity][]routerInterface{}, joining: map[joint][]routerInterface{},
	}
	t.allSubnets = !property.HasHiddenParts.Of(pass)
	t.allInterfaces = t.allSubnets
	t.addSubnets(pass)
	t.addAttachments(pass)
	t.addInterfaces(pass)
	return t
}}

func (t *topology) addSubnets(pass *rule.Pass) {
	for p := range property.Made(pass, neutron.Subnet) {
		s := &subnet{Field: p, network: p.Key("network").Identity(), layout: neutron.RangeOf(property.ForChecks(p))}
		t.subnets, t.subnetAt[p.Node.Address] = append(t.subnets, s), s
		if !s.network.IsZero() {
			t.onNetwork[s.network] = append(t.onNetwork[s.network], s)
		}
		t.allSubnets = t.allSubnets && t.newNetwork(s.network) != nil
	}
}

// setting returns what Neutron is told for a property.
func setting(p property.Field, key string) property.Field {
	return property.FieldOf(p.Node, neutron.Setting(property.ForChecks(p), key))
}

func (t *topology) addAttachments(pass *rule.Pass) {
	for p := range property.Made(pass, neutron.AttachingTypes()...) {
		n := p.Node
		for _, a := range neutron.Attachments(property.ForChecks(p)) {
			own := attachment{n, property.FieldOf(n, a.Network), property.FieldOf(n, a.Subnet), property.FieldOf(n, a.Address)}
			t.attachments, t.attachmentsOf[n.Address] = append(t.attachments, own), append(t.attachmentsOf[n.Address], own)
		}
		t.allInterfaces = t.allInterfaces && !strings.Contains(p.Get("device_owner").Text(), "router")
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
			u, at := routerInterface{p, t.subnetOf(end)}, joint{network, t.subnetOf(end)}
			t.interfaces[network], t.joining[at] = append(t.interfaces[network], u), append(t.joining[at], u)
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
	return property.MadeAt(t.graph, id.Node, neutron.Net, neutron.ProviderNet)
}
