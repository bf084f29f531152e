package trait

import "github.com/hotc-project/hotc/ir"

// Evaluation holds the traits that matter before anything exists.
type Evaluation struct {
	// Group is set if a resource expands to a stack of members.
	Group *Group
	// Selectable is set for the servers that a selector can pick.
	Selectable bool
	// CloudDefaults lists the properties whose defaults the cloud's operator sets.
	CloudDefaults []string
	// Schema narrows the schema of the properties by the ones that are given.
	Schema func(declared *ir.Type, given ir.Value) *ir.Type

	// Returns names a property that the attribute of the same name gives back unchanged.
	Returns string
	// Printed names a list attribute that Heat gives as one text, in the releases whose schema calls it a string.
	Printed string
	// Shape returns an attribute's type as the service gives it, or nil. Heat's schemas
	// have the outer type at most, and some are wrong: Heat only logs a mismatch.
	Shape func(attribute string, properties ir.Value) *ir.Type
	// Misses says why a path into an attribute finds nothing, where its Shape does not tell. It may return nil.
	Misses func(Reading) *Miss
	// Wants returns what the strings under a key of the properties mean, where Heat's schema
	// does not say, or nil. The key may be at any depth, and around is the map that has it.
	Wants func(key string, around ir.Value) *ir.Type
	// SecretAttribute gives a password or a key that the resource has generated.
	SecretAttribute string
	// SecretProperty is secret, wherever its value comes from. With a SecretKey, only what it has under that key is.
	SecretProperty, SecretKey string
	// IsPublic reports whether the properties say that the SecretProperty holds nothing confidential,
	// so that a parameter which sets it need not be hidden. It is nil if they never do.
	IsPublic func(properties ir.Value) bool

	// EarlyID says what get_resource gives in Heat before the resource exists.
	EarlyID EarlyID
	// Waits lists the dependencies that Heat adds by itself.
	Waits []Wait
	// IsPort is set if a resource stands between a network and what waits for it.
	IsPort bool
}

// A Group says how a type makes its members.
type Group struct {
	Kind GroupKind
	// Definition names the property with a member's type and properties.
	Definition string
	// Types names the property that lists a type for each member, and Shared the one with their properties.
	Types, Shared string
	// MemberType is set if the members are of one type, and get the group's own properties.
	MemberType string
}

// GroupKind says how members are named and counted, and which attributes reach them.
type GroupKind uint8

// The kinds of group.
const (
	Numbered  GroupKind = iota + 1 // by a count
	Chained                        // one for each type in a list
	Scaled                         // between a least and a greatest size
	PerServer                      // one for each server in a map
)

// Is reports whether g, which may be nil, is of that kind.
func (g *Group) Is(kind GroupKind) bool { return g != nil && g.Kind == kind }

// EarlyID is a placeholder for an id.
type EarlyID uint8

// The placeholders.
const (
	OwnName  EarlyID = iota // the resource's name in its template
	NullID                  // null
	WordNone                // the text "None"
)

// Shapes returns a Shape or a Wants that does not depend on properties.
func Shapes(byName map[string]*ir.Type) func(string, ir.Value) *ir.Type {
	return func(attribute string, _ ir.Value) *ir.Type { return byName[attribute] }
}

// Plain types for shapes.
var (
	Text    = ir.StringType.Plain()
	Boolean = ir.BooleanType.Plain()
)

// ListOf returns the type of a list.
func ListOf(item *ir.Type) *ir.Type { return &ir.Type{Kind: ir.ListType, Elem: item} }

// MapOf returns the type of a map with free keys.
func MapOf(value *ir.Type) *ir.Type { return &ir.Type{Kind: ir.MapType, Elem: value} }
