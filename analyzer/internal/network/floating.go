package network

import (
	"slices"

	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir"
)

var floatingRoute = &rule.Rule{
	Name:     "floating-ip-route",
	Summary:  "a floating IP for a port that no router joins to an external network",
	Severity: ir.Error,
	Run:      findUnrouted,
}

// An association binds a floating IP to a port whose network is known.
type association struct {
	property.Field // names the port, or in a server the floating IP
	plug           plug
	network        property.Identity
	uplinks        []uplink // those that may carry its traffic
}

var associations = rule.Fact[[]association]{Compute: func(pass *rule.Pass) (all []association) {
	t := layout.Of(pass)
	add := func(f property.Field, plugs []plug) {
		if len(plugs) > 0 && !t.networkOf(plugs[0]).IsZero() {
			all = append(all, t.associate(f, plugs))
		}
	}
	for p := range property.Made(pass, neutron.FloatingIP, neutron.FloatingIPAssociation) {
		add(p.Key("port_id"), t.plugsBehind(p.Get("port_id")))
	}
	for p := range property.Made(pass, neutron.FloatingIPPortForward) {
		add(p.Key("internal_port"), t.plugsBehind(p.Get("internal_port")))
	}
	for p := range property.Made(pass, nova.Server) {
		for _, nic := range p.Key("networks").Elements() {
			switch floating := nic.Key("floating_ip"); {
			case floating.Filled() != ir.Yes:
			case nic.Key("port").Filled() == ir.No:
				add(floating, []plug{{node: p.Node, network: nic.Key("network"), subnet: nic.Key("subnet")}})
			default:
				add(floating, t.plugsBehind(nic.Get("port")))
			}
		}
	}
	return all
}}

// plugsBehind returns the plugs of the port that a value names: a port of the
// stack, or the only one of a server or a load balancer.
func (t *topology) plugsBehind(port ir.Value) []plug {
	sources := port.Sources()
	if len(sources) != 1 || len(t.plugsOf[sources[0].Node]) == 0 {
		return nil
	}
	plugs := t.plugsOf[sources[0].Node]
	switch owner := plugs[0].node; {
	case port.Referent() != "" && owner.Type == neutron.Port,
		sources[0].Name == "vip_port_id",
		sources[0].Name == "addresses" && owner.Properties.Get("networks").Len() == 1:
		return plugs
	}
	return nil
}

func (t *topology) associate(f property.Field, plugs []plug) association {
	a := association{Field: f, plug: plugs[0], network: t.networkOf(plugs[0])}
	a.uplinks = t.uplinks[a.network]
	if s := t.subnetOf(a.plug); s != nil && len(plugs) == 1 && len(a.uplinks) <= subnetsSearched {
		a.uplinks = slices.DeleteFunc(slices.Clone(a.uplinks), func(u uplink) bool { return u.subnet != nil && u.subnet != s })
	}
	return a
}

func findUnrouted(pass *rule.Pass) {
	t := layout.Of(pass)
	separateGateways := false
	for range pass.Nodes(neutron.RouterGateway) {
		separateGateways = true
	}
	for _, a := range associations.Of(pass) {
		network := t.newNetwork(a.network)
		if network == nil || !t.allUplinks {
			continue
		}
		if len(a.uplinks) == 0 {
			d := a.Findingf("the floating IP cannot reach %s, since no router joins its subnet on %s", property.Name(a.plug.node), property.Name(network))
			refused(pass, a.Node, d.Also(network.Resource.NameSpan, "the network is new, so it has only the routers that the stack gives it"),
				"add an "+neutron.RouterInterface+" between the subnet and a router that has an external gateway")
			continue
		}
		mayLeadOut := func(u uplink) bool {
			router := u.Key("router").Target(t.graph, neutron.Router)
			return router == nil || !isPlain(property.Of(router)) || property.Of(router).Key("external_gateway_info").Filled() != ir.No
		}
		if !separateGateways && !slices.ContainsFunc(a.uplinks, mayLeadOut) {
			router := a.uplinks[0].Key("router").Target(t.graph, neutron.Router)
			d := a.Findingf("the floating IP cannot reach %s, since router %s has no external gateway", property.Name(a.plug.node), property.Name(router))
			d = d.Also(a.uplinks[0].Place(), "this joins the subnet to the router").Also(router.Resource.NameSpan, "the router is made here")
			refused(pass, a.Node, d, "give the router external_gateway_info, with the floating IP's network")
		}
	}
}
