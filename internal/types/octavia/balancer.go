// Package octavia has the traits of the OS::Octavia types, and of Neutron's that they replaced.
package octavia

import (
	"cmp"
	"strings"

	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var (
	LoadBalancer, LBaaSLoadBalancer = both("LoadBalancer", "load balancer", BalancerRequest, trait.Type{Occupies: vipSeats})
	Listener, LBaaSListener         = both("Listener", "listener", ListenerRequest, listenerPlace.traits())
	Pool, LBaaSPool                 = both("Pool", "pool", PoolRequest, poolPlace.traits())
	PoolMember, _                   = both("PoolMember", "", MemberRequest, memberPlace.traits())
	HealthMonitor, _                = both("HealthMonitor", "", MonitorRequest, monitorPlace.traits())
	L7Policy, LBaaSL7Policy         = both("L7Policy", "layer 7 policy", PolicyRequest, trait.Type{})
	L7Rule, LBaaSL7Rule             = both("L7Rule", "", RuleRequest, trait.Type{})

	Quota = trait.Define(&trait.Type{Name: "OS::Octavia::Quota", SetsQuotas: true})
)

// both defines a type under Octavia's name and under Neutron's. It has a noun if properties refer to it.
func both(name, noun string, request *trait.Request, now trait.Type) (current, former string) {
	now.Name, now.Evaluation, now.Request, now.OwnID, now.Attributes = "OS::Octavia::"+name, meanings, request, true, lasting
	now.Quota = cmp.Or(map[string]string{"LoadBalancer": "load_balancer", "PoolMember": "member", "HealthMonitor": "health_monitor"}[name], strings.ToLower(name))
	was := trait.Type{Name: "OS::Neutron::LBaaS::" + name, Evaluation: meanings, Successor: now.Name}
	now.Figure, was.Figure = figureOf(name), figureOf(name)
	if kind := strings.ToLower(name); noun != "" {
		now.Kind, now.Noun, was.Kind, was.As = "octavia."+kind, noun, "neutron.lbaas."+kind, now.Name
	}
	return trait.Define(&now), trait.Define(&was)
}

// These are of Neutron's first load balancer.
var (
	_ = trait.Define(&trait.Type{Name: "OS::Neutron::HealthMonitor", Successor: HealthMonitor})
	_ = trait.Define(&trait.Type{Name: "OS::Neutron::LoadBalancer", Successor: LoadBalancer})
	_ = trait.Define(&trait.Type{Name: "OS::Neutron::PoolMember", Successor: PoolMember})

	NeutronPool = trait.Define(&trait.Type{Name: "OS::Neutron::Pool", Successor: Pool, Sim: trait.Sim{
		Attributes: map[string]string{"vip": `{"id": "$other", "address": "$address", "port_id": "$port", "protocol_port": null}`},
	}})
)

// lasting has the attributes that no update changes, so that a new name for a load balancer does not touch what has its address.
var lasting = []trait.Attribute{{Name: "vip_address"}, {Name: "vip_port_id"}, {Name: "vip_subnet_id"}, {Name: "flavor_id"}, {Name: "loadbalancers"}}

func vipSeats(properties ir.Value) []trait.Seat {
	return []trait.Seat{neutron.AddressSeat("vip_address", properties.Get("vip_address"), ir.Null(), properties.Get("vip_subnet"))}
}

// meanings serves all the types, since no two use a name for different things.
var meanings = trait.Evaluation{
	Shape: trait.Shapes(map[string]*ir.Type{
		"vip_address": trait.Address, "vip_port_id": trait.IDOf("neutron.port"), "vip_subnet_id": trait.IDOf("neutron.subnet"),
		"default_pool_id": trait.IDOf("octavia.pool"),
	}),
	Wants: trait.Shapes(map[string]*ir.Type{"redirect_url": trait.URL, "availability_zone": trait.ObjectName}),
}
