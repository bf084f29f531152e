package neutron

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/ir"
)

var (
	_ = defineChecks(Port, PortRequest, accept.LookedUp("network", "qos_policy"), checkPortLists, func(c *accept.Check) {
		CheckSecurity(c, c.Field, c.Key("network"), Setting(c.Field, "security_groups"))
	})
	_ = Attaches("Neutron", Port, portAttachments)
	_ = accept.Define("Neutron", Port, checkMACIsFree)
)

func portAttachments(p field) []Attachment {
	fixed := Setting(p, "fixed_ips")
	switch _, isSpec := p.Get("value_specs").Lookup("fixed_ips"); {
	case len(fixed.Items()) > 0:
		return listedAttachments(p.Key("network"), fixed)
	case isSpec || filled(p.Key("no_fixed_ips")) != ir.No:
		return nil
	}
	return []Attachment{{Network: p.Key("network"), Subnet: fixed.Key("subnet"), Address: fixed.Key("ip_address")}}
}

func checkPortLists(c *accept.Check) {
	for _, fixed := range c.Key("fixed_ips").Elements() {
		c.LooksUp(fixed, "subnet")
		if fixed.Kind() == ir.MapKind && !slices.ContainsFunc(fixed.Entries(), func(e ir.Entry) bool { return !e.Value.IsNull() }) {
			c.Refuse(fixed, "an entry of fixed_ips has neither a subnet nor an ip_address").Under(RuleFixedAddress).Helpf("remove the entry")
		}
	}
	for again, first := range accept.Repeats(Setting(c.Field, "security_groups").Elements(), func(f field) accept.Key { return keyOf(f) }) {
		// Two parameters that are both left empty name no group.
		c.Object(filled(again), again, "the port has security group %s twice", describe(c.Stack, again, SecurityGroup)).Also(first, "the first time").Helpf("list it once")
	}
	doubtLength(c, Setting(c.Field, "allowed_address_pairs"), 10, "max_allowed_address_pair")
}

// CheckSecurity checks the options of one port, which has these security groups.
func CheckSecurity(c *accept.Check, port, network, groups accept.Field) {
	enabled := Setting(port, "port_security_enabled")
	if p, isNew := c.Linked(network, networkTypes...); isNew && enabled.IsNull() {
		enabled = Setting(p, "port_security_enabled")
	}
	if accept.Flag(enabled.Value) != ir.No {
		return
	}
	for _, list := range []field{groups, Setting(port, "allowed_address_pairs")} {
		if slices.ContainsFunc(list.Elements(), func(item field) bool { return filled(item) == ir.Yes }) {
			c.Refuse(list, "%s has %s, which need port security", c.Name(c.Resource), list.Label()).Also(enabled, "port security is turned off here").
				Under(RulePortSecurity).Helpf("remove %s, or turn port security on", list.Label())
		}
	}
}

// NetworkOf returns the network of an attachment, which may name only its subnet.
func NetworkOf(s *accept.Stack, a Attachment) accept.Field {
	if p, isNew := s.Linked(a.Subnet, Subnet); isNew {
		return p.Key("network")
	}
	return a.Network
}

var macs = &accept.Index{Types: []string{Port}, Enter: func(_ *accept.Stack, p field, file func(accept.Key, field)) { file(macOf(p), p) }}

func macOf(port field) accept.Key {
	if mac := port.Get("mac_address").Text(); mac != "" {
		return keyOf(port.Key("network"), ir.String(strings.ToLower(mac)))
	}
	return ""
}

func checkMACIsFree(c *accept.Check) {
	if other, taken := c.Taken(macs, macOf(c.Field)); taken {
		c.Refuse(c.Key("mac_address"), "%s is already in use by %s", c.Key("mac_address"), c.Name(other.Resource)).Under(RuleDuplicate)
	}
}
