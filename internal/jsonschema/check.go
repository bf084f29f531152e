package jsonschema

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/ir"
)

// A Fault is a place at which a value breaks its schema.
type Fault struct {
	Path  []string // keys and list indexes
	Value ir.Value
	// Keyword is the schema's word for the rule that is broken, such as maxLength.
	Keyword string
	// Problem follows the value in a sentence, as in "is above 4094". It holds no secret.
	Problem string
	// OfKey is set if the last key of the path is at fault. Value is then that key.
	OfKey bool
	// Choices are the keys or the words that would do in its place.
	Choices []string
}

func (s *Set) check(of *schema, v ir.Value, path []string) (faults []Fault) {
	if of == nil || v.Kind() == ir.PoisonKind {
		return nil
	}
	if keyword, problem := s.problem(of, v); problem != "" {
		f := Fault{Path: slices.Clone(path), Value: v, Keyword: keyword, Problem: problem}
		if keyword == "enum" {
			f.Choices = collect.Map(of.Enum, ir.Value.Text)
		}
		return []Fault{f}
	}
	if of.Ref != "" {
		faults = s.check(s.schema(of.Ref), v, path)
	}
	for _, part := range of.AllOf {
		faults = append(faults, s.check(part, v, path)...)
	}
	faults = append(faults, s.checkAny(of.AnyOf, v, path)...)
	faults = append(faults, s.checkItems(of, v, path)...)
	return append(faults, s.checkEntries(of, v, path)...)
}

// checkAny gives the faults under the alternative that the value comes nearest to, if none fits.
func (s *Set) checkAny(alternatives []*schema, v ir.Value, path []string) (nearest []Fault) {
	distance := func(faults []Fault) int {
		if f := faults[0]; len(f.Path) > len(path) {
			return len(faults)
		} else if f.Keyword != "type" {
			return 1 << 20
		}
		return 1 << 21
	}
	for _, alternative := range alternatives {
		faults := s.check(alternative, v, path)
		if faults == nil {
			return nil
		}
		if nearest == nil || distance(faults) < distance(nearest) {
			nearest = faults
		}
	}
	return nearest
}

func (s *Set) checkItems(of *schema, v ir.Value, path []string) (faults []Fault) {
	seen := map[string]bool{}
	for i, item := range v.Items() {
		at := append(path, strconv.Itoa(i)) //nolint:gocritic // a fault clones its path
		faults = append(faults, s.check(of.Items, item, at)...)
		if of.UniqueItems && item.IsKnown() {
			text := item.Sorted().PythonJSON()
			if seen[text] {
				faults = append(faults, Fault{Path: slices.Clone(at), Value: item, Keyword: "uniqueItems", Problem: "is in the list twice"})
			}
			seen[text] = true
		}
	}
	return faults
}

func (s *Set) checkEntries(of *schema, v ir.Value, path []string) (faults []Fault) {
	for _, e := range v.Entries() {
		at := append(path, e.Key) //nolint:gocritic // a fault clones its path
		key := ir.String(e.Key).SecretIf(v.IsWhollySecret())
		switch known, listed := of.Properties[e.Key]; {
		case listed:
			faults = append(faults, s.check(known, e.Value, at)...)
		case of.Closed:
			faults = append(faults, Fault{
				Path: slices.Clone(at), Value: key, Keyword: "closed", Problem: "is not known", OfKey: true, Choices: slices.Sorted(maps.Keys(of.Properties)),
			})
		default:
			for _, f := range s.check(of.PropertyNames, key, at) {
				f.OfKey = true
				faults = append(faults, f)
			}
			faults = append(faults, s.check(of.AdditionalProperties, e.Value, at)...)
		}
	}
	return faults
}

// problem looks at the value itself, and not at its parts.
func (s *Set) problem(of *schema, v ir.Value) (keyword, problem string) {
	if v.IsHole() {
		// An unknown may yet be null or of another type. But a text is at least as long as its parts.
		if length := inspect.Shortest(v); of.MaxLength != nil && length > *of.MaxLength {
			return "maxLength", fmt.Sprintf("has at least %d characters, and the limit is %d", length, *of.MaxLength)
		}
		return "", ""
	}
	if of.Type != nil && !slices.ContainsFunc(of.Type, func(name string) bool { return types[name].fits(v) }) {
		return "type", "is not " + phrase.Join(collect.Map(of.Type, func(name string) string { return types[name].words }), "or")
	}
	if of.Enum != nil && !slices.ContainsFunc(of.Enum, func(allowed ir.Value) bool { return ir.Compare(allowed, v) != ir.No }) {
		return "enum", "is not one of " + phrase.SomeOf(collect.Map(of.Enum, ir.Value.String))
	}
	switch v.Kind() {
	case ir.IntKind, ir.FloatKind:
		keyword, problem = numberProblem(of, v.Float())
	case ir.StringKind:
		keyword, problem = s.textProblem(of, v)
	case ir.ListKind, ir.MapKind:
		keyword, problem = collectionProblem(of, v)
	default:
	}
	if problem == "" && of.Format != "" && v.IsKnown() && !v.IsNull() {
		return "format", s.Formats[of.Format](v)
	}
	return keyword, problem
}

func numberProblem(of *schema, number float64) (keyword, problem string) {
	switch {
	case of.Minimum != nil && number < *of.Minimum:
		return "minimum", "is below " + strconv.FormatFloat(*of.Minimum, 'f', -1, 64)
	case of.Maximum != nil && number > *of.Maximum:
		return "maximum", "is above " + strconv.FormatFloat(*of.Maximum, 'f', -1, 64)
	}
	return "", ""
}

func (s *Set) textProblem(of *schema, v ir.Value) (keyword, problem string) {
	switch length := inspect.Shortest(v); {
	case length < of.MinLength && of.MinLength == 1:
		return "minLength", "is empty"
	case length < of.MinLength:
		return "minLength", fmt.Sprintf("has fewer than %d characters", of.MinLength)
	case of.MaxLength != nil && length > *of.MaxLength && v.IsSecret():
		return "maxLength", fmt.Sprintf("has more than %d characters", *of.MaxLength)
	case of.MaxLength != nil && length > *of.MaxLength:
		return "maxLength", fmt.Sprintf("has %d characters, and the limit is %d", length, *of.MaxLength)
	case of.Pattern != "" && !s.matches(of.Pattern, v.Text()):
		return "pattern", "does not match " + of.Pattern
	}
	return "", ""
}

func collectionProblem(of *schema, v ir.Value) (keyword, problem string) {
	if v.Kind() == ir.ListKind {
		switch {
		case v.Len() < of.MinItems:
			return "minItems", fmt.Sprintf("has too few items: it needs %d", of.MinItems)
		case of.MaxItems != nil && v.Len() > *of.MaxItems:
			return "maxItems", fmt.Sprintf("has too many items: the limit is %d", *of.MaxItems)
		}
		return "", ""
	}
	if of.MaxProperties != nil && v.Len() > *of.MaxProperties {
		return "maxProperties", fmt.Sprintf("has too many keys: the limit is %d", *of.MaxProperties)
	}
	for _, key := range of.Required {
		if _, has := v.Lookup(key); !has {
			return "required", "lacks " + key
		}
	}
	return "", ""
}

type jsonType struct {
	words string
	kinds []ir.Kind
}

func (t jsonType) fits(v ir.Value) bool { return slices.Contains(t.kinds, v.Kind()) }

var types = map[string]jsonType{
	"null":    {"null", []ir.Kind{ir.NullKind}},
	"boolean": {"a boolean", []ir.Kind{ir.BoolKind}},
	"integer": {"a whole number", []ir.Kind{ir.IntKind}},
	"number":  {"a number", []ir.Kind{ir.IntKind, ir.FloatKind}},
	"string":  {"a string", []ir.Kind{ir.StringKind}},
	"array":   {"a list", []ir.Kind{ir.ListKind}},
	"object":  {"a map", []ir.Kind{ir.MapKind}},
}
