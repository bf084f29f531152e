package jsonschema

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hotc-project/hotc/internal/pattern"
	"github.com/hotc-project/hotc/ir"
)

// Verify is for tests. It says whether every row can be found and read, with its patterns, formats and references.
func (s *Set) Verify() error {
	for _, key := range s.Table.Keys() {
		if err := s.verify(s.Table.Get(key)); err != nil {
			return fmt.Errorf("schema %s: %w", key, err)
		}
	}
	return nil
}

func (s *Set) verify(of ir.Value) (err error) {
	if of.Kind() != ir.MapKind {
		return errors.New("a schema is missing, or is not a map")
	}
	var parts []ir.Value
	for _, e := range of.Entries() {
		switch text := e.Value.Text(); e.Key {
		case "$ref":
			if !s.Has(text) {
				return fmt.Errorf("there is no schema %s", text)
			}
		case "format":
			if s.Formats[text] == nil {
				return fmt.Errorf("there is no format %s", text)
			}
		case "pattern":
			if _, err := pattern.Compile(text); err != nil {
				return fmt.Errorf("pattern %s: %w", text, err)
			}
		case "items", "propertyNames", "additionalProperties":
			parts = append(parts, e.Value)
		case "anyOf", "allOf":
			parts = append(parts, e.Value.Items()...)
		case "properties":
			for _, property := range e.Value.Entries() {
				parts = append(parts, property.Value)
			}
		default:
			if !slices.Contains(plainKeywords, e.Key) {
				return fmt.Errorf("there is no keyword %s", e.Key)
			}
		}
	}
	for _, part := range parts {
		err = errors.Join(err, s.verify(part))
	}
	return err
}

var plainKeywords = []string{
	"$comment", "type", "enum", "minimum", "maximum", "minLength", "maxLength",
	"minItems", "maxItems", "uniqueItems", "required", "closed", "maxProperties",
}
