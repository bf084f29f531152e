package nova

import (
	"strings"

	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/ir"
)

var (
	_ = accept.Define("Nova", Flavor, accept.Schema(FlavorRequest, facts, "flavor"), checkExtraSpecs, checkFlavorID, accept.Stored("extra_specs"))
	_ = accept.Define("Nova", HostAggregate, accept.Schema(aggregateRequest, facts, "aggregate"), checkHosts, accept.Stored("metadata"))
	_ = accept.Define("Nova", Quota, checkQuotas)
)

const extraSpec = "extra_spec."

func checkExtraSpecs(c *accept.Check) {
	specs := c.Key("extra_specs")
	if specs.IsWhollySecret() {
		return
	}
	for _, name := range specs.Keys() {
		spec := specs.Key(name)
		if !facts.Has(extraSpec + name) {
			checkSpelling(c, spec, name)
			continue
		}
		if !spec.IsKnown() {
			continue
		}
		// Nova takes each value as text, and reads a number from that where it needs one.
		faults := facts.Check(extraSpec+name, ir.String(spec.PythonText()).Like(spec.Value))
		if number, ok := python.ParseInt(spec.PythonText()); ok && faults != nil && faults[0].Keyword == "type" {
			faults = facts.Check(extraSpec+name, number.Like(spec.Value))
		}
		for _, fault := range faults {
			c.Breaks(ir.Yes, spec, fault)
		}
	}
}

// checkSpelling objects only to a slip, since each release adds extra specs.
func checkSpelling(c *accept.Check, spec accept.Field, name string) {
	var known []string
	for key := range facts.Table.Rows() {
		if name, ok := strings.CutPrefix(key, extraSpec); ok {
			known = append(known, name)
		}
	}
	if near, certain := spelling.Nearest(name, known); certain {
		c.Doubt(spec, "Nova has no extra spec %q", name).Helpf("did you mean %q?", near).OfKey = true
	}
}

var flavorsByID = accept.By(Flavor, "flavorid")

func checkFlavorID(c *accept.Check) {
	if id := c.Key("flavorid"); id.Truthy() && id.Text() != "auto" {
		if other, taken := c.Taken(flavorsByID, accept.ValueKey(id)); taken {
			c.Refuse(id, "two flavors have the id %s", id).Also(other, "%s has it too", c.Name(other.Resource)).Helpf("remove flavorid, and Nova makes one up")
		}
	}
}

// zonedHosts has the hosts of the aggregates that are availability zones.
var zonedHosts = &accept.Index{Types: []string{HostAggregate}, Enter: func(_ *accept.Stack, p accept.Field, file func(accept.Key, accept.Field)) {
	if p.Get("availability_zone").Truthy() {
		for _, host := range p.Key("hosts").Elements() {
			file(accept.ValueKey(host), host)
		}
	}
}}

func checkHosts(c *accept.Check) {
	hosts, zone := c.Key("hosts").Elements(), c.Get("availability_zone")
	for again, first := range accept.Repeats(hosts, accept.ValueKey) {
		c.Refuse(again, "hosts has %s twice", again).Also(first, "it is listed here too").Helpf("list each host once")
	}
	for _, host := range hosts {
		if other, taken := c.Taken(zonedHosts, accept.ValueKey(host)); taken && zone.Truthy() {
			if theirs := other.Resource.Field().Key("availability_zone"); theirs.Text() != zone.Text() {
				c.Refuse(host, "the host %s cannot be in both the zones %s and %s", host, theirs, zone).
					Also(other, "%s has it too", c.Name(other.Resource)).Helpf("give only one of the aggregates an availability_zone")
			}
		}
	}
}

func checkQuotas(c *accept.Check) {
	for _, fault := range facts.Check("quotas", c.Without("project")) {
		switch limit := c.Key(fault.Path[0]); {
		case limit.IsNull():
		case fault.OfKey:
			c.Doubt(limit, "Nova's newest microversion has no quota %s", fault.Path[0]).
				Causes("the stack fails, unless Heat's max_nova_api_microversion is low enough").Helpf("remove it; OS::Neutron::Quota sets those of the network")
		default:
			c.Breaks(ir.Yes, limit, fault)
		}
	}
}
