package octavia

import (
	"net/netip"
	"slices"

	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

const service = "Octavia"

// endless is the effect of a conflict. Heat takes each for a load balancer that is busy.
const endless = "Octavia refuses it, and Heat tries again until the stack times out"

var _ = accept.Define(service, LoadBalancer, fitsSchema(BalancerRequest), checkZoneIsNamed)

func checkZoneIsNamed(c *accept.Check) {
	if zone := c.Key("availability_zone"); ir.Equal(zone.Value, ir.String("")) {
		c.Refuse(zone, "availability_zone is empty, and Octavia looks for a zone of that name").Helpf("leave the property out")
	}
}

// balancerOf returns the load balancer of a listener or a pool, if the stack makes it.
func balancerOf(c *accept.Check, part accept.Field) (accept.Field, bool) {
	if !trait.IsSet(part.Get("loadbalancer")) {
		if listener, found := c.Linked(part.Key("listener"), Listener); found {
			part = listener
		}
	}
	return c.Linked(part.Key("loadbalancer"), LoadBalancer)
}

// vipVersion returns the IP version of a part's load balancer, or 0, with the value that tells it.
func vipVersion(c *accept.Check, part accept.Field) (int, accept.Field) {
	balancer, found := balancerOf(c, part)
	if !found {
		return 0, balancer
	}
	if subnet, found := c.Linked(balancer.Key("vip_subnet"), neutron.Subnet); found && !trait.IsSet(subnet.Get("value_specs")) {
		if cidr := subnet.Key("cidr"); ipVersion(cidr) != 0 {
			return ipVersion(cidr), cidr
		}
	}
	return ipVersion(balancer.Key("vip_address")), balancer.Key("vip_address")
}

// ipVersion returns that of an address or a network, or 0.
func ipVersion(f accept.Field) int {
	address, _ := netip.ParseAddr(f.Text())
	if prefix, err := netip.ParsePrefix(f.Text()); err == nil {
		address = prefix.Addr()
	}
	switch {
	case address.Is4():
		return 4
	case address.Is6():
		return 6
	}
	return 0
}

// providerOf returns the provider that a part's load balancer asks for, which is null if the stack does not make it.
func providerOf(c *accept.Check, part accept.Field) accept.Field {
	if balancer, found := balancerOf(c, part); found {
		return balancer.Key("provider")
	}
	return accept.Field{}
}

func isAmphora(provider accept.Field) bool {
	return slices.Contains([]string{"amphora", "amphorav2", "octavia"}, provider.Text())
}

// limitOnOVN doubts a value that OVN's driver lacks. It works below HTTP. The part tells the load balancer.
func limitOnOVN(c *accept.Check, part, f accept.Field, supported ...string) {
	if provider := providerOf(c, part); provider.Text() == "ovn" && f.Text() != "" && !slices.Contains(supported, f.Text()) {
		c.Doubt(f, "the provider ovn does not support %s as %s", f, f.Label()).
			Also(provider, "the provider is chosen here").
			Helpf("use %s, or the provider amphora", phrase.Join(supported, "or"))
	}
}

// checkPoolFits holds a pool that is put behind a listener to the listener's load balancer and protocol.
func checkPoolFits(c *accept.Check, listener, reference accept.Field) {
	pool, found := c.Linked(reference, Pool)
	if !found {
		return
	}
	own, knowsOwn := balancerOf(c, listener)
	if other, knowsOther := balancerOf(c, pool); knowsOwn && knowsOther && own.Resource != other.Resource {
		c.Refuse(reference, "the pool %s belongs to the load balancer %s, and the listener to %s", c.Name(pool.Resource), c.Name(other.Resource), c.Name(own.Resource)).
			Also(pool.FirstOf("loadbalancer", "listener"), "this tells the pool's load balancer").
			Also(listener.Key("loadbalancer"), "this is the listener's").
			Helpf("give each load balancer a pool of its own")
		return
	}
	checkProtocols(c, reference, listener, pool)
}

func checkProtocols(c *accept.Check, at, listener, pool accept.Field) {
	front, back := listener.Key("protocol"), pool.Key("protocol")
	allowed := PoolsUnder(front.Value, back.Value)
	if allowed == nil {
		return
	}
	o := c.Refuse(at, "a listener of protocol %s cannot have a pool of protocol %s", front, back).Also(front, "the listener's protocol is set here")
	if pool.Resource != c.Resource {
		o.Also(back, "the pool's protocol is set here")
	}
	if !front.IsSecret() {
		o.Helpf("give the pool the protocol %s", phrase.Join(allowed, "or"))
	}
}
