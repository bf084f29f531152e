// Package designate has the traits of DNS zones and record sets.
package designate

import (
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var (
	Zone = trait.Define(&trait.Type{
		Name: "OS::Designate::Zone", Request: ZoneRequest, Holds: trait.Data, Kind: "designate.zone", Noun: "zone", Unique: true, Quota: "zones",
		Occupies:   trait.NameSeats("zone", "name"), // it is a store, so it never makes way for one of the same name
		Evaluation: trait.Evaluation{Shape: trait.Shapes(map[string]*ir.Type{"serial": trait.Fact})},
		Sim:        trait.Sim{Attributes: map[string]string{"serial": "1"}},
	})
	RecordSet = trait.Define(&trait.Type{
		Name: "OS::Designate::RecordSet", Request: RecordSetRequest, OwnID: true, Evaluation: trait.Evaluation{Wants: wants},
		Occupies: setSeats, Handover: &trait.Handover{Property: "name", Needed: mayClash, Deletes: true},
	})

	_ = trait.Define(&trait.Type{Name: "OS::Designate::Domain", Successor: Zone})
	_ = trait.Define(&trait.Type{Name: "OS::Designate::Record", Successor: RecordSet})
)

func wants(key string, set ir.Value) *ir.Type {
	if kind := set.Get("type").Text(); key == "records" && (kind == "A" || kind == "AAAA") {
		return trait.Address
	}
	return nil
}

// Heat sends no value that is empty.
var unlessEmpty = trait.Mapping{Omit: trait.IsEmpty}

var ZoneRequest = &trait.Request{Amend: keepToType, Respelt: []string{"name"}, Fields: trait.Mappings{
	"email": unlessEmpty, "ttl": unlessEmpty, "description": unlessEmpty, "attributes": unlessEmpty,
	"masters": unlessEmpty, "primaries": {As: "masters", Omit: trait.IsEmpty},
}}

// keepToType drops what is for the other type of zone, as Designate's client does.
func keepToType(in trait.Input, m fields.Map) {
	if in.Properties.Get("type").Text() == "SECONDARY" {
		m.Drop("email", "ttl")
	} else {
		m.Drop("masters")
	}
}

// RecordSetRequest goes to a path below the zone. Its name must first pass [FullName], with the name of that zone.
var RecordSetRequest = &trait.Request{Shown: setShown, Fields: trait.Mappings{
	"zone": {Apart: true}, "name": {Named: true, Omit: trait.IsEmpty}, "description": unlessEmpty,
}}

func setShown(properties, set ir.Value) ir.Value {
	if name := properties.Get("name"); strings.EqualFold(FullName(name, set.Get("zone_name")).Text(), set.Get("name").Text()) {
		return set.With("name", name)
	}
	return set
}

// FullName returns the name that Designate's client sends: one without a final dot gets the zone's after it.
func FullName(name, zone ir.Value) ir.Value {
	switch endsInDot(name) {
	case ir.Yes:
		return name
	case ir.No:
		return ir.Concat(name, ir.String("."), zone)
	}
	return ir.Derived(trait.Text, name, zone)
}

func endsInDot(v ir.Value) ir.Truth {
	parts := v.Parts()
	for i := len(parts) - 1; i >= 0; i-- {
		if parts[i].IsHole() {
			return ir.Maybe
		}
		if text := parts[i].Text(); text != "" {
			return ir.TruthOf(strings.HasSuffix(text, "."))
		}
	}
	return ir.No
}

// NameOfZone returns the name of a zone that the stack does not make, which a record set gives by its name or its id.
func NameOfZone(given ir.Value) ir.Value {
	if strings.HasSuffix(given.Text(), ".") {
		return given
	}
	return ir.Derived(trait.Text, given)
}

// IsIn reports whether a full name is a zone's own or one below it. Designate minds the case.
func IsIn(name, zone string) bool { return name == zone || strings.HasSuffix(name, "."+zone) }
