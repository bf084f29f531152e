package catalog

import "github.com/hotc-project/hotc/ir"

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
