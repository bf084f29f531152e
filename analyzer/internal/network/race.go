package network

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "network-race",
	Summary:  "a resource that does not wait for the subnet, the router interface or the trunk that it needs",
	Severity: ir.Warning,
	Run:      findRaces,
})

func findRaces(pass *rule.Pass) {
	t := layout.Of(pass)
	o := newOrder(pass.Graph)
	findTrunkRaces(pass, o)
	findRouteRaces(pass, t, o)
	awaited := map[inspect.Identity]*subnet{} // by network: the last that was waited for, which the next is likely to wait for too
	for _, p := range t.attachments {
		subnets := t.onNetwork[p.network.Identity()]
		if p.node.Type != neutron.Port && schemas.Base(p.node.Type) != nova.Server || p.subnet.Filled() != ir.No ||
			t.newNetwork(p.network.Identity()) == nil || len(subnets) == 0 {
			continue
		}
		isSettled := func(s *subnet) bool { return s != nil && o.settled(p.node, s.Node) }
		if isSettled(awaited[p.network.Identity()]) {
			continue
		}
		if s := collect.First(subnets, isSettled); s != nil {
			awaited[p.network.Identity()] = s
		} else {
			report(pass, p.network, subnets[0].Node, "subnet", "it may be made before the network has addresses, and outlive them on delete")
		}
	}
	for _, a := range associations.Of(pass) {
		if t.subnetOf(a.attachment) == nil && t.newNetwork(a.network) == nil || len(a.interfaces) == 0 {
			continue // a subnet that exists may have a router already
		}
		if !slices.ContainsFunc(a.interfaces, func(u routerInterface) bool { return o.settled(a.Node, u.Node) }) {
			report(pass, a.Field, a.interfaces[0].Node, "router interface",
				"Neutron refuses the floating IP if it comes first, and refuses to delete the interface while it is in use")
		}
	}
	if n := o.stoppedAt; n != nil {
		d := pass.Findingf(n.Resource.NameSpan, "the stack has too many dependencies, so the search for races ends at %s", property.Name(n))
		d.Effect = "this resource and others are not checked for races"
		pass.Report(n, d)
	}
}

func findTrunkRaces(pass *rule.Pass, o *order) {
	trunks := map[inspect.Identity]*ir.Node{}
	for p := range property.Made(pass, neutron.Trunk) {
		trunks[p.Key("port").Identity()] = p.Node
	}
	if delete(trunks, inspect.Identity{}); len(trunks) == 0 {
		return
	}
	for p := range property.Made(pass, nova.Server) {
		for _, nic := range p.Key("networks").Elements() {
			if trunk := trunks[nic.Key("port").Identity()]; trunk != nil && !o.settled(p.Node, trunk) {
				report(pass, nic.Key("port"), trunk, "trunk", "if the server binds the port first, the Open vSwitch driver refuses to make a trunk of it")
			}
		}
	}
}

func findRouteRaces(pass *rule.Pass, t *topology, o *order) {
	var leading map[way]*ir.Node
	for p := range property.Made(pass, neutron.ExtraRoute, neutron.ExtraRouteSet) {
		if leading == nil {
			leading = t.interfacesByWay(pass)
		}
		router := routerOf(p).Identity()
		for _, route := range neutron.Routes(property.ForChecks(p)) {
			for prefix := range neutron.Around(neutron.Address(route.Get("nexthop"))) {
				if u := leading[way{router, prefix}]; u != nil {
					if !o.settled(p.Node, u) {
						report(pass, routerOf(p), u, "router interface", "Neutron refuses the route if it comes first, since no subnet of the router has its next hop")
					}
					break
				}
			}
		}
	}
}

// A way is a range of addresses at a router or on a network.
type way struct {
	at     inspect.Identity
	prefix netip.Prefix
}

// interfacesByWay has the first to join each range to a router, of those that name a subnet of the stack.
func (t *topology) interfacesByWay(pass *rule.Pass) map[way]*ir.Node {
	all := map[way]*ir.Node{}
	for p := range property.Made(pass, neutron.RouterInterface) {
		if s, router := t.subnetAt[p.Get("subnet").Referent()], p.Key("router").Identity(); s != nil && !router.IsZero() {
			all[way{router, s.layout.Prefix}] = cmp.Or(all[way{router, s.layout.Prefix}], p.Node)
		}
	}
	return all
}

func report(pass *rule.Pass, f property.Field, needed *ir.Node, noun, effect string) {
	from, to := property.Branches(f.Node, needed)
	d := f.Findingf("%s does not wait for the %s %s", property.Name(f.Node), noun, property.Name(needed)).
		Also(needed.Resource.NameSpan, "the %s is made here", noun)
	if from != f.Node {
		d = d.Also(from.Resource.NameSpan, "the order that Heat adds by itself does not reach into %s", property.Name(from))
	}
	d.Effect, d.Help = effect, "make it wait for the "+noun
	if from.Stack.Module != nil {
		d.Cause = ir.Cause{Text: "that do not wait for " + phrase.A(noun) + " of this stack", Span: ir.Span{File: from.Stack.Module.File}}
		d = d.Helpf("add %s to the depends_on of %s", to.Resource.Name, property.Name(from))
	}
	pass.Report(f.Node, d)
}

// These bound all searches together. Past that, no race is reported.
const (
	baseOrderSteps    = 2_000_000
	orderStepsPerNode = 200
)

// An order answers whether one node waits for another.
type order struct {
	known  map[[2]*ir.Node]bool
	behind map[*ir.Barrier]map[*ir.Node]bool
	steps  int
	// stoppedAt is the node whose question used up the steps, or nil.
	stoppedAt *ir.Node
}

func newOrder(graph *ir.Graph) *order {
	o := &order{known: map[[2]*ir.Node]bool{}, steps: baseOrderSteps}
	for stack := range graph.Stacks() {
		o.steps += orderStepsPerNode * len(stack.Nodes)
	}
	return o
}

// settled reports whether there is no race to report between two nodes: one
// waits for the other, or they are not made together.
func (o *order) settled(user, needed *ir.Node) bool {
	from, to := property.Branches(user, needed)
	settled := o.reaches(from, to) || property.Together(user, needed) == ir.No || o.reaches(to, from)
	if o.steps < 0 && o.stoppedAt == nil {
		o.stoppedAt = user
	}
	return settled
}

func (o *order) reaches(from, to *ir.Node) bool {
	pair := [2]*ir.Node{from, to}
	o.steps--
	if answer, asked := o.known[pair]; asked && o.steps >= 0 {
		return answer
	}
	if o.steps -= len(from.Edges); o.steps < 0 || from == to || slices.ContainsFunc(from.Edges, func(e ir.Edge) bool { return e.To == to }) {
		o.known[pair] = true
		return true
	}
	o.known[pair] = false // ends a cycle
	waitsAt, _ := from.Barriers()
	o.known[pair] = slices.ContainsFunc(from.Edges, func(e ir.Edge) bool { return o.reaches(e.To, to) }) ||
		slices.ContainsFunc(waitsAt, func(b *ir.Barrier) bool { return o.allBehind(b)[to] })
	return o.known[pair]
}

// allBehind returns the nodes that a barrier waits for, at any remove.
func (o *order) allBehind(b *ir.Barrier) map[*ir.Node]bool {
	return collect.Cached(&o.behind, b, func() map[*ir.Node]bool {
		found, crossed := map[*ir.Node]bool{}, map[*ir.Barrier]bool{b: true}
		for left := slices.Clone(b.Awaited); len(left) > 0; left = left[1:] {
			n := left[0]
			if o.steps--; !collect.IsNew(found, n) {
				continue
			}
			n.Follow(crossed, func(e ir.Edge) { left = append(left, e.To) })
		}
		return found
	})
}
