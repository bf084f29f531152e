package designate

import (
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var _ = accept.Define(service, RecordSet,
	checkZoneIsFound, checkType, checkName, checkPlace, checkRecords, checkNameIsFree, checkNoChildZone, checkQuotas)

// zoneOf returns the name of a record set's zone, and the value that tells it.
func zoneOf(s *accept.Stack, set accept.Field) (ir.Value, accept.Field) {
	zone, found := s.Linked(set.Key("zone"), Zone)
	switch name := zone.Get("name"); {
	case !found:
		return NameOfZone(set.Get("zone")), set.Key("zone")
	case nameProblem("name.zone", name) != "": // which is the zone's own fault
		return ir.Derived(trait.Text, name), zone.Key("name")
	default:
		return name, zone.Key("name")
	}
}

// fullNameOf is unknown for a set with no name, which gets its physical one.
func fullNameOf(s *accept.Stack, set accept.Field) ir.Value {
	if !trait.IsSet(set.Get("name")) {
		return ir.Unknown(trait.Text)
	}
	zone, _ := zoneOf(s, set)
	return FullName(set.Get("name"), zone)
}

func checkZoneIsFound(c *accept.Check) {
	given := c.Key("zone")
	if zone, found := c.Linked(given, Zone); found && zone.Get("type").Text() == "SECONDARY" {
		c.Doubt(given, "%s is a secondary zone, which gets its records from its primaries", c.Name(zone.Resource)).Also(zone.Key("type"), "its type is set here")
	} else if text := given.Text(); !found && given.Kind() == ir.StringKind && !strings.HasSuffix(text, ".") && !strings.Contains(text, "*") && accept.UUID(given.Value) != "" {
		c.Refuse(given, "zone is %s, which is no id, and every zone's name ends with a dot", given).
			Causes("the look-up finds no such zone, and the stack fails").Helpf("add the dot")
	}
}

func checkType(c *accept.Check) {
	if kind := c.Key("type"); kind.Text() == "SOA" {
		c.Refuse(kind, "Designate makes a zone's SOA record itself").Helpf("remove the record set, and set email and ttl on the zone")
	}
}

func checkName(c *accept.Check) {
	name, full, kind := c.Key("name"), fullNameOf(c.Stack, c.Field), c.Get("type").Text()
	if !full.IsKnown() && name.Text() != "" {
		full = FullName(name.Value, ir.String("a.b.")) // its own labels can be judged in any zone
	}
	switch problem := nameProblem("name.host", full); {
	case name.Text() == "@":
		c.Refuse(name, "the name @ does not stand for the zone in Designate").Helpf("write the zone's name, with its final dot")
	case problem != "":
		c.Refuse(name, "the name %s %s", name, problem)
	case kind == "SRV" && (!trait.IsSet(name.Value) || nameProblem("name.SRV", full) != ""):
		c.Refuse(name, "the name of an SRV record must start with a service and a protocol").Helpf("write it as _sip._tcp.example.org.")
	case kind == "NS" && nameProblem("name.NS", full) != "":
		c.Refuse(name, "the name of an NS record cannot have a *")
	}
}

func checkPlace(c *accept.Check) {
	name, kind := c.Key("name"), c.Key("type")
	zone, told := zoneOf(c.Stack, c.Field)
	full := fullNameOf(c.Stack, c.Field)
	// A zone's name ends with a dot, so the same parameter names its apex whatever the value.
	key := accept.KeyOf(name.Value)
	atApex := key != "" && key == accept.KeyOf(zone)
	switch {
	case full.IsKnown() && zone.IsKnown() && !IsIn(full.Text(), zone.Text()):
		o := c.Refuse(name, "the name %s is not in the zone %s", name, zone).Also(told, "the zone is named here")
		if o.Helpf("end it with the zone's name, or leave out the final dot to have that added"); IsIn(strings.ToLower(full.Text()), strings.ToLower(zone.Text())) {
			o.Helpf("write the zone's part in the same case as the zone does")
		}
	case atApex && kind.Text() == "CNAME":
		c.Refuse(name, "a CNAME record cannot have the zone's own name").Also(kind, "the type is set here").Also(told, "the zone is named here").
			Helpf("use an A or an AAAA record there")
	case atApex && kind.Text() == "NS":
		c.Refuse(name, "Designate makes the NS records with the zone's own name itself").Also(kind, "the type is set here").Also(told, "the zone is named here").
			Helpf("use NS records only to delegate a name below the zone")
	}
}

// names has each record set under its name alone, and under that with its type.
var names = &accept.Index{Types: []string{RecordSet}, Enter: func(s *accept.Stack, p accept.Field, file func(accept.Key, accept.Field)) {
	file(nameKey(s, p, ir.Null()), p.Key("name"))
	file(nameKey(s, p, p.Get("type")), p.Key("name"))
}}

func nameKey(s *accept.Stack, set accept.Field, kind ir.Value) accept.Key {
	name := set.Get("name")
	if !trait.IsSet(name) {
		return ""
	}
	if full := fullNameOf(s, set); full.IsKnown() {
		name = ir.String(strings.ToLower(full.Text()))
	}
	return accept.KeyOf(append([]ir.Value{set.Get("zone"), kind}, name.Parts()...)...)
}

func checkNameIsFree(c *accept.Check) {
	name, kind := c.Key("name"), c.Key("type")
	if other, taken := c.Taken(names, nameKey(c.Stack, c.Field, kind.Value)); taken {
		c.Refuse(name, "%s have the same name and type in one zone", c.Both(other.Resource)).
			Also(other, "the name is taken here").Helpf("list all the records in one record set, or give each set a name of its own")
	} else if other, taken := c.Taken(names, nameKey(c.Stack, c.Field, ir.Null())); taken && (isAlias(c.Resource) || isAlias(other.Resource)) {
		c.Refuse(name, "%s have the same name, which a CNAME record cannot share", c.Both(other.Resource)).
			Also(other, "the name is taken here").Helpf("put the other records at the name that the CNAME points to")
	}
}

func isAlias(set *accept.Resource) bool { return set.Properties.Get("type").Text() == "CNAME" }

func checkNoChildZone(c *accept.Check) {
	zone, _ := zoneOf(c.Stack, c.Field)
	for rest := fullNameOf(c.Stack, c.Field).Text(); zone.IsKnown() && len(rest) > len(zone.Text()); _, rest, _ = strings.Cut(rest, ".") {
		if child, found := c.Taken(zones, accept.KeyOf(ir.String(rest))); found {
			c.Object(c.After(child.Resource), c.Key("name"), "the name %s belongs in the zone %s, which is below this set's", c.Get("name"), child).
				Also(child, "that zone is made here").
				Causes("Designate refuses the record set once that zone exists").Helpf("put the record set in %s", c.Name(child.Resource))
			return
		}
	}
}

var setsByZone = accept.By(RecordSet, "zone")

func checkQuotas(c *accept.Check) {
	const own = 2
	if records := c.Key("records"); len(distinct(records)) > usualRecords {
		c.Doubt(records, "the set has more than %d records, which is the quota by default", usualRecords)
	}
	if zone := c.Key("zone"); c.Exceeds(setsByZone, accept.KeyOf(zone.Value), usualRecordSets-own) {
		c.Doubt(zone, "the zone has more than %d record sets, which is the quota by default", usualRecordSets)
	}
}

// distinct returns the known records once each, as Designate keeps them.
func distinct(records accept.Field) []accept.Field {
	return collect.Distinct(collect.Where(records.Elements(), accept.Field.IsKnown), accept.Field.Text)
}
