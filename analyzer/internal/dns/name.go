// Package dns has the rule for records that Designate takes, and that name something other than was meant.
package dns

import (
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types/designate"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "dns-name",
	Summary:  "a DNS record with a name or a target that nobody will look up",
	Severity: ir.Warning,
	Run: func(pass *rule.Pass) {
		for set := range property.Made(pass, designate.RecordSet) {
			zone := designate.NameOfZone(set.Get("zone"))
			if n := set.Key("zone").Target(pass.Graph, designate.Zone); n != nil {
				zone = n.Properties.Get("name")
			}
			if property.IsSound(set.Node) {
				checkName(pass, set, zone)
				checkTargets(pass, set, zone)
			}
		}
	},
})

func checkName(pass *rule.Pass, set property.Field, zone ir.Value) {
	name := set.Key("name")
	switch full := designate.FullName(name.Value, zone); {
	case name.Filled() == ir.No && set.Get("type").Text() != "SRV": // which Designate refuses
		d := set.Findingf("%s has no name, so Heat makes one up from the stack's", property.Name(set.Node))
		d.Effect = "the records are not at the zone's own name, but at a random one below it"
		pass.Report(set.Node, d.Helpf("set name; for the zone itself, give the zone's name with its final dot"))
	case isDoubled(full.Text(), zone.Text()):
		d := name.Findingf("the name comes out as %s, with the zone's name twice", full)
		if d.Effect = "nobody looks that name up"; !strings.HasSuffix(name.Text(), ".") {
			d = d.Helpf("add a final dot: to a name without one, Designate's client adds the zone's name")
		}
		pass.Report(set.Node, d)
	}
}

func isDoubled(name, zone string) bool {
	return strings.HasSuffix(zone, ".") && designate.IsIn(strings.ToLower(name), strings.ToLower(zone+zone))
}

func checkTargets(pass *rule.Pass, set property.Field, zone ir.Value) {
	kind := set.Get("type").Text()
	for _, record := range set.Key("records").Elements() {
		var problem string
		switch target := designate.Target(kind, record.Value); {
		case !strings.HasSuffix(target, "."): // which Designate refuses
			continue
		case isDoubled(target, zone.Text()):
			problem = "has the zone's name twice"
		case designate.IsAddress(target):
			problem = "has an address, where the name of a host is needed"
		case kind == "CNAME" && strings.EqualFold(target, designate.FullName(set.Get("name"), zone).Text()):
			problem = "points to itself"
		default:
			continue
		}
		d := record.Findingf("the record %s %s", record, problem)
		d.Effect = "a look-up that follows it finds nothing"
		pass.Report(set.Node, d.Helpf("give the full name of a host that has an A or an AAAA record"))
	}
}
