package project_test

import (
	"encoding/json"
	"strconv"

	"github.com/hotc-project/hotc/internal/form"
)

// schema is the part of JSON Schema that forms need.
type schema struct {
	Dialect     string             `json:"$schema,omitzero"`
	Title       string             `json:"title,omitzero"`
	Ref         string             `json:"$ref,omitzero"`
	Description string             `json:"description,omitzero"`
	Type        []string           `json:"type,omitzero"`
	Enum        []json.RawMessage  `json:"enum,omitzero"`
	Minimum     *int64             `json:"minimum,omitzero"`
	Required    []string           `json:"required,omitzero"`
	Items       *schema            `json:"items,omitzero"`
	Properties  map[string]*schema `json:"properties,omitzero"`
	Additional  any                `json:"additionalProperties,omitzero"` // false or a *schema
	Definitions map[string]*schema `json:"definitions,omitzero"`
}

// jsonSchema returns the JSON Schema of a file of this form. It is in draft 7, which
// editors support best.
func jsonSchema(f *form.Form, title string) []byte {
	definitions := map[string]*schema{}
	s := schemaOf(f, definitions)
	s.Dialect, s.Title = "http://json-schema.org/draft-07/schema#", title
	if len(definitions) > 0 {
		s.Definitions = definitions
	}
	text, _ := json.MarshalIndent(s, "", "  ") // it holds nothing that can fail
	return append(text, '\n')
}

func schemaOf(f *form.Form, definitions map[string]*schema) *schema {
	s := &schema{}
	if f.Anchor == "" {
		describe(f, s, definitions)
		return s
	}
	if definitions[f.Anchor] == nil {
		definitions[f.Anchor] = s
		describe(f, s, definitions)
	}
	return &schema{Ref: "#/definitions/" + f.Anchor}
}

func describe(f *form.Form, s *schema, definitions map[string]*schema) {
	switch f.Kind {
	case form.Text:
		if s.Enum = spellings(f.Enum); s.Enum == nil {
			s.Type = []string{"string", "number", "boolean"}
		}
	case form.Integer:
		s.Type, s.Minimum = []string{"integer"}, &f.Min
	case form.Boolean:
		s.Type = []string{"boolean"}
	case form.List:
		s.Type, s.Items = []string{"array"}, schemaOf(f.Elem, definitions)
	case form.Map:
		s.Type, s.Additional, s.Properties = []string{"object"}, schemaOf(f.Elem, definitions), map[string]*schema{}
		for _, key := range f.Known {
			s.Properties[key] = schemaOf(f.Elem, definitions)
		}
	case form.Record:
		describeRecord(f, s, definitions)
	}
}

func describeRecord(f *form.Form, s *schema, definitions map[string]*schema) {
	s.Type, s.Additional, s.Properties = []string{"object"}, false, map[string]*schema{}
	if f.OrText {
		s.Type = append(s.Type, "string", "number", "boolean")
	}
	for _, field := range f.Fields {
		p := schemaOf(field.Form, definitions)
		p.Description, s.Properties[field.Key] = field.Doc, p
		switch {
		case field.Required:
			s.Required = append(s.Required, field.Key)
		case field.NotNull:
		case p.Type != nil:
			p.Type = append(p.Type, "null")
		case p.Enum != nil:
			p.Enum = append(p.Enum, json.RawMessage("null"))
		}
	}
}

// spellings gives each word as a string, and as what YAML makes of it unquoted.
func spellings(words []string) []json.RawMessage {
	var values []json.RawMessage
	for _, word := range words {
		if _, err := strconv.ParseFloat(word, 64); err == nil {
			values = append(values, json.RawMessage(word))
		} else if word == "off" {
			values = append(values, json.RawMessage("false"))
		}
		values = append(values, json.RawMessage(strconv.Quote(word)))
	}
	return values
}
