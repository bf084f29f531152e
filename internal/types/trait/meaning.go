package trait

import (
	"maps"
	"slices"

	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/ir"
)

// A string's type says what it means, for an attribute and a property alike. An id
// Identifies a kind of object. Anything else has a form, which is a custom constraint.

// The forms. Heat's schemas have all but the last four.
const (
	AddressForm        = "ip_addr"
	RangeForm          = "net_cidr"
	AddressOrRangeForm = "ip_or_cidr"
	MACForm            = "mac_addr"
	URLForm            = "url"
	NameForm           = "name"
	FactForm           = "fact" // a word or a number that describes an object, such as its status
	IDForm             = "id"   // of a property that takes no name in its place
)

// The types of the strings that have a form.
var (
	Address        = formed(AddressForm, "1.0.0.1")
	Range          = formed(RangeForm, "1.0.0.0/8")
	AddressOrRange = formed(AddressOrRangeForm, "::/0")
	MAC            = formed(MACForm, "fa163e000001")
	URL            = formed(URLForm, "a://")
	ObjectName     = formed(NameForm, "")
	Fact           = formed(FactForm, "")
)

func formed(form, shortest string) *ir.Type {
	return &ir.Type{Kind: ir.StringType, Constraints: []ir.Constraint{{Kind: ir.Custom, Text: form}, inspect.AtLeast(len(shortest))}}
}

// SampleID stands for any id that a service generates.
const SampleID = "0b6f3c1e-5d0a-4c57-9a51-7c1f0f1f2a10"

// IDOf returns the type of a generated id of that [Type.Kind]. A property of this type takes no name.
func IDOf(kind string) *ir.Type {
	t := formed(IDForm, SampleID)
	t.Identifies = kind
	return t
}

// Fields returns the type of a map with just these keys.
func Fields(byName map[string]*ir.Type) *ir.Type {
	t := &ir.Type{Kind: ir.MapType}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		t.Fields = append(t.Fields, &ir.Field{Name: name, Type: byName[name]})
	}
	return t
}

// NoLongerThan returns the type of a list that the service gives back with the items that it was given.
func NoLongerThan(given ir.Value, list *ir.Type) *ir.Type {
	if given.IsHole() || given.IsSecret() {
		return list
	}
	return &ir.Type{Kind: ir.ListType, Elem: list.Elem, Constraints: []ir.Constraint{{Kind: ir.Length, Max: ir.Int(int64(given.Len()))}}}
}

// A Reading is the first step of a path into an attribute of a resource that does not exist yet.
type Reading struct {
	Attribute  string
	Key        ir.Value
	Properties ir.Value
	Neighbours
}

// Neighbours answers for the other resources that a stack makes.
type Neighbours interface {
	// Linked returns the resource that a value refers to. Its type is "" if there is none.
	Linked(reference ir.Value) (typeName string, properties ir.Value)
	// Beside returns the properties of the resources of a type in the same template as that one.
	Beside(reference ir.Value, typeName string) []ir.Value
}

// A Miss says why a reading finds nothing.
type Miss struct {
	Reason, Help string
	// Certain is not set if something that the template does not show could supply it.
	Certain bool
}
