package network

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "floating-ip-route",
	Summary:  "a floating IP for a port that no router joins to an external network",
	Severity: ir.Error,
	Run:      findUnrouted,
})

// An association binds a floating IP to a port whose network is known.
type association struct {
	property.Field                // names the port, or in a server the floating IP
	external       property.Field // names the floating IP's network, if that can be seen
	attachment     attachment
	network        inspect.Identity
	interfaces     []routerInterface // those that may carry its traffic
}

var associations = rule.Fact[[]association]{Compute: func(pass *rule.Pass) (all []association) {
	t := layout.Of(pass)
	add := func(f property.Field, attachments []attachment) {
		if len(attachments) > 0 && !t.networkOf(attachments[0]).IsZero() {
			all = append(all, t.associate(f, attachments))
		}
	}
	for p := range property.Made(pass, neutron.FloatingIP, neutron.FloatingIPAssociation) {
		add(p.Key("port_id"), t.attachmentsBehind(p.Get("port_id")))
	}
	for p := range property.Made(pass, neutron.FloatingIPPortForward) {
		add(p.Key("internal_port"), t.attachmentsBehind(p.Get("internal_port")))
	}
	for p := range property.Made(pass, nova.Server) {
		for _, nic := range p.Key("networks").Elements() {
			switch floating := nic.Key("floating_ip"); {
			case floating.Filled() != ir.Yes:
			case nic.Key("port").Filled() == ir.No:
				add(floating, []attachment{{node: p.Node, network: nic.Key("network"), subnet: nic.Key("subnet")}})
			default:
				add(floating, t.attachmentsBehind(nic.Get("port")))
			}
		}
	}
	return all
}}

// attachmentsBehind returns the attachments of the port that a value names: a port of the
// stack, or the only one of a server or a load balancer.
func (t *topology) attachmentsBehind(port ir.Value) []attachment {
	sources := port.Sources()
	if len(sources) == 2 && sources[0].Name == "addresses" && port.Type().Identifies == "neutron.port" {
		sources = sources[:1] // the other gives the network's key
	}
	if len(sources) != 1 || len(t.attachmentsOf[sources[0].Node]) == 0 {
		return nil
	}
	attachments := t.attachmentsOf[sources[0].Node]
	switch owner := attachments[0].node; {
	case port.Referent() != "" && owner.Type == neutron.Port,
		sources[0].Name == "vip_port_id",
		sources[0].Name == "addresses" && owner.Properties.Get("networks").Len() == 1:
		return attachments
	}
	return nil
}

func (t *topology) associate(f property.Field, attachments []attachment) association {
	a := association{Field: f, attachment: attachments[0], network: t.networkOf(attachments[0])}
	a.interfaces, a.external = t.interfaces[a.network], t.externalOf(f)
	if s := t.subnetOf(a.attachment); s != nil && len(attachments) == 1 {
		a.interfaces = t.joining[joint{a.network, nil}]
		if own := t.joining[joint{a.network, s}]; own != nil {
			a.interfaces = slices.Concat(own, a.interfaces)
		}
	}
	return a
}

// externalOf returns the network of the floating IP that a field binds.
func (t *topology) externalOf(f property.Field) property.Field {
	p := property.Of(f.Node)
	for _, named := range []property.Field{f, p.Key("floatingip_id"), p.Key("floating_ip")} {
		if floating := named.Target(t.graph, neutron.FloatingIP); floating != nil {
			p = property.Of(floating)
		}
	}
	return p.Key("floating_network")
}

// implicitRouting is the target's word for a cloud that needs no routers, as with Contrail.
const implicitRouting = "implicit-routing"

func findUnrouted(pass *rule.Pass) {
	if pass.Target.Has(implicitRouting) == ir.Yes {
		return
	}
	t := layout.Of(pass)
	separateGateways := false
	for range pass.Nodes(neutron.RouterGateway) {
		separateGateways = true
	}
	for _, a := range associations.Of(pass) {
		switch network := t.newNetwork(a.network); {
		case network == nil || !t.allInterfaces:
		case len(a.interfaces) == 0:
			d := a.Findingf("the floating IP cannot reach %s, since no router joins its subnet on %s", property.Name(a.attachment.node), property.Name(network))
			unrouted(pass, a, d.Also(network.Resource.NameSpan, "the network is new, so it has only the routers that the stack gives it"),
				"add an "+neutron.RouterInterface+" between the subnet and a router that has an external gateway")
		case !separateGateways && !slices.ContainsFunc(a.interfaces, func(u routerInterface) bool { return t.mayLeadOut(u, a.external) }):
			router := a.interfaces[0].Key("router").Target(t.graph, neutron.Router)
			d := a.Findingf("the floating IP cannot reach %s, since router %s has no external gateway", property.Name(a.attachment.node), property.Name(router))
			if given := gatewayOf(router); given.Filled() != ir.No {
				d.Message += " on network " + property.Describe(t.graph, a.external)
				d = a.external.Note(given.Key("network").Note(d, "the router leads here"), "the floating IP is from here")
			}
			d = d.Also(a.interfaces[0].Place(), "this joins the subnet to the router").Also(router.Resource.NameSpan, "the router is made here")
			unrouted(pass, a, d, "give the router external_gateway_info, with the floating IP's network")
		}
	}
}

func gatewayOf(router *ir.Node) property.Field {
	return setting(property.Of(router), "external_gateway_info")
}

// mayLeadOut reports whether an interface's router may have its gateway on a network. A name and an id may stand for the same.
func (t *topology) mayLeadOut(u routerInterface, external property.Field) bool {
	router := u.Key("router").Target(t.graph, neutron.Router)
	if router == nil {
		return true
	}
	gateway := gatewayOf(router)
	own, wanted := gateway.Key("network").Identity(), external.Identity()
	alike := t.newNetwork(own) != nil && t.newNetwork(wanted) != nil ||
		own.Text != "" && wanted.Text != "" && isID(own.Text) == isID(wanted.Text)
	return gateway.Filled() != ir.No && (!alike || own.Node == wanted.Node && strings.EqualFold(own.Text, wanted.Text))
}

func isID(text string) bool { return accept.UUID(ir.String(text)) == "" }

func unrouted(pass *rule.Pass, a association, d ir.Diagnostic, help string) {
	d.Effect = "Heat accepts the stack, and it fails when Neutron refuses this"
	pass.Report(a.Node, d.Helpf("%s. For a cloud that routes without routers, as Contrail does, put services: {%s: present} in the target", help, implicitRouting))
}
