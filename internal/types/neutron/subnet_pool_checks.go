package neutron

import (
	"net/netip"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/ir"
)

var (
	_ = defineChecks(SubnetPool, PoolRequest, accept.LookedUp("address_scope"), checkPrefixes, checkScope)
	_ = defineChecks(AddressScope, ScopeRequest)
)

// A supply is a subnet pool, with Neutron's defaults. Its version is 0 if it is not known.
type supply struct {
	field
	prefixes                 []netip.Prefix
	version                  int64
	shortest, usual, longest int64
	known                    bool // all of the above
}

func supplyOf(p field) supply {
	s := supply{field: p, prefixes: prefixesIn(p.Get("prefixes"))}
	if s.prefixes == nil {
		return s
	}
	s.version = version(s.prefixes[0].Addr())
	s.shortest, s.longest = usualBounds(s.prefixes[0])
	s.known = len(s.prefixes) == p.Get("prefixes").Len()
	read := func(key string, otherwise int64) int64 {
		if v := p.Get(key); !v.IsNull() {
			s.known = s.known && v.IsNumber()
			return v.Int()
		}
		return otherwise
	}
	s.shortest, s.longest = read("min_prefixlen", s.shortest), read("max_prefixlen", s.longest)
	s.usual = read("default_prefixlen", s.shortest)
	return s
}

func checkPrefixes(c *accept.Check) {
	s := supplyOf(c.Field)
	for _, f := range c.Key("prefixes").Elements() {
		if ip := startOf(f); ip.IsValid() && s.version != 0 && version(ip) != s.version {
			c.Refuse(f, "the prefix %s is IPv%d, among IPv%d prefixes", f, version(ip), s.version).Helpf("make a pool for each IP version")
			return
		}
	}
	switch {
	case !s.known:
	case s.longest > int64(s.prefixes[0].Addr().BitLen()):
		c.Refuse(c.Key("max_prefixlen"), "max_prefixlen is %s, which is longer than an IPv%d address", c.Key("max_prefixlen"), s.version)
	case s.shortest > s.longest:
		c.Refuse(c.FirstOf("min_prefixlen", "max_prefixlen"), "the pool's shortest prefix length, %d, is above its longest, %d", s.shortest, s.longest).
			Helpf("set both min_prefixlen and max_prefixlen")
	case s.usual < s.shortest || s.usual > s.longest:
		c.Refuse(c.Key("default_prefixlen"), "default_prefixlen is %s, and the pool allows %d to %d", c.Key("default_prefixlen"), s.shortest, s.longest).
			Helpf("change it, or set min_prefixlen and max_prefixlen")
	}
}

var (
	inScopes = newOverlaps(func(_ *accept.Stack, p field) []member {
		return collect.Map(prefixesIn(p.Get("prefixes")), func(prefix netip.Prefix) member { return member{Range{p, prefix.Masked()}, p.Key("address_scope")} })
	}, "", SubnetPool)
	defaultPools = &accept.Index{Types: []string{SubnetPool}, Enter: func(_ *accept.Stack, p field, file func(accept.Key, field)) {
		file(asDefault(p), p.Key("is_default"))
	}}
)

func asDefault(p field) accept.Key {
	if version := supplyOf(p).version; version != 0 && p.Get("is_default").Bool() {
		return accept.KeyOf(ir.Int(version))
	}
	return ""
}

func checkScope(c *accept.Check) {
	s, named := supplyOf(c.Field), c.Key("address_scope")
	if other, taken := c.Taken(defaultPools, asDefault(c.Field)); taken {
		c.Refuse(c.Key("is_default"), "there can be one default pool for IPv%d", s.version).Also(other, "%s is the default too", c.Name(other.Resource))
	}
	if scope, isNew := c.Linked(named, AddressScope); isNew && s.version != 0 {
		if declared, known := whole(scope.Key("ip_version")); known && declared != s.version {
			c.Refuse(named, "the pool is IPv%d, but address scope %s is IPv%d", s.version, c.Name(scope.Resource), declared).
				Also(scope.Key("ip_version"), "the scope's version, which is 4 by default").Helpf("set the scope's ip_version to %d", s.version)
		}
	}
	if outer, inner, found := inScopes.find(c); found {
		other := outer
		if other.Resource == c.Resource {
			other = inner
		}
		if c.Follows(other.Resource) {
			c.Refuse(c.Key("prefixes"), "%s and %s are in one address scope, and their prefixes overlap", c.Name(other.Resource), c.Name(c.Resource)).
				Also(other.Key("prefixes"), "the other pool's prefixes").Helpf("give each pool prefixes of its own")
		}
	}
}

// lengthFor returns the prefix length that a subnet takes from the pool, and what decides that.
func (s supply) lengthFor(subnet field) (bits int64, by field, known bool) {
	if by = Setting(subnet, "prefixlen"); by.IsNull() {
		return s.usual, subnet.Key("subnetpool"), Setting(subnet, "cidr").IsNull()
	}
	bits, known = whole(by)
	return bits, by, known
}

var subnetsByPool = accept.By(Subnet, "subnetpool")

// checkFromPool is for a subnet that leaves its range to a subnet pool.
func checkFromPool(c *accept.Check) {
	named, r := c.Key("subnetpool"), RangeOf(c.Field)
	if filled(named) != ir.Yes || !r.cidr().IsNull() {
		return
	}
	if pools := Setting(c.Field, "allocation_pools"); pools.Kind() == ir.ListKind {
		c.Refuse(pools, "allocation_pools needs a cidr, and this subnet takes its range from a subnet pool").Helpf("remove allocation_pools")
		return
	}
	p, isNew := c.Linked(named, SubnetPool)
	if !isNew {
		return
	}
	s := supplyOf(p)
	switch bits, by, known := s.lengthFor(c.Field); {
	case s.version != 0 && r.version() != 0 && s.version != r.version():
		c.Refuse(named, "subnet pool %s is IPv%d, but the subnet's ip_version is %d", c.Name(p.Resource), s.version, r.version()).
			Also(p.Key("prefixes"), "the pool's prefixes").Helpf("set ip_version to %d", s.version)
	case !s.known || !known || s.usual < s.shortest || s.usual > s.longest:
	case bits < s.shortest || bits > s.longest:
		c.Refuse(by, "prefixlen is %s, and subnet pool %s allows %d to %d", by, c.Name(p.Resource), s.shortest, s.longest).
			Also(p.FirstOf("min_prefixlen", "max_prefixlen"), "the pool's bounds")
	default:
		checkRoom(c, s, bits, by)
	}
}

// checkRoom adds up the subnets so far that are sure to be made.
func checkRoom(c *accept.Check, s supply, bits int64, by field) {
	room := 0.0
	for _, prefix := range s.prefixes {
		room += share(int64(prefix.Bits()))
	}
	used := share(bits) + c.Used(subnetsByPool, keyOf(c.Key("subnetpool")), func(other field) float64 {
		if theirs, _, known := s.lengthFor(other.Resource.Field()); known && theirs >= s.shortest && share(theirs) <= room {
			return share(theirs)
		}
		return 0
	})
	unit := share(map[int64]int64{4: 32, 6: 64}[s.version])
	switch quota := s.Key("default_quota"); {
	case share(bits) > room:
		c.Refuse(by, "the subnet takes a /%d, which is more than all of subnet pool %s", bits, c.Name(s.Resource)).
			Also(s.Key("prefixes"), "the pool's prefixes").Helpf("give the subnet a longer prefixlen, or the pool a default_prefixlen")
	case used > room:
		c.Refuse(by, "subnet pool %s has no room left for a /%d", c.Name(s.Resource), bits).
			Also(s.Key("prefixes"), "the pool's prefixes").Helpf("make the pool larger, or the subnets smaller")
	case quota.Int() > 0 && used > float64(quota.Int())*unit:
		c.Refuse(by, "a /%d takes the project over the quota of subnet pool %s", bits, c.Name(s.Resource)).
			Also(quota, "it counts IPv4 addresses, or IPv6 ranges of /64").Helpf("raise default_quota")
	}
}
