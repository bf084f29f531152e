package neutron

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/provider"
	"github.com/hotc-project/hotc/runtime/openstack/internal/fields"
	"github.com/hotc-project/hotc/runtime/openstack/internal/lookup"
	"github.com/hotc-project/hotc/runtime/openstack/internal/mark"
)

type securityGroup struct{ object }

// SecurityGroup provides OS::Neutron::SecurityGroup.
func SecurityGroup(c *cloud.Cloud) provider.Provider {
	g := securityGroup{object{cloud: c, key: "security_group", named: true}}
	g.translate = func(_ context.Context, _ *provider.Resource, m fields.Map) error {
		m.Drop("rules")
		return nil
	}
	g.finish = g.setRules
	return g
}

// wantedRules returns the group's rules as Neutron takes them, in the template's order.
func (g securityGroup) wantedRules(ctx context.Context, r *provider.Resource) ([]ir.Value, error) {
	var rules []ir.Value
	for i, rule := range r.Properties.Get("rules").Items() {
		m := fields.Of(rule)
		m["security_group_id"] = ir.String(r.ID)
		remote, _ := m.Take("remote_group_id")
		if mode, _ := m.Take("remote_mode"); mode.Text() == "remote_group_id" {
			id, err := lookup.ID(ctx, g.cloud, lookup.SecurityGroup, remote, "rules", strconv.Itoa(i), "remote_group_id")
			if err != nil {
				return nil, err
			}
			m.Drop("remote_ip_prefix")
			m["remote_group_id"] = ir.String(cmp.Or(id.Text(), r.ID))
		}
		rules = append(rules, m.Value())
	}
	return rules, nil
}

// ruleText is equal for two rules that Neutron takes for duplicates.
func ruleText(rule ir.Value) string {
	ports := rule.Get("port_range_min").PythonText() + "-" + rule.Get("port_range_max").PythonText()
	if ports == "1-65535" {
		ports = "None-None"
	}
	return fmt.Sprintln(rule.Get("direction").Text(), rule.Get("ethertype").Text(), protocolOf(rule), ports,
		prefixOf(rule), rule.Get("remote_group_id").Text(), rule.Get("remote_address_group_id").Text())
}

// protocolOf gives one spelling for the common protocols. Neutron itself respells ICMP over IPv6.
func protocolOf(rule ir.Value) string {
	protocol := strings.ToLower(rule.Get("protocol").Text())
	protocol = cmp.Or(map[string]string{"1": "icmp", "6": "tcp", "17": "udp", "58": "ipv6-icmp", "icmpv6": "ipv6-icmp"}[protocol], protocol)
	if protocol == "icmp" && rule.Get("ethertype").Text() == "IPv6" {
		return "ipv6-icmp"
	}
	return protocol
}

// prefixOf spells the remote prefix as Neutron does, or gives "" for all addresses.
func prefixOf(rule ir.Value) string {
	text := rule.Get("remote_ip_prefix").Text()
	if address, err := netip.ParseAddr(text); err == nil {
		return netip.PrefixFrom(address, address.BitLen()).String()
	}
	switch prefix, err := netip.ParsePrefix(text); {
	case err != nil:
		return text
	case prefix.Bits() == 0:
		return ""
	default:
		return prefix.String()
	}
}

// compare returns the rules that the group should not have, and those that it
// lacks. With no egress rule it should have the two that allow everything. Rules
// that are resources of their own are left alone, where Heat would drop them.
func compare(group ir.Value, wanted []ir.Value) (extra, missing []ir.Value) {
	implied := !slices.ContainsFunc(wanted, isEgress)
	if implied {
		for _, family := range []string{"IPv4", "IPv6"} {
			rule := fields.Map{"direction": ir.String("egress"), "ethertype": ir.String(family), "security_group_id": group.Get("id")}
			wanted = append(wanted, rule.Value())
		}
	}
	byText, present := map[string]ir.Value{}, map[string]bool{}
	for _, rule := range slices.Backward(wanted) { // of duplicates, the first counts
		byText[ruleText(rule)] = rule
	}
	for _, rule := range group.Get("security_group_rules").Items() {
		want, isWanted := byText[ruleText(rule)]
		// A rule cannot be edited. The cloud may have described those that it gave the group.
		if want.Get("description").Text() != rule.Get("description").Text() && (!implied || !isEgress(rule)) {
			isWanted = false
		}
		if !isWanted && ir.Equal(rule, mark.Strip(rule)) {
			extra = append(extra, rule)
		} else {
			present[ruleText(rule)] = true
		}
	}
	for _, rule := range wanted {
		if !present[ruleText(rule)] {
			present[ruleText(rule)] = true
			missing = append(missing, rule)
		}
	}
	return extra, missing
}

func isEgress(rule ir.Value) bool { return rule.Get("direction").Text() == "egress" }

// setRules changes only the rules that differ, so that traffic under the others goes on.
func (g securityGroup) setRules(ctx context.Context, r *provider.Resource, group ir.Value, c provider.Change) error {
	if !c.Has("rules") {
		return nil
	}
	wanted, err := g.wantedRules(ctx, r)
	if err != nil {
		return err
	}
	extra, missing := compare(group, wanted)
	if !r.Created { // a new group keeps the rules that the cloud gives it
		ownEgress := slices.ContainsFunc(wanted, isEgress)
		extra = fields.Where(extra, func(rule ir.Value) bool { return ownEgress && isEgress(rule) })
		missing = fields.Where(missing, func(rule ir.Value) bool { return ownEgress || !isEgress(rule) })
	}
	for _, rule := range extra {
		if err := newRule(g.cloud).Remove(ctx, fields.ID(rule)); err != nil {
			return provider.At(err, "rules")
		}
	}
	return g.addRules(ctx, missing, wanted)
}

// addRules sends the rules together and, if that is refused, one by one to find the culprit.
func (g securityGroup) addRules(ctx context.Context, missing, wanted []ir.Value) error {
	add := func(key string, body ir.Value) error {
		request := cloud.Request{Method: http.MethodPost, Path: newRule(g.cloud).path(), Body: fields.Wrap(key, body), Repeatable: true}
		_, err := g.api().Do(ctx, request) // a repeat is refused as a duplicate
		return err
	}
	if len(missing) > 1 {
		err := add(ruleKey+"s", ir.List(missing...))
		if !cloud.HasStatus(err, http.StatusBadRequest, http.StatusNotFound, http.StatusConflict) {
			return provider.At(err, "rules")
		}
	}
	for _, rule := range missing {
		err := add(ruleKey, rule)
		// A full quota is a conflict too.
		if err != nil && (!cloud.HasStatus(err, http.StatusConflict) || !strings.Contains(err.Error(), "already exists")) {
			index := slices.IndexFunc(wanted, func(w ir.Value) bool { return ir.Equal(w, rule) })
			return provider.At(err, "rules", strconv.Itoa(index))
		}
	}
	return nil
}

func (g securityGroup) Drift(ctx context.Context, r *provider.Resource) ([]string, error) {
	drifted, err := g.object.Drift(ctx, r)
	group, showErr := g.Show(ctx, r.ID)
	wanted, rulesErr := g.wantedRules(ctx, r)
	if extra, missing := compare(group, wanted); len(extra)+len(missing) > 0 {
		drifted = append(drifted, "rules")
	}
	return drifted, cmp.Or(err, showErr, rulesErr)
}
