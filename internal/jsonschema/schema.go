// Package jsonschema holds a value to the part of JSON Schema in which hotc keeps the
// rules of services and of cloud-init. A library's validator would not do: a value may
// have unknown parts, and only what is wrong whatever those turn out to be is a fault.
package jsonschema

import (
	"sync"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/pattern"
	"github.com/hotc-project/hotc/internal/table"
	"github.com/hotc-project/hotc/ir"
)

// A schema has JSON Schema's keywords, each in one form. A generator writes oneOf as
// anyOf, a type as a list, and patternProperties as propertyNames and additionalProperties.
type schema struct {
	Ref   string // the key of another row
	Type  []string
	Enum  []ir.Value
	AnyOf []*schema
	AllOf []*schema

	Minimum *float64
	Maximum *float64

	MinLength int
	MaxLength *int
	Pattern   string // Python's, which may match anywhere
	Format    string

	Items       *schema
	MinItems    int
	MaxItems    *int
	UniqueItems bool

	Properties           map[string]*schema
	Required             []string
	PropertyNames        *schema // for the keys beyond Properties
	AdditionalProperties *schema
	Closed               bool // stands for additionalProperties: false
	MaxProperties        *int
}

// read gives nil for null.
func read(v ir.Value) *schema {
	if v.IsNull() {
		return nil
	}
	of := &schema{
		Ref: v.Get("$ref").Text(), Type: table.Texts(v.Get("type")), Enum: v.Get("enum").Items(),
		AnyOf: collect.Map(v.Get("anyOf").Items(), read), AllOf: collect.Map(v.Get("allOf").Items(), read),
		Minimum: bound[float64](v.Get("minimum")), Maximum: bound[float64](v.Get("maximum")),
		MinLength: int(v.Get("minLength").Int()), MaxLength: bound[int](v.Get("maxLength")),
		Pattern: v.Get("pattern").Text(), Format: v.Get("format").Text(),
		Items: read(v.Get("items")), UniqueItems: v.Get("uniqueItems").Bool(),
		MinItems: int(v.Get("minItems").Int()), MaxItems: bound[int](v.Get("maxItems")),
		Required: table.Texts(v.Get("required")), Closed: v.Get("closed").Bool(), MaxProperties: bound[int](v.Get("maxProperties")),
		PropertyNames: read(v.Get("propertyNames")), AdditionalProperties: read(v.Get("additionalProperties")),
	}
	for _, e := range v.Get("properties").Entries() {
		collect.Put(&of.Properties, e.Key, read(e.Value))
	}
	return of
}

func bound[T int | float64](v ir.Value) *T {
	if v.IsNull() {
		return nil
	}
	return new(T(v.Float()))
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
	decoded := read(s.Table.Get(key))
	s.schemas.Store(key, decoded)
	return decoded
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
