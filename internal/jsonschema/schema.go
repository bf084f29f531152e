// Package jsonschema holds a value to the part of JSON Schema in which hotc keeps the
// rules of services and of cloud-init. A library's validator would not do: a value may
// have unknown parts, and only what is wrong whatever those turn out to be is a fault.
package jsonschema

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/internal/pattern"
	"github.com/hotc-project/hotc/internal/table"
	"github.com/hotc-project/hotc/ir"
)

// A schema has JSON Schema's keywords, each in one form. A generator writes oneOf as
// anyOf, a type as a list, and patternProperties as propertyNames and additionalProperties.
type schema struct {
	Comment string `json:"$comment"`

	Ref   string     `json:"$ref"` // the key of another row
	Type  []string   `json:"type"`
	Enum  []ir.Value `json:"enum"`
	AnyOf []*schema  `json:"anyOf"`
	AllOf []*schema  `json:"allOf"`

	Minimum *float64 `json:"minimum"`
	Maximum *float64 `json:"maximum"`

	MinLength int    `json:"minLength"`
	MaxLength *int   `json:"maxLength"`
	Pattern   string `json:"pattern"` // Python's, which may match anywhere
	Format    string `json:"format"`

	Items       *schema `json:"items"`
	MinItems    int     `json:"minItems"`
	MaxItems    *int    `json:"maxItems"`
	UniqueItems bool    `json:"uniqueItems"`

	Properties           map[string]*schema `json:"properties"`
	Required             []string           `json:"required"`
	PropertyNames        *schema            `json:"propertyNames"` // for the keys beyond Properties
	AdditionalProperties *schema            `json:"additionalProperties"`
	Closed               bool               `json:"closed"` // stands for additionalProperties: false
	MaxProperties        *int               `json:"maxProperties"`
}

// A Format says what is wrong with a known value that is not null, as in
// "is not an IP address", or gives "".
type Format func(ir.Value) string

// A Set is a sorted table of schemas. It is safe for concurrent use.
type Set struct {
	Table   table.Table
	Formats map[string]Format

	schemas  sync.Map // by key
	patterns sync.Map // by their text
}

// Has reports whether there is a schema of this key.
func (s *Set) Has(key string) bool {
	_, found := s.Table.Find(key)
	return found
}

// Check returns the faults of a value under the schema of a key.
func (s *Set) Check(key string, v ir.Value) []Fault { return s.check(s.schema(key), v, nil) }

func (s *Set) schema(key string) *schema {
	if known, ok := s.schemas.Load(key); ok {
		return known.(*schema) //nolint:forcetypeassert // the map holds nothing else
	}
	decoded, err := s.decode(key)
	if err != nil {
		panic(err) // the table is built in, and Verify has read it in a test
	}
	s.schemas.Store(key, decoded)
	return decoded
}

func (s *Set) decode(key string) (*schema, error) {
	text, _ := s.Table.Find(key)
	decoder, decoded := json.NewDecoder(strings.NewReader(text)), new(schema)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(decoded); err != nil {
		return nil, fmt.Errorf("schema %s: %w", key, err)
	}
	return decoded, nil
}

// matches gives the benefit of the doubt to a text on which the pattern takes too long.
func (s *Set) matches(expression, text string) bool {
	known, ok := s.patterns.Load(expression)
	if !ok {
		known, _ = pattern.Compile(expression) // Verify has compiled it
		s.patterns.Store(expression, known)
	}
	found, err := known.(*pattern.Regexp).MatchString(text) //nolint:forcetypeassert // the map holds nothing else
	return found || err != nil
}

// Verify is for tests. It says whether every row can be found and read, with its patterns, formats and references.
func (s *Set) Verify() error {
	for _, key := range s.Table.Keys() {
		root, err := s.decode(key)
		if err != nil {
			return err
		}
		if err := s.verify(root); err != nil {
			return fmt.Errorf("schema %s: %w", key, err)
		}
	}
	return nil
}

func (s *Set) verify(of *schema) error {
	switch {
	case of == nil:
		return nil
	case of.Ref != "" && !s.Has(of.Ref):
		return fmt.Errorf("there is no schema %s", of.Ref)
	case of.Format != "" && s.Formats[of.Format] == nil:
		return fmt.Errorf("there is no format %s", of.Format)
	}
	if _, err := pattern.Compile(of.Pattern); err != nil {
		return fmt.Errorf("pattern %s: %w", of.Pattern, err)
	}
	parts := append(append([]*schema{of.Items, of.PropertyNames, of.AdditionalProperties}, of.AnyOf...), of.AllOf...)
	for _, property := range of.Properties {
		parts = append(parts, property)
	}
	for _, part := range parts {
		if err := s.verify(part); err != nil {
			return err
		}
	}
	return nil
}
