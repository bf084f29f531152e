package conform

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/ir"
)

// Properties translates old names, converts and constrains the given properties,
// and fills in defaults. A nil schema accepts anything.
//
// At every level with known keys, the result has those that were given or have a
// default, under their new names. As in Heat, an explicit null counts as given:
// it becomes the default, or else "", 0, false, [] or {}, and must then pass the
// constraints. Only a property of any type stays null, and is left out. A
// property that is missing, or that a misspelt key was meant to be, is poison.
//
// Fields that a template declares, as ProviderSchema gives them, also take a
// string for a list.
func Properties(schema *ir.Type, rules []schemas.Translation, given ir.Value) (ir.Value, []Fault) {
	if schema == nil {
		return given, nil
	}
	c := checker{rules: rules, path: make([]step, 0, 4)}
	if len(schema.Fields) > 0 && schema.Fields[0].Span.IsValid() {
		c.mode = providerMode
	}
	return c.property(schema, ir.Null(), given), c.faults
}

// property is Heat's Property.get_value.
func (c *checker) property(t *ir.Type, fallback, given ir.Value) ir.Value {
	if given.IsHole() {
		return c.hole(t.Kind, given)
	}
	v := given
	if given.IsNull() && t.Kind != ir.AnyType {
		v = orEmpty(fallback, t.Kind).Like(given)
	}
	v = c.convertProperty(t, v)
	first := len(c.faults)
	if t.Constraints == nil || c.constrain(t, measured(t.Kind, v)) {
		return v
	}
	if given.IsNull() {
		c.faults[first].Help = fmt.Sprintf("Heat turns null into %v here; leave the property out instead", v)
	}
	return ir.Poison()
}

// measured returns what the constraints see. Heat writes a list for a json
// parameter as JSON, and takes the length of that text.
func measured(kind ir.TypeKind, v ir.Value) ir.Value {
	switch {
	case kind != ir.JSONType || v.Kind() != ir.ListKind:
		return v
	case !v.IsKnown():
		return inspect.AsText(v)
	}
	return ir.String(v.PythonJSON()).Like(v)
}

func orEmpty(v ir.Value, kind ir.TypeKind) ir.Value {
	if v.Truthy() || kind == ir.AnyType || v.Type().Kind == kind {
		return v
	}
	return Empty(kind)
}

// Empty returns what Heat takes null for in a property of that kind.
func Empty(kind ir.TypeKind) ir.Value {
	switch kind {
	case ir.AnyType:
		return ir.Null()
	case ir.StringType:
		return ir.String("")
	case ir.NumberType, ir.IntegerType:
		return ir.Int(0)
	case ir.BooleanType:
		return ir.Bool(false)
	case ir.ListType:
		return ir.List()
	default:
		return ir.Map()
	}
}

func (c *checker) convertProperty(t *ir.Type, v ir.Value) ir.Value {
	result, ok, help := v, false, ""
	switch kind := v.Kind(); t.Kind {
	case ir.AnyType:
		ok = true
	case ir.StringType:
		if ok = kind == ir.StringKind || kind == ir.IntKind || kind == ir.BoolKind; ok {
			result = toString(v)
		} else if kind == ir.FloatKind {
			help = "put the number in quotes"
		}
	case ir.NumberType:
		result, ok = python.Number(v)
	case ir.IntegerType:
		result, ok = python.Int(v)
	case ir.BooleanType:
		word := strings.ToLower(v.Text())
		result, ok = ir.Bool(v.Bool() || word == "true").Like(v), kind == ir.BoolKind || word == "true" || word == "false"
		help = "write true or false"
	case ir.ListType:
		return c.list(t.Elem, v)
	case ir.MapType:
		if ok = kind == ir.MapKind; ok && t.Fields != nil {
			result = c.object(t, v)
		}
	case ir.JSONType:
		ok = kind == ir.MapKind || kind == ir.ListKind || kind == ir.StringKind
	}
	if !ok {
		return c.mismatch(v, noun(t.Kind), help)
	}
	return result
}

func (c *checker) list(elem *ir.Type, v ir.Value) ir.Value {
	switch {
	case v.Kind() == ir.StringKind && c.mode == providerMode:
		return commaList(v)
	case v.Kind() != ir.ListKind && c.mode == providerMode:
		return c.mismatch(v, commaListNoun, "")
	case v.Kind() != ir.ListKind:
		return c.mismatch(v, "a list", "for a single item, put it in brackets or after a dash")
	case elem == nil:
		return v
	}
	return mapItems(v, func(i int, item ir.Value) ir.Value {
		c.enterItem(i)
		defer c.leave(1)
		return c.property(elem, ir.Null(), item)
	})
}

// mapItems applies f to each item, and copies the list only if one changes.
func mapItems(list ir.Value, f func(int, ir.Value) ir.Value) ir.Value {
	var items []ir.Value
	for i, item := range list.Items() {
		if result := f(i, item); result != item {
			if items == nil {
				items = slices.Clone(list.Items())
			}
			items[i] = result
		}
	}
	if items == nil {
		return list
	}
	return ir.List(items...).Like(list)
}

// object fits a map to the fields of t.
func (c *checker) object(t *ir.Type, written ir.Value) ir.Value {
	given, moves := c.translate(t, c.respell(t, written))
	outer := c.field
	var buffer [24]ir.Entry // most maps fit, and then take one allocation of the exact size
	entries := buffer[:0]
	for _, field := range t.Fields {
		c.field = field
		if v := c.member(field, given, moves); !v.IsNull() {
			entries = append(entries, ir.Entry{Key: field.Name, Value: v})
		}
	}
	c.field = outer
	return c.add(t, given, ir.Map(slices.Clone(entries)...).Like(written))
}

// member returns the value of one field of the given map, or null.
func (c *checker) member(field *ir.Field, given ir.Value, moves []move) ir.Value {
	v, found := given.Lookup(field.Name)
	if !found {
		return c.absent(field, given)
	}
	keys := collect.First(moves, func(m move) bool { return m.name == field.Name }).written
	if keys == nil {
		keys = []string{field.Name}
	}
	c.enterKeys(keys...)
	defer c.leave(len(keys))
	if field.NotImplemented && v.Kind() != ir.PoisonKind {
		fault := c.report(rulename.UnknownProperty, v, "%s is declared, but Heat does not implement it", c.subject())
		fault.AtKey, fault.Help = true, "remove it"
		return ir.Poison()
	}
	return c.property(field.Type, field.Default, v)
}

func (c *checker) absent(field *ir.Field, given ir.Value) ir.Value {
	switch {
	case !field.Default.IsNull():
		// A faulty default is the cloud's mistake, not the template's.
		before := c.faults
		v := c.convertProperty(field.Type, orEmpty(field.Default, field.Type.Kind))
		if len(c.faults) > len(before) {
			c.faults, v = before, field.Default
		}
		return v
	case field.Required:
		fault := c.report(rulename.MissingProperty, given, "property %q is required", c.name(field.Name))
		fault.Help = fmt.Sprintf("add %s", field.Name)
		if field.Type.Kind != ir.AnyType {
			fault.Help += ", which is " + noun(field.Type.Kind)
		}
		return ir.Poison()
	}
	return ir.Null()
}

// respell reports the keys that t lacks. Where one is near an absent field it
// sets that field to poison, so that nothing else is said of the same slip.
func (c *checker) respell(t *ir.Type, given ir.Value) ir.Value {
	known := 0
	for _, field := range t.Fields {
		if _, ok := given.Lookup(field.Name); ok {
			known++
		}
	}
	if known == given.Len() {
		return given
	}
	var candidates []string
	declared := make(map[string]bool, len(t.Fields))
	for _, field := range t.Fields {
		declared[field.Name] = true
		if _, ok := given.Lookup(field.Name); !ok && !field.NotImplemented {
			candidates = append(candidates, field.Name)
		}
	}
	entries, help := slices.Clone(given.Entries()), knownKeys(t)
	near := func(string) []string { return candidates }
	if given.Len()-known >= collect.Long {
		near = spelling.NewIndex(candidates).Candidates
	}
	for i, e := range entries {
		if declared[e.Key] {
			continue
		}
		if meant := c.unknownKey(given, e, near(e.Key), help); meant != "" {
			entries[i] = ir.Entry{Key: meant, Value: ir.Poison()}
		}
	}
	return ir.Map(entries...).Like(given)
}

// unknownKey reports an entry of given, and returns the field that it may have meant.
func (c *checker) unknownKey(given ir.Value, e ir.Entry, candidates []string, help string) string {
	meant, _ := spelling.Nearest(e.Key, candidates)
	if given.IsWhollySecret() {
		c.report(rulename.UnknownProperty, given, "%s has a key that is not one of its properties", c.subject()).Help = help
		return meant
	}
	c.enterKeys(e.Key)
	defer c.leave(1)
	fault := c.report(rulename.UnknownProperty, e.Value, "unknown %s", c.subject())
	fault.AtKey, fault.Candidates, fault.Help = true, candidates, help
	if meant != "" {
		fault.Help = fmt.Sprintf("did you mean %q?", meant)
	}
	return meant
}

func knownKeys(t *ir.Type) string {
	shown := collect.Where(t.Fields, func(f *ir.Field) bool { return f.Support.Status != "HIDDEN" && !f.NotImplemented })
	if shown == nil {
		return "remove it: there are no properties here"
	}
	return "the properties here are " + enumerate(shown, func(f *ir.Field) string { return f.Name })
}

// enumerate joins the texts of the first few items.
func enumerate[T any](items []T, text func(T) string) string {
	const most = 12
	texts := strings.Join(collect.Map(items[:min(len(items), most)], text), ", ")
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", texts, len(items)-most)
	}
	return texts
}
