package balancer

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/internal/types/octavia"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "member-unreachable",
	Summary:  "a pool member that its load balancer cannot talk to",
	Severity: ir.Warning,
	Run: func(pass *rule.Pass) {
		for p := range property.Made(pass, octavia.PoolMember) {
			pool := p.Key("pool").Target(pass.Graph, octavia.Pool)
			if pool == nil {
				continue
			}
			m := member{p, pass, property.Of(pool), interfacesAt(pass.Graph, p.Get("address"))}
			for _, find := range []func() (ir.Diagnostic, bool){m.closedPort, m.noRoute, m.offSubnet, m.wrongTLS, m.plainProbe} {
				if d, found := find(); found {
					d.Effect = "the stack deploys, and the member serves no request"
					pass.Report(p.Node, d)
					break
				}
			}
		}
	},
})

type member struct {
	property.Field
	pass *rule.Pass
	pool property.Field
	// interfaces are those of which one has the member's address. There are none if that is not known.
	interfaces []networkInterface
}

type networkInterface struct{ network, subnet, groups property.Field }

func interfacesAt(g *ir.Graph, address ir.Value) (all []networkInterface) {
	ofPort := func(port *ir.Node) networkInterface {
		if p := property.Of(port); p.Key("value_specs").Filled() == ir.No {
			return networkInterface{network: p.Key("network"), groups: p.Key("security_groups")}
		}
		return networkInterface{}
	}
	for _, source := range address.Sources() {
		owner := property.MadeAt(g, source.Node, nova.Server, neutron.Port)
		switch {
		case owner == nil && source.Name != "" && source.Node != "":
			return nil
		case owner == nil || source.Name == "":
		case owner.Type == neutron.Port:
			all = append(all, ofPort(owner))
		default:
			server := property.Of(owner)
			for _, nic := range server.Key("networks").Elements() {
				own := networkInterface{}
				if port := nic.Key("port").Target(g, neutron.Port); port != nil {
					own = ofPort(port)
				} else if max(nic.Key("port").Filled(), nic.Key("port_extra_properties").Filled(), nic.Key("floating_ip").Filled()) == ir.No {
					own = networkInterface{nic.Key("network"), nic.Key("subnet"), server.Key("security_groups")}
				}
				all = append(all, own)
			}
		}
	}
	return all
}

func (m member) closedPort() (d ir.Diagnostic, found bool) {
	transport := "tcp"
	if m.pool.Get("protocol").Text() == "UDP" {
		transport = "udp"
	}
	for _, port := range []property.Field{m.Key("protocol_port"), m.Key("monitor_port")} {
		mayBeOpen := func(i networkInterface) bool {
			return i.groups.Len() == 0 || slices.ContainsFunc(i.groups.Elements(), func(group property.Field) bool {
				return firewalls.Of(m.pass).mayAdmit(opening{group.Target(m.pass.Graph, neutron.SecurityGroup), transport, port.Int()})
			})
		}
		if port.IsNumber() && m.pool.Get("protocol").IsKnown() && m.interfaces != nil && !slices.ContainsFunc(m.interfaces, mayBeOpen) {
			d = port.Findingf("no security group of the member's server opens the port %s", port)
			return m.interfaces[0].groups.Note(d, "its groups are given here").Helpf("add an ingress rule for that port, from the subnet that the load balancer uses"), true
		}
		transport = "" // a monitor may use either
	}
	return d, false
}

// An opening is a port of a security group. The group is nil if the stack does not make it.
type opening struct {
	group     *ir.Node
	transport string // "" for any
	port      int64
}

type firewall struct {
	rules   map[ir.Address][]ir.Value // those that are resources of their own, by their group. Under "" are those of any
	answers map[opening]bool
}

var firewalls = rule.Fact[*firewall]{Compute: func(pass *rule.Pass) *firewall {
	f := &firewall{rules: map[ir.Address][]ir.Value{}}
	for p := range property.Made(pass, neutron.SecurityGroupRule) {
		group := p.Get("security_group").Referent()
		f.rules[group] = append(f.rules[group], p.Value)
	}
	return f
}}

func (f *firewall) mayAdmit(o opening) bool {
	admits := func(r ir.Value) bool {
		protocol := strings.ToLower(r.Get("protocol").Text())
		other := map[string][]string{"tcp": {"udp", "17"}, "udp": {"tcp", "6"}}[o.transport]
		low, _ := python.Int(r.Get("port_range_min"))
		high, _ := python.Int(r.Get("port_range_max"))
		return r.Get("direction").Text() != "egress" && !strings.Contains(protocol, "icmp") && protocol != "1" && !slices.Contains(other, protocol) &&
			(!low.IsNumber() || low.Int() <= o.port) && (!high.IsNumber() || o.port <= high.Int())
	}
	return o.group == nil || f.rules[""] != nil || collect.Cached(&f.answers, o, func() bool {
		inline := o.group.Properties.Get("rules")
		return inline.IsHole() || slices.ContainsFunc(inline.Items(), admits) || slices.ContainsFunc(f.rules[o.group.Address], admits)
	})
}

// hasRouter is true if something may join two networks.
var hasRouter = rule.Fact[bool]{Compute: func(pass *rule.Pass) bool {
	for range pass.Nodes(neutron.RouterInterface, neutron.Router) {
		return true
	}
	return property.HasHiddenParts.Of(pass)
}}

// A member with no subnet is reached from the load balancer's own.
func (m member) noRoute() (d ir.Diagnostic, found bool) {
	g, from := m.pass.Graph, m.Key("subnet")
	if from.IsNull() {
		part := m.pool
		if listener := part.Key("listener").Target(g, octavia.Listener); listener != nil {
			part = property.Of(listener)
		}
		if balancer := part.Key("loadbalancer").Target(g, octavia.LoadBalancer); balancer != nil {
			from = property.Of(balancer).Key("vip_subnet")
		}
	}
	networkOf := func(i networkInterface) *ir.Node {
		if subnet := i.subnet.Target(g, neutron.Subnet); subnet != nil {
			i.network = property.Of(subnet).Key("network")
		}
		return i.network.Target(g, neutron.Net)
	}
	front := networkOf(networkInterface{subnet: from})
	mayReach := func(i networkInterface) bool { return networkOf(i) == nil || networkOf(i) == front }
	if front == nil || m.interfaces == nil || slices.ContainsFunc(m.interfaces, mayReach) || hasRouter.Of(m.pass) {
		return d, false
	}
	d = m.Key("address").Findingf("the member is on %s, and no router joins that to %s, where the load balancer looks for it",
		property.Name(networkOf(m.interfaces[0])), property.Name(front))
	return from.Note(d, "it is reached from this subnet").Helpf("set the member's subnet to the one that its address is on"), true
}

func (m member) offSubnet() (d ir.Diagnostic, found bool) {
	subnet, address := m.Key("subnet").Target(m.pass.Graph, neutron.Subnet), m.Key("address")
	if subnet == nil {
		return d, false
	}
	cidr := property.Of(subnet).Key("cidr")
	ip, _ := netip.ParseAddr(address.Text())
	if prefix, err := netip.ParsePrefix(cidr.Text()); err != nil || !ip.IsValid() || prefix.Contains(ip) || hasRouter.Of(m.pass) {
		return d, false
	}
	d = cidr.Note(address.Findingf("the address %s is outside the member's subnet, which has no router", address), "this is the subnet's range")
	return d.Helpf("set the member's subnet to the one that its address is on"), true
}

const plainPort, tlsPort = 80, 443

// monitors has the type of each pool's monitor.
var monitors = rule.Fact[map[ir.Address]property.Field]{Compute: func(pass *rule.Pass) map[ir.Address]property.Field {
	kinds := map[ir.Address]property.Field{}
	for p := range property.Made(pass, octavia.HealthMonitor) {
		kinds[p.Get("pool").Referent()] = p.Key("type")
	}
	return kinds
}}

func (m member) plainProbe() (d ir.Diagnostic, found bool) {
	port := m.Key("monitor_port")
	if port.IsNull() {
		port = m.Key("protocol_port")
	}
	kind := monitors.Of(m.pass)[m.pool.Node.Address]
	if kind.Text() != "HTTP" || port.Int() != tlsPort || m.pool.Key("tls_enabled").Filled() != ir.No || property.Together(kind.Node, m.Node) != ir.Yes {
		return d, false
	}
	d = port.Findingf("the pool's monitor speaks plain HTTP, and port 443 is for TLS")
	return kind.Note(d, "the monitor's type is set here").Helpf("use a monitor of type HTTPS, or give the member a monitor_port"), true
}

// wrongTLS knows a member's protocol only on the two ports that everyone uses alike.
func (m member) wrongTLS() (d ir.Diagnostic, found bool) {
	port, protocol := m.Key("protocol_port"), m.pool.Key("protocol")
	switch {
	case protocol.Text() == "HTTPS" && port.Int() == plainPort:
		d = port.Findingf("the pool passes TLS on as it comes, and port 80 is for plain HTTP").
			Helpf("use the port on which the server speaks TLS, or a TERMINATED_HTTPS listener with an HTTP pool")
	case protocol.Text() == "HTTP" && port.Int() == tlsPort && m.pool.Key("tls_enabled").Filled() == ir.No:
		d = port.Findingf("the pool speaks plain HTTP, and port 443 is for TLS").Helpf("set tls_enabled on the pool, or use the server's plain port")
	default:
		return d, false
	}
	return protocol.Note(d, "the pool's protocol is set here"), true
}
