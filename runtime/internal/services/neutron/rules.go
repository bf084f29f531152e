package neutron

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
)

// ruleText is equal for two rules that Neutron takes for duplicates.
func ruleText(rule ir.Value) string {
	ports := rule.Get("port_range_min").PythonText() + "-" + rule.Get("port_range_max").PythonText()
	if ports == "1-65535" {
		ports = "None-None"
	}
	return fmt.Sprintln(rule.Get("direction").Text(), rule.Get("ethertype").Text(), types.Protocol(rule), ports,
		prefixOf(rule), rule.Get("remote_group_id").Text(), rule.Get("remote_address_group_id").Text())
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
