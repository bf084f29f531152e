package octavia

import (
	"net/netip"
	"strings"

	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/ir"
)

var (
	_ = accept.Define(service, Pool, fitsSchema(PoolRequest), checkListenersProtocol, checkPersistence, checkListenerHasNoPool, checkAlgorithm)
	_ = accept.Define(service, PoolMember, fitsSchema(MemberRequest), checkMemberIsNew, checkTags, checkMemberAddress)
)

// Octavia does not compare the protocols when it is told the load balancer too.
func checkListenersProtocol(c *accept.Check) {
	if listener, found := c.Linked(c.Key("listener"), Listener); found && c.Get("loadbalancer").IsNull() {
		checkProtocols(c, c.Key("protocol"), listener, c.Field)
	}
}

func checkPersistence(c *accept.Check) {
	persistence := c.Key("session_persistence")
	kind, cookie := persistence.Key("type"), persistence.Key("cookie_name")
	switch {
	case c.Get("protocol").Text() == "UDP" && strings.HasSuffix(kind.Text(), "_COOKIE"):
		c.Refuse(kind, "a UDP pool cannot keep sessions by a cookie").Also(c.Key("protocol"), "the protocol is set here").Helpf("use SOURCE_IP")
	case kind.Text() == "HTTP_COOKIE" && cookie.Text() != "":
		c.Refuse(cookie, "cookie_name is only for APP_COOKIE, since with HTTP_COOKIE the load balancer sets a cookie of its own").
			Also(kind, "the type is set here").Helpf("remove cookie_name, or use APP_COOKIE")
	case kind.Text() == "APP_COOKIE" && strings.ContainsAny(cookie.Text(), `"()/:<=>?@[]{}`):
		c.Refuse(cookie, "cookie_name has the value %s, which %s", cookie, badCookieName)
	}
}

var poolsByListener = accept.By(Pool, "listener")

func checkListenerHasNoPool(c *accept.Check) {
	const help = "give a further pool loadbalancer in place of listener, and send requests to it with an OS::Octavia::L7Policy"
	at := c.Key("listener")
	if listener, found := c.Linked(at, Listener); found && (listener.Get("default_pool").Truthy() || listener.Get("default_pool").Referent() != "") {
		if own, _ := c.Linked(listener.Key("default_pool"), Pool); own.Resource == nil || own.Resource.Address != c.Resource.Address {
			c.Refuse(at, "the listener %s has a default pool already", c.Name(listener.Resource)).
				Also(listener.Key("default_pool"), "it is set here").Causes(endless).Helpf(help)
		}
	} else if other, taken := c.Taken(poolsByListener, accept.KeyOf(at.Value)); taken {
		c.Refuse(at, "%s ask to be the default pool of one listener", c.Both(other.Resource)).
			Also(other, "the listener gets its pool here").Causes(endless).Helpf(help)
	}
}

func checkAlgorithm(c *accept.Check) {
	algorithm, provider := c.Key("lb_algorithm"), providerOf(c, c.Field)
	// Of the two usual providers, only amphora has HTTP.
	if algorithm.Text() == "SOURCE_IP_PORT" && (isAmphora(provider) || provider.IsNull() && strings.HasPrefix(c.Get("protocol").Text(), "HTTP")) {
		c.Doubt(algorithm, "the provider amphora does not support SOURCE_IP_PORT").Helpf("use SOURCE_IP, ROUND_ROBIN or LEAST_CONNECTIONS")
	}
	limitOnOVN(c, c.Field, algorithm, "SOURCE_IP_PORT", "SOURCE_IP")
}

var members = &accept.Index{Types: []string{PoolMember}, Enter: func(_ *accept.Stack, p accept.Field, file func(accept.Key, accept.Field)) {
	file(memberOf(p), p.Key("address"))
}}

func memberOf(member accept.Field) accept.Key {
	address := member.Get("address")
	if address.Referent() != "" {
		return "" // an id, which is a mistake of its own
	}
	// The same words read the same attribute of one resource, unless a parameter or a group's index is among them.
	if sources, words := address.Sources(), address.Origin().Text(); len(sources) == 1 && sources[0].Node != "" &&
		strings.HasPrefix(strings.TrimLeft(words, "{ "), "get_attr") && !strings.Contains(words, "get_param") && !strings.Contains(words, "%") {
		address = ir.String(string(sources[0].Node) + " " + words)
	}
	return accept.KeyOf(member.Get("pool"), address, member.Get("protocol_port"))
}

func checkMemberIsNew(c *accept.Check) {
	if other, taken := c.Taken(members, memberOf(c.Field)); taken {
		c.Refuse(c.Key("address"), "%s put the same address and port into one pool", c.Both(other.Resource)).
			Also(other, "it is a member already").Causes(endless).Helpf("give each member an address or a port of its own")
	}
}

// Octavia takes the database's complaint for one about a second member.
func checkTags(c *accept.Check) {
	for again, first := range accept.Repeats(c.Key("tags").Elements(), accept.ValueKey) {
		c.Refuse(again, "the tag %s is in the list twice", again).Also(first, "the first is here").Causes(endless)
	}
}

func checkMemberAddress(c *accept.Check) {
	address := c.Key("address")
	if ip, _ := netip.ParseAddr(address.Text()); ip == netip.AddrFrom4([4]byte{169, 254, 169, 254}) {
		c.Doubt(address, "the address of the metadata service is reserved, and cannot be a member's")
	}
	if pool, found := c.Linked(c.Key("pool"), Pool); found && pool.Get("protocol").Text() == "UDP" && ipVersion(address) != 0 {
		if version, vip := vipVersion(c, pool); version != 0 && version != ipVersion(address) {
			c.Doubt(address, "a member of a UDP pool needs an address of the load balancer's version, IPv%d", version).Also(vip, "this tells that version")
		}
	}
}
