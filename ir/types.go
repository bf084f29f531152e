package ir

import "github.com/hotc-project/hotc/internal/collect"

// TypeKind is the outermost shape of a type.
type TypeKind uint8

// The kinds of type. AnyType promises nothing, and JSONType, which is that of a
// json parameter, is a map or a list.
const (
	AnyType TypeKind = iota
	StringType
	NumberType
	IntegerType
	BooleanType
	ListType
	MapType
	JSONType
)

// String returns the kind's name as messages use it.
func (k TypeKind) String() string {
	return [...]string{"any", "string", "number", "integer", "boolean", "list", "map", "json"}[k]
}

// A Type describes a parameter, a property or an attribute.
type Type struct {
	Kind        TypeKind
	Elem        *Type    // a list's items, or the values of an attribute's map; nil if they are free
	Fields      []*Field // the only keys that a map may have; nil if they are free
	Constraints []Constraint
	Identifies  string // what a string names, such as "neutron.network"
}

var plainTypes = [...]Type{
	{Kind: AnyType}, {Kind: StringType}, {Kind: NumberType}, {Kind: IntegerType},
	{Kind: BooleanType}, {Kind: ListType}, {Kind: MapType}, {Kind: JSONType},
}

// Plain returns the type of this kind that has no further restriction.
func (k TypeKind) Plain() *Type { return &plainTypes[k] }

// Field returns the field of that name, or nil. t may be nil.
func (t *Type) Field(name string) *Field {
	if t != nil {
		if i := collect.IndexOf(t.Fields, name, func(f *Field) string { return f.Name }); i >= 0 {
			return t.Fields[i]
		}
	}
	return nil
}

// FieldNames returns the names of the fields, in order.
func (t *Type) FieldNames() []string {
	return collect.Map(t.Fields, func(f *Field) string { return f.Name })
}

// A Field is a property, an attribute, or a known key of a map.
type Field struct {
	Name           string
	Type           *Type
	Required       bool
	Default        Value // null if there is none
	UpdateAllowed  bool  // a change is made in place
	Immutable      bool  // a change is refused; with neither, it replaces the resource
	NotImplemented bool  // setting it is an error
	Support        Support
	Description    string
	Span           Span // where a template declares it
}

// Support says whether Heat still stands behind a type or a field.
type Support struct {
	Status     string // "" if supported, else DEPRECATED, HIDDEN or UNSUPPORTED
	Since      string // the Heat version that gave it this status
	Substitute string // what to use instead, if Heat names something
}

// ConstraintKind is a constraint's key in a HOT template.
type ConstraintKind string

// The kinds of constraint.
const (
	Range          ConstraintKind = "range"
	Length         ConstraintKind = "length"
	Modulo         ConstraintKind = "modulo"
	AllowedValues  ConstraintKind = "allowed_values"
	AllowedPattern ConstraintKind = "allowed_pattern"
	Custom         ConstraintKind = "custom_constraint"
)

// A Constraint restricts the values of a type.
type Constraint struct {
	Kind         ConstraintKind
	Min, Max     Value   // Range and Length; null if open
	Step, Offset Value   // Modulo
	Allowed      []Value // AllowedValues
	Text         string  // the pattern of AllowedPattern, or the name of Custom
	Description  string
	Span         Span // nowhere for the catalog's
}
