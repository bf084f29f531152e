package neutron

import (
	"net/netip"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var (
	SubnetPool = trait.Define(&trait.Type{
		Name: "OS::Neutron::SubnetPool", Request: PoolRequest, Kind: "neutron.subnetpool", Noun: "subnet pool", Quota: "subnetpool", Update: updatePool,
	})
	AddressScope = trait.Define(&trait.Type{Name: "OS::Neutron::AddressScope", Request: ScopeRequest, Kind: "neutron.address_scope", Noun: "address scope"})

	ScopeRequest = request("address_scope", trait.Mappings{"name": {Named: true}}, nil)
)

var PoolRequest = func() *trait.Request {
	r := request("subnetpool", trait.Mappings{
		"name": {Named: true}, "address_scope": {As: "address_scope_id", Names: "neutron.address_scope"}, "default_quota": {Reset: ir.Int(0)},
	}, resetLengths)
	r.Shown = shownPool
	return r
}()

// usualBounds returns the least and the greatest prefix length of a pool that states none.
func usualBounds(prefix netip.Prefix) (shortest, longest int64) {
	if prefix.Addr().Is6() {
		return 64, 128
	}
	return 8, 32
}

// PoolSupply returns a pool's prefixes, and the length of a subnet that asks for none.
func PoolSupply(properties ir.Value) (prefixes []netip.Prefix, length int) {
	s := supplyOf(field{Value: properties})
	return s.prefixes, int(s.usual)
}

// resetLengths gives a length that was removed Neutron's default, since an update takes no null.
func resetLengths(in trait.Input, m fields.Map) {
	s := supplyOf(field{Value: in.Properties})
	for key, length := range map[string]int64{"min_prefixlen": s.shortest, "max_prefixlen": s.longest, "default_prefixlen": s.usual} {
		if v, changed := m[key]; changed && v.IsNull() {
			m[key] = ir.Int(length)
		}
	}
}

// shownPool takes prefixes for the same if they have the same addresses, since Neutron joins neighbours.
func shownPool(properties, pool ir.Value) ir.Value {
	given, shown := prefixesIn(properties.Get("prefixes")), prefixesIn(pool.Get("prefixes"))
	if covers(given, shown) && covers(shown, given) {
		return pool.Without("prefixes")
	}
	return pool
}

func updatePool(c trait.Change) (e trait.Effect) {
	after := c.After.Get("prefixes")
	if now := prefixesIn(after); c.Has("prefixes") && after.IsKnown() && len(now) == after.Len() && !covers(now, prefixesIn(c.Before.Get("prefixes"))) {
		e.Refusals = []trait.Refusal{{Property: "prefixes", Reason: "a subnet pool cannot give up addresses"}}
	}
	return e
}

func prefixesIn(list ir.Value) (all []netip.Prefix) {
	for _, item := range list.Items() {
		if prefix, err := netip.ParsePrefix(item.Text()); err == nil {
			all = append(all, prefix.Masked())
		}
	}
	return all
}

// covers reports whether the outer prefixes together have every address of the inner ones.
func covers(outer, inner []netip.Prefix) bool {
	outer = slices.SortedFunc(slices.Values(outer), func(a, b netip.Prefix) int { return a.Addr().Compare(b.Addr()) })
	return !slices.ContainsFunc(inner, func(p netip.Prefix) bool {
		next := p.Addr()
		for _, o := range outer {
			if o.Contains(next) {
				if !LastOf(o).Less(LastOf(p)) {
					return false
				}
				next = LastOf(o).Next()
			}
		}
		return true
	})
}
