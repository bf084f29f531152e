// Package trait has the words in which a resource type says what it means on a
// cloud. A trait is a plain value or a pure function. Properties come to it
// converted and with their defaults, and in a preview they may have unknowns.
package trait

import (
	"slices"

	"github.com/hotc-project/hotc/ir"
)

var defined = map[string]*Type{}

// Define records a type's traits, and returns its name. A type's file calls it
// to set the variable by which other code refers to the type.
func Define(t *Type) string {
	if defined[t.Name] != nil {
		panic(t.Name + " is defined twice")
	}
	defined[t.Name] = t
	return t.Name
}

// Defined returns the types by name. It must not be changed.
func Defined() map[string]*Type { return defined }

// A Type holds the traits of one resource type. The zero value has none.
type Type struct {
	Name string
	// Like is set for a type of hotc's own. It names the type of Heat's whose schema and rules it has.
	Like string
	// Successor says what to use in place of a type that is on its way out.
	Successor string

	Evaluation

	// Request says what the service is sent for the properties.
	Request *Request

	// Extensions returns those of Neutron's that it needs, beyond what Heat's schema lists.
	Extensions func(properties ir.Value) []string
	// ManagesWithout names one of that list which only Heat needs.
	ManagesWithout string

	// Holds says what is lost when a resource is deleted.
	Holds Content
	// TakesAlong returns the ids of the stores that the cloud deletes together with a resource.
	TakesAlong func(properties ir.Value) []ir.Value
	// KeepsSecret reports whether a resource generates a secret, which its state then holds.
	KeepsSecret func(properties ir.Value) bool

	// Part is what a resource does in the configuring of servers.
	Part Part
	// Handles lists the types of handle that a wait condition takes.
	Handles []string
	// Capitalised is set if the properties are spelt as CloudFormation does: UserData for user_data.
	Capitalised bool

	// Kind is what its reference is, as a custom constraint has it, and Noun the word for that.
	Kind, Noun string
	// As is set if its reference is of the same kind as that of another type, which is the usual one.
	As string
	// OwnID is set if its reference can never stand for an object of some Kind, and AnyID if it may stand for any.
	OwnID, AnyID bool
	// Unique is set if no two may have the same name, unless they differ in the property Within.
	Unique bool
	Within string
	// NameLimit is the length of the longest name, if that is not the usual one.
	NameLimit int

	// Quota is the service's name for the quota that counts such resources.
	Quota string
	// Flavor names the property whose flavor counts against the quotas for cores and ram.
	Flavor string
	// Takes tells what else it is certain to take.
	Takes func(properties ir.Value, take func(quota string, amount int64))
	// SetsQuotas is set if it changes the limits.
	SetsQuotas bool
	// Claims lists the properties that take an object for this resource alone.
	Claims []Claim
	// Exclusive is set if the cloud refuses a second claim on an object of the type, unless its attribute SharedBy is true.
	Exclusive bool
	SharedBy  string

	// Identity is set if the cloud knows the object by something other than a generated id.
	Identity *Identity
	// Includes returns the objects that a resource sets up by its own properties,
	// and that could be resources of their own, as a router's gateway could.
	Includes func(id, properties ir.Value) []Object
	// OfUser reports whether the object belongs to the user who made it, and not to the project.
	OfUser func(properties ir.Value) bool
	// Names lists the properties that name other objects, beyond those of Heat's schema.
	Names []Name

	// Update says what a change does, beyond the flags of Heat's schema.
	Update func(Change) Effect
	// Policies says what a change of a property does, unless PROPERTY_update_policy says otherwise.
	Policies map[string]string
	// InPlace reports whether hotc's own engine makes a change in place for which Heat replaces the resource.
	InPlace func(Change) bool
	// Restores says of some properties whether hotc undoes their drift in place, whatever a change of them does.
	Restores map[string]bool
	// Freeze is set if the cloud refuses to change a property while the object is in use.
	Freeze *Freeze
	// Handover is set if a resource may have to give something up before its replacement can be made.
	Handover *Handover
	// Occupies returns the addresses that a resource has to itself, so that the cloud refuses them to any other.
	Occupies func(properties ir.Value) []Seat
	// Attributes lists those that only some properties can change.
	Attributes []Attribute

	// Scales is set for a group whose members come and go with its size.
	Scales bool
	// Temporary is set if a resource is deleted when the apply that made it ends.
	Temporary bool

	Heat   Heat
	Sim    Sim
	Figure Figure
}

// Content is what a resource holds.
type Content uint8

// The kinds of content.
const (
	Nothing Content = iota
	Disk            // a server's own disks, which a template can fill again
	Data            // users' data: the resource is a store
)

// Sim says what the simulator gives for a type, where it cannot guess. In each text, $id and $name
// are the resource's, and $physical is the name that it gets by default. $url, $address,
// the id of a $port and any $other id are made up.
type Sim struct {
	ID, Reference string
	// Attributes are JSON. A key that the property of the same name has is taken from there.
	Attributes map[string]string
}

// AnyKey is the key by which a map that the simulator has made up says that it may have any other.
const AnyKey = "sim-any"

// An Identity says which properties tell the cloud's object. Two resources that
// agree in them stand for the same object.
type Identity struct {
	// Kind is a noun for the object. Types that stand for the same objects share it.
	Kind string
	// Properties tell the object. If the first is empty, the resource is given a name of its own.
	Properties []string
	// Named is set if the first property is a name, which get_resource gives, and
	// which anyone in the project may have taken.
	Named bool
}

// An Object is one thing in the cloud that has an [Identity].
type Object struct {
	Kind   string
	Values []ir.Value // of the identity's properties
	// SetBy names the properties of a resource that includes it, if they do nothing else.
	SetBy []string
}

// A Name says that a property holds the names or ids of other objects.
type Name struct {
	Property string
	Kind     string // as a custom constraint has it, such as neutron.network
}

// A Change is an update that the template asks for.
type Change struct {
	Before, After ir.Value
	Changed       []string // the properties that differ, or may
}

// Has reports whether the property differs, or may.
func (c Change) Has(property string) bool { return slices.Contains(c.Changed, property) }

// Says reports whether a property has one of the words, or may turn out to.
func (c Change) Says(property string, words ...string) bool {
	v := c.After.Get(property)
	return v.IsHole() || slices.Contains(words, v.Text())
}

// Lowers reports whether a number is sure to be smaller than it was.
func (c Change) Lowers(property string) bool {
	before, after := c.Before.Get(property), c.After.Get(property)
	return before.IsNumber() && after.IsNumber() && after.Float() < before.Float()
}

// An Effect is what a change does.
type Effect struct {
	Ignored  bool     // nothing happens, whatever has changed
	Replaces []string // the properties that ask for a new resource
	Erases   []string // those that are changed in place by wiping what the resource holds
	Refusals []Refusal
}

// A Refusal is a change that the cloud cannot make.
type Refusal struct{ Property, Reason string }

// A Freeze holds while a resource of the type User names the object in its property By.
type Freeze struct{ Property, User, By string }

// A Handover is something that only one resource can have at a time, as a port or an address.
type Handover struct {
	// Property describes what is given up. An update of it gets that back.
	Property string
	// Needed reports whether the new resource wants what the old one has, or may.
	Needed func(before, after ir.Value) bool
	// Deletes is set if the old one can give it up only by being deleted, which a retained one never is.
	Deletes bool
}

// A Seat is something that the cloud gives to one resource at a time.
type Seat struct {
	Kind     string // a noun, which the types that compete for it share
	Property string // the one that asks for it
	Values   []ir.Value
	// SharedBy names an attribute of the object with the first value as its id. If that is true, several may have it.
	SharedBy string
	// Named is set if it is a name that anyone in the cloud may have taken.
	Named bool
}

// NameSeats returns an Occupies for properties of which each is unique in the whole cloud.
func NameSeats(noun string, properties ...string) func(ir.Value) []Seat {
	return func(given ir.Value) (all []Seat) {
		for _, name := range properties {
			if v := given.Get(name); name == "name" || v.Text() != "auto" { // that has the service choose an id
				all = append(all, Seat{Kind: noun + "'s " + name, Property: name, Values: []ir.Value{v}, Named: true})
			}
		}
		return all
	}
}

// An Attribute keeps its value through any update but one of these properties.
type Attribute struct {
	Name      string
	ChangedBy []string
	// Restored is set if to undo their drift changes a part of it. It returns the old value
	// with that part from the new one, which may be unknown.
	Restored func(old, now ir.Value) ir.Value
}
