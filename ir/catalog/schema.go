package catalog

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/ir"
)

// A TypeSchema describes a resource type in a target. It and the types below have
// one field for each key that a target file takes under types.
type TypeSchema struct {
	Description string                  `json:"description,omitzero"`
	Properties  map[string]*FieldSchema `json:"properties,omitzero"`
	Attributes  map[string]*FieldSchema `json:"attributes,omitzero"`
	// Store is set if deleting a resource loses users' data. Only Go code can say that.
	Store bool `json:"-"`
}

// A FieldSchema describes a property or an attribute. See [ir.Field].
type FieldSchema struct {
	// Type is string, number, integer, boolean, list or map. Anything else promises nothing.
	Type           string                  `json:"type,omitzero"`
	Description    string                  `json:"description,omitzero"`
	Required       bool                    `json:"required,omitzero"`
	Default        ir.Value                `json:"default,omitzero"`
	Constraints    []ConstraintSchema      `json:"constraints,omitzero"`
	UpdateAllowed  bool                    `json:"update_allowed,omitzero"`
	Immutable      bool                    `json:"immutable,omitzero"`
	NotImplemented bool                    `json:"not_implemented,omitzero"`
	Support        SupportSchema           `json:"support,omitzero"`
	Items          *FieldSchema            `json:"items,omitzero"`
	Properties     map[string]*FieldSchema `json:"properties,omitzero"`
}

// A ConstraintSchema is a constraint as a HOT template writes it, with one field set.
type ConstraintSchema struct {
	Range          ir.Value   `json:"range,omitzero"`
	Length         ir.Value   `json:"length,omitzero"`
	Modulo         ir.Value   `json:"modulo,omitzero"`
	AllowedValues  []ir.Value `json:"allowed_values,omitzero"`
	AllowedPattern string     `json:"allowed_pattern,omitzero"`
	Custom         string     `json:"custom_constraint,omitzero"`
}

// A SupportSchema is an [ir.Support] as data.
type SupportSchema struct {
	Status     string `json:"status,omitzero"`
	Version    string `json:"version,omitzero"`
	Substitute string `json:"substitute,omitzero"`
}

// schema is a row of the table of types.
type schema struct {
	TypeSchema
	Support        SupportSchema           `json:"support"`
	UpdatePolicy   map[string]*FieldSchema `json:"update_policy"`
	Placeholder    bool                    `json:"placeholder"`
	OpenAttributes bool                    `json:"open_attributes"`
	SnapshotPolicy bool                    `json:"snapshot_policy"`
	Translations   []storedTranslation     `json:"translation_rules"`
}

// property returns the property at a path through maps and lists, adding it if it is new.
func (s *schema) property(path []string) *FieldSchema {
	field := &FieldSchema{Properties: s.Properties}
	for _, name := range path {
		if field.Items != nil {
			field = field.Items
		}
		if field.Properties[name] == nil {
			field.Properties[name] = &FieldSchema{}
		}
		field = field.Properties[name]
	}
	return field
}

// extend lays a cloud's own account of a type over s, which may be nil. Heat's
// API leaves out hidden properties and translation rules, so s keeps those.
func (s *schema) extend(own *TypeSchema) *schema {
	if s == nil {
		// The API does not tell whether a plug-in answers for further attributes.
		s = &schema{OpenAttributes: true}
	}
	s.Description = own.Description
	s.Properties = extendFields(s.Properties, own.Properties)
	s.Attributes = extendFields(s.Attributes, own.Attributes)
	return s
}

// extendFields changes fields, and copies what it takes from own.
func extendFields(fields, own map[string]*FieldSchema) map[string]*FieldSchema {
	if fields == nil && own != nil {
		fields = make(map[string]*FieldSchema, len(own))
	}
	for name, field := range own {
		fields[name] = fields[name].extend(field)
	}
	return fields
}

func (f *FieldSchema) extend(own *FieldSchema) *FieldSchema {
	if own == nil {
		return f
	}
	result := *own
	f = cmp.Or(f, &FieldSchema{})
	result.Items = f.Items.extend(own.Items)
	result.Properties = extendFields(f.Properties, own.Properties)
	if own.Support == (SupportSchema{}) {
		result.Support = f.Support
	}
	return &result
}

func lowerFields(schemas map[string]*FieldSchema) []*ir.Field {
	fields := make([]*ir.Field, 0, len(schemas))
	for _, name := range slices.Sorted(maps.Keys(schemas)) {
		f := cmp.Or(schemas[name], &FieldSchema{})
		fields = append(fields, &ir.Field{
			Name: name, Type: f.lower(), Required: f.Required, Default: f.Default,
			UpdateAllowed: f.UpdateAllowed, Immutable: f.Immutable, NotImplemented: f.NotImplemented,
			Support: f.Support.lower(), Description: f.Description,
		})
	}
	return fields
}

func (f *FieldSchema) lower() *ir.Type {
	t := &ir.Type{}
	for kind := ir.StringType; kind <= ir.MapType; kind++ {
		if kind.String() == f.Type {
			t.Kind = kind
		}
	}
	if f.Items != nil {
		t.Elem = f.Items.lower()
		if f.Items.NotImplemented {
			t.Constraints = []ir.Constraint{{Kind: ir.Length, Max: ir.Int(0), Description: "Heat does not implement the items of this list"}}
		}
	}
	if f.Properties != nil {
		t.Fields = lowerFields(f.Properties)
	}
	for _, c := range f.Constraints {
		if lowered := c.lower(); lowered.Kind != "" {
			t.Constraints = append(t.Constraints, lowered)
		}
		// The constraints that ask a cloud are those named service.entity.
		if strings.Contains(c.Custom, ".") {
			t.Identifies = c.Custom
		}
	}
	return t
}

func (c ConstraintSchema) lower() ir.Constraint {
	switch {
	case !c.Range.IsNull():
		return ir.Constraint{Kind: ir.Range, Min: c.Range.Get("min"), Max: c.Range.Get("max")}
	case !c.Length.IsNull():
		return ir.Constraint{Kind: ir.Length, Min: c.Length.Get("min"), Max: c.Length.Get("max")}
	case !c.Modulo.IsNull():
		return ir.Constraint{Kind: ir.Modulo, Step: c.Modulo.Get("step"), Offset: c.Modulo.Get("offset")}
	case c.AllowedValues != nil:
		return ir.Constraint{Kind: ir.AllowedValues, Allowed: c.AllowedValues}
	case c.AllowedPattern != "":
		return ir.Constraint{Kind: ir.AllowedPattern, Text: c.AllowedPattern}
	case c.Custom != "":
		return ir.Constraint{Kind: ir.Custom, Text: c.Custom}
	}
	return ir.Constraint{}
}

// lower drops the version of what is supported: it only tells when that was added.
func (s SupportSchema) lower() ir.Support {
	if s.Status == "" || s.Status == "SUPPORTED" {
		return ir.Support{}
	}
	return ir.Support{Status: s.Status, Since: s.Version, Substitute: s.Substitute}
}
